"""The shape of a random CFG, before it has any ops.

Nodes are numbered so that forward edges form a DAG from the first node to the last. Every other
edge is a back edge that a loop counter limits, or is never taken, so each run ends.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from scopecheck.ir import graph
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.features import LLVM


class Exit(Enum):
    """The way in which control leaves a node of the CFG."""

    FORWARD = auto()
    """Control goes to any of the node's successors, as decided at run time."""
    LATCH = auto()
    """Control goes back to the second successor while the loop counter is low, then to the first.
    """
    FIXED = auto()
    """Control always goes to the first successor."""
    RETURN = auto()
    UNREACHABLE = auto()


@dataclass(slots=True)
class Node:
    successors: list[int]
    exit: Exit = Exit.FORWARD
    dominator: int = 0
    """The number of the node's immediate dominator, which is lower than the node's own."""
    predecessors: int = 0
    dead: bool = False


def draw_topology(g: Builder, *, cyclic: bool) -> list[Node]:
    count = g.choices.between(3, 7 if g.budget > 30 else 4)
    nodes = [Node([]) for _ in range(count)]
    for index in range(1, count):
        nodes[max(0, index - 1 - g.choices.below(3))].successors.append(index)
    for index, node in enumerate(nodes[:-1]):
        _complete(g, nodes, index, node, cyclic)
    live = 1
    for index, node in enumerate(nodes):
        node.dead = not live >> index & 1
        if node.dead and index < count - 1 and len(node.successors) == 1:
            _maybe_cut(g, nodes, node)
        for successor in node.successors[:1] if node.exit is Exit.FIXED else node.successors:
            live |= (not node.dead) << successor
    masks = graph.dominators([node.successors for node in nodes])
    for index, node in enumerate(nodes):
        node.dominator = (masks[index] & ~(1 << index)).bit_length() - 1
        for successor in node.successors:
            nodes[successor].predecessors += 1
    # A back edge can lead into a node that no forward edge of a run reaches.
    for node in nodes:
        if node.exit is Exit.LATCH and not node.dead and nodes[node.successors[1]].dead:
            node.exit = Exit.FIXED
    return nodes


def _complete(g: Builder, nodes: list[Node], index: int, node: Node, cyclic: bool) -> None:
    def forward() -> int:
        return g.choices.between(index + 1, len(nodes) - 1)

    successors = node.successors
    if not successors:
        if g.place.can_return and g.may("early-returns", 0.3):
            node.exit = Exit.RETURN
            return
        successors.append(forward())
    if len(successors) == 1 and index > 0 and cyclic and g.choices.chance(0.55):
        successors.append(_back_edge(g, nodes, index))
        node.exit = Exit.LATCH
        return
    for _ in range(g.choices.between(1, 3) if g.may("switches", 0.25) else len(successors) < 2):
        extra = forward()
        if extra not in successors or g.may("duplicate-edges", 0.6):
            successors.append(extra)
    if len(successors) == 2 and g.may("constant-branches", 0.25):
        successors[:] = g.choices.shuffled(successors)
        node.exit = Exit.FIXED


def _back_edge(g: Builder, nodes: list[Node], index: int) -> int:
    """Draw the header for a back edge from the node `index`.

    Unless irreducible loops are allowed, the header dominates that node. Node 0 is never drawn,
    since it may be an entry block.
    """
    if "irreducible-loops" in g.features:
        return g.choices.between(1, index)
    above = graph.dominators([node.successors for node in nodes])[index]
    return g.choices.pick([header for header in range(1, index + 1) if above >> header & 1])


def _maybe_cut(g: Builder, nodes: list[Node], node: Node) -> None:
    """End a dead node with `unreachable`, if its successor has another forward edge into it."""
    target = node.successors[0]
    others = any(target in other.successors for other in nodes[:target] if other is not node)
    if others and g.place.can_stop and LLVM in g.features and g.may("unreachable-terminators", 0.7):
        node.successors.clear()
        node.exit = Exit.UNREACHABLE
