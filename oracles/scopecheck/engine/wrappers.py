"""Closures that the interpreter puts around an op's step, or in its place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scopecheck.engine.runs import Ending, Fact
from scopecheck.engine.stops import Stop, unsupported
from scopecheck.engine.values.arrays import Tensor, flat
from scopecheck.ir import Op
from scopecheck.ir.types import parse_type

if TYPE_CHECKING:
    from scopecheck.engine.machine import Env, Machine, Step

_NARROW_INDEX = 32
"""The width to which the conversions to SPIR-V narrow an index."""


def watching_indices(machine: Machine, op: Op, step: Step) -> Step:
    """Return the step, made to note an index or a shift that a narrowed index cannot hold."""
    indices = [v for v in (*op.operands, *op.results) if parse_type(v.type).scalar.text == "index"]
    limits = [(value, 1 << (_NARROW_INDEX - 1)) for value in indices]
    limits += [(op.operands[1], _NARROW_INDEX)] if indices and op.opdef.is_shift else []

    def run(env: Env) -> Any:
        passed = step(env)
        for value, limit in limits:
            lanes = getattr(env.get(value), "cells", None) or flat(env.get(value))
            if any(type(n) is int and n >= limit for n in lanes):
                machine.facts.add(Fact.WIDE_INDEX)
        return passed

    return run


def on_tensors(op: Op, step: Step) -> Step:
    """Wrap the step of an elementwise op so that it treats a tensor's elements as vector lanes."""

    def run(env: Env) -> None:
        given = {operand: env[operand] for operand in op.operands}
        tensors = {operand: held for operand, held in given.items() if type(held) is Tensor}
        shapes = [held.shape for held in tensors.values()]
        if any(v.type.startswith("tensor") and v not in tensors for v in given):
            raise unsupported("elementwise ops on a tensor that has no shape")
        if len(set(shapes)) > 1:
            raise unsupported("elementwise ops on tensors that differ in shape")
        step(lanes := given | {operand: tuple(held.cells) for operand, held in tensors.items()})
        env.update((result, Tensor(shapes[0], lanes[result])) for result in op.results)

    return run


def failing(detail: str) -> Step:
    """Return a closure that stops the run as unsupported, so that an op matters only if reached."""

    def step(env: Env) -> None:
        raise Stop(Ending.UNSUPPORTED, detail)

    return step
