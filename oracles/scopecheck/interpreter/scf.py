"""The scf dialect. Each iteration of a parallel loop is a logical thread of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any

from scopecheck.interpreter.machine import Env, Machine, Semantics, Step, leave, nothing
from scopecheck.interpreter.values import Stop, undefined, unsupported
from scopecheck.ir import Op, Region, Value, attributes
from scopecheck.ir.dialects import forall_bounds, operand_groups
from scopecheck.ir.types import INDEX_WIDTH, parse_type
from scopecheck.runs import Ending, Undef

_EXACT_FLOATS = 2**20
"""Whole numbers up to here combine alike in any order."""


def with_results(op: Op, run: Callable[[Env], Sequence[Any]]) -> Step:
    results = op.results
    return lambda env: env.update(zip(results, run(env), strict=True))


def conditional(machine: Machine, op: Op) -> Step:
    def run(env: Env) -> Any:
        region = op.regions[0 if machine.decide(env[op.operands[0]]) else 1]
        return machine.run(region, env) if region.blocks else ()

    return with_results(op, run)


def index_switch(machine: Machine, op: Op) -> Step:
    regions = dict(zip(attributes.integers(op.get("cases")), op.regions[1:], strict=True))

    def run(env: Env) -> Any:
        selector = machine.decide_signed(env, op.operands[0])
        return machine.run(regions.get(selector, op.regions[0]), env)

    return with_results(op, run)


def execute_region(machine: Machine, op: Op) -> Step:
    return with_results(op, lambda env: machine.run(op.regions[0], env))


def _range(lower: int, upper: int, step: int) -> range:
    if step <= 0:
        raise undefined("a loop's step is not positive")
    return range(lower, upper, step)


def for_loop(machine: Machine, op: Op) -> Step:
    span = 1 << parse_type(op.operands[0].type).width
    unsigned = op.has("unsignedCmp")

    def run(env: Env) -> Any:
        bounds = [machine.decide_signed(env, bound) for bound in op.operands[:3]]
        indices = _range(*([bound % span for bound in bounds] if unsigned else bounds))
        if indices and indices[-1] + indices.step >= (span if unsigned else span // 2):
            raise unsupported("loops whose induction variable overflows")
        carried = [env[value] for value in op.operands[3:]]
        for index in indices:
            carried = machine.run_scope(op.regions[0], env, [index % span, *carried])
        return carried

    return with_results(op, run)


def while_loop(machine: Machine, op: Op) -> Step:
    def run(env: Env) -> Any:
        carried = [env[value] for value in op.operands]
        while True:
            again, *forwarded = machine.run(op.regions[0], env, carried)
            if not machine.decide(again):
                return forwarded
            carried = machine.run(op.regions[1], env, forwarded)

    return with_results(op, run)


def iteration_space(machine: Machine, ranges: Sequence[range]) -> list[tuple[int, ...]]:
    if prod(max(0, -((r.start - r.stop) // r.step)) for r in ranges) > machine.fuel:
        raise Stop(Ending.ENDLESS, "out of fuel")
    return list(product(*ranges)) if all(ranges) else []


def _in_parallel(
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
    space = iteration_space(machine, list(map(_range, *known)))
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


def forall(machine: Machine, op: Op) -> Step:
    if op.results:
        raise unsupported("tensors")
    bounds = forall_bounds(op)
    return with_results(op, lambda env: _in_parallel(machine, op, env, bounds)[:0])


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


def parallel(machine: Machine, op: Op) -> Step:
    """Up to release 17 each reduction is an op of its own; later they share the terminator."""
    *bounds, initial = operand_groups(op)
    reduces = [inner for inner in op.regions[0].entry.ops if inner.name == "scf.reduce"]
    reduced = [operand for inner in reduces for operand in inner.operands]
    combiners = [region for inner in reduces for region in inner.regions]

    def run(env: Env) -> Any:
        totals = [env[value] for value in initial]
        for parts in _in_parallel(machine, op, env, bounds, reduced):
            rows = zip(combiners, totals, parts, strict=True)
            totals = [combine(machine, region, env, total, part) for region, total, part in rows]
        return totals

    return with_results(op, run)


SEMANTICS: Semantics = {
    "scf.if": conditional,
    "scf.index_switch": index_switch,
    "scf.execute_region": execute_region,
    "scf.for": for_loop,
    "scf.while": while_loop,
    "scf.forall": forall,
    "scf.parallel": parallel,
    **dict.fromkeys(("scf.yield", "scf.condition", "scf.reduce.return"), leave),
    **dict.fromkeys(("scf.reduce", "scf.forall.in_parallel"), nothing),
}
