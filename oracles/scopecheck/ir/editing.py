"""Copying IR and changing its uses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from scopecheck.ir.graph import unreachable_blocks
from scopecheck.ir.model import Block, Module, Op, Region, Value
from scopecheck.ir.printer import print_op
from scopecheck.ir.reading.reader import read_module

_ALIAS_OR_STRING = re.compile(r'"(?:[^"\\]|\\.)*"|[#!][\w$.-]+')

Copies = dict[Any, Any]
"""A map from each op, block and value to its copy."""


def clone_module(module: Module, copies: Copies | None = None) -> Module:
    return Module(clone_op(module.op, copies), module.preamble)


def without_unreachable_blocks(module: Module) -> Module:
    """Return a copy of the module without its unreachable blocks, or the module if it has none."""
    if not any(unreachable_blocks(region) for op in module.op.walk() for region in op.regions):
        return module
    copy = clone_module(module)
    for region in (region for op in copy.op.walk() for region in op.regions):
        dead = unreachable_blocks(region)
        region.blocks = [block for block in region.blocks if block not in dead]
    return copy


def dismantle(root: Op) -> None:
    """Break the reference cycles within an op that is no longer needed, to free it at once.

    Python's garbage collector takes six times as long.
    """
    for region in root.regions:
        region.parent = None
        for block in region.blocks:
            for op in block.ops:
                op.parent = None
                op.results.clear()
                if op.regions:
                    dismantle(op)
            block.parent = None
            block.ops.clear()
            block.arguments.clear()


def clone_op(op: Op, copies: Copies | None = None) -> Op:
    """Return a detached deep copy of an op, and record each part's copy in `copies`.

    Operands that are defined outside the op stay the same, unless `copies` already maps them.
    """
    copies = {} if copies is None else copies
    made: list[Op] = []
    copy, twin = _copy(op, copies, made), copies.get
    for user in made:
        user.operands = [twin(operand, operand) for operand in user.operands]
    return copy


def _copy(op: Op, copies: Copies, made: list[Op]) -> Op:
    """Return a copy of an op whose operands still refer to the original values.

    Each new op is appended to `made`. Reduction spends much of its time here.
    """
    copy = copies[op] = Op(op.name, (), (), op.properties, [], [])
    copy.operands, copy.attributes, copy.location = op.operands, op.attributes, op.location
    for result in op.results:
        copies[result] = value = Value(result.type, copy)
        copy.results.append(value)
    if op.successors:
        copy.successors = [copies.get(block, block) for block in op.successors]
    if op.regions:
        copy.regions = [_copy_region(region, copies, made) for region in op.regions]
        for region in copy.regions:
            region.parent = copy
    made.append(copy)
    return copy


def _copy_region(region: Region, copies: Copies, made: list[Op]) -> Region:
    for block in region.blocks:
        copy = copies[block] = Block([argument.type for argument in block.arguments])
        copies.update(zip(block.arguments, copy.arguments, strict=True))
        copy.argument_locations = {copies[v]: at for v, at in block.argument_locations.items()}
    for block in region.blocks:
        append = copies[block].append
        for op in block.ops:
            append(_copy(op, copies, made))
    return Region([copies[block] for block in region.blocks])


def replace_uses(root: Op, replacements: Mapping[Value, Value]) -> None:
    for op in root.walk():
        op.operands = [replacements.get(operand, operand) for operand in op.operands]


def users_of(root: Op) -> dict[Value, list[Op]]:
    """Return, for each value, the ops within `root` that use it, listed once for each use."""
    users: dict[Value, list[Op]] = {}
    for op in root.walk():
        for operand in op.operands:
            users.setdefault(operand, []).append(op)
    return users


def split_block(op: Op) -> Block:
    """Move the ops after `op` into a new block, which comes next in the region, and return it."""
    block = op.parent
    assert block is not None and block.parent is not None
    rest = Block()
    position = block.ops.index(op) + 1
    for moved in block.ops[position:]:
        rest.append(moved)
    del block.ops[position:]
    insert_blocks_after(block, [rest])
    return rest


def insert_blocks_after(block: Block, blocks: list[Block]) -> None:
    region = block.parent
    assert region is not None
    position = region.blocks.index(block) + 1
    region.blocks[position:position] = blocks
    for inserted in blocks:
        inserted.parent = region


def without_aliases(module: Module) -> Module:
    """Return the module with each alias replaced by its definition, so that ops can be moved."""
    definitions = re.findall(r"(?m)^([#!][\w$.-]+) = (.*)$", module.preamble)
    if not definitions:
        return module
    known: dict[str, str] = {}

    def spelled_out(text: str) -> str:
        return _ALIAS_OR_STRING.sub(lambda match: known.get(match[0], match[0]), text)

    for name, text in definitions:
        known[name] = spelled_out(text)
    rest = re.sub(r"(?m)^[#!].*\n", "", module.preamble)
    return read_module(rest + spelled_out(print_op(module.op)))
