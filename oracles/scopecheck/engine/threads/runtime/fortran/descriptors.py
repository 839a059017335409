"""Flang's array descriptors, whose layout and type codes are those of ISO_Fortran_binding.h."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from operator import mul
from typing import Any, NamedTuple

from scopecheck.engine.memory.allocations import NULL, Pointer
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads.runtime.caller import I8, I64, POINTER, Caller, moved
from scopecheck.ir.types import Type, parse_type

ELEMENT_SIZE, _RANK, _CODE, _ATTRIBUTE, _DIMENSIONS = 8, 20, 21, 22, 24
_WORD = 8
_ALLOCATABLE = 2
CHARACTER, DERIVED = 40, 42
_INTEGERS, _LOGICALS = range(7, 11), (39, 13, 14, 15)
_REALS, _COMPLEXES = (27, 28), (34, 35)


class Dimension(NamedTuple):
    lower: int
    extent: int
    stride: int
    """The distance in bytes between neighbours."""


@dataclass(frozen=True, slots=True)
class Array:
    """What a descriptor says. A scalar has no dimensions."""

    data: Any
    element_size: int
    code: int
    is_allocatable: bool
    dimensions: Sequence[Dimension]

    @classmethod
    def at(cls, c: Caller, descriptor: Any) -> Array:
        def field(type: Type, offset: int) -> int:
            return c.number(c.read(descriptor, type, offset), type)

        words = [field(I64, _DIMENSIONS + n * _WORD) for n in range(3 * field(I8, _RANK))]
        return cls(
            c.read(descriptor, POINTER),
            field(I64, ELEMENT_SIZE),
            field(I8, _CODE),
            field(I8, _ATTRIBUTE) == _ALLOCATABLE,
            [Dimension(*words[at : at + 3]) for at in range(0, len(words), 3)],
        )

    @property
    def shape(self) -> list[int]:
        return [max(dimension.extent, 0) for dimension in self.dimensions]

    @property
    def size(self) -> int:
        return self.element_size * prod(self.shape)

    @property
    def is_contiguous(self) -> bool:
        pairs = zip(self.dimensions, packed(self.dimensions, self.element_size), strict=True)
        return all(ours.extent < 2 or ours.stride == dense.stride for ours, dense in pairs)

    def places(self, c: Caller) -> Iterator[Pointer]:
        """Yield the address of each element, with the first subscript varying fastest."""
        c.machine.spend(prod(self.shape))
        strides = [dimension.stride for dimension in reversed(self.dimensions)]
        for point in product(*map(range, reversed(self.shape))):
            yield moved(self.data, sum(map(mul, point, strides)))

    def values(self, c: Caller) -> list[Any]:
        """Return all scalars: two for a complex number, and a byte for each character."""
        size = self.element_size
        if self.code == CHARACTER:
            type = I8
        elif self.code in (*_INTEGERS, *_LOGICALS):
            type = parse_type(f"i{8 * size}")
        elif self.code in (*_REALS, *_COMPLEXES):
            type = parse_type(f"f{8 * size // (1 + (self.code in _COMPLEXES))}")
        else:
            raise unsupported("the values in an array of this Fortran type")
        offsets = range(0, size, type.width // 8)
        return [c.read(place, type, at) for place in self.places(c) for at in offsets]


def packed(dimensions: Sequence[Dimension], element_size: int) -> list[Dimension]:
    """Return dimensions with the same bounds, and no gaps between the elements."""
    extents = [max(dimension.extent, 0) for dimension in dimensions]
    return [
        Dimension(dimension.lower, extents[axis], element_size * prod(extents[:axis]))
        for axis, dimension in enumerate(dimensions)
    ]


def set_dimension(c: Caller, descriptor: Any, axis: int, words: Sequence[int]) -> None:
    for position, word in enumerate(words):
        c.write(descriptor, I64, word, _DIMENSIONS + (3 * axis + position) * _WORD)


def point_at(c: Caller, descriptor: Any, data: Any, dimensions: Sequence[Dimension]) -> None:
    c.write(descriptor, POINTER, data)
    for axis, dimension in enumerate(dimensions):
        set_dimension(c, descriptor, axis, dimension)


def copy_header(c: Caller, descriptor: Any, pattern: Any) -> None:
    """Make `descriptor` describe an array like that of `pattern`, which is not allocated."""
    size = _DIMENSIONS + 3 * _WORD * len(Array.at(c, pattern).dimensions)
    memory, offset = c.machine.access(descriptor, size, True, c.op)
    memory.copy_from(*c.machine.access(pattern, size, False, c.op), offset, size)
    c.write(descriptor, POINTER, NULL)
    c.write(descriptor, I8, _ALLOCATABLE, _ATTRIBUTE)
