"""What scopefuzz knows of Fortran source, and of the runs of a whole program."""
