"""The ub dialect."""

from __future__ import annotations

from scopecheck.engine.closures import unreachable
from scopecheck.engine.values.elementwise import poison
from scopecheck.ir.opdef import Dialect, OpDef, uses

DIALECT = Dialect(
    "ub",
    [
        OpDef("ub.poison", poison, is_pure=True),
        OpDef("ub.unreachable", unreachable, is_terminator=True),
    ],
    lowered_by=("convert-ub-to-llvm",),
    attributes={"poison": uses(harmless="value")},
)
