"""Chooses the arguments that functions are run with.

Argument set number N depends only on the types of a function's arguments, so `check` on a
reproducer tries the same values that the campaign did. Further sets are made from the program's
constants and shapes.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain

from scopecheck.engine.inputs.arguments import (
    DYNAMIC_EXTENT,
    INPUT_COUNT,
    SMALL_BUFFER_BYTES,
    Argument,
    Buffer,
    Shape,
    argument_for,
    filled_with,
    suits_native_code,
    with_extent,
)
from scopecheck.engine.inputs.stubs import Declarations
from scopecheck.engine.reading import integers_in
from scopecheck.engine.stops import Stop
from scopecheck.engine.values.arrays import Tensor, flat, nested
from scopecheck.engine.values.bits import parse_constant
from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.layout import layout_of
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
from scopecheck.ir.types import DYNAMIC, Type, parse_type

FROM_CONSTANTS = INPUT_COUNT
"""A special argument-set number that stands for all sets made from the program's constants."""
ALL_INPUTS = range(FROM_CONSTANTS + 1)
MAX_ALIGNMENT = 4096
_MOST_CONSTANTS = 48
_MIXED = 6
"""How many of the program's constants one argument set mixes.

With few, two arguments often get a pair of values that the program compares them with.
"""
_SMALL_NUMBERS = ((1,), (0, 1), (0, 1), (0, 1, 2), (1, 2), (0, 1, 2, 4), (0, 1, 1, 8), (1, 4, 8))
"""The pools of small numbers that `index` arguments are drawn from, one for each extra call."""
_MOST_SHAPES = 12
_USUAL_INDEX = 64


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    number: int
    types: tuple[str, ...]
    arguments: tuple[Argument, ...]
    result_types: tuple[str, ...] = ()
    declared: Declarations | None = field(default=None, compare=False)
    unregistered: frozenset[str] = field(default=frozenset(), compare=False)
    """The names of the ops that the compiler has not registered. They are run as external calls."""

    @property
    def suits_native_code(self) -> bool:
        return all(map(suits_native_code, self.arguments))

    @property
    def has_a_huge_index(self) -> bool:
        """Whether an `index` argument is negative or too large for a usual loop bound or size."""
        pairs = zip(self.types, self.arguments, strict=True)
        return any(type == "index" and isinstance(n, int) and n > _USUAL_INDEX for type, n in pairs)

    def __str__(self) -> str:
        return f"@{self.function}({', '.join(map(_show, self.arguments, self.types))})"


def _show(argument: Argument, type: str) -> str:
    if isinstance(argument, Buffer):
        return "buffer"
    if isinstance(argument, Tensor):
        return f"a tensor of the shape {list(argument.shape)}"
    if isinstance(argument, int):
        return attributes.literal(argument, parse_type(type))
    return str(argument)


def entry_points(module: Module, *, all_of_them: bool = False) -> dict[str, Op]:
    """Return the functions to run, by full name: each module's @main, or else its public ones.

    With `all_of_them`, public functions that nothing refers to are included beside @main.
    """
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


def numbers_for(call: Call, module: Module) -> tuple[int, ...]:
    """Return the numbers of the argument sets with which `module` gets the same call as `call`."""
    further = () if call.function in entry_points(module) else (FROM_CONSTANTS,)
    return min(call.number, FROM_CONSTANTS), *further


def calls_of(
    module: Module, numbers: Sequence[int], unregistered: frozenset[str] = frozenset()
) -> dict[str, list[Call]]:
    """Return the calls of each entry point, by its name, for the inputs with these numbers.

    A function has no calls if no value can be made for the type of one of its arguments.
    """
    declared = {
        symbol_name(op): signature(op)[0]
        for scope in public_scopes(module).values()
        for op in scope.body.ops
        if op.opdef.is_function and is_declaration(op)
    }
    goes_further = FROM_CONSTANTS in numbers
    constants = _constants_of(module) if goes_further else ()
    shapes = _shapes_of(module) if goes_further else ()
    return {
        name: calls_for(function, numbers, name, declared, constants, shapes, unregistered)
        for name, function in entry_points(module, all_of_them=goes_further).items()
    }


def calls_for(
    function: Op,
    numbers: Iterable[int],
    name: str = "",
    declared: Declarations | None = None,
    constants: Sequence[float] = (),
    shapes: Sequence[Shape] = (),
    unregistered: frozenset[str] = frozenset(),
) -> list[Call]:
    (types, results), contracts, calls = signature(function), argument_contracts(function), []
    for number, drawn in _argument_lists(types, numbers, constants, shapes):
        arguments = [argument for argument in drawn if argument is not None]
        if len(arguments) != len(types):
            continue
        for at, contract in contracts.items():
            arguments[at] = _conforming(arguments[at], contract, parse_type(types[at]))
        name, given = name or symbol_name(function), tuple(arguments)
        calls.append(Call(name, number, types, given, results, declared, unregistered))
        if not (types or unregistered):
            break
    return calls


def _argument_lists(
    types: Sequence[str],
    numbers: Iterable[int],
    constants: Sequence[float],
    shapes: Sequence[Shape],
) -> Iterator[tuple[int, list[Argument | None]]]:
    for number in numbers:
        if number != FROM_CONSTANTS:
            yield number, [argument_for(type, at, number) for at, type in enumerate(types)]
        else:
            further = chain(_from_constants(types, constants), _small(types, shapes))
            yield from enumerate(further, FROM_CONSTANTS)


def _from_constants(
    types: Sequence[str], constants: Sequence[float]
) -> Iterator[list[Argument | None]]:
    """Yield argument lists: first with one constant in every argument, then with mixes of them."""
    for variant in range(len(constants) * min(len(types), 2)):
        rng = random.Random(variant)
        mixed: list[float | None] = [*constants[:_MIXED], None]
        options = constants[variant : variant + 1] or mixed
        chosen = [rng.choice(options) for _ in types]
        plain = [argument_for(type, at, variant % INPUT_COUNT) for at, type in enumerate(types)]
        yield list(map(filled_with, chosen, plain, types))


def _small(types: Sequence[str], shapes: Sequence[Shape]) -> Iterator[list[Argument | None]]:
    """Yield argument lists with small indices, and with dynamic sizes taken from `shapes`."""
    parsed = list(map(parse_type, types))
    is_open = any(DYNAMIC in type.shape for type in parsed)
    if not (is_open or any(type.scalar.text == "index" for type in parsed)):
        return
    unshaped = [(numbers, None) for numbers in _SMALL_NUMBERS * 2]
    shaped = [(numbers, shape) for shape in shapes if is_open for numbers in ((0, 1), (*shape, 1))]
    for variant, (numbers, shape) in enumerate([*unshaped, *shaped]):
        rng, arguments = random.Random(variant), []
        for at, type in enumerate(parsed):
            fitting = shape and _fitting(type, [shape, *rng.sample(shapes, len(shapes))])
            plain = argument_for(type.text, at, 3 * variant % (INPUT_COUNT - 2), fitting)
            is_index = type.scalar.text == "index"
            arguments.append(
                filled_with(rng.choice(numbers) if is_index else None, plain, type.text)
            )
        yield arguments


def _fitting(type: Type, shapes: Sequence[Shape]) -> Shape | None:
    """Return the first of `shapes` that fits a dynamic type, or else a shape made up to fit it."""
    for shape in shapes if DYNAMIC in type.shape else ():
        pairs = zip(type.shape, shape, strict=False)
        if len(shape) == len(type.shape) and all(ours in (DYNAMIC, n) for ours, n in pairs):
            return shape
    return with_extent(type, shapes[0][-1]) if DYNAMIC in type.shape else None


def _shapes_of(module: Module) -> list[Shape]:
    """Return the shapes of the module's value types, with a default for each dynamic size."""
    values = (value for op in module.op.walk() for value in (*op.results, *op.operands))
    types = map(parse_type, dict.fromkeys(value.type for value in values))
    shapes = (with_extent(type, DYNAMIC_EXTENT) for type in types if type.shape)
    return list(dict.fromkeys(shapes))[:_MOST_SHAPES]


def _constants_of(module: Module) -> list[float]:
    """Return the module's constants to try as arguments, led by those that it compares with."""
    compared: list[float] = []
    others: list[float] = []
    for op in module.op.walk():
        with suppress(Stop):
            compared += integers_in(op, "case_values") or integers_in(op, "cases")
        is_test = op.opdef.is_pure and any(v.type.endswith(("i1", "i1>")) for v in op.results)
        for definer in (value.definer for value in op.operands):
            if definer and definer.opdef.is_constant:
                with suppress(Stop):
                    value = parse_constant(
                        definer.get("value"), type := parse_type(definer.result.type)
                    )
                    lanes = value.cells if isinstance(value, Tensor) else flat(value)
                    width = type.scalar.width
                    (compared if is_test else others).extend(
                        attributes.signed(n, width) if isinstance(n, int) else n
                        for n in dict.fromkeys(lanes)
                        if width or isinstance(n, float)
                    )
    near = (number + step for step in (1, -1) for number in compared)
    unusual = (n for n in (*compared, *near, *others) if math.isfinite(n) and n not in (0, 1))
    return list(dict.fromkeys(unusual))[:_MOST_CONSTANTS]


def _conforming(argument: Argument, contract: Contract, type: Type) -> Argument:
    """Return the argument, adjusted so that it obeys attributes such as `range` and `align`."""
    if isinstance(argument, Buffer):
        copied = layout_of(parse_type(contract.copied_type))
        size = min(max(contract.readable_bytes, copied.stride if copied else 0), SMALL_BUFFER_BYTES)
        return replace(
            argument,
            contents=argument.contents.ljust(size, b"\1"),
            alignment=min(max(contract.alignment, argument.alignment), MAX_ALIGNMENT),
            is_read_only=contract.is_read_only,
        )
    if isinstance(argument, tuple):
        return nested(
            [_in_range(n, contract, type.scalar.width) for n in flat(argument)], type.shape
        )
    return argument if isinstance(argument, Tensor) else _in_range(argument, contract, type.width)


def _in_range(value: float, contract: Contract, width: int) -> float:
    if contract.range is None:
        return value
    (first, stop), span = contract.range, 1 << width
    return (first + (value - first) % span % ((stop - first) % span or span)) % span
