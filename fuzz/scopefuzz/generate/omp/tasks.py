"""OpenMP tasks. Each statement waits for its tasks, so the variables that they use outlive them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from scopefuzz.generate.core import observation, ops, symbols, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Guard, Scope, Slot
from scopefuzz.generate.memory import slots
from scopefuzz.generate.omp import accumulators, loops
from scopefuzz.generate.omp.clauses import Clauses, finish_body
from scopefuzz.generate.omp.worksharing import can_start
from scopefuzz.generate.scalar import arithmetic


def _depend(clauses: Clauses, variable: Slot, kind: str) -> None:
    clauses.operands["depend"] = [variable.pointer]
    clauses.properties["depend_kinds"] = f"[#omp<clause_task_depend(taskdepend{kind})>]"


def _detach(g: Builder, clauses: Clauses) -> Callable[[], object]:
    """Give a task an event, and return a function that emits the call which fulfils it."""
    event = slots.allocate(g, "i64", in_llvm=True)
    clauses.operands["detach"] = [event.pointer]
    return lambda: symbols.call_library(
        g, "omp_fulfill_event", [slots.read(g, event, (), "i64")], []
    )


def _task(g: Builder, result: Slot, dependence: str = "", *, is_deferred: bool = False) -> None:
    """Emit an `omp.task` that writes `result`. With the dependence inout, it also reads it.

    The task cannot use its creator's other slots, which the creator may go on writing.
    """
    clauses = Clauses("omp.task").hint(g)
    fulfil = _detach(g, clauses) if g.may("omp-detach", 0.6) else None
    if not is_deferred:
        clauses.condition(g)
    if g.may("omp-task-private", 0.6):
        slots.full_slot(g, g.integer_types[0], in_llvm=True)
    clauses.privatize(g, "omp-task-private")
    if dependence:
        _depend(clauses, result, dependence)
    level = g.place.level
    inside: dict[str, Any] = {"concurrency": g.place.concurrency + 1, "binding": ""}
    with g.region(clauses.argument_types, many_blocks=True, parallel=True, **inside) as region:
        g.scope.slots = tuple(slot for slot in g.scope.slots if slot.level != level)
        g.scope.allocatables = tuple(
            b for b in g.scope.allocatables if not b.data or b.data.level != level
        )
        clauses.enter(g, region.entry.arguments)
        g.statements(1, 2)
        value = observation.digest(g, result.type, always=True)
        if dependence == "inout":
            scaled = ops.binary(g, "muli", slots.read(g, result, (), result.type), 3)
            value = ops.binary(g, "addi", scaled, value)
        slots.write(g, result, (), value)
        finish_body(g, 0, 0)
    clauses.emit(g, region)
    if fulfil:
        fulfil()
    # A firstprivate copy must have been made by now, however late the task runs.
    for private in clauses.privates:
        mold = private.mold
        if (
            isinstance(mold, Slot)
            and mold.is_alloca
            and mold.level == level
            and g.choices.chance(0.7)
        ):
            slots.fill(g, mold)
    arithmetic.expression(g)


def _self_contained_task(g: Builder, clauses: Clauses) -> None:
    """Emit an `omp.task` that uses only its private variables, and so captures nothing."""
    clauses.privatize(g, "omp-task-private")
    inside: dict[str, Any] = {"concurrency": g.place.concurrency + 1, "binding": ""}
    with g.region(clauses.argument_types, many_blocks=True, parallel=True, **inside) as region:
        g.scope = Scope(dead=g.scope.dead)
        clauses.enter(g, region.entry.arguments)
        finish_body(g, 1, 3)
    clauses.emit(g, region)


def _awaited_write(g: Builder, result: Slot) -> None:
    """Emit a detached task that stands for a write by its creator, and a task that depends on it.

    That is how programs make tasks wait for work outside OpenMP, such as a message.
    """
    clauses = Clauses("omp.task")
    fulfil = _detach(g, clauses)
    _depend(clauses, result, "out")
    clauses.condition(g)
    _self_contained_task(g, clauses)
    _task(g, result, "inout", is_deferred=True)
    slots.write(g, result, (), values.value(g, result.type))
    fulfil()


def _spawn(g: Builder, results: list[Slot]) -> None:
    if not results:
        _self_contained_task(g, Clauses("omp.task"))
    for result in results:
        if not g.may("omp-depend", 0.5):
            _task(g, result)
        elif g.may("omp-detach", 0.6):
            _awaited_write(g, result)
        else:
            _task(g, result, "out")
            _task(g, result, "inout")
    if g.may("omp-taskyield", 0.5):
        g.emit("omp.taskyield")


def tasks(g: Builder) -> None:
    types = [g.choices.pick(("i32", "i64")) for _ in range(g.choices.between(0, 2))]
    results = [slots.generic(g, slots.allocate(g, type, in_llvm=True)) for type in types]
    if g.may("omp-taskgroup", 0.4):
        with g.region(many_blocks=True, depth=g.place.depth) as region:
            _spawn(g, results)
            g.emit("omp.terminator")
        Clauses("omp.taskgroup").emit(g, region)
    else:
        _spawn(g, results)
        g.emit("omp.taskwait")
    for result in results:
        g.scope.define(slots.read(g, g.scope.add_slot(result, written=True), (), result.type))


def task_reduction(g: Builder) -> None:
    total, group = accumulators.create(g, Guard.REDUCTION), Clauses("omp.taskgroup")
    group.reduce(g, [total], "task_reduction")
    inside: dict[str, Any] = {"concurrency": g.place.concurrency + 1, "binding": ""}
    with g.region(group.argument_types, many_blocks=True, depth=g.place.depth) as outer:
        shared = replace(total, slot=replace(total.slot, pointer=outer.entry.arguments[0]))
        for _ in range(g.choices.between(1, 2)):
            task = Clauses("omp.task")
            task.reduce(g, [shared], "in_reduction")
            task.properties["in_reduction_syms"] = group.properties["task_reduction_syms"]
            with g.region(task.argument_types, many_blocks=True, parallel=True, **inside) as region:
                g.scope.slots, g.scope.allocatables = (), ()
                task.enter(g, region.entry.arguments)
                finish_body(g, 0, 2)
            task.emit(g, region)
        g.emit("omp.terminator")
    group.emit(g, outer)
    accumulators.publish(g, total)


def task_loop(g: Builder) -> None:
    clauses = Clauses("omp.taskloop").hint(g)
    clauses.condition(g)
    clauses.privatize(g, "omp-task-private")
    clauses.count(g, g.choices.pick(("grainsize", "num_tasks")), "omp-schedules")
    if g.may("omp-nowait", 0.25):
        clauses.properties["nogroup"] = ""
    loops.emit_loop(
        g,
        [clauses],
        loops.draw_bounds(g, "omp-taskloop-collapse"),
        concurrency=g.place.concurrency + 1,
    )
    if "nogroup" in clauses.properties:
        g.emit("omp.taskwait")


STATEMENTS = (
    Statement(tasks, 2, ("omp-task",), can_start),
    Statement(tasks, 8, ("omp-task",), lambda g: can_start(g) and g.place.concurrency > 0),
    Statement(task_reduction, 6, ("omp-task-reduction",), can_start),
    Statement(task_loop, 3, ("omp-taskloop",), can_start),
)
