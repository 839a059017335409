"""The reference lowering, which goes from the standard, llvm and omp dialects to LLVM IR text."""

from __future__ import annotations

from scopecheck.ir import Module
from scopefuzz.passes.decisions import Decisions
from scopefuzz.passes.lowering import control, memory, openmp, scalars, symbols, threads
from scopefuzz.passes.lowering.emitter import Unit

_RULES = {**scalars.RULES, **memory.RULES, **control.RULES, **threads.RULES, **openmp.RULES}


def lower(module: Module, decisions: Decisions) -> str:
    unit = Unit(module, decisions, _RULES)
    for op in module.body.ops:
        symbols.lower_symbol(unit, op)
    return unit.text()
