"""Calling a module's function from outside, and collecting what the call shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from scopecheck.engine import teams
from scopecheck.engine.calls import invoker
from scopecheck.engine.inputs import Buffer, Call
from scopecheck.engine.machine import Machine
from scopecheck.engine.memory import Allocation, Pointer, descriptor
from scopecheck.engine.runs import Ending, Run, Scalar, Undef
from scopecheck.engine.threads import Schedule
from scopecheck.engine.values import Stop, unsupported
from scopecheck.ir import Module, Op
from scopecheck.ir.symbols import is_declaration, is_public, signature
from scopecheck.ir.types import INDEX_WIDTH, parse_type


def _scalars(value: Any) -> Iterator[Scalar]:
    """Flattened, so that results compare alike before and after they are packed in a struct."""
    if isinstance(value, Pointer):
        yield Undef(0)
    elif isinstance(value, tuple | list):
        for part in value:
            yield from _scalars(part)
    else:
        yield value


class Interpreter:
    def __init__(self, module: Module) -> None:
        self._machine = Machine(module)
        self._globals = [
            (name, op, memory_of)
            for name, op in self._machine.symbols.items()
            if (memory_of := op.opdef.global_memory) and is_public(op)
        ]

    def executed_ops(self) -> list[Op]:
        """The ops of every block that some run has entered."""
        return [op for block in self._machine.prepared for op in block.ops]

    def release(self) -> None:
        """The closures refer to the machine, so they would be left to the collector."""
        self._machine.prepared.clear()
        self._machine.op_of.clear()

    def run(self, call: Call, fuel: int, schedule: Schedule = Schedule()) -> Run:  # noqa: B008
        machine = self._machine
        machine.reset(fuel, schedule)
        try:
            run = self._call(call)
        except Stop as stop:
            known = stop.ending is not Ending.UNSUPPORTED
            run = Run(stop.ending, str(stop) if known else stop.detail, stop.cause, stop.on_stack)
        except RecursionError:
            run = Run(Ending.UNSUPPORTED, "calls and regions nest too deeply for the interpreter")
        run.steps, run.guessed = fuel - machine.fuel, machine.guessed
        run.parallel_depth = machine.parallel_depth
        return run

    def _call(self, call: Call) -> Run:
        machine = self._machine
        function = machine.symbols.get(call.function)
        if function is None or not function.opdef.is_function or is_declaration(function):
            raise Stop(Ending.UNSUPPORTED, "the function that was called is gone")
        buffers: dict[int | str, Allocation] = {}
        arguments = self._arguments(call, signature(function)[0], buffers)
        results = invoker(machine, function, function)(arguments)
        if machine.thread.context:
            teams.barrier(machine)
        memory = {name: {at: held.byte(at) for at in held.cells} for name, held in buffers.items()}
        for name, op, memory_of in self._globals:
            try:
                held = memory_of(machine, op).allocation
            except (Stop, ValueError):
                continue  # No run can have touched a global that cannot be set up.
            memory[name] = {at: held.byte(at) for at in held.cells} if held else {}
        run = Run(Ending.RETURNED, results=list(_scalars(results)), memory=memory)
        run.calls, run.heap_blocks = machine.calls, machine.heap_blocks
        return run

    @staticmethod
    def _arguments(
        call: Call, types: Sequence[str], buffers: dict[int | str, Allocation]
    ) -> list[Any]:
        """After lowering, a memref comes as its descriptor's fields, or as a pointer."""
        values: list[Any] = []
        widths: list[int] = []
        for position, (argument, text) in enumerate(zip(call.arguments, call.types, strict=True)):
            if not isinstance(argument, Buffer):
                values.append(argument)
                widths.append(parse_type(text).width)
                continue
            name = f"argument {position}"
            buffers[position] = Allocation(len(argument.contents), name, argument.contents)
            pointer = Pointer(buffers[position], 0)
            if argument.shape is not None and len(types) > len(call.types):
                values += [pointer, pointer, *argument.descriptor_integers()]
            elif types[len(values) : len(values) + 1] == (text,) and argument.shape is not None:
                values.append(descriptor(pointer, argument.shape))
                widths.append(0)
            else:
                values.append(pointer)
            widths += [INDEX_WIDTH] * (len(values) - len(widths))
        if widths != [parse_type(type).width for type in types]:
            raise unsupported("how to call a function whose signature has changed")
        return values
