"""The op at which a mutator works, and the context that the mutator draws from."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count

from scopecheck.ir import Block, Module, Op, Region, Value, attributes
from scopecheck.ir.floats import round_float
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.symbols import (
    enclosing_function,
    form_of,
    signature,
    symbol_name,
    symbols_named_by,
)
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type
from scopefuzz.generate.core.choices import Choices
from scopefuzz.mutate.insertion import visible_at

_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.0, math.inf, -math.inf, math.nan, 2.0**-140, 2.0**24)


def block_of(terminator: str, *operands: Value, arguments: Sequence[str] = ()) -> Block:
    """Return a new block that holds only its terminator."""
    block = Block(arguments)
    block.append(Op(terminator, operands))
    return block


@dataclass(frozen=True, slots=True)
class MutationContext:
    """What mutators draw on: random choices, generator features, and other tests to splice in."""

    choices: Choices
    features: frozenset[str]
    """The generator's features that the target accepts, which inserted statements keep to."""
    donors: Sequence[Module] = ()
    """Other tests, whose function bodies may be spliced into the mutant."""
    respell: Callable[[Iterable[Op]], None] = lambda ops: None
    """A function that rewrites new ops, in place, into the form that the target reads."""
    focus: Set[Op] = frozenset()
    """The ops that the pass rewrites and those next to them, at which most changes are made."""


@dataclass(frozen=True, slots=True)
class Site:
    """The op at which a mutator works, with its function and its module."""

    module: Module
    function: Op
    op: Op
    context: MutationContext

    @property
    def choices(self) -> Choices:
        return self.context.choices

    @property
    def block(self) -> Block:
        assert self.op.parent is not None
        return self.op.parent

    @property
    def is_in_llvm(self) -> bool:
        return self.function.name == "llvm.func"

    def at(self, op: Op) -> Site:
        """Return the site of another op, which may be in another function."""
        return replace(self, function=enclosing_function(op) or self.function, op=op)

    @property
    def start(self) -> Site:
        """The site of the function's first op."""
        return self.at(self.function.regions[0].entry.ops[0])

    @property
    def next(self) -> Site:
        """The site of the following op, or this one if the block ends here."""
        ops = self.block.ops
        return self.at(ops[min(ops.index(self.op) + 1, len(ops) - 1)])

    def add(
        self,
        name: str,
        operands: Iterable[Value] = (),
        types: Sequence[str] = (),
        blocks: Sequence[Block] = (),
        /,
        **properties: str,
    ) -> Op:
        """Insert a new op before this one. It has a region for each of the blocks."""
        regions = [Region([block]) for block in blocks]
        return self.op.insert_before(Op(name, operands, types, properties, regions))

    def integer(self, number: int, type: str = "index") -> Value:
        constant = self.constant(type, number)
        assert constant is not None
        return constant

    def condition(self) -> Value:
        """Return an `i1` that a pass cannot know, or true if the function cannot be given one."""
        return self.new_argument("i1") or self.integer(1, "i1")

    def select(self, condition: Value, first: Value, second: Value) -> Value:
        name = "llvm.select" if self.is_in_llvm and first.type != "index" else "arith.select"
        return self.add(name, [condition, first, second], [first.type]).result

    def call(
        self,
        stem: str,
        arguments: Sequence[Value],
        results: Sequence[str] = (),
        body: Block | None = None,
    ) -> Op:
        """Insert a call of a new private function. Without a body, that is only declared."""
        form, name = form_of(self.function), self.new_symbol(stem)
        type = form.write_type([value.type for value in arguments], results)
        properties = {"function_type": type, "sym_name": f'"{name}"', "sym_visibility": '"private"'}
        region = Region(filter(None, [body]))
        self.module.body.append(Op(self.function.name, (), (), properties, [region]))
        call = self.add(form.call_op, arguments, results, callee=attributes.reference(name))
        if self.is_in_llvm:
            call.set(SEGMENTS, attributes.array([len(arguments), 0]))
            call.set("op_bundle_sizes", attributes.array([]))
        return call

    def new_symbol(self, stem: str) -> str:
        taken = self.module.symbols()
        return next(name for n in count() if (name := f"{stem}{n}") not in taken)

    def sees(self, value: Value) -> bool:
        return value in visible_at(self.op)

    def visible(self, type: str) -> list[Value]:
        return [value for value in visible_at(self.op) if value.type == type]

    def number_for(self, scalar: Type) -> float:
        """Draw a number for a constant of the scalar type, most often a boundary value."""
        if scalar.sort is Sort.FLOAT:
            return round_float(self.choices.pick(_FLOATS), scalar)
        half, power = 1 << (scalar.width - 1), 1 << self.choices.below(scalar.width)
        options = (0, 0, 1, 1, -1, -1, 2, 3, -2, 7, -half, half - 1, 1 - half, power, power - 1)
        return self.choices.pick((*options, scalar.width, self.choices.below(half)))

    def constant(self, text: str, number: float | None = None) -> Value | None:
        """Insert a constant of the type `text` before the op. Return None if the type has none."""
        type = parse_type(text)
        if type.scalar.sort not in (Sort.INTEGER, Sort.FLOAT) or DYNAMIC in type.shape:
            return None
        name = "llvm.mlir.constant" if self.is_in_llvm and text != "index" else "arith.constant"
        number = self.number_for(type.scalar) if number is None else number
        value = {"value": attributes.typed_literal(number, type)}
        return self.op.insert_before(Op(name, (), [text], value)).result

    def new_argument(self, type: str) -> Value | None:
        """Add an argument to the enclosing function and return it, or None if that is unsafe.

        It is unsafe if, for example, the function has callers or the op could not see the argument.
        """
        function, name = self.function, symbol_name(self.function)
        is_called = any(name in symbols_named_by(op) for op in self.module.op.walk())
        is_cut_off = any(op.opdef.is_isolated for op in self._around())
        if is_called or is_cut_off or function.has("arg_attrs") or not function.opdef.function:
            return None
        inputs, results = signature(function)
        function.set("function_type", function.opdef.function.write_type([*inputs, type], results))
        return function.regions[0].entry.add_argument(type)

    def some_value(self, type: str) -> Value | None:
        known = self.visible(type)
        if known and self.choices.chance(0.8):
            return self.choices.recent(known)
        return self.new_argument(type) or self.constant(type)

    def _around(self) -> list[Op]:
        around = list(self.op.ancestors())
        return around[: around.index(self.function)]
