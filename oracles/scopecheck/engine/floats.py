"""IEEE 754 arithmetic. A double holds enough bits that rounding twice gives the f32 result."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import cache

from scopecheck.engine.values import round_float

Binary = Callable[[float, float], float]


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _remainder(a: float, b: float) -> float:
    return math.fmod(a, b) if b and not math.isinf(a) else math.nan


def _signed_order(value: float) -> tuple[float, float]:
    return value, math.copysign(1, value)


OPERATIONS: dict[str, Binary] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": _divide,
    "frem": _remainder,
    "maximum": lambda a, b: max(a, b, key=_signed_order) if a == a and b == b else math.nan,
    "minimum": lambda a, b: min(a, b, key=_signed_order) if a == a and b == b else math.nan,
}


@cache
def binary(name: str, width: int) -> Binary:
    exact = OPERATIONS[name]
    return exact if width == 64 else lambda a, b: round_float(exact(a, b), width)


_RELATIONS = (operator.eq, operator.gt, operator.ge, operator.lt, operator.le, operator.ne)


@cache
def comparison(predicate: int) -> Callable[[float, float], int]:
    """In order: false, six ordered relations, ord, six unordered relations, uno, true."""
    on_nan = int(predicate > 7)
    if predicate in (0, 7, 14, 15):
        return lambda a, b: int(predicate in (7, 15)) if a == a and b == b else on_nan
    relation = _RELATIONS[(predicate - 1) % 7]
    return lambda a, b: int(relation(a, b)) if a == a and b == b else on_nan


def from_integer(value: int, width: int) -> float:
    """Rounds once: bits that a double cannot hold are kept as a sticky lowest bit."""
    magnitude = abs(value)
    dropped = magnitude.bit_length() - 53
    if width < 64 and dropped > 0 and magnitude & ((1 << dropped) - 1):
        magnitude = (magnitude >> dropped | 1) << dropped
    return round_float(math.copysign(magnitude, value), width)
