"""What OpenMP forbids. The verifier lets most of it through."""

from __future__ import annotations

from itertools import compress

from scopecheck.dialects.omp.clauses import (
    attribute,
    by_reference,
    cancelled_kind,
    clause_arguments,
    clauses,
    loop_bounds,
    recipe_names,
)
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.opdef import OPDEFS
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import Sort, parse_type

_BINDING_TO_A_TEAM = ("omp.wsloop", "omp.sections", "omp.single", "omp.barrier", "omp.masked")
_MAY_STAND_IN: dict[str, tuple[str | None, ...]] = {
    **dict.fromkeys(_BINDING_TO_A_TEAM, (None, "omp.parallel", "omp.target", "omp.taskgroup")),
    "omp.distribute": ("omp.teams",),
    "omp.teams": (None, "omp.target"),
}
_IN_TEAMS = ("omp.distribute", "omp.parallel", "omp.simd", "omp.loop_nest", "omp.terminator")
_OPS_OF_A_CAPTURE = 3
_CANCELLED_FROM = {
    "parallel": ("omp.parallel",),
    "loop": ("omp.loop_nest", "omp.wsloop"),
    "sections": ("omp.section",),
    "taskgroup": ("omp.task", "omp.loop_nest"),
}


def is_misnested(op: Op) -> bool:
    """Whether OpenMP forbids this op directly within the construct around it."""
    around = [outer.name for outer in op.ancestors() if outer.name.startswith("omp.")]
    around = [name for name in around if not OPDEFS[name].is_inline]
    while around and OPDEFS[around[0]].is_loop_wrapper:
        around.pop(0)
    if op.name == "omp.distribute" and around[:1] == ["omp.parallel"] and op.has("omp.composite"):
        around.pop(0)
    closest = around[0] if around else None
    is_allowed = closest in _MAY_STAND_IN.get(op.name, (closest,))
    return not is_allowed or (closest == "omp.teams" and op.name not in _IN_TEAMS)


def is_for_device(module: Module) -> bool:
    return module.op.get("omp.is_target_device") == "true"


def is_left_on_the_host(op: Op) -> bool:
    """In a device's module, translation skips the constructs of a function with nothing for it."""
    around = list(op.ancestors())
    function = next((outer for outer in around if outer.opdef.is_function), None)
    is_in_target = any(outer.name == "omp.target" for outer in around)
    if function is None or is_in_target or not is_for_device(op.top()):
        return False
    return not function.has("omp.declare_target") and all(
        inner.name != "omp.target" for inner in function.walk()
    )


def confuses_variables(op: Op, *, may_copy_back: bool = False) -> bool:
    """Whether a construct has a variable in two data clauses, or uses one past its private copy.

    The verifier accepts both. OpenMP forbids the first, and has no way to write the second, but
    a front end lowers lastprivate to it.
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
    """OpenMP lets a task take part in a reduction only through `in_reduction`."""
    around = (op for op in task.ancestors() if op.opdef.has_clauses)
    kinds = ("reduction", "in_reduction", "task_reduction")
    copies = {copy for op in around for k in kinds for copy in clause_arguments(op).get(k, ())}
    copies -= {v for op in task.walk()[1:] for v in clauses(op).get("in_reduction", ())}
    return any(not copies.isdisjoint(op.operands) for op in task.walk()[1:])


def _is_wrongly_composite(op: Op) -> bool:
    inside = op.regions[0].entry.ops if op.regions and op.regions[0].blocks else ()
    if op.opdef.is_loop_wrapper:
        is_part = any(o and o.opdef.is_loop_wrapper for o in (op.parent_op, *inside))
    else:
        is_part = op.name == "omp.parallel" and any(o.name == "omp.distribute" for o in inside)
    return is_part != op.has("omp.composite")


def _passes_a_value_by_reference(op: Op) -> bool:
    """The regions of a reduction by reference take pointers."""
    names = list(compress(recipe_names(op, "reduction"), by_reference(op)))
    recipes = filter(None, map(op.top().symbols().get, names)) if names else ()
    return any(
        parse_type(recipe.get("type")).sort in (Sort.INTEGER, Sort.FLOAT) for recipe in recipes
    )


def _cancels_nothing(op: Op) -> bool:
    closest = next((outer.name for outer in op.ancestors() if outer.name.startswith("omp.")), "")
    return closest not in _CANCELLED_FROM.get(cancelled_kind(op), (closest,))


def _is_a_broken_atomic(op: Op) -> bool:
    if op.name == "omp.atomic.capture":
        return len(op.regions[0].entry.ops) != _OPS_OF_A_CAPTURE
    return op.name == "omp.atomic.read" and op.operands[0] is op.operands[1]


def _computes_with_a_host_value(op: Op) -> bool:
    """What `host_eval` passes in is only for the clauses and bounds of constructs."""
    if "host_eval" not in clauses(op):
        return False
    passed = set(clause_arguments(op)["host_eval"])
    others = (inner for inner in op.walk() if inner.opdef.dialect is not op.opdef.dialect)
    return any(not passed.isdisjoint(inner.operands) for inner in others)


def _maps_of(op: Op) -> list[Value]:
    """An op that only moves data takes no other pointers, unless it has dependences."""
    if op.name.startswith("omp.target_") and attribute(op, "depend_kinds") is None:
        return [value for value in op.operands if parse_type(value.type).sort is Sort.POINTER]
    return clauses(op).get("map", [])


def is_ill_formed(op: Op) -> bool:
    if op.opdef.is_loop_nest:
        return 0 in map(constant_integer, loop_bounds(op)[2])
    maps = (value.definer for value in _maps_of(op))
    return (
        is_misnested(op)
        or is_left_on_the_host(op)
        or _is_wrongly_composite(op)
        or _cancels_nothing(op)
        or _is_a_broken_atomic(op)
        or _computes_with_a_host_value(op)
        or (op.opdef.is_task and uses_a_reduction_copy(op))
        or (op.opdef.has_clauses and (confuses_variables(op) or _passes_a_value_by_reference(op)))
        or not all(entry and entry.name == "omp.map.info" for entry in maps)
    )
