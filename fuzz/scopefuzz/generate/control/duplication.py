"""Gives one edge its own copy of a block, as tail duplication and loop peeling do.

Passes that merge equal blocks or ops would find little to do if every block were drawn
independently.
"""

from __future__ import annotations

from collections.abc import Set

from scopecheck.ir import Block, Value, graph
from scopecheck.ir.editing import Copies, clone_op
from scopefuzz.generate.core.builder import Builder

_LONGEST_BLOCK = 16


def duplicate(g: Builder, block: Block, counters: Set[Value]) -> None:
    """Redirect one edge into `block` to a new copy of the block, if some edge allows that.

    Later blocks keep using the original's values, so the original must still dominate them. Those
    values must not be loop `counters`, which would then never change.
    """
    region = block.parent
    assert region is not None
    if len(block.ops) > _LONGEST_BLOCK or any(op.regions for op in block.ops):
        return
    own = {*block.arguments, *(result for op in block.ops for result in op.results)}
    others = [op for op in region.collect([]) if op.parent is not block]
    escaping = own.intersection(value for op in others for value in op.operands)
    masks, position = graph.dominators(graph.graph_of(region)), region.blocks.index(block)
    # If the block's values are in scope they may yet get uses, so only a back edge is safe.
    in_scope = masks[region.blocks.index(g.block)] >> position & 1
    edges = [
        (source.ops[-1], index, is_back)
        for source, mask in zip(region.blocks, masks, strict=True)
        for index, successor in enumerate(source.successors)
        if successor is block and source is not block
        if (is_back := mask != -1 and bool(mask >> position & 1)) or not (escaping or in_scope)
    ]
    if not edges or not counters.isdisjoint(escaping):
        return
    branch, index, _ = g.choices.pick([edge for edge in edges if edge[2]] or edges)
    twin = g.new_block(argument.type for argument in block.arguments)
    copies: Copies = dict(zip(block.arguments, twin.arguments, strict=True))
    for op in block.ops:
        twin.append(clone_op(op, copies))
    branch.successors = [twin if at == index else to for at, to in enumerate(branch.successors)]
    g.budget -= len(twin.ops)
