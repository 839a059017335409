"""Promotes slots to SSA values, after Cytron and others, with block arguments for phis.

A slot that nested regions write is first given a slot of its own in each such region, joined to the
outer one by the op's operands and results. What is left for each slot is one flat CFG.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import networkx as nx

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.operands import SEGMENTS, allocated_type, constant_integer
from scopefuzz.passes.decisions import Decisions
from scopefuzz.passes.rewriter import Rewriter

_LOADS = ("llvm.load", "memref.load")
_STORES = ("llvm.store", "memref.store")
_MARKERS = ("llvm.intr.lifetime.", "llvm.intr.dbg.")
_LOOPS = ("scf.for", "scf.while")
_CARRIERS = (*_LOOPS, "scf.if", "scf.index_switch", "scf.execute_region", "memref.alloca_scope")
_READERS = (*_CARRIERS, "scf.forall", "scf.parallel")
_YIELDS = ("scf.yield", "scf.condition", "memref.alloca_scope.return")


@dataclass(frozen=True)
class _Slot:
    alloca: Op
    type: str

    @property
    def pointer(self) -> Value:
        return self.alloca.result

    @cached_property
    def region(self) -> Region:
        assert self.alloca.parent is not None and self.alloca.parent.parent is not None
        return self.alloca.parent.parent

    @property
    def dialect(self) -> str:
        return self.alloca.name.partition(".")[0]

    def load(self) -> Op:
        return Op(f"{self.dialect}.load", [self.pointer], [self.type])

    def store(self, value: Value) -> Op:
        return Op(f"{self.dialect}.store", [value, self.pointer])

    def between(self, user: Op) -> list[Op]:
        """Return the ops that enclose `user` within the slot's region, innermost first."""
        around = list(user.ancestors())
        return around[: around.index(self.region.parent)] if self.region.parent else around


def run(rewriter: Rewriter, decisions: Decisions) -> None:
    """Promote slots until none is promotable.

    Promoting a slot that holds a pointer can make another slot promotable.
    """
    progress = True
    while progress:
        progress = False
        allocas = [op for op in rewriter.module.op.walk() if op.opdef.is_alloca]
        for slot in map(_as_slot, decisions.slot_order(allocas)):
            if slot and _is_promotable(rewriter, decisions, slot):
                _promote(rewriter, decisions, slot)
                progress = True


def _as_slot(alloca: Op) -> _Slot | None:
    type = allocated_type(alloca)
    if alloca.name == "llvm.alloca":
        return _Slot(alloca, type.text) if constant_integer(alloca.operands[0]) == 1 else None
    single = type.members and all(extent == 1 for extent in type.shape)
    return _Slot(alloca, type.element.text) if single else None


def _is_plain_access(decisions: Decisions, slot: _Slot, user: Op) -> bool:
    is_volatile = user.has("volatile_") and decisions.keeps_volatile
    if is_volatile or attributes.integer(user.get("ordering", "0")):
        return False
    if user.name in _STORES:
        return user.operands[0].type == slot.type and user.operands[0] is not slot.pointer
    return user.result.type == slot.type if user.name in _LOADS else user.name.startswith(_MARKERS)


def _is_promotable(rewriter: Rewriter, decisions: Decisions, slot: _Slot) -> bool:
    regions = {slot.region}
    for user in rewriter.users(slot.pointer):
        allowed = _CARRIERS if user.name in _STORES else _READERS
        if not _is_plain_access(decisions, slot, user) or any(
            o.name not in allowed for o in slot.between(user)
        ):
            return False
        regions.update(region for op in slot.between(user) for region in op.regions)
    branches = [b.ops[-1] for region in regions for b in region.blocks if b.successors]
    # An llvm branch cannot pass an index.
    return all(op.opdef.branch and (slot.type != "index" or "cf." in op.name) for op in branches)


def _promote(rewriter: Rewriter, decisions: Decisions, slot: _Slot) -> None:
    nested: dict[Op, list[Op]] = {}
    for user in rewriter.users(slot.pointer):
        if user.name.startswith(_MARKERS):
            if decisions.erases_markers:
                rewriter.erase(user)
        elif around := slot.between(user):
            nested.setdefault(around[-1], []).append(user)
    for op, users in nested.items():
        incoming = rewriter.insert_before(op, slot.load()).result
        if any(user.name in _STORES for user in users):
            for inner in _carry(rewriter, decisions, slot, op, incoming, users):
                _promote(rewriter, decisions, inner)
            continue
        for load in users:
            rewriter.replace_all_uses(load.result, incoming)
            rewriter.erase(load)
    _promote_flat(rewriter, decisions, slot)


def _carry(
    rewriter: Rewriter, decisions: Decisions, slot: _Slot, op: Op, incoming: Value, users: list[Op]
) -> list[_Slot]:
    """Pass the slot's value through the regions of `op`, and return a new slot for each region."""
    if op.name in _LOOPS:
        rewriter.append_operand(op, incoming)
    rewriter.insert_after(op, slot.store(op.add_result(slot.type)))
    inner_slots = []
    for region in op.regions:
        if not region.blocks:
            region.append(Block()).append(Op("scf.yield"))
        inner = _new_slot(rewriter, slot, region.entry)
        initial = region.entry.add_argument(slot.type) if op.name in _LOOPS else incoming
        initial = initial if decisions.carries_around_loops else incoming
        rewriter.insert_after(inner.alloca, inner.store(initial))
        for user in set(users).intersection(region.collect([])):
            rewriter.replace_use(user, slot.pointer, inner.pointer)
        for last in (block.ops[-1] for block in region.blocks):
            if last.name in _YIELDS:
                rewriter.append_operand(last, rewriter.insert_before(last, inner.load()).result)
        inner_slots.append(inner)
    return inner_slots


def _new_slot(rewriter: Rewriter, like: _Slot, block: Block) -> _Slot:
    """Insert a temporary slot with the type of `like` at the start of `block`.

    The slot is promoted at once, so an `llvm.alloca` can do without its size operand.
    """
    if like.dialect == "llvm":
        alloca = Op("llvm.alloca", (), [POINTER], {"elem_type": like.type})
    else:
        alloca = Op("memref.alloca", (), [like.pointer.type], {SEGMENTS: attributes.array([0, 0])})
    return _Slot(rewriter.insert(block, 0, alloca), like.type)


def _merge_blocks(
    flow: nx.DiGraph[Block], entry: Block, stores: set[Block], decisions: Decisions
) -> set[Block]:
    """Return the blocks that need a new argument: the iterated dominance frontier of `stores`."""
    frontiers = nx.dominance_frontiers(flow, entry)
    merges: set[Block] = set()
    work = list(stores)
    while work:
        found = frontiers.get(work.pop(), set()) - merges
        merges |= found
        work += found if decisions.iterates_frontier else ()
    return merges


def _promote_flat(rewriter: Rewriter, decisions: Decisions, slot: _Slot) -> None:
    region = slot.region
    accesses = {op for op in rewriter.users(slot.pointer) if op.name in (*_LOADS, *_STORES)}
    flow: nx.DiGraph[Block] = nx.DiGraph((b, s) for b in region.blocks for s in b.successors)
    flow.add_node(region.entry)
    stores = {op.parent for op in accesses if op.name in _STORES and op.parent}
    merges = _merge_blocks(flow, region.entry, stores, decisions)
    dominators = nx.immediate_dominators(flow, region.entry)
    dominators.pop(region.entry, None)
    reachable = list(nx.dfs_postorder_nodes(flow, region.entry))[::-1]
    unwritten = Op("llvm.mlir.undef" if slot.dialect == "llvm" else "ub.poison", (), [slot.type])
    rewriter.insert(decisions.default_value_block(slot.alloca, region), 0, unwritten)

    reaching: dict[Op, Value] = {}
    at_end: dict[Block, Value] = {}
    for block in decisions.block_order(reachable, region):
        value = at_end[dominators[block]] if block in dominators else unwritten.result
        value = block.add_argument(slot.type) if block in merges else value
        for op in block.ops:
            if op in accesses:
                reaching[op] = value
                value = op.operands[0] if op.name in _STORES else value
        at_end[block] = value
    for block in region.blocks:
        for index, successor in enumerate(block.successors):
            if successor in merges:
                rewriter.pass_along(block.ops[-1], index, at_end[block])

    for store in [op for op in reaching if op.name in _STORES]:
        rewriter.erase(store)
    for load in decisions.removal_order([op for op in reaching if op.name in _LOADS]):
        rewriter.replace_all_uses(load.result, reaching[load])
        rewriter.erase(load)
    if decisions.erases_alloca:
        rewriter.erase(slot.alloca)
    if not rewriter.users(unwritten.result):
        rewriter.erase(unwritten)
