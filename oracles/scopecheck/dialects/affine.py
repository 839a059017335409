"""The affine dialect. Its parallel loop has traits, but no meaning yet."""

from __future__ import annotations

from scopecheck.ir.opdef import Dialect, OpDef

DIALECT = Dialect(
    "affine",
    [
        OpDef("affine.for", is_loop=True, is_allocation_scope=True),
        OpDef("affine.parallel", is_loop=True, is_allocation_scope=True),
    ],
    has_ordered_regions=True,
)
