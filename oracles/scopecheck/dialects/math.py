"""The math dialect."""

from __future__ import annotations

from scopecheck.engine.values.mathematics import MEANINGS
from scopecheck.ir import Module
from scopecheck.ir.opdef import Dialect, OpDef, uses

_SAME_NAME = "ceil floor trunc round roundeven sqrt copysign fma ctpop ctlz cttz"
_SAME_NAME += " exp exp2 log log2 log10 sin cos atan sinh cosh tanh"
MATH_TO_LLVM = {"absf": "fabs", "absi": "abs", "powf": "pow"} | {n: n for n in _SAME_NAME.split()}
"""The name of the llvm intrinsic for each math op that has one."""
_ONLY_IN_LIBM = ("erf", "erfc", "cbrt", "asinh", "acosh", "atanh")

DIALECT = Dialect(
    "math",
    [
        OpDef(
            f"math.{name}",
            meaning,
            is_pure=True,
            is_elementwise=True,
            lowered_by=("convert-math-to-libm",) if name in _ONLY_IN_LIBM else (),
        )
        for name, meaning in MEANINGS.items()
    ],
    rounds_freely=True,
    lowered_by=("convert-math-to-funcs", "convert-math-to-llvm"),
    attributes={"*": uses("fastmath")},
)


def maths_in(module: Module) -> set[str]:
    return {op.name for op in module.op.walk() if op.name.startswith("math.")}
