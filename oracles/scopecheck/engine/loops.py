"""What loops share, in any dialect. Each iteration of a parallel one is a logical thread."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product
from math import prod
from typing import Any

from scopecheck.engine.machine import Env, Machine
from scopecheck.engine.runs import Fact, Undef
from scopecheck.engine.stops import undefined
from scopecheck.ir import Op, Region, Value
from scopecheck.ir.types import INDEX_WIDTH
from scopecheck.symptoms import Key

_EXACT_FLOATS = 2**20
"""Whole numbers up to here combine alike in any order."""


def ascending(lower: int, upper: int, step: int) -> range:
    if step <= 0:
        raise undefined(Key.STEP_NOT_POSITIVE)
    return range(lower, upper, step)


def in_turn(machine: Machine, op: Op, env: Env, indices: range, span: int) -> Sequence[Any]:
    """Run a loop that carries its results. Its index wraps around at `span`."""
    carried: Sequence[Any] = [
        env[value] for value in op.operands[len(op.operands) - len(op.results) :]
    ]
    for index in indices:
        carried = machine.run_scope(op.regions[0], env, [index % span, *carried])
    return carried


def iteration_space(machine: Machine, ranges: Sequence[range]) -> list[tuple[int, ...]]:
    """An empty one is not free: a nest of plain loops would go through its other dimensions."""
    machine.spend(prod(max(1, -((r.start - r.stop) // r.step)) for r in ranges))
    return list(product(*ranges)) if all(ranges) else []


def in_parallel(
    machine: Machine,
    op: Op,
    env: Env,
    bounds: Sequence[Sequence[int | Value]],
    collected: Sequence[Value] = (),
    shared: Sequence[Any] = (),
) -> list[list[Any]]:
    """Run every iteration, and give what `collected` holds at the end of each.

    `shared` is what the arguments of the body hold after its indices.
    """
    known = [
        [b if isinstance(b, int) else machine.decide_signed(env, b) for b in g] for g in bounds
    ]
    space = iteration_space(machine, list(map(ascending, *known)))
    parent = machine.thread
    threads = [machine.fork(f"iteration {', '.join(map(str, point))}") for point in space]
    order = list(zip(threads, space, strict=True))
    gathered = []
    for thread, point in machine.in_some_order(order):
        machine.thread = thread
        indices = [index % (1 << INDEX_WIDTH) for index in point]
        machine.run_scope(op.regions[0], env, [*indices, *shared])
        gathered.append([env[value] for value in collected])
    machine.thread = parent
    machine.join(threads)
    return gathered


def combine(machine: Machine, combiner: Region, env: Env, left: Any, right: Any) -> Any:
    """One step of a reduction. The order is the runtime's choice, and so is a float's rounding."""
    (result,) = machine.run_scope(
        combiner, env, [right, left] if machine.schedule.contrary else [left, right]
    )
    return unless_rounded(machine, left, right, result)


def unless_rounded(machine: Machine, left: Any, right: Any, result: Any) -> Any:
    if type(result) is tuple:
        return tuple(map(partial(unless_rounded, machine), left, right, result))
    if not isinstance(result, float) or all(map(_is_exact, (left, right, result))):
        return result
    machine.facts.add(Fact.ROUNDING_IS_OPEN)
    return Undef(result)


def _is_exact(value: Any) -> bool:
    return not isinstance(value, float) or (value.is_integer() and abs(value) < _EXACT_FLOATS)
