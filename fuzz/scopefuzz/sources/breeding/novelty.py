"""Finds the programs on which a pass does something that it had not been seen to do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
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


def _near_misses(change: Change) -> set[str]:
    """Return the ops of a program and its last mutators, in spite of which it was rewritten."""
    history = change.program.origin.get("mutations", [])
    ops = {f"beside {op.name} {sorted(op.properties)}" for op in change.before.op.walk()}
    return {f"after {history[-2:]}", *ops}


@dataclass(frozen=True, slots=True)
class Watch:
    """What a batch looks out for."""

    known: frozenset[str]
    """The novelties that the campaign has already seen."""
    traces: bool
    """Whether the rewrite patterns that fire are sought, which takes many runs of the tool."""
    traces_all: bool
    """Whether that is done for every changed program, and not just for a new kind of change."""

    def novelties(
        self, target: Target, step: Pass, changes: Sequence[Change], feedback: Feedback
    ) -> list[set[str]]:
        """Return, for each changed program, what is new about what the pass did to it.

        Each is the pass's name followed by a replacement of one op kind by another, by a rewrite
        pattern that fired, or by something that did not keep the pass from rewriting.
        """
        prefix, known = f"{step.name} ", self.known
        found = {
            change.before: {prefix + kind for kind in kinds_of_change(change.before, change.after)}
            - known
            for change in changes
        }
        ranked = sorted(found, key=lambda module: not found[module])
        asked = [module for module in ranked if self.traces and (self.traces_all or found[module])]
        fired = {one.removeprefix(prefix) for one in known if one.startswith(prefix)}
        for pattern, module in target.patterns_fired(step, asked, fired).items():
            feedback.patterns[prefix + pattern] += module is not None
            if module:
                found[module].add(prefix + pattern)
        return [
            found[change.before] | {prefix + one for one in _near_misses(change)} - known
            for change in changes
        ]
