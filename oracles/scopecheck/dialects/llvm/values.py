"""The llvm dialect's ops that compute values and touch no memory."""

from __future__ import annotations

from functools import partial
from typing import Any

from scopecheck.dialects import arith
from scopecheck.dialects.math import MATH_TO_LLVM
from scopecheck.dialects.vector import lanes
from scopecheck.engine.closures import computes, forward
from scopecheck.engine.machine import Machine, Meaning, Step
from scopecheck.engine.memory.allocations import NULL
from scopecheck.engine.reading import scalar_of
from scopecheck.engine.runs import Poison, Unset
from scopecheck.engine.values import elementwise as each
from scopecheck.engine.values import mathematics
from scopecheck.engine.values.bits import filled, from_bits, undef
from scopecheck.ir import Op, attributes
from scopecheck.ir.opdef import OpDef
from scopecheck.ir.types import Sort, Type, parse_type

CONSTANT = "llvm.mlir.constant"


def _zero(type: Type) -> Any:
    return filled(type, lambda leaf: NULL if leaf.sort is Sort.POINTER else from_bits(0, leaf))


def _unset(type: Type) -> Any:
    return filled(type, lambda leaf: Unset((value := undef(leaf)).sample, value.mask))


def _constant(make: Any) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        value = make(parse_type(op.result.type))
        return computes(op, lambda: value)

    return prepare


def freeze(machine: Machine, op: Op) -> Step:
    anything = undef(parse_type(op.result.type))

    def frozen(value: Any, instead: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(frozen, value, instead))
        return instead if isinstance(value, Poison | Unset) else value

    return computes(op, lambda value: frozen(value, anything))


def three_way(*, signed: bool) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        source, target = (scalar_of(v).width for v in (op.operands[0], op.result))

        def order(*pair: int) -> int:
            a, b = (attributes.signed(bits, source) if signed else bits for bits in pair)
            return ((a > b) - (a < b)) % (1 << target)

        return computes(op, partial(each.lift, order))

    return prepare


_pure = partial(OpDef, is_pure=True)

OPS = [
    OpDef(CONSTANT, is_constant=True),
    *(
        _pure(f"llvm.{name}", arith.MEANINGS[twin], family=arith.family_of(twin))
        for twin, name in arith.ARITH_TO_LLVM.items()
        if twin in arith.MEANINGS
    ),
    *(
        _pure(f"llvm.intr.{name}", mathematics.MEANINGS[twin])
        for twin, name in MATH_TO_LLVM.items()
    ),
    *(_pure(f"llvm.intr.{n}", mathematics.MEANINGS[n]) for n in ("tan", "asin", "acos", "atan2")),
    _pure("llvm.intr.maxnum", arith.MEANINGS["maxnumf"]),
    _pure("llvm.intr.minnum", arith.MEANINGS["minnumf"]),
    _pure("llvm.frem", arith.MEANINGS["remf"]),
    _pure("llvm.intr.maximum", arith.MEANINGS["maximumf"]),
    _pure("llvm.intr.minimum", arith.MEANINGS["minimumf"]),
    _pure("llvm.intr.uadd.with.overflow", arith.MEANINGS["addui_extended"]),
    _pure("llvm.intr.scmp", three_way(signed=True)),
    _pure("llvm.intr.ucmp", three_way(signed=False)),
    _pure("llvm.freeze", freeze),
    _pure("llvm.intr.expect", forward),
    _pure("llvm.intr.ssa.copy", forward),
    _pure("llvm.mlir.undef", _constant(_unset)),
    _pure("llvm.mlir.zero", _constant(_zero)),
    _pure("llvm.mlir.null", _constant(_zero)),
    _pure("llvm.mlir.poison", each.poison),
    _pure("llvm.extractelement", lanes.extract),
    _pure("llvm.extractvalue", lanes.extract),
    _pure("llvm.insertelement", lanes.insert(part_first=False)),
    _pure("llvm.insertvalue", lanes.insert(part_first=False)),
    _pure("llvm.shufflevector", lanes.shuffle),
]
