"""Unstructured control flow. Blocks are made first, then ops that use values of dominators."""

from __future__ import annotations

from dataclasses import dataclass

from scopecheck.ir import Block, Value
from scopefuzz.generate.control import duplication
from scopefuzz.generate.control.fuel import MAX_TRIPS, Fuel
from scopefuzz.generate.control.topology import Exit, Node, draw_topology
from scopefuzz.generate.core import observation, ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Scope, Slot
from scopefuzz.generate.memory import pointers


@dataclass(frozen=True, slots=True)
class _Entrance:
    """A block and the roles of its arguments: values, then perhaps a pointer and a loop counter."""

    block: Block
    types: list[str]
    pointees: list[Slot]
    counted: bool

    def edge(self, g: Builder, counter: Value | None) -> ops.Edge:
        passed = values.several(g, self.types, 0.25)
        if self.pointees:
            passed.append(g.choices.pick(self.pointees).pointer)
        return self.block, [*passed, counter] if self.counted and counter else passed

    def enter(self, g: Builder) -> None:
        g.block = self.block
        for argument in self.block.arguments[: len(self.types)]:
            g.scope.define(argument)
        if self.pointees:
            pointers.alias(g, self.block.arguments[len(self.types)], self.pointees[0])


def _entrance(
    g: Builder, pointees: list[Slot], counter: Value | None, fewest: int = 0
) -> _Entrance:
    types = values.some_types(g, fewest, 2) if "block-arguments" in g.features else []
    pointees = pointees if pointees and g.choices.chance(0.3) else []
    extra = [value.type for value in (pointees[0].pointer if pointees else None, counter) if value]
    return _Entrance(g.new_block(types + extra), types, pointees, counter is not None)


def return_from_function(g: Builder) -> None:
    results = [observation.digest(g, type) for type in g.function.results]
    g.used.update(results)
    observation.observe_unused(g)
    g.emit("llvm.return" if g.function.in_llvm else "func.return", results)


def random_graph(g: Builder) -> None:
    """Emit a random CFG with statements in each block, and go on building in its last block."""
    cyclic = "loops" in g.features and g.can_nest(MAX_TRIPS)
    nodes = draw_topology(g, cyclic=cyclic)
    has_latch = any(node.exit is Exit.LATCH for node in nodes)
    duplicates = g.may("duplicated-blocks", 0.6)
    fuel = Fuel.draw(g, may_use_memory=True) if has_latch else None
    passed = fuel.start if fuel and not fuel.slot else None
    pointees = pointers.lookalikes(g, g.wants_llvm()) if g.may("pointer-merges", 0.5) else []
    entrances = [_Entrance(g.block, [], [], False)]
    # After a duplicated block, the counter must be passed as a block argument.
    for is_join in (node.predecessors > 1 for node in nodes[1:]):
        counter = passed if is_join or duplicates else None
        entrances.append(_entrance(g, pointees, counter, fewest=int(is_join and duplicates)))
    outer = g.scope
    ends: list[tuple[Scope, Value | None]] = []
    joins: list[Block] = []
    with g.deeper(MAX_TRIPS if has_latch else 1):
        for node, entrance in zip(nodes, entrances, strict=True):
            scope, counter = ends[node.dominator] if ends else (outer, fuel.start if fuel else None)
            g.scope = scope.child()
            g.scope.dead = outer.dead or node.dead
            entrance.enter(g)
            if entrance.counted:
                counter = g.scope.define(entrance.block.arguments[-1])
            if node is nodes[-1]:
                break
            # A block is easier to copy if later blocks see only its arguments.
            is_closed = duplicates and node.predecessors > 1
            exported = g.scope.child() if is_closed else None
            g.statements(int(bool(ends)), 1 if is_closed else 3 if ends else 0)
            # Copy only a join whose statements added no blocks, which could rely on its values.
            joins += [g.block] if g.block is entrance.block and node.predecessors > 1 else []
            counter = _leave(g, node, [entrances[s] for s in node.successors], fuel, counter)
            ends.append((exported or g.scope, counter))
        if not duplicates and g.may("unreachable-blocks", 0.6):
            _unreachable_blocks(g, outer, entrances[1:], passed)
        if duplicates:
            counters = {e.block.arguments[-1] for e in entrances if e.counted}
            counters.update(counter for _, counter in ends if counter)
            for block in joins:
                duplication.duplicate(g, block, counters)
    g.scope.fresh += outer.fresh


def _leave(
    g: Builder, node: Node, targets: list[_Entrance], fuel: Fuel | None, counter: Value | None
) -> Value | None:
    """Emit the terminator of a CFG node, and return the loop counter's value as the block ends."""
    if node.exit is Exit.RETURN:
        return_from_function(g)
        return counter
    condition = None
    if node.exit is Exit.LATCH and fuel and counter:
        counter = fuel.burn(g, counter)
        condition = fuel.remains(g, counter, exact=False)
        if g.choices.chance(0.3):
            condition = ops.binary(g, "andi", condition, values.condition(g))
    elif node.exit is Exit.FIXED:
        condition = values.never(g)
    elif len(targets) == 2 and not g.may("switches", 0.2):
        condition = values.condition(g)
    edges = [target.edge(g, counter) for target in targets]
    g.used.update(value for _, passed in edges for value in passed)
    observation.observe_unused(g)
    if node.exit is Exit.UNREACHABLE:
        g.emit("llvm.unreachable")
    elif node.exit is Exit.FIXED and g.choices.chance(0.4):
        ops.branch(g, ops.constant(g, "i1", 1), edges[0], edges[1])
    elif condition:
        ops.branch(g, condition, edges[1], edges[0])
    elif len(edges) == 1:
        ops.jump(g, *edges[0])
    else:
        _multiway(g, edges)
    return counter


def _multiway(g: Builder, edges: list[ops.Edge]) -> None:
    if "switches" not in g.features:
        scope, g.scope = g.scope, g.scope.child()
        while len(edges) > 2:
            rest = g.new_block()
            ops.branch(g, values.condition(g), edges.pop(), (rest, ()))
            g.block = rest
        ops.branch(g, values.condition(g), edges[0], edges[1])
        g.scope = scope
        return
    type = g.choices.pick([t for t in g.integer_types if t not in ("i1", "index")])
    cases = g.choices.shuffled(range(len(edges)))[1:]
    if g.may("constant-branches", 0.2):
        selector = ops.constant(g, type, g.choices.below(len(edges)))
    elif g.choices.chance(0.3):
        selector, cases = values.variable(g, type), [case - 1 for case in cases]
    else:
        selector = values.below(g, type, len(edges))
    ops.switch(g, selector, cases, edges)


def _unreachable_blocks(
    g: Builder, outer: Scope, live: list[_Entrance], counter: Value | None
) -> None:
    """Emit blocks that the entry cannot reach. They may form cycles and branch to live blocks."""
    block, scope = g.block, g.scope
    islands = [_entrance(g, [], None) for _ in range(g.choices.between(1, 2))]
    for island in islands:
        g.scope = outer.child()
        g.scope.dead = True
        island.enter(g)
        g.statements(1, 2)
        targets = [g.choices.pick(g.choices.pick((islands, live))) for _ in range(2)]
        _leave(g, Node([]), targets[: g.choices.between(1, 2)], None, counter)
    g.block, g.scope = block, scope


def counted_loop(g: Builder) -> None:
    """Emit a CFG loop with the test in its header, as front ends write loops.

    The loop may have a guard before it, a break at its end, and a copy of its header on the back
    edge.
    """
    fuel, duplicates = Fuel.draw(g, may_use_memory=True), g.may("duplicated-blocks", 0.6)
    types = values.some_types(g, int(duplicates), 2)
    counters = [] if fuel.slot else [fuel.start]
    head = g.new_block([*types, *(counter.type for counter in counters)])
    # After a duplicated block, the counter must be passed as a block argument.
    handed = head.arguments[len(types) :] if duplicates else []
    body, after = g.new_block(counter.type for counter in handed), g.new_block()
    entry, before = (head, [*values.several(g, types, 0.5), *counters]), None
    if g.choices.chance(0.3):
        guard = values.never(g) if g.may("constant-branches", 0.25) else values.condition(g)
        ops.branch(g, guard, entry, (after, ()))
        before, g.scope = g.scope, g.scope.child()
    else:
        ops.jump(g, *entry)
    g.block = head
    for argument in head.arguments[: len(head.arguments) - len(handed)]:
        g.scope.define(argument)
    if duplicates:
        observation.observe_unused(g)
    counter = fuel.current(g, head.arguments[-1] if counters else fuel.start)
    ops.branch(g, fuel.remains(g, counter, exact=True), (body, handed), (after, ()))
    outer, g.scope, g.block = g.scope, g.scope.child(), body
    counter = g.scope.define(body.arguments[0]) if handed else counter
    g.scope.positive += (fuel.limit,)
    with g.deeper(MAX_TRIPS):
        g.statements(0, 4)
        passed = values.several(g, types, 0.05)
        g.used.update(passed)
        stays = values.condition(g) if g.may("loop-breaks", 0.7) else None
        observation.observe_unused(g)
        back = (head, [*passed, fuel.burn(g, counter)][: len(head.arguments)])
        if stays:
            ops.branch(g, stays, back, (after, ()))
        else:
            ops.jump(g, *back)
    g.scope, g.block = before or outer, after
    if duplicates:
        duplication.duplicate(g, head, set(handed))


STATEMENTS = (
    Statement(random_graph, 7, ("branches",), lambda g: g.place.many_blocks and g.can_nest()),
    Statement(
        counted_loop, 3, ("counted-loops",), lambda g: g.place.many_blocks and g.can_nest(MAX_TRIPS)
    ),
)
