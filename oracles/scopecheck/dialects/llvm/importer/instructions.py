"""Importing the body of an LLVM function as a region."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from scopecheck.dialects.llvm.importer.forms import form_of, parts_of, unread
from scopecheck.dialects.llvm.importer.operands import Emitter, Form, Symbols, Unreadable, type_of
from scopecheck.dialects.llvm.memory import ordering_of
from scopecheck.engine.values.integers import DIVISIONS
from scopecheck.ir import Block, Op, Region, llvm_ir
from scopecheck.ir.llvm_ir import NAME, Function, Instruction, leading_type, operands
from scopecheck.ir.operands import set_successor_operands
from scopecheck.ir.symbols import AS_WRITTEN

_LOCAL = re.compile(rf'(%{NAME})(?=[^"]*+(?:"[^"]*+"[^"]*+)*+$)')
"""The pattern of a local name, such as `%x`, that is not inside a quoted string."""
_MAY_TRAP = {f"llvm.{name}" for name in DIVISIONS}


class Body(Emitter):
    def __init__(self, symbols: Symbols, function: Function, inputs: Sequence[str]) -> None:
        self._function, self._followers = function, _followers(function)
        joined = {block.label for block in self._followers.values()}
        self._blocks = {one.label: Block() for one in function.blocks if one.label not in joined}
        self._incoming: dict[str, list[tuple[str, dict[str, str]]]] = {}
        """For each block's label, its phis: the type, and the value from each predecessor."""
        super().__init__(symbols, self._blocks[function.blocks[0].label])
        self.locals.update(zip(function.names, map(self.block.add_argument, inputs), strict=True))

    def read(self) -> Region:
        for block in self._function.blocks:
            for instruction in block.instructions:
                if instruction.body.startswith("phi "):
                    self._phi(block.label, instruction)
        for first in (block for block in self._function.blocks if block.label in self._blocks):
            self.block, block = self._blocks[first.label], first
            while follower := self._followers.get(block.label):
                self._append(block.instructions[:-1], block)
                block = follower
            self._append(block.instructions, block)
        region = Region(self._blocks.values())
        _drop_unused(region)
        return region

    def _phi(self, label: str, phi: Instruction) -> None:
        rest = parts_of(phi.body)[2]
        type = leading_type(rest) or rest.partition(" [")[0]
        pairs = (operands(pair[2:-2]) for pair in operands(rest[len(type) + 1 :]))
        incoming = {predecessor[1:]: value for value, predecessor in pairs}
        self._incoming.setdefault(label, []).append((type_of(type), incoming))
        self.locals[phi.result] = self._blocks[label].add_argument(type_of(type))

    def _append(self, instructions: Sequence[Instruction], block: llvm_ir.Block) -> None:
        for instruction in instructions:
            if not instruction.body.startswith(("phi ", "#dbg")):
                self._instruction(instruction, block)

    def _instruction(self, instruction: Instruction, block: llvm_ir.Block) -> None:
        pieces = _LOCAL.split(instruction.body)
        if (form := form_of(*pieces[::2])) is None:
            return
        try:
            op = self._op(form, pieces[1::2])
            if op.opdef.branch:
                self._connect(op, block)
        except Unreadable:
            op = self._op(unread(instruction.body), ())
        op.attributes = {AS_WRITTEN: instruction.text}
        self.block.append(op)
        if instruction.result and op.results:
            # A block may use a value that is defined further down.
            value = op.results[0] = self.locals.setdefault(instruction.result, op.results[0])
            value.owner = op

    def _op(self, form: Form, names: Sequence[str]) -> Op:
        name, operands, type, properties, callee = form
        values = [
            self.value(type, names[int(text[1:])] if text[0] == "%" else text)
            for type, text in operands
        ]
        if callee:
            properties = {"callee": f'@"{self.symbols[callee]}"'}
        return Op(name, values, (type,) if type else (), properties)

    def _connect(self, branch: Op, source: llvm_ir.Block) -> None:
        labels = source.successors()
        phis = (values for label in labels for _, values in self._incoming.get(label, ()))
        if not all(source.label in values for values in phis):
            raise Unreadable(f"a phi with no value for {source.label}")
        branch.successors = [self._blocks[label] for label in labels]
        passed = [
            [self.value(type, of[source.label]) for type, of in self._incoming.get(label, ())]
            for label in labels
        ]
        set_successor_operands(branch, passed)


def _followers(function: Function) -> dict[str, llvm_ir.Block]:
    """Return, by label, each block's only successor if that has no other predecessor and no phi.

    Translation leaves long chains of such blocks, which the importer merges.
    """
    blocks, edges = function.blocks, function.edges
    entries = Counter([target for targets in edges for target in targets])
    return {
        block.label: blocks[targets[0]]
        for block, targets in zip(blocks, edges, strict=True)
        if len(targets) == 1
        and entries[targets[0]] == 1
        and block.instructions[-1].body.startswith("br ")
        and not any(first.body.startswith("phi ") for first in blocks[targets[0]].instructions[:1])
    }


def _drop_unused(region: Region) -> None:
    """Erase loads and pure ops whose results are unused, so that they are not taken for races.

    In LLVM a load that races only gives undef, and translation makes some that nothing uses, or
    that are only copied to an alloca which nothing reads.
    """
    ops = [op for block in region.blocks for op in block.ops]
    uses = Counter([value for op in ops for value in op.operands])
    copies = [op for op in ops if _copies_to_an_alloca(op)]
    written = Counter([op.operands[1] for op in copies])
    dead = {op for op in copies if written[op.operands[1]] == uses[op.operands[1]]}
    uses.subtract([value for op in dead for value in op.operands])
    for block in reversed(region.blocks):
        kept = []
        for op in reversed(block.ops):
            if op.results and not uses.get(op.results[0]) and _is_idle(op):
                uses.subtract(op.operands)
                op.results.clear()  # Break the reference cycle between the op and its result.
            elif op not in dead:
                kept.append(op)
        block.ops = kept[::-1]


def _copies_to_an_alloca(op: Op) -> bool:
    if op.name != "llvm.store" or op.is_set("volatile_"):
        return False
    source, target = (value.definer for value in op.operands[:2])
    return bool(source and target and source.opdef.is_load and target.opdef.is_alloca)


def _is_idle(op: Op) -> bool:
    opdef = op.opdef
    return (opdef.is_pure and op.name not in _MAY_TRAP) or (
        opdef.is_load and not op.is_set("volatile_") and not ordering_of(op)
    )
