"""The host runtime's calls for parallel regions, teams, barriers, locks and cancellation."""

from __future__ import annotations

from typing import Any

from scopecheck.engine.memory.allocations import Pointer
from scopecheck.engine.runs import Ending
from scopecheck.engine.stops import Stop, undefined, unsupported
from scopecheck.engine.threads import atomics, copies, teams
from scopecheck.engine.threads.runtime.caller import I64, Caller, Calls
from scopecheck.symptoms import Key

CALLS = Calls()
_CANCELLED = {1: "parallel", 2: "loop", 3: "sections", 4: "taskgroup"}

CALLS.ignored("__kmpc_push_proc_bind", "__kmpc_end_single")
CALLS.ignored("__kmpc_end_master", "__kmpc_end_masked")
# With no device, each region falls back on the host, and no data is moved.
CALLS.plain("__tgt_target_kernel")(lambda *_: 1)
CALLS.ignored(*(f"__tgt_target_data_{kind}_mapper" for kind in ("begin", "end", "update")))

CALLS.plain("__kmpc_flush")(lambda c, _: atomics.fence(c.machine, "acq_rel"))
CALLS.plain("__kmpc_global_thread_num")(lambda c, _: c.context.identity)
CALLS.plain("omp_get_thread_num", "__scopefuzz_thread_number")(lambda c: c.context.member[0])
CALLS.plain("omp_get_num_threads", "__scopefuzz_team_size")(lambda c: c.context.member[1])


@CALLS.kmpc("push_num_threads")
def _(c: Caller, count: Any) -> None:
    c.context.own["threads"] = c.number(count)


@CALLS.kmpc("push_num_teams", "push_num_teams_51")
def _(c: Caller, first: Any, second: Any, *rest: Any) -> None:
    counts = (first, second, *rest)
    c.context.own["teams"], c.context.own["limit"] = map(c.number, counts[-2:])


def _fork(c: Caller, function: Any, arguments: Any, *, is_enabled: bool = True) -> None:
    asked = c.context.own.pop("threads", c.context.wanted_threads)
    size = teams.size_of(c.machine, asked, league=False)

    def member() -> None:
        c.call_outlined(function, arguments, c.context.member[0])

    teams.run_team(c.machine, size if is_enabled else 1, member, league=False)


@CALLS.plain("__kmpc_fork_call")
def _(c: Caller, location: Any, count: Any, function: Any, *arguments: Any) -> None:
    _fork(c, function, arguments[: c.number(count)])


@CALLS.plain("__kmpc_fork_call_if")
def _(c: Caller, location: Any, count: Any, function: Any, condition: Any, *rest: Any) -> None:
    _fork(c, function, rest, is_enabled=bool(c.number(condition)))


@CALLS.plain("__kmpc_fork_teams")
def _(c: Caller, location: Any, count: Any, function: Any, *arguments: Any) -> None:
    own, given = c.context.own, arguments[: c.number(count)]
    teams.run_team(
        c.machine,
        teams.size_of(c.machine, own.pop("teams", None), league=True),
        lambda: c.call_outlined(function, given, c.context.league[0]),
        league=True,
        thread_limit=own.pop("limit", None),
    )


@CALLS.kmpc("serialized_parallel")
def _(c: Caller) -> None:
    outer = c.context
    outer.own.pop("threads", None)
    c.machine.thread.context = teams.alone(outer)
    c.context.own["outer"] = outer


@CALLS.kmpc("end_serialized_parallel")
def _(c: Caller) -> None:
    teams.barrier(c.machine)
    c.machine.thread.context = c.recall("outer")


@CALLS.kmpc("barrier", "cancel_barrier")
def _(c: Caller) -> bool:
    # libomp counts the threads that a team may have, though they start only in a parallel region.
    if c.context.peers and c.context.thread_limit != 1 and not c.machine.thread.hardware:
        raise Stop(Ending.DEADLOCK, "a barrier stands in teams with no parallel region between")
    # In a team of several threads, the barrier clears a loop's cancellation before it is read.
    is_alone_and_cancelled = c.context.member[1] == 1 and bool(c.context.team.cancelled)
    teams.barrier(c.machine)
    return is_alone_and_cancelled or "parallel" in c.context.team.cancelled


def _cancelled(c: Caller, kind: Any) -> str:
    if (number := c.number(kind)) not in _CANCELLED:
        raise unsupported(f"the cancellation kind {number}")
    return _CANCELLED[number]


@CALLS.kmpc("cancel")
def _(c: Caller, kind: Any) -> bool:
    if is_on := c.machine.schedule.contrary:
        c.context.team.cancelled |= {_cancelled(c, kind)} - {"taskgroup"}
    return is_on


CALLS.kmpc("cancellationpoint")(lambda c, kind: _cancelled(c, kind) in c.context.team.cancelled)
CALLS.kmpc("single")(lambda c: teams.is_chosen(c.machine))
CALLS.kmpc("master", "masked")(lambda c, chosen=0: c.context.member[0] == c.number(chosen))
CALLS.kmpc("threadprivate_cached")(lambda c, data, *_: copies.of_this_thread(c.machine, data))


def lock_name(c: Caller, pointer: Any) -> str:
    """Return the name of the lock at `pointer`. On a GPU each team has a lock of its own."""
    if not isinstance(pointer, Pointer):
        raise unsupported("a lock at an undefined address")
    return f"lock {c.machine.number_of(pointer)} {c.machine.thread.hardware[:2]}"


CALLS.kmpc("critical", "critical_with_hint")(
    lambda c, lock, *_: teams.lock(c.machine, lock_name(c, lock))
)
CALLS.kmpc("end_critical")(lambda c, lock: teams.unlock(c.machine, lock_name(c, lock)))


@CALLS.kmpc("copyprivate")
def _(c: Caller, size: Any, data: Any, function: Any, has_run: Any) -> None:
    sources = teams.shared(c.machine, "copyprivate", [])
    if is_source := c.number(has_run):
        sources.append(data)
    teams.barrier(c.machine)
    if not sources:
        raise undefined(Key.NO_COPYPRIVATE_SOURCE)
    if not is_source:
        c.call(function, data, sources[-1])
    teams.barrier(c.machine)


# The reference lowering has a runtime of its own.
@CALLS.plain("__scopefuzz_fork")
def _(c: Caller, function: Any, captures: Any, requested: Any) -> None:
    size = teams.size_of(c.machine, c.number(requested, I64), league=False)
    teams.run_team(c.machine, size, lambda: c.call(function, captures), league=False)


CALLS.plain("__scopefuzz_barrier")(lambda c: teams.barrier(c.machine))
CALLS.plain("__scopefuzz_lock")(lambda c, number: teams.lock(c.machine, f"lock {number}"))
CALLS.plain("__scopefuzz_unlock")(lambda c, number: teams.unlock(c.machine, f"lock {number}"))
