"""Helpers for operand segments, successor operands, constants and allocas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from typing import TypeVar

from scopecheck.ir import attributes
from scopecheck.ir.model import Op, Value
from scopecheck.ir.opdef import Branch
from scopecheck.ir.types import Type, parse_type

SEGMENTS = "operandSegmentSizes"
DYNAMIC_NUMBER = -(2**63)

T = TypeVar("T")


def split(values: Sequence[Value], sizes: Sequence[int]) -> list[list[Value]]:
    """Return `values` cut into consecutive groups of the given sizes."""
    return [*map(list(values).__getitem__, _slices(*sizes))]


@lru_cache(maxsize=1 << 10)
def _slices(*sizes: int) -> list[slice]:
    return list(starmap(slice, pairwise(accumulate(sizes, initial=0))))


def operand_groups(op: Op) -> list[list[Value]]:
    """Return an op's operands in the groups that its `operandSegmentSizes` gives."""
    return split(op.operands, attributes.integers(op.get(SEGMENTS)))


def set_operand_groups(op: Op, groups: Sequence[Sequence[Value]]) -> None:
    op.operands = [value for group in groups for value in group]
    op.set(SEGMENTS, attributes.array(map(len, groups)))


def mixed(op: Op, name: str, dynamic: Iterator[T]) -> list[int | T]:
    """Return the integers of an op's attribute `name`, with the dynamic entries filled in.

    Each entry that holds MLIR's marker for a dynamic value is replaced by the next item of
    `dynamic`.
    """
    return [next(dynamic) if n == DYNAMIC_NUMBER else n for n in attributes.integers(op.get(name))]


def remove_operand(op: Op, position: int) -> Value:
    """Remove and return the operand at `position`, and shrink the segment that held it."""
    if op.has(SEGMENTS):
        sizes = list(attributes.integers(op.get(SEGMENTS)))
        sizes[next(at for at, end in enumerate(accumulate(sizes)) if position < end)] -= 1
        op.set(SEGMENTS, attributes.array(sizes))
    return op.operands.pop(position)


def successor_operands(branch: Op) -> list[list[Value]]:
    """Return, for each successor of a branch, the values that its block arguments receive."""
    if branch.opdef.branch is Branch.JUMP:
        return [list(branch.operands)]
    _, first, rest = operand_groups(branch)
    if branch.opdef.branch is Branch.CONDITIONAL:
        return [first, rest]
    return [first, *split(rest, attributes.integers(branch.get("case_operand_segments")))]


def set_successor_operands(branch: Op, passed: Sequence[Sequence[Value]]) -> None:
    if branch.opdef.branch is Branch.JUMP:
        branch.operands = list(passed[0])
        return
    rest = [value for group in passed[1:] for value in group]
    set_operand_groups(branch, [branch.operands[:1], passed[0], rest])
    if branch.opdef.branch is Branch.SWITCH:
        branch.set("case_operand_segments", attributes.array(map(len, passed[1:])))


def constant_integer(value: Value) -> int | None:
    """Return the value as an integer, or None unless an integer constant defines it."""
    op = value.definer
    if op is None or not op.opdef.is_constant:
        return None
    try:
        return attributes.integer(op.get("value"))
    except attributes.UnreadableAttribute:
        return None


def allocated_type(alloca: Op) -> Type:
    return parse_type(alloca.get("elem_type") or alloca.result.type)


def has_a_zero_operand(op: Op) -> bool:
    return 0 in map(constant_integer, op.operands)


def is_raw_alloca(op: Op) -> bool:
    """Whether the op is an alloca that gives a pointer, as in LLVM IR, rather than a memref."""
    return op.opdef.is_alloca and not op.result.type.startswith("memref")
