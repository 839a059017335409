"""What a team shares out, and how its threads wait for each other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from scopecheck.ir import Region
from scopefuzz.generate import accumulators, ops, slots, values
from scopefuzz.generate.builder import Builder, Statement
from scopefuzz.generate.omp import loops
from scopefuzz.generate.omp.clauses import (
    Clauses,
    contribution,
    finish_body,
    own_reductions,
    schedule,
)
from scopefuzz.generate.scope import Guard, Slot


def _team_clauses(g: Builder, name: str, private: str, reduction: str = "") -> Clauses:
    """A reduction keeps its barrier, so that two never combine into one variable at once."""
    clauses = Clauses(name)
    clauses.privatize(g, private, worksharing=True)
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


def worksharing_loop(g: Builder) -> None:
    wrappers = [_team_clauses(g, "omp.wsloop", "omp-wsloop-private", "omp-wsloop-reduction")]
    schedule(g, wrappers[0])
    is_simd = not wrappers[0].reductions and g.may("omp-wsloop-simd", 0.25)
    wrappers += [Clauses("omp.simd")] * is_simd
    lanes: dict[str, Any] = (
        {"leaf": True, "concurrency": g.place.concurrency + 1} if is_simd else {}
    )
    loops.emit_loop(g, wrappers, loops.draw_bounds(g), variance=g.place.variance - 1, **lanes)


def simd_loop(g: Builder) -> None:
    clauses = Clauses("omp.simd")
    clauses.privatize(g, "omp-simd-private")
    with own_reductions(g, clauses, "omp-simd-reduction"):
        loops.emit_loop(
            g, [clauses], loops.draw_bounds(g), leaf=True, concurrency=g.place.concurrency + 1
        )


def sections(g: Builder) -> None:
    clauses = _team_clauses(g, "omp.sections", "omp-sections-private", "omp-sections-reduction")
    with g.region(clauses.argument_types, depth=g.place.depth) as region:
        for _ in range(g.choices.between(1, 3)):
            inside: dict[str, Any] = {"variance": g.place.variance - 1, "binding": ""}
            with g.region(
                clauses.argument_types, many_blocks=True, parallel=True, **inside
            ) as section:
                clauses.enter(g, section.entry.arguments, reused=True)
                finish_body(g, 1, 2)
            g.emit("omp.section", regions=[section])
        g.emit("omp.terminator")
    clauses.emit(g, region)


def single(g: Builder) -> None:
    clauses = _team_clauses(g, "omp.single", "omp-single-private")
    inside: dict[str, Any] = {"variance": g.place.variance - 1, "binding": ""}
    with g.region(clauses.argument_types, many_blocks=True, parallel=True, **inside) as region:
        clauses.enter(g, region.entry.arguments)
        finish_body(g, 1, 3)
    clauses.emit(g, region)


def masked(g: Builder) -> None:
    primary = [ops.constant(g, "i32", 0)] if g.choices.chance(0.5) else []
    with g.region(
        many_blocks=True, parallel=True, variance=g.place.variance - 1, binding=""
    ) as region:
        finish_body(g, 1, 3)
    g.emit("omp.masked", primary, regions=[region])


def _on_one_thread(g: Builder, build: Callable[[], object]) -> None:
    """In any of the ways that end with a barrier, implied or written."""

    def body(terminator: str = "omp.terminator", types: Sequence[str] = ()) -> Region:
        with g.region(types) as region:
            build()
            g.emit(terminator)
        return region

    if g.may("omp-wsloop", 0.35):
        once = [ops.constant(g, "i32", bound) for bound in (0, 1, 1)]
        with g.region() as region:
            g.emit("omp.loop_nest", once, regions=[body("omp.yield", ["i32"])])
        Clauses("omp.wsloop").emit(g, region)
    elif g.may("omp-sections", 0.4):
        with g.region() as region:
            g.emit("omp.section", regions=[body()])
            g.emit("omp.terminator")
        Clauses("omp.sections").emit(g, region)
    elif g.may("omp-masked", 0.5):
        g.emit("omp.masked", regions=[body()])
        g.emit("omp.barrier")
    else:
        Clauses("omp.single").emit(g, body())


def _post(g: Builder) -> Slot:
    """One thread writes the team's mailbox, once all have finished with what was in it."""
    mailbox = g.scope.mailbox
    assert mailbox is not None

    def write() -> None:
        """Twice, since a thread that does not wait is seldom in time for the first."""
        for _ in range(2):
            slots.write(g, mailbox, (), values.value(g, mailbox.type, 0.5))

    g.emit("omp.barrier")
    _on_one_thread(g, write)
    return mailbox


def broadcast(g: Builder) -> None:
    mailbox = _post(g)
    received = g.scope.define(slots.read(g, mailbox, (), mailbox.type))
    if accumulators.usable(g):
        accumulators.contribute(g, received)


def linear_loop(g: Builder) -> None:
    variable, clauses = _post(g), Clauses("omp.wsloop")
    step = ops.constant(g, variable.type, g.choices.between(1, 3))
    clauses.operands |= {"linear": [variable.pointer], "linear_step": [step]}
    clauses.properties["linear_var_types"] = f"[{variable.type}]"

    def advance() -> None:
        current = g.scope.define(g.compute("llvm.load", [variable.pointer], variable.type))
        g.emit("llvm.store", [ops.binary(g, "addi", current, step), variable.pointer])

    loops.emit_loop(g, [clauses], loops.draw_bounds(g), advance, variance=g.place.variance - 1)


def _in_team(g: Builder) -> bool:
    return g.place.binding == "parallel" and g.can_nest(loops.TRIPS)


def has_mailbox(g: Builder) -> bool:
    return _in_team(g) and g.scope.mailbox is not None


def can_start(g: Builder) -> bool:
    """Whether a construct that needs no team may stand here."""
    place = g.place
    return not place.leaf and place.binding not in ("teams", "host") and g.can_nest(loops.TRIPS)


STATEMENTS = (
    Statement(worksharing_loop, 26, ("omp-wsloop",), _in_team),
    Statement(sections, 8, ("omp-sections",), _in_team),
    Statement(single, 14, ("omp-single",), _in_team),
    Statement(masked, 6, ("omp-masked",), _in_team),
    Statement(lambda g: g.emit("omp.barrier"), 4, ("omp-barrier",), _in_team),
    Statement(broadcast, 12, ("omp-barrier", "omp-single"), has_mailbox),
    Statement(linear_loop, 8, ("omp-linear",), has_mailbox),
    Statement(simd_loop, 3, ("omp-simd",), can_start),
    Statement(contribution, 5, ("omp-parallel",), lambda g: bool(accumulators.usable(g))),
)
