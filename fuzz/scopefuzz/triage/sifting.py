"""Tests whether a failure is a known bug, by taking that bug's trigger out of the program.

Each part of the trigger is taken out alone, and each must cure the failure. If the known bug lies
in a rewrite pattern, the failure must also begin when the pass applies that pattern.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scopecheck.dialects.affine import HARD_PARTS
from scopecheck.evidence import Kind
from scopecheck.ir import Module, read_module
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.findings import identity
from scopefuzz.findings.finding import Result
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import adds_an_obstacle, may_reduce_to, parts_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.triage import blame
from scopefuzz.triage.case import Case
from scopefuzz.triage.reduce import triggers
from scopefuzz.triage.reduce.plain import use_plain_constructs
from scopefuzz.triage.reduce.search import edited
from scopefuzz.triage.reproduction import Sought, result_of


class Sifted(NamedTuple):
    """The failing programs (hits) that known bugs explain, and those that are left."""

    explained: dict[int, str]
    """For each explained hit, by position, the name of the bug whose trigger made it fail."""
    left: dict[int, Hit]
    """The other hits by position, with known triggers removed so that reduction cannot find those.
    """


def sift(
    target: Target, hits: Sequence[Hit], causes: Mapping[str, Cause], stock: Target | None = None
) -> Sifted:
    """Split unreduced failing programs into those that one of `causes` explains and the others.

    `stock` is the installed release with the target's version. None of its bugs explains a program
    that it passes.
    """
    explained, left = {}, dict(enumerate(_in_plain_form(target, hits, causes)))
    local = passing(stock, left) if stock and causes else set()
    steady: dict[int, bool] = {}
    for name, cause in _most_specific_first(causes):
        near = {at: hit for at, hit in left.items() if cause.is_local == (at in local)}
        for at, hit in near.items():
            if hit.signature.blame and cause.is_reduced and hit.signature == cause.signature:
                explained[at] = name  # The oracle has located the cause.
                del left[at]
        suspects = {at: h for at, h in near.items() if _may_explain(cause, h.signature, h.shape)}
        steady |= _fail_again(target, {at: suspects[at] for at in suspects.keys() - steady.keys()})
        suspects = {at: hit for at, hit in suspects.items() if steady[at]}
        for at, trial in _tried_without(target, suspects, cause).items():
            if trial.survivor:
                left[at] = left[at].with_module(trial.survivor)
            elif trial.pass_acts and blame.may_lie_in(target, left[at], cause.pattern):
                explained[at] = name
                del left[at]
    return Sifted(explained, left)


def same_bugs(target: Target, case: Case, cause: Cause, causes: Mapping[str, Cause]) -> list[str]:
    """Return the names of those of `causes` that a fully examined failure is the same bug as.

    They are all that share a key with it, or else one whose trigger it needs.
    """
    hit = case.as_hit()
    if same := [name for name, other in causes.items() if identity.share_a_key(cause, other)]:
        return same
    is_shared = not identity.look_of(cause.signature).place
    if (cause.pattern and not is_shared) or cause.signature.blame:
        return []
    if not cause.is_reduced:
        near = (item for item in causes.items() if item[1].is_local == cause.is_local)
        alike = {name: replace(other, is_local=False) for name, other in near}
        return list(sift(target, [hit], alike).explained.values())
    for name, other in _most_specific_first(causes):
        is_suspect = (is_shared or not other.pattern) and other.is_local == cause.is_local
        is_suspect &= identity.may_be(other, cause.signature, hit.shape | cause.trigger)
        is_suspect &= not _is_another_obstacle(other, cause.trigger)
        if is_suspect and (cause.trigger - other.trigger).isdisjoint(HARD_PARTS):
            (trial,) = _tried_without(target, {0: hit}, other).values()
            is_needed = case.is_minimal or (trial.is_cured and _fail_again(target, {0: hit})[0])
            if is_needed and not trial.survivor:
                return [name]
    return []


def more_general_than(cause: Cause, causes: Mapping[str, Cause]) -> Iterator[str]:
    """Yield the names of those of `causes` that are `cause` with needless ops in their trigger.

    One that already has a smaller form among `causes` is left out: it cannot be two bugs.
    """

    def is_within(smaller: Cause, larger: Cause) -> bool:
        is_plain = not (
            (smaller.pattern or larger.pattern) and identity.look_of(larger.signature).place
        )
        is_plain &= smaller.is_local == larger.is_local
        is_plain &= (
            larger.is_reduced and bool(smaller.trigger) and smaller.trigger != larger.trigger
        )
        is_alike = identity.may_be(smaller, larger.signature, larger.trigger)
        return is_plain and is_alike and may_reduce_to(larger.trigger, smaller.trigger)

    for name, other in causes.items():
        if is_within(cause, other) and not any(is_within(c, other) for c in causes.values()):
            yield name


def _is_another_obstacle(cause: Cause, parts: frozenset[str]) -> bool:
    """Whether a failure with these parts may be another bug over loops with the same vague look."""
    is_vague = not (cause.pattern or identity.is_distinctive(cause.signature))
    return is_vague and adds_an_obstacle(parts, cause.trigger)


def _may_explain(cause: Cause, signature: Signature, parts: frozenset[str]) -> bool:
    return identity.may_be(cause, signature, parts) and not _is_another_obstacle(cause, parts)


def _most_specific_first(causes: Mapping[str, Cause]) -> list[tuple[str, Cause]]:
    return sorted(causes.items(), key=lambda item: -len(item[1].trigger))


@dataclass(slots=True)
class _Trial:
    """What became of a failing program when the parts of a trigger were taken out in turn."""

    survivor: Module | None = None
    """The program without one of the parts, if that still fails."""
    is_cured: bool = False
    pass_acts: bool = False
    """Whether the pass still changed a cured program. If not, it has merely been left no work."""


def _tried_without(target: Target, hits: Mapping[int, Hit], cause: Cause) -> dict[int, _Trial]:
    trials, runs = {at: _Trial() for at in hits}, cause.signature.kind is Kind.WRONG_CODE
    programs = {at: read_module(hit.text) for at, hit in hits.items()}
    for part in sorted(cause.trigger):
        going = (at for at in hits if not trials[at].survivor)
        modules = {at: triggers.without(programs[at], part, must_run=runs) for at in going}
        for at, result, report in _checked(target, hits, modules):
            trial = trials[at]
            if result is Result.FAILS:
                trial.survivor = report.subject.module
            elif result in (Result.PASSES, Result.DIFFERS):
                trial.is_cured = True
                trial.pass_acts |= any(step.changed for step in report.steps)
    return trials


def _in_plain_form(target: Target, hits: Sequence[Hit], causes: Mapping[str, Cause]) -> list[Hit]:
    """Return the hits, rewritten with simpler ops where that still fails and shows a known trigger.

    Triggers come from reduced programs, which use those simpler ops.
    """

    def suspects(hit: Hit, parts: frozenset[str]) -> set[str]:
        return {name for name, c in causes.items() if identity.may_be(c, hit.signature, parts)}

    modules = {}
    for at, hit in enumerate(hits if causes else ()):
        module = read_module(hit.text)
        edits = list(use_plain_constructs(module))
        plain = edited(module, edits) if edits else None
        if plain and suspects(hit, parts_of(plain)) - suspects(hit, hit.shape):
            modules[at] = plain
    checked = _checked(target, dict(enumerate(hits)), modules)
    failing = {at for at, result, _ in checked if result is Result.FAILS}
    return [hit.with_module(modules[at]) if at in failing else hit for at, hit in enumerate(hits)]


def _fail_again(target: Target, hits: Mapping[int, Hit]) -> dict[int, bool]:
    """Return whether each hit fails in a run of sifting. If not, a cure would mean nothing."""
    modules = {at: read_module(hit.text) for at, hit in hits.items()}
    return {at: result is Result.FAILS for at, result, _ in _checked(target, hits, modules)}


def passing(build: Target, hits: Mapping[int, Hit]) -> set[int]:
    """Return the positions of the hits that another build of the same release passes."""
    modules = {at: read_module(hit.text) for at, hit in hits.items() if build.offers(hit.step)}
    return {at for at, result, _ in _checked(build, hits, modules) if result is Result.PASSES}


def _checked(
    target: Target, hits: Mapping[int, Hit], modules: Mapping[int, Module | None]
) -> Iterator[tuple[int, Result, Report]]:
    """Run each module as its hit was run, in batches, and yield whether it fails as that did."""
    subjects = {at: Subject(module, hits[at].inputs) for at, module in modules.items() if module}
    target = target.admitting(subject.module for subject in subjects.values())
    for step, kind in {(hits[at].step, hits[at].signature.kind) for at in subjects}:
        batch = [at for at in subjects if (hits[at].step, hits[at].signature.kind) == (step, kind)]
        effort = SCREENING if kind is Kind.WRONG_CODE else replace(SCREENING, fuel=0)
        reports = Checker(target, effort).check([subjects[at] for at in batch], (step,))
        for at, report in zip(batch, reports, strict=True):
            yield at, result_of(report, Sought.like(hits[at].signature, hits[at].oracle)), report
