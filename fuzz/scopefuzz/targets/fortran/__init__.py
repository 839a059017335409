"""Fortran: writing a program of the omp dialect in it, and compiling it with Flang."""
