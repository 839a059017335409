"""The reducer's edits to omp ops, which remove parts so that the rest still verifies."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.syntax import bracketed

Forward = Callable[[Value, Value], object]
"""A function that replaces all uses of its first value with its second."""
# The attributes that have an entry for each operand of a clause.
_LISTS = {
    "private": ("private_syms", "private_maps"),
    "reduction": ("reduction_syms", "reduction_byref"),
    "in_reduction": ("in_reduction_syms", "in_reduction_byref"),
    "task_reduction": ("task_reduction_syms", "task_reduction_byref"),
    "copyprivate": ("copyprivate_syms",),
    "depend": ("depend_kinds",),
    "linear": ("linear_var_types", "linear_modifiers"),
}
_RECIPE_CLAUSES = ("private", "reduction")
_OPTIONAL_REGIONS = ("copy", "dealloc", "atomic", "cleanup")


def _drop_entry(op: Op, name: str, position: int) -> None:
    spelled = name if op.has(name) else openmp.NAMES_19.get(name, name)
    text = op.get(spelled)
    if text.startswith("array"):
        items = text.partition(": ")[2][:-1].split(", ")
        template = text.partition(":")[0] + ": {}>"
    else:
        items, template = bracketed(text or "[]", 0)[0], "[{}]"
    del items[position : position + 1]
    op.set(spelled, template.format(", ".join(items)) if items else None)


def removable_operands(op: Op) -> Iterator[tuple[str, int]]:
    """Yield the clause and position of each operand that can be dropped, last position first."""
    for clause, operands in openmp.clauses(op).items():
        if clause not in ("linear_step", "unknown"):
            yield from ((clause, at) for at in reversed(range(len(operands))))


def drop_operand(op: Op, clause: str, position: int, forward: Forward) -> None:
    """Remove one operand of a clause. The body then uses the original variable directly."""
    order = openmp.layout(op) if op.regions else None
    if order is None:
        return
    operands, bound = openmp.clauses(op), openmp.clause_arguments(op)
    if position >= len(operands.get(clause, ())):
        return
    operand: Value = operands[clause].pop(position)
    if clause == "linear":
        del operands["linear_step"][position]
    if bound.get(clause):
        entry = op.regions[0].entry
        index = entry.arguments.index(bound[clause][position])
        sections = [inner.regions[0].entry for inner in entry.ops if inner.name == "omp.section"]
        for block in (entry, *(section for section in sections if section.arguments)):
            argument = block.arguments.pop(index)
            argument.owner = None
            if not op.opdef.is_isolated:
                forward(argument, operand)
    for name in _LISTS.get(clause, ()):
        _drop_entry(op, name, position)
    openmp.set_clauses(op, operands, order)


def can_be_parallel(op: Op) -> bool:
    """Whether the op has private or reduction clauses that `wrap_in_parallel` can move out."""
    is_current = openmp.layout(op) == openmp.LAYOUTS.get(op.name)
    has_recipes = not openmp.clauses(op).keys().isdisjoint(_RECIPE_CLAUSES)
    return is_current and has_recipes and op.name != "omp.parallel" and not op.opdef.is_isolated


def wrap_in_parallel(op: Op, forward: Forward) -> None:
    """Put the op inside a new `omp.parallel`, and move its data-sharing clauses there."""
    present, bound, body = openmp.clauses(op), openmp.clause_arguments(op), Block()
    moved = {clause: present[clause] for clause in _RECIPE_CLAUSES if clause in present}
    names = (name for clause in moved for name in _LISTS[clause] if op.has(name))
    parallel = Op(
        "omp.parallel", (), (), {name: op.get(name) for name in names}, regions=[Region([body])]
    )
    openmp.set_clauses(parallel, moved, openmp.LAYOUTS[parallel.name])
    for clause in moved:
        for argument in bound[clause]:
            forward(argument, body.add_argument(argument.type))
        for _ in bound[clause]:
            drop_operand(op, clause, 0, lambda *_: None)
    op.insert_before(parallel)
    op.detach()
    body.append(op)
    body.append(Op("omp.terminator"))


def can_be_single(op: Op) -> bool:
    return op.name in ("omp.masked", "omp.master")


def make_single(op: Op) -> None:
    op.rename("omp.single")
    op.properties = {}
    openmp.set_clauses(op, {}, openmp.LAYOUTS[op.name])


def optional_regions(recipe: Op) -> Iterator[str]:
    for name in openmp.regions_of(recipe):
        if name in _OPTIONAL_REGIONS or (name == "init" and openmp.is_privatizer(recipe)):
            yield name


def empty_region(recipe: Op, name: str) -> None:
    region = recipe.regions[openmp.region_names(recipe).index(name)]
    for block in region.blocks:
        block.parent = None
    region.blocks = []
    if name == "copy":
        kind = recipe.get("data_sharing_type")
        recipe.set("data_sharing_type", kind.replace("firstprivate", "private"))


def drop_dimension(nest: Op, forward: Forward) -> None:
    """Remove the last dimension of a loop nest with several. Its index becomes its lower bound."""
    bounds = openmp.loop_bounds(nest)
    if left := len(bounds[0]) - 1:
        forward(nest.regions[0].entry.arguments.pop(), bounds[0][-1])
        nest.operands = [bound for group in bounds for bound in group[:-1]]
        if nest.has("collapse_num_loops"):
            collapsed = min(attributes.integer(nest.get("collapse_num_loops")), left)
            nest.set("collapse_num_loops", f"{collapsed} : i64")
