"""The routines of omp_lib that a program calls itself: settings, questions and locks."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from scopecheck.engine.runs import Fact, Undef
from scopecheck.engine.stops import undefined
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.runtime.caller import Caller, Calls
from scopecheck.engine.threads.runtime.forks import lock_name
from scopecheck.symptoms import Key

CALLS = Calls(prefix="omp_")

CALLS.ignored("set_dynamic", "set_nested", "set_max_active_levels", "set_default_device")
CALLS.ignored("init_lock", "init_lock_with_hint", "destroy_lock")
CALLS.ignored("init_nest_lock", "init_nest_lock_with_hint", "destroy_nest_lock")


@CALLS.plain("set_num_threads")
def _(c: Caller, count: Any) -> None:
    if (number := c.number(count)) <= 0:
        raise undefined(Key.COUNT_NOT_POSITIVE)
    c.context.wanted_threads = number


def _answer(ask: Callable[[Caller], Any], c: Caller) -> Any:
    c.machine.facts.add(Fact.MADE_UP_VALUES)
    c.machine.is_scheduled = True
    return ask(c)


_QUESTIONS: dict[str, Callable[[Caller], Any]] = {
    "get_max_threads": lambda c: c.context.wanted_threads or c.machine.schedule.team_size,
    "get_num_procs": lambda c: Undef(c.machine.schedule.team_size),
    "get_thread_limit": lambda c: c.context.thread_limit or Undef(teams.MAX_SIZE),
    "get_level": lambda c: c.context.level,
    "in_parallel": lambda c: c.context.member[1] > 1 or (c.context.level > 1 and Undef(1)),
    "in_final": lambda c: c.context.is_final,
    "get_team_num": lambda c: c.context.league[0],
    "get_num_teams": lambda c: c.context.league[1],
    "is_initial_device": lambda c: not c.machine.thread.hardware,
    **dict.fromkeys(("get_dynamic", "get_num_devices", "get_default_device"), lambda c: Undef(0)),
    **dict.fromkeys(("get_wtime", "get_wtick"), lambda c: Undef(1.0)),
}
for _name, _ask in _QUESTIONS.items():
    CALLS.plain(_name)(partial(_answer, _ask))

CALLS.plain("set_lock")(lambda c, lock: teams.lock(c.machine, lock_name(c, lock)))
CALLS.plain("unset_lock")(lambda c, lock: teams.unlock(c.machine, lock_name(c, lock)))


@CALLS.plain("test_lock")
def _(c: Caller, lock: Any) -> bool:
    return teams.try_lock(c.machine, lock_name(c, lock))


@CALLS.plain("set_nest_lock")
def _(c: Caller, lock: Any) -> None:
    name, state = lock_name(c, lock), c.machine.runtime
    if name not in c.machine.thread.locks:
        teams.lock(c.machine, name)
    state["depth", name] = state.get(("depth", name), 0) + 1


@CALLS.plain("unset_nest_lock")
def _(c: Caller, lock: Any) -> None:
    name, state = lock_name(c, lock), c.machine.runtime
    state["depth", name] = state.get(("depth", name), 1) - 1
    if not state["depth", name]:
        teams.unlock(c.machine, name)
