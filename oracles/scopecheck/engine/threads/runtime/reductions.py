"""Reductions on the host, by each of libomp's methods: under a lock, atomically, or in a tree."""

from __future__ import annotations

from functools import partial
from typing import Any

from scopecheck.engine.stops import undefined
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.ordering import ATOMIC
from scopecheck.engine.threads.runtime.caller import I32, Caller, Calls
from scopecheck.engine.threads.runtime.forks import lock_name
from scopecheck.symptoms import Key

CALLS = Calls()
_FLAGS_OFFSET, _HAS_ATOMIC_CODE = 4, 0x10
"""The offset of the flags in libomp's `ident_t`, and the flag that allows atomic reduction."""
_NOTHING_TO_DO, _COMBINE, _COMBINE_ATOMICALLY = range(3)


def _reduce(
    c: Caller, count: Any, size: Any, data: Any, function: Any, lock: Any, *, waits: bool
) -> int:
    machine, context, schedule = c.machine, c.context, c.machine.schedule
    team = context.peers or context.team
    number, members = context.league if context.peers else context.member
    flags = machine.decide(c.read(context.own["location"], I32, _FLAGS_OFFSET))
    in_tree = schedule.contrary and members > 1
    if in_tree:
        parts = teams.shared(machine, "reduction", {}, team)
        parts[number] = data
        teams.barrier(machine, team)
        if len(parts) < members:
            raise undefined(Key.PARTIAL_REDUCTION)
        for other in range(1, members) if number == 0 else ():
            c.call(function, data, parts[other])
        if number or not waits:
            teams.barrier(machine, team)
        if number:
            return _NOTHING_TO_DO
    elif members > 1 and flags & _HAS_ATOMIC_CODE and schedule.rotation % 2 == 0:
        return _COMBINE_ATOMICALLY
    # Another reduction may use another method at the same time, and that is not the code's fault.
    context.own["reducing"] = (lock_name(c, lock), machine.thread.locks)
    teams.lock(machine, lock_name(c, lock))
    machine.thread.locks |= {ATOMIC}
    return _COMBINE


def _end(c: Caller, lock: Any, *, waits: bool) -> None:
    context = c.context
    if "reducing" in context.own:
        name, held = context.own.pop("reducing")
        teams.unlock(c.machine, name)
        c.machine.thread.locks = held
    if waits and (context.league if context.peers else context.member)[1] > 1:
        teams.barrier(c.machine, context.peers)


for _suffix, _waits in (("", True), ("_nowait", False)):
    CALLS.kmpc(f"reduce{_suffix}")(partial(_reduce, waits=_waits))
    CALLS.kmpc(f"end_reduce{_suffix}")(partial(_end, waits=_waits))
