"""OpenMP's tasks, task loops and task groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.conformance import uses_a_reduction_copy
from scopecheck.dialects.omp.loops import DIVISIONS, Division
from scopecheck.dialects.omp.privatization import Privatization
from scopecheck.dialects.omp.running import Clauses, is_enabled, known_clauses, until_cancelled
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.runs import Address
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads import tasks
from scopecheck.ir import Op
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import parse_type

_TASKS_PER_LOOP = 3
_HANDLE = parse_type("i64")


def dependences_of(op: Op, present: Clauses) -> Callable[[Env], list[tuple[Any, bool]]]:
    """Return a function that lists each `depend` operand's address and whether it is written."""
    kinds = bracketed(openmp.attribute(op, "depend_kinds") or "[]", 0)[0]
    if any("set" in kind for kind in kinds) or len(kinds) != len(present.get("depend", ())):
        raise unsupported(f"a clause of '{op.name}'")
    pairs = list(zip(present.get("depend", ()), kinds, strict=True))
    return lambda env: [(env[value], not kind.endswith("dependin)>")) for value, kind in pairs]


def _spawner(machine: Machine, op: Op) -> Callable[[Env], None]:
    present, privatization = known_clauses(op), Privatization(machine, op)
    if uses_a_reduction_copy(op):
        raise unsupported("a task that uses a reduction's variable without in_reduction")
    dependences = dependences_of(op, present)
    run = until_cancelled(machine, op, lambda env: machine.run(op.regions[0], env))

    def spawn(env: Env) -> None:
        def body(end: Callable[[], None]) -> None:
            run(env)
            end()

        event = None
        for variable in present.get("detach", ()):
            event, handle = tasks.new_event(machine)
            machine.store(env[variable], _HANDLE, Address(machine.number_of(handle)), op)
        tasks.spawn(
            machine,
            lambda: privatization.enter(env),
            body,
            dependences(env),
            event,
            is_deferred=is_enabled(machine, present, env),
            is_final=any(machine.decide(env[condition]) for condition in present.get("final", ())),
        )

    return spawn


def task(machine: Machine, op: Op) -> Step:
    spawn = _spawner(machine, op)
    return lambda env: spawn(dict(env))


def _in_group(machine: Machine, body: Step) -> Step:
    def step(env: Env) -> None:
        tasks.begin_group(machine)
        body(env)
        tasks.end_group(machine)

    return step


def taskloop(machine: Machine, op: Op) -> Step:
    spawn = _spawner(machine, op)

    def spawn_all(env: Env) -> None:
        count = _TASKS_PER_LOOP + machine.schedule.seed
        for number in range(count):
            spawn({**env, DIVISIONS: (Division(number, count),)})

    return spawn_all if op.is_set("nogroup") else _in_group(machine, spawn_all)


def taskgroup(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `omp.taskgroup`.

    Its tasks reduce directly into the original variables.
    """
    reduced = known_clauses(op).get("task_reduction", ())
    return _in_group(
        machine, lambda env: machine.run(op.regions[0], env, [env[v] for v in reduced])
    )


def taskwait(machine: Machine, op: Op) -> Step:
    if op.is_set("nowait"):
        raise unsupported("a clause of 'omp.taskwait'")
    if not op.operands:
        return lambda env: tasks.wait_for_children(machine)
    dependences = dependences_of(op, {"depend": op.operands})
    return lambda env: tasks.wait_for_dependences(machine, dependences(env))
