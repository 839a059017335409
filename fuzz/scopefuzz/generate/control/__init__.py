"""Statements for control flow: CFGs, structured loops and choices, functions and calls."""
