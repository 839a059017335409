"""What a function of the runtime does with its arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from scopecheck.engine import calls
from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import UNWRITTEN_LLVM, Pointer, resolve
from scopecheck.engine.runs import Undef
from scopecheck.engine.stops import undefined
from scopecheck.engine.threads.teams import Context, context_of
from scopecheck.ir import Op, attributes
from scopecheck.ir.symbols import signature
from scopecheck.ir.types import Sort, Type, parse_type

I8, I32, I64 = map(parse_type, ("i8", "i32", "i64"))
POINTER = Type("pointer", Sort.POINTER, 64)


@dataclass(slots=True)
class Caller:
    machine: Machine
    op: Op

    @property
    def context(self) -> Context:
        return context_of(self.machine)

    def number(self, value: Any, type: Type = I32) -> int:
        return attributes.signed(self.machine.decide(value), type.width)

    def read(self, pointer: Any, type: Type, offset: int = 0) -> Any:
        return self.machine.load(moved(pointer, offset), type, self.op)

    def write(self, pointer: Any, type: Type, value: Any, offset: int = 0) -> None:
        held = value % (1 << type.width) if isinstance(value, int) else value
        self.machine.store(moved(pointer, offset), type, held, self.op)

    def call(self, function: Any, *arguments: Any) -> Sequence[Any]:
        """As in C, arguments that are left over do no harm, and missing ones are undefined."""
        callee = calls.function_at(function)
        count = len(signature(callee)[0])
        given = [*arguments, *[Undef(None)] * count][:count]
        return calls.invoker(self.machine, callee, self.op)(given)

    def call_outlined(self, function: Any, arguments: Sequence[Any], number: int) -> None:
        """The body of a region gets pointers to the thread's id and number first."""
        mark = len(self.machine.thread.stack)
        slots = [self.machine.push(4, self.op, UNWRITTEN_LLVM) for _ in range(2)]
        for slot, value in zip(slots, (self.context.identity, number), strict=True):
            self.write(slot, I32, value)
        self.call(function, *slots, *arguments)
        self.machine.pop_stack(mark)


def moved(pointer: Any, distance: int) -> Pointer:
    allocation, offset = resolve(pointer, 0)
    return Pointer(allocation, offset + distance)


class Calls(dict[str, Callable[[Machine, Op, list[Any]], Any]]):
    """A part of the library, with decorators that add to it."""

    def plain(self, *names: str) -> Callable[[Callable[..., Any]], None]:
        """The function gets a `Caller` and the arguments."""

        def add(meaning: Callable[..., Any]) -> None:
            for name in names:
                self[name] = lambda machine, op, given: meaning(Caller(machine, op), *given)

        return add

    def kmpc(self, *names: str) -> Callable[[Callable[..., Any]], None]:
        """The same, less the source location and the thread's id, which must be the caller's."""

        def add(meaning: Callable[..., Any]) -> None:
            def checked(caller: Caller, location: Any, identity: Any, *rest: Any) -> Any:
                is_on_host = not caller.machine.thread.hardware
                if is_on_host and caller.number(identity) != caller.context.identity:
                    raise undefined("the runtime is given the id of another thread")
                caller.context.own["location"] = location
                return meaning(caller, *rest)

            self.plain(*(f"__kmpc_{name}" for name in names))(checked)

        return add

    def ignored(self, *names: str) -> None:
        self.plain(*names)(lambda *_: 0)
