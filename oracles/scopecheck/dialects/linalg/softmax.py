"""The meaning of `linalg.softmax`, which has no body."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from scopecheck.engine.closures import with_results
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.reading import integer_in
from scopecheck.engine.runs import Fact, Near, Poison, Undef
from scopecheck.engine.stops import undefined
from scopecheck.engine.values.arrays import points
from scopecheck.engine.values.mathematics import TOLERANCES
from scopecheck.engine.values.shaped import Cells
from scopecheck.ir import Op
from scopecheck.ir.floats import round_float
from scopecheck.ir.types import Type, parse_type
from scopecheck.symptoms import Key

_COST_OF_AN_ELEMENT = 4


def _shares(row: Sequence[Any], type: Type) -> list[Any]:
    """Return the softmax of one row. Each exp of the sum may be off by the usual tolerance."""
    if not row:
        return []
    if poison := next((cell for cell in row if isinstance(cell, Poison)), None):
        return [poison] * len(row)
    samples = [cell.sample if isinstance(cell, Undef) else cell for cell in row]
    if not all(map(math.isfinite, samples)):
        return [Undef(math.nan)] * len(row)
    weights = [math.exp(sample - max(samples)) for sample in samples]
    shares = [round_float(weight / sum(weights), type) for weight in weights]
    if type.width not in TOLERANCES or any(cell.__class__ is Undef for cell in row):
        return list(map(Undef, shares))
    given = min(max(getattr(cell, "error", 0.0) for cell in row), 1.0)
    error = (len(row) + 1) * TOLERANCES[type.width] + math.expm1(2 * given)
    return [Near(share, error=error) for share in shares]


def softmax(machine: Machine, op: Op) -> Step:
    axis, type = integer_in(op, "dimension"), parse_type(op.operands[1].type).element

    def run(env: Env) -> list[Any]:
        source, target = (Cells(machine, op, value.type, env[value]) for value in op.operands)
        if tuple(shape := source.shape) != tuple(target.shape):
            raise undefined(Key.OPERAND_SIZES_DIFFER)
        machine.facts.add(Fact.INEXACT)
        machine.spend(_COST_OF_AN_ELEMENT * math.prod(shape))
        for rest in points([*shape[:axis], *shape[axis + 1 :]]):
            row = [(*rest[:axis], at, *rest[axis:]) for at in range(shape[axis])]
            for point, share in zip(row, _shares([source[at] for at in row], type), strict=True):
                target[point] = share
        return target.result()

    return with_results(op, run)
