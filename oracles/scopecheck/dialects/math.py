"""The math dialect."""

from __future__ import annotations

from scopecheck.engine.values.mathematics import MEANINGS
from scopecheck.ir.opdef import Dialect, OpDef, uses

_SAME_NAME = "ceil floor trunc round roundeven sqrt copysign fma ctpop ctlz cttz"
_SAME_NAME += " exp exp2 log log2 log10 sin cos atan sinh cosh tanh"
MATH_TO_LLVM = {"absf": "fabs", "absi": "abs", "powf": "pow"} | {n: n for n in _SAME_NAME.split()}
"""The name of the llvm intrinsic for each math op that has one."""

DIALECT = Dialect(
    "math",
    [
        OpDef(f"math.{name}", meaning, is_pure=True, is_elementwise=True)
        for name, meaning in MEANINGS.items()
    ],
    lowered_by=("convert-math-to-funcs", "convert-math-to-llvm"),
    attributes={"*": uses("fastmath")},
)
