"""Tests for IR that OpenMP forbids or no front end writes, most of which the verifier accepts."""

from __future__ import annotations

from itertools import compress

from scopecheck.dialects.omp.clauses import (
    attribute,
    by_reference,
    clause_arguments,
    clauses,
    loop_bounds,
    recipe_names,
)
from scopecheck.dialects.omp.nesting import (
    cancels_nothing,
    is_left_on_the_host,
    is_misnested,
    is_wrongly_composite,
)
from scopecheck.ir import Op, Value
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import Sort, parse_type

_OPS_OF_A_CAPTURE = 3


def confuses_variables(op: Op, *, may_copy_back: bool = False) -> bool:
    """Whether a construct has a variable in two data clauses, or uses the original of a copy.

    The verifier accepts both. OpenMP forbids the first, and has no way to write the second, but a
    front end lowers lastprivate to it.
    """
    present = clauses(op)
    listed = [*present.get("private", ()), *present.get("reduction", ())]
    if not listed or "lower" in present:
        return False
    used = {operand for inner in op.walk()[1:] for operand in inner.operands}
    if may_copy_back and not op.opdef.starts:
        used -= set(present.get("private", ()))
    return len(set(listed)) < len(listed) or not used.isdisjoint(listed)


def uses_a_reduction_copy(task: Op) -> bool:
    """Whether a task uses an enclosing reduction's variable without the required `in_reduction`."""
    around = (op for op in task.ancestors() if op.opdef.has_clauses)
    kinds = ("reduction", "in_reduction", "task_reduction")
    copies = {copy for op in around for k in kinds for copy in clause_arguments(op).get(k, ())}
    copies -= {v for op in task.walk()[1:] for v in clauses(op).get("in_reduction", ())}
    return any(not copies.isdisjoint(op.operands) for op in task.walk()[1:])


def _passes_a_value_by_reference(op: Op) -> bool:
    """Whether the op reduces by reference with a declaration whose type is a number, no pointer."""
    names = list(compress(recipe_names(op, "reduction"), by_reference(op)))
    recipes = filter(None, map(op.top().symbols().get, names)) if names else ()
    return any(
        parse_type(recipe.get("type")).sort in (Sort.INTEGER, Sort.FLOAT) for recipe in recipes
    )


def _is_a_broken_atomic(op: Op) -> bool:
    if op.name == "omp.atomic.capture":
        return len(op.regions[0].entry.ops) != _OPS_OF_A_CAPTURE
    return op.name == "omp.atomic.read" and op.operands[0] is op.operands[1]


def _computes_with_a_host_value(op: Op) -> bool:
    """Whether a `host_eval` argument is used by an op outside of omp, which is not allowed."""
    if "host_eval" not in clauses(op):
        return False
    passed = set(clause_arguments(op)["host_eval"])
    others = (inner for inner in op.walk() if inner.opdef.dialect is not op.opdef.dialect)
    return any(not passed.isdisjoint(inner.operands) for inner in others)


def _maps_of(op: Op) -> list[Value]:
    """Return the op's map operands, which for a data op with no `depend` are all its pointers."""
    if op.name.startswith("omp.target_") and attribute(op, "depend_kinds") is None:
        return [value for value in op.operands if parse_type(value.type).sort is Sort.POINTER]
    return clauses(op).get("map", [])


def _is_a_map_used_as_an_address(op: Op) -> bool:
    """Whether an op of another dialect uses an `omp.map.info`, which has no value at run time."""
    others = op.parent_op.walk() if op.name == "omp.map.info" and op.parent_op else ()
    return any(op.result in one.operands and not one.name.startswith("omp.") for one in others)


def is_ill_formed(op: Op) -> bool:
    if op.opdef.is_loop_nest:
        return 0 in map(constant_integer, loop_bounds(op)[2])
    maps = (value.definer for value in _maps_of(op))
    return (
        is_misnested(op)
        or is_left_on_the_host(op)
        or is_wrongly_composite(op)
        or cancels_nothing(op)
        or _is_a_broken_atomic(op)
        or _is_a_map_used_as_an_address(op)
        or _computes_with_a_host_value(op)
        or (op.opdef.is_task and uses_a_reduction_copy(op))
        or (op.opdef.has_clauses and (confuses_variables(op) or _passes_a_value_by_reference(op)))
        or not all(entry and entry.name == "omp.map.info" for entry in maps)
    )
