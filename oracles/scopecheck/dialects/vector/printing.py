"""`vector.print`, whose numbers are output of the program. Text between them is not compared."""

from __future__ import annotations

from scopecheck.engine.closures import nothing
from scopecheck.engine.inputs.stubs import PRINT
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.reading import scalar_of
from scopecheck.engine.values.arrays import flat
from scopecheck.engine.values.elementwise import lift
from scopecheck.ir import Op
from scopecheck.ir.attributes import signed


def print_value(machine: Machine, op: Op) -> Step:
    """Return the closure that logs each lane, as the call that it is lowered to would."""
    if not op.operands:
        return nothing(machine, op)
    type = scalar_of(op.operands[0])
    is_signed = type.text.startswith(("i", "s")) and 1 < type.width < 64

    def step(env: Env) -> None:
        for lane in flat(env[op.operands[0]]):
            shown = lift(lambda n: signed(n, type.width) % 2**64, lane) if is_signed else lane
            machine.log_call((PRINT, shown))

    return step
