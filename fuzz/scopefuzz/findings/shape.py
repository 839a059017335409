"""What is left of a program without its names, types and scaffolding: the kinds of its ops."""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Module, Op
from scopecheck.ir.graph import unreachable_blocks
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.symbols import callee_name, is_declaration, is_public, symbols_named_by


def _family(op: Op, declared: set[str]) -> str:
    """Empty for what holds a program together or shows its values, whatever the bug."""
    opdef = op.opdef
    if opdef.is_scaffolding or opdef.is_constant or (opdef.is_call and callee_name(op) in declared):
        return ""
    return opdef.family or op.name


def _families(module: Module) -> dict[Op, str]:
    symbols = module.symbols().items()
    declared = {name for name, op in symbols if op.opdef.is_function and is_declaration(op)}
    return {op: family for op in module.op.walk() if (family := _family(op, declared))}


def _dead_code(module: Module) -> Iterator[str]:
    """Passes find each of these by an analysis of its own, with bugs of its own."""
    ops = module.op.walk()
    if any(unreachable_blocks(region) for op in ops for region in op.regions):
        yield "unreachable block"
    if any(constant_integer(op.operands[0]) is not None for op in ops if op.opdef.is_choice):
        yield "constant condition"
    named = {name for op in ops for name in symbols_named_by(op)}
    for name, op in module.symbols().items():
        if op.opdef.is_function and not (name in named or is_public(op) or is_declaration(op)):
            yield "uncalled function"


def shape_of(module: Module) -> frozenset[str]:
    """The kinds of op in a program, the clauses of its OpenMP constructs, and how code is dead."""
    families = _families(module)
    clauses = {
        f"{op.name} {name}"
        for op in families
        if op.opdef.has_clauses
        for name in openmp.clauses(op)
    }
    return frozenset({*families.values(), *clauses, *_dead_code(module)})


def connections_of(module: Module) -> frozenset[str]:
    """The shape, and which kinds of op feed or hold which. A large program has few of them all."""
    families = _families(module)
    found = set(shape_of(module))
    for op, family in families.items():
        found.update(
            f"{families[v.definer]} > {family}" for v in op.operands if v.definer in families
        )
        if (holder := op.parent_op) in families:
            found.add(f"{families[holder]} [ {family}")
    return frozenset(found)
