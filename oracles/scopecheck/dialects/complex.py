"""The complex dialect's ops that only move parts. A Lowering gives the others their meaning."""

from __future__ import annotations

from operator import itemgetter

from scopecheck.engine.closures import computes
from scopecheck.ir.opdef import Dialect, OpDef, uses

DIALECT = Dialect(
    "complex",
    [
        OpDef("complex.constant", is_constant=True),
        OpDef("complex.create", lambda _, op: computes(op, lambda *parts: parts), is_pure=True),
        OpDef("complex.re", lambda _, op: computes(op, itemgetter(0)), is_pure=True),
        OpDef("complex.im", lambda _, op: computes(op, itemgetter(1)), is_pure=True),
    ],
    rounds_freely=True,
    lowered_by=("convert-complex-to-llvm",),
    attributes={"constant": uses("value"), "re im": uses(harmless="fastmath")},
)
