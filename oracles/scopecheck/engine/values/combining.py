"""The combining kinds of reductions and atomics, such as `add` and `maxsi`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scopecheck.engine.machine import Machine
from scopecheck.engine.stops import unsupported
from scopecheck.engine.values import floats, integers
from scopecheck.engine.values.elementwise import lift
from scopecheck.engine.values.fastmath import under_flags, unless_rounded
from scopecheck.ir import Op
from scopecheck.ir.types import Sort, Type

Combiner = Callable[[Any, Any], Any]

_ON_INTEGERS = {"maxsi": "smax", "minsi": "smin", "maxui": "umax", "minui": "umin"}
_ON_INTEGERS |= {name: name for name in ("add", "mul", "and", "or", "xor")}
_ON_FLOATS = {"add": "fadd", "mul": "fmul"}
_ON_FLOATS |= {f"{name}f": name for name in ("maximum", "minimum", "maxnum", "minnum")}
# Atomic kinds are printed as numbers, which release 22 changed.
_NUMBERED = (
    "addf addi and assign maximumf maxnumf maxsi maxui minimumf minnumf minsi minui"
    " mulf muli or xor",
    "addf addi assign maximumf maxsi maxui minimumf minsi minui mulf muli or and maxnumf minnumf",
)
ATOMIC_KINDS = tuple(_NUMBERED[0].split())
ASSIGN = "assign"
_NEUTRAL_FLOATS = {"add": 0.0, "mul": 1.0, "maximumf": -float("inf"), "minimumf": float("inf")}


def combiner(machine: Machine, op: Op, kind: str, type: Type) -> Combiner:
    """Return the function that combines two scalars by `kind`, a name of the vector dialect."""
    if kind == ASSIGN:
        return lambda old, new: new
    if kind not in {Sort.INTEGER: _ON_INTEGERS, Sort.FLOAT: _ON_FLOATS}.get(type.sort, ()):
        raise unsupported(f"the combining kind {kind} on {type.text}")
    if type.sort is Sort.INTEGER:
        exact = integers.binary(_ON_INTEGERS[kind], type.width, frozenset(), kind)
        return lambda a, b: exact(a, b) if a.__class__ is int is b.__class__ else lift(exact, a, b)
    real = under_flags(machine, op, floats.binary(_ON_FLOATS[kind], type))
    if kind in ("add", "mul"):
        is_sum = kind == "add"
        return lambda a, b: unless_rounded(machine, type, lift(real, a, b), a, b, is_sum=is_sum)
    return lambda a, b: lift(real, a, b)


def neutral(kind: str, type: Type) -> Any:
    if type.sort is Sort.FLOAT:
        if kind not in _NEUTRAL_FLOATS:
            raise unsupported(f"the neutral element of {kind}")
        return _NEUTRAL_FLOATS[kind]
    ones = (1 << type.width) - 1
    others = {"mul": 1, "and": ones, "minui": ones, "minsi": ones >> 1, "maxsi": (ones >> 1) + 1}
    return others.get(kind, 0)


def atomic_kind(number: int, type: Type) -> str:
    """Return the name of an atomic kind's number, or stop if releases disagree on it for `type`."""
    named = {name for names in _NUMBERED for name in names.split()[number : number + 1]}
    fitting = {n for n in named if n == ASSIGN or n.endswith("f") == (type.sort is Sort.FLOAT)}
    if len(fitting) != 1:
        raise unsupported(f"atomic kind {number}, which releases number differently")
    name = fitting.pop()
    return name[:3] if name.startswith(("add", "mul")) else name
