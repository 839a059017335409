"""OpenMP's worksharing constructs, and barriers, `masked` and `simd`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from scopefuzz.generate.core import ops
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Guard
from scopefuzz.generate.omp import accumulators, atomics, loops
from scopefuzz.generate.omp.clauses import (
    Clauses,
    cancel,
    contribution,
    finish_body,
    own_reductions,
    schedule,
)


def _team_clauses(g: Builder, name: str, private: str, reduction: str = "") -> Clauses:
    """Draw the clauses of a worksharing construct.

    One with a reduction never gets `nowait`, so that two constructs never combine into one variable
    at once.
    """
    clauses = Clauses(name)
    clauses.privatize(g, private, worksharing=True)
    if clauses.privates and g.may("omp-private-barriers", 0.6):
        clauses.properties["private_needs_barrier"] = ""
    shared = [
        a
        for a in g.scope.accumulators
        if a.guard is Guard.REDUCTION and a.owner == g.place.concurrency - 1
    ]
    if shared and g.may(reduction, 0.8):
        clauses.reduce(g, shared[: g.choices.between(1, 2)])
    elif g.may("omp-nowait", 0.4):
        clauses.properties["nowait"] = ""
    return clauses


@contextmanager
def witnessed(g: Builder, *, waits: bool = True) -> Iterator[None]:
    """Surround the barrier that the `with` body emits with accesses that race if it is lost.

    All threads update a shared variable before the barrier, and read it afterwards.
    """
    if not (waits and g.scope.new_shared and g.may("omp-witnesses", 1)):
        yield
        return
    witness, repeats = g.scope.new_shared()
    atomics.update(g, witness, lambda old: ops.binary(g, "ori", old, 1))
    yield
    g.scope.define(g.emit("llvm.load", [witness.pointer], ["i32"], {"volatile_": ""}).result)
    if g.place.repeats > repeats:
        g.emit("omp.barrier")


def barrier(g: Builder) -> None:
    with witnessed(g):
        g.emit("omp.barrier")


def _cancelling(g: Builder, clauses: Clauses, kind: str) -> Callable[[], None]:
    """Return a function that emits the start of each body of a construct: a cancel, or nothing."""
    if clauses.reductions or "nowait" in clauses.properties or not g.may("omp-cancel", 0.4):
        return lambda: None

    def opening() -> None:
        g.scope.accumulators = ()
        g.place = g.place._replace(variance=g.place.variance + 2)
        cancel(g, kind)

    return opening


def worksharing_loop(g: Builder) -> None:
    wrappers = [_team_clauses(g, "omp.wsloop", "omp-wsloop-private", "omp-wsloop-reduction")]
    schedule(g, wrappers[0])
    if "schedule_kind" in wrappers[0].properties:
        wrappers[0].hint(g)
    is_simd = not wrappers[0].reductions and g.may("omp-wsloop-simd", 0.25)
    wrappers += [Clauses("omp.simd")] * is_simd
    lanes: dict[str, Any] = (
        {"leaf": True, "concurrency": g.place.concurrency + 1} if is_simd else {}
    )
    opening = _cancelling(g, wrappers[0], "loop") if not is_simd else lambda: None
    bounds = loops.draw_bounds(g)
    with witnessed(g, waits="nowait" not in wrappers[0].properties):
        loops.emit_loop(g, wrappers, bounds, opening, variance=g.place.variance - 1, **lanes)


def simd_loop(g: Builder) -> None:
    clauses = Clauses("omp.simd").hint(g)
    clauses.privatize(g, "omp-simd-private")
    with own_reductions(g, clauses, "omp-simd-reduction"):
        loops.emit_loop(
            g, [clauses], loops.draw_bounds(g), leaf=True, concurrency=g.place.concurrency + 1
        )


def sections(g: Builder) -> None:
    clauses = _team_clauses(g, "omp.sections", "omp-sections-private", "omp-sections-reduction")
    opening = _cancelling(g, clauses, "sections")
    with g.region(clauses.argument_types, depth=g.place.depth) as region:
        for _ in range(g.choices.pick((1, 1, 2, 2, 3, 5))):
            inside: dict[str, Any] = {"variance": g.place.variance - 1, "binding": ""}
            with g.region(
                clauses.argument_types, many_blocks=True, parallel=True, **inside
            ) as section:
                clauses.enter(g, section.entry.arguments, reused=True)
                opening()
                finish_body(g, 1, 2)
            g.emit("omp.section", regions=[section])
        g.emit("omp.terminator")
    with witnessed(g, waits="nowait" not in clauses.properties):
        clauses.emit(g, region)


def single(g: Builder) -> None:
    clauses = _team_clauses(g, "omp.single", "omp-single-private")
    inside: dict[str, Any] = {"variance": g.place.variance - 1, "binding": ""}
    with g.region(clauses.argument_types, many_blocks=True, parallel=True, **inside) as region:
        clauses.enter(g, region.entry.arguments)
        finish_body(g, 1, 3)
    with witnessed(g, waits="nowait" not in clauses.properties):
        clauses.emit(g, region)


def masked(g: Builder) -> None:
    primary = [ops.constant(g, "i32", 0)] if g.choices.chance(0.5) else []
    with g.region(
        many_blocks=True, parallel=True, variance=g.place.variance - 1, binding=""
    ) as region:
        finish_body(g, 1, 3)
    is_master = not primary and g.choices.chance(0.5)
    g.emit("omp.master" if is_master else "omp.masked", primary, regions=[region])


def in_team(g: Builder) -> bool:
    return g.place.binding == "parallel" and g.can_nest(loops.TRIPS)


def can_start(g: Builder) -> bool:
    """Whether an OpenMP construct that needs no enclosing team may be emitted here."""
    place = g.place
    return not place.leaf and place.binding not in ("teams", "host") and g.can_nest(loops.TRIPS)


STATEMENTS = (
    Statement(worksharing_loop, 26, ("omp-wsloop",), in_team),
    Statement(sections, 8, ("omp-sections",), in_team),
    Statement(single, 14, ("omp-single",), in_team),
    Statement(masked, 6, ("omp-masked",), in_team),
    Statement(barrier, 4, ("omp-barrier",), in_team),
    Statement(simd_loop, 5, ("omp-simd",), can_start),
    Statement(contribution, 5, ("omp-parallel",), lambda g: bool(accumulators.usable(g))),
)
