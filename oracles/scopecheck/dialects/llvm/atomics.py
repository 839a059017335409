"""The atomic ops of the llvm dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scopecheck.dialects.llvm.memory import ordering_of, stated_alignment, with_attributes
from scopecheck.engine.closures import computes
from scopecheck.engine.machine import Machine, Step
from scopecheck.engine.memory.allocations import Pointer, require_alignment
from scopecheck.engine.reading import integer_in
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads.atomics import fence
from scopecheck.engine.values import floats, integers
from scopecheck.engine.values.elementwise import lift
from scopecheck.engine.values.fastmath import unless_rounded
from scopecheck.ir import Op
from scopecheck.ir.opdef import OpDef
from scopecheck.ir.types import Sort, Type, parse_type

UPDATES = {
    "xchg": "", "add": "add", "sub": "sub", "and": "and", "nand": "nand", "or": "or", "xor": "xor",
    "max": "smax", "min": "smin", "umax": "umax", "umin": "umin",
    "fadd": "fadd", "fsub": "fsub", "fmax": "maxnum", "fmin": "minnum",
}  # fmt: skip
"""The engine's operation for each `atomicrmw` kind, in the order of the kinds' numbers."""


def _operation(name: str, type: Type, origin: str) -> Callable[[Any, Any], Any]:
    if name == "nand":
        return lambda a, b: ~(a & b) % (1 << type.width)
    if type.sort is Sort.FLOAT:
        return floats.binary(name, type)
    return integers.binary(name, type.width, frozenset(), origin)


def update(machine: Machine, op: Op) -> Step:
    type = parse_type(op.result.type)
    if (number := integer_in(op, "bin_op")) >= len(UPDATES) or not type.width:
        raise unsupported(f"atomic update number {number} on {type.text}")
    name = list(UPDATES.values())[number]
    operation = _operation(name, type, op.name) if name else None

    def apply(pointer: Any, operand: Any) -> Any:
        require_alignment(pointer, stated_alignment(op))
        old = machine.load(pointer, type, op)
        new = lift(operation, old, operand) if operation else operand
        if operation and machine.concurrent:
            new = unless_rounded(machine, type, new, old, operand)
        machine.store(pointer, type, new, op)
        return old

    return with_attributes(machine, op, type, computes(op, apply))


def compare_and_exchange(machine: Machine, op: Op) -> Step:
    type = parse_type(op.operands[1].type)

    def plain(value: Any) -> Any:
        return value if isinstance(value, Pointer) else machine.decide(value)

    def apply(pointer: Any, expected: Any, new: Any) -> Any:
        require_alignment(pointer, stated_alignment(op))
        old = machine.load(pointer, type, op)
        if is_equal := plain(old) == plain(expected):
            machine.store(pointer, type, new, op)
        return old, int(is_equal)

    return with_attributes(machine, op, type, computes(op, apply))


OPS = [
    OpDef("llvm.atomicrmw", update),
    OpDef("llvm.cmpxchg", compare_and_exchange),
    OpDef("llvm.fence", lambda machine, op: lambda env: fence(machine, ordering_of(op))),
]
