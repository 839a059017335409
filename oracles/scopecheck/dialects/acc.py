"""OpenACC's loop without clauses. A Lowering gives the other ops their meaning."""

from __future__ import annotations

from scopecheck.engine.closures import leave
from scopecheck.engine.loops import iteration_space
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.reading import integers_in
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.ir import Op
from scopecheck.ir.opdef import Dialect, OpDef, uses
from scopecheck.ir.operands import operand_groups
from scopecheck.ir.types import parse_type
from scopecheck.symptoms import Key


def loop(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `acc.loop`, which counts up or down as its steps say."""
    *bounds, clauses = *operand_groups(op)[:3], op.operands[3 * len(operand_groups(op)[0]) :]
    if clauses or op.results or not bounds[0]:
        raise unsupported("this form of 'acc.loop'")
    inclusive = integers_in(op, "inclusiveUpperbound") or [0] * len(bounds[0])
    spans = [1 << parse_type(value.type).width for value in bounds[0]]

    def indices(lower: int, upper: int, step: int, is_inclusive: int) -> range:
        if not step:
            raise undefined(Key.STEP_OF_ZERO)
        return range(lower, upper + is_inclusive * (1 if step > 0 else -1), step)

    def step(env: Env) -> None:
        known = ([machine.decide_signed(env, value) for value in group] for group in bounds)
        space = iteration_space(machine, list(map(indices, *known, inclusive)))
        # Independent iterations must give the same in any order.
        for point in machine.in_some_order(space) if op.has("independent") else space:
            machine.run_scope(op.regions[0], env, list(map(int.__mod__, point, spans)))

    return step


DIALECT = Dialect(
    "acc",
    [
        OpDef("acc.loop", loop, is_loop=True, is_allocation_scope=True),
        OpDef("acc.yield", leave, is_terminator=True, is_scaffolding=True),
    ],
    lowered_by=("acc-specialize-for-host",),
    attributes={"loop": uses("inclusiveUpperbound independent", "seq auto_ gang worker vector")},
)
