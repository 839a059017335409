"""The ops of MLIR's test dialect with which its tests use buffers and ask for bounds."""

from __future__ import annotations

from scopecheck.dialects.memref import storage
from scopecheck.engine.closures import computes, forward
from scopecheck.engine.inputs import externals
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.memory.memrefs import Elements
from scopecheck.engine.reading import integer_in
from scopecheck.engine.stops import unsupported
from scopecheck.engine.values.shaped import Cells, size_at
from scopecheck.ir import Op
from scopecheck.ir.opdef import Dialect, OpDef, uses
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


def reify_bound(machine: Machine, op: Op) -> Step:
    """Return the closure that gives an exact bound: the value itself, or a dimension's size."""
    if op.get("type", '"EQ"') != '"EQ"' or op.is_set("scalable"):
        raise unsupported("a bound that need not be exact")
    if not op.has("dim"):
        return forward(machine, op)
    axis, type = integer_in(op, "dim"), op.operands[0].type
    return computes(op, lambda held: size_at(Cells(machine, op, type, held).shape, axis))


DIALECT = Dialect(
    "test",
    [
        OpDef("test.copy", storage.copy),
        OpDef("test.buffer_based", buffer_based),
        OpDef("test.reify_bound", reify_bound),
    ],
    attributes={"reify_bound": uses("type dim scalable", "constant vscale_min vscale_max")},
)
