"""Emits single ops that exist in both the standard dialects and llvm, drawing the dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import prod

from scopecheck.dialects.arith import ARITH_TO_LLVM
from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Attributes, Block, Value, attributes
from scopecheck.ir.operands import SEGMENTS, set_successor_operands
from scopecheck.ir.types import Sort, Type, parse_type, shaped
from scopefuzz.generate.core.builder import Builder

FLOAT_PREDICATES = 16

_LLVM_FLAGS = {"nsw": "1 : i32", "nuw": "2 : i32", "nsw, nuw": "3 : i32"}
OVERFLOW_FLAGS = tuple(_LLVM_FLAGS)

Edge = tuple[Block, Sequence[Value]]


def _spell(g: Builder, name: str, *types: str) -> str:
    if name in ARITH_TO_LLVM and g.wants_llvm(*types):
        return "llvm." + ARITH_TO_LLVM[name]
    return "arith." + name


@cache
def _value_property(type: str, number: float) -> Attributes:
    return {"value": attributes.typed_literal(number, parse_type(type))}


def constant(g: Builder, type: str, number: float) -> Value:
    # The cache cannot tell 0.0 from -0.0.
    build = _value_property.__wrapped__ if isinstance(number, float) else _value_property
    return g.compute(_spell(g, "constant", type), (), type, build(type, number))


def lanes(g: Builder, type: str, numbers: Sequence[float]) -> Value:
    parsed = parse_type(type)
    dense = attributes.dense([attributes.literal(n, parsed.element) for n in numbers], parsed)
    return g.compute(_spell(g, "constant", type), (), type, {"value": dense})


def counting(g: Builder, type: Type) -> str:
    """Return a dense attribute for a vector or tensor, with distinct elements if possible."""
    first, step = g.choices.between(-9, 40), g.choices.pick((1, 3, 7))
    numbers = (first + step * at for at in range(prod(type.shape)))
    return attributes.dense([attributes.literal(n, type.element) for n in numbers], type)


def alike(type: str, element: str) -> str:
    """Return the type that has the shape of `type` and the element type `element`."""
    parsed = parse_type(type)
    return element if parsed.scalar is parsed else shaped(type[:6], parsed.shape, element)


def binary(g: Builder, name: str, left: Value, right: Value | float, flags: str = "") -> Value:
    """Emit a binary op, given its name in arith such as "addi", in arith or in llvm."""
    if not isinstance(right, Value):
        right = constant(g, left.type, right)
    spelled = _spell(g, name, left.type)
    if not flags:
        return g.compute(spelled, (left, right), left.type)
    text = _LLVM_FLAGS[flags] if spelled.startswith("llvm") else f"#arith.overflow<{flags}>"
    return g.compute(spelled, (left, right), left.type, {"overflowFlags": text})


def unary(g: Builder, name: str, operand: Value, type: str) -> Value:
    return g.compute(_spell(g, name, operand.type, type), (operand,), type)


def compare(g: Builder, predicate: str | int, left: Value, right: Value | int) -> Value:
    """Emit a comparison. An integer predicate is given by name, and a float predicate by number."""
    if not isinstance(right, Value):
        right = constant(g, left.type, right)
    name = "cmpi" if isinstance(predicate, str) else "cmpf"
    number = INTEGER_PREDICATES.index(predicate) if isinstance(predicate, str) else predicate
    type = alike(left.type, "i1")
    return g.compute(
        _spell(g, name, left.type), (left, right), type, {"predicate": f"{number} : i64"}
    )


def select(g: Builder, condition: Value, chosen: Value, otherwise: Value) -> Value:
    return g.compute(_spell(g, "select", chosen.type), (condition, chosen, otherwise), chosen.type)


def convert(g: Builder, value: Value, type: str, *, signed: bool) -> Value:
    """Emit a cast of `value` to another element type. From float to integer it may give poison."""
    source, target = parse_type(value.type), parse_type(type)
    if source is target:
        return value
    sign = "s" if signed else "u"
    source, target = source.scalar, target.scalar
    if source.sort is Sort.FLOAT and target.sort is Sort.FLOAT:
        name = "extf" if source.width < target.width else "truncf"
    elif "index" in (source.text, target.text):
        if Sort.FLOAT in (source.sort, target.sort):
            return convert(
                g, convert(g, value, alike(type, "i64"), signed=signed), type, signed=signed
            )
        name = "index_cast" if signed else "index_castui"
    elif source.sort is not target.sort:
        name = f"fpto{sign}i" if source.sort is Sort.FLOAT else f"{sign}itofp"
    else:
        name = f"ext{sign}i" if source.width < target.width else "trunci"
    return unary(g, name, value, type)


def _branch_dialect(g: Builder, edges: Sequence[Edge], *types: str) -> str:
    passed = [value.type for _, values in edges for value in values]
    return "llvm" if g.wants_llvm(*types, *passed) else "cf"


def jump(g: Builder, target: Block, passed: Sequence[Value] = ()) -> None:
    g.emit(_branch_dialect(g, [(target, passed)]) + ".br", passed, successors=[target])


def branch(g: Builder, condition: Value, taken: Edge, otherwise: Edge) -> None:
    g.emit(
        _branch_dialect(g, [taken, otherwise]) + ".cond_br",
        [condition, *taken[1], *otherwise[1]],
        properties={SEGMENTS: attributes.array([1, len(taken[1]), len(otherwise[1])])},
        successors=[taken[0], otherwise[0]],
    )


def switch(g: Builder, selector: Value, cases: Sequence[int], edges: Sequence[Edge]) -> None:
    """Emit a `cf.switch` or `llvm.switch`.

    The first edge is the default, and the rest are cases.
    """
    listed = str(cases[0]) if len(cases) == 1 else str(list(cases))
    op = g.emit(
        _branch_dialect(g, edges) + ".switch",
        [selector],
        properties={"case_values": f"dense<{listed}> : vector<{len(cases)}x{selector.type}>"},
        successors=[block for block, _ in edges],
    )
    set_successor_operands(op, [passed for _, passed in edges])
    g.used.update(op.operands)
