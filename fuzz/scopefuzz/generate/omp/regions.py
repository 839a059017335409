"""OpenMP's parallel and teams constructs, and allocatables for them to privatize."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Value
from scopefuzz.generate.core import observation, ops
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Allocatable, Guard, Slot
from scopefuzz.generate.memory import slots
from scopefuzz.generate.omp import accumulators, loops, recipes
from scopefuzz.generate.omp.clauses import Clauses, cancel, finish_body, own_reductions, some_guard

_THREADS = 2
"""The rough factor by which a team multiplies the cost of its body."""
_ELEMENTS = 2


def team(
    g: Builder, clauses: Clauses, binding: str, body: Callable[[], object], composite: bool = False
) -> None:
    place = g.place
    inside: dict[str, Any] = {
        "variance": place.variance + 1,
        "concurrency": place.concurrency + 1,
        "binding": binding,
    }
    with g.region(
        clauses.argument_types, trips=_THREADS, many_blocks=True, parallel=True, **inside
    ) as region:
        clauses.enter(g, region.entry.arguments)
        body()
    clauses.emit(g, region).attributes = loops.COMPOSITE if composite else {}


def parallel(g: Builder) -> None:
    clauses = Clauses("omp.parallel").hint(g)
    clauses.condition(g)
    clauses.count(g, "num_threads", "omp-num-threads")
    clauses.privatize(g, "omp-private")
    guards = [some_guard(g)] + [Guard.REDUCTION] * g.may("omp-wsloop-reduction", 0.6)
    shared = [accumulators.create(g, guard) for guard in guards]
    mailbox = (
        slots.generic(g, slots.allocate(g, "i32", in_llvm=True))
        if g.may("omp-barrier", 0.5)
        else None
    )

    outside = (g.block, g.scope, g.place)

    def new_shared() -> tuple[Slot, int]:
        inside, (g.block, g.scope, g.place) = (g.block, g.scope, g.place), outside
        slot = slots.generic(g, slots.allocate(g, "i32", in_llvm=True))
        slots.write(g, slot, (), ops.constant(g, "i32", 0))
        g.block, g.scope, g.place = inside
        return slot, outside[2].repeats * _THREADS

    def body() -> None:
        g.scope.new_shared = new_shared
        g.scope.accumulators += tuple(shared)
        g.scope.mailbox = mailbox
        g.budget = max(g.budget, 12 if g.place.concurrency < 3 else 0)
        if cancels:
            g.statements(0, 1)
            cancel(g, "parallel")
        finish_body(g, 1, 3)

    cancels = g.may("omp-cancel", 0.4)
    with own_reductions(g, clauses, "" if cancels else "omp-reduction"):
        team(g, clauses, "parallel", body)
    for accumulator in shared:
        accumulators.publish(g, accumulator)


def distribute(g: Builder) -> None:
    clauses = Clauses("omp.distribute").hint(g)
    clauses.privatize(g, "omp-distribute-private", worksharing=True)
    loops.emit_loop(g, [clauses], loops.draw_bounds(g), variance=g.place.variance - 1)


def distribute_parallel_loop(g: Builder, given: list[list[Value]] | None = None) -> None:
    clauses, loop = Clauses("omp.parallel"), Clauses("omp.wsloop")
    bounds = given or loops.draw_bounds(g)
    owned = [a for a in g.scope.accumulators if a.owner == g.place.concurrency]
    outer = Clauses("omp.distribute").hint(g)
    loop.reduce(g, owned if given or g.may("omp-wsloop-reduction", 0.7) else ())

    def body() -> None:
        loops.emit_loop(g, [outer, loop], bounds, variance=g.place.variance - 2)
        g.emit("omp.terminator")

    team(g, clauses, "", body, composite=True)


def teams(g: Builder) -> None:
    """Emit an `omp.teams` with a random body.

    Inside a target region it gets no size clauses, which the host would have to evaluate.
    """
    clauses = Clauses("omp.teams")
    if not g.place.isolated:
        clauses.count(g, "num_teams", "omp-teams-sizes", rate=0.6)
        if "num_teams" in clauses.operands and g.choices.chance(0.3):
            clauses.operands["teams_lower"] = [ops.constant(g, "i32", 1)]
        clauses.count(g, "thread_limit", "omp-teams-sizes", rate=0.6)
    clauses.privatize(g, "omp-teams-private")

    def body() -> None:
        g.budget = max(g.budget, 12)
        if g.may("omp-distribute", 0.8):
            (distribute_parallel_loop if g.may("omp-distribute-parallel", 0.4) else distribute)(g)
        finish_body(g, 0, 2)

    if g.place.isolated:
        team(g, clauses, "teams", body)
        return
    with own_reductions(g, clauses, "omp-teams-reduction"):
        team(g, clauses, "teams", body)


def allocatable(g: Builder) -> None:
    """Emit an allocatable, with or without data, and a parallel region that may privatize it."""
    element = g.choices.pick(("i32", "i64"))
    count = ops.constant(g, "i64", _ELEMENTS)
    data = None
    outer, g.scope = g.scope, g.scope.child()
    if g.choices.chance(0.75):
        data = Slot(recipes.heap_storage(g, element, count), element, (_ELEMENTS,), g.place.level)
        slots.fill(g, g.scope.add_slot(data, written=False))
    address = data.pointer if data else g.compute("llvm.mlir.zero", (), POINTER)
    descriptor = recipes.describe(g, address, _ELEMENTS)
    g.scope.allocatables += (Allocatable(descriptor.pointer, element, data),)
    parallel(g)
    observation.observe_unused(g)
    recipes.release(g, descriptor)
    g.scope = outer


def _can_fork(g: Builder) -> bool:
    allowed = g.place.concurrency == 0 or g.place.binding == "teams" or "omp-nested" in g.features
    return allowed and not g.place.leaf and g.place.binding != "host" and g.can_nest(_THREADS)


def at_top(g: Builder) -> bool:
    """Whether the builder is in `@main` outside all parallel constructs, with room to nest one."""
    return (
        g.function.name == "main"
        and g.place.level == 0
        and g.place.many_blocks
        and not g.place.leaf
        and g.can_nest(4)
    )


STATEMENTS = (
    Statement(parallel, 9, ("omp-parallel",), _can_fork),
    Statement(
        allocatable, 4, ("omp-allocatables",), lambda g: _can_fork(g) and g.place.binding != "teams"
    ),
    Statement(teams, 5, ("omp-teams",), lambda g: at_top(g) and not g.device),
)
