"""Contractions, outer products and scans of vectors."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.dialects.linalg import map_of
from scopecheck.ir import Value, attributes
from scopecheck.ir.types import parse_type
from scopefuzz.generate.core import ops
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.vector.lanes import alike, masked, of_shape, some_kind, some_shape, type_of

_USUAL_CONTRACTIONS: Sequence[list[tuple[int, ...]]] = (
    [(0, 2), (1, 2), (0, 1)],
    [(1, 2), (0, 2), (0, 1)],
    [(0, 2), (0, 1)],
    [(1, 2), (0, 1)],
    [(0, 1), (0, 2)],
)
"""The operands that each iterator indexes in a matmul, a matvec, a vecmat and so on."""


def scan(g: Builder) -> None:
    shape = (*some_shape(g, 2), g.choices.between(1, 3))
    axis = g.choices.below(len(shape))
    operands = [of_shape(g, shape), of_shape(g, shape[:axis] + shape[axis + 1 :])]
    properties = {"reduction_dim": f"{axis} : i64", "inclusive": g.choices.pick(("true", "false"))}
    made = g.emit("vector.scan", operands, [v.type for v in operands], properties | some_kind(g))
    g.scope.define(g.choices.pick(made.results))


def _factor(g: Builder, shape: Sequence[int]) -> Value:
    """Return an operand for a contraction, at times a broadcast that could be folded into it."""
    if shape[1:] and g.choices.chance(0.25):
        return alike(g, "broadcast", [of_shape(g, shape[1:])], shape)
    return of_shape(g, shape)


def contraction(g: Builder) -> None:
    """Emit a `vector.contract` in which each iterator indexes two of the operands, or all three."""
    others = [
        g.choices.pick(((0, 2), (1, 2), (0, 1, 2), (0, 1))) for _ in range(g.choices.below(3))
    ]
    uses = g.choices.pick((*_USUAL_CONTRACTIONS, *[g.choices.shuffled([(0, 1), *others])] * 2))
    sizes = [g.choices.between(1, 3) for _ in uses]
    rows = [[at for at, use in enumerate(uses) if n in use] for n in range(3)]
    rows = [g.choices.shuffled(row) if g.choices.chance(0.7) else row for row in rows]
    operands = [_factor(g, [sizes[at] for at in row]) for row in rows]
    if g.choices.chance(0.3):
        operands[2] = ops.constant(g, operands[2].type, 0)
    kinds = (f"#vector.iterator_type<{'parallel' if 2 in use else 'reduction'}>" for use in uses)
    properties = {
        "indexing_maps": f"[{', '.join(map_of(row, len(uses)) for row in rows)}]",
        "iterator_types": f"[{', '.join(kinds)}]",
        **(some_kind(g) if g.choices.chance(0.25) else {"kind": "#vector.kind<add>"}),
    }
    (result,) = masked(g, tuple(sizes), "vector.contract", operands, [operands[2].type], properties)
    if g.choices.chance(0.5):
        result = ops.binary(g, "addi", result, of_shape(g, parse_type(result.type).shape))
    g.scope.define(result)


def outer_product(g: Builder) -> None:
    shape = [g.choices.between(1, 3) for _ in range(g.choices.between(1, 2))]
    operands = [of_shape(g, shape[:1]), of_shape(g, shape[1:])]
    if shape[1:] and g.choices.chance(0.4):  # The form that vectorization gives it.
        rows = alike(g, "broadcast", operands[:1], shape[::-1])
        turned = alike(g, "transpose", [rows], shape, {"permutation": attributes.array([1, 0], 64)})
        g.scope.define(ops.binary(g, "muli", turned, alike(g, "broadcast", operands[1:], shape)))
        return
    start = [of_shape(g, shape)] if g.choices.chance(0.6) else []
    kind = some_kind(g) if start else {"kind": "#vector.kind<add>"}
    g.scope.define(g.compute("vector.outerproduct", operands + start, type_of(g, shape), kind))


STATEMENTS = (
    Statement(contraction, 12, ("vector-reductions",)),
    Statement(outer_product, 5, ("vector-reductions",)),
    # No pass lowers a scan; only a set of patterns does.
    Statement(scan, 8, ("vector-shapes", "transform-patterns")),
)
