"""Edits that simplify affine maps, sets and steps, so that only what the bug needs remains."""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.dialects import affine
from scopecheck.engine.maps import simpler_maps
from scopecheck.ir import Module
from scopefuzz.triage.reduce.edit import Edit, on


def simplify_maps(module: Module) -> Iterator[Edit]:
    for op in module.op.walk():
        for name, text in affine.maps_of(op, module).items():
            for simpler in simpler_maps(text):
                yield on(op, lambda draft, copy, *change: copy.set(*change), name, simpler)
        if affine.has_step(op):
            yield on(op, lambda draft, copy: affine.drop_step(copy))
