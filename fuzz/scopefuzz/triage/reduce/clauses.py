"""Edits to the clauses of OpenMP ops, and to their recipes: privatizers and reductions."""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.dialects.omp import editing
from scopecheck.dialects.omp.clauses import loop_bounds
from scopecheck.ir import Module, Op
from scopefuzz.triage.reduce.edit import Draft, Edit, on


def drop_operand(draft: Draft, op: Op, clause: str, position: int) -> None:
    editing.drop_operand(op, clause, position, draft.forward)


def remove_clauses(module: Module) -> Iterator[Edit]:
    for op in module.op.walk():
        if op.opdef.has_clauses:
            yield from (on(op, drop_operand, *place) for place in editing.removable_operands(op))


def empty_recipe_regions(module: Module) -> Iterator[Edit]:
    for op in module.body.ops:
        for name in editing.optional_regions(op) if op.opdef.is_recipe else ():
            yield on(op, lambda draft, recipe, name: editing.empty_region(recipe, name), name)


def uncollapse_loops(module: Module) -> Iterator[Edit]:
    for op in module.op.walk():
        if op.opdef.is_loop_nest and len(loop_bounds(op)[0]) > 1:
            yield on(op, lambda draft, nest: editing.drop_dimension(nest, draft.forward))
