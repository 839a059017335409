"""Chooses the passes that lower a program for translation to LLVM IR."""

from __future__ import annotations

from collections.abc import Iterable

from scopecheck.ir import Module
from scopecheck.ir.opdef import OPDEFS, OpDef, defined_ops
from scopefuzz.catalogue.catalogue import BUILT_IN
from scopefuzz.catalogue.passes import PASSES
from scopefuzz.catalogue.steps import Pass

_PLACES = {spec.name: spec.lowering_order for spec in PASSES if spec.lowering_order is not None}
_STANDARD = [name for name in sorted(_PLACES, key=_PLACES.__getitem__) if _PLACES[name] > 0]
LOWERING = tuple(map(Pass, _STANDARD))
"""The passes, in order, that lower the standard dialects to the llvm dialect."""


def _needed_by(opdefs: Iterable[OpDef]) -> set[str]:
    return {step for opdef in opdefs for step in (*opdef.lowered_by, *opdef.dialect.lowered_by)}


def _opdefs(modules: Iterable[Module]) -> list[OpDef]:
    """Return the definition of each kind of op in the modules.

    Any op that gives a tensor also counts as an op of the tensor dialect, since it needs the same
    lowering.
    """
    ops = [op for module in modules for op in module.op.walk()[1:]]
    names = {op.name for op in ops}
    types = {op.results[0].type for op in ops if op.results}
    names.update("tensor" for type in types if type.startswith("tensor"))
    return [OPDEFS[name] for name in names]


def usual_steps(module: Module) -> tuple[Pass, ...]:
    """Return the passes that lower a module to the llvm dialect, or none if it needs no lowering.

    The list includes common passes that this module may not need, so that most programs get the
    same list and can be lowered in one run of the tool.
    """
    opdefs = _opdefs([module])
    if all(opdef.dialect.is_translatable for opdef in opdefs):
        return ()
    needed = _needed_by(opdefs)
    return _ordered(needed | {s.name for s in LOWERING if not BUILT_IN[s].runs_other_patterns})


def fewest_steps(modules: Iterable[Module]) -> tuple[Pass, ...]:
    """Return only those lowering passes that the modules need, to keep a lit test readable."""
    optional = _needed_by(defined_ops().values())
    return _ordered(_needed_by(_opdefs(modules)) | set(_STANDARD) - optional)


def with_other_options(steps: Iterable[Pass]) -> tuple[Pass, ...]:
    """Return a second lowering, which takes other paths through the passes that have several."""
    specs = ((step, BUILT_IN[step]) for step in steps)
    return tuple(
        Pass(spec.step(spec.other_lowering_options).text) if spec.other_lowering_options else step
        for step, spec in specs
    )


def _ordered(names: set[str]) -> tuple[Pass, ...]:
    """Return the named lowering passes in the order in which they must run.

    A pass with no stated position lowers to the standard dialects, and so runs before those are.
    """
    specs = (
        BUILT_IN[Pass(name)]
        for name in sorted(names, key=lambda name: (_PLACES.get(name, 0), name))
    )
    return tuple(Pass(spec.step(spec.lowering_options).text) for spec in specs)
