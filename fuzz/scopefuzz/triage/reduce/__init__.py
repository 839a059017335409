"""The reducer of failing programs.

`search` drives the reduction; the other modules propose edits.
"""
