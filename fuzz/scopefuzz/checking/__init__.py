"""Checks what a compiler does to programs, one step of a pipeline at a time.

Each step has three stages: `apply` runs the compiler, `running` or `translation` runs its input and
output, and `judge` asks the oracles. `checker` takes a batch of programs through the stages.
"""
