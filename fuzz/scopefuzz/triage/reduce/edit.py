"""The edits that reduction passes propose, and the changes to IR that the passes share.

An edit names an op of the module that its pass looked at, and is made on a copy. Edits of several
passes are made on one copy, so each must check what it relies on. An edit does nothing if an
earlier one has left it nothing to do, and raises `Inapplicable` if the copy must be discarded. Any
other exception is a bug in the edit. Edits try to keep the IR of the dialects that have OpDefs
valid, since an invalid candidate costs a run of the tool.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

from scopecheck.dialects import arith, func
from scopecheck.dialects.llvm import values as llvm
from scopecheck.ir import Block, Module, Op, Region, Value, attributes, graph
from scopecheck.ir.editing import Copies, clone_module
from scopecheck.ir.symbols import callee_name, set_signature, signature, symbol_name
from scopecheck.ir.types import DYNAMIC, Sort, parse_type


class Inapplicable(Exception):
    """Raised by an edit that cannot be made on a draft. The draft is then discarded."""


class Draft:
    """A copy of a module that is being edited. Uses of values are redirected once, by `finish`."""

    def __init__(self, base: Module) -> None:
        self.copies: Copies = {}
        self.module = clone_module(base, self.copies)
        self._base = base
        self._forwarded: dict[Value, Value] = {}
        self._new_constants: list[Op] = []

    @cached_property
    def _llvm_only(self) -> bool:
        return not any(op.opdef.dialect.is_standard for op in self._base.op.walk())

    def live(self, original: Op) -> Op | None:
        """Return the copy of an op, or None if an edit has removed the copy."""
        op: Op = self.copies[original]
        inner = op
        while (block := inner.parent) and (region := block.parent) and (outer := region.parent):
            if block not in region.blocks or region not in outer.regions:
                return None
            inner = outer
        return op if inner is self.module.op else None

    def forward(self, old: Value, new: Value) -> None:
        """Make all uses of `old` use `new` once the draft is finished, unless that is circular."""
        if self.resolve(new) is not old:
            self._forwarded[old] = new

    def resolve(self, value: Value) -> Value:
        """Return the value that will stand for `value` when the draft is finished."""
        while value in self._forwarded:
            value = self._forwarded[value]
        return value

    def constant(self, type: str, block: Block, position: int, number: int = 0) -> Value | None:
        """Insert a constant of value `number` into a block, and return its result.

        Returns None if the type can have no constant. `finish` removes a constant that is unused.
        """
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
        self._new_constants.append(op := Op(name, (), [type], {"value": value}))
        return block.insert(position, op).result

    def constant_before(self, op: Op, type: str, number: int = 0) -> Value | None:
        assert op.parent is not None
        return self.constant(type, op.parent, op.parent.ops.index(op), number)

    def calls_to(self, function: Op) -> list[Op]:
        """Return the calls to a function. A nested module may give its name to another one."""
        name, scope = symbol_name(function), _symbol_table_around(function)
        calls = (op for op in self.module.op.walk() if op.opdef.is_call and callee_name(op) == name)
        return [call for call in calls if _symbol_table_around(call) is scope]

    def new_argument(self, within: Op, type: str) -> Value | None:
        """Add an argument to the function around `within`, and return the argument.

        Returns None if the function has callers, or if its arguments are not visible at `within`.
        """
        function = function_in_sight(within)
        if function is None or self.calls_to(function):
            return None
        func.widen_for(function, type)
        inputs, results = signature(function)
        set_signature(function, [*inputs, type], results)
        if function.has("arg_attrs"):
            function.set("arg_attrs", function.get("arg_attrs")[:-1] + ", {}]")
        return function.regions[0].entry.add_argument(type)

    def finish(self, *, sweep: bool = False) -> Module:
        """Return the edited module, without the ops whose operands are gone.

        Raises `Inapplicable` if a terminator is among those ops. With `sweep`, the ops that have
        no effect and whose last use the edits took away are removed too.
        """
        while True:
            ops = self.module.op.walk()
            present: set[Any] = {*ops, *[b for op in ops for r in op.regions for b in r.blocks]}
            for op in ops if self._forwarded else ():
                if not self._forwarded.keys().isdisjoint(op.operands):
                    op.operands = [self.resolve(operand) for operand in op.operands]
            orphans = {op: None for op in ops for v in op.operands if v.owner not in present}
            if not orphans:
                break
            for op in orphans:
                if is_terminator(op):
                    raise Inapplicable(f"an operand of '{op.name}' is gone")
                self.remove(op)
        doomed = set(self._new_constants)
        if sweep:
            definers = {v.definer for op in self._base.op.walk() for v in op.operands}
            quiet = (op for op in definers if op in self.copies and op and _has_no_effect(op))
            doomed.update(self.copies[op] for op in quiet)
        uses = Counter([value for op in ops for value in op.operands] if doomed else ())
        for op in reversed(ops):
            if op in doomed and not any(map(uses.get, op.results)):
                uses.subtract(op.operands)
                op.detach()
        return self.module

    def remove(self, op: Op, number: int = 0) -> None:
        """Remove an op. Each result whose type allows it becomes a constant of value `number`."""
        for result in op.results:
            if result not in self._forwarded and (
                constant := self.constant_before(op, result.type, number)
            ):
                self.forward(result, constant)
        op.detach()


@dataclass(eq=False, slots=True)
class Edit:
    """One change to one op, which can be made on any draft of the op's module."""

    original: Op
    change: Callable[..., object]
    arguments: tuple[Any, ...]

    def __call__(self, draft: Draft) -> None:
        if op := draft.live(self.original):
            self.change(draft, op, *self.arguments)

    def __str__(self) -> str:
        return f"{name_of(self.change)} on '{self.original.name}'"


Pass = Callable[[Module], Iterator[Edit]]


def on(original: Op, change: Callable[..., object], *arguments: Any) -> Edit:
    """Return the edit that calls `change(draft, the draft's copy of original, *arguments)`."""
    return Edit(original, change, arguments)


def name_of(function: Callable[..., object]) -> str:
    """Return a reduction pass's or edit's name for an error message, such as `ops.remove_ops`."""
    return f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}"


def _symbol_table_around(op: Op) -> Op | None:
    return next((outer for outer in op.ancestors() if outer.opdef.is_symbol_table), None)


def _has_no_effect(op: Op) -> bool:
    opdef = op.opdef
    is_quiet = opdef.is_pure or opdef.is_constant or opdef.is_load or opdef.is_alloca
    return is_quiet or opdef.is_view


def is_terminator(op: Op) -> bool:
    """Whether the op ends a block outside a module's body, whatever its dialect.

    The one op within a loop wrapper counts too.
    """
    holder = op.parent_op
    is_last = op.parent is not None and op is op.parent.ops[-1]
    return is_last and holder is not None and not holder.opdef.is_module


def function_in_sight(op: Op) -> Op | None:
    """Return the function around an op, or None if an isolated op between them hides its values."""
    isolated = next((outer for outer in op.ancestors() if outer.opdef.is_isolated), None)
    return isolated if isolated and isolated.opdef.is_function else None


@contextmanager
def pruning(region: Region) -> Iterator[None]:
    """Drop the blocks of a region that the body of the `with` statement makes unreachable.

    Blocks that were unreachable before are kept, since the bug may need them.
    """
    islands = graph.unreachable_blocks(region)
    yield
    kept = graph.reached_from(region, [region.entry, *(b for b in islands if b in region.blocks)])
    region.blocks = [block for block in region.blocks if block in kept]
