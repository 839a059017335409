"""OpenMP's threads: teams that meet at barriers, and tasks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from greenlet import getcurrent, greenlet

from scopecheck.engine.machine import Machine
from scopecheck.engine.runs import Ending, Fact
from scopecheck.engine.threads import Thread
from scopecheck.engine.values import Stop, undefined

_PREEMPTED = object()

Share = tuple[int, int]
"""A thread's number among those that divide some work, and how many they are."""


@dataclass(eq=False)
class Task:
    thread: Thread
    body: Callable[[], object] | None
    """None once it has started."""
    predecessors: list[Task]


@dataclass(frozen=True)
class Context:
    """What a thread or a task belongs to."""

    member: Share = (0, 1)
    league: Share = (0, 1)
    scheduler: greenlet | None = None
    groups: tuple[list[Task], ...] = field(default_factory=lambda: ([],))
    """The team's tasks, then those of each task group around here. A new task joins them all."""
    children: list[Task] = field(default_factory=list)
    """Those that have not been waited for."""
    dependences: dict[Any, tuple[list[Task], list[Task]]] = field(default_factory=dict)
    """For each address that a child depends on: the last that writes it, and its readers since."""
    in_task: bool = False
    is_league_member: bool = False
    """No parallel region stands between here and the teams."""
    thread_limit: int | None = None


def context_of(machine: Machine) -> Context:
    if machine.thread.context is None:
        machine.thread.context = Context()
    context: Context = machine.thread.context
    return context


def run_team(
    machine: Machine,
    size: int,
    body: Callable[[], object],
    *,
    league: bool,
    thread_limit: int | None = None,
) -> None:
    """Run `body` on each of `size` new threads, by turns from one barrier to the next."""
    parent, depth = machine.thread, machine.call_depth
    outer: Context = parent.context or Context()
    machine.largest_team = max(machine.largest_team, size)
    tasks: list[Task] = []
    members = {}
    for number in range(size):
        thread = machine.fork(f"{'team' if league else 'thread'} {number}")
        if league:
            context = Context(league=(number, size), groups=(tasks,), is_league_member=True)
        else:
            context = Context((number, size), outer.league, getcurrent(), (tasks,))
        thread.context = replace(context, thread_limit=thread_limit or outer.thread_limit)
        members[thread] = (greenlet(body), depth)
    threads = list(members)
    while True:
        ready = machine.in_some_order(threads)
        while ready:
            thread = machine.thread = ready.pop(0)
            routine, machine.call_depth = members[thread]
            if routine.switch() is _PREEMPTED and machine.dice:
                ready.insert(machine.dice.randint(0, len(ready)), thread)
            members[thread] = (routine, machine.call_depth)
        wait_for(machine, tasks)
        finished = [routine.dead for routine, _ in members.values()]
        if all(finished):
            break
        if any(finished):
            raise Stop(Ending.DEADLOCK, "only some threads of a team reach a barrier")
        for thread in threads:
            machine.thread.acquire(thread.release())
        met = machine.thread.release()
        for thread in threads:
            thread.acquire(met)
    machine.thread, machine.call_depth = parent, depth
    machine.join(threads)


def barrier(machine: Machine) -> None:
    context = context_of(machine)
    if context.in_task:
        raise undefined("a barrier within a task")
    machine.thread.constructs = 0
    if context.scheduler is not None:
        context.scheduler.switch()
    else:
        wait_for(machine, context.groups[0])
    wait_for_children(machine)


def holding(machine: Machine, lock: str) -> AbstractContextManager[None]:
    """Under a random schedule, other threads may get there first."""
    context = machine.thread.context
    if (
        machine.dice
        and context
        and context.scheduler
        and not (context.in_task or machine.thread.locks)
    ):
        context.scheduler.switch(_PREEMPTED)
    return machine.thread.holding(lock)


def next_construct(machine: Machine) -> int:
    """By how much to turn the team for a construct whose work may go to any thread.

    Neighbouring constructs get different threads, so that a barrier between them is missed.
    """
    thread, schedule = machine.thread, machine.schedule
    thread.constructs += 1
    rounds = thread.constructs // context_of(machine).member[1] * schedule.contrary
    return thread.constructs + rounds + schedule.rotation


def spawn(
    machine: Machine,
    capture: Callable[[], Any],
    body: Callable[[Any], object],
    dependences: Sequence[tuple[Any, bool]] = (),
) -> Task:
    """`capture` runs now, in the creating thread; the task owns its allocas and gets its result."""
    parent, context = machine.thread, context_of(machine)
    mark = len(parent.stack)
    captured = capture()
    thread = machine.fork(f"task {len(context.groups[0])}")
    thread.stack, parent.stack[mark:] = parent.stack[mark:], []
    thread.stack_bytes = sum(allocation.size for allocation in thread.stack)
    parent.stack_bytes -= thread.stack_bytes
    thread.context = replace(context, children=[], dependences={}, in_task=True)
    if context.is_league_member:
        machine.facts.add(Fact.TASK_IN_LEAGUE)
    task = Task(thread, partial(body, captured), [])
    for address, writes in dependences:
        writer, readers = context.dependences.setdefault(address, ([], []))
        task.predecessors += [t for t in (writer + readers if writes else writer) if t is not task]
        if writes:
            context.dependences[address] = ([task], [])
        else:
            readers.append(task)
    for tasks in (context.children, *context.groups):
        tasks.append(task)
    if not machine.schedule.contrary:
        finish(machine, task)
    return task


def finish(machine: Machine, last: Task) -> None:
    """Run it, after what it depends on."""
    waiting, pending = machine.thread, [last]
    while pending:
        task = pending[-1]
        if unfinished := [other for other in task.predecessors if other.body]:
            pending += unfinished
            continue
        body, pending.pop().body = task.body, None
        if body:
            machine.thread = task.thread
            for other in task.predecessors:
                task.thread.acquire(other.thread.release())
            machine.fuel -= len(task.thread.clock) * len(task.predecessors)
            body()
            machine.pop_stack(0)
    machine.thread = waiting


def wait_for(machine: Machine, tasks: list[Task]) -> None:
    """Also for the tasks that are added to the list meanwhile. It is empty afterwards."""
    for task in tasks:
        finish(machine, task)
    machine.thread.join([task.thread for task in tasks])
    tasks.clear()


def wait_for_children(machine: Machine) -> None:
    context = context_of(machine)
    wait_for(machine, context.children)
    context.dependences.clear()


def task_group(machine: Machine, body: Callable[[], object]) -> None:
    thread, outer = machine.thread, context_of(machine)
    thread.context = replace(outer, groups=(*outer.groups, []))
    body()
    wait_for(machine, thread.context.groups[-1])
    thread.context = outer
