"""The vector ops that combine lanes. An op in a `vector.mask` finds its mask in the environment."""

from __future__ import annotations

import re
from collections.abc import Iterable
from math import prod
from typing import Any

from scopecheck.dialects.vector.lanes import shape_of
from scopecheck.engine.closures import with_results
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.maps import maps_in
from scopecheck.engine.reading import scalar_of
from scopecheck.engine.stops import unsupported
from scopecheck.engine.values.arrays import Point, lane_at, points, vector_of
from scopecheck.engine.values.combining import Combiner, combiner
from scopecheck.engine.values.elementwise import lift
from scopecheck.ir import Op, attributes
from scopecheck.ir.types import Sort, Type, parse_type

_COST_OF_A_PRODUCT = 3


def _combiner(machine: Machine, op: Op, kind: str = "") -> Combiner:
    stated = "".join(re.findall(r"(\w+)>$", op.get("kind", "<add>")))
    return combiner(machine, op, kind or stated, scalar_of(op.results[0]))


def is_set(machine: Machine, mask: Any, point: Iterable[int]) -> bool:
    return mask is None or bool(machine.decide(lane_at(mask, tuple(point))))


def _folded(op: Op, combine: Combiner, start: Any, terms: Iterable[tuple[Point, Any]]) -> Any:
    """Return the op's result, made by combining each term into the result lane that it names.

    `start` is the accumulator, or None if the op has none.
    """
    shape = shape_of(op.result)
    totals = {} if start is None else {at: lane_at(start, at) for at in points(shape)}
    for at, term in terms:
        totals[at] = combine(totals[at], term) if at in totals else term
    if len(totals) < prod(shape) or not totals:
        raise unsupported("a reduction of no lanes")
    is_vector = parse_type(op.result.type).sort is Sort.VECTOR
    return vector_of(shape, totals.__getitem__) if is_vector else totals[()]


def reduction(machine: Machine, op: Op) -> Step:
    source, shape, combine = op.operands[0], shape_of(op.operands[0]), _combiner(machine, op)
    dropped = attributes.integers(op.get("reduction_dims", "[0]"))
    kept = [axis for axis in range(len(shape)) if axis not in dropped]
    if not dropped:
        # MLIR's fold drops the accumulator on purpose, and some of its patterns combine with it.
        raise unsupported("a reduction over no dimension")

    def run(env: Env) -> list[Any]:
        machine.spend(prod(shape))
        live = (at for at in points(shape) if is_set(machine, env.get(op), at))
        terms = ((tuple(at[axis] for axis in kept), lane_at(env[source], at)) for at in live)
        return [_folded(op, combine, env[op.operands[1]] if op.operands[1:] else None, terms)]

    return with_results(op, run)


def scan(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `vector.scan`.

    Only an exclusive scan uses its initial value. The second result is the last slice of the first.
    """
    shape, axis = shape_of(op.operands[0]), attributes.integer(op.get("reduction_dim"))
    combine, is_inclusive = _combiner(machine, op), op.is_set("inclusive")

    def run(env: Env) -> list[Any]:
        machine.spend(prod(shape))
        source, start = (env[operand] for operand in op.operands)
        totals: dict[Point, Any] = {}
        for at in points(shape):
            before = (*at[:axis], at[axis] - 1, *at[axis + 1 :])
            if at[axis]:
                totals[at] = combine(
                    totals[before], lane_at(source, at if is_inclusive else before)
                )
            elif is_inclusive:
                totals[at] = lane_at(source, at)
            else:
                totals[at] = lane_at(start, at[:axis] + at[axis + 1 :])
        last = vector_of(
            shape_of(op.results[1]), lambda at: totals[(*at[:axis], shape[axis] - 1, *at[axis:])]
        )
        return [vector_of(shape, totals.__getitem__), last]

    return with_results(op, run)


def contract(machine: Machine, op: Op) -> Step:
    maps = maps_in(machine.module, op.get("indexing_maps"))
    types = [scalar_of(value) for value in op.operands]
    if len({type.sort for type in types}) > 1 or types[2].width < max(t.width for t in types):
        raise unsupported("contractions that convert or narrow their operands")
    sizes = {
        loop: size
        for map, operand in zip(maps, op.operands, strict=True)
        for loop, size in zip(map.plain, shape_of(operand), strict=True)
    }
    space = [sizes[loop] for loop in range(maps[0].input_count)]
    combine, multiply = _combiner(machine, op), _combiner(machine, op, "mul")

    def run(env: Env) -> list[Any]:
        machine.spend(_COST_OF_A_PRODUCT * prod(space))
        left, right, start = map(_widened, map(env.get, op.operands), types, [types[2]] * 3)
        terms = (
            (tuple(maps[2](at)), multiply(lane_at(left, maps[0](at)), lane_at(right, maps[1](at))))
            for at in points(space)
            if is_set(machine, env.get(op), at)
        )
        return [_folded(op, combine, start, terms)]

    return with_results(op, run)


def _widened(value: Any, source: Type, target: Type) -> Any:
    """Return an operand of a contraction in the accumulator's type. Integers are signed there."""
    if source.sort is Sort.FLOAT or source.width == target.width:
        return value
    return lift(lambda n: attributes.signed(n, source.width) % (1 << target.width), value)


def outer_product(machine: Machine, op: Op) -> Step:
    combine, multiply = _combiner(machine, op), _combiner(machine, op, "mul")

    def run(env: Env) -> list[Any]:
        machine.spend(_COST_OF_A_PRODUCT * prod(shape_of(op.result)))
        left, right, *start = (env[operand] for operand in op.operands)
        live = (at for at in points(shape_of(op.result)) if is_set(machine, env.get(op), at))
        terms = ((at, multiply(left[at[0]], lane_at(right, at[1:]))) for at in live)
        return [_folded(op, combine, start[0] if start else None, terms)]

    return with_results(op, run)


def masked(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `vector.mask`.

    Masked-off lanes come from the pass-through, if given.
    """
    body = op.regions[0]

    def run(env: Env) -> list[Any]:
        mask, *passed = (env[operand] for operand in op.operands)
        env[body.entry.ops[0]] = mask
        results = list(machine.run(body, env))
        for other in passed:
            made = results[0]
            results[0] = vector_of(
                shape_of(op.result),
                lambda at: lane_at(made if is_set(machine, mask, at) else other, at),  # noqa: B023
            )
        return results

    if len(body.entry.ops) > 1 and body.entry.ops[0].opdef.is_elementwise:
        raise unsupported("masks around elementwise ops")
    return with_results(op, run)
