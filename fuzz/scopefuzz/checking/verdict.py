"""The one word for a whole check."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum

from scopecheck.evidence import Doubt, Inconclusive, Status
from scopefuzz.checking.checker import Report


class Verdict(StrEnum):
    VIOLATED = "violated"
    CLEAN = "clean"
    """Every oracle that applies held, and the changed code ran."""
    PARTIAL = "partial"
    """No violation was seen, but some oracle could not tell."""
    UNJUDGED = "unjudged"
    """No step gave anything to judge."""


def was_judged(report: Report) -> bool:
    idle = sum(doubt.gap.doubt is Doubt.NO_ANCHOR for doubt in report.inconclusive)
    outputs = sum(status is Status.OUTPUT for _, status, _ in report.steps)
    return bool(report.failures) or outputs > idle


def verdict_of(
    reports: Sequence[Report], violations: Sequence[object], doubts: Sequence[Inconclusive]
) -> Verdict:
    """The violations and doubts are the reports' own, less what a baseline explains."""
    if violations:
        return Verdict.VIOLATED
    if not any(map(was_judged, reports)):
        return Verdict.UNJUDGED
    return Verdict.PARTIAL if doubts else Verdict.CLEAN
