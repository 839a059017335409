"""A worker's other jobs: turn a hit into a finding, and try an old finding on a new toolchain."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace

from scopecheck import process
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import print_module, read_module
from scopefuzz.campaign.records import LARGE_REPRODUCER, Hit, Triaged
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.shape import connections_of
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE
from scopefuzz.triage import bisection, case, recording
from scopefuzz.triage.bisection import Recheck
from scopefuzz.triage.corpus import Corpus


@dataclass(frozen=True)
class Triager:
    target: Target
    baseline: Target | None = None
    corpus: Corpus = field(default_factory=Corpus)

    def triage(self, hit: Hit, seconds: float, memcheck: bool) -> Triaged:
        """Confirm alone, and reduce for at most `seconds`."""
        start, began = process.cpu_seconds_used(), time.monotonic()
        confirmed = self._confirm(hit)
        finding, connections, rest = None, frozenset[str](), None
        if confirmed:
            reduced = self._reduce(confirmed, seconds) if seconds else confirmed
            reduction_seconds = round(time.monotonic() - began, 1)
            finding = recording.as_finding(reduced, memcheck=memcheck)
            if finding is None and reduced is not confirmed:
                reduced, finding = confirmed, recording.as_finding(confirmed)
            if finding:
                finding.origin, finding.reduction_s = hit.origin, reduction_seconds
                self.corpus.recognize(finding, self.target)
            # Of a program that was not reduced, no connection is known to matter.
            if seconds:
                connections = connections_of(reduced.module) & hit.connections
            if finding and LARGE_REPRODUCER < finding.ops < hit.ops and len(reduced.pipeline) == 1:
                text = print_module(reduced.module)
                rest = replace(hit, step=reduced.pipeline[0], text=text, ops=finding.ops)
        return Triaged(hit, finding, connections, process.cpu_seconds_used() - start, rest)

    def recheck(self, finding: Finding) -> tuple[Recheck, float]:
        """With the CPU seconds that it took."""
        start = process.cpu_seconds_used()
        return bisection.recheck(self.target, finding), process.cpu_seconds_used() - start

    def _reduce(self, confirmed: case.Case, seconds: float) -> case.Case:
        """Asking the baseline at every step is slow, and needed only if the search slips."""
        for baseline in dict.fromkeys((None, self.baseline)):
            reduced = case.reduce(confirmed, seconds=seconds, baseline=baseline)
            if case.is_new(reduced, self.baseline):
                return reduced
        return confirmed

    def _confirm(self, hit: Hit) -> case.Case | None:
        signature, module = hit.signature, read_module(hit.text)
        comes_and_goes = bisection.may_come_and_go(signature.kind, hit.oracle)
        effort = case.interim_effort(signature.kind, comes_and_goes=comes_and_goes)

        def wanted(violation: Violation) -> bool:
            if signature.kind is Kind.HAZARD or hit.oracle in ("address-space", "alloca-scope"):
                return str(violation.symptom) == signature.text
            return violation.kind is not Kind.HAZARD and violation.oracle != "address-space"

        confirmed = case.confirm(self.target, module, (hit.step,), wanted, effort)
        if confirmed is None and signature.kind is Kind.WRONG_CODE and hit.step != TRANSLATE:
            # Only some of the pass's outputs may be wrong.
            effort = case.interim_effort(signature.kind, comes_and_goes=True)
            confirmed = case.confirm(self.target, module, (hit.step,), wanted, effort)
        return confirmed if confirmed and case.is_new(confirmed, self.baseline) else None
