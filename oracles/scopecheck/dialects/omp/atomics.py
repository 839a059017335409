"""OpenMP's atomic accesses and flushes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.memory.memrefs import Elements
from scopecheck.engine.threads.atomics import atomically, fence
from scopecheck.engine.threads.ordering import ATOMIC
from scopecheck.engine.values.fastmath import unless_rounded
from scopecheck.ir import Op, Value
from scopecheck.ir.types import Sort, parse_type


def _address(machine: Machine, op: Op, env: Env, variable: Value) -> Any:
    """Return the address of an atomic op's variable, which is a pointer or a memref."""
    if parse_type(variable.type).sort is Sort.MEMREF:
        return Elements(machine, op, variable.type).address(env[variable], ())
    return env[variable]


def atomic(perform: Callable[[Machine, Op, Env], Any]) -> Meaning:
    reads, writes = perform is not write, perform is not read

    def prepare(machine: Machine, op: Op) -> Step:
        order = (openmp.attribute(op, "memory_order") or "").rpartition(" ")[2].rstrip(">")
        variable = (op.operands or op.regions[0].entry.ops[0].operands)[0]
        if op.parent_op and op.parent_op.name == "omp.atomic.capture":
            return partial(perform, machine, op)

        def step(env: Env) -> None:
            pointer = _address(machine, op, env, variable)
            with atomically(machine, op, pointer, order, reads=reads, writes=writes):
                perform(machine, op, env)

        return step

    return prepare


def flush(machine: Machine, op: Op) -> Step:
    return lambda env: None if op.operands else fence(machine, "acq_rel")


def read(machine: Machine, op: Op, env: Env) -> None:
    type = parse_type(op.get("element_type"))
    source, target = (_address(machine, op, env, variable) for variable in op.operands)
    value, thread = machine.load(source, type, op), machine.thread
    # Only the access to the first variable is atomic.
    held, thread.locks = thread.locks, thread.locks - {ATOMIC}
    machine.store(target, type, value, op)
    thread.locks = held


def write(machine: Machine, op: Op, env: Env) -> None:
    variable, value = op.operands
    machine.store(_address(machine, op, env, variable), parse_type(value.type), env[value], op)


def update(machine: Machine, op: Op, env: Env) -> None:
    pointer = _address(machine, op, env, op.operands[0])
    type = parse_type(op.regions[0].entry.arguments[0].type)
    old = machine.load(pointer, type, op)
    (value,) = machine.run(op.regions[0], env, [old])
    machine.store(
        pointer,
        type,
        unless_rounded(machine, type, value, old) if machine.concurrent else value,
        op,
    )


def capture(machine: Machine, op: Op, env: Env) -> None:
    machine.run(op.regions[0], env)
