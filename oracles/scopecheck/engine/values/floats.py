"""IEEE 754 arithmetic, done in Python's doubles.

A double has so many more bits than an f32 that rounding its result to f32 gives the exact answer.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from scopecheck.engine.runs import Undef
from scopecheck.ir.floats import round_float
from scopecheck.ir.types import Type

Binary = Callable[[float, float], Any]
_OVERFLOWS_A_DOUBLE = 2**1024 - 2**970
"""The least integer that is rounded to infinity as a double."""


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _remainder(a: float, b: float) -> float:
    return math.fmod(a, b) if b and not math.isinf(a) else math.nan


def _signed_order(value: float) -> tuple[float, float]:
    return value, math.copysign(1, value)


def _number_among(choose: Callable[[float, float], float], a: float, b: float) -> float | Undef:
    """Return the maxnum or minnum of two floats. It is undefined for zeros of different signs."""
    if a == b and _signed_order(a) != _signed_order(b):
        return Undef(a)
    return b if a != a else a if b != b else choose(a, b)


OPERATIONS: dict[str, Binary] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": _divide,
    "frem": _remainder,
    "maxnum": partial(_number_among, max),
    "minnum": partial(_number_among, min),
    "maximum": lambda a, b: max(a, b, key=_signed_order) if a == a and b == b else math.nan,
    "minimum": lambda a, b: min(a, b, key=_signed_order) if a == a and b == b else math.nan,
}


@cache
def binary(name: str, type: Type) -> Binary:
    exact = OPERATIONS[name]
    is_exact = type.width == 64 or not name.startswith("f")
    return exact if is_exact else lambda a, b: round_float(exact(a, b), type)


_RELATIONS = (operator.eq, operator.gt, operator.ge, operator.lt, operator.le, operator.ne)


@cache
def comparison(predicate: int) -> Callable[[float, float], int]:
    """Return the function for a float comparison, by the number of its predicate.

    The order is: false, six ordered relations, ord, six unordered relations, uno, true.
    """
    on_nan = int(predicate > 7)
    if predicate in (0, 7, 14, 15):
        return lambda a, b: int(predicate in (7, 15)) if a == a and b == b else on_nan
    relation = _RELATIONS[(predicate - 1) % 7]
    return lambda a, b: int(relation(a, b)) if a == a and b == b else on_nan


def from_integer(value: int, type: Type) -> float:
    """Return the nearest float of `type`. A sticky lowest bit avoids rounding twice."""
    magnitude = abs(value)
    dropped = magnitude.bit_length() - 53
    if type.width < 64 and dropped > 0 and magnitude & ((1 << dropped) - 1):
        magnitude = (magnitude >> dropped | 1) << dropped
    real = float(magnitude) if magnitude < _OVERFLOWS_A_DOUBLE else math.inf
    return round_float(-real if value < 0 else real, type)
