"""What loops share, in any dialect. Each iteration of a parallel one is a logical thread."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from scopecheck.engine.machine import Env, Machine
from scopecheck.engine.runs import Ending, Undef
from scopecheck.engine.values import Stop, undefined
from scopecheck.ir import Op, Region, Value
from scopecheck.ir.types import INDEX_WIDTH

_EXACT_FLOATS = 2**20
"""Whole numbers up to here combine alike in any order."""


def ascending(lower: int, upper: int, step: int) -> range:
    if step <= 0:
        raise undefined("a loop's step is not positive")
    return range(lower, upper, step)


def in_turn(machine: Machine, op: Op, env: Env, indices: range, span: int) -> Sequence[Any]:
    """Run a loop that carries its results. Its index wraps around at `span`."""
    carried = [env[value] for value in op.operands[len(op.operands) - len(op.results) :]]
    for index in indices:
        carried = machine.run_scope(op.regions[0], env, [index % span, *carried])
    return carried


def iteration_space(machine: Machine, ranges: Sequence[range]) -> list[tuple[int, ...]]:
    if prod(max(0, -((r.start - r.stop) // r.step)) for r in ranges) > machine.fuel:
        raise Stop(Ending.ENDLESS, "out of fuel")
    return list(product(*ranges)) if all(ranges) else []


def in_parallel(
    machine: Machine,
    op: Op,
    env: Env,
    bounds: Sequence[Sequence[int | Value]],
    collected: Sequence[Value] = (),
) -> list[list[Any]]:
    """Run every iteration, and give what `collected` holds at the end of each."""
    known = [
        [b if isinstance(b, int) else machine.decide_signed(env, b) for b in g] for g in bounds
    ]
    space = iteration_space(machine, list(map(ascending, *known)))
    parent = machine.thread
    threads = [machine.fork(f"iteration {', '.join(map(str, point))}") for point in space]
    order = list(zip(threads, space, strict=True))
    gathered = []
    for thread, point in reversed(order) if machine.schedule.contrary else order:
        machine.thread = thread
        machine.run_scope(op.regions[0], env, [index % (1 << INDEX_WIDTH) for index in point])
        gathered.append([env[value] for value in collected])
    machine.thread = parent
    machine.join(threads)
    return gathered


def combine(machine: Machine, combiner: Region, env: Env, left: Any, right: Any) -> Any:
    """One step of a reduction. The order is the runtime's choice, and so is a float's rounding."""
    (result,) = machine.run_scope(
        combiner, env, [right, left] if machine.schedule.contrary else [left, right]
    )
    inexact = any(
        isinstance(x, float) and not (x.is_integer() and abs(x) < _EXACT_FLOATS)
        for x in (left, right, result)
    )
    return Undef(result) if inexact and isinstance(result, float) else result
