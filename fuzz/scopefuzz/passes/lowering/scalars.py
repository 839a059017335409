"""Lowers arithmetic, comparisons, casts and accesses to vector lanes."""

from __future__ import annotations

import re

from scopecheck.dialects.arith import ARITH_TO_LLVM
from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Op, attributes
from scopecheck.ir.types import parse_type
from scopefuzz.passes.lowering.emitter import Emitter, Operand, Rule, llvm_type

_FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()  # noqa: SIM905
_CASTS: tuple[str, ...] = ("sext", "zext", "trunc", "fpext", "fptrunc", "bitcast", "addrspacecast")
_CASTS += ("sitofp", "uitofp", "fptosi", "fptoui")


def _instruction(name: str) -> Rule:
    """Return the rule that lowers an op to the one LLVM instruction or intrinsic `name`.

    The op's flags are dropped, which is a valid refinement.
    """

    def lower(e: Emitter, op: Op) -> None:
        first, *rest = (e[operand] for operand in op.operands)
        if name in _CASTS:
            e.define(op.result, f"{name} {first} to {llvm_type(op.result.type)}")
        elif name.startswith("intr."):
            suffix = re.sub(r"<(\d+) x (\w+)>", r"v\1\2", first.type)
            e.bind(op.result, e.call(first.type, f"llvm.{name[5:]}.{suffix}", first, *rest))
        elif name in ("icmp", "fcmp"):
            predicates = INTEGER_PREDICATES if name == "icmp" else _FLOAT_PREDICATES
            predicate = predicates[attributes.integer(op.get("predicate"))]
            e.define(op.result, f"{name} {predicate} {first}, {rest[0].name}")
        else:
            others = [str(operand) if name == "select" else operand.name for operand in rest]
            e.define(op.result, ", ".join([f"{name} {first}", *others]))

    return lower


def resize(e: Emitter, operand: Operand, type: str, *, signed: bool) -> Operand:
    if operand.type == type:
        return operand
    name = "trunc" if int(type[1:]) < int(operand.type[1:]) else "sext" if signed else "zext"
    return e.compute(type, f"{name} {operand} to {type}")


def _index_cast(e: Emitter, op: Op) -> None:
    signed = not op.name.endswith("ui") and e.unit.decisions.index_cast_keeps_sign
    e.bind(op.result, resize(e, e[op.operands[0]], llvm_type(op.result.type), signed=signed))


def _rounding_division(e: Emitter, op: Op) -> None:
    """Lower a ceiling or floor division: divide toward zero, then adjust by one for a remainder."""
    a, b = (e[operand] for operand in op.operands)
    sign, up = op.name[-2], "ceil" in op.name
    quotient = e.compute(a.type, f"{sign}div {a}, {b.name}")
    remainder = e.compute(a.type, f"{sign}rem {a}, {b.name}")
    move = e.compute("i1", f"icmp ne {remainder}, 0")
    if sign == "s":
        signs = e.compute(a.type, f"xor {a}, {b.name}")
        side = e.compute("i1", f"icmp {'sge' if up else 'slt'} {signs}, 0")
        move = e.compute("i1", f"and {move}, {side.name}")
    e.define(op.result, f"add {quotient}, {resize(e, move, a.type, signed=not up).name}")


def _extended(e: Emitter, op: Op) -> None:
    width = parse_type(op.operands[0].type).width
    wide, signed = f"i{2 * width}", "mulsi" in op.name
    a, b = (resize(e, e[operand], wide, signed=signed) for operand in op.operands)
    low = e.compute(wide, f"{'add' if 'add' in op.name else 'mul'} {a}, {b.name}")
    high = e.compute(wide, f"lshr {low}, {width}")
    for result, half in zip(op.results, (low, high), strict=True):
        e.bind(result, resize(e, half, llvm_type(result.type), signed=False))


def _lane(e: Emitter, op: Op, fixed_operands: int) -> str:
    dynamic = op.operands[fixed_operands:]
    return (
        str(e[dynamic[0]])
        if dynamic
        else f"i64 {attributes.integers(op.get('static_position'))[0]}"
    )


def _extract(e: Emitter, op: Op) -> None:
    e.define(op.result, f"extractelement {e[op.operands[0]]}, {_lane(e, op, 1)}")


def _insert(e: Emitter, op: Op) -> None:
    whole, part = op.operands[:2] if op.name.startswith("llvm") else op.operands[1::-1]
    e.define(op.result, f"insertelement {e[whole]}, {e[part]}, {_lane(e, op, 2)}")


def _broadcast(e: Emitter, op: Op) -> None:
    vector = Operand(llvm_type(op.result.type), "poison")
    for lane in range(parse_type(op.result.type).shape[0]):
        vector = e.compute(vector.type, f"insertelement {vector}, {e[op.operands[0]]}, i32 {lane}")
    e.bind(op.result, vector)


RULES: dict[str, Rule] = {
    **{f"arith.{name}": _instruction(llvm) for name, llvm in ARITH_TO_LLVM.items()},
    **{f"llvm.{llvm}": _instruction(llvm) for llvm in (*ARITH_TO_LLVM.values(), "addrspacecast")},
    **dict.fromkeys(("arith.index_cast", "arith.index_castui"), _index_cast),
    **{f"arith.{name}": _rounding_division for name in ("ceildivsi", "ceildivui", "floordivsi")},
    **{f"arith.{name}_extended": _extended for name in ("addui", "mulsi", "mului")},
    **dict.fromkeys(("vector.extract", "llvm.extractelement"), _extract),
    **dict.fromkeys(("vector.insert", "llvm.insertelement"), _insert),
    "llvm.freeze": _instruction("freeze"),
    "vector.broadcast": _broadcast,
}
