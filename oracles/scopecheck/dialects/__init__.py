"""The definitions of ops, with one module for each dialect.

Each module defines `DIALECT`, which has an `OpDef` for each op. `listing` lists the modules.
"""
