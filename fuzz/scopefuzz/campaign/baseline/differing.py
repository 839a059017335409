"""Finds the programs for which two builds give different outputs. Only those need a verdict."""

from __future__ import annotations

import re
from collections.abc import Sequence

from scopecheck.evidence import Outcome, Status
from scopecheck.fortran import listing
from scopecheck.ir import Module, ParseError, read_module
from scopecheck.ir.equivalence import equivalent
from scopecheck.oracles.determinism import text_of
from scopefuzz.catalogue.steps import Pass, Pipeline, passes_of
from scopefuzz.checking.apply import apply_translation
from scopefuzz.checking.effort import SCREENING
from scopefuzz.errors import UsageError
from scopefuzz.targets import Target
from scopefuzz.targets.target import Conditions

_VALUE = re.compile(r"%(?:arg)?\d+")


def differ(
    target: Target, baseline: Target, modules: Sequence[Module], pipeline: Pipeline
) -> list[bool]:
    """Return, for each module, whether the two builds may treat it differently.

    They do not if they print the same text, or fail in the same way. Fortran is always judged,
    since what its program does also depends on the runtime that it is linked with.
    """
    try:
        for step in pipeline:
            baseline.require(step)
    except UsageError:
        return [True] * len(modules)
    if not modules or any(map(listing.is_listing, modules)):
        return [True] * len(modules)
    ours, theirs = (_outcomes(build, modules, pipeline) for build in (target, baseline))
    return [not _are_alike(*pair) for pair in zip(ours, theirs, strict=True)]


def _outcomes(build: Target, modules: Sequence[Module], pipeline: Pipeline) -> list[Outcome]:
    last, passes = pipeline[-1], passes_of(pipeline)
    outcomes = [Outcome(Status.OUTPUT, module) for module in modules]
    if passes:
        conditions = Conditions(as_text=not last.gives_llvm)
        outcomes = build.apply(Pass.together(passes), modules, conditions)
    if not last.gives_llvm:
        return outcomes
    going = {
        at: o.module for at, o in enumerate(outcomes) if o.status is Status.OUTPUT and o.module
    }
    translated = apply_translation(build, list(going.values()), SCREENING, last)
    for at, evidence in zip(going, translated, strict=True):
        outcomes[at] = evidence.outcome if evidence else outcomes[at]
    return outcomes


def _are_alike(ours: Outcome, theirs: Outcome) -> bool:
    if Status.OUTPUT is not ours.status or Status.OUTPUT is not theirs.status:
        # A tool that gives no answer at all must be reported, and checking it does that.
        return ours.status is theirs.status and ours.status not in (Status.BROKEN, Status.REJECTED)
    if ours.llvm or theirs.llvm:
        return text_of(ours) == text_of(theirs)
    if ours.text and (
        ours.text == theirs.text or _renumbered(ours.text) == _renumbered(theirs.text)
    ):
        return True
    # Releases differ in which default attributes they print.
    first, second = _module_of(ours), _module_of(theirs)
    return bool(first and second and equivalent(first, second))


def _renumbered(text: str) -> str:
    """Return an output with its values numbered from 0. MLIR numbers them through a whole batch."""
    numbers: dict[str, str] = {}
    return _VALUE.sub(lambda match: numbers.setdefault(match[0], f"%{len(numbers)}"), text)


def _module_of(outcome: Outcome) -> Module | None:
    try:
        return outcome.module or read_module(outcome.text)
    except ParseError:
        return None
