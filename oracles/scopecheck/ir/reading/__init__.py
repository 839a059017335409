"""Two readers of MLIR's generic form: a general one, and a fast one for what tools print."""
