"""Reachability and dominators of small graphs, with sets of nodes as bit masks.

This runs on every region of every program, where networkx takes longer to build a graph than
these loops take to solve it. The reference passes use networkx, so they and the oracles that judge
them share no logic.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from scopecheck.ir.model import Block, Region

Graph = Sequence[Sequence[int]]
"""A graph, as the list of each node's successors. Node 0 is the entry."""


def graph_of(region: Region) -> Graph:
    number = {block: index for index, block in enumerate(region.blocks)}
    return [[number[s] for s in block.successors if s in number] for block in region.blocks]


def reachable_from(graph: Graph, node: int) -> int:
    """Return the bit mask of the nodes that `node` reaches by one edge or more."""
    seen = 0
    work = [node]
    while work:
        for successor in graph[work.pop()]:
            if not seen >> successor & 1:
                seen |= 1 << successor
                work.append(successor)
    return seen


def cycle_through(graph: Graph, node: int) -> int:
    """Return the bit mask of the nodes that lie on a cycle with `node`."""
    ahead = reachable_from(graph, node)
    if not ahead >> node & 1:
        return 0
    backwards: list[list[int]] = [[] for _ in graph]
    for source, successors in enumerate(graph):
        for successor in successors:
            backwards[successor].append(source)
    return ahead & reachable_from(backwards, node)


def dominators(graph: Graph) -> list[int]:
    """Return, for each node, the bit mask of its dominators, itself included.

    The mask of an unreachable node is -1, which stands for all nodes.
    """
    masks = [-1] * len(graph)
    masks[0] = 1
    work = [0]
    for node in work:
        for successor in graph[node]:
            met = masks[successor] & (masks[node] | 1 << successor)
            if met != masks[successor]:
                masks[successor] = met
                work.append(successor)
    return masks


def reached_from(region: Region, roots: Iterable[Block]) -> set[Block]:
    """Return the blocks of a region that are among `roots` or can be reached from them."""
    edges, mask = graph_of(region), 0
    for root in map(region.blocks.index, roots):
        mask |= 1 << root | reachable_from(edges, root)
    return {block for index, block in enumerate(region.blocks) if mask >> index & 1}


def unreachable_blocks(region: Region) -> list[Block]:
    reached = reached_from(region, region.blocks[:1]) if region.blocks[1:] else region.blocks
    return [block for block in region.blocks if block not in reached]


def blocks_in_cycle_with(block: Block | None) -> list[Block]:
    """Return the blocks that lie on a cycle of the CFG with `block`, itself included.

    The list is empty for an entry block, since no branch may go there.
    """
    region = block.parent if block else None
    if block is None or region is None or block is region.blocks[0]:
        return []
    mask = cycle_through(graph_of(region), region.blocks.index(block))
    return [other for index, other in enumerate(region.blocks) if mask >> index & 1]
