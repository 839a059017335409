"""Ops whose meaning comes from a user's plugin."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from numbers import Integral, Real
from typing import Any, cast

from scopecheck.engine.closures import computes
from scopecheck.engine.machine import Machine, Step
from scopecheck.engine.runs import Ending
from scopecheck.engine.stops import Stop, unsupported
from scopecheck.engine.values.elementwise import lift
from scopecheck.ir import Op, attributes
from scopecheck.ir.floats import round_float
from scopecheck.ir.types import Sort, Type, parse_type

ENTRY_POINTS = "scopefuzz.ops"


@dataclass(frozen=True)
class CustomOp:
    """An op that computes one result from integers and floats, or lane by lane from their vectors.

    `meaning` gets the op's attributes, each as MLIR prints it, and then its operands. Integers are
    signed, and the result is wrapped or rounded to its type. It raises ArithmeticError where the op
    has undefined behaviour. Any other exception, or a result that is not a number of the right
    kind, is an internal error. `generate` gives what follows the operands in the generic form of
    one such op, as in `<{by = 3 : i32}> : (i32) -> i32`.
    """

    name: str
    meaning: Callable[..., float]
    generate: Callable[[random.Random], str] | None = None


@cache
def custom_ops() -> list[CustomOp]:
    """Return the custom ops of all installed plugins. Each entry point names a list of ops."""
    found: list[CustomOp] = []
    for entry in sorted(metadata.entry_points(group=ENTRY_POINTS)):
        ops = entry.load()
        if not (isinstance(ops, list | tuple) and all(isinstance(op, CustomOp) for op in ops)):
            raise ImportError(f"the plugin {entry.value} is not a list of scopefuzz.CustomOp")
        found += ops
    return found


def _given(value: Any, type: Type) -> Any:
    return attributes.signed(value, type.width) if type.sort is Sort.INTEGER else value


def run_custom(custom: CustomOp, machine: Machine, op: Op) -> Step:
    result, *types = (parse_type(value.type).scalar for value in (*op.results, *op.operands))
    sorts = {type.sort for type in (result, *types)}
    if len(op.results) != 1 or not op.operands or not sorts <= {Sort.INTEGER, Sort.FLOAT}:
        raise unsupported(f"'{op.name}' with these types")
    entries: Mapping[str, str] = {**op.attributes, **op.properties}

    def scalar(*operands: Any) -> float:
        try:
            value: object = custom.meaning(entries, *map(_given, operands, types))
        except ArithmeticError as error:
            cause = str(error) or type(error).__name__
            raise Stop(Ending.UNDEFINED, cause, cause=cause) from error
        if not isinstance(value, Real if result.sort is Sort.FLOAT else Integral):
            raise TypeError(f"the meaning of '{op.name}' returned {value!r} for an {result.text}")
        if result.sort is Sort.FLOAT:
            return round_float(float(cast(float, value)), result)
        return int(cast(int, value)) % (1 << result.width)

    return computes(op, lambda *operands: lift(scalar, *operands))
