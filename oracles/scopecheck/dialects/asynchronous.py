"""The async dialect. Each `async.execute` runs either at once or as late as it may."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from scopecheck.engine.closures import computes, leave, with_results
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.runs import Ending, Undef
from scopecheck.engine.stops import Stop, unsupported
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.tasks import Task
from scopecheck.ir import Op
from scopecheck.ir.opdef import Dialect, OpDef
from scopecheck.ir.operands import operand_groups


@dataclass(eq=False)
class Future:
    """The run-time value of an async token, value or group: its tasks and the values they yield."""

    tasks: list[Task]
    values: list[Any] = field(default_factory=list)
    size: int | None = None
    """For a group, the number of members that it waits for."""


def execute(machine: Machine, op: Op) -> Step:
    unwrapped = operand_groups(op)[1]

    def run(env: Env) -> list[Future]:
        own, context = dict(env), teams.context_of(machine)

        def body() -> None:
            yielded = machine.run(op.regions[0], own, [own[v].values[0] for v in unwrapped])
            for future, value in zip(futures[1:], yielded, strict=True):
                future.values.append(value)

        awaited = [task for operand in op.operands for task in env[operand].tasks]
        task = Task(machine, machine.fork(f"task {len(context.team.tasks)}"), body, None, awaited)
        futures = [Future([task]) for _ in op.results]
        context.team.tasks.append(task)
        if not machine.schedule.contrary:
            task.try_to_run()
        return futures

    return with_results(op, run)


def wait(machine: Machine, op: Op) -> Step:
    def run(env: Env) -> list[Any]:
        future: Future = env[op.operands[0]]
        for task in future.tasks:  # A member of a group may add others.
            task.try_to_run()
        if future.size is not None:
            _require_members(machine, future.tasks, future.size)
        teams.wait_for(machine, future.tasks.copy())
        return future.values

    return with_results(op, run)


def _require_members(machine: Machine, members: list[Task], size: int) -> None:
    """Stop unless a group gets as many members as it was made for."""
    for task in teams.context_of(machine).team.tasks if len(members) < size else ():
        task.try_to_run()
    if len(members) < size and not machine.thread.depth:
        raise Stop(Ending.DEADLOCK, f"a group waits for {size} members and gets {len(members)}")
    if len(members) != size:
        raise unsupported("waiting for a group that does not have its stated size")


def create_group(machine: Machine, op: Op) -> Step:
    return computes(op, lambda size: Future([], size=machine.signed(size)))


def add_to_group(machine: Machine, op: Op) -> Step:
    def apply(member: Future, group: Future) -> Any:
        group.tasks += member.tasks
        return Undef(len(group.tasks) - 1)

    return computes(op, apply)


DIALECT = Dialect(
    "async",
    [
        OpDef(
            "async.execute",
            execute,
            is_single_block=True,
            is_allocation_scope=True,
            first_arguments=lambda op: (),
        ),
        OpDef("async.yield", leave, is_terminator=True, is_scaffolding=True),
        OpDef("async.await", wait),
        OpDef("async.await_all", wait),
        OpDef("async.create_group", create_group),
        OpDef("async.add_to_group", add_to_group),
    ],
    has_ordered_regions=True,
)
