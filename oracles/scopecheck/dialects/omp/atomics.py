"""OpenMP's atomic accesses. Like all atomics here, they add no happens-before order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scopecheck.engine.loops import unless_rounded
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.ordering import ATOMIC
from scopecheck.ir import Op
from scopecheck.ir.types import parse_type


def atomic(perform: Callable[[Machine, Op, Env], Any]) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        def step(env: Env) -> None:
            with teams.holding(machine, ATOMIC):
                perform(machine, op, env)

        return step

    return prepare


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
        pointer, type, unless_rounded(machine, old, old, value) if machine.concurrent else value, op
    )


def capture(machine: Machine, op: Op, env: Env) -> None:
    machine.run(op.regions[0], env)
