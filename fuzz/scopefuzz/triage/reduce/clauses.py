"""Edits to OpenMP's clauses and recipes."""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.ir import Module, Op, Value, attributes, openmp
from scopecheck.ir.syntax import bracketed
from scopefuzz.triage.reduce.edit import Draft, Edit, on

# The attributes that have an entry for each operand of a clause.
_LISTS = {
    "private": ("private_syms", "private_maps"),
    "reduction": ("reduction_syms", "reduction_byref"),
    "depend": ("depend_kinds",),
    "linear": ("linear_var_types",),
}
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


def _drop_operand(draft: Draft, op: Op, clause: str, position: int) -> None:
    """The body then uses the variable itself."""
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
            if op.name != "omp.target":
                draft.forward(argument, operand)
    for name in _LISTS.get(clause, ()):
        _drop_entry(op, name, position)
    openmp.set_clauses(op, operands, order)


def remove_clauses(module: Module) -> Iterator[Edit]:
    for op in module.op.walk():
        for clause, operands in (openmp.clauses(op) if op.name in openmp.LAYOUTS else {}).items():
            if clause not in ("linear_step", "unknown"):
                yield from (
                    on(op, _drop_operand, clause, at) for at in reversed(range(len(operands)))
                )


def _empty_region(draft: Draft, recipe: Op, index: int, name: str) -> None:
    for block in recipe.regions[index].blocks:
        block.parent = None
    recipe.regions[index].blocks = []
    if name == "copy":
        kind = recipe.get("data_sharing_type")
        recipe.set("data_sharing_type", kind.replace("firstprivate", "private"))


def empty_recipe_regions(module: Module) -> Iterator[Edit]:
    for recipe in module.body.ops:
        for index, name in enumerate(
            openmp.region_names(recipe) if recipe.name in openmp.RECIPES else ()
        ):
            optional = name in _OPTIONAL_REGIONS or (name, recipe.name) == ("init", "omp.private")
            if optional and index < len(recipe.regions) and recipe.regions[index].blocks:
                yield on(recipe, _empty_region, index, name)


def _drop_dimension(draft: Draft, nest: Op) -> None:
    count = len(nest.operands) // 3
    if count > 1:
        draft.forward(nest.regions[0].entry.arguments.pop(), nest.operands[count - 1])
        del nest.operands[count - 1 :: count]
        if nest.has("collapse_num_loops"):
            collapsed = min(attributes.integer(nest.get("collapse_num_loops")), count - 1)
            nest.set("collapse_num_loops", f"{collapsed} : i64")


def uncollapse_loops(module: Module) -> Iterator[Edit]:
    for op in module.op.walk():
        if op.name == "omp.loop_nest" and len(op.operands) > 3:
            yield on(op, _drop_dimension)
