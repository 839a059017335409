"""Tests cheaply whether a failure is a known bug.

The ops that trigger the known bug are removed from the program. If the failure then goes away, it
is taken to be that bug.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from scopecheck.evidence import Kind
from scopecheck.ir import Module, read_module
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.findings import identity
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.triage.reduce import triggers
from scopefuzz.triage.reduce.plain import use_plain_constructs
from scopefuzz.triage.reduce.search import edited


class Sifted(NamedTuple):
    """The failing programs (hits) that known bugs explain, and those that are left."""

    explained: dict[int, str]
    """For each explained hit, by position, the id of the finding whose trigger made it fail."""
    left: dict[int, Hit]
    """The other hits by position, with known triggers removed so that reduction cannot find those.
    """


def sift(
    target: Target, hits: Sequence[Hit], causes: Mapping[str, Cause], also: Signature | None = None
) -> Sifted:
    """Split failing programs into those that a known bug explains and the others.

    `causes` gives the known bugs by finding id. A bug explains a program if removing its trigger
    ops makes the failure go away. A failure with the signature `also` counts as the same failure.
    """
    explained, left = {}, dict(enumerate(_in_plain_form(target, hits, causes)))
    for id, cause in sorted(causes.items(), key=lambda item: len(item[1].trigger)):
        suspects = {h: at for at, h in left.items() if identity.may_be(cause, h.signature, h.shape)}
        runs = cause.signature.kind is Kind.WRONG_CODE
        modules = {
            hit: triggers.without(read_module(hit.text), cause.trigger, must_run=runs)
            for hit in suspects
        }
        for hit, report in _checked(target, modules, runs=runs):
            if _still_fails(report, hit.signature, also or hit.signature):
                left[suspects[hit]] = hit.with_module(report.subject.module)
            elif report.failures or (report.completed and _was_changed(report)):
                del left[suspects[hit]]
                explained[suspects[hit]] = id
    return Sifted(explained, left)


def _in_plain_form(target: Target, hits: Sequence[Hit], causes: Mapping[str, Cause]) -> list[Hit]:
    """Return the hits, rewritten with simpler ops where that still fails and shows a known trigger.

    Triggers come from reduced programs, which use those simpler ops.
    """

    def suspects(hit: Hit, shape: frozenset[str]) -> set[str]:
        return {id for id, cause in causes.items() if identity.may_be(cause, hit.signature, shape)}

    modules = {}
    for hit in hits:
        module = read_module(hit.text)
        edits = list(use_plain_constructs(module))
        plain = edited(module, edits) if edits else None
        if plain and suspects(hit, shape_of(plain)) - suspects(hit, hit.shape):
            modules[hit] = plain
    runs = any(hit.signature.kind is Kind.WRONG_CODE for hit in modules)
    failing = {h for h, r in _checked(target, modules, runs=runs) if _still_fails(r, h.signature)}
    return [hit.with_module(modules[hit]) if hit in failing else hit for hit in hits]


def _checked(
    target: Target, modules: Mapping[Hit, Module | None], *, runs: bool
) -> Iterator[tuple[Hit, Report]]:
    effort = SCREENING if runs else replace(SCREENING, fuel=0)
    checker = Checker(target.admitting(filter(None, modules.values())), effort)
    subjects = {hit: Subject(module, hit.inputs) for hit, module in modules.items() if module}
    for step in {hit.step for hit in subjects}:
        batch = [hit for hit in subjects if hit.step == step]
        yield from zip(batch, checker.check([subjects[h] for h in batch], (step,)), strict=True)


def _was_changed(report: Report) -> bool:
    """Whether any pass changed the program. If none did, a clean result proves nothing."""
    return any(changed for _, _, changed in report.steps)


def _still_fails(report: Report, *signatures: Signature) -> bool:
    return not set(map(identity.symptom_of, signatures)).isdisjoint(
        identity.symptom_of(Signature.of(failure.step, violation))
        for failure in report.failures
        for violation in failure.violations
    )
