"""The ops that pack a tensor into tiles and back. Release 21 moved them from tensor to linalg."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from scopecheck.dialects.transform import INTERPRETER
from scopecheck.engine.closures import computes
from scopecheck.engine.machine import Machine, Step
from scopecheck.engine.reading import integers_in
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.engine.values.arrays import Point, Tensor, points, position
from scopecheck.engine.values.shaped import tensor_in
from scopecheck.ir import Op
from scopecheck.ir.opdef import OpDef, uses
from scopecheck.ir.operands import DYNAMIC_NUMBER, mixed
from scopecheck.symptoms import Key

ATTRIBUTES = uses("outer_dims_perm inner_dims_pos static_inner_tiles")


def _sources(
    machine: Machine, op: Op, plain: Sequence[int], packed: Sequence[int], operands: Sequence[Any]
) -> list[int | None]:
    """Return for each element of the packed tensor its place in the plain one. None is padding."""
    count = integers_in(op, "static_inner_tiles").count(DYNAMIC_NUMBER)
    tiles = mixed(op, "static_inner_tiles", map(machine.signed, operands[len(operands) - count :]))
    tile_of = dict(zip(integers_in(op, "inner_dims_pos"), tiles, strict=True))
    order = integers_in(op, "outer_dims_perm") or range(len(plain))
    if min(tiles, default=1) < 1 or list(packed) != [
        *(-(-plain[axis] // tile_of.get(axis, 1)) for axis in order),
        *tiles,
    ]:
        raise undefined(Key.OPERAND_SIZES_DIFFER)
    machine.spend(prod(packed))

    def source(point: Point) -> int | None:
        place = {axis: at * tile_of.get(axis, 1) for axis, at in zip(order, point, strict=False)}
        for axis, at in zip(tile_of, point[len(plain) :], strict=True):
            place[axis] += at
        return position([place[axis] for axis in range(len(plain))], plain)

    return list(map(source, points(packed)))


def _on_tensors(op: Op, apply: Callable[..., Tensor]) -> Step:
    if not op.results:
        raise unsupported(f"'{op.name}' on memrefs")
    return computes(op, lambda source, to, *rest: apply(tensor_in(source), tensor_in(to), rest))


def pack(machine: Machine, op: Op) -> Step:
    is_padded = len(op.operands) > 2 + integers_in(op, "static_inner_tiles").count(DYNAMIC_NUMBER)

    def apply(plain: Tensor, packed: Tensor, rest: Sequence[Any]) -> Tensor:
        sources = _sources(machine, op, plain.shape, packed.shape, rest)
        if None in sources and not is_padded:
            raise undefined(Key.OPERAND_SIZES_DIFFER)
        cells = (rest[0] if at is None else plain.cells[at] for at in sources)
        return Tensor(packed.shape, tuple(cells))

    return _on_tensors(op, apply)


def unpack(machine: Machine, op: Op) -> Step:
    def apply(packed: Tensor, plain: Tensor, rest: Sequence[Any]) -> Tensor:
        sources = _sources(machine, op, plain.shape, packed.shape, rest)
        cells = dict(zip(sources, packed.cells, strict=True))
        return Tensor(plain.shape, tuple(map(cells.__getitem__, range(len(plain.cells)))))

    return _on_tensors(op, apply)


def ops_of(dialect: str) -> list[OpDef]:
    return [
        OpDef(f"{dialect}.{run.__name__}", run, is_pure=True, lowered_by=(INTERPRETER,))
        for run in (pack, unpack)
    ]
