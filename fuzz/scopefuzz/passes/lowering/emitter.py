"""Writes LLVM functions as text.

As in an unoptimized build, values that merge (block arguments, the results of regions) go through a
stack slot in the entry block, so there are no phis.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

from scopecheck.dialects.llvm.types import pointer_in
from scopecheck.engine.native.harness import spell
from scopecheck.engine.values.bits import parse_constant
from scopecheck.ir import Block, Module, Op, Region, Value, attributes
from scopecheck.ir.layout import alloca_space
from scopecheck.ir.types import Sort, Type, parse_type
from scopefuzz.passes.decisions import Decisions
from scopefuzz.passes.rewriter import Refusal

Rule = Callable[["Emitter", Op], object]
_LITERALS = {"llvm.mlir.undef": "undef", "llvm.mlir.poison": "poison", "ub.poison": "poison"}
_LITERALS["llvm.mlir.zero"] = "zeroinitializer"


@dataclass(frozen=True, slots=True)
class Operand:
    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


@dataclass(frozen=True, slots=True)
class Variable:
    type: str
    address: Operand


def becomes_literal(op: Op) -> bool:
    """Whether the op's result is written as an LLVM literal at each use, with no instruction."""
    return op.opdef.is_constant or op.name in _LITERALS


def llvm_type(text: str) -> str:
    """Return the LLVM IR spelling of an MLIR type. A memref becomes a bare pointer."""
    type = parse_type(text)
    if type.sort is Sort.OTHER or any(member.sort is Sort.OTHER for member in type.members):
        raise Refusal(f"the type {text} is not yet implemented")
    return spell(parse_type(pointer_in(type.space)) if type.sort is Sort.MEMREF else type)


def literal(value: Any, type: Type) -> str:
    if isinstance(value, tuple):
        lanes = ", ".join(f"{spell(type.element)} {literal(v, type.element)}" for v in value)
        return f"<{lanes}>" if type.sort is Sort.VECTOR else f"[{lanes}]"
    if isinstance(value, float):
        return "0x" + struct.pack(">d", value).hex().upper()
    return attributes.literal(value, type)


class Unit:
    """The LLVM module that is being written, with the state that its functions share."""

    def __init__(self, module: Module, decisions: Decisions, rules: Mapping[str, Rule]) -> None:
        self.decisions, self.rules, self.symbols = decisions, rules, module.symbols()
        self.alloca_space = alloca_space(module)
        self.stack_pointer = llvm_type(pointer_in(self.alloca_space))
        self.numbers = count()
        settings = {"datalayout": "llvm.data_layout", "triple": "llvm.target_triple"}
        self.parts = [
            f"target {k} = {module.op.get(v)}" for k, v in settings.items() if module.op.has(v)
        ]
        self.declarations: dict[str, str] = {}

    def text(self) -> str:
        return "\n".join([*self.parts, *self.declarations.values(), ""])


class Emitter:
    """The writer of one LLVM function."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.entry: list[str] = []
        self.lines: list[str] = []
        self.operands: dict[Value, Operand] = {}
        self.labels: dict[Block, tuple[str, list[Variable]]] = {}
        self.leave: Callable[[Op], object] = lambda terminator: None
        """The function that lowers the terminator which ends the current region."""
        self.hoisted_block: Block | None = None
        """The MLIR block whose static allocas are emitted in the LLVM function's entry block."""

    def finish(self, header: str) -> None:
        body = [*self.entry, *self.lines]
        indented = [line if line.endswith(":") else f"  {line}" for line in body]
        self.unit.parts.append("\n".join([f"define {header} {{", "entry:", *indented, "}"]))

    def fresh(self) -> str:
        return f"%.{next(self.unit.numbers)}"

    def __getitem__(self, value: Value) -> Operand:
        """Return the LLVM operand for an MLIR value, and name the value if it has no name yet.

        A block may be printed before its dominators, so a use can come before the definition.
        """
        if value not in self.operands:
            op, type = value.definer, parse_type(value.type)
            if op and op.opdef.is_constant:
                name = literal(parse_constant(op.get("value"), type), type)
            else:
                name = _LITERALS.get(op.name if op else "") or self.fresh()
            self.operands[value] = Operand(llvm_type(value.type), name)
        return self.operands[value]

    def do(self, instruction: str) -> None:
        self.lines.append(instruction)

    def compute(self, type: str, instruction: str) -> Operand:
        name = self.fresh()
        self.do(f"{name} = {instruction}")
        return Operand(type, name)

    def define(self, value: Value, instruction: str) -> None:
        self.do(f"{self[value].name} = {instruction}")

    def bind(self, value: Value, operand: Operand) -> None:
        """Make an MLIR value stand for an LLVM operand that is already computed."""
        if value in self.operands:
            self.define(value, f"select i1 true, {operand}, {operand}")
        else:
            self.operands[value] = operand

    def call(self, result: str, name: str, *arguments: Operand) -> Operand:
        """Emit a call to an LLVM intrinsic or a runtime function, and declare the callee."""
        types = ", ".join(argument.type for argument in arguments)
        self.unit.declarations[name] = f"declare {result} @{name}({types})"
        instruction = f"call {result} @{name}({', '.join(map(str, arguments))})"
        if result != "void":
            return self.compute(result, instruction)
        self.do(instruction)
        return Operand(result, "")

    def allocate(self, type: str) -> Variable:
        name, space = self.fresh(), self.unit.alloca_space
        self.entry.append(f"{name} = alloca {type}" + (f", addrspace({space})" if space else ""))
        return Variable(type, Operand(self.unit.stack_pointer, name))

    def variables(self, values: Sequence[Value]) -> list[Variable]:
        return [self.allocate(llvm_type(value.type)) for value in values]

    def read(self, variable: Variable) -> Operand:
        return self.compute(variable.type, f"load {variable.type}, {variable.address}")

    def write(self, variables: Sequence[Variable], operands: Sequence[Operand]) -> None:
        for variable, operand in zip(variables, operands, strict=True):
            self.do(f"store {operand}, {variable.address}")

    def cast_pointer(self, pointer: Operand, type: str) -> Operand:
        if pointer.type == type:
            return pointer
        return self.compute(type, f"addrspacecast {pointer} to {type}")

    def new_label(self) -> str:
        return f"b{next(self.unit.numbers)}"

    def start(self, label: str) -> None:
        self.do(f"{label}:")

    def goto(self, label: str) -> None:
        self.do(f"br label %{label}")

    @contextmanager
    def when(self, condition: Operand) -> Iterator[None]:
        taken, after = self.new_label(), self.new_label()
        self.do(f"br {condition}, label %{taken}, label %{after}")
        self.start(taken)
        yield
        self.goto(after)
        self.start(after)

    @contextmanager
    def loop(self, lower: Operand, upper: Operand, step: Operand) -> Iterator[Operand]:
        counter, head, after = self.allocate(lower.type), self.new_label(), self.new_label()
        self.write([counter], [lower])
        self.goto(head)
        self.start(head)
        index = self.read(counter)
        with self.when(
            self.compute(
                "i1", f"icmp {self.unit.decisions.loop_exit_predicate} {index}, {upper.name}"
            )
        ):
            self.goto(after)
            self.start(self.new_label())
        yield index
        self.write([counter], [self.compute(index.type, f"add {index}, {step.name}")])
        self.goto(head)
        self.start(after)

    def blocks(
        self, region: Region, arguments: Sequence[Operand], leave: Callable[[Op], object]
    ) -> None:
        """Lower a region's blocks from the current position on.

        `leave` is called for each terminator that exits the region, and must end the LLVM block.
        """
        outer, self.leave = self.leave, leave
        for block in region.blocks[1:]:
            self.labels[block] = (self.new_label(), self.variables(block.arguments))
        for block in region.blocks:
            if block is not region.entry:
                self.start(self.labels[block][0])
                arguments = [self.read(variable) for variable in self.labels[block][1]]
            for argument, operand in zip(block.arguments, arguments, strict=False):
                self.bind(argument, operand)
            for op in block.ops:
                if not becomes_literal(op):
                    self._rule_for(op)(self, op)
        if region.entry.ops[-1].name == "omp.loop_nest":
            leave(Op("omp.terminator"))  # A loop wrapper has no terminator.
        self.leave = outer

    def _rule_for(self, op: Op) -> Rule:
        try:
            return self.unit.rules[op.name]
        except KeyError as error:
            message = f"lowering '{op.name}' is not yet implemented"
            if self.unit.decisions.stops_after_refusing:
                raise Refusal(message) from None
            error.add_note(message)
            raise

    def inline(self, region: Region, arguments: Sequence[Operand] = ()) -> list[Operand]:
        """Lower a region at the current position, and return the operands that it yields."""
        after = self.new_label()
        yielded: list[Variable] = []

        def leave(terminator: Op) -> None:
            operands = [self[operand] for operand in terminator.operands]
            yielded[:] = yielded or [self.allocate(operand.type) for operand in operands]
            self.write(yielded, operands)
            self.goto(after)

        self.blocks(region, arguments, leave)
        self.start(after)
        return [self.read(variable) for variable in yielded]

    def inline_scope(self, region: Region, arguments: Sequence[Operand] = ()) -> list[Operand]:
        """Lower a region in place, free its allocas at its end, and return what it yields."""
        if not any(op.opdef.is_alloca for op in region.collect([])):
            return self.inline(region, arguments)
        saved = self.save_stack()
        yielded = self.inline(region, arguments)
        self.restore_stack(saved)
        return yielded

    def save_stack(self) -> Operand:
        return self.call(self.unit.stack_pointer, f"llvm.stacksave.p{self.unit.alloca_space}")

    def restore_stack(self, saved: Operand) -> None:
        self.call("void", f"llvm.stackrestore.p{self.unit.alloca_space}", saved)

    def bind_results(self, op: Op, operands: Sequence[Operand]) -> None:
        """Make the op's results stand for `operands`.

        With no operands, as from a region that never yields, the results are poison.
        """
        for index, result in enumerate(op.results):
            self.bind(
                result, operands[index] if operands else Operand(llvm_type(result.type), "poison")
            )
