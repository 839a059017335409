"""The three tasks that a worker runs: search a batch, triage failures, and recheck a finding."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scopefuzz.campaign.search import BatchResult, search
from scopefuzz.findings.finding import Finding, Result
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.status import Rechecked
from scopefuzz.sources.source import Batch, Programs
from scopefuzz.targets import Target
from scopefuzz.triage import blame, builds
from scopefuzz.triage.case import Case
from scopefuzz.triage.investigation import Investigation, Triaged
from scopefuzz.triage.known import Corpus


@dataclass(frozen=True)
class Tools:
    """The compilers and the corpus that all tasks of a campaign use. A worker is sent them once."""

    target: Target
    baseline: Target | None = None
    main: Target | None = None
    """A build of LLVM's main, on which findings are tried too."""
    corpus: Corpus = field(default_factory=Corpus)


@dataclass(frozen=True)
class SearchTask:
    """The task of checking one batch of programs."""

    batch: Batch
    programs: Programs

    def run(self, tools: Tools) -> BatchResult:
        return search(tools.target, self.batch, self.programs, tools.baseline)


@dataclass(frozen=True)
class TriageTask:
    """The task of turning failing programs with one symptom into a reduced finding.

    The programs are examined from the smallest up, until one is not explained by a stored finding.
    """

    hits: Sequence[Hit]
    causes: Mapping[str, Cause]
    """The causes of the stored findings in the failing pass, by finding id."""
    reduction_seconds: float
    memcheck: bool

    def run(self, tools: Tools) -> Triaged:
        return Investigation(
            tools.target,
            tools.baseline,
            tools.main,
            tools.corpus,
            self.causes,
            self.reduction_seconds,
            self.memcheck,
        ).run(self.hits)


@dataclass(frozen=True)
class RecheckTask:
    """The task of running a stored finding's reproducer on the campaign's toolchain."""

    finding: Finding

    def run(self, tools: Tools) -> Rechecked:
        recheck, cause = builds.recheck(tools.target, self.finding), None
        if recheck.result is Result.FAILS and (recheck.signature or not self.finding.cause):
            failure, violation = recheck.shown[0]
            target = tools.target.admitting([failure.input])
            cause = blame.find_cause(
                Case(target, failure.input, (failure.step,), failure, violation)
            )
        return Rechecked(recheck.result, recheck.signature, cause, recheck.generic)
