"""Skips the runs of a pass that would be wasted or would give a false alarm."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from scopefuzz.catalogue.spec import PassSpec
from scopefuzz.catalogue.steps import Step
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.report import Report


def leave_out_unfit(reports: Sequence[Report], spec: PassSpec) -> None:
    """Stop checking each program that breaks a documented precondition of the pass."""
    for report in reports if spec.requires else ():
        report.is_over = report.is_over or bool(spec.unmet_by(report.current.module))


class Shortcuts:
    """A cache of pass results in a batch, where pipelines often start with the same passes."""

    def __init__(self) -> None:
        self._results: dict[tuple[Behaviour, Step], Behaviour | None] = {}

    def take(self, reports: Sequence[Report], step: Step, spec: PassSpec) -> list[Report]:
        """Return the checks, of `reports`, for which the pass `step` must really be run.

        If the pass has already had the same program in this batch, the cached output is used. If
        the program has no op that the pass rewrites, the pass is skipped.
        """
        needs, left = spec.needs, []
        for report in reports:
            if (key := (report.current, step)) in self._results and not step.gives_llvm:
                result = self._results[key]
                report.current, report.is_over = result or report.current, result is None
            elif needs is None or any(map(needs, report.current.module.op.walk())):
                left.append(report)
        return left

    def note(self, given: Mapping[Report, Behaviour], step: Step) -> None:
        """Cache the output that the pass `step` has just given for each program.

        `given` maps the report of each check to the program that went into the pass.
        """
        for report, before in given.items():
            self._results[before, step] = None if report.is_over else report.current
