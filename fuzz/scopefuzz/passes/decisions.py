"""The choices on which the reference passes are right or wrong. A planted fault replaces one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scopecheck.ir import Block, Module, Op, Region, Value
from scopecheck.ir.layout import alloca_space
from scopecheck.ir.operands import constant_integer


def _entry_of_region(alloca: Op, region: Region) -> Block:
    """A loop can need the value in a block that the alloca's does not dominate."""
    return region.entry


def _latest_first(accesses: Sequence[Op]) -> Sequence[Op]:
    """A load's replacement may be an earlier load of the slot, which must still be there."""
    return accesses[::-1]


def _innermost_scope(call: Op) -> Op:
    """Anywhere further out, the threads of a parallel loop would share the alloca."""
    return next(op for op in call.ancestors() if op.opdef.is_allocation_scope)


def _dominators_first(reachable: Sequence[Block], region: Region) -> Sequence[Block]:
    """Unreachable blocks have no dominator, and come last."""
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
    slot_order: Callable[[Sequence[Op]], Sequence[Op]] = list
    """Of allocas, given as they are printed."""
    block_order: Callable[[Sequence[Block], Region], Sequence[Block]] = _dominators_first
    """Given the reachable blocks in reverse postorder."""
    removal_order: Callable[[Sequence[Op]], Sequence[Op]] = _latest_first
    """Of a slot's loads, given in dominance order."""
    default_value_block: Callable[[Op, Region], Block] = _entry_of_region
    """Where the value of a slot that is not yet written is made."""
    iterates_frontier: bool = True
    """A block argument is a definition too, so it needs merges of its own."""
    carries_around_loops: bool = True
    """Each turn of a loop starts from what the last one stored."""
    erases_markers: bool = True
    erases_alloca: bool = True
    keeps_volatile: bool = True

    # inline
    copies_byval: bool = True
    copied_bytes: Callable[[int], int] = int
    """Given the size of the argument's type."""
    byval_copy_scope: Callable[[Op], Op] = _innermost_scope
    """In the entry block of which op the copy of a byval argument is allocated."""
    callee_alloca_scope: Callable[[Op], Op] = _innermost_scope
    """The same for the static allocas of the callee."""
    stack_space: Callable[[Module], int] = alloca_space
    restores_stack: bool = True
    """After a body whose other allocas would pile up in a loop."""
    keeps_public_functions: bool = True

    # simplify
    is_never_poison: Callable[[Value], bool] = _is_constant
    are_disjoint: Callable[[Value, Value], bool] = _are_two_allocas
    is_not_negative: Callable[[Value], bool] = _is_masked
    moves_forward: Callable[[Sequence[int]], bool] = lambda indices: min(indices) >= 0
    needed_alignment: Callable[[Sequence[int]], int] = max
    """Of an alloca, given those that its accesses state."""
    ops_that_wait_first: tuple[str, ...] = ("omp.barrier",)
    """Before one of these, a construct needs no barrier of its own."""
    compared_constant: Callable[[int], int] = int
    spelling: Callable[[str], str] = str
    """The name of an op that is made anew."""
    frees_of_a_buffer: int = 1

    # translate
    stops_after_refusing: bool = True
    unlocks_critical: bool = True
    hoists_recipe_allocas: bool = True
    """Static allocas of an inlined recipe region go to the function's entry block."""
    hoists_body_allocas: bool = True
    """So do those of an outlined region."""
    casts_private_pointers: bool = True
    """From the stack's address space to the mold's."""
    captured: Callable[[list[Value]], list[Value]] = list
    """Given the values that an outlined region uses from outside."""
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
