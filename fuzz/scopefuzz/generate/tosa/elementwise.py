"""tosa's elementwise ops, with broadcasting, and its casts."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from scopecheck.ir import Value, attributes
from scopecheck.ir.types import DYNAMIC, parse_type
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.tensor import tensors
from scopefuzz.generate.tensor.tensors import element_of, shape_of
from scopefuzz.generate.tosa import operands
from scopefuzz.generate.tosa.operands import FLOAT, INTEGERS, emit, nan_mode, one, zero_point

_WIDE, _NUMBERS = ("i32", FLOAT), (*INTEGERS, FLOAT)
_DOMAINS = {
    **dict.fromkeys(("exp", "tanh", "sigmoid", "erf", "sin", "cos"), (-3, 3)),
    **dict.fromkeys(("log", "reciprocal", "rsqrt", "pow"), (0.25, 6)),
}
_UNARY = {
    **dict.fromkeys(("ceil", "floor"), (FLOAT,)),
    "abs": _WIDE,
    "clz": ("i32",),
    "bitwise_not": INTEGERS,
    "logical_not": ("i1",),
}
_COMPARISONS = ("equal", "greater", "greater_equal")
_SHIFTS = ("logical_left_shift", "logical_right_shift", "arithmetic_right_shift")
_BINARY = {
    **dict.fromkeys(("add", "sub", "maximum", "minimum", *_COMPARISONS), _WIDE),
    **dict.fromkeys(("bitwise_and", "bitwise_or", "bitwise_xor", *_SHIFTS), INTEGERS),
    **dict.fromkeys(("logical_and", "logical_or", "logical_xor"), ("i1",)),
    "intdiv": ("i32",),
    "mul": _NUMBERS,
}
_COMMON = ("add", "add", "sub", "mul", "mul", "mul")
_CASTS = {
    "i1": INTEGERS,
    **{source: tuple(n for n in ("i1", *_NUMBERS) if n != source) for source in INTEGERS},
    FLOAT: (*INTEGERS, "f16"),
    "f16": _NUMBERS,
}


def _draw(g: Builder, table: dict[str, tuple[str, ...]], *more: str) -> str:
    return g.choices.pick([name for name in (*table, *more) if operands.allowed(g, table[name])])


def unary(g: Builder) -> None:
    source = operands.some(g, _UNARY[name := _draw(g, _UNARY)])
    for _ in range(g.choices.pick((1, 1, 2))):
        source = emit(g, name, [source], shape_of(g, source))


def _partner(g: Builder, first: Value) -> tuple[list[int], list[int]]:
    """Draw the shape of a second operand that broadcasts with the first, and of their result."""
    shape = shape_of(g, first)
    other = [g.choices.pick((n, n, n, 1) if n > 1 else (1, 1, 2, 3)) for n in shape]
    return other, list(map(max, shape, other))


def binary(g: Builder) -> None:
    left = operands.some(g, _BINARY[name := _draw(g, _BINARY, *_COMMON)])
    (shape, whole), element, settings = _partner(g, left), element_of(left), {}
    if name in (*_SHIFTS, "intdiv"):
        most = parse_type(element).width - 1
        options = (1, 1, 2, -3, 7) if name == "intdiv" else (0, 1, 2, 3, most)
        numbers = [g.choices.pick(options) for _ in range(g.choices.pick((1, prod(shape))))]
        pair = [left, operands.constant(g, shape, element, numbers)]
    elif g.may("tosa-constants", 0.35):  # Folds look for zeros and ones.
        neutral = operands.constant(g, shape, element, [g.choices.pick((0, 0, 1))])
        pair = g.choices.shuffled([left, neutral])
    else:
        pair = g.choices.shuffled([left, operands.of_shape(g, shape, element)])
    pair = [operands.opened(g, tensor) for tensor in pair]
    if name == "mul":
        pair.append(one(g, "i8", g.choices.pick((0, 0, 1, 3)) if element == "i32" else 0))
        element = FLOAT if element == FLOAT else "i32"
    if name in ("maximum", "minimum"):
        settings = nan_mode(g)
    if name == "arithmetic_right_shift":
        settings = {"round": g.choices.pick(("true", "false"))}
    columns = zip(whole, *(parse_type(tensor.type).shape for tensor in pair[:2]), strict=True)
    stated = [DYNAMIC if DYNAMIC in sizes and g.choices.chance(0.7) else n for n, *sizes in columns]
    made = emit(g, name, pair, stated, "i1" if name in _COMPARISONS else element, **settings)
    tensors.known(g, made, whole)


def negate(g: Builder) -> None:
    source = operands.some(g, _NUMBERS)
    for _ in range(g.choices.pick((1, 1, 2))):
        points = [zero_point(g, element_of(source)) for _ in range(2)]
        source = emit(g, "negate", [source, *points], shape_of(g, source))


def _clamped(g: Builder, source: Value, ends: Sequence[float]) -> Value:
    low, high = (attributes.typed_literal(end, parse_type(source.type).element) for end in ends)
    return emit(g, "clamp", [source], shape_of(g, source), min_val=low, max_val=high, **nan_mode(g))


def clamp(g: Builder) -> None:
    source = operands.some(g, ("i8", "i16", FLOAT))
    for _ in range(g.choices.pick((1, 2))):
        ends = sorted(g.choices.pick((-128, -4, 0, 0, 3, 6, 127)) for _ in range(2))
        source = _clamped(g, source, ends)


def function(g: Builder) -> None:
    """Emit an inexact function, of operands for which the specification bounds its error."""
    name, source = g.choices.pick(list(_DOMAINS)), operands.some(g, (FLOAT,))
    shape = shape_of(g, source)
    others = [operands.of_shape(g, shape, FLOAT)] if name == "pow" else []
    within = [_clamped(g, tensor, _DOMAINS[name]) for tensor in (source, *others)]
    operands.finish(g, emit(g, name, within, shape))


def select(g: Builder) -> None:
    condition = operands.some(g, ("i1",))
    element = g.choices.pick(operands.allowed(g, ("i1", *_NUMBERS)))
    other, whole = _partner(g, condition)
    choices = [operands.of_shape(g, shape, element) for shape in (other, shape_of(g, condition))]
    emit(g, "select", [condition, *g.choices.shuffled(choices)], whole, element)


def cast(g: Builder) -> None:
    source = operands.some(g, ("i1", *_NUMBERS))
    for _ in range(g.choices.pick((1, 2))):
        element = g.choices.pick(operands.allowed(g, _CASTS[element_of(source)]))
        source = emit(g, "cast", [source], shape_of(g, source), element)


def rescale(g: Builder) -> None:
    source, element = operands.some(g, INTEGERS), g.choices.pick(INTEGERS)
    shape, is_wide = shape_of(g, source), g.choices.chance(0.75)
    is_per_channel = g.choices.chance(0.3)
    source = tensors.closed(g, source) if is_per_channel else source
    count, bits = shape[-1] if is_per_channel else 1, 30 if is_wide else 14
    multipliers = [(4 + g.choices.below(4)) << (bits - 2) for _ in range(count)]
    shifts = [bits + g.choices.between(-1, 5) for _ in range(count)]
    mode = "DOUBLE_ROUND" if is_wide and g.choices.chance(0.4) else "SINGLE_ROUND"
    emit(
        g,
        "rescale",
        [
            source,
            operands.constant(g, [count], "i32" if is_wide else "i16", multipliers),
            operands.constant(g, [count], "i8", shifts),
            zero_point(g, element_of(source)),
            zero_point(g, element),
        ],
        shape,
        element,
        scale32=str(is_wide).lower(),
        rounding_mode=f"#tosa.rounding_mode<{mode}>",
        per_channel=str(is_per_channel).lower(),
        input_unsigned="false",
        output_unsigned="false",
    )


STATEMENTS = (
    Statement(unary, 2, ("tosa",)),
    Statement(function, 2, ("tosa", "floats")),
    Statement(binary, 9, ("tosa",)),
    Statement(negate, 1, ("tosa",)),
    Statement(clamp, 1, ("tosa",)),
    Statement(select, 1, ("tosa",)),
    Statement(cast, 6, ("tosa-casts",)),
    Statement(rescale, 4, ("tosa-quantized",)),
)
