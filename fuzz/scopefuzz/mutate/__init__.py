"""Small random changes to existing IR. A mutant need not verify or be well defined."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from scopecheck.ir import Module, Op
from scopecheck.ir.editing import Copies, clone_module
from scopecheck.ir.symbols import defined_functions
from scopefuzz.mutate import loops, obstacles, ops, structure, values
from scopefuzz.mutate.site import MutationContext, Site
from scopefuzz.mutate.visibility import show_unused

Mutator = Callable[[Site], bool]
"""A function that tries one kind of change at an op, and returns whether it changed the IR."""

MUTATORS: dict[str, tuple[Mutator, int]] = {
    "constant": (ops.other_constant, 4),
    "number": (ops.other_number, 2),
    "predicate": (ops.other_predicate, 8),
    "flag": (ops.other_flag, 4),
    "op": (ops.other_op, 5),
    "type": (ops.other_type, 2),
    "operand": (ops.other_operand, 4),
    "fixed-operand": (ops.constant_operand, 2),
    "free-operand": (ops.argument_operand, 2),
    "order": (structure.reordered, 2),
    "copy": (structure.copied, 1),
    "store": (structure.overwritten, 2),
    "removal": (structure.removed, 1),
    "wrapping": (structure.wrapped, 3),
    "branching": (structure.branched, 2),
    "statements": (structure.with_statements, 2),
    "splice": (structure.spliced, 1),
    "computed-operand": (values.computed_operand, 16),
    "loaded-operand": (values.loaded_operand, 2),
    "merge": (values.merged, 4),
    "swap": (values.swapped, 2),
    "use": (values.used_again, 1),
    "range": (loops.other_range, 6),
    "guard": (loops.guarded, 4),
    "delay": (loops.delayed, 2),
    "parallel": (loops.made_parallel, 4),
    "home": (obstacles.rehomed, 4),
    "obstacle": (obstacles.obstructed, 60),
}
"""Each mutator by name, with the weight with which it is drawn."""
_WEIGHTED_NAMES = [name for name, (_, weight) in MUTATORS.items() for _ in range(weight)]
_MOSTLY = 0.8


def focus_on(touched: Iterable[Op]) -> set[Op]:
    """Return the ops that a pass touched, those around them, and those that give their operands."""
    return {
        near
        for op in touched
        for near in (op, *op.ancestors(), *(value.definer for value in op.operands))
        if near
    }


def mutant_of(module: Module, context: MutationContext) -> tuple[Module, list[str]]:
    """Return a copy of the module with up to three random changes, and the mutators' names.

    A module with no code gets no change.
    """
    copies: Copies = {}
    mutant, applied = clone_module(module, copies), list[str]()
    context = replace(context, focus={copies[op] for op in context.focus})
    wanted = context.choices.pick((1, 1, 1, 1, 2, 2, 3))
    names = _WEIGHTED_NAMES
    while names and len(applied) < wanted:
        if apply(name := context.choices.pick(names), mutant, context):
            applied.append(name)
        else:
            names = [other for other in names if other != name]
    if applied and context.choices.chance(_MOSTLY):
        for function in defined_functions(mutant):
            show_unused(Site(mutant, function, function, context))
    return mutant, applied


def apply(name: str, module: Module, context: MutationContext) -> bool:
    """Try the named mutator on the module's ops in random order, and return whether one changed.

    Mostly, the ops of the context's focus come first.
    """
    functions = [op for op in module.op.walk() if op.opdef.is_function]
    places = context.choices.shuffled(
        [(f, op) for f in functions for op in f.walk()[1:] if not op.is_in_fixed_form]
    )
    if context.focus and context.choices.chance(_MOSTLY):
        places.sort(key=lambda place: place[1] not in context.focus)
    return any(MUTATORS[name][0](Site(module, *place, context)) for place in places)
