"""The overall verdict of a check: violated, clean, partial or unjudged."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum

from scopecheck.evidence import Doubt, Inconclusive, Status
from scopefuzz.checking.report import Report


class Verdict(StrEnum):
    VIOLATED = "violated"
    CLEAN = "clean"
    """Every oracle that applies found nothing wrong, and the code that changed was executed."""
    PARTIAL = "partial"
    """No violation was found, but some oracle could not give a verdict."""
    UNJUDGED = "unjudged"
    """No pass gave any output, or a pass changed a program whose output could not be run."""


def was_judged(report: Report) -> bool:
    """Whether some step of the report failed, or really ran and gave output."""
    idle = sum(doubt.gap.doubt is Doubt.NO_ANCHOR for doubt in report.inconclusive)
    outputs = sum(status is Status.OUTPUT for _, status, _ in report.steps)
    return bool(report.failures) or outputs > idle


def verdict_of(
    reports: Sequence[Report], violations: Sequence[object], doubts: Sequence[Inconclusive]
) -> Verdict:
    """Return the verdict on some checks, given their violations and inconclusive results.

    The caller passes those separately, since it may drop the ones that a baseline compiler has too.
    """
    if violations:
        return Verdict.VIOLATED
    if not any(map(was_judged, reports)) or any(report.uncompared for report in reports):
        return Verdict.UNJUDGED
    return Verdict.PARTIAL if doubts else Verdict.CLEAN
