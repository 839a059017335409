"""The interpreter's threads: their happens-before order, OpenMP's teams, tasks and runtime."""
