"""A cheap test of "is it that known bug?": take its trigger out, and see the failure go."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scopecheck.evidence import Kind
from scopecheck.ir import print_module, read_module
from scopefuzz.campaign.records import Hit
from scopefuzz.check.checker import Checker, Report
from scopefuzz.check.effort import SCREENING
from scopefuzz.check.subject import Subject
from scopefuzz.findings import identity
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.triage.reduce import triggers


def sift(
    target: Target, hits: Sequence[Hit], causes: Mapping[str, Cause], also: Signature | None = None
) -> tuple[list[tuple[Hit, str]], list[Hit]]:
    """The hits that a finding explains, with its id, and the others.

    Those are left without the known triggers, so that reduction cannot slip to a known bug.
    A failure that shows as `also` has not gone either.
    """
    explained, left = [], list(hits)
    for id, cause in sorted(causes.items(), key=lambda item: len(item[1].trigger)):
        suspects = (hit for hit in left if identity.may_be(cause, hit.signature, hit.shape))
        runs = cause.signature.kind is Kind.WRONG_CODE
        modules = {
            hit: triggers.without(read_module(hit.text), cause.trigger, must_run=runs)
            for hit in suspects
        }
        subjects = {hit: Subject(module, hit.inputs) for hit, module in modules.items() if module}
        for step in {hit.step for hit in subjects}:
            batch = [hit for hit in subjects if hit.step == step]
            checker = Checker(target, replace(SCREENING, fuel=SCREENING.fuel * runs))
            for hit, report in zip(
                batch, checker.check([subjects[h] for h in batch], (step,)), strict=True
            ):
                if _still_fails(report, hit.signature, also or hit.signature):
                    module = report.subject.module
                    left[left.index(hit)] = replace(
                        hit,
                        text=print_module(module),
                        ops=module.op_count(),
                        shape=shape_of(module),
                    )
                elif report.completed or report.failures:
                    left.remove(hit)
                    explained.append((hit, id))
    return explained, left


def _still_fails(report: Report, *signatures: Signature) -> bool:
    return not set(map(identity.symptom_of, signatures)).isdisjoint(
        identity.symptom_of(Signature.of(failure.step, violation))
        for failure in report.failures
        for violation in failure.violations
    )
