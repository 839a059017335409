"""Statements that start threads without OpenMP: parallel loops of scf, gpu and async."""
