"""The passes that make a program fit for `translate`."""

from __future__ import annotations

from collections.abc import Iterable

from scopecheck.ir import Module
from scopecheck.ir.opdef import OPDEFS, OpDef, defined_ops
from scopefuzz.catalogue.passes import PASSES, spec_of

LOWERING = tuple(
    name
    for _, name in sorted(
        (s.lowering_order, s.name) for s in PASSES if s.lowering_order is not None
    )
)


def _needed_by(opdefs: Iterable[OpDef]) -> set[str]:
    return {step for opdef in opdefs for step in (*opdef.lowered_by, *opdef.dialect.lowered_by)}


def _opdefs(modules: Iterable[Module]) -> list[OpDef]:
    return [OPDEFS[name] for name in {op.name for m in modules for op in m.op.walk()[1:]}]


def usual_steps(module: Module) -> tuple[str, ...]:
    """Nearly the same for all programs, so that they share a batch. Empty if it needs none."""
    opdefs = _opdefs([module])
    if all(opdef.dialect.is_translatable for opdef in opdefs):
        return ()
    needed = _needed_by(opdefs)
    return _ordered(needed | {s for s in LOWERING if not spec_of(s).runs_other_patterns})


def fewest_steps(modules: Iterable[Module]) -> tuple[str, ...]:
    """For a test that a person will read."""
    optional = _needed_by(defined_ops().values())
    return _ordered(_needed_by(_opdefs(modules)) | set(LOWERING) - optional)


def _ordered(steps: set[str]) -> tuple[str, ...]:
    """A pass that only a dialect names lowers to the standard dialects, so it goes first."""
    return (*sorted(steps.difference(LOWERING)), *(step for step in LOWERING if step in steps))
