"""The llvm dialect."""

from __future__ import annotations

from scopecheck.dialects import cf
from scopecheck.dialects.llvm import atomics, functions, memory, types, values, vectors
from scopecheck.engine.machine import unreachable
from scopecheck.ir.opdef import Dialect, OpDef

JUMP = "llvm.br"
TRIPLE = "llvm.target_triple"
"""The name of the module attribute that holds the target triple."""

DIALECT = Dialect(
    "llvm",
    [
        *values.OPS,
        *vectors.OPS,
        *memory.OPS,
        *atomics.OPS,
        *functions.OPS,
        *cf.branches("llvm"),
        OpDef("llvm.intr.assume", cf.check),
        OpDef("llvm.unreachable", unreachable, is_terminator=True),
    ],
    has_ordered_regions=True,
    is_translatable=True,
    jump=JUMP,
    read_type=types.read_type,
)
