"""Passes values to external functions, so that a wrong value shows and passes must keep it."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from scopecheck.ir import Value
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.core import ops, symbols, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.omp import accumulators
from scopefuzz.generate.vector import vectors

_ARGUMENTS_PER_CALL = 3
_LANES_SHOWN = 3


def _scalars_of(g: Builder, value: Value) -> list[Value]:
    """Return the scalars to observe in place of a value, such as some lanes of a vector.

    A tensor gives none, because its elements are observed here at once.
    """
    type = parse_type(value.type)
    if type.sort is Sort.TENSOR:
        show_array(g, value, g.shapes.get(value, type.shape))
        return []
    if type.sort is Sort.VECTOR and not type.shape:
        return [
            g.compute(
                "vector.extract", [value], type.element.text, {"static_position": "array<i64>"}
            )
        ]
    if type.sort is Sort.VECTOR:
        count = min(prod(type.shape), _LANES_SHOWN)
        return [part for _ in range(count) for part in _scalars_of(g, vectors.extract(g, value))]
    if value.type == "i64" and "narrow-interface" in g.features:
        halves = (value, ops.binary(g, "shrui", value, 32))
        return [ops.unary(g, "trunci", half, "i32") for half in halves]
    return [value]


def show_array(g: Builder, array: Value, shape: Sequence[int], *indices: Value) -> None:
    """Emit loops that pass every element of a memref or tensor to an external function."""
    rest, type = shape[len(indices) :], parse_type(array.type)
    if not rest:
        name = "tensor.extract" if type.sort is Sort.TENSOR else "memref.load"
        observe(g, [g.compute(name, [array, *indices], type.element.text)])
    elif rest[0] == 1:
        show_array(g, array, shape, *indices, ops.constant(g, "index", 0))
    else:
        bounds = [ops.constant(g, "index", number) for number in (0, rest[0], 1)]
        with g.region(["index"], trips=rest[0]) as region:
            show_array(g, array, shape, *indices, *region.entry.arguments)
            g.emit("scf.yield")
        g.emit("scf.for", bounds, regions=[region])


def observe(g: Builder, shown: list[Value]) -> None:
    """Emit calls that pass the values to external functions, which makes the values observable."""
    scalars = [scalar for value in shown for scalar in _scalars_of(g, value)]
    for start in range(0, len(scalars), _ARGUMENTS_PER_CALL):
        symbols.call_external(g, "observe", scalars[start : start + _ARGUMENTS_PER_CALL])


def observe_unused(g: Builder) -> None:
    """Observe most of the current scope's unused values, before the scope ends.

    The other unused values are left for passes to erase.
    """
    unused = [v for v in g.scope.fresh if v not in g.used and g.choices.chance(0.85)]
    g.scope.fresh.clear()
    if "declarations" in g.features and not g.place.variance:
        observe(g, unused)
        while g.scope.unshown:
            array = g.scope.unshown.pop()
            show_array(g, array.pointer, array.shape)
    elif g.scope.accumulators and accumulators.usable(g):
        trusted = [v for v in unused if values.is_integer(v.type) and v not in g.scope.fragile]
        for value in trusted[-2:]:
            accumulators.contribute(g, value)


def digest(g: Builder, type: str, *, always: bool = False) -> Value:
    """Return a value of `type` into which the unused integers of the current scope are xored.

    If the program can observe those integers through external functions, they are mixed in only
    with `always`.
    """
    result = values.value(g, type)
    if values.is_integer(type) and (always or "declarations" not in g.features):
        for value in list(g.scope.fresh):
            trusted = value in g.scope.values.get(value.type, ())
            if trusted and value not in g.used and values.is_integer(value.type):
                result = ops.binary(g, "xori", result, ops.convert(g, value, type, signed=False))
    return result


def body(g: Builder, low: int, high: int) -> None:
    """Emit from `low` to `high` statements, and observe the values that they leave unused."""
    g.statements(low, high)
    observe_unused(g)


def ask(g: Builder) -> None:
    """Emit a call to an external function, whose result no analysis can know."""
    if "narrow-interface" in g.features:
        return
    argument = values.variable(g, g.choices.pick(g.integer_types))
    g.scope.define(symbols.call_external(g, "ask", [argument], [values.wide_type(g)])[0])


STATEMENTS = (Statement(ask, 1, ("declarations",), lambda g: not g.place.variance),)
