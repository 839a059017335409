"""The interpreter's entry point: it calls a function of a module and returns the `Run`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from traceback import walk_tb
from typing import Any

from scopecheck.engine.calls import invoker
from scopecheck.engine.inputs import externals
from scopecheck.engine.inputs.arguments import INPUT_COUNT, Buffer, argument_for
from scopecheck.engine.inputs.selection import Call
from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import Allocation, Pointer
from scopecheck.engine.memory.memrefs import Elements
from scopecheck.engine.runs import Ending, Fact, Run
from scopecheck.engine.stops import Stop, unsupported
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.ordering import Schedule
from scopecheck.engine.threads.runtime import LIBRARY, device
from scopecheck.engine.values.arrays import Tensor
from scopecheck.ir import Module, Op
from scopecheck.ir.symbols import NESTING, is_declaration, is_public, public_scopes, signature
from scopecheck.ir.types import INDEX_WIDTH, parse_type

_CHANGED = "how to call a function whose signature has changed"
_FRAMES_OF_A_MEANING = 100
"""The most Python stack frames that interpreting one op takes, apart from its regions."""


def _as_memref(machine: Machine, function: Op, tensor: Tensor, text: str) -> Any:
    """Return a writable memref with a tensor's contents, for an argument that was bufferized."""
    buffer = argument_for(text, 0, 0, tensor.shape)
    if not isinstance(buffer, Buffer) or buffer.shape != tensor.shape:
        raise unsupported(_CHANGED)
    _, memref = externals.placed(machine, buffer, "a tensor argument")
    Elements(machine, function, text).fill(memref, tensor)
    return memref


def _as_tensors(machine: Machine, function: Op, call: Call, results: Sequence[Any]) -> list[Any]:
    """Return the results, with each memref that was a tensor before bufferization read into one."""
    types = signature(function)[1]
    if len(types) != len(call.result_types):
        raise unsupported("how to read the results of a function whose signature has changed")
    return [
        Elements(machine, function, now).contents(result)
        if was.startswith("tensor") and not now.startswith("tensor")
        else result
        for was, now, result in zip(call.result_types, types, results, strict=True)
    ]


def _comes_from_nesting(error: RecursionError) -> bool:
    """Whether a RecursionError comes from the program's own nesting, and not from a bug of ours."""
    codes = [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
    return Machine.run.__code__ in codes[-_FRAMES_OF_A_MEANING:]


class Interpreter:
    def __init__(self, module: Module) -> None:
        self._machines = {
            prefix: Machine(scope, LIBRARY) for prefix, scope in public_scopes(module).items()
        }

    def release(self) -> None:
        """Drop the ops' closures, whose reference cycles would otherwise wait for the collector."""
        for machine in self._machines.values():
            machine.prepared.clear()

    def run(self, call: Call, fuel: int, schedule: Schedule = Schedule()) -> Run:  # noqa: B008
        scope, nesting, name = call.function.rpartition(NESTING)
        machine = self._machines.get(scope + nesting)
        function = machine.symbols.get(name) if machine else None
        if not (machine and function and function.opdef.is_function) or is_declaration(function):
            return Run(Ending.UNSUPPORTED, f"no function @{call.function} that can be run is left")
        machine.reset(fuel, schedule)
        machine.declared, machine.input_number = call.declared, call.number % INPUT_COUNT
        machine.stand_ins = dict.fromkeys(call.unregistered, externals.unregistered)
        try:
            run = self._call(machine, function, call)
        except Stop as stop:
            known = stop.ending is not Ending.UNSUPPORTED
            run = Run(stop.ending, str(stop) if known else stop.detail, stop.cause)
            run.culprit = stop.culprit or (stop.op.name if stop.op else "")
            run.on_stack, run.on_heap = stop.on_stack, stop.on_heap
        except RecursionError as error:
            if not _comes_from_nesting(error):
                raise
            run = Run(Ending.UNSUPPORTED, "calls and regions nest too deeply for the interpreter")
        run.steps, run.guessed = fuel - machine.fuel, machine.guessed
        run.parallel_depth, run.largest_team = machine.parallel_depth, machine.largest_team
        if machine.uses_tensors:
            machine.facts.add(Fact.USES_TENSORS)
        run.is_scheduled = machine.is_scheduled
        run.entered, run.facts = machine.entered, machine.facts
        return run

    def _call(self, machine: Machine, function: Op, call: Call) -> Run:
        if machine.data_layout.is_ambiguous:
            raise unsupported("which byte order a module with two data layouts has")
        buffers: dict[int | str, Allocation] = {}
        arguments = self._arguments(machine, call, function, buffers)
        invoke = invoker(machine, function, function)
        on_device = machine.module.op.has(device.ALL_ON_DEVICE)
        results = device.call(machine, invoke, arguments) if on_device else invoke(arguments)
        if machine.thread.context:
            teams.barrier(machine)
        if signature(function)[1] == call.result_types:
            externals.show_results(machine, function, call.result_types, results)
        if any(type.startswith("tensor") for type in call.result_types):
            results = _as_tensors(machine, function, call, results)
        for name, op in machine.symbols.items():
            if (memory_of := op.opdef.global_memory) and is_public(op):
                # No run can have touched a global that cannot be set up.
                with suppress(Stop):
                    buffers[name] = memory_of(machine, op).allocation
        memory = {name: {at: held.byte(at) for at in held.cells} for name, held in buffers.items()}
        run = Run(Ending.RETURNED, results=list(externals.scalars_in(results)), memory=memory)
        run.calls, run.pure_callees = machine.calls, machine.pure_callees
        # Translation leaves no sign of which accesses come from a recipe.
        run.volatile = None if machine.is_imported else machine.volatile
        run.shown = machine.shown
        run.heap_blocks = machine.heap_blocks
        return run

    @staticmethod
    def _arguments(
        machine: Machine, call: Call, function: Op, buffers: dict[int | str, Allocation]
    ) -> list[Any]:
        """Return the values to pass for `call`, and add the memory of its buffers to `buffers`.

        If the function has been lowered, a memref is passed as its descriptor's fields or a
        pointer.
        """
        values: list[Any] = []
        widths: list[int] = []
        types = signature(function)[0]
        if types == call.types and {int, float}.issuperset(map(type, call.arguments)):
            return list(call.arguments)
        for position, (argument, text) in enumerate(zip(call.arguments, call.types, strict=True)):
            now = "".join(types[len(values) : len(values) + 1])
            if isinstance(argument, Tensor):
                machine.uses_tensors = True
                argument = argument if now == text else _as_memref(machine, function, argument, now)
            elif isinstance(argument, tuple) and now.startswith(("memref", "tensor")):
                raise unsupported(_CHANGED)
            if not isinstance(argument, Buffer):
                values.append(argument)
                widths.append(parse_type(text).width)
                continue
            buffers[position], memref = externals.placed(machine, argument, f"argument {position}")
            pointer = Pointer(buffers[position], 0)
            if argument.shape is not None and len(types) > len(call.types):
                values += [pointer, pointer, *argument.descriptor_integers()]
            elif now == text and argument.shape is not None:
                values.append(memref)
                widths.append(0)
            elif argument.strides is None:
                values.append(pointer)
            widths += [INDEX_WIDTH] * (len(values) - len(widths))
        if widths != [parse_type(one).width for one in types]:
            raise unsupported(_CHANGED)
        return values
