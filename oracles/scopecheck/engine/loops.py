"""Helpers for the loops of all dialects. Each iteration of a parallel loop is a logical thread."""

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
"""The bound below which whole floats are taken to reduce without rounding in any order."""


def ascending(lower: int, upper: int, step: int) -> range:
    if step <= 0:
        raise undefined(Key.STEP_NOT_POSITIVE)
    return range(lower, upper, step)


def in_turn(machine: Machine, op: Op, env: Env, indices: range, span: int) -> Sequence[Any]:
    """Run a sequential loop with iter_args, and return its results. Indices wrap at `span`."""
    carried: Sequence[Any] = [
        env[value] for value in op.operands[len(op.operands) - len(op.results) :]
    ]
    for index in indices:
        carried = machine.run_scope(op.regions[0], env, [index % span, *carried])
    return carried


def iteration_space(machine: Machine, ranges: Sequence[range]) -> list[tuple[int, ...]]:
    """Return every index tuple of a loop nest, and charge fuel for them.

    An empty nest costs fuel too, since plain loops would still go through its other dimensions.
    """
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
    """Run each iteration of a parallel loop, and return the values of `collected` after each.

    `shared` gives the values of the body's arguments that follow the indices.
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
    """Run a reduction's combiner region on two values, in the order that the schedule chooses."""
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
