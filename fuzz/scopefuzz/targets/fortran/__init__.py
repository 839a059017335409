"""The code that writes a program of the omp dialect as Fortran, and compiles it with Flang."""
