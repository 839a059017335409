"""The choices that the reference passes must get right, such as where to put an alloca.

A planted fault replaces one of them with a wrong choice.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scopecheck.ir import Block, Module, Op, Region, Value
from scopecheck.ir.layout import alloca_space
from scopecheck.ir.operands import constant_integer


def _entry_of_region(alloca: Op, region: Region) -> Block:
    """Return the region's entry block as the place for an unwritten slot's default value.

    A loop can need that value in a block that the alloca's block does not dominate.
    """
    return region.entry


def _latest_first(accesses: Sequence[Op]) -> Sequence[Op]:
    """Return a slot's loads in reverse order, for removal.

    A load's replacement may be an earlier load of the slot, which must not be erased yet.
    """
    return accesses[::-1]


def _innermost_scope(call: Op) -> Op:
    """Return the innermost allocation scope around the call.

    An alloca any further out would be shared by the threads of a parallel loop.
    """
    return next(op for op in call.ancestors() if op.opdef.is_allocation_scope)


def _dominators_first(reachable: Sequence[Block], region: Region) -> Sequence[Block]:
    """Return the reachable blocks in their given order, and then the region's unreachable ones."""
    return [*reachable, *(block for block in region.blocks if block not in reachable)]


def _is_constant(value: Value) -> bool:
    return value.definer is not None and value.definer.opdef.is_constant


def _are_two_allocas(first: Value, second: Value) -> bool:
    return first is not second and all(
        v.definer and v.definer.opdef.is_alloca for v in (first, second)
    )


def _is_masked(value: Value) -> bool:
    op = value.definer
    return (
        op is not None
        and op.name == "llvm.and"
        and (constant_integer(op.operands[1]) or -1) > 0
        and value.type != "i1"
    )


@dataclass(frozen=True, slots=True)
class Decisions:
    # mem2reg
    """The decisions that the reference passes take. Each default is the correct one."""

    slot_order: Callable[[Sequence[Op]], Sequence[Op]] = list
    """The order in which mem2reg promotes allocas, given the allocas in printed order."""
    block_order: Callable[[Sequence[Block], Region], Sequence[Block]] = _dominators_first
    """The order in which mem2reg visits blocks, given the reachable ones in reverse postorder."""
    removal_order: Callable[[Sequence[Op]], Sequence[Op]] = _latest_first
    """The order in which mem2reg removes a slot's loads, given the loads in dominance order."""
    default_value_block: Callable[[Op, Region], Block] = _entry_of_region
    """The block in which mem2reg defines the value of a slot that is not yet written."""
    iterates_frontier: bool = True
    """Whether mem2reg iterates the dominance frontier: a new block argument is a definition too."""
    carries_around_loops: bool = True
    """Whether mem2reg starts each loop iteration from the value that the previous one stored."""
    erases_markers: bool = True
    erases_alloca: bool = True
    keeps_volatile: bool = True

    # inline
    copies_byval: bool = True
    copied_bytes: Callable[[int], int] = int
    """The number of bytes that the inliner copies for a byval argument, given its type's size."""
    byval_copy_scope: Callable[[Op], Op] = _innermost_scope
    """The op in whose entry block the inliner allocates a byval argument's copy, given the call."""
    callee_alloca_scope: Callable[[Op], Op] = _innermost_scope
    """The op to whose entry block the inliner moves the callee's static allocas, given the call."""
    stack_space: Callable[[Module], int] = alloca_space
    restores_stack: bool = True
    """Whether the inliner restores the stack after a body whose allocas would pile up in a loop."""
    keeps_public_functions: bool = True

    # simplify
    is_never_poison: Callable[[Value], bool] = _is_constant
    are_disjoint: Callable[[Value, Value], bool] = _are_two_allocas
    is_not_negative: Callable[[Value], bool] = _is_masked
    moves_forward: Callable[[Sequence[int]], bool] = lambda indices: min(indices) >= 0
    needed_alignment: Callable[[Sequence[int]], int] = max
    """The alignment that `simplify` gives an alloca, given the alignments of its accesses."""
    ops_that_wait_first: tuple[str, ...] = ("omp.barrier",)
    """The ops that begin with a barrier, so that an `omp.single` just before one may be `nowait`.
    """
    compared_constant: Callable[[int], int] = int
    spelling: Callable[[str], str] = str
    """The name that `simplify` gives an op that it rebuilds, given the op's old name."""
    frees_of_a_buffer: int = 1

    # translate
    stops_after_refusing: bool = True
    unlocks_critical: bool = True
    hoists_recipe_allocas: bool = True
    """Whether static allocas of inlined privatizer and reduction regions go to the entry block."""
    hoists_body_allocas: bool = True
    """Whether static allocas of an outlined region go to the outlined function's entry block."""
    casts_private_pointers: bool = True
    """Whether a private copy's pointer is cast from the stack's address space to the original's."""
    captured: Callable[[list[Value]], list[Value]] = list
    """The values that an outlined function captures, given those its region uses from outside."""
    copies_firstprivate: bool = True
    deallocates_private: bool = True
    initializes_reduction: bool = True
    locks_reduction: bool = True
    locks_critical: bool = True
    waits_at_barrier: bool = True
    single_has_one_thread: bool = True
    honours_inclusive: bool = True
    index_cast_keeps_sign: bool = True
    loop_exit_predicate: str = "sge"
