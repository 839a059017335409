"""Values with several dimensions. A vector is tuples within tuples, and a tensor has a shape."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

Point = tuple[int, ...]


def points(shape: Sequence[int]) -> Iterator[Point]:
    """In the order in which cells are kept."""
    # `product` copies each range, however large, even if another is empty.
    return product(*map(range, shape)) if min(shape, default=1) > 0 else iter(())


def position(point: Sequence[int], shape: Sequence[int]) -> int | None:
    """Among the cells. None if it is outside."""
    total = 0
    for index, extent in zip(point, shape, strict=True):
        if not 0 <= index < extent:
            return None
        total = total * extent + index
    return total


def flat(value: Any) -> list[Any]:
    """The lanes of a vector, or a scalar alone."""
    return [lane for part in value for lane in flat(part)] if type(value) is tuple else [value]


def nested(cells: Sequence[Any], shape: Sequence[int]) -> tuple[Any, ...]:
    rows = list(cells)
    for extent in reversed(shape[1:]):
        rows = [tuple(rows[at : at + extent]) for at in range(0, len(rows), extent)]
    return tuple(rows)


def vector_of(shape: Sequence[int], lane: Callable[[Point], Any]) -> tuple[Any, ...]:
    return nested(list(map(lane, points(shape))), shape)


def lane_at(value: Any, point: Sequence[int]) -> Any:
    """A vector with no dimension has one lane, and a scalar stands for itself."""
    for index in point:
        value = value[index]
    return value[0] if type(value) is tuple else value


@dataclass(frozen=True, slots=True)
class Tensor:
    shape: tuple[int, ...]
    cells: tuple[Any, ...]

    @classmethod
    def of(cls, shape: Sequence[int], cell: Callable[[Point], Any]) -> Tensor:
        return cls(tuple(shape), tuple(map(cell, points(shape))))
