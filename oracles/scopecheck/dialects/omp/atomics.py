"""OpenMP's atomic accesses and flushes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.threads.atomics import atomically, fence
from scopecheck.engine.threads.ordering import ATOMIC
from scopecheck.engine.values.fastmath import unless_rounded
from scopecheck.ir import Op
from scopecheck.ir.types import parse_type


def atomic(perform: Callable[[Machine, Op, Env], Any]) -> Meaning:
    reads, writes = perform is not write, perform is not read

    def prepare(machine: Machine, op: Op) -> Step:
        order = (openmp.attribute(op, "memory_order") or "").rpartition(" ")[2].rstrip(">")
        pointer = (op.operands or op.regions[0].entry.ops[0].operands)[0]
        if op.parent_op and op.parent_op.name == "omp.atomic.capture":
            return partial(perform, machine, op)

        def step(env: Env) -> None:
            with atomically(machine, op, env[pointer], order, reads=reads, writes=writes):
                perform(machine, op, env)

        return step

    return prepare


def flush(machine: Machine, op: Op) -> Step:
    return lambda env: None if op.operands else fence(machine, "acq_rel")


def read(machine: Machine, op: Op, env: Env) -> None:
    type = parse_type(op.get("element_type"))
    value, thread = machine.load(env[op.operands[0]], type, op), machine.thread
    # Only the access to the first variable is atomic.
    held, thread.locks = thread.locks, thread.locks - {ATOMIC}
    machine.store(env[op.operands[1]], type, value, op)
    thread.locks = held


def write(machine: Machine, op: Op, env: Env) -> None:
    pointer, value = op.operands
    machine.store(env[pointer], parse_type(value.type), env[value], op)


def update(machine: Machine, op: Op, env: Env) -> None:
    pointer, type = env[op.operands[0]], parse_type(op.regions[0].entry.arguments[0].type)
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
