"""Small random changes to existing IR. A mutant need not verify or be well defined."""

from __future__ import annotations

from collections.abc import Callable

from scopecheck.ir import Module
from scopecheck.ir.editing import clone_module
from scopefuzz.mutate import ops, structure
from scopefuzz.mutate.site import MutationContext, Site

Mutator = Callable[[Site], bool]
"""A function that tries one kind of change at an op, and returns whether it changed the IR."""

MUTATORS: dict[str, tuple[Mutator, int]] = {
    "constant": (ops.other_constant, 4),
    "number": (ops.other_number, 2),
    "predicate": (ops.other_predicate, 2),
    "flag": (ops.other_flag, 3),
    "op": (ops.other_op, 2),
    "type": (ops.other_type, 2),
    "operand": (ops.other_operand, 4),
    "fixed-operand": (ops.constant_operand, 2),
    "free-operand": (ops.argument_operand, 2),
    "order": (structure.reordered, 2),
    "copy": (structure.copied, 1),
    "store": (structure.overwritten, 2),
    "removal": (structure.removed, 1),
    "wrapping": (structure.wrapped, 4),
    "branching": (structure.branched, 3),
    "statements": (structure.with_statements, 3),
    "splice": (structure.spliced, 2),
}
"""Each mutator by name, with the weight with which it is drawn."""
_WEIGHTED_NAMES = [name for name, (_, weight) in MUTATORS.items() for _ in range(weight)]
_ATTEMPTS = 12


def mutant_of(module: Module, context: MutationContext) -> tuple[Module, list[str]]:
    """Return a copy of the module with up to three random changes, and the mutators' names.

    A module with no code gets no change.
    """
    mutant, applied = clone_module(module), list[str]()
    wanted = context.choices.pick((1, 1, 1, 2, 2, 3))
    for _ in range(_ATTEMPTS):
        name = context.choices.pick(_WEIGHTED_NAMES)
        if len(applied) < wanted and apply(name, mutant, context):
            applied.append(name)
    return mutant, applied


def apply(name: str, module: Module, context: MutationContext) -> bool:
    """Try the named mutator on the module's ops in random order, and return whether one changed."""
    functions = [op for op in module.op.walk() if op.opdef.is_function]
    places = [
        (function, op)
        for function in functions
        for op in function.walk()[1:]
        if not op.is_in_fixed_form
    ]
    sites = (Site(module, *place, context) for place in context.choices.shuffled(places))
    return any(map(MUTATORS[name][0], sites))
