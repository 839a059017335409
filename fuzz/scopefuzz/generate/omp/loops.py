"""OpenMP loop wrappers and the `omp.loop_nest` within them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from scopecheck.ir import Value
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.omp.clauses import Clauses, finish_body

TRIPS = 2
"""The rough number of iterations of an OpenMP loop that each thread runs, for cost estimates."""
COMPOSITE = {"omp.composite": ""}


def _bounds(g: Builder, type: str, count: int) -> list[Value]:
    """Emit the lower bound, upper bound and step of a loop with at most `count` iterations.

    The loop has one more if its upper bound is made inclusive.
    """
    first, step = g.choices.pick((0, 0, 1, -2, 7)), g.choices.pick((1, 1, 1, 2, -1))
    trips = values.below(g, type, count + 1) if g.choices.chance(0.4) else None
    if trips:
        span = trips if step == 1 else ops.binary(g, "muli", trips, step)
        upper = ops.binary(g, "addi", span, first) if first else span
    else:
        upper = ops.constant(g, type, first + step * g.choices.between(count // 2, count))
    return [ops.constant(g, type, first), upper, ops.constant(g, type, step)]


def draw_bounds(g: Builder, collapse: str = "omp-collapse") -> list[list[Value]]:
    type = g.choices.pick(("i32", "i64"))
    return (
        [_bounds(g, type, 2) for _ in range(2)] if g.may(collapse, 0.3) else [_bounds(g, type, 4)]
    )


def emit_loop(
    g: Builder,
    wrappers: Sequence[Clauses],
    bounds: list[list[Value]],
    opening: Callable[[], object] = lambda: None,
    **place: Any,
) -> None:
    """Emit the loop wrappers, outermost first, around an `omp.loop_nest` with a random body.

    `opening` emits the start of the body, and `place` sets fields of the body's `Place`.
    """
    entered: list[tuple[Clauses, Sequence[Value]]] = []

    def wrap(depth: int) -> None:
        if depth == len(wrappers):
            nest()
            return
        clauses = wrappers[depth]
        with g.region(clauses.argument_types, depth=g.place.depth) as region:
            entered.append((clauses, region.entry.arguments))
            wrap(depth + 1)
        clauses.emit(g, region).attributes = COMPOSITE if wrappers[1:] else {}

    def nest() -> None:
        types = [triple[0].type for triple in bounds]
        with g.region(
            types, trips=TRIPS, many_blocks=True, parallel=True, binding="", **place
        ) as region:
            for clauses, arguments in entered:
                clauses.enter(g, arguments, reused=True)
            for index in region.entry.arguments:
                g.scope.define(index)
            opening()
            finish_body(g, 1, 3, "omp.yield")
        properties = {"collapse_num_loops": f"{len(bounds)} : i64"} if bounds[1:] else {}
        properties |= {"loop_inclusive": ""} if g.choices.chance(0.4) else {}
        operands = [triple[role] for role in range(3) for triple in bounds]
        g.emit("omp.loop_nest", operands, (), properties, [region])

    wrap(0)
