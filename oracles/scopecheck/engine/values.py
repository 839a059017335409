"""Run-time values, and the ways that a run stops early.

An integer is an unsigned `int`, a float a `float`, and a vector, struct or array a tuple. A memref
is the tuple that its LLVM descriptor would be, so that the casts that lowering leaves do nothing.
"""

from __future__ import annotations

import math
from typing import Any

from scopecheck.engine.runs import Ending, Poison, Undef
from scopecheck.ir import Op, attributes
from scopecheck.ir.symbols import describe
from scopecheck.ir.types import Sort, Type

GARBAGE = 0xA5A5A5A5A5A5A5A5
"""The sample of an undefined value: anything will do, but zero would hide the most."""


class Stop(Exception):
    """The run ends here. The machine fills in `op` if the code that raises does not know it."""

    def __init__(
        self,
        ending: Ending,
        detail: str,
        op: Op | None = None,
        *,
        cause: str = "",
        on_stack: bool = False,
    ) -> None:
        super().__init__(detail)
        self.ending, self.detail, self.op = ending, detail, op
        self.cause, self.on_stack = cause or detail, on_stack

    def __str__(self) -> str:
        return f"{self.detail} at {describe(self.op)}" if self.op else self.detail


def undefined(detail: str, cause: str = "") -> Stop:
    return Stop(Ending.UNDEFINED, detail, cause=cause)


def unsupported(what: str) -> Stop:
    return Stop(Ending.UNSUPPORTED, f"the interpreter does not know {what}")


class ExactNaN(float):
    """A NaN that was made from bits and only moved since, so that it still has them."""

    bits: int


def round_float(value: float, width: int) -> float:
    format = attributes.FLOAT_FORMATS[width]
    try:
        rounded: float = format.unpack(format.pack(value))[0]
    except OverflowError:
        return math.copysign(math.inf, value)
    return rounded


def float_from_bits(bits: int, width: int) -> float:
    value: float = attributes.FLOAT_FORMATS[width].unpack(bits.to_bytes(width // 8, "little"))[0]
    if value == value:
        return value
    exact = ExactNaN(value)
    exact.bits = bits
    return exact


def to_bits(value: Any, type: Type) -> int | Undef | Poison:
    """The bits of an integer or a float."""
    if isinstance(value, Undef) and type.sort is Sort.FLOAT:
        bits = to_bits(value.sample, type)
        exact = isinstance(bits, int)
        return Undef(bits, value.mask) if exact else bits
    if not isinstance(value, float):
        return value  # type: ignore[no-any-return]
    if isinstance(value, ExactNaN):
        return value.bits
    bits = int.from_bytes(attributes.FLOAT_FORMATS[type.width].pack(value), "little")
    return bits if value == value else Undef(bits)


def from_bits(bits: int | Undef | Poison, type: Type) -> Any:
    if isinstance(bits, Poison):
        return bits
    all_ones = (1 << type.width) - 1
    sample, mask = (bits.sample, bits.mask & all_ones) if isinstance(bits, Undef) else (bits, 0)
    sample &= all_ones
    value = float_from_bits(sample, type.width) if type.sort is Sort.FLOAT else sample
    return Undef(value, mask) if mask else value


def filled(type: Type, scalar: Any) -> Any:
    """A value of `type` with `scalar(its type)` in every place."""
    if type.sort in (Sort.VECTOR, Sort.ARRAY):
        return (filled(type.element, scalar),) * type.shape[0]
    if type.sort is Sort.STRUCT:
        return tuple(filled(member, scalar) for member in type.members)
    return scalar(type)


def undef(type: Type) -> Any:
    def scalar(leaf: Type) -> Any:
        is_number = leaf.sort in (Sort.INTEGER, Sort.FLOAT)
        return from_bits(Undef(GARBAGE), leaf) if is_number else Undef(None)

    return filled(type, scalar)


def parse_constant(text: str, type: Type) -> Any:
    if type.sort in (Sort.VECTOR, Sort.ARRAY) and text.startswith("dense<"):
        literals = attributes.dense_literals(text, type.shape[0])
        return tuple(parse_constant(literal, type.element) for literal in literals)
    if type.sort is Sort.INTEGER:
        return attributes.integer(text) & ((1 << type.width) - 1)
    if type.sort is not Sort.FLOAT:
        raise unsupported(f"constants of type {type.text}")
    literal = text.partition(":")[0].strip()
    if not literal.startswith("0x"):
        return round_float(float(literal), type.width)
    return float_from_bits(int(literal, 16), type.width)
