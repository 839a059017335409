"""Planted faults. Each replaces one decision of a reference pass, to prove that an oracle fires."""

from __future__ import annotations

from dataclasses import dataclass

from scopecheck.ir import Block, Op, Region
from scopecheck.ir.dialects import enclosing_function
from scopefuzz.passes.decisions import Decisions


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    upstream: int
    """The llvm-project pull request that fixed the same mistake."""
    oracle: str
    decisions: Decisions


def _block_of_alloca(alloca: Op, region: Region) -> Block:
    return alloca.parent or region.entry


def _whole_function(call: Op) -> Op:
    return enclosing_function(call) or call


FAULTS = (
    Fault(
        "byval-in-function-entry",
        185399,
        "alloca-scope",
        Decisions(byval_copy_scope=_whole_function),
    ),
    Fault(
        "default-beside-alloca",
        193708,
        "dominance",
        Decisions(default_value_block=_block_of_alloca),
    ),
    Fault(
        "removal-in-hash-order",
        68877,
        "erase-before-use",
        Decisions(removal_order=lambda accesses: list(set(accesses))),
    ),
    Fault(
        "recipe-allocas-in-place", 171597, "alloca-scope", Decisions(hoists_recipe_allocas=False)
    ),
    Fault("private-without-cast", 130301, "address-space", Decisions(casts_private_pointers=False)),
)
