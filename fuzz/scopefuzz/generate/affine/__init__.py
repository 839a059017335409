"""Statements of the affine dialect, and loop nests over arrays."""
