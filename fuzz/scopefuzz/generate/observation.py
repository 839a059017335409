"""Making values visible from outside, so that a wrong one shows and a pass must keep them."""

from __future__ import annotations

from scopecheck.ir import Value
from scopefuzz.generate import accumulators, ops, symbols, values, vectors
from scopefuzz.generate.builder import Builder, Statement

_ARGUMENTS_PER_CALL = 3


def observe(g: Builder, shown: list[Value]) -> None:
    scalars = [vectors.extract(g, v) if v.type.startswith("vector") else v for v in shown]
    for start in range(0, len(scalars), _ARGUMENTS_PER_CALL):
        symbols.call_external(g, "observe", scalars[start : start + _ARGUMENTS_PER_CALL])


def observe_unused(g: Builder) -> None:
    """Before a scope ends, observe most of what nothing uses. The rest is there to be erased."""
    unused = [v for v in g.scope.fresh if v not in g.used and g.choices.chance(0.85)]
    g.scope.fresh.clear()
    if "declarations" in g.features and not g.place.variance:
        observe(g, unused)
    elif g.scope.accumulators and accumulators.usable(g):
        trusted = [v for v in unused if values.is_integer(v.type) and v not in g.scope.fragile]
        for value in trusted[-2:]:
            accumulators.contribute(g, value)


def digest(g: Builder, type: str, *, always: bool = False) -> Value:
    """A value of `type` that depends on the unused integers of this scope.

    Where declared functions can show them, they are left to those, unless `always` is given.
    """
    result = values.value(g, type)
    if values.is_integer(type) and (always or "declarations" not in g.features):
        for value in list(g.scope.fresh):
            trusted = value in g.scope.values.get(value.type, ())
            if trusted and value not in g.used and values.is_integer(value.type):
                result = ops.binary(g, "xori", result, ops.convert(g, value, type, signed=False))
    return result


def body(g: Builder, low: int, high: int) -> None:
    g.statements(low, high)
    observe_unused(g)


def ask(g: Builder) -> None:
    """A value that no analysis can know."""
    argument = values.variable(g, g.choices.pick(g.integer_types))
    g.scope.define(symbols.call_external(g, "ask", [argument], [values.wide_type(g)])[0])


STATEMENTS = (Statement(ask, 1, ("declarations",), lambda g: not g.place.variance),)
