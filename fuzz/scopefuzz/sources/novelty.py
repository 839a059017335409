"""Finds the programs on which a pass does something that it had not been seen to do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence, Set
from itertools import product

from scopecheck.ir import Module
from scopefuzz.catalogue.steps import Pass
from scopefuzz.checking.changes import touched_ops
from scopefuzz.sources.source import Change, Feedback
from scopefuzz.targets import Target


def kinds_of_change(before: Module, after: Module) -> set[str]:
    """Return each pair of an op that a pass removed and an op that it added, as text."""
    surplus = Counter(op.name for op in after.op.walk() if not op.opdef.is_constant)
    surplus.subtract(op.name for op in before.op.walk() if not op.opdef.is_constant)
    if not any(surplus.values()):
        return {f"~{op.name}" for op in touched_ops(before, after)}
    return {f"-{gone} +{new}" for gone, new in product(-surplus or [""], +surplus or [""])}


def novelties(
    target: Target,
    step: Pass,
    changes: Sequence[Change],
    known: Set[str],
    feedback: Feedback,
    *,
    is_thorough: bool,
) -> list[set[str]]:
    """Return, for each changed program, what the pass did to it that is not in `known`.

    That is a set of strings, each the pass's name followed by a replacement of one op kind by
    another, or by a rewrite pattern that fired. Finding the fired patterns takes many runs of the
    tool, so unless `is_thorough` it is done only for programs with a new replacement.
    """
    prefix = f"{step.name} "
    found = {
        change.before: {prefix + kind for kind in kinds_of_change(*change[1:])} - known
        for change in changes
    }
    ranked = sorted(found, key=lambda module: not found[module])
    asked = [module for module in ranked if is_thorough or found[module]]
    fired = {one.removeprefix(prefix) for one in known if one.startswith(prefix)}
    for pattern, module in target.patterns_fired(step, asked, fired).items():
        feedback.patterns[prefix + pattern] += module is not None
        if module:
            found[module].add(prefix + pattern)
    return [found[change.before] for change in changes]
