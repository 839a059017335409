"""Cuts a program down to one op and what it depends on, so that it is as small as a lit test."""

from __future__ import annotations

from scopecheck.ir import Module, Op
from scopecheck.ir.editing import Copies, clone_module, users_of
from scopecheck.ir.symbols import defined_functions
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.mutate.runnable import programs_of


def slice_around(module: Module, wanted: Op) -> Module:
    """Return a copy with only the op, the control flow around it, and what those compute from.

    All other uses of the memory that they touch stay too, so that it holds what it held.
    """
    copies: Copies = {}
    module = clone_module(module, copies)
    users, kept = users_of(module.op), set[Op]()
    pending = [*module.body.ops, *copies[wanted].walk()]
    while pending:
        if (op := pending.pop()) in kept or op is module.op:
            continue
        kept.add(op)
        pending += op.ancestors()
        pending += (b.ops[-1] for region in op.regions for b in region.blocks if b.ops)
        pending += filter(None, (value.definer for value in op.operands))
        for value in (*op.operands, *op.results):
            if parse_type(value.type).sort in (Sort.MEMREF, Sort.POINTER):
                pending += users.get(value, ())
    for function in defined_functions(module):
        for op in function.walk():
            if op not in kept:
                op.detach()
    return programs_of(module).get("main", module)
