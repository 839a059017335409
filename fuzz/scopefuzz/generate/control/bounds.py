"""Loops of scf with bounds of every form, and bodies that compute with the index."""

from __future__ import annotations

from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Value
from scopefuzz.generate.control import guards, structured
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement

_MOST_TRIPS = 6


def _bound(g: Builder, type: str, low: int, count: int) -> Value:
    """Emit a loop bound in [low, low + count), which is a constant or is computed at run time."""
    if g.choices.chance(0.5):
        return ops.constant(g, type, low + g.choices.below(count))
    value = values.below(g, type, count)
    value = ops.binary(g, "addi", value, low) if low else value
    if type == "index" and g.choices.chance(0.4):
        limit = {"map": f"affine_map<(d0) -> ({low + g.choices.below(count)}, d0)>"}
        return g.compute("affine.min", [value], type, limit)
    return value


def bounded_loop(g: Builder) -> None:
    """Emit an `scf.for` whose lower bound may be negative, or greater than its upper bound."""
    type = "index" if g.choices.chance(0.75) else values.wide_type(g)
    first = g.choices.pick((0, 0, -2, 3))
    lower = _bound(g, type, first, g.choices.pick((1, 1, 3)))
    bounds = [lower, _bound(g, type, first, _MOST_TRIPS + 1), _bound(g, type, 1, 3)]
    if g.choices.chance(0.3):
        step = g.choices.between(1, 3)
        numbers = (first, first + step * g.choices.between(1, 2), step)
        bounds = [ops.constant(g, type, number) for number in numbers]
    _loop(g, bounds, values.value(g, type, 0.4), values.value(g, type, 0.5))


def _loop(g: Builder, bounds: list[Value], start: Value, outer: Value) -> None:
    type = start.type
    with g.region([type, type], trips=_MOST_TRIPS) as region:
        term, total = region.entry.arguments
        if type == "index" and g.choices.chance(0.35):
            rest = {"map": "affine_map<(d0, d1, d2) -> (d2, d1 - d0)>"}
            term = g.compute("affine.min", [term, *bounds[1:]], type, rest)
        for _ in range(g.choices.below(3)):
            left, right = [term, outer][:: g.choices.pick((1, 1, -1))]
            term = ops.binary(g, g.choices.pick(("addi", "muli", "subi")), left, right)
        g.scope.define(term)
        total = ops.binary(
            g, "addi", ops.binary(g, "muli", total, 3) if g.choices.chance(0.5) else total, term
        )
        g.statements(0, 1)
        structured.finish(g, "scf.yield", (), total)
    structured.define_results(g, g.emit("scf.for", [*bounds, start], [type], regions=[region]))


def tested_loop(g: Builder) -> None:
    """Emit an `scf.while` whose body compares the counter with the limit again.

    The body may also get the loop's condition as an argument.
    """
    type, passes_it = values.wide_type(g), g.choices.chance(0.5)
    limit, types = values.trip_count(g, type, _MOST_TRIPS), [type, *["i1"] * passes_it]
    start = ops.constant(g, type, 0)
    with g.region([type], trips=_MOST_TRIPS) as before:
        (counter,) = before.entry.arguments
        holds = ops.compare(g, "slt", counter, limit)
        if g.choices.chance(0.3):
            guards.when(g, holds, lambda: g.statements(1, 1))
        g.emit("scf.condition", [holds, counter, *[holds] * passes_it])
    with g.region(types, trips=_MOST_TRIPS) as after:
        counter, *_ = map(g.scope.define, after.entry.arguments)
        g.scope.define(ops.compare(g, g.choices.pick(INTEGER_PREDICATES), counter, limit))
        g.statements(0, 1)
        structured.finish(g, "scf.yield", (), ops.binary(g, "addi", counter, 1))
    structured.define_results(g, g.emit("scf.while", [start], types, regions=[before, after]))


STATEMENTS = (
    Statement(tested_loop, 3, ("bounded-loops",), lambda g: g.can_nest(_MOST_TRIPS)),
    Statement(bounded_loop, 16, ("bounded-loops",), lambda g: g.can_nest(_MOST_TRIPS)),
)
