"""Edits IR while keeping use lists, and notes every erasure for the erase-before-use oracle."""

from __future__ import annotations

from scopecheck.evidence import Erasure
from scopecheck.ir import Block, Module, Op, Value
from scopecheck.ir.editing import users_of
from scopecheck.ir.operands import set_successor_operands, successor_operands
from scopecheck.ir.symbols import describe

_SMALL_PROGRAM = 200


class Refusal(Exception):
    """Raised when a reference pass does not support its input, although the input is valid."""


class Stalled(Exception):
    """Raised when a reference pass has made so many ops that it counts as hung."""


class Rewriter:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._users = users_of(module.op)
        self._erased: dict[Op, tuple[str, list[Op]]] = {}
        # These passes run in our own process, where no limit on time could stop them.
        self._insertions_left = (module.op_count() + _SMALL_PROGRAM) ** 2 // 8

    def users(self, value: Value) -> list[Op]:
        return list(dict.fromkeys(self._users.get(value, ())))

    def insert(self, block: Block, position: int, op: Op) -> Op:
        self._insertions_left -= 1
        if self._insertions_left < 0:
            raise Stalled
        block.insert(position, op)
        for inner in op.walk():
            for operand in inner.operands:
                self._add_use(operand, inner)
        return op

    def insert_before(self, anchor: Op, op: Op) -> Op:
        assert anchor.parent is not None
        return self.insert(anchor.parent, anchor.parent.ops.index(anchor), op)

    def insert_after(self, anchor: Op, op: Op) -> Op:
        assert anchor.parent is not None
        return self.insert(anchor.parent, anchor.parent.ops.index(anchor) + 1, op)

    def append_operand(self, op: Op, value: Value) -> None:
        op.operands.append(value)
        self._add_use(value, op)

    def pass_along(self, branch: Op, successor: int, value: Value) -> None:
        passed = successor_operands(branch)
        passed[successor].append(value)
        set_successor_operands(branch, passed)
        self._add_use(value, branch)

    def replace_use(self, user: Op, old: Value, new: Value) -> None:
        for position, operand in enumerate(user.operands):
            if operand is old:
                user.operands[position] = new
                self._users[old].remove(user)
                self._add_use(new, user)

    def replace_all_uses(self, old: Value, new: Value) -> None:
        for user in self.users(old):
            self.replace_use(user, old, new)

    def erase(self, op: Op) -> None:
        for inner in op.walk():
            for operand in inner.operands:
                self._users[operand].remove(inner)
        remaining = [user for result in op.results for user in self.users(result)]
        self._erased[op] = (describe(op), remaining)
        op.detach()

    def erasures(self) -> tuple[Erasure, ...]:
        return tuple(
            Erasure(name, op.opdef.family or op.name, tuple(map(describe, users)))
            for op, (name, users) in self._erased.items()
        )

    def _add_use(self, value: Value, user: Op) -> None:
        self._users.setdefault(value, []).append(user)
        if value.owner in self._erased:
            self._erased[value.owner][1].append(user)
