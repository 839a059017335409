"""affine.for, with constant bounds and with bounds that a map makes from a run-time value."""

from __future__ import annotations

from scopecheck.ir import attributes
from scopecheck.ir.operands import SEGMENTS
from scopefuzz.generate import structured, values
from scopefuzz.generate.builder import Builder, Statement
from scopefuzz.generate.features import STANDARD
from scopefuzz.generate.fuel import MAX_TRIPS


def for_loop(g: Builder) -> None:
    types = values.some_types(g, 0, 2)
    first, step = g.choices.pick((0, 0, 1, -2, 5)), g.choices.pick((1, 1, 2, 3))
    # Only what the body of a func.func defines is sure to be a valid symbol.
    if g.place.depth == 0 and not g.function.in_llvm and g.choices.chance(0.5):
        symbols = [values.below(g, "index", MAX_TRIPS + 1)]
        upper = f"()[s0] -> (s0 * {step} + {first})"
    else:
        symbols, upper = [], f"() -> ({first + step * g.choices.below(MAX_TRIPS + 1)})"
    initial = values.several(g, types, 0.4)
    with g.region(["index", *types], trips=MAX_TRIPS) as region:
        for argument in region.entry.arguments:
            g.scope.define(argument)
        g.statements(1, 4)
        structured.finish(g, "affine.yield", types)
    properties = {
        "lowerBoundMap": f"affine_map<() -> ({first})>",
        SEGMENTS: attributes.array([0, len(symbols), len(types)]),
        "step": f"{step} : index",
        "upperBoundMap": f"affine_map<{upper}>",
    }
    loop = g.emit("affine.for", symbols + initial, types, properties, [region])
    structured.define_results(g, loop)


STATEMENTS = (Statement(for_loop, 8, (STANDARD, "affine-for"), lambda g: g.can_nest(MAX_TRIPS)),)
