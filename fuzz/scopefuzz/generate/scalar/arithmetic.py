"""Arithmetic on integers and floats, scalar or vector, that never traps."""

from __future__ import annotations

from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Value
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.features import STANDARD

_INTEGER = ("addi", "addi", "addi", "subi", "subi", "muli", "xori", "andi", "ori")
_INVERSES = (("addi", "subi"), ("addi", "subi"), ("subi", "addi"), ("xori", "xori"))
_FLOAT = ("addf", "subf", "mulf", "divf")
_DIVISIONS = ("divui", "divsi", "remui", "remsi")
_ROUNDING_DIVISIONS = ("ceildivui", "ceildivsi", "floordivsi")


def _partner(g: Builder, first: Value) -> Value:
    """Draw a second operand to go with `first`.

    It is often an operand of the op that defines `first`, since rewrites match expressions that
    share a leaf.
    """
    producer = first.definer
    if producer and len(producer.operands) == 2 and g.choices.chance(0.35):
        shared = g.choices.pick(producer.operands)
        if shared in g.scope.values.get(first.type, ()):
            return shared
    return values.value(g, first.type, 0.4)


def operands(g: Builder, type: str) -> tuple[Value, Value]:
    first = values.variable(g, type)
    second = _partner(g, first)
    return (second, first) if g.choices.chance(0.2) else (first, second)


def expression(g: Builder) -> None:
    type = g.choices.pick(g.value_types)
    is_float = parse_type(type).scalar.sort is Sort.FLOAT
    for _ in range(g.choices.between(1, 2)):
        if is_float and g.choices.chance(0.15):
            g.scope.define(ops.unary(g, "negf", values.variable(g, type), type))
        else:
            name = g.choices.pick(_FLOAT if is_float else _INTEGER)
            g.scope.define(ops.binary(g, name, *operands(g, type)))


def round_trip(g: Builder) -> None:
    """Emit an operation and its inverse, which fold to an existing value and not to a constant."""
    type = g.choices.pick(g.integer_types)
    known = g.scope.values.get(type, ())
    merged = [value for value in known if value.definer is None]
    start = (
        g.choices.recent(merged) if merged and g.choices.chance(0.6) else values.variable(g, type)
    )
    other = g.choices.pick(known) if known else start
    there, back = g.choices.pick(_INVERSES)
    g.scope.define(ops.binary(g, back, ops.binary(g, there, start, other), other))


def flagged_expression(g: Builder) -> None:
    """Emit a chain of ops with overflow flags. The result may be poison, so no branch uses it."""
    type = g.choices.pick(g.integer_types)
    chained = [value for value in g.scope.fragile if value.type == type]
    result = chained[-1] if chained and g.choices.chance(0.3) else values.variable(g, type)
    flags = g.choices.pick(ops.OVERFLOW_FLAGS)
    for _ in range(g.choices.between(1, 3)):
        pair = (result, values.value(g, type, 0.65))
        left, right = pair[::-1] if g.choices.chance(0.15) else pair
        name = g.choices.pick(("addi", "addi", "subi", "muli"))
        result = ops.binary(g, name, left, right, flags)
        flags = g.choices.pick(("", *ops.OVERFLOW_FLAGS)) if g.choices.chance(0.25) else flags
    if g.choices.chance(0.3):
        predicate = g.choices.pick(INTEGER_PREDICATES)
        result = ops.compare(g, predicate, result, values.value(g, type))
    if g.choices.chance(0.25):
        result = ops.select(g, values.condition(g), result, values.value(g, result.type, 0.5))
    g.scope.define_fragile(result)


def frozen_value(g: Builder) -> None:
    """Emit an `llvm.freeze` of a product that may be poison.

    The result may then be any value, so no branch uses it.
    """
    x = values.variable(g, g.integer_types[0])
    g.scope.define_fragile(g.compute("llvm.freeze", [ops.binary(g, "muli", x, x, "nsw")], x.type))


def shift(g: Builder) -> None:
    type = g.choices.pick(g.integer_types)
    width = parse_type(type).width
    shifted = values.variable(g, type)
    if width > 1 and g.choices.chance(0.3):
        amount = values.below(g, type, width)
    else:
        amount = ops.constant(g, type, g.choices.pick((width - 1, g.choices.below(width))))
    g.scope.define(ops.binary(g, g.choices.pick(("shli", "shrui", "shrsi")), shifted, amount))


def safe_divisor(g: Builder, type: str) -> Value:
    """Return a divisor that is neither 0 nor -1. In dead code it may be any value."""
    if g.scope.dead:
        return values.value(g, type, 0.4)
    kind = g.choices.below(4)
    if kind < 2:
        number = int(values.number(g, type))
        low_bits = (number + 1) % (1 << parse_type(type).width)
        return ops.constant(g, type, number if low_bits > 1 else 3)
    x = values.variable(g, type)
    predicate, limit, otherwise = ("sgt", 0, 1) if kind == 2 else ("slt", -1, -2)
    return ops.select(g, ops.compare(g, predicate, x, limit), x, ops.constant(g, type, otherwise))


def division(g: Builder) -> None:
    if g.scope.positive and g.choices.chance(0.8):
        divisor = g.choices.recent(g.scope.positive)
    else:
        divisor = safe_divisor(g, values.wide_type(g))
    rounding = g.may(STANDARD, 0.25)
    name = g.choices.pick(_ROUNDING_DIVISIONS if rounding else _DIVISIONS)
    known = g.scope.values.get(divisor.type)
    # An old dividend is more often invariant in the loops around here.
    dividend = g.choices.pick(known) if known else values.value(g, divisor.type)
    g.scope.define(ops.binary(g, name, dividend, divisor))


def extremum(g: Builder) -> None:
    name = g.choices.pick(("maxsi", "minsi", "maxui", "minui"))
    g.scope.define(ops.binary(g, name, *operands(g, g.choices.pick(g.integer_types))))


def extended(g: Builder) -> None:
    type = g.choices.pick([type for type in g.integer_types if type != "index"])
    name = g.choices.pick(("addui", "mulsi", "mului"))
    results = (type, "i1" if name == "addui" else type)
    for result in g.emit(f"arith.{name}_extended", operands(g, type), results).results:
        g.scope.define(result)


def comparison(g: Builder) -> None:
    g.scope.define(values.comparison(g, g.choices.pick(g.scalar_types)))


def selection(g: Builder) -> None:
    type = g.choices.pick(g.value_types)
    condition = values.comparison(g, type) if g.choices.chance(0.4) else values.condition(g)
    g.scope.define(ops.select(g, condition, *values.several(g, (type, type), 0.3)))


def cast(g: Builder) -> None:
    """Emit a chain of casts through one or more types, often ending at the type where it began."""
    scalars = g.scalar_types
    result = values.variable(g, g.choices.pick(scalars))
    signed = g.choices.chance(0.5)
    route = [g.choices.pick([*scalars, "i8", "i16", "i64"]) for _ in range(g.choices.between(1, 2))]
    for type in [*route, result.type] if g.choices.chance(0.6) else route:
        lossy = not values.is_integer(result.type) and values.is_integer(type)
        source, result = result, ops.convert(g, result, type, signed=signed)
        if lossy:
            g.scope.define_fragile(result)
            return
        if result is not source:
            g.scope.define(result)
        signed ^= g.choices.chance(0.2)


def bitcast(g: Builder) -> None:
    integer, real = g.choices.pick((("i32", "f32"), ("i64", "f64")))
    if g.choices.chance(0.5):
        g.scope.define(ops.unary(g, "bitcast", values.variable(g, integer), real))
    else:
        g.scope.define_fragile(ops.unary(g, "bitcast", values.variable(g, real), integer))


STATEMENTS = (
    Statement(expression, 12),
    Statement(comparison, 2),
    Statement(round_trip, 3, ("inverses",)),
    Statement(flagged_expression, 4, ("overflow-flags",)),
    Statement(frozen_value, 3, ("frozen-values",)),
    Statement(shift, 2, ("shifts",)),
    Statement(division, 2, ("division",)),
    Statement(division, 8, ("division",), lambda g: bool(g.scope.positive)),
    Statement(extremum, 2, ("min-max",)),
    Statement(extended, 2, ("extended-arithmetic",)),
    Statement(selection, 3, ("selects",)),
    Statement(cast, 3, ("casts",)),
    Statement(bitcast, 1, ("casts", "floats")),
)
