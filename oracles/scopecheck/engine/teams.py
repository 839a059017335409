"""OpenMP's threads: teams that meet at barriers, and tasks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from greenlet import getcurrent, greenlet

from scopecheck.engine.machine import Machine
from scopecheck.engine.runs import Ending
from scopecheck.engine.threads import Thread
from scopecheck.engine.values import Stop, undefined

Share = tuple[int, int]
"""A thread's number among those that divide some work, and how many they are."""


@dataclass(eq=False)
class Task:
    thread: Thread
    body: Callable[[], object] | None
    """None once it has started."""
    dependences: Sequence[tuple[Any, bool]]
    """Addresses, and for each whether the task writes it."""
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
    in_task: bool = False


def context_of(machine: Machine) -> Context:
    if machine.thread.context is None:
        machine.thread.context = Context()
    context: Context = machine.thread.context
    return context


def run_team(machine: Machine, size: int, body: Callable[[], object], *, league: bool) -> None:
    """Run `body` on each of `size` new threads, by turns from one barrier to the next."""
    parent, depth = machine.thread, machine.call_depth
    outer: Context = parent.context or Context()
    tasks: list[Task] = []
    members = {}
    for number in range(size):
        thread = machine.fork(f"{'team' if league else 'thread'} {number}")
        if league:
            thread.context = Context(league=(number, size), groups=(tasks,))
        else:
            thread.context = Context((number, size), outer.league, getcurrent(), (tasks,))
        members[thread] = (greenlet(body), depth)
    threads = list(members)
    while True:
        for thread in reversed(threads) if machine.schedule.contrary else threads:
            machine.thread, (routine, machine.call_depth) = thread, members[thread]
            routine.switch()
            members[thread] = (routine, machine.call_depth)
        wait_for(machine, tasks)
        tasks.clear()
        finished = [routine.dead for routine, _ in members.values()]
        if all(finished):
            break
        if any(finished):
            raise Stop(Ending.DEADLOCK, "only some threads of a team reach a barrier")
        machine.thread.join(threads)
        met = machine.thread.release()
        for thread in threads:
            thread.acquire(met)
    machine.thread, machine.call_depth = parent, depth
    machine.join(threads)


def barrier(machine: Machine) -> None:
    context = context_of(machine)
    if context.in_task:
        raise undefined("a barrier within a task")
    if context.scheduler is not None:
        context.scheduler.switch()
    else:
        wait_for(machine, context.groups[0])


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
    thread.context = replace(context, children=[], in_task=True)
    predecessors = [
        sibling
        for sibling in context.children
        if any(a == b and (x or y) for a, x in sibling.dependences for b, y in dependences)
    ]
    task = Task(thread, partial(body, captured), dependences, predecessors)
    for tasks in (context.children, *context.groups):
        tasks.append(task)
    if not machine.schedule.contrary:
        _finish(machine, task)
    return task


def _finish(machine: Machine, task: Task) -> None:
    body, task.body = task.body, None
    if body:
        waiting, machine.thread = machine.thread, task.thread
        wait_for(machine, task.predecessors)
        body()
        machine.pop_stack(0)
        machine.thread = waiting


def wait_for(machine: Machine, tasks: list[Task]) -> None:
    """Also for the tasks that are added to the list meanwhile."""
    for task in tasks:
        _finish(machine, task)
        machine.thread.join([task.thread])


def task_group(machine: Machine, body: Callable[[], object]) -> None:
    thread, outer = machine.thread, context_of(machine)
    thread.context = replace(outer, groups=(*outer.groups, []))
    body()
    wait_for(machine, thread.context.groups[-1])
    thread.context = outer
