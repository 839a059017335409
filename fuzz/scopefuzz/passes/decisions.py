"""The choices on which the reference passes are right or wrong. A planted fault replaces one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scopecheck.ir import Block, Op, Region, openmp
from scopecheck.ir.dialects import FUNCTIONS

ALLOCATION_SCOPES = frozenset(
    {"memref.alloca_scope", "scf.for", "scf.forall", "scf.parallel", "omp.loop_nest"}
    | FUNCTIONS
    | openmp.OUTLINED
)


def _entry_of_region(alloca: Op, region: Region) -> Block:
    """A loop can need the value in a block that the alloca's does not dominate."""
    return region.entry


def _latest_first(accesses: Sequence[Op]) -> Sequence[Op]:
    """A load's replacement may be an earlier load of the slot, which must still be there."""
    return accesses[::-1]


def _innermost_scope(call: Op) -> Op:
    """Anywhere further out, the threads of a parallel loop would share the alloca."""
    return next(op for op in call.ancestors() if op.name in ALLOCATION_SCOPES)


@dataclass(frozen=True, slots=True)
class Decisions:
    default_value_block: Callable[[Op, Region], Block] = _entry_of_region
    """Where mem2reg makes the value of a slot that is not yet written."""
    removal_order: Callable[[Sequence[Op]], Sequence[Op]] = _latest_first
    """In which order mem2reg removes a slot's accesses, given in dominance order."""
    byval_copy_scope: Callable[[Op], Op] = _innermost_scope
    """In the entry block of which op the inliner allocates the copy of a byval argument."""
    hoists_recipe_allocas: bool = True
    """Whether static allocas of an inlined recipe region go to the function's entry block."""
    casts_private_pointers: bool = True
    """Whether a private variable is cast from the stack's address space to its mold's."""
