"""What a pass has done to programs that it had not been seen to do."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from itertools import groupby, product

from scopecheck.ir import Module, print_module
from scopefuzz.campaign.own_work import Sample
from scopefuzz.campaign.records import Change, Tally, pair_key
from scopefuzz.checking.changes import touched_ops
from scopefuzz.checking.checker import Report
from scopefuzz.serial import Json
from scopefuzz.sources.source import Request, Seed
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import Pipeline, pass_name

_FULL_SEARCH_RATE = 0.1
_PATTERN_RATE = 0.01
"""Of the steps on generated programs, those whose patterns are looked into."""


def kinds_of_change(before: Module, after: Module) -> set[str]:
    """Each kind of op that goes, with each that comes."""
    surplus = Counter(op.name for op in after.op.walk() if not op.opdef.is_constant)
    surplus.subtract(op.name for op in before.op.walk() if not op.opdef.is_constant)
    if not any(surplus.values()):
        return {f"~{op.name}" for op in touched_ops(before, after)}
    return {f"-{gone} +{new}" for gone, new in product(-surplus or [""], +surplus or [""])}


def marks_of(
    target: Target,
    step: str,
    given: Mapping[Report, Module],
    known: Set[str],
    request: Request,
    tally: Tally,
) -> dict[Report, set[str]]:
    """The new kinds of change and the new patterns, for the reports that have just had `step`."""
    name = pass_name(step)
    marks = {
        report: {pair_key(name, kind) for kind in kinds_of_change(module, after)} - known
        for report, module in given.items()
        if (after := report.current.module) is not module
    }
    # Finding out what fired takes many runs of the tool, so few batches of mutants get it in full.
    is_full = not request.mutated_for or random.Random(request.first).random() < _FULL_SEARCH_RATE
    ranked = sorted(marks, key=lambda report: not marks[report])
    reports = {given[report]: report for report in ranked if is_full or marks[report]}
    fired = {mark.partition(" ")[2] for mark in known if mark.partition(" ")[0] == name}
    for pattern, module in target.patterns_fired(step, list(reports), fired).items():
        tally.patterns[pair_key(name, pattern)] += module is not None
        if module:
            marks[reports[module]].add(pair_key(name, pattern))
    return {report: own for report, own in marks.items() if own}


def changes_in(
    target: Target, samples: Sequence[Sample], fired: defaultdict[str, set[str]], request: Request
) -> list[Change]:
    """For samples of generated programs. `fired` is by step, and gets the patterns that are new."""
    dice, found = random.Random(request.first), []
    for step, group in groupby(samples, lambda sample: sample.step):
        own = {sample.before: sample for sample in group}
        marks = {
            before: kinds_of_change(before, sample.after) if sample.after is not before else set()
            for before, sample in own.items()
        }
        asked = [module for module in marks if marks[module]] * (dice.random() < _PATTERN_RATE)
        for pattern, module in target.patterns_fired(step, asked, fired[step]).items():
            if module:
                marks[module].add(pattern)
                fired[step].add(pattern)
        found += [Change(step, frozenset(marks[m]), own[m].features) for m in own]
    return found


def seed_of(report: Report, origin: Json, pipeline: Pipeline, marks: Set[str]) -> Seed:
    return Seed(print_module(report.subject.module), origin, pipeline, frozenset(marks))
