"""A cheap test of "is it that known bug?": take its trigger out, and see the failure go."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from scopecheck.evidence import Kind
from scopecheck.ir import Module, print_module, read_module
from scopefuzz.campaign.records import Hit
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.subject import Subject
from scopefuzz.findings import identity
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.triage.reduce import triggers
from scopefuzz.triage.reduce.plain import use_plain_constructs
from scopefuzz.triage.reduce.search import edited


def sift(
    target: Target, hits: Sequence[Hit], causes: Mapping[str, Cause], also: Signature | None = None
) -> tuple[list[tuple[Hit, str]], list[Hit]]:
    """The hits that a finding explains, with its id, and the others.

    Those are left without the known triggers, so that reduction cannot slip to a known bug.
    A failure that shows as `also` has not gone either.
    """
    explained, left = [], _in_plain_form(target, hits, causes)
    for id, cause in sorted(causes.items(), key=lambda item: len(item[1].trigger)):
        suspects = (hit for hit in left if identity.may_be(cause, hit.signature, hit.shape))
        runs = cause.signature.kind is Kind.WRONG_CODE
        modules = {
            hit: triggers.without(read_module(hit.text), cause.trigger, must_run=runs)
            for hit in suspects
        }
        for hit, report in _checked(target, modules, runs=runs):
            if _still_fails(report, hit.signature, also or hit.signature):
                left[left.index(hit)] = _with_module(hit, report.subject.module)
            elif report.failures or (report.completed and _was_changed(report)):
                left.remove(hit)
                explained.append((hit, id))
    return explained, left


def _in_plain_form(target: Target, hits: Sequence[Hit], causes: Mapping[str, Cause]) -> list[Hit]:
    """Where that still fails and shows a known trigger, as the reproducers are in that form."""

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
    return [_with_module(hit, modules[hit]) if hit in failing else hit for hit in hits]


def _checked(
    target: Target, modules: Mapping[Hit, Module | None], *, runs: bool
) -> Iterator[tuple[Hit, Report]]:
    checker = Checker(target, replace(SCREENING, fuel=SCREENING.fuel * runs))
    subjects = {hit: Subject(module, hit.inputs) for hit, module in modules.items() if module}
    for step in {hit.step for hit in subjects}:
        batch = [hit for hit in subjects if hit.step == step]
        yield from zip(batch, checker.check([subjects[h] for h in batch], (step,)), strict=True)


def _was_changed(report: Report) -> bool:
    """If the pass has nothing to do without the trigger, any of its bugs would have gone."""
    return any(changed for _, _, changed in report.steps)


def _with_module(hit: Hit, module: Module) -> Hit:
    return replace(hit, text=print_module(module), ops=module.op_count(), shape=shape_of(module))


def _still_fails(report: Report, *signatures: Signature) -> bool:
    return not set(map(identity.symptom_of, signatures)).isdisjoint(
        identity.symptom_of(Signature.of(failure.step, violation))
        for failure in report.failures
        for violation in failure.violations
    )
