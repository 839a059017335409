"""Values with several dimensions. A vector is held as nested tuples, and a tensor as a `Tensor`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, product
from typing import Any

from scopecheck.engine.stops import too_large

Point = tuple[int, ...]
MOST_LISTED = 1 << 16
"""The most elements of a tensor that are held one by one, if no text lists them."""


def points(shape: Sequence[int]) -> Iterator[Point]:
    """Return an iterator over every index tuple of a shape, in row-major order."""
    # `product` copies each range, however large, even if another is empty.
    return product(*map(range, shape)) if min(shape, default=1) > 0 else iter(())


def position(point: Sequence[int], shape: Sequence[int]) -> int | None:
    """Return the row-major position of an index tuple in a shape, or None if out of bounds."""
    total = 0
    for index, extent in zip(point, shape, strict=True):
        if not 0 <= index < extent:
            return None
        total = total * extent + index
    return total


def flat(value: Any) -> list[Any]:
    """Return the lanes of a vector as a flat list. A scalar gives a list of one."""
    return [lane for part in value for lane in flat(part)] if type(value) is tuple else [value]


def nested(cells: Sequence[Any], shape: Sequence[int]) -> tuple[Any, ...]:
    rows = list(cells)
    for extent in reversed(shape[1:]):
        rows = [tuple(rows[at : at + extent]) for at in range(0, len(rows), extent)]
    return tuple(rows)


def vector_of(shape: Sequence[int], lane: Callable[[Point], Any]) -> tuple[Any, ...]:
    return nested(list(map(lane, points(shape))), shape)


def lane_at(value: Any, point: Sequence[int]) -> Any:
    """Return the lane of a vector at an index tuple. A scalar is returned as it is."""
    for index in point:
        value = value[index]
    return value[0] if type(value) is tuple else value


@dataclass(frozen=True, slots=True)
class Repeating(Sequence[Any]):
    """The elements of a tensor that are too many to list, and repeat a period.

    A program can read single ones. Work on all of a huge tensor stops the run.
    """

    period: tuple[Any, ...]
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return tuple(Repeating(self.period, index.indices(self.length)[1]))[index]
        return self.period[index % len(self.period)]

    def __iter__(self) -> Iterator[Any]:
        if self.length > MOST_LISTED:
            raise too_large(f"work on all {self.length} elements of a tensor")
        return islice(cycle(self.period), self.length)


def repeated(period: tuple[Any, ...], length: int) -> Sequence[Any]:
    cells = Repeating(period, length)
    return cells if length > len(period) + 1024 else tuple(cells)


@dataclass(frozen=True, slots=True)
class Tensor:
    shape: tuple[int, ...]
    cells: Sequence[Any]

    @classmethod
    def of(cls, shape: Sequence[int], cell: Callable[[Point], Any]) -> Tensor:
        return cls(tuple(shape), tuple(map(cell, points(shape))))
