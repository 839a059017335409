"""The nvvm dialect, for NVIDIA's GPUs. Its ops are opaque."""

from scopecheck.ir.opdef import Dialect

DIALECT = Dialect("nvvm", is_translatable=True)
