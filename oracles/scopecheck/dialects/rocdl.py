"""The rocdl dialect, for AMD's GPUs. Its ops are opaque."""

from scopecheck.ir.opdef import Dialect

DIALECT = Dialect("rocdl", is_translatable=True)
