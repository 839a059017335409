"""What a reduction pass proposes, and the surgery that passes share.

An edit names ops of the module that its pass looked at, and is made on a copy. Several edits are
made on one copy, so each must do nothing if an earlier one has removed what it is about. An edit
keeps the IR of the dialects that have OpDefs valid, since an invalid candidate costs a process.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod
from typing import Any

from scopecheck.dialects import arith, func
from scopecheck.dialects.llvm import values as llvm
from scopecheck.ir import Block, Module, Op, Region, Value, attributes, graph
from scopecheck.ir.editing import Copies, clone_module
from scopecheck.ir.symbols import callee_name, set_signature, signature, symbol_name
from scopecheck.ir.types import DYNAMIC, Sort, parse_type


class Draft:
    """A copy of a module, being edited. Uses are redirected once, at the end."""

    def __init__(self, base: Module) -> None:
        self.copies: Copies = {}
        self.module = clone_module(base, self.copies)
        self._forwarded: dict[Value, Value] = {}
        ops = self.module.op.walk()
        self._llvm_only = not any(op.opdef.dialect.is_standard for op in ops)

    def live(self, original: Op) -> Op | None:
        """The copy of an op, unless it has been removed."""
        op: Op = self.copies[original]
        inner = op
        for outer in op.ancestors():
            if not any(inner.parent in region.blocks for region in outer.regions):
                return None
            inner = outer
        return op if inner is self.module.op else None

    def forward(self, old: Value, new: Value) -> None:
        if self.resolve(new) is not old:
            self._forwarded[old] = new

    def resolve(self, value: Value) -> Value:
        while value in self._forwarded:
            value = self._forwarded[value]
        return value

    def constant(self, type: str, block: Block, position: int, number: int = 0) -> Value | None:
        parsed = parse_type(type)
        if parsed.scalar.sort not in (Sort.INTEGER, Sort.FLOAT) or DYNAMIC in parsed.shape:
            return None
        name = llvm.CONSTANT if self._llvm_only and type != "index" else arith.CONSTANT
        value = attributes.typed_literal(number, parsed)
        if number and parsed.shape and all(parsed.shape):  # Equal lanes would hide a wrong order.
            counting = range(number, number + prod(parsed.shape))
            value = attributes.dense(
                [attributes.literal(n, parsed.scalar) for n in counting], parsed
            )
        op = Op(name, (), [type], {"value": value})
        return block.insert(position, op).result

    def constant_before(self, op: Op, type: str, number: int = 0) -> Value | None:
        assert op.parent is not None
        return self.constant(type, op.parent, op.parent.ops.index(op), number)

    def calls_to(self, function: Op) -> list[Op]:
        name = symbol_name(function)
        return [op for op in self.module.op.walk() if op.opdef.is_call and callee_name(op) == name]

    def new_argument(self, within: Op, type: str) -> Value | None:
        """A further argument of the function around an op, if nothing calls that."""
        function = function_in_sight(within)
        if function is None or self.calls_to(function):
            return None
        func.widen_for(function, type)
        inputs, results = signature(function)
        set_signature(function, [*inputs, type], results)
        if function.has("arg_attrs"):
            function.set("arg_attrs", function.get("arg_attrs")[:-1] + ", {}]")
        return function.regions[0].entry.add_argument(type)

    def finish(self) -> Module | None:
        """Remove the ops whose operands are gone. None if that takes a terminator."""
        while True:
            ops = self.module.op.walk()
            present: set[Any] = {*ops, *(b for op in ops for r in op.regions for b in r.blocks)}
            for op in ops:
                op.operands = [self.resolve(operand) for operand in op.operands]
            orphans = [op for op in ops if any(v.owner not in present for v in op.operands)]
            if not orphans:
                return self.module
            for op in orphans:
                if is_terminator(op):
                    return None
                self.remove(op)

    def remove(self, op: Op, number: int = 0) -> None:
        """Its results become constants where they can."""
        used = (
            {self.resolve(v) for user in self.module.op.walk() for v in user.operands}
            if op.results
            else ()
        )
        for result in op.results:
            if result in used and (constant := self.constant_before(op, result.type, number)):
                self.forward(result, constant)
        op.detach()


Edit = Callable[[Draft], object]
Pass = Callable[[Module], Iterator[Edit]]


def on(original: Op, change: Callable[..., object], *arguments: Any) -> Edit:
    """The edit `change(draft, copy of the op, *arguments)`."""
    return lambda draft: (op := draft.live(original)) and change(draft, op, *arguments)


def is_terminator(op: Op) -> bool:
    """The last op of a module or of a loop wrapper is none."""
    holder = op.parent_op
    is_last = op.parent is not None and op is op.parent.ops[-1]
    return is_last and holder is not None and not holder.opdef.is_module


def function_in_sight(op: Op) -> Op | None:
    """The function around an op, unless an isolated op stands between and hides its values."""
    isolated = next((outer for outer in op.ancestors() if outer.opdef.is_isolated), None)
    return isolated if isolated and isolated.opdef.is_function else None


@contextmanager
def pruning(region: Region) -> Iterator[None]:
    """Drop the blocks that an edit cuts off. Those that were unreachable before may be the bug."""
    islands = graph.unreachable_blocks(region)
    yield
    kept = graph.reached_from(region, [region.entry, *(b for b in islands if b in region.blocks)])
    region.blocks = [block for block in region.blocks if block in kept]
