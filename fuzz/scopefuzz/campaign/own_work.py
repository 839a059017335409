"""Measures how often a pass rewrites a program beyond the folding that any greedy pass does.

For a sample of each batch, the pass's input and output are both folded. If they still differ, the
pass has done more than fold.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scopecheck.evidence import Status
from scopecheck.ir import Module
from scopefuzz.catalogue.passes import FOLDER
from scopefuzz.catalogue.steps import Step
from scopefuzz.checking.changes import have_the_same_ops
from scopefuzz.targets import Target
from scopefuzz.targets.target import Conditions

SAMPLE_SIZE = 2
"""How many programs of a batch are sampled for each pass: few, as each costs a whole check."""


class Sample(NamedTuple):
    step: Step
    before: Module
    after: Module
    """The pass's output, or the very object `before` if it changed nothing or gave no output."""


def measure(target: Target, samples: Sequence[Sample]) -> tuple[Counter[str], Counter[str]]:
    """Return two counts by pass name: the usable samples, and those rewritten beyond folding."""
    changed = [m for s in samples if s.before is not s.after for m in (s.before, s.after)]
    folded = {module: module for module in changed}
    if folded and target.offers(FOLDER):
        outcomes = zip(list(folded), target.apply(FOLDER, list(folded), Conditions()), strict=True)
        folded = {m: o.module for m, o in outcomes if o.status is Status.OUTPUT and o.module}
    told, own = Counter[str](), Counter[str]()
    for step, before, after in samples:
        name = step.name
        if before is after or {before, after} <= folded.keys():
            told[name] += 1
            own[name] += before is not after and not have_the_same_ops(
                folded[before], folded[after]
            )
    return told, own
