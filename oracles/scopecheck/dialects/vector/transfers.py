"""Ops that move vectors to and from memrefs and tensors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from scopecheck.dialects.vector.lanes import LARGEST_MASK_BOUND, shape_of
from scopecheck.dialects.vector.reductions import is_set
from scopecheck.engine.closures import computes, with_results
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.maps import map_in
from scopecheck.engine.memory.allocations import descriptor
from scopecheck.engine.memory.memrefs import Elements, memref_type, view_of, with_alignment
from scopecheck.engine.stops import unsupported
from scopecheck.engine.values.arrays import Point, flat, lane_at, nested, points, vector_of
from scopecheck.engine.values.shaped import Cells
from scopecheck.ir import Op, Value, attributes
from scopecheck.ir.operands import operand_groups
from scopecheck.ir.types import parse_type

Place = tuple[list[int], int]
"""The position of a memref element: its indices, and a further linear offset in elements."""


def _require_same_elements(machine: Machine, source: Value, vector: Value) -> None:
    """Stop unless the vector has the memref's element type, and that is a number."""
    element = parse_type(source.type).element
    if element.text != parse_type(vector.type).scalar.text or not element.width:
        raise unsupported(f"vector accesses to {source.type}")
    machine.packs_lanes |= element.width not in (8, 16, 32, 64)


def _place(machine: Machine, memref: Any, start: Sequence[Any], lane: Sequence[int]) -> Place:
    """Return the position in the memref of one lane of a vector access that begins at `start`.

    What lies past the end of a row is the target's choice. On a CPU it is the next row.
    """
    indices, sizes = (
        [machine.signed(at % (1 << 64) if type(at) is int else at) for at in start],
        view_of(machine, memref).sizes,
    )
    if 0 < len(indices) < len(lane):
        raise unsupported("accesses of a vector with more dimensions than its memref")
    for axis, offset in zip(count(len(indices) - len(lane)), lane if indices else ()):
        indices[axis] += offset
    if not indices or 0 <= indices[-1] < sizes[-1]:
        return indices, 0
    machine.guessed = True
    return [*indices[:-1], 0], indices[-1]


def loader(machine: Machine, op: Op, memref: Value) -> Callable[[Any, Sequence[Any]], Any]:
    """Return a function that loads the op's element or vector, given a memref and indices."""
    elements = Elements(machine, op, memref.type)
    if memref_type(memref.type).element.text == op.result.type:
        return elements.load
    _require_same_elements(machine, memref, op.result)
    shape = shape_of(op.result)
    return lambda held, start: vector_of(
        shape, lambda at: elements.load(held, *_place(machine, held, start, at))
    )


def storer(
    machine: Machine, op: Op, memref: Value, value: Value
) -> Callable[[Any, Sequence[Any], Any], None]:
    elements = Elements(machine, op, memref.type)
    if memref_type(memref.type).element.text == value.type:
        return elements.store
    _require_same_elements(machine, memref, value)

    def write(held: Any, start: Sequence[Any], vector: Any) -> None:
        for at, lane in zip(points(shape_of(value)), flat(vector), strict=True):
            indices, beyond = _place(machine, held, start, at)
            elements.store(held, indices, lane, beyond)

    return write


@with_alignment
def load(machine: Machine, op: Op) -> Step:
    read = loader(machine, op, op.operands[0])
    return computes(op, lambda memref, *at: read(memref, at))


@with_alignment
def store(machine: Machine, op: Op) -> Step:
    value, memref, *indices = op.operands
    write = storer(machine, op, memref, value)
    return lambda env: write(env[memref], [env[index] for index in indices], env[value])


def by_mask(*, writes: bool, is_indexed: bool = False, is_packed: bool = False) -> Meaning:
    """Return the meaning of a masked load or store, a gather or scatter, or an expand or compress.

    The operands are a memref, indices, a vector of offsets if `is_indexed`, a mask, and a vector.
    """

    def prepare(machine: Machine, op: Op) -> Step:
        memref, vector = op.operands[0], op.operands[-1]
        elements, shape = Elements(machine, op, memref.type), shape_of(vector)
        _require_same_elements(machine, memref, vector)
        width = parse_type(op.operands[-3].type).scalar.width

        def run(env: Env) -> list[Any]:
            held, *start, mask, given = (env[operand] for operand in op.operands)
            offsets, lanes, taken = start.pop() if is_indexed else None, flat(given), count()
            for number, at in enumerate(points(shape)):
                if not is_set(machine, mask, at):
                    continue
                lane = [next(taken)] if is_packed else at
                if offsets:
                    lane = [attributes.signed(machine.decide(lane_at(offsets, at)), width)]
                indices, beyond = _place(machine, held, start, lane)
                if op.has("alignment"):
                    first = (indices, beyond) if offsets else ([*map(machine.signed, start)], 0)
                    elements.require_alignment(held, *first)
                if writes:
                    elements.store(held, indices, lanes[number], beyond)
                else:
                    lanes[number] = elements.load(held, indices, beyond)
            return [] if writes else [nested(lanes, shape)]

        return with_results(op, run)

    return prepare


def _transferred(
    machine: Machine, op: Op, env: Env, vector: Value, sizes: Sequence[int]
) -> Iterator[tuple[Point, list[int] | None]]:
    """Yield each lane of a transfer with its indices, or None if masked or out of bounds."""
    groups, axes = operand_groups(op), map_in(machine.module, op.get("permutation_map")).plain
    start = [machine.signed(env[index]) for index in groups[2 if op.operands[0] is vector else 1]]
    mask = env[groups[-1][0]] if groups[-1] else env.get(op)
    promised = attributes.integers(op.get("in_bounds")) or (0,) * len(axes)
    moving = sorted((axis, dim) for dim, axis in enumerate(axes) if axis is not None)
    unsure = [axis for axis, dim in moving if not promised[dim]]
    # Lowering checks an index only against the upper bound.
    machine.guessed |= any(not 0 <= start[axis] <= LARGEST_MASK_BOUND for axis in unsure)
    # The other indices must be in bounds, though they do no harm if no lane is transferred.
    fixed = (axis for axis in range(len(start)) if axis not in axes)
    is_astray = any(not 0 <= start[axis] < sizes[axis] for axis in fixed)
    for lane in points(shape_of(vector)):
        place = start.copy()
        for axis, dim in moving:
            place[axis] += lane[dim]
        is_inside = all(place[axis] < sizes[axis] for axis in unsure)
        is_live = is_inside and is_set(machine, mask, (lane[dim] for _, dim in moving))
        yield lane, place if is_live else None
    machine.guessed |= is_astray


def transfer_read(machine: Machine, op: Op) -> Step:
    (source,), _, (padding,), _ = operand_groups(op)
    _require_elements(source, op.result)

    def run(env: Env) -> list[Any]:
        cells = Cells(machine, op, source.type, env[source])
        places = _transferred(machine, op, env, op.result, cells.shape)
        lanes = [env[padding] if place is None else cells[place] for _, place in places]
        return [nested(lanes, shape_of(op.result))]

    return with_results(op, run)


def transfer_write(machine: Machine, op: Op) -> Step:
    vector, target = op.operands[:2]
    _require_elements(target, vector)

    def run(env: Env) -> list[Any]:
        cells = Cells(machine, op, target.type, env[target])
        for lane, place in _transferred(machine, op, env, vector, cells.shape):
            if place is not None:
                cells[place] = lane_at(env[vector], lane)
        return cells.result()

    return with_results(op, run)


def _require_elements(source: Value, vector: Value) -> None:
    if parse_type(source.type).members != (parse_type(vector.type).scalar,):
        raise unsupported(f"transfers with {source.type}")


def type_cast(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `vector.type_cast`, if both types have equally long rows."""
    old, new = (memref_type(value.type) for value in (op.operands[0], op.result))
    if not old.element.shape or old.element.shape[-1:] != new.element.shape[-1:]:
        raise unsupported("this cast of a memref to one of vectors")
    return computes(op, lambda memref: descriptor(view_of(machine, memref).aligned, new.shape))
