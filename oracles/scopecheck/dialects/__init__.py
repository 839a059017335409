"""One module a dialect, which gives it as `DIALECT`, with one OpDef for each op.

A module here is found by its presence. No other list of ops or dialects exists.
"""
