"""Statements that insert scalars into vectors and extract them again."""

from __future__ import annotations

from scopecheck.ir import Value, attributes
from scopecheck.ir.types import parse_type
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement

TYPES = ("vector<2xi32>", "vector<4xi8>", "vector<4xi16>", "vector<2xf32>", "vector<2xi64>")


def _some_vector(g: Builder) -> Value:
    return values.variable(g, next(t for t in g.value_types if t in TYPES))


def extract(g: Builder, vector: Value) -> Value:
    type = parse_type(vector.type)
    lane, *inner = [g.choices.below(extent) for extent in type.shape]
    if g.wants_llvm():
        position = ops.constant(g, "i32", lane)
        return g.compute("llvm.extractelement", (vector, position), type.element.text)
    static = {"static_position": attributes.array([lane, *inner], 64)}
    return g.compute("vector.extract", (vector,), type.element.text, static)


def insert(g: Builder) -> None:
    vector = _some_vector(g)
    type = parse_type(vector.type)
    scalar, lane = values.variable(g, type.element.text), g.choices.below(type.shape[0])
    if g.wants_llvm():
        position = ops.constant(g, "i32", lane)
        result = g.compute("llvm.insertelement", (vector, scalar, position), vector.type)
    elif g.choices.chance(0.3):
        result = g.compute("vector.broadcast", (scalar,), vector.type)
    else:
        static = {"static_position": attributes.array([lane], 64)}
        result = g.compute("vector.insert", (scalar, vector), vector.type, static)
    g.scope.define(result)


STATEMENTS = (
    Statement(insert, 4, ("vectors",)),
    Statement(lambda g: g.scope.define(extract(g, _some_vector(g))), 2, ("vectors",)),
)
