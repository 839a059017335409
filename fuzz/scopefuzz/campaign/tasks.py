"""The tasks that a worker runs: search a batch, triage failures, and try stored programs again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from scopecheck.ir import print_module
from scopefuzz.campaign.search import BatchResult, search
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.sample import Passed
from scopefuzz.findings.status import Known, Rechecked
from scopefuzz.sources.source import Batch, Programs
from scopefuzz.triage import blame, builds
from scopefuzz.triage.case import Case
from scopefuzz.triage.investigation import Investigation, Triaged
from scopefuzz.triage.recognition import Tools
from scopefuzz.triage.regressions import Rerun, rerun
from scopefuzz.triage.reproduction import Sought, shown_in
from scopefuzz.triage.sifting import passing


@dataclass(frozen=True)
class SearchTask:
    """The task of checking one batch of programs."""

    batch: Batch
    programs: Programs
    bars: Mapping[str, float]
    """For each pass, the rank below which a program that passes goes into the folder's sample."""

    def run(self, tools: Tools) -> BatchResult:
        result = search(tools.target, self.batch, self.programs, tools.baseline, self.bars)
        for at in passing(tools.stock, dict(enumerate(result.hits))) if tools.stock else ():
            result.hits[at] = replace(result.hits[at], is_local=True)
        return result


@dataclass(frozen=True)
class TriageTask:
    """The task of turning failing programs with one symptom into a reduced finding.

    The programs are examined from the smallest up, until one is not explained by a stored finding.
    """

    hits: Sequence[Hit]
    known: Known
    reduction_seconds: float
    memcheck: bool

    def run(self, tools: Tools) -> Triaged:
        return Investigation(tools, self.known, self.reduction_seconds, self.memcheck).run(
            self.hits
        )


@dataclass(frozen=True)
class RecheckTask:
    """The task of running a stored finding's reproducer on the campaign's toolchain."""

    finding: Finding

    def run(self, tools: Tools) -> Rechecked:
        result, report = builds.recheck(tools.target, self.finding)
        generic = print_module(report.subject.module) if report else ""
        if not (report and (shown := shown_in(report, Sought.of_finding(self.finding)))):
            return Rechecked(result, generic=generic)
        failure, violation = shown
        target = tools.target.admitting([failure.input])
        case = Case(target, failure.input, (failure.step,), failure, violation)
        return Rechecked(result, case.signature, blame.find_cause(case, tools.stock), generic)


@dataclass(frozen=True)
class RerunTask:
    """The task of running programs that an earlier toolchain passed, all with one step."""

    programs: Sequence[Passed]

    def run(self, tools: Tools) -> Rerun:
        return rerun(tools.target, self.programs)
