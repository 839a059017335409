"""Affine arithmetic on indices, and an `affine.for` around any statements."""

from __future__ import annotations

from math import prod

from scopecheck.ir import Value, attributes
from scopecheck.ir.operands import SEGMENTS
from scopefuzz.generate.affine import subscripts
from scopefuzz.generate.control import structured
from scopefuzz.generate.control.fuel import MAX_TRIPS
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Index
from scopefuzz.generate.memory import arrays

_WIDEST_SYMBOL = 64


def for_loop(g: Builder) -> None:
    """Emit an `affine.for` around random statements, with a constant or a symbolic upper bound."""
    types = values.some_types(g, 0, 2)
    first, step = g.choices.pick((0, 0, 1, -2, 5)), g.choices.pick((1, 1, 2, 3))
    # Only what the body of a func.func defines is sure to be a valid symbol.
    if g.place.depth == 0 and not g.function.in_llvm and g.choices.chance(0.5):
        symbols = [values.below(g, "index", MAX_TRIPS + 1)]
        # Written as MLIR prints it, or every pass would seem to change the loop.
        scaled = "s0" if step == 1 else f"s0 * {step}"
        offset = f" {'-' if first < 0 else '+'} {abs(first)}" if first else ""
        upper = f"()[s0] -> ({scaled}{offset})"
    else:
        symbols, upper = [], f"() -> ({first + step * g.choices.below(MAX_TRIPS + 1)})"
    initial = values.several(g, types, 0.4)
    with g.region(["index", *types], trips=MAX_TRIPS) as region:
        for argument in region.entry.arguments:
            g.scope.define(argument)
        g.statements(1, 4)
        structured.finish(g, "affine.yield", types)
    properties = arrays.loop_properties(
        f"() -> ({first})", upper, step, (0, len(symbols), len(types))
    )
    loop = g.emit("affine.for", symbols + initial, types, properties, [region])
    structured.define_results(g, loop)


def _indices(g: Builder) -> list[Index]:
    """Return one to three recent indices. With few, an expression has the same one many times."""
    if g.choices.chance(0.7) or not g.scope.indices:
        subscripts.add_symbol(g)
    known = [index for index in g.scope.indices if index.is_affine]
    return known[-g.choices.pick((1, 1, 2, 3)) :]


def arithmetic(g: Builder) -> None:
    """Emit a few of `affine.apply`, `min` and `max`, on the same indices."""
    indices = _indices(g)
    for _ in range(g.choices.between(1, 5)):
        _evaluate(g, g.choices.pick(("apply", "apply", "apply", "min", "max")), indices)


def _evaluate(g: Builder, name: str, indices: list[Index]) -> None:
    """Emit one op. At a function's top level, later expressions may use its result as a symbol."""
    count = 1 if name == "apply" else g.choices.between(1, 3)
    depths = (1, 2, 3, 3) if count == 1 else range(5 - count)
    parts = [subscripts.any_of(g, indices, g.choices.pick(depths), 2) for _ in range(count)]
    properties, operands = subscripts.mapped(parts)
    result = g.scope.define(g.compute(f"affine.{name}", operands, "index", properties))
    low, high = min(part.low for part in parts), max(part.high for part in parts)
    if g.place.depth == 0 and high - low < _WIDEST_SYMBOL:
        g.scope.indices += (Index(result, low, high, is_symbol=True),)


def digits(g: Builder) -> None:
    """Emit an `affine.linearize_index`, at times with a `delinearize_index` before or after it."""
    basis = [g.choices.pick((1, 2, 3, 4)) for _ in range(g.choices.between(1, 3))]

    def basis_operands(sizes: list[int]) -> tuple[list[Value], str]:
        stated = sizes[g.choices.chance(0.3) :]
        mixed = [values.hidden(g, n) if g.choices.chance(0.2) else n for n in stated]
        dynamic, properties = arrays.mixed_operands(["basis"], [mixed])
        return dynamic, properties["static_basis"]

    def apart(linear: Value, sizes: list[int]) -> list[Value]:
        dynamic, static = basis_operands(sizes)
        made = g.emit(
            "affine.delinearize_index",
            [linear, *dynamic],
            ["index"] * len(sizes),
            {"static_basis": static},
        )
        return list(map(g.scope.define, made.results))

    if g.choices.chance(0.5):
        parts = apart(values.below(g, "index", prod(basis)), basis)
    else:
        parts = [
            values.below(g, "index", n) if g.choices.chance(0.8) else ops.constant(g, "index", 0)
            for n in basis
        ]
    dynamic, static = basis_operands(basis)
    properties = {SEGMENTS: attributes.array([len(parts), len(dynamic)]), "static_basis": static}
    properties |= {"disjoint": ""} if g.choices.chance(0.6) else {}
    linear = g.scope.define(
        g.compute("affine.linearize_index", parts + dynamic, "index", properties)
    )
    if g.choices.chance(0.5):
        apart(
            linear,
            g.choices.pick(
                (basis, [*basis[:-1], *arrays.split_of(g, (basis[-1],))[0]], basis[::-1])
            ),
        )


STATEMENTS = (
    Statement(for_loop, 8, ("affine-for",), lambda g: g.can_nest(MAX_TRIPS)),
    Statement(arithmetic, 20, ("affine-arithmetic",)),
    Statement(digits, 8, ("index-digits",)),
)
