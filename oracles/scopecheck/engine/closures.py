"""The usual forms of an op's meaning, from which the dialects build theirs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.ir import Block, Op, Value
from scopecheck.symptoms import Key


def nothing(machine: Machine, op: Op) -> Step:
    return lambda env: None


def forward(machine: Machine, op: Op) -> Step:
    """Return the closure that runs an op whose result is its first operand."""
    source, result = op.operands[0], op.results[0]

    def step(env: Env) -> None:
        env[result] = env[source]

    return step


def leave(machine: Machine, op: Op) -> Step:
    """Return the closure that runs a terminator that passes its operands to its parent op."""
    return go_to(None, op.operands)


def go_to(target: Block | None, operands: Sequence[Value]) -> Step:
    """Return the closure of a terminator that passes `operands` to `target`, or to its parent."""
    if target and len(target.arguments) != len(operands):
        raise unsupported("a branch that passes another number of values than its target takes")
    if not operands:
        return lambda env: (target, ())
    if len(operands) == 1:
        (only,) = operands
        return lambda env: (target, (env[only],))
    values_in = itemgetter(*operands)
    return lambda env: (target, values_in(env))


def computes(op: Op, function: Callable[..., Any]) -> Step:
    """Return the closure that runs an op whose one result is `function` applied to its operands."""
    operands, result = op.operands, op.results[0]
    if len(operands) == 1:
        (only,) = operands

        def step(env: Env) -> None:
            env[result] = function(env[only])
    else:

        def step(env: Env) -> None:
            env[result] = function(*map(env.__getitem__, operands))

    return step


def with_results(op: Op, run: Callable[[Env], Sequence[Any]]) -> Step:
    """Return the closure that runs an op whose results `run` computes from the environment."""
    results = op.results
    return lambda env: env.update(zip(results, run(env), strict=True))


def unreachable(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        raise undefined(Key.UNREACHABLE)

    return step
