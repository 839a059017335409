"""A worker's other jobs: turn hits into a finding, and try an old finding on a new toolchain."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from scopecheck import process
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import print_module, read_module
from scopefuzz.campaign.records import Hit, Rechecked, Triaged
from scopefuzz.campaign.sifting import sift
from scopefuzz.catalogue.own import OwnPass, register
from scopefuzz.checking.subject import Subject
from scopefuzz.findings import identity
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import gives_llvm
from scopefuzz.triage import blame, builds, case, recording, reduction
from scopefuzz.triage.builds import Result
from scopefuzz.triage.case import Case
from scopefuzz.triage.known import Corpus


@dataclass(frozen=True)
class Triager:
    target: Target
    baseline: Target | None = None
    corpus: Corpus = field(default_factory=Corpus)
    passes: Mapping[str, OwnPass] = field(default_factory=dict)
    main: Target | None = None

    def triage(
        self, hits: Sequence[Hit], causes: Mapping[str, Cause], seconds: float, memcheck: bool
    ) -> Triaged:
        """Set aside the hits of known `causes`, and reduce the first of the rest for `seconds`."""
        start, began = process.cpu_seconds_used(), time.monotonic()
        register(self.passes)
        for hit in (hit for hit in hits if "file" in hit.origin):
            self.target.unregistered(Subject(read_module(hit.text), ()).opaque_ops)
        result = Triaged(*sift(self.target, hits, causes))
        if result.left:
            result.hit = hit = result.left.pop(0)
            filed = (
                None if self.baseline else self.corpus.reproducer_for(hit.signature, self.target)
            )
            confirmed = filed or self._confirm(hit)
            if filed:
                seconds = 0
            elif confirmed and hit.is_counted:
                confirmed = reduction.prepared(confirmed)
            elif confirmed and seconds:
                confirmed, known = self._nearer_the_cause(hit, confirmed, causes)
                if known:
                    result.explained.append((hit, known))
                    result.hit = confirmed = None
            if confirmed:
                self._record(result, hit, confirmed, causes, seconds, memcheck)
            if result.finding:
                result.finding.reduction_s = round(time.monotonic() - began, 1)
        result.cpu_seconds = process.cpu_seconds_used() - start
        return result

    def recheck(self, finding: Finding) -> Rechecked:
        start = process.cpu_seconds_used()
        recheck, cause = builds.recheck(self.target, finding), None
        if recheck.result is Result.FAILS and (recheck.signature or not finding.cause):
            failure, violation = recheck.shown[0]
            shown = Case(self.target, failure.input, (failure.step,), failure, violation)
            cause = blame.find_cause(shown)
        return Rechecked(recheck._replace(shown=()), cause, process.cpu_seconds_used() - start)

    def _confirm(self, hit: Hit) -> Case | None:
        signature, module = hit.signature, read_module(hit.text)

        def wanted(violation: Violation) -> bool:
            if signature.kind is Kind.HAZARD or hit.oracle in ("address-space", "alloca-scope"):
                return str(violation.symptom) == signature.text
            return violation.kind is not Kind.HAZARD and violation.oracle != "address-space"

        # Of a pass's outputs, only some may be wrong.
        may_vary = builds.may_come_and_go(signature.kind, hit.oracle) or (
            signature.kind is Kind.WRONG_CODE and not gives_llvm(hit.step)
        )
        confirmed = case.confirm_quickly(
            self.target,
            module,
            (hit.step,),
            wanted,
            signature.kind,
            may_vary=may_vary,
            inputs=hit.inputs,
        )
        if confirmed is None or not case.is_new(confirmed, self.baseline):
            return None
        is_vague = signature.kind is Kind.CRASH and not identity.names_a_bug(signature)
        return replace(confirmed, moves=is_vague)

    def _nearer_the_cause(
        self, hit: Hit, found: Case, causes: Mapping[str, Cause]
    ) -> tuple[Case, str]:
        """From the rewrite at fault on, if there is one, with the id of any finding that has it."""
        found = reduction.prepared(found)
        now = _moved(hit, found)
        if found.moves and found.violation.kind is Kind.INVALID_IR:
            now = replace(
                now, signature=Signature(now.signature.pass_name, Kind.CRASH, "crash", False)
            )
        if identity.symptom_of(now.signature) != identity.symptom_of(hit.signature):
            named = (
                i for i, c in causes.items() if identity.share_a_name(c.signature, now.signature)
            )
            explained = (id for _, id in sift(self.target, [now], causes, also=found.signature)[0])
            if known := next(chain(named, explained), ""):
                return found, known
        rewrite = None if identity.names_a_bug(found.signature) else blame.rewrite_at_fault(found)
        if rewrite is None:
            return found, ""
        cause = replace(blame.cause_of(found, rewrite), is_reduced=False)
        reduced = {id: other for id, other in causes.items() if other.is_reduced}
        if same := identity.same_bug(cause, list(reduced.values())):
            return found, list(reduced)[same[0]]
        nearer = case.again(found, rewrite.before, found.pipeline, found.inputs)
        return nearer if nearer and case.is_new(nearer, self.baseline) else found, ""

    def _record(
        self,
        result: Triaged,
        hit: Hit,
        confirmed: Case,
        causes: Mapping[str, Cause],
        seconds: float,
        memcheck: bool,
    ) -> None:
        reduced = self._reduce(confirmed, seconds) if seconds else confirmed
        if reduced.violation.kind is Kind.HANG:  # To record one takes the longest limit on time.
            small = _moved(hit, reduced)
            for id, cause in causes.items():
                if identity.may_be(cause, small.signature, small.shape):
                    result.explained.append((hit, id))
                    result.hit = None
                    return
        finding = recording.as_finding(reduced, memcheck=memcheck)
        if finding is None and reduced is not confirmed:
            reduced, finding = confirmed, recording.as_finding(confirmed)
        if finding is None:
            return
        result.finding, finding.origin = finding, hit.origin
        self.corpus.recognize(finding, self.target)
        if self.main and not finding.is_large:
            finding.on_main = builds.recheck(self.main, finding, quickly=True).result.value
        if finding.is_large and finding.ops < hit.ops and len(reduced.pipeline) == 1:
            result.left.append(replace(_moved(hit, reduced), is_counted=True))

    def _reduce(self, confirmed: Case, seconds: float) -> Case:
        """Asking the baseline at every step is slow, and needed only if the search slips."""
        for baseline in dict.fromkeys((None, self.baseline)):
            reduced = reduction.reduce(confirmed, seconds=seconds, baseline=baseline)
            if case.is_new(reduced, self.baseline):
                return reduced
        return confirmed


def _moved(hit: Hit, now: Case) -> Hit:
    """The hit as far as triage has taken it."""
    return replace(
        hit,
        signature=now.signature,
        step=now.failure.step,
        text=print_module(now.module),
        ops=now.module.op_count(),
        shape=shape_of(now.module),
        inputs=(*now.inputs, *hit.inputs),
    )
