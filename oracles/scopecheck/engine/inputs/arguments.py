"""Makes the arguments that a function is called with, for any type.

Argument sets are numbered, and the same number always gives the same values, so a failing call can
be repeated from its number.
"""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from operator import mul
from typing import Any

from scopecheck.engine.values.arrays import Repeating, Tensor, flat, nested, points, repeated
from scopecheck.ir.attributes import literal
from scopecheck.ir.floats import pack, round_float, unpack
from scopecheck.ir.layout import Layout, layout_of
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type, scalars, stated_strides, strides_of

INPUT_COUNT = 32
ALL_ZEROS = INPUT_COUNT - 1
DYNAMIC_EXTENT = 8
SMALL_BUFFER_BYTES = 1 << 16
"""The largest buffer that differs in each argument set, and may be passed to a native run."""
_LARGEST_BUFFER_BYTES = 1 << 24
_MOST_CELLS = 1 << 14
_LARGEST_TENSOR = 1 << 24
_MOST_DRAWN = 1 << 10
"""The most elements of a tensor that are drawn one by one. A larger one repeats a period."""
_PERIOD = 251
_UNRANKED = ((4,), (2, 4), (2, 3, 4), ())
_POINTEE = "memref<64xi32>"
"""The type of the memory that a pointer argument points to.

If a program accesses memory beyond it, the check is inconclusive and not a violation.
"""
_NUMBERS = (Sort.INTEGER, Sort.FLOAT)
_FLOATS = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, 2.0**100, 2.0**-140, 16777216.0)

Shape = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Buffer:
    contents: bytes
    shape: Shape | None
    """The sizes of the memref, or None if the buffer is passed as a bare pointer."""
    alignment: int = 64
    is_read_only: bool = False
    strides: Shape | None = None
    """The strides of the memref in elements, or None for the identity layout."""
    offset: int = 0
    within: tuple[int, int] | None = None
    """If the memory is a part of another argument's: its position, and the distance in bytes."""

    def descriptor_integers(self) -> list[int]:
        """Return the offset, the sizes and the strides, as a memref descriptor lists them."""
        shape = self.shape or ()
        return [self.offset, *shape, *(self.strides or strides_of(shape))]


Argument = int | float | Buffer | Tensor | tuple[Any, ...]


def suits_native_code(argument: Argument) -> bool:
    if isinstance(argument, Buffer):
        is_plain = argument.strides is None and argument.within is None
        return is_plain and len(argument.contents) <= SMALL_BUFFER_BYTES
    return not isinstance(argument, Tensor)


def argument_for(
    text: str, position: int, number: int, shape: Shape | None = None
) -> Argument | None:
    """Return the argument at `position` in argument set `number`, or None if none can be made.

    `text` is the argument's type. `shape` gives the sizes for a type with dynamic dimensions.
    """
    is_large = math.prod(map(abs, shape or parse_type(text).shape)) > _MOST_CELLS
    return (_made if is_large else _kept)(text, position, number, shape)


def _made(text: str, position: int, number: int, shape: Shape | None) -> Argument | None:
    type = parse_type(text)
    rng = _rng(position, number)
    if type.sort is Sort.FLOAT and number % 3 == 1 and number < 3 * len(_FLOATS):
        # Each boundary value is used once, in a different order for each argument.
        return round_float(random.Random(position).sample(_FLOATS, len(_FLOATS))[number // 3], type)
    if type.sort in _NUMBERS:
        return _scalar(type, rng, number)
    if type.text.startswith("complex"):
        return tuple(_element(type, rng, number))
    if type.is_unranked and shape is None:
        shape = _UNRANKED[number % len(_UNRANKED)]
    if type.sort is Sort.POINTER:
        buffer = _buffer(pointee := parse_type(_POINTEE), pointee.shape, position, number)
        return buffer and Buffer(buffer.contents, None)
    if type.sort is Sort.MEMREF:
        shapes = [shape, *(with_extent(type, n) for n in (DYNAMIC_EXTENT, 4, 2, 1))]
        made = (_buffer(type, one, position, number) for one in shapes if one is not None)
        return next(filter(None, made), None)
    shape = with_extent(type, DYNAMIC_EXTENT) if shape is None else shape
    count, most = math.prod(shape), _MOST_CELLS if type.sort is Sort.VECTOR else _LARGEST_TENSOR
    if type.sort not in (Sort.VECTOR, Sort.TENSOR) or not number_in(type.element) or count > most:
        return None
    if count > _MOST_DRAWN and type.sort is Sort.TENSOR:
        period = tuple(_element(type.element, rng, number) for _ in range(_PERIOD))
        return Tensor(shape, Repeating(period, count))
    cells = [_element(type.element, rng, number) for _ in range(count)]
    return Tensor(shape, tuple(cells)) if type.sort is Sort.TENSOR else nested(cells, shape)


_kept = lru_cache(maxsize=1 << 11)(_made)


def number_in(element: Type) -> Type | None:
    """Return the type of the numbers in an element: a number, a complex number or a 1-D vector."""
    is_row = element.sort is Sort.VECTOR and not element.shape[1:]
    scalar = element.members[0] if is_row or element.text.startswith("complex") else element
    return scalar if scalar.sort in _NUMBERS else None


def _rng(position: int, number: int) -> random.Random:
    return random.Random(position * INPUT_COUNT + number)


def with_extent(type: Type, extent: int) -> Shape:
    return tuple(extent if stated == DYNAMIC else stated for stated in type.shape)


def resized(argument: Argument, text: str, shape: Shape) -> Argument | None:
    """Return a buffer or a tensor with another shape. It repeats its elements, which stay valid."""
    if isinstance(argument, Tensor) and len(argument.cells):
        return Tensor(shape, repeated(tuple(argument.cells[:_PERIOD]), math.prod(shape)))
    if isinstance(argument, Buffer) and argument.contents:
        other = _buffer(parse_type(text), shape, 0, 0)
        return other and replace(
            argument,
            contents=_tiled(argument.contents, len(other.contents)),
            shape=shape,
            strides=other.strides,
            offset=other.offset,
        )
    return None


def filled_with(number: float | None, plain: Argument | None, text: str) -> Argument | None:
    """Return the argument `plain` with `number` in every element, or unchanged if that is None."""
    if number is None or plain is None:
        return plain
    type = parse_type(_POINTEE if isinstance(plain, Buffer) and plain.shape is None else text)
    element = type.element if isinstance(plain, Buffer | Tensor) else type
    scalar = element.scalar
    if scalar.sort not in _NUMBERS or (isinstance(plain, Tensor) and element.shape):
        return plain
    is_float = scalar.sort is Sort.FLOAT
    value = round_float(float(number), scalar) if is_float else int(number) % (1 << scalar.width)
    if isinstance(plain, Buffer):
        piece, size = bytes_of(value, scalar), len(plain.contents)
        is_small = size <= SMALL_BUFFER_BYTES
        return replace(plain, contents=piece * (size // len(piece))) if is_small else plain
    if isinstance(plain, Tensor):
        return Tensor(plain.shape, repeated((value,), len(plain.cells)))
    return nested([value] * len(flat(plain)), type.shape) if isinstance(plain, tuple) else value


def literals_of(argument: Buffer | Tensor, text: str, most: int) -> list[str]:
    """Return the texts of the first `most` numbers of an argument, in row-major order."""
    type = parse_type(_POINTEE if argument.shape is None else text)
    scalar, numbers = scalars(type.element)[0], numbers_of(argument, text, most)
    return [literal(n, scalar) if isinstance(n, int) else str(n) for n in numbers]


def numbers_of(argument: Argument, text: str, most: int = _MOST_DRAWN) -> list[int | float]:
    """Return the first numbers of an argument. By default, those after them only repeat them."""
    if isinstance(argument, Buffer):
        return _held(argument, parse_type(_POINTEE if argument.shape is None else text), most)
    return flat(tuple(argument.cells[:most]) if isinstance(argument, Tensor) else argument)[:most]


def _held(argument: Buffer, type: Type, most: int) -> list[int | float]:
    shape, scalar = (
        type.shape if argument.shape is None else argument.shape,
        scalars(type.element)[0],
    )
    size, lanes = len(bytes_of(0, scalar)), len(scalars(type.element))
    strides = argument.strides or strides_of(shape)
    starts = (argument.offset + sum(map(mul, point, strides)) for point in points(shape))
    offsets = ((start * lanes + lane) * size for start in starts for lane in range(lanes))
    pieces = (argument.contents[at : at + size] for at in islice(offsets, most))
    if scalar.sort is Sort.FLOAT:
        return [unpack(piece, scalar) for piece in pieces]
    return [int.from_bytes(piece, "little") for piece in pieces]


def _scalar(type: Type, rng: random.Random, number: int, *, is_mixed: bool = True) -> int | float:
    """Return a random scalar for argument set `number`.

    The sets take turns to have mostly small, boundary or arbitrary values, and the last is all
    zeros.
    """
    if number == ALL_ZEROS:
        return round_float(0.0, type) if type.sort is Sort.FLOAT else 0
    style = number % 3 if rng.random() < 0.8 or not (number and is_mixed) else rng.randrange(3)
    if type.sort is Sort.FLOAT:
        # Eighths add exactly and have ties to round. Other fractions show each rounding.
        fraction = rng.randint(-999, 999) / (8 if number % 2 else rng.uniform(400, 800))
        return round_float((float(rng.randint(1, 7)), rng.choice(_FLOATS), fraction)[style], type)
    half = 1 << (type.width - 1)
    boundaries = (0, 0, 1, -1, -half, half - 1, 1 - half, half // 2, 2**32, 2**32 + 1, 2**16, 255)
    options = (rng.randint(1, 7), rng.choice(boundaries), rng.getrandbits(type.width))
    return options[style] % (2 * half)


def _element(type: Type, rng: random.Random, number: int) -> Any:
    """Return a random element of a buffer or a tensor for argument set `number`.

    A third of the sets have only small whole numbers, which serve as indices and add exactly. In
    another third all floats are ordinary fractions, since one NaN would spoil a whole sum.
    """
    if type.members:
        return tuple(_element(part, rng, number) for part in scalars(type))
    if number % 3:
        return _scalar(type, rng, number, is_mixed=number % 3 == 1 or type.sort is Sort.INTEGER)
    most = 1 if type.sort is Sort.FLOAT and type.width <= 16 and number % 4 == 3 else 7
    small = rng.randint(-most if number % 2 else 1, most)
    return round_float(float(small), type) if type.sort is Sort.FLOAT else small % (1 << type.width)


def _placement(type: Type, shape: Shape, *, has_gaps: bool) -> tuple[Shape, int] | None:
    """Return strides and an offset that fit the memref type without overlap, or None if none do."""
    stated = stated_strides(type.layout) if type.layout else (list(strides_of(shape)), 0)
    if stated is None:
        return None
    strides, offset = list(stated[0]), 3 * has_gaps if stated[1] is None else stated[1]
    span = 1
    for axis in sorted(range(len(shape)), key=lambda a: (strides[a] is None, strides[a] or 0, -a)):
        stride = strides[axis]
        strides[axis] = stride = span + has_gaps if stride is None else stride
        if (stride < span and shape[axis] > 1) or min(stride, offset) < 0:
            return None
        span += stride * max(shape[axis] - 1, 0)
    return tuple(stride or 0 for stride in strides), offset


def _buffer(type: Type, shape: Shape, position: int, number: int) -> Buffer | None:
    scalar, placed = number_in(type.element), _placement(type, shape, has_gaps=number % 2 == 1)
    if scalar is None or placed is None or not (layout := layout_of(scalar)):
        return None
    strides, offset = placed
    last = offset + sum(stride * (extent - 1) for stride, extent in zip(strides, shape))  # noqa: B905
    count = (last + 1) * all(shape) * (layout_of(type.element) or layout).stride // layout.stride
    if count * layout.stride > _LARGEST_BUFFER_BYTES:
        return None
    is_small = count * layout.stride <= SMALL_BUFFER_BYTES
    contents = (
        _contents(scalar, count, position, number)
        if is_small
        else _repeating(scalar, count, position, number % 6)
    )
    return Buffer(contents, shape, strides=strides if type.layout else None, offset=offset)


def _contents(scalar: Type, count: int, position: int, number: int) -> bytes:
    rng = _rng(position, number)
    numbers = (_element(scalar, rng, number) for _ in range(min(count, _MOST_DRAWN)))
    drawn = b"".join(bytes_of(one, scalar) for one in numbers)
    size = len(bytes_of(0, scalar))
    return drawn if count <= _MOST_DRAWN else _tiled(drawn[: _PERIOD * size], count * size)


@lru_cache(maxsize=64)
def _repeating(scalar: Type, count: int, position: int, number: int) -> bytes:
    piece = _contents(scalar, _PERIOD, position, number)
    return _tiled(piece, len(piece) // _PERIOD * count)


def _tiled(piece: bytes, size: int) -> bytes:
    return (piece * (size // len(piece) + 1))[:size]


def bytes_of(number: float, scalar: Type) -> bytes:
    if scalar.sort is Sort.FLOAT:
        return pack(number, scalar)
    return int(number).to_bytes((layout_of(scalar) or Layout(1, 1)).stride, "little")
