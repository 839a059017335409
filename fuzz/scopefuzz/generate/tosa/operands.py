"""The tensors that tosa's ops take and give."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from scopecheck.ir import Value, attributes
from scopecheck.ir.types import DYNAMIC, parse_type, shaped
from scopefuzz.generate.core import values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.tensor import graphs, tensors
from scopefuzz.generate.tensor.tensors import element_of, shape_of

FLOAT = "f32"
INTEGERS = ("i8", "i16", "i32")


def allowed(g: Builder, elements: Sequence[str]) -> list[str]:
    """Return those of the element types that the program may have. Floats are more likely."""
    floats = [FLOAT] * 3 if "floats" in g.features and FLOAT in elements else []
    return [*floats, *(element for element in elements if element != FLOAT)]


def constant(g: Builder, shape: Sequence[int], element: str, numbers: Sequence[float]) -> Value:
    type = parse_type(shaped("tensor", shape, element))
    dense = attributes.dense([attributes.literal(n, type.element) for n in numbers], type)
    return g.compute("tosa.const", (), type.text, {"values": dense})


def one(g: Builder, element: str, number: float) -> Value:
    return constant(g, [1], element, [number])


def number(g: Builder, element: str) -> float:
    """Draw an element. A float is small, so that sums of such are exact in any order."""
    return g.choices.between(-12, 12) / 4 if element == FLOAT else values.number(g, element)


def zero_point(g: Builder, element: str) -> Value:
    """Return a zero point, which may be other than zero only for i8."""
    is_drawn = element == "i8" and g.may("tosa-quantized", 0.7)
    return one(g, element, g.choices.pick((-128, -3, 1, 5, 127)) if is_drawn else 0)


def shape_constant(g: Builder, numbers: Sequence[int]) -> Value:
    dense = attributes.dense_row(numbers, "index")
    return g.compute("tosa.const_shape", (), f"!tosa.shape<{len(numbers)}>", {"values": dense})


def _new(g: Builder, shape: Sequence[int], element: str) -> Value:
    if not g.may("tosa-constants", 0.4):
        return graphs.argument(g, shaped("tensor", shape, element))
    if g.choices.chance(0.6):
        return constant(g, shape, element, [g.choices.pick((0, 0, 1, number(g, element)))])
    return constant(g, shape, element, [g.choices.between(-9, 9) for _ in range(prod(shape))])


def _made(g: Builder) -> list[Value]:
    ranked = (v for v in g.scope.fresh if "*" not in v.type and v not in g.scope.fragile)
    return [v for v in ranked if prod(shape_of(g, v)) <= graphs.MOST_CELLS // 4]


def of_shape(g: Builder, shape: Sequence[int], element: str) -> Value:
    alike = [v for v in _made(g) if (shape_of(g, v), element_of(v)) == (tuple(shape), element)]
    return g.choices.pick(alike) if alike and g.choices.chance(0.5) else _new(g, shape, element)


def some(g: Builder, elements: Sequence[str], ranks: range = range(1, 5)) -> Value:
    """Return a tensor with one of these element types and ranks: mostly the last result."""
    options = [v for v in _made(g) if element_of(v) in elements and len(shape_of(g, v)) in ranks]
    if options and g.choices.chance(0.9):
        return options[-1] if g.choices.chance(0.7) else g.choices.pick(options)
    rank = g.choices.pick(ranks)
    shape = [g.choices.pick((1, 2, 3, 4) if rank < 3 else (1, 2, 2, 3)) for _ in range(rank)]
    return _new(g, shape, g.choices.pick(allowed(g, elements)))


def opened(g: Builder, tensor: Value) -> Value:
    """Return the tensor, sometimes through a cast that hides some of its sizes.

    A constant keeps its sizes, as it does in real graphs.
    """
    is_constant = tensor.definer is not None and tensor.definer.name == "tosa.const"
    if is_constant or not g.may("tosa-open-shapes", 0.7):
        return tensor
    return tensors.stating(g, tensor, [g.choices.pick((n, DYNAMIC)) for n in shape_of(g, tensor)])


def perhaps_unranked(g: Builder, result: Value) -> None:
    """Let a new result at times have no rank, as before shapes are inferred. No op then uses it."""
    if g.may("tosa-unranked", 0.5):
        result.type = f"tensor<*x{element_of(result)}>"


def finish(g: Builder, result: Value) -> None:
    """Keep other ops from using a result that is only near its true value."""
    g.scope.fragile += (result,)


def nan_mode(g: Builder) -> dict[str, str]:
    return {"nan_mode": f"#tosa.nan_mode<{g.choices.pick(('PROPAGATE', 'PROPAGATE', 'IGNORE'))}>"}


def emit(
    g: Builder,
    name: str,
    operands: Sequence[Value],
    shape: Sequence[int],
    element: str = "",
    **properties: str,
) -> Value:
    """Emit an op whose result has this shape, and by default its first operand's elements."""
    type = shaped("tensor", shape, element or element_of(operands[0]))
    made = g.compute(f"tosa.{name}", operands, type, properties)
    return g.scope.define(made)
