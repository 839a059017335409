"""What tells one root cause from another.

An assertion, the frames of a crash or a verifier's message mostly name a bug. A wrong result, a
hang or a misplaced alloca do not, so there the ops that reduction could not remove are added. None
of this has an address, a path or a line number in it, so ids are the same on every machine.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scopecheck.evidence import Kind, Violation
from scopecheck.ir import Module, Op, openmp
from scopecheck.ir.dialects import (
    ARITH_TO_LLVM,
    BRANCHES,
    CALLS,
    CHOICES,
    CONSTANTS,
    FUNCTIONS,
    RETURNS,
    callee_name,
    constant_integer,
    is_declaration,
    is_public,
    symbols_named_by,
)
from scopecheck.ir.graph import unreachable_blocks
from scopefuzz.targets.pipelines import pass_name

_ID_DIGITS = 10
# What holds a program together or shows its values, and is there whatever the bug.
_SCAFFOLDING = {"builtin.module", "llvm.mlir.global", "memref.global", "memref.get_global"}
_SCAFFOLDING |= {"llvm.mlir.addressof", "omp.loop_nest", "omp.terminator", "omp.yield", "scf.yield"}
_SCAFFOLDING |= {"scf.condition", "scf.forall.in_parallel", "scf.reduce.return", "omp.map.info"}
_SCAFFOLDING |= {"memref.alloca_scope.return", *CONSTANTS, *FUNCTIONS, *RETURNS, *openmp.RECIPES}
# Ops that a pass treats alike.
_FAMILIES = {
    **{f"llvm.{llvm}": f"arith.{arith}" for arith, llvm in ARITH_TO_LLVM.items()},
    **dict.fromkeys(BRANCHES, "branch"),
    **dict.fromkeys(CALLS, "call"),
    **dict.fromkeys(("scf.forall", "scf.parallel"), "parallel loop"),
    **dict.fromkeys(("arith.index_cast", "arith.index_castui"), "arith.index_cast"),
    **{f"{d}.{op}": op for d in ("llvm", "memref") for op in ("alloca", "load", "store")},
    **{f"arith.{op}": "addition" for op in ("addi", "subi")},
    **{f"llvm.{op}": "addition" for op in ("add", "sub")},
}


@dataclass(frozen=True, slots=True, order=True)
class Symptom:
    """All that is known of a failure before it is reduced."""

    pass_name: str
    kind: Kind
    text: str
    telling: bool

    @classmethod
    def of(cls, step: str, violation: Violation) -> Symptom:
        return cls(pass_name(step), violation.kind, violation.symptom, violation.telling)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Symptom:
        return cls(**{**data, "kind": Kind(data["kind"])})


def _trait(op: Op, declared: set[str]) -> str:
    if op.name in _SCAFFOLDING or (op.name in CALLS and callee_name(op) in declared):
        return ""
    return _FAMILIES.get(op.name, op.name)


def _traits(module: Module) -> dict[Op, str]:
    symbols = module.symbols().items()
    declared = {name for name, op in symbols if op.name in FUNCTIONS and is_declaration(op)}
    return {op: trait for op in module.op.walk() if (trait := _trait(op, declared))}


def _dead_code(module: Module) -> Iterator[str]:
    """Passes find each of these by an analysis of its own, with bugs of its own."""
    ops = module.op.walk()
    if any(unreachable_blocks(region) for op in ops for region in op.regions):
        yield "unreachable block"
    if any(constant_integer(op.operands[0]) is not None for op in ops if op.name in CHOICES):
        yield "constant condition"
    named = {name for op in ops for name in symbols_named_by(op)}
    for name, op in module.symbols().items():
        if op.name in FUNCTIONS and not (name in named or is_public(op) or is_declaration(op)):
            yield "uncalled function"


def shape(module: Module) -> frozenset[str]:
    """The kinds of op in a program, the clauses of its OpenMP constructs, and how code is dead."""
    traits = _traits(module)
    clauses = {
        f"{op.name} {name}"
        for op in traits
        if op.name in openmp.LAYOUTS
        for name in openmp.clauses(op)
    }
    return frozenset({*traits.values(), *clauses, *_dead_code(module)})


def connections(module: Module) -> frozenset[str]:
    """The shape, and which kinds of op feed or hold which. A large program has few of them all."""
    traits = _traits(module)
    found = set(shape(module))
    for op, trait in traits.items():
        found.update(f"{traits[v.definer]} > {trait}" for v in op.operands if v.definer in traits)
        if (holder := op.parent_op) in traits:
            found.add(f"{traits[holder]} [ {trait}")
    return frozenset(found)


def identify(symptom: Symptom, reduced_shape: frozenset[str]) -> str:
    parts = [symptom.pass_name, symptom.kind, symptom.text]
    parts += [] if symptom.telling else sorted(reduced_shape)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:_ID_DIGITS]
