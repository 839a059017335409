"""Helpers for the loops of all dialects. Each iteration of a parallel loop is a logical thread."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from scopecheck.engine.machine import Env, Machine
from scopecheck.engine.runs import Pace
from scopecheck.engine.stops import undefined
from scopecheck.engine.values.fastmath import unless_rounded
from scopecheck.ir import Op, Region, Value
from scopecheck.ir.types import INDEX_WIDTH, parse_type
from scopecheck.symptoms import Key

_TRIAL_TRIPS = 4
"""The iterations after which an impatient run estimates what the rest of a loop will cost."""
_LEAST_TRIP_COST = 3


def ascending(lower: int, upper: int, step: int) -> range:
    if step <= 0:
        raise undefined(Key.STEP_NOT_POSITIVE)
    return range(lower, upper, step)


def _trips(indices: range) -> int:
    return -((indices.start - indices.stop) // indices.step)  # `len` overflows.


def in_turn(machine: Machine, op: Op, env: Env, indices: range, span: int) -> Sequence[Any]:
    """Run a sequential loop with iter_args, and return its results. Indices wrap at `span`."""
    carried: Sequence[Any] = [
        env[value] for value in op.operands[len(op.operands) - len(op.results) :]
    ]
    machine.longest_loop = max(machine.longest_loop, _trips(indices))
    fuel, skipped, walked = machine.fuel, machine.skipped, _walked(machine, indices)
    for done, index in enumerate(walked, 1):
        carried = machine.run_scope(op.regions[0], env, [index % span, *carried])
        if done == _TRIAL_TRIPS and machine.pace is Pace.IMPATIENT:
            machine.require_fuel((fuel - machine.fuel) * (_trips(indices) // done - 1) // 2)
    if walked is not indices:
        each = (fuel - machine.fuel + machine.skipped - skipped) // len(walked)
        machine.skipped += each * (_trips(indices) - len(walked))
    return carried


def _walked(machine: Machine, indices: range) -> Sequence[int]:
    """Return the indices that the run goes through: all, or only those at the loop's ends."""
    is_cut = machine.pace is Pace.SKIMMING and _trips(indices) > 3
    return (indices[0], indices[1], indices[-1]) if is_cut else indices


def iteration_space(machine: Machine, ranges: Sequence[range]) -> list[tuple[int, ...]]:
    """Return every index tuple of a loop nest, and charge fuel for them.

    An empty nest costs fuel too, since plain loops would still go through its other dimensions.
    """
    machine.longest_loop = max(machine.longest_loop, 0, *map(_trips, ranges))
    walked = [_walked(machine, indices) for indices in ranges]
    count = prod(max(1, _trips(w) if isinstance(w, range) else len(w)) for w in walked)
    if machine.pace is Pace.IMPATIENT:
        machine.require_fuel(count * _LEAST_TRIP_COST)
    machine.spend(count)
    machine.skipped += _LEAST_TRIP_COST * max(prod(map(_trips, ranges)) - count, 0) * all(ranges)
    return list(product(*walked)) if all(ranges) else []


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
    makers = [value.definer for value in combiner.entry.ops[-1].operands]
    is_exact = not combiner.blocks[1:] and all(op and op.opdef.is_selection for op in makers)
    type = parse_type(combiner.entry.arguments[0].type)
    return result if is_exact else unless_rounded(machine, type, result, left, right)
