"""Which programs of a batch need not be given to a step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from scopefuzz.catalogue.passes import spec_of
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.checker import Report
from scopefuzz.targets.pipelines import gives_llvm, pass_name


def leave_out_unfit(reports: Sequence[Report], step: str) -> None:
    """A program that breaks what the pass takes on trust would give a false alarm."""
    spec = spec_of(pass_name(step))
    for report in reports if spec.requires else ():
        report.is_over = report.is_over or bool(spec.unmet_by(report.current.module))


class Shortcuts:
    """Where pipelines share a batch, they often come to the same step with the same program."""

    def __init__(self) -> None:
        self._results: dict[tuple[Behaviour, str], Behaviour | None] = {}

    def take(self, reports: Sequence[Report], step: str) -> list[Report]:
        """Move on those whose result is known, or that the pass has nothing to do on.

        Give the others.
        """
        needs, left = spec_of(pass_name(step)).needs, []
        for report in reports:
            if (key := (report.current, step)) in self._results and not gives_llvm(step):
                result = self._results[key]
                report.current, report.is_over = result or report.current, result is None
            elif needs is None or any(map(needs, report.current.module.op.walk())):
                left.append(report)
        return left

    def note(self, given: Mapping[Report, Behaviour], step: str) -> None:
        for report, before in given.items():
            self._results[before, step] = None if report.is_over else report.current
