"""Turns failing programs into a finding: drops known bugs, then confirms, reduces and records."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from scopecheck.evidence import Kind, Violation
from scopecheck.ir import read_module
from scopecheck.oracles import oracle_named
from scopefuzz.checking.incidents import recording_incidents
from scopefuzz.errors import Incident
from scopefuzz.findings import identity
from scopefuzz.findings.corpus import Record
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.triage import blame, builds, recording, reduction
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import again, confirm_quickly, is_new
from scopefuzz.triage.known import Corpus
from scopefuzz.triage.sifting import sift


@dataclass(slots=True)
class Triaged:
    """The result of one triage task on a list of failing programs (hits).

    Hits are named by their positions in that list. One that is not named here was not examined.
    """

    explained: dict[int, str] = field(default_factory=dict)
    """For each hit that a stored finding was shown to explain, by position, that finding's id."""
    examined: int | None = None
    """The position of the hit that `finding` was made from, or that did not fail when run alone."""
    finding: Finding | None = None
    incidents: list[Incident] = field(default_factory=list)


@dataclass(frozen=True)
class Investigation:
    """One triage attempt, with the compilers, known bugs and time that it may use."""

    target: Target
    baseline: Target | None
    main: Target | None
    """A build of LLVM's main, on which the finding is tried too."""
    corpus: Corpus
    causes: Mapping[str, Cause]
    """The causes of the stored findings, by finding id."""
    seconds: float
    """The time limit for reducing. With zero, the failing program is recorded unreduced."""
    memcheck: bool
    """Whether a crash is run again under valgrind."""
    result: Triaged = field(default_factory=Triaged)

    def run(self, hits: Sequence[Hit]) -> Triaged:
        """Make a finding from the first of the failing programs that no stored finding explains.

        If an optional stage such as reduction has an internal error, the finding is made without
        it.
        """
        result, left, began = self.result, dict(enumerate(hits)), time.monotonic()
        with recording_incidents(result.incidents, hits[0].text, hits[0].step):
            result.explained, left = sift(self.target, hits, self.causes)
        if not left:
            return result
        position, hit = next(iter(left.items()))
        found = None
        with recording_incidents(self.result.incidents, hit.text, hit.step):
            found = self._examine(hit)
        if isinstance(found, str):
            result.explained[position] = found
        else:
            result.examined, result.finding = position, found
        if result.finding:
            result.finding.origin = hit.origin
            result.finding.reduction_s = round(time.monotonic() - began, 1)
        return result

    def _examine(self, hit: Hit) -> Finding | str | None:
        """Return a new finding for a failing program, or the id of a stored one with its cause.

        None means that the program does not fail when run alone, or fails on the baseline too.
        """
        if not self.baseline and (filed := self.corpus.reproducer_for(hit.signature, self.target)):
            return self._record(filed)
        if (confirmed := self._confirm(hit)) is None:
            return None
        reduced = confirmed
        if self.seconds:
            with recording_incidents(self.result.incidents, hit.text, hit.step):
                reduced = confirmed = reduction.prepared(confirmed)
                nearer = self._nearer_the_cause(hit, confirmed)
                if isinstance(nearer, str):
                    return nearer
                reduced = self._reduce(confirmed := nearer)
        if known := self._known_hang(hit, reduced):
            return known
        finding = self._record(reduced)
        return finding if finding or reduced is confirmed else self._record(confirmed)

    def _confirm(self, hit: Hit) -> Case | None:
        signature = hit.signature

        def wanted(violation: Violation) -> bool:
            if is_separate(signature.kind, hit.oracle):
                return violation.symptom.key == signature.text
            return not is_separate(violation.kind, violation.oracle)

        # Of a pass's outputs, only some may be wrong.
        may_vary = builds.may_be_flaky(signature.kind, hit.oracle) or (
            signature.kind is Kind.WRONG_CODE and not hit.step.gives_llvm
        )
        confirmed = confirm_quickly(
            self.target,
            read_module(hit.text),
            (hit.step,),
            wanted,
            signature.kind,
            may_vary=may_vary,
            inputs=hit.inputs,
        )
        if confirmed is None or not is_new(confirmed, self.baseline):
            return None
        is_vague = signature.kind is Kind.CRASH and not identity.names_a_bug(signature)
        return replace(confirmed, moves=is_vague)

    def _nearer_the_cause(self, hit: Hit, found: Case) -> Case | str:
        """Return the case with its program advanced to just before the rewrite at fault.

        If that shows the cause to be a stored finding's, return that finding's id instead.
        """
        now = _as_hit(found, hit)
        if found.moves and found.violation.kind is Kind.INVALID_IR:
            crash = Signature(now.signature.pass_name, Kind.CRASH, "crash", is_specific=False)
            now = replace(now, signature=crash)
        if identity.symptom_of(now.signature) != identity.symptom_of(hit.signature):
            for id, cause in self.causes.items():
                if identity.share_a_name(cause.signature, now.signature):
                    return id
            if explained := sift(self.target, [now], self.causes, found.signature).explained:
                return explained[0]
        if identity.names_a_bug(found.signature) or not (rewrite := blame.rewrite_at_fault(found)):
            return found
        cause = replace(blame.cause_of(found, rewrite), is_reduced=False)
        reduced = {id: other for id, other in self.causes.items() if other.is_reduced}
        if same := identity.same_bug(cause, list(reduced.values())):
            return list(reduced)[same[0]]
        nearer = again(found, rewrite.before, found.pipeline, found.inputs)
        return nearer if nearer and is_new(nearer, self.baseline) else found

    def _reduce(self, confirmed: Case) -> Case:
        """Return the reduced case, which the baseline compiler, if there is one, must still pass.

        The baseline is asked only about the result. If it fails there, reduction is repeated with
        the baseline checking every candidate.
        """
        for baseline in dict.fromkeys((None, self.baseline)):
            reduced = reduction.reduce(confirmed, seconds=self.seconds, baseline=baseline)
            if is_new(reduced, self.baseline):
                return reduced
        return confirmed

    def _known_hang(self, hit: Hit, reduced: Case) -> str:
        """Return the id of a stored hang that matches `reduced`, or "" if there is none.

        This saves recording the hang again, which would wait out the longest time limit.
        """
        if reduced.violation.kind is not Kind.HANG:
            return ""
        small = _as_hit(reduced, hit)
        causes = self.causes.items()
        return next(
            (id for id, c in causes if identity.may_be(c, small.signature, small.shape)), ""
        )

    def _record(self, case: Case) -> Finding | None:
        """Return the finding for a case, or None if it no longer fails in a new process.

        If the corpus already has the bug, the costly checks, such as a run on LLVM's main, are
        skipped.
        """
        if self.corpus.may_have(case.signature, self.target) and (
            quick := recording.as_finding(case, quickly=True)
        ):
            record = self._recognize(quick, case)
            if record and record.on_main and not quick.status.is_news:
                return quick
        if finding := recording.as_finding(case, memcheck=self.memcheck):
            self._recognize(finding, case)
        if finding and self.main and not finding.is_large:
            with recording_incidents(self.result.incidents, case.module, case.failure.step):
                finding.on_main = builds.recheck(self.main, finding, quickly=True).result.value
        return finding

    def _recognize(self, finding: Finding, case: Case) -> Record | None:
        with recording_incidents(self.result.incidents, case.module, case.failure.step):
            return self.corpus.recognize(finding, self.target)
        return None


def is_separate(kind: Kind, oracle: str) -> bool:
    """Whether a violation gets its own finding even when the same output has other violations."""
    return kind is Kind.HAZARD or oracle_named(oracle).locates_faults


def _as_hit(case: Case, hit: Hit) -> Hit:
    """Return `hit` with the program, step and signature that triage has found in `case`."""
    return replace(
        hit.with_module(case.module),
        signature=case.signature,
        step=case.failure.step,
        inputs=(*case.inputs, *hit.inputs),
    )
