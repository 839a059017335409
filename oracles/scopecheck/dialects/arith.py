"""The arith dialect. llvm has most of its ops too, under other names."""

from __future__ import annotations

import operator

from scopecheck.engine.machine import Meaning
from scopecheck.engine.values import elementwise as each
from scopecheck.ir import Op
from scopecheck.ir.opdef import Dialect, OpDef, uses

CONSTANT = "arith.constant"
ARITH_TO_LLVM = {
    "addi": "add",
    "subi": "sub",
    "muli": "mul",
    "andi": "and",
    "ori": "or",
    "xori": "xor",
    "shli": "shl",
    "shrui": "lshr",
    "shrsi": "ashr",
    "divsi": "sdiv",
    "divui": "udiv",
    "remsi": "srem",
    "remui": "urem",
    "maxsi": "intr.smax",
    "minsi": "intr.smin",
    "maxui": "intr.umax",
    "minui": "intr.umin",
    "addf": "fadd",
    "subf": "fsub",
    "mulf": "fmul",
    "divf": "fdiv",
    "negf": "fneg",
    "extsi": "sext",
    "extui": "zext",
    "trunci": "trunc",
    "extf": "fpext",
    "truncf": "fptrunc",
    **{name: name for name in ("sitofp", "uitofp", "fptosi", "fptoui", "bitcast", "select")},
    "cmpi": "icmp",
    "cmpf": "fcmp",
    "constant": "mlir.constant",
}
# The engine's name for the operation of each arith op.
INTEGER_OPERATIONS = {
    "addi": "add", "subi": "sub", "muli": "mul", "andi": "and", "ori": "or", "xori": "xor",
    "shli": "shl", "shrui": "lshr", "shrsi": "ashr",
    "divui": "udiv", "divsi": "sdiv", "remui": "urem", "remsi": "srem",
    "ceildivui": "uceildiv", "ceildivsi": "sceildiv", "floordivsi": "sfloordiv",
    "maxsi": "smax", "minsi": "smin", "maxui": "umax", "minui": "umin",
}  # fmt: skip
_FLOAT_OPERATIONS = {"addf": "fadd", "subf": "fsub", "mulf": "fmul", "divf": "fdiv", "remf": "frem"}
_FLOAT_OPERATIONS |= {"maximumf": "maximum", "minimumf": "minimum"}
_FLOAT_OPERATIONS |= {"maxnumf": "maxnum", "minnumf": "minnum"}
MEANINGS: dict[str, Meaning] = {
    **{name: each.integer_binary(operation) for name, operation in INTEGER_OPERATIONS.items()},
    **{name: each.float_binary(operation) for name, operation in _FLOAT_OPERATIONS.items()},
    "negf": each.negate,
    "cmpi": each.compare_integers,
    "cmpf": each.compare_floats,
    "select": each.select,
    **dict.fromkeys(("extsi", "index_cast"), each.resize(signed=True)),
    **dict.fromkeys(("extui", "trunci", "index_castui"), each.resize(signed=False)),
    "sitofp": each.integer_to_float(signed=True),
    "uitofp": each.integer_to_float(signed=False),
    "fptosi": each.float_to_integer(signed=True),
    "fptoui": each.float_to_integer(signed=False),
    **dict.fromkeys(("extf", "truncf"), each.resize_float),
    "bitcast": each.bitcast,
    "addui_extended": each.extended(operator.add, signed=False),
    "subui_extended": each.extended(operator.sub, signed=False),
    "mului_extended": each.extended(operator.mul, signed=False),
    "mulsi_extended": each.extended(operator.mul, signed=True),
}
_FAMILIES = {"addi": "addition", "subi": "addition", "index_castui": "arith.index_cast"}
_ROUNDING = ("arith.addf", "arith.subf", "arith.mulf", "arith.divf")
_EXPANDED = ("ceildivui", "ceildivsi", "floordivsi")


def family_of(name: str) -> str:
    """Return the `OpDef.family` of the arith op `name` and of its counterpart in llvm."""
    return _FAMILIES.get(name, f"arith.{name}")


def allow_other_rounding(root: Op) -> None:
    """Let the float arithmetic within an op be rounded otherwise, if it has more than one step.

    A lowering's formula is only one way to compute what the lowered op means.
    """
    ops = [op for op in root.walk() if op.name in _ROUNDING]
    has_steps = any(value.definer in ops for op in ops for value in op.operands)
    for op in ops if has_steps else ():
        if op.get("fastmath", "<none>").endswith("<none>"):
            op.set("fastmath", "#arith.fastmath<contract>")


DIALECT = Dialect(
    "arith",
    [
        OpDef(CONSTANT, is_constant=True),
        *(
            OpDef(
                f"arith.{name}",
                meaning,
                is_pure=True,
                is_elementwise=True,
                is_selection=name.startswith(("max", "min", "select")),
                is_shift=name.startswith("sh"),
                family=family_of(name),
                lowered_by=("arith-expand",) if name in _EXPANDED else (),
            )
            for name, meaning in MEANINGS.items()
        ),
    ],
    is_standard=True,
    attributes={
        "constant": uses("value"),
        "addi subi muli shli trunci": uses("overflowFlags"),
        "shr?i div?i": uses("isExact"),
        "extui uitofp index_castui": uses("nonNeg"),
        "addf subf mulf divf remf m*umf negf extf truncf cmpf": uses("fastmath"),
        "cmp?": uses("predicate"),
    },
)
