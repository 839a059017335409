"""How often a pass does more than the greedy driver would have done with no pattern.

It is measured on a sample of each batch: the input and the output are both folded, and the pass has
done work of its own if they still differ.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scopecheck.evidence import Status
from scopecheck.ir import Module
from scopefuzz.catalogue.passes import FOLDER
from scopefuzz.checking.changes import have_the_same_ops
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import pass_name
from scopefuzz.targets.target import Conditions

SAMPLE_SIZE = 2
"""For each distinct step of a batch."""


class Sample(NamedTuple):
    step: str
    before: Module
    after: Module
    """The same object, if the pass changed nothing or gave no output."""
    features: Sequence[str] = ()


def measure(target: Target, samples: Sequence[Sample]) -> tuple[Counter[str], Counter[str]]:
    """By pass, the samples that could be told, and those with work of its own."""
    changed = [m for s in samples if s.before is not s.after for m in (s.before, s.after)]
    folded = {module: module for module in changed}
    if folded and target.offers(FOLDER):
        outcomes = zip(list(folded), target.apply(FOLDER, list(folded), Conditions()), strict=True)
        folded = {m: o.module for m, o in outcomes if o.status is Status.OUTPUT and o.module}
    told, own = Counter[str](), Counter[str]()
    for step, before, after, _ in samples:
        name = pass_name(step)
        if before is after or {before, after} <= folded.keys():
            told[name] += 1
            own[name] += before is not after and not have_the_same_ops(
                folded[before], folded[after]
            )
    return told, own
