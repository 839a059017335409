"""Calls to functions, declared ones among them, and the heap."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from scopecheck.engine import stubs
from scopecheck.engine.elementwise import lift
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.memory import NULL, UNWRITTEN_LLVM, Allocation, Pointer
from scopecheck.engine.runs import Poison, Undef
from scopecheck.engine.values import undefined, unsupported
from scopecheck.ir import Op
from scopecheck.ir.symbols import byval_types, callee_name, is_declaration, signature
from scopecheck.ir.types import Sort, parse_type

MAX_CALL_DEPTH = 100
"""Each level takes several Python frames."""

Callee = Callable[[list[Any]], Sequence[Any]]


def invoker(machine: Machine, function: Op, site: Op) -> Callee:
    """Calls to a function that has a body."""
    body = function.regions[0]
    copied = [(at, machine.layout(parse_type(t)).stride) for at, t in byval_types(function).items()]

    def invoke(arguments: list[Any]) -> Sequence[Any]:
        if machine.call_depth >= MAX_CALL_DEPTH:
            raise unsupported(f"calls more than {MAX_CALL_DEPTH} deep")
        machine.call_depth += 1
        mark = len(machine.thread.stack)
        for position, size in copied:
            source, start = machine.access(arguments[position], size, False, site)
            arguments[position] = machine.push(size, site, UNWRITTEN_LLVM)
            arguments[position].allocation.copy_from(source, start, 0, size)
        results: Sequence[Any] = machine.run(body, {}, arguments)
        machine.pop_stack(mark)
        machine.call_depth -= 1
        return results

    return invoke


def allocate(machine: Machine, size: int, op: Op, background: Undef | Poison) -> Pointer:
    allocation = Allocation(size, op, background)
    allocation.heap = True
    machine.heap_blocks += 1
    return Pointer(allocation, 0)


def free(machine: Machine, pointer: Any, op: Op) -> None:
    if pointer == NULL:
        return
    allocation, offset = machine.access(pointer, 0, True, op)
    if offset or not allocation.heap:
        raise undefined("free of memory that is not from the heap")
    machine.access(pointer, allocation.size, True, op)
    allocation.dead = "that was freed"
    machine.heap_blocks -= 1


def _stub(machine: Machine, name: str, op: Op) -> Callee:
    if name == "malloc":
        return lambda size: [allocate(machine, machine.decide(size[0]), op, UNWRITTEN_LLVM)]
    if name == "free":
        return lambda pointer: free(machine, pointer[0], op) or ()  # type: ignore[func-returns-value]
    if name in stubs.DELAYS:
        return lambda arguments: [0] * len(op.results)
    if name in stubs.THREAD_QUERIES:
        return lambda arguments: [_thread_query(machine, name)]
    results = [parse_type(result.type) for result in op.results]
    if name.startswith(stubs.NOT_STUBBED) or not all(stubs.is_logged(r.text) for r in results):
        raise unsupported(f"what @{name} does")
    fixed = signature(machine.symbols[name])[0]  # Variadic arguments are not logged.
    logged = [at for at, type in enumerate(fixed) if stubs.is_logged(type)]
    summed = [at for at in logged if parse_type(op.operands[at].type).sort is Sort.INTEGER]

    def result(width: int, arguments: list[Any]) -> Any:
        return lift(lambda *n: stubs.integer_result(n, width), 0, *(arguments[i] for i in summed))

    def invoke(arguments: list[Any]) -> Sequence[Any]:
        machine.calls.append((name, *[arguments[at] for at in logged]))
        return [
            stubs.FLOAT_RESULT if type.sort is Sort.FLOAT else result(type.width, arguments)
            for type in results
        ]

    return invoke


def _thread_query(machine: Machine, name: str) -> int:
    context = machine.thread.context
    number, size = context.member if context else (0, 1)
    return int(number if name == "omp_get_thread_num" else size)


def call(machine: Machine, op: Op) -> Step:
    name = callee_name(op)
    if not name:
        raise unsupported("indirect calls")
    function = machine.symbols[name]
    invoke = (
        _stub(machine, name, op) if is_declaration(function) else invoker(machine, function, op)
    )
    operands, results = op.operands, op.results

    def step(env: Env) -> None:
        returned = invoke([env[operand] for operand in operands])
        if results:
            env.update(zip(results, returned, strict=True))

    return step
