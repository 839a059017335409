"""Helpers for ops that take either a tensor or a memref: elements, slices and reshapes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import prod
from operator import mul
from typing import Any, NamedTuple

from scopecheck.engine.machine import Machine
from scopecheck.engine.maps import AffineMap
from scopecheck.engine.memory.memrefs import Elements, view_of
from scopecheck.engine.stops import too_large, undefined
from scopecheck.engine.values.arrays import Point, Tensor, points, position
from scopecheck.ir import Op, attributes
from scopecheck.ir.operands import mixed
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import DYNAMIC, Type, strides_of
from scopecheck.symptoms import Key

CELLS_COPIED_PER_STEP = 256


class Cells:
    """Indexed access to a tensor, memref or scalar operand. Writes to a tensor go to a copy."""

    def __init__(self, machine: Machine, op: Op, type: str, value: Any) -> None:
        self._machine, self._value, self._elements = machine, value, None
        self._cells: Sequence[Any] = [value]
        self.shape: Sequence[int] = ()
        if type.startswith("memref"):
            self._elements, self.shape = Elements(machine, op, type), view_of(machine, value).sizes
        elif type.startswith("tensor"):
            self._cells, self.shape = tensor_in(value).cells, value.shape

    def __getitem__(self, point: Sequence[int]) -> Any:
        if self._elements:
            return self._elements.load(self._value, point)
        return self._cells[within(point, self.shape)]

    def reader(self, subscripts: AffineMap) -> Callable[[Point], Any]:
        """Return a function from an iteration of a nest that fits the shape to its element."""
        if self._elements or None in subscripts.plain:
            return lambda point: self[subscripts(point)]
        steps = list(zip(subscripts.plain, strides_of(tuple(self.shape)), strict=True))
        weights = [
            sum(n for loop, n in steps if loop == at) for at in range(subscripts.input_count)
        ]
        return lambda point: self._cells[sum(map(mul, point, weights))]

    def __setitem__(self, point: Sequence[int], cell: Any) -> None:
        if self._elements:
            self._elements.store(self._value, point, cell)
        else:
            if not isinstance(self._cells, list):
                self._machine.spend(len(self._cells) // CELLS_COPIED_PER_STEP)
                self._cells = list(self._cells)
            self._cells[within(point, self.shape)] = cell

    def overlaps(self, other: Cells) -> bool:
        """Whether both are memrefs, and have an element in common."""
        if not (self._elements and other._elements):
            return False
        if self._value[1].allocation is not other._value[1].allocation:
            return False
        ours = {self._elements.address(self._value, at) for at in points(self.shape)}
        return any(other._elements.address(other._value, at) in ours for at in points(other.shape))

    def result(self) -> list[Tensor]:
        """Return a list of the tensor with all writes applied, or an empty list for a memref."""
        return [] if self._elements else [Tensor(tuple(self.shape), tuple(self._cells))]


def tensor_in(value: Any) -> Tensor:
    if not isinstance(value, Tensor):
        raise undefined(Key.UNDEFINED_TENSOR)
    return value


def within(point: Sequence[int], shape: Sequence[int]) -> int:
    if (found := position(point, shape)) is None:
        raise undefined(Key.OUT_OF_BOUNDS)
    return found


def size_at(sizes: Sequence[int], axis: int) -> int:
    if axis >= len(sizes):
        raise undefined(Key.OUT_OF_BOUNDS)
    return sizes[axis]


def sizes_for(machine: Machine, shape: Sequence[int], dynamic: Sequence[Any]) -> list[int]:
    """Return a type's shape, with each dynamic size replaced by the next value of `dynamic`."""
    given = map(machine.signed, dynamic)
    sizes = [next(given) if extent == DYNAMIC else extent for extent in shape]
    if any(size < 0 for size in sizes):
        raise undefined(Key.NEGATIVE_SIZE)
    return sizes


def require_shape(sizes: Sequence[int], type: Type) -> None:
    pairs = zip(sizes, type.shape, strict=False)
    fits = len(sizes) == len(type.shape) and all(n in (DYNAMIC, size) for size, n in pairs)
    if not (fits or type.is_unranked):
        raise undefined(Key.SHAPE_AGAINST_TYPE)


class Slice(NamedTuple):
    offsets: list[int]
    sizes: list[int]
    strides: list[int]

    @classmethod
    def of(cls, machine: Machine, op: Op, dynamic: Sequence[Any]) -> Slice:
        given = map(machine.signed, dynamic)
        return cls(*(mixed(op, f"static_{name}", given) for name in cls._fields))

    def is_within(self, shape: Sequence[int]) -> bool:
        return all(
            size == 0 or (size > 0 and 0 <= offset < extent > offset + (size - 1) * stride >= 0)
            for offset, size, stride, extent in zip(*self, shape, strict=True)
        )

    def require_within(self, shape: Sequence[int]) -> None:
        if not self.is_within(shape):
            raise undefined(Key.SLICE_OUT_OF_BOUNDS)

    def place(self, point: Point) -> list[int]:
        return [o + at * s for o, at, s in zip(self.offsets, point, self.strides, strict=True)]


def kept_axes(op: Op, reduced: Sequence[int]) -> list[int]:
    """Return the dimensions of a rank-reducing slice that remain in its result shape, `reduced`."""
    kept: list[int] = []
    for axis, size in enumerate(attributes.integers(op.get("static_sizes"))):
        if len(kept) < len(reduced) and (size != 1 or reduced[len(kept)] == 1):
            kept.append(axis)
    return kept


def groups_of(op: Op) -> list[tuple[int, ...]]:
    """Return a reshape's reassociation: for each collapsed dimension, its expanded dimensions."""
    return [attributes.integers(group) for group in bracketed(op.get("reassociation"), 0)[0]]


def expanded(
    op: Op, sizes: Sequence[int], stated: Sequence[int], given: Iterator[int]
) -> list[int]:
    """Return the sizes of the result of an `expand_shape` whose source has `sizes`.

    Release 17 has no operands for the sizes, and at most one dynamic size in a group.
    """
    result = mixed(op, "static_output_shape", given) if op.has("static_output_shape") else [*stated]
    for group, size in zip(groups_of(op), sizes, strict=True):
        known = prod(result[axis] for axis in group if result[axis] != DYNAMIC)
        for axis in (axis for axis in group if result[axis] == DYNAMIC):
            if not known:
                raise too_large("the dynamic size of an expanded shape that has no elements")
            result[axis] = size // known
        if prod(result[axis] for axis in group) != size:
            raise undefined(Key.RESHAPE_CHANGES_COUNT)
    return result
