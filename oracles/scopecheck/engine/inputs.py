"""The arguments that functions are run with.

Input number N depends only on the types of a function's arguments, so `check` on a reproducer
tries the same values that the campaign did. Further inputs are made from the program's constants.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from scopecheck.engine.arrays import Tensor, flat
from scopecheck.engine.stubs import Declarations
from scopecheck.engine.values import Stop, parse_constant
from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.floats import pack, round_float
from scopecheck.ir.layout import Layout, layout_of
from scopecheck.ir.opdef import Contract
from scopecheck.ir.symbols import (
    argument_contracts,
    defined_functions,
    is_declaration,
    is_public,
    public_scopes,
    signature,
    symbol_name,
    symbols_named_by,
)
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type, strides_of

INPUT_COUNT = 32
FROM_CONSTANTS = INPUT_COUNT
"""As an input's number, it stands for all the further inputs that a program's constants suggest."""
ALL_INPUTS = range(FROM_CONSTANTS + 1)
MAX_ALIGNMENT = 4096
_MOST_CONSTANTS = 48
_MIXED = 6
"""So few that two arguments often get the pair of values that the program tests for."""
_POINTEE = "memref<64xi32>"
"""What a bare pointer gets. Running off its end is undefined behaviour, so inconclusive."""
_DYNAMIC_EXTENT = 8
_NUMBERS = (Sort.INTEGER, Sort.FLOAT)
_MAX_BUFFER_BYTES = 1 << 16
_FLOATS = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, 2.0**100, 2.0**-140, 16777216.0)


@dataclass(frozen=True, slots=True)
class Buffer:
    contents: bytes
    shape: tuple[int, ...] | None
    """None for a bare pointer."""
    alignment: int = 64
    is_read_only: bool = False

    def descriptor_integers(self) -> list[int]:
        """A memref's offset, sizes and strides."""
        shape = self.shape or ()
        return [0, *shape, *strides_of(shape)]


Argument = int | float | Buffer | tuple[int | float, ...]


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    number: int
    types: tuple[str, ...]
    arguments: tuple[Argument, ...]
    result_types: tuple[str, ...] = ()
    declared: Declarations | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"@{self.function}({', '.join(map(_show, self.arguments, self.types))})"


def _show(argument: Argument, type: str) -> str:
    if isinstance(argument, Buffer):
        return "buffer"
    if isinstance(argument, int):
        return attributes.literal(argument, parse_type(type))
    return str(argument)


def entry_points(module: Module, *, all_of_them: bool = False) -> dict[str, Op]:
    """By their full names. In each module its public functions, or only @main if it has one."""
    found: dict[str, Op] = {}
    for prefix, scope in public_scopes(module).items():
        defined = defined_functions(scope)
        main = [op for op in defined if symbol_name(op) == "main"]
        public = list(filter(is_public, defined))
        if main and all_of_them:
            called = {name for op in scope.op.walk() for name in symbols_named_by(op)}
            main += [op for op in public if symbol_name(op) not in called]
        found |= {prefix + symbol_name(op): op for op in main or public}
    return found


def calls_of(module: Module, numbers: Sequence[int]) -> dict[str, list[Call]]:
    """For each entry point. Empty if an argument has a type that no value can be made for."""
    declared = {
        symbol_name(op): signature(op)[0]
        for scope in public_scopes(module).values()
        for op in scope.body.ops
        if op.opdef.is_function and is_declaration(op)
    }
    goes_further = FROM_CONSTANTS in numbers
    constants = _constants_of(module) if goes_further else ()
    return {
        name: calls_for(function, numbers, name, declared, constants)
        for name, function in entry_points(module, all_of_them=goes_further).items()
    }


def calls_for(
    function: Op,
    numbers: Iterable[int],
    name: str = "",
    declared: Declarations | None = None,
    constants: Sequence[float] = (),
) -> list[Call]:
    (types, results), contracts, calls = signature(function), argument_contracts(function), []
    for number, drawn in _argument_lists(types, numbers, constants):
        arguments = [argument for argument in drawn if argument is not None]
        if len(arguments) != len(types):
            return []
        for at, contract in contracts.items():
            arguments[at] = _conforming(arguments[at], contract, parse_type(types[at]))
        calls.append(
            Call(name or symbol_name(function), number, types, tuple(arguments), results, declared)
        )
        if not types:
            break
    return calls


def _argument_lists(
    types: Sequence[str], numbers: Iterable[int], constants: Sequence[float]
) -> Iterator[tuple[int, list[Argument | None]]]:
    for number in numbers:
        if number != FROM_CONSTANTS:
            yield number, [_argument(type, at, number) for at, type in enumerate(types)]
            continue
        # First each constant in every argument, and then as many mixes of them.
        for turn in range(len(constants) * min(len(types), 2)):
            dice = random.Random(turn)
            mixed: list[float | None] = [*constants[:_MIXED], None]
            options = constants[turn : turn + 1] or mixed
            chosen = [dice.choice(options) for _ in types]
            plain = [_argument(type, at, turn % INPUT_COUNT) for at, type in enumerate(types)]
            yield FROM_CONSTANTS + turn, list(map(_filled_with, chosen, plain, types))


def _constants_of(module: Module) -> list[float]:
    """Those that something is compared with come first, each with its neighbours."""
    compared: list[float] = []
    others: list[float] = []
    for op in module.op.walk():
        with suppress(ValueError):
            compared += attributes.integers(op.get("case_values") or op.get("cases"))
        is_test = op.opdef.is_pure and any(v.type.endswith(("i1", "i1>")) for v in op.results)
        for definer in (value.definer for value in op.operands):
            if definer and definer.opdef.is_constant:
                with suppress(Stop, ValueError):
                    value = parse_constant(
                        definer.get("value"), type := parse_type(definer.result.type)
                    )
                    lanes = value.cells if isinstance(value, Tensor) else flat(value)
                    width = type.scalar.width
                    (compared if is_test else others).extend(
                        attributes.signed(n, width) if isinstance(n, int) else n for n in lanes
                    )
    near = (number + step for step in (1, -1) for number in compared)
    unusual = (n for n in (*compared, *near, *others) if math.isfinite(n) and n not in (0, 1))
    return list(dict.fromkeys(unusual))[:_MOST_CONSTANTS]


def _filled_with(number: float | None, plain: Argument | None, text: str) -> Argument | None:
    """Like `plain`, with the number in each of its places."""
    if number is None or plain is None:
        return plain
    type = parse_type(_POINTEE if isinstance(plain, Buffer) and plain.shape is None else text)
    scalar = (type.element if isinstance(plain, Buffer) else type).scalar
    is_float = scalar.sort is Sort.FLOAT
    value = round_float(number, scalar) if is_float else int(number) % (1 << scalar.width)
    if isinstance(plain, Buffer):
        element = _bytes_of(value, scalar)
        return replace(plain, contents=element * (len(plain.contents) // len(element)))
    return (value,) * len(plain) if isinstance(plain, tuple) else value


def _conforming(argument: Argument, contract: Contract, type: Type) -> Argument:
    """A caller must keep to the attributes of the arguments."""
    if isinstance(argument, Buffer):
        copied = layout_of(parse_type(contract.copied_type))
        size = min(max(contract.readable_bytes, copied.stride if copied else 0), _MAX_BUFFER_BYTES)
        return replace(
            argument,
            contents=argument.contents.ljust(size, b"\1"),
            alignment=min(max(contract.alignment, argument.alignment), MAX_ALIGNMENT),
            is_read_only=contract.is_read_only,
        )
    if isinstance(argument, tuple):
        return tuple(_in_range(lane, contract, type.scalar.width) for lane in argument)
    return _in_range(argument, contract, type.width)


def _in_range(value: float, contract: Contract, width: int) -> float:
    if contract.range is None:
        return value
    (first, stop), span = contract.range, 1 << width
    return (first + (value - first) % span % ((stop - first) % span or span)) % span


@lru_cache(maxsize=1 << 13)
def _argument(text: str, position: int, number: int) -> Argument | None:
    type = parse_type(text)
    dice = random.Random(position * INPUT_COUNT + number)
    if type.sort in _NUMBERS:
        return _scalar(type, dice, number)
    if type.sort is Sort.VECTOR and len(type.shape) == 1 and type.element.sort in _NUMBERS:
        return tuple(_scalar(type.element, dice, number) for _ in range(type.shape[0]))
    if type.sort is Sort.POINTER:
        buffer = _buffer(parse_type(_POINTEE), dice)
        return buffer and Buffer(buffer.contents, None)
    return _buffer(type, dice) if type.sort is Sort.MEMREF and not type.layout else None


def _scalar(type: Type, dice: random.Random, number: int) -> int | float:
    """In turn: small values, boundaries, anything. The last input is all zeros."""
    if number == INPUT_COUNT - 1:
        return 0.0 if type.sort is Sort.FLOAT else 0
    style = number % 3 if dice.random() < 0.8 or number == 0 else dice.randrange(3)
    if type.sort is Sort.FLOAT:
        real = (float(dice.randint(1, 7)), dice.choice(_FLOATS), dice.randint(-999, 999) / 8)[style]
        return round_float(real, type)
    half = 1 << (type.width - 1)
    boundaries = (0, 0, 1, -1, -half, half - 1, 1 - half, half // 2, 2**32, 2**32 + 1, 2**16, 255)
    options = (dice.randint(1, 7), dice.choice(boundaries), dice.getrandbits(type.width))
    return options[style] % (2 * half)


def _buffer(type: Type, dice: random.Random) -> Buffer | None:
    shape = tuple(_DYNAMIC_EXTENT if extent == DYNAMIC else extent for extent in type.shape)
    scalar = type.element.scalar
    layout = layout_of(scalar) if scalar.sort in _NUMBERS else None
    count = math.prod(shape) * math.prod(type.element.shape)
    if layout is None or type.element.shape[1:] or count * layout.stride > _MAX_BUFFER_BYTES:
        return None
    numbers = [dice.randint(1, 7) % (1 << scalar.width) for _ in range(count)]
    return Buffer(b"".join(_bytes_of(number, scalar) for number in numbers), shape)


def _bytes_of(number: float, scalar: Type) -> bytes:
    if scalar.sort is Sort.FLOAT:
        return pack(number, scalar)
    return int(number).to_bytes((layout_of(scalar) or Layout(1, 1)).stride, "little")
