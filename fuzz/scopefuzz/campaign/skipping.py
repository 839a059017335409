"""Skips the runs of a pass that would be wasted or would give a false alarm."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from scopefuzz.catalogue.spec import PassSpec
from scopefuzz.catalogue.steps import Step
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.report import Report


def leave_out_unfit(reports: Sequence[Report], spec: PassSpec) -> None:
    """End the check of each program that does not meet the pass's documented preconditions."""
    for report in reports if spec.requires else ():
        report.is_over = report.is_over or bool(spec.unmet_by(report.current.module))


class Shortcuts:
    """A cache of pass results in a batch, where pipelines often start with the same passes."""

    def __init__(self) -> None:
        self._results: dict[tuple[Behaviour, Step], Behaviour | None] = {}

    def take(self, reports: Sequence[Report], step: Step, spec: PassSpec) -> list[Report]:
        """Return the reports whose program must really be run through `step`.

        A report whose result is cached is advanced here. One that has no op for the pass to rewrite
        skips the step.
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
        """Cache the result of `step` for each report, given the program that it had before."""
        for report, before in given.items():
            self._results[before, step] = None if report.is_over else report.current
