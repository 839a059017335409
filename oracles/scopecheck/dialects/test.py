"""The two ops of MLIR's test dialect with which its tests use buffers."""

from __future__ import annotations

from scopecheck.dialects.memref import storage
from scopecheck.engine.inputs import externals
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.memory.memrefs import Elements
from scopecheck.ir import Op
from scopecheck.ir.opdef import Dialect, OpDef
from scopecheck.ir.types import shaped


def buffer_based(machine: Machine, op: Op) -> Step:
    """Return the closure that shows one buffer to external code, which fills another."""
    source, target = op.operands
    read, write = (Elements(machine, op, value.type) for value in op.operands)

    def step(env: Env) -> None:
        externals.show(machine, f"'{op.name}'", [read.type.text], [read.contents(env[source])])
        sizes = write.contents(env[target]).shape
        made = externals.value_for(machine, op.name, shaped("tensor", sizes, write.type.text), 0)
        write.fill(env[target], made)

    return step


DIALECT = Dialect(
    "test", [OpDef("test.copy", storage.copy), OpDef("test.buffer_based", buffer_based)]
)
