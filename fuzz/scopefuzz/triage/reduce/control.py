"""Edits to blocks, edges and regions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, repeat

from scopecheck.dialects import cf
from scopecheck.ir import Block, Module, Op, Region, Value, attributes
from scopecheck.ir.editing import insert_blocks_after, split_block
from scopecheck.ir.graph import unreachable_blocks
from scopecheck.ir.opdef import Branch
from scopecheck.ir.operands import (
    constant_integer,
    remove_operand,
    set_successor_operands,
    successor_operands,
)
from scopecheck.ir.symbols import form_of, signature
from scopefuzz.triage.reduce.edit import Draft, Edit, is_terminator, on, pruning

_ITERATIONS_TRIED = 6
"""How many loop indices `keep_one_iteration` tries: few, as each is a candidate for each loop."""


def _jump_for(op: Op) -> str:
    return op.opdef.dialect.jump or cf.JUMP


def _region_of(op: Op) -> Region:
    assert op.parent is not None and op.parent.parent is not None
    return op.parent.parent


def _branches(module: Module) -> list[Op]:
    return [op for op in module.op.walk() if op.opdef.branch]


def _keep_edge(draft: Draft, op: Op, index: int) -> None:
    """Turn a branch with several successors into a jump to the successor at `index`."""
    if op.opdef.branch not in (Branch.JUMP, None):
        with pruning(_region_of(op)):
            op.operands, op.successors = successor_operands(op)[index], [op.successors[index]]
            op.rename(_jump_for(op))
            op.properties = {}


def remove_edges(module: Module) -> Iterator[Edit]:
    branches = [op for op in _branches(module) if op.opdef.branch is not Branch.JUMP]
    for index in range(max((len(op.successors) for op in branches), default=0)):
        yield from (on(op, _keep_edge, index) for op in branches if index < len(op.successors))


def _drop_last_case(draft: Draft, op: Op) -> None:
    if op.opdef.branch is Branch.SWITCH and len(op.successors) > 2:
        cases = list(attributes.integers(op.get("case_values"))[:-1])
        op.set("case_values", f"dense<{cases}> : vector<{len(cases)}x{op.operands[0].type}>")
        set_successor_operands(op, successor_operands(op)[:-1])
        op.successors = op.successors[:-1]


def remove_cases(module: Module) -> Iterator[Edit]:
    yield from (on(op, _drop_last_case) for op in _branches(module) if len(op.successors) > 2)


def _drop_island(draft: Draft, last: Op) -> None:
    """Remove the unreachable block that ends in `last`, and all blocks that lead to it."""
    region, doomed = _region_of(last), {last.parent}
    while more := {
        b for b in region.blocks if b not in doomed and not doomed.isdisjoint(b.successors)
    }:
        doomed |= more
    region.blocks = [block for block in region.blocks if block not in doomed]


def remove_unreachable_blocks(module: Module) -> Iterator[Edit]:
    for region in (region for op in module.op.walk() for region in op.regions):
        yield from (
            on(block.ops[-1], _drop_island) for block in unreachable_blocks(region) if block.ops
        )


def return_here(draft: Draft, op: Op) -> None:
    """Replace a terminator in a function's body by a return of constants."""
    function = op.parent_op
    if function and not op.opdef.is_return:
        values = [draft.constant_before(op, type) for type in signature(function)[1]]
        op.rename(form_of(function).return_op)
        op.properties = {}
        with pruning(_region_of(op)):
            op.operands, op.successors = [value for value in values if value], ()


def return_early(module: Module) -> Iterator[Edit]:
    for op in _branches(module):
        if op.parent_op and op.parent_op.opdef.is_function:
            yield on(op, return_here)


def _edges_into(block: Block) -> list[tuple[Op, int]]:
    assert block.parent is not None
    sources = [other.ops[-1] for other in block.parent.blocks if other.ops]
    return [(op, at) for op in sources for at, to in enumerate(op.successors) if to is block]


def _merge(draft: Draft, jump: Op) -> None:
    """Join a block to its only predecessor, or lead the edges into an empty block past it."""
    block, region = jump.parent, _region_of(jump)
    if (
        jump.opdef.branch is not Branch.JUMP
        or block is None
        or (target := jump.successors[0]) is block
    ):
        return
    if len(_edges_into(target)) == 1:
        for argument, passed in zip(target.arguments, jump.operands, strict=True):
            draft.forward(argument, passed)
        jump.detach()
        for op in target.ops:
            block.append(op)
        region.blocks.remove(target)
    elif block.ops == [jump] and not block.arguments and block is not region.entry:
        for branch, index in _edges_into(block):
            passed_on = successor_operands(branch)
            passed_on[index] = list(jump.operands)
            set_successor_operands(branch, passed_on)
            branch.successors = [
                target if at == index else to for at, to in enumerate(branch.successors)
            ]
        region.blocks.remove(block)


def merge_blocks(module: Module) -> Iterator[Edit]:
    if all(op.opdef.branch for op in module.op.walk() if op.successors):
        yield from (on(op, _merge) for op in _branches(module) if op.opdef.branch is Branch.JUMP)


def _drop_argument(draft: Draft, last: Op, original: Value, use_incoming: bool) -> None:
    argument, block = draft.copies[original], last.parent
    if block is None or argument not in block.arguments:
        return
    position, edges = block.arguments.index(argument), _edges_into(block)
    incoming = []
    for branch, index in edges:
        passed = successor_operands(branch)
        incoming.append(passed[index].pop(position))
        set_successor_operands(branch, passed)
    block.arguments.remove(argument)
    argument.owner = None
    substitute = (
        incoming[0] if use_incoming and incoming else draft.constant(argument.type, block, 0)
    )
    if substitute:
        draft.forward(argument, substitute)


def remove_block_arguments(module: Module) -> Iterator[Edit]:
    for use_incoming in (True, False):
        for op in module.op.walk():
            for block in (block for region in op.regions for block in region.blocks[1:]):
                if block.ops and all(branch.opdef.branch for branch, _ in _edges_into(block)):
                    yield from (
                        on(block.ops[-1], _drop_argument, a, use_incoming) for a in block.arguments
                    )


def _entry_values(draft: Draft, op: Op, region: Region) -> list[Value | None]:
    """Return the values that a region's arguments have on its first entry.

    A zero stands in where a value is not known, and None where the type has no zero.
    """
    known = op.opdef.first_arguments(op) if op.opdef.first_arguments else op.operands
    return [
        value if value and value.type == argument.type else draft.constant_before(op, argument.type)
        for argument, value in zip(region.entry.arguments, chain(known, repeat(None)), strict=False)
    ]


def unwrap(draft: Draft, op: Op, index: int) -> None:
    """Replace an op by the ops of its region at `index`.

    Unwrapping the last wrapper around an OpenMP loop nest unwraps the nest too.
    """
    region, block = op.regions[index], op.parent
    if not region.blocks or block is None:
        return
    for argument, value in zip(
        region.entry.arguments, _entry_values(draft, op, region), strict=True
    ):
        argument.owner = None
        if value:
            draft.forward(argument, value)
    region.entry.arguments = []
    wrapped = region.entry.ops[0] if op.opdef.is_loop_wrapper else None
    exits = [] if wrapped else [b.ops[-1] for b in region.blocks if b.ops and not b.successors]
    yielded = exits[0].operands[exits[0].opdef.is_choice :] if exits else []
    for result, value in zip(op.results, yielded, strict=False):
        if result.type == value.type:
            draft.forward(result, value)
    if len(region.blocks) > 1:
        jump, rest = _jump_for(op), split_block(op)
        for exit in exits:
            exit.rename(jump)
            exit.operands, exit.successors = [], [rest]
        insert_blocks_after(block, region.blocks)
        block.append(Op(jump, successors=[region.entry]))
    else:
        for inner in [wrapped] if wrapped else region.entry.ops[:-1]:
            op.insert_before(inner)
    op.regions = ()
    draft.remove(op)
    is_bare = wrapped and not any(o.opdef.is_loop_wrapper for o in list(wrapped.ancestors())[:1])
    if wrapped and is_bare and wrapped.opdef.is_loop_nest:
        unwrap(draft, wrapped, 0)


def can_unwrap(op: Op, index: int) -> bool:
    """Whether the op's region at `index` can take the op's place and leave valid IR."""
    holder, blocks = op.parent_op, op.regions[index].blocks
    if holder is None or op.has("sym_name") or op.opdef.is_loop_nest or op.opdef.has_fixed_form:
        return False
    if op.opdef.is_container or holder.opdef.is_container:
        return False
    fits = len(blocks) == 1 or (bool(blocks) and not holder.opdef.is_single_block)
    return fits and (not is_terminator(op) or holder.opdef.is_loop_wrapper)


def unwrap_regions(module: Module) -> Iterator[Edit]:
    for op in module.op.walk()[1:]:
        yield from (on(op, unwrap, at) for at in range(len(op.regions)) if can_unwrap(op, at))


def _keep_iteration(draft: Draft, op: Op, index: int) -> None:
    argument = op.regions[0].entry.arguments[0]
    if constant := draft.constant_before(op, argument.type, index):
        unwrap(draft, op, 0)
        draft.forward(argument, constant)


def keep_one_iteration(module: Module) -> Iterator[Edit]:
    """Propose replacing each loop by its body, with a small positive constant as the index.

    `unwrap_regions` already keeps the first iteration.
    """
    loops = [op for op in module.op.walk() if op.opdef.carries_results and can_unwrap(op, 0)]
    for index in range(1, _ITERATIONS_TRIED):
        yield from (on(op, _keep_iteration, index) for op in loops)


def decide(draft: Draft, op: Op) -> None:
    """Replace an op with a constant condition by the successor or region that it selects."""
    condition = constant_integer(op.operands[0]) or 0
    index = op.opdef.chosen(op, condition) if op.opdef.chosen else 0
    if op.successors:
        _keep_edge(draft, op, index)
    elif op.regions and can_unwrap(op, index):
        unwrap(draft, op, index)
    else:
        draft.remove(op.parent_op if is_terminator(op) and op.parent_op else op)


def _drop_result(draft: Draft, op: Op, original: Value) -> None:
    result = draft.copies[original]
    if result not in op.results:
        return
    position = op.results.index(result)
    if op.opdef.carries_results:
        from_end = position - len(op.results)
        initial = remove_operand(op, len(op.operands) + from_end)
        draft.forward(op.regions[0].entry.arguments.pop(from_end), initial)
        draft.forward(result, initial)
    elif constant := draft.constant_before(op, result.type):
        draft.forward(result, constant)
    op.results.remove(result)
    result.owner = None
    for block in (block for region in op.regions for block in region.blocks):
        if block.ops[-1].opdef.is_yield:
            del block.ops[-1].operands[position]


def remove_results(module: Module) -> Iterator[Edit]:
    for op in module.op.walk():
        if op.opdef.yields_results:
            yield from (on(op, _drop_result, result) for result in op.results)
