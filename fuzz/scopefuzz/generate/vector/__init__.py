"""Statements of the vector dialect."""
