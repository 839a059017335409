"""One step of a pipeline on a batch of programs, in three stages that hand plain data forward.

`apply` runs the compiler, `gather` runs what it made, and `judge` asks the oracles. `checker` takes
each step of a pipeline through them.
"""
