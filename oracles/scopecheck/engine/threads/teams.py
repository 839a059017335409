"""OpenMP's teams: threads that run one at a time, meet at barriers and wait for locks.

The omp dialect and the model of the runtime's calls are both built on this module and `tasks`.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from greenlet import getcurrent, greenlet

from scopecheck.engine.machine import Machine
from scopecheck.engine.runs import Ending
from scopecheck.engine.stops import Stop, too_large, undefined
from scopecheck.engine.threads.ordering import Thread
from scopecheck.symptoms import Key

MAX_SIZE = 32
"""The most threads in an interpreted team, which is also the limit of native runs."""
_NESTED_SIZE = 2
_PREEMPTED = object()

Share = tuple[int, int]
"""A thread's number within a group that divides some work, and the size of that group."""


class _Waiting(NamedTuple):
    is_ready: Callable[[], object]
    reason: str


@dataclass(eq=False)
class Team:
    """The state that a team's threads share. A league is a Team of its teams' first threads."""

    scheduler: greenlet | None = None
    tasks: list[Any] = field(default_factory=list)
    """The tasks that the team's next barrier waits for."""
    shared: dict[Any, Any] = field(default_factory=dict)
    cancelled: set[str] = field(default_factory=set)
    """The kinds of construct that have been cancelled, such as "parallel" or "loop"."""


@dataclass(slots=True)
class Context:
    """The OpenMP state of a thread or a task: its team, league, task groups and children."""

    member: Share = (0, 1)
    league: Share = (0, 1)
    team: Team = field(default_factory=Team)
    peers: Team | None = None
    """The enclosing league, or None if there is none or a parallel region lies in between."""
    scheduler: greenlet | None = None
    """The greenlet that runs other threads while this thread waits."""
    identity: int = 0
    """The runtime's global id for the thread. A team's first thread keeps the id of its parent."""
    level: int = 0
    """The number of parallel regions that enclose the thread."""
    own: dict[str, Any] = field(default_factory=dict)
    """The runtime's state for this thread between two calls, such as a pushed `num_threads`."""
    met: dict[str, int] = field(default_factory=dict)
    groups: tuple[list[Any], ...] = ()
    """The list of tasks of each enclosing task group. A new task is added to all of them."""
    children: list[Any] = field(default_factory=list)
    """The child tasks that have not been waited for."""
    dependences: dict[Any, tuple[list[Any], list[Any]]] = field(default_factory=dict)
    """For each address that child tasks depend on: its last writer, and its readers since then."""
    in_task: bool = False
    is_final: bool = False
    """Whether this is a final task or lies within one, so that its tasks are not deferred."""
    thread_limit: int | None = None
    wanted_threads: int | None = None
    """The size of later teams, if `omp_set_num_threads` has set it."""


def context_of(machine: Machine) -> Context:
    if machine.thread.context is None:
        machine.thread.context = Context()
    context: Context = machine.thread.context
    return context


def new_identity(machine: Machine) -> int:
    return int(next(machine.runtime.setdefault("identities", count(1))))


def alone(outer: Context) -> Context:
    """Return the context for a parallel region that a thread runs as a team of one."""
    return Context(
        league=outer.league,
        scheduler=outer.scheduler,
        identity=outer.identity,
        level=outer.level + 1,
        thread_limit=outer.thread_limit,
    )


def size_of(machine: Machine, requested: int | None, *, league: bool) -> int:
    """Return the size of a team or league that the current thread starts now."""
    schedule, context = machine.schedule, machine.thread.context
    is_nested = machine.thread.depth or league
    size = requested or min(schedule.team_size, _NESTED_SIZE if is_nested else MAX_SIZE)
    limit = context.thread_limit if context else None
    size = min(size, limit or size, schedule.most_threads or size)
    if size > MAX_SIZE:
        raise too_large(f"teams of more than {MAX_SIZE} threads")
    return size


def run_team(
    machine: Machine,
    size: int,
    body: Callable[[], object],
    *,
    league: bool,
    thread_limit: int | None = None,
) -> None:
    """Run `body` on each of `size` new threads, one at a time from each barrier to the next."""
    parent, depth = machine.thread, machine.call_depth
    outer: Context = parent.context or Context()
    machine.largest_team = max(machine.largest_team, size)
    team, routines = Team(getcurrent()), {}
    for number in range(size):
        thread = machine.fork(f"{'team' if league else 'thread'} {number}")
        thread.context = Context(
            (0, 1) if league else (number, size),
            (number, size) if league else outer.league,
            Team(tasks=team.tasks) if league else team,
            team if league else None,
            team.scheduler,
            new_identity(machine) if number else outer.identity,
            outer.level + (not league),
            thread_limit=thread_limit or outer.thread_limit,
        )
        routines[thread] = greenlet(body)
    threads, depths = list(routines), dict.fromkeys(routines, depth)
    try:
        while going := [thread for thread in threads if not routines[thread].dead]:
            _take_turns(machine, parent, going, routines, depths)
            wait_for(machine, team.tasks)
            waiting = [thread for thread in threads if not routines[thread].dead]
            if 0 < len(waiting) < size and "parallel" not in team.cancelled:
                raise Stop(Ending.DEADLOCK, "only some threads of a team reach a barrier")
            for thread in threads if waiting else ():
                machine.thread.acquire(thread.release())
            met = machine.thread.release()
            for thread in waiting:
                thread.acquire(met)
            team.cancelled &= {"parallel"}
    finally:
        # If one thread has raised, the others are suspended, and no collector would free them.
        for routine in filter(None, routines.values()):
            routine.throw()
    machine.thread, machine.call_depth = parent, depth
    machine.join(threads)


def _take_turns(
    machine: Machine,
    parent: Thread,
    threads: list[Thread],
    routines: dict[Thread, greenlet],
    depths: dict[Thread, int],
) -> None:
    """Run the threads, one at a time, until each has ended or has reached a barrier."""
    ready, blocked = machine.in_some_order(threads), dict[Thread, _Waiting]()
    while ready or blocked:
        if not ready:
            machine.thread, reason = parent, next(iter(blocked.values())).reason
            wait_until(machine, lambda: any(w.is_ready() for w in blocked.values()), reason)
            ready = [thread for thread, waiting in blocked.items() if waiting.is_ready()]
        thread = machine.thread = ready.pop(0)
        blocked.pop(thread, None)
        machine.call_depth = depths[thread]
        answer = routines[thread].switch()
        depths[thread] = machine.call_depth
        if isinstance(answer, _Waiting):
            blocked[thread] = answer
        elif answer is _PREEMPTED:
            ready += [
                other
                for other, waiting in blocked.items()
                if waiting.is_ready() and other not in ready
            ]
            ready.insert(machine.rng.randint(0, len(ready)) if machine.rng else len(ready), thread)


def wait_for(machine: Machine, tasks: list[Any]) -> None:
    """Run and join the tasks, including any added to the list meanwhile, and empty the list."""
    for task in tasks:
        task.try_to_run()
    for task in tasks:
        task.finish()
    machine.thread.join([task.thread for task in tasks])
    tasks.clear()


def wait_until(machine: Machine, is_ready: Callable[[], object], reason: str) -> None:
    """Let other threads run until `is_ready` holds. This adds no happens-before order.

    If no other thread can run, the run ends in a deadlock, with `reason` as its detail.
    """
    while not is_ready():
        thread = machine.thread
        scheduler = thread.context.scheduler if thread.context else None
        if scheduler is None or scheduler is getcurrent():
            raise Stop(Ending.DEADLOCK, reason)
        machine.spend(1)
        scheduler.switch(_Waiting(is_ready, reason))
        machine.thread = thread


def barrier(machine: Machine, team: Team | None = None) -> None:
    """Wait at a barrier of `team`, by default the current thread's own team."""
    context = context_of(machine)
    if context.in_task:
        raise undefined(Key.BARRIER_IN_TASK)
    machine.thread.constructs, team = 0, team or context.team
    if team.scheduler is not None:
        team.scheduler.switch()
    else:
        wait_for(machine, team.tasks)
        team.cancelled &= {"parallel"}
    wait_for(machine, context.children)
    context.dependences.clear()


def shared(machine: Machine, kind: str, fresh: Any, team: Team | None = None) -> Any:
    """Return the object that a team shares for this thread's next construct of this kind.

    The first thread to reach the construct supplies the object, as `fresh`.
    """
    context = context_of(machine)
    context.met[kind] = context.met.get(kind, 0) + 1
    return (team or context.team).shared.setdefault((kind, context.met[kind]), fresh)


def holding(
    machine: Machine, lock: str, *, is_waiting: bool = False
) -> AbstractContextManager[None]:
    """Return a context manager that holds `lock` for a few accesses, with no waiting inside it.

    A thread that `is_waiting` for a value to change lets the others of its team run first.
    """
    _let_others_go_first(machine, is_waiting=is_waiting)
    return machine.thread.holding(lock)


def _let_others_go_first(machine: Machine, *, is_waiting: bool = False) -> None:
    context = machine.thread.context
    is_free = context and context.team.scheduler and not (context.in_task or machine.thread.locks)
    if (machine.rng or is_waiting) and is_free:
        context.team.scheduler.switch(_PREEMPTED)


def lock(machine: Machine, name: str) -> None:
    _let_others_go_first(machine)
    held = machine.runtime.setdefault("locks", set())
    wait_until(machine, lambda: name not in held, "a thread waits for a lock that is never freed")
    held.add(name)
    machine.thread.acquire(machine.runtime.get(("unlocked", name), {}))
    machine.thread.locks |= {name}


def try_lock(machine: Machine, name: str) -> bool:
    """Take a lock if it is free. Otherwise let other threads run, as the caller may be spinning."""
    if is_free := name not in machine.runtime.get("locks", ()):
        lock(machine, name)
    else:
        _let_others_go_first(machine, is_waiting=True)
    return is_free


def unlock(machine: Machine, name: str) -> None:
    if name not in machine.thread.locks:
        raise undefined(Key.LOCK_NOT_HELD)
    machine.runtime["locks"].remove(name)
    if machine.orders_by_locks:
        machine.runtime["unlocked", name] = machine.thread.release()
    machine.thread.locks -= {name}


def next_construct(machine: Machine) -> int:
    """Count a worksharing construct, and return the offset for assigning its work to threads.

    Neighbouring constructs get different threads, so a lost barrier between them shows as a race.
    """
    thread, schedule = machine.thread, machine.schedule
    thread.constructs += 1
    rounds = thread.constructs // context_of(machine).member[1] * schedule.contrary
    return thread.constructs + rounds + schedule.rotation


def is_chosen(machine: Machine) -> bool:
    """Whether the current thread is the one that runs the next construct like `single`."""
    (number, size), work_item = context_of(machine).member, next_construct(machine)
    return (-1 - work_item if machine.schedule.contrary else work_item) % size == number


@dataclass(eq=False)
class Turns:
    """The state that makes the ordered regions of a loop run in the order of its iterations."""

    turn: int = 0
    clock: dict[Thread, int] = field(default_factory=dict)

    def wait(self, machine: Machine, iteration: int) -> None:
        reason = "an iteration of an ordered loop waits for one that never ends"
        wait_until(machine, lambda: self.turn >= iteration, reason)

    def enter(self, machine: Machine, iteration: int) -> None:
        self.wait(machine, iteration)
        machine.thread.acquire(self.clock)

    def leave(self, machine: Machine) -> None:
        self.clock = machine.thread.release()

    def end(self, machine: Machine, iteration: int) -> None:
        self.wait(machine, iteration)
        self.turn = iteration + 1
