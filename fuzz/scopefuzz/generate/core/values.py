"""Drawing operands: values that dominate the current point, constants, conditions and bounds."""

from __future__ import annotations

import math
from collections.abc import Iterable

from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Value
from scopecheck.ir.floats import round_float
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.core import ops
from scopefuzz.generate.core.builder import Builder

_FLOATS = (1.0, 0.0, -0.0, -1.0, 2.0, 0.5, -3.25, 16777216.0, 2.0**100, math.inf, -math.inf)


def is_integer(type: str) -> bool:
    return type[0] == "i"


def number(g: Builder, type: str) -> float:
    """Draw a number for a constant of the type: a small one, a boundary value, or any other."""
    parsed = parse_type(type).scalar
    if parsed.sort is Sort.FLOAT:
        return math.nan if g.choices.chance(0.03) else round_float(g.choices.pick(_FLOATS), parsed)
    kind, half = g.choices.below(10), 1 << (parsed.width - 1)
    if kind < 5:
        return g.choices.pick((0, 1, 2, -1, 3, 1, 0, 4, 7, -2))
    if kind < 8:
        return g.choices.pick((half - 1, -half, half // 2, half - 2, 1 - half, half // 2 + 1))
    if kind < 9:
        return (1 << g.choices.below(parsed.width)) - g.choices.below(2)
    return g.choices.below(256) * (half // 128 + 1) + g.choices.below(8)


def some_constant(g: Builder, type: str) -> Value:
    shape = parse_type(type).shape
    if shape and g.choices.chance(0.5):
        return ops.lanes(g, type, [number(g, type) for _ in range(math.prod(shape))])
    return ops.constant(g, type, number(g, type))


def variable(g: Builder, type: str) -> Value:
    """Return a value of the type from the scope, or cast from one.

    Failing that, emit a constant.
    """
    known = g.scope.values.get(type)
    if known:
        return g.choices.recent(known)
    sources = [source for source in g.scope.values if is_integer(source)]
    if not sources or "<" in type:
        return some_constant(g, type)
    source = g.choices.recent(g.scope.values[g.choices.pick(sources)])
    return g.scope.define(ops.convert(g, source, type, signed=g.choices.chance(0.5)))


def value(g: Builder, type: str, constant_rate: float = 0.15) -> Value:
    return some_constant(g, type) if g.choices.chance(constant_rate) else variable(g, type)


def several(g: Builder, types: Iterable[str], constant_rate: float = 0.15) -> list[Value]:
    return [value(g, type, constant_rate) for type in types]


def some_types(g: Builder, low: int, high: int) -> list[str]:
    return [g.choices.pick(g.value_types) for _ in range(g.choices.between(low, high))]


def wide_type(g: Builder) -> str:
    """Draw an integer type that is wide enough for a loop counter, which is any but i1."""
    return g.choices.pick([type for type in g.integer_types if type != "i1"])


def comparison(g: Builder, type: str) -> Value:
    left, right = variable(g, type), value(g, type, 0.5)
    if parse_type(type).scalar.sort is Sort.FLOAT:
        return ops.compare(g, g.choices.below(ops.FLOAT_PREDICATES), left, right)
    return ops.compare(g, g.choices.pick(INTEGER_PREDICATES), left, right)


def condition(g: Builder) -> Value:
    if "i1" in g.scope.values and g.choices.chance(0.5):
        return variable(g, "i1")
    return g.scope.define(comparison(g, wide_type(g)))


def never(g: Builder) -> Value:
    """Emit a condition that is false at run time.

    A compiler may or may not be able to prove that.
    """
    kind = g.choices.below(3)
    if kind == 0:
        return ops.constant(g, "i1", 0)
    x = variable(g, wide_type(g))
    if kind == 1:
        return ops.compare(g, "ult", x, 0)
    return ops.compare(g, "eq", ops.binary(g, "andi", ops.binary(g, "muli", x, x), 3), 2)


def below(g: Builder, type: str, bound: int) -> Value:
    """Emit a value from 0 to `bound` - 1 that is computed at run time."""
    x = variable(g, type)
    if bound & (bound - 1):
        return ops.binary(g, "remui", x, bound)
    return ops.binary(g, "andi", x, bound - 1)


def hidden(g: Builder, number: int) -> Value:
    """Emit an index that equals `number`, as a constant or computed at run time."""
    if g.choices.chance(0.5):
        return ops.constant(g, "index", number)
    return ops.binary(g, "minui", ops.binary(g, "ori", variable(g, "index"), 64), number)


def trip_count(g: Builder, type: str, most: int) -> Value:
    """Emit a loop's trip count from 0 to `most`, as a constant or computed at run time."""
    if g.choices.chance(0.5):
        return below(g, type, most + 1)
    return ops.constant(g, type, g.choices.pick((most, most, most, 2, 2, 1, 1, 0)))
