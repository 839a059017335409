"""Statements that compute with integers and floats."""
