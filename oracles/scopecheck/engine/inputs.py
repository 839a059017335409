"""The arguments that functions are run with.

Input number N depends only on the types of a function's arguments, so `check` on a reproducer
tries the same values that the campaign did.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.layout import layout_of
from scopecheck.ir.symbols import defined_functions, is_public, signature, symbol_name
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type

INPUT_COUNT = 32
_POINTEE = "memref<64xi32>"
"""What a bare pointer gets. Running off its end is undefined behaviour, so inconclusive."""
_DYNAMIC_EXTENT = 8
_MAX_BUFFER_BYTES = 1 << 16
_FLOATS = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, 2.0**100, 2.0**-140, 16777216.0)


@dataclass(frozen=True, slots=True)
class Buffer:
    contents: bytes
    shape: tuple[int, ...] | None
    """None for a bare pointer."""

    def descriptor_integers(self) -> list[int]:
        """A memref's offset, sizes and strides."""
        shape = self.shape or ()
        return [0, *shape, *(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))]


Argument = int | float | Buffer | tuple[int | float, ...]


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    number: int
    types: tuple[str, ...]
    arguments: tuple[Argument, ...]

    def __str__(self) -> str:
        return f"@{self.function}({', '.join(map(_show, self.arguments, self.types))})"


def _show(argument: Argument, type: str) -> str:
    if isinstance(argument, Buffer):
        return "buffer"
    if isinstance(argument, int):
        return attributes.literal(argument, parse_type(type))
    return str(argument)


def entry_points(module: Module) -> list[Op]:
    """@main if there is one, and otherwise each public function."""
    defined = defined_functions(module)
    return [op for op in defined if symbol_name(op) == "main"] or list(filter(is_public, defined))


def calls_for(function: Op, numbers: Iterable[int]) -> list[Call]:
    """Empty if an argument has a type that no value can be made for."""
    types = signature(function)[0]
    name, calls = symbol_name(function), []
    for number in numbers:
        drawn = map(_argument, types, range(len(types)), repeat(number))
        arguments = tuple([argument for argument in drawn if argument is not None])
        if len(arguments) != len(types):
            return []
        calls.append(Call(name, number, types, arguments))
        if not types:
            break
    return calls


@lru_cache(maxsize=1 << 13)
def _argument(text: str, position: int, number: int) -> Argument | None:
    type = parse_type(text)
    dice = random.Random(position * INPUT_COUNT + number)
    if type.sort in (Sort.INTEGER, Sort.FLOAT):
        return _scalar(type, dice, number)
    if type.sort is Sort.VECTOR and type.element.sort in (Sort.INTEGER, Sort.FLOAT):
        return tuple(_scalar(type.element, dice, number) for _ in range(type.shape[0]))
    if type.sort is Sort.POINTER:
        buffer = _buffer(parse_type(_POINTEE), dice)
        return buffer and Buffer(buffer.contents, None)
    return _buffer(type, dice) if type.sort is Sort.MEMREF else None


def _scalar(type: Type, dice: random.Random, number: int) -> int | float:
    """In turn: small values, boundaries, anything. The last input is all zeros."""
    if number == INPUT_COUNT - 1:
        return 0.0 if type.sort is Sort.FLOAT else 0
    style = number % 3 if dice.random() < 0.8 or number == 0 else dice.randrange(3)
    if type.sort is Sort.FLOAT:
        real = (float(dice.randint(1, 7)), dice.choice(_FLOATS), dice.randint(-999, 999) / 8)[style]
        return real if type.width > 16 or not 2.0**-14 < abs(real) < 2.0**15 else float(style)
    half = 1 << (type.width - 1)
    boundaries = (0, 0, 1, -1, -half, half - 1, 1 - half, half // 2, 2**32, 2**32 + 1, 2**16, 255)
    options = (dice.randint(1, 7), dice.choice(boundaries), dice.getrandbits(type.width))
    return options[style] % (2 * half)


def _buffer(type: Type, dice: random.Random) -> Buffer | None:
    shape = tuple(_DYNAMIC_EXTENT if extent == DYNAMIC else extent for extent in type.shape)
    scalar = type.element.scalar
    layout = layout_of(scalar) if scalar.sort in (Sort.INTEGER, Sort.FLOAT) else None
    count = math.prod(shape) * math.prod(type.element.shape)
    if layout is None or count * layout.stride > _MAX_BUFFER_BYTES:
        return None
    numbers = [dice.randint(1, 7) % (1 << scalar.width) for _ in range(count)]
    if scalar.sort is Sort.FLOAT:
        return Buffer(b"".join(map(attributes.FLOAT_FORMATS[scalar.width].pack, numbers)), shape)
    return Buffer(b"".join(n.to_bytes(layout.stride, "little") for n in numbers), shape)
