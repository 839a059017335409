"""Ops on complex numbers, whose parts are observed at the end."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.ir import Value, attributes
from scopecheck.ir.types import parse_type
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement

_EXACT = {"add": 2, "sub": 2, "neg": 1, "conj": 1}
_ARITHMETIC = {"mul": 2, "div": 2, "abs": 1}
_FUNCTIONS = "exp log sqrt rsqrt sin cos tan tanh expm1 log1p sign angle"
_PARTS = (0.0, 0.0, 1.0, -1.0, -0.0, 2.0, 0.5, -3.25)
_NEUTRAL = ((0.0, 0.0), (0.0, 0.0), (1.0, 0.0))
"""Zero and one, the constants that folds look for."""


def _element(g: Builder) -> str:
    return "f64" if "f64" in g.value_types else "f32"


def _create(g: Builder, parts: Sequence[Value]) -> Value:
    return g.compute("complex.create", parts, f"complex<{parts[0].type}>")


def _any_number(g: Builder, element: str) -> Value:
    if g.choices.chance(0.6):
        return _create(g, [values.value(g, element) for _ in "ri"])
    is_neutral = g.choices.chance(0.5)
    numbers = g.choices.pick(_NEUTRAL) if is_neutral else [g.choices.pick(_PARTS) for _ in "ri"]
    parts = (attributes.typed_literal(number, parse_type(element)) for number in numbers)
    value = f"[{', '.join(parts)}]".replace(" : f64", "")  # As MLIR prints it.
    return g.compute("complex.constant", (), f"complex<{element}>", {"value": value})


def _tame_part(g: Builder, element: str) -> Value:
    """Return a small odd number, so that the point lies on no axis and no branch cut."""
    even = ops.binary(g, "muli", values.below(g, values.wide_type(g), 4), 2)
    return ops.convert(g, ops.binary(g, "subi", even, 3), element, signed=True)


def _parts(g: Builder, number: Value, element: str) -> list[Value]:
    return [g.compute(f"complex.{name}", [number], element) for name in ("re", "im")]


def chain(g: Builder) -> None:
    """Emit a few exact ops on any numbers, often on the same ones."""
    element = _element(g)
    numbers = [_any_number(g, element) for _ in range(g.choices.between(1, 3))]
    for _ in range(g.choices.between(1, 4)):
        name, count = g.choices.pick(list(_EXACT.items()))
        operands = [numbers[-1], *(g.choices.pick(numbers) for _ in range(count - 1))]
        numbers.append(g.compute(f"complex.{name}", g.choices.shuffled(operands), numbers[0].type))
    if g.choices.chance(0.15):
        name = g.choices.pick(("complex.eq", "complex.neq"))
        g.scope.define(g.compute(name, [numbers[-1], g.choices.pick(numbers)], "i1"))
    else:
        g.scope.fresh += _parts(g, numbers[-1], element)


def inexact(g: Builder) -> None:
    """Emit one op whose result is only near its true value. Nothing computes with that."""
    element, options = _element(g), _ARITHMETIC
    if g.may("complex-functions", 0.8):
        options = {**dict.fromkeys(_FUNCTIONS.split(), 1), "pow": 2}
    name, count = g.choices.pick(list(options.items()))
    operands = [_create(g, [_tame_part(g, element) for _ in "ri"]) for _ in range(count)]
    is_real = name in ("abs", "angle")
    result = g.compute(f"complex.{name}", operands, element if is_real else operands[0].type)
    g.scope.fresh += [result] if is_real else _parts(g, result, element)


STATEMENTS = (
    Statement(chain, 70, ("complex-numbers",)),
    Statement(inexact, 50, ("complex-numbers",)),
)
