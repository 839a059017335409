"""What fast-math flags and reductions leave open about the result of a float operation."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from scopecheck.engine.machine import Machine
from scopecheck.engine.runs import Fact, Near, Poison, Undef
from scopecheck.ir import Op
from scopecheck.ir.types import Type

_REORDERING = frozenset({"reassoc", "contract", "arcp", "afn"})
_FAST = _REORDERING | {"nnan", "ninf", "nsz"}
_EXACT_BELOW = {"f16": 2**7, "bf16": 2**4, "f32": 2**20, "f64": 2**49}
"""The bound below which whole floats are taken to combine without rounding in any order.

It is a sixteenth of where the type's gaps begin, since another order has other partial results.
"""


def unless_rounded(machine: Machine, type: Type, result: Any, *operands: Any) -> Any:
    """Return a result that any order of the operations gives, or else an undefined float."""
    if result.__class__ is tuple:
        rows = zip(result, *operands, strict=True)
        return tuple(unless_rounded(machine, type.member(at), *row) for at, row in enumerate(rows))
    if not isinstance(result, float):
        return result
    floats = (value for value in (result, *operands) if isinstance(value, float))
    if all(n.is_integer() and abs(n) < _EXACT_BELOW.get(type.text, 0) for n in floats):
        # Whether a sum of negative zeros is negative depends on the zero that it starts from.
        return _either_zero(machine, result) if str(result) == "-0.0" else result
    return _open(machine, result)


def _open(machine: Machine, sample: float) -> Undef:
    machine.facts.add(Fact.ROUNDING_IS_OPEN)
    return Undef(sample)


def _either_zero(machine: Machine, sample: float) -> Near:
    machine.facts.add(Fact.INEXACT)
    return Near(sample)


def under_flags(
    machine: Machine, op: Op, function: Callable[..., Any], rounds_to: Type | None = None
) -> Callable[..., Any]:
    """Return a function of defined scalars, made to follow the op's fast-math flags.

    `rounds_to` is the result's type if the operation rounds. The run records any value that is not
    finite, with or without flags.
    """
    words = re.findall(r"\w+", (op.get("fastmath") or op.get("fastmathFlags")).partition("<")[2])
    flags = _FAST if "fast" in words else _FAST.intersection(words)

    def plain(*operands: Any) -> Any:
        result = function(*operands)
        sample = result.sample if isinstance(result, Undef) else result
        if isinstance(total := sum(operands, sample), float) and not math.isfinite(total):
            values = (*operands, sample)
            if not all(map(math.isfinite, values)):
                machine.facts.add(Fact.NOT_FINITE)
            for flag, test in (("nnan", math.isnan), ("ninf", math.isinf)):
                if flag in flags and any(map(test, values)):
                    return Poison(f"{op.name} {flag}")
        return result

    # A quotient or a root that is a whole number can still be computed with rounding.
    never_exact = op.name.endswith(("divf", "fdiv", "remf", "frem", "sqrt")) and flags - {
        "contract"
    }

    def flagged(*operands: Any) -> Any:
        machine.facts.add(Fact.UNDEF_MAY_BE_POISON)
        result = plain(*operands)
        if not isinstance(result, float):
            return result
        if rounds_to and flags & _REORDERING:
            if never_exact:
                return _open(machine, result)
            result = unless_rounded(machine, rounds_to, result, *operands)
        if "nsz" in flags and isinstance(result, float):
            if result == 0:
                return _either_zero(machine, result)
            if 0 in operands and (math.isinf(result) or op.name.endswith("copysign")):
                return _open(machine, result)
        return result

    return flagged if flags else plain
