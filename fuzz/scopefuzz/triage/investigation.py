"""Turns failing programs into a finding: drops known bugs, then confirms, reduces and records."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from scopecheck.evidence import Kind
from scopecheck.ir import read_module
from scopefuzz.checking.incidents import recording_incidents
from scopefuzz.errors import Incident
from scopefuzz.findings import identity
from scopefuzz.findings.finding import LARGE_REPRODUCER, Finding, FindingStatus, Result
from scopefuzz.findings.hit import Hit, is_separate
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.status import Known
from scopefuzz.triage import blame, builds, recording, reduction
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import (
    again,
    confirm,
    interim_effort,
    is_steady,
    passes_on,
    result_elsewhere,
    with_shorter_schedule,
    with_simpler_step,
)
from scopefuzz.triage.known import Corpus, Filed
from scopefuzz.triage.recognition import Tools, recognize, unreduced_form
from scopefuzz.triage.reproduction import Likeness, Sought
from scopefuzz.triage.sifting import sift


@dataclass(slots=True)
class Triaged:
    """The result of one triage task on a list of failing programs (hits).

    Hits are named by their positions in that list. One that is not named here was not examined.
    """

    explained: dict[int, str] = field(default_factory=dict)
    """For each hit that a stored finding was shown to explain, by position, that finding's id."""
    examined: int | None = None
    """The position of the hit that was run alone."""
    finding: Finding | None = None
    on_baseline: Result | None = None
    """The baseline's result on the examined hit, if that is why it gave no finding."""
    incidents: list[Incident] = field(default_factory=list)


@dataclass(frozen=True)
class Investigation:
    """One triage attempt, with the compilers, known bugs and time that it may use."""

    tools: Tools
    known: Known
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
        filed: dict[int, Filed] = {}
        with recording_incidents(result.incidents, hits[0].text, hits[0].step):
            left, filed = self._sift(hits)
        if not left:
            return result
        result.examined, hit = next(iter(left.items()))
        with recording_incidents(result.incidents, hit.text, hit.step):
            known = filed.get(result.examined)
            found = self._record(hit, known.case, self.known.causes) if known else None
            found = found or self._examine(hit)
            if isinstance(found, str):
                result.explained[result.examined] = found
            elif found:
                result.finding, found.origin = found, hit.origin
                found.reduction_s = round(time.monotonic() - began, 1)
        return result

    def _sift(self, hits: Sequence[Hit]) -> tuple[dict[int, Hit], dict[int, Filed]]:
        """Note the hits that stored findings explain, and return the others by position.

        The second result has those that a corpus file explains. A generated one need not be
        reduced, as the file's reproducer will do.
        """
        tools, causes, suspects = self.tools, self.known.that_may_explain(hits[0]), {}
        if not (hits[0].passed_on or tools.baseline):
            corpus = tools.corpus.with_symptom(hits[0].signature)
            suspects = corpus.suspects(hits[0].signature, tools.target, tools.stock)
        stored = set(causes.values())
        further = {name: one.cause for name, one in suspects.items() if one.cause not in stored}
        explained, left = sift(tools.target, hits, {**causes, **further}, tools.stock)
        filed = {}
        for at, name in explained.items():
            id = self.known.filed.get(suspects[name].entry.name) if name in further else name
            if id:
                self.result.explained[at] = id
                continue
            left[at] = hits[at]
            if not hits[at].is_users and suspects[name].case.module.op_count() <= LARGE_REPRODUCER:
                filed[at] = suspects[name]
        return dict(sorted(left.items())), filed

    def _examine(self, hit: Hit) -> Finding | str | None:
        """Return a new finding for a failing program, or the id of a stored one with its cause.

        None means that the program does not fail when run alone, or fails on the baseline too.
        """
        if (confirmed := self._confirm(hit)) is None:
            return None
        # A flaky bug may have let the program pass by luck, so then any known bug may explain it.
        suspect = hit if hit.passed_on and is_steady(confirmed) else replace(hit, passed_on=None)
        reduced, causes = confirmed, self.known.that_may_explain(suspect)
        if self.seconds:
            with recording_incidents(self.result.incidents, hit.text, hit.step):
                reduced = confirmed = reduction.prepared(confirmed)
                nearer = self._nearer_the_cause(hit, confirmed, causes)
                if isinstance(nearer, str):
                    return nearer
                reduced = self._reduce(confirmed := nearer)
        elif confirmed.module.op_count() <= LARGE_REPRODUCER:
            # It counts as reduced, so a wrong fold must not be filed under each pass that folds.
            reduced = confirmed = with_simpler_step(confirmed)
        if self.result.on_baseline:
            return None
        found = None if reduced is confirmed else self._record(suspect, reduced, causes)
        if not found and self._baseline_passes(confirmed):
            found = self._record(suspect, confirmed, causes)
        if isinstance(found, Finding) and hit.passed_on and not (found.same_as or found.known_as):
            found.status, found.passed_on = FindingStatus.REGRESSED, hit.passed_on
        return found

    def _confirm(self, hit: Hit) -> Case | None:
        signature, target = hit.signature, self.tools.target
        sought = Sought.like(signature, hit.oracle)
        if not is_separate(signature.kind, hit.oracle):
            sought = sought.loosened(Likeness.FAILURE)
        effort = interim_effort(signature.kind, flaky=bool(hit.passed_on))
        case = confirm(target, read_module(hit.text), (hit.step,), sought, effort, hit.inputs)
        # The search has run the baseline once. A wrong result is seldom flaky, so the many runs
        # that show that it is not are left for the reduced program.
        is_wrong = signature.kind is Kind.WRONG_CODE and not hit.passed_on
        is_left = self.seconds and (is_wrong or hit.is_masked)
        if case and not (is_left or self._baseline_passes(case)):
            return None
        is_vague = signature.kind is Kind.CRASH and not identity.is_distinctive(signature)
        return case and replace(case, moves=is_vague)

    def _baseline_passes(self, case: Case) -> bool:
        """Whether the baseline passes the case, if there is one. If not, its result is noted."""
        baseline = self.tools.baseline
        if baseline and (result := result_elsewhere(case, baseline)) is not Result.PASSES:
            self.result.on_baseline = result
        return self.result.on_baseline is None

    def _nearer_the_cause(self, hit: Hit, found: Case, causes: Mapping[str, Cause]) -> Case | str:
        """Return the case with its program advanced to just before the rewrite at fault.

        A schedule is first cut down to the step at fault. If that shows the cause to be a stored
        finding's, return that finding's id instead.
        """
        tools, shorter = self.tools, with_shorter_schedule(found)
        if shorter and (not tools.baseline or passes_on(tools.baseline, shorter)):
            found = shorter
        now = found.as_hit(hit.inputs)
        if identity.look_of(now.signature) != identity.look_of(hit.signature):
            for id in sift(tools.target, [now], causes, tools.stock).explained.values():
                return id
        if not (rewrite := blame.rewrite_at_fault(found)):
            return found
        cause = replace(blame.cause_of(found, rewrite, tools.stock), is_reduced=False)
        for id, other in causes.items():
            if other.is_reduced and identity.share_a_key(cause, other):
                return id
        nearer = again(found, rewrite.before, found.pipeline, found.inputs)
        is_new = nearer and (not tools.baseline or passes_on(tools.baseline, nearer))
        return nearer if nearer and is_new else found

    def _reduce(self, confirmed: Case) -> Case:
        """Return the reduced case, which a build that passes the whole case must still pass.

        Otherwise reduction could slip to an old bug. That build is asked only about the result. If
        it fails there, reduction is repeated with that build checking every candidate. A baseline
        that passes neither program is noted.
        """
        tools = self.tools
        good = tools.baseline or (tools.stock if passes_on(tools.stock, confirmed) else None)
        reduced = reduction.reduce(confirmed, seconds=self.seconds)
        if good is None or (result := result_elsewhere(reduced, good)) is Result.PASSES:
            return reduced
        if tools.baseline and not passes_on(good, confirmed):
            self.result.on_baseline = result
            return confirmed
        reduced = reduction.reduce(confirmed, seconds=self.seconds, baseline=good)
        return reduced if passes_on(good, reduced) else confirmed

    def _record(self, hit: Hit, case: Case, causes: Mapping[str, Cause]) -> Finding | str | None:
        """Return the finding for a case, or the id of a stored one that it would add nothing to.

        None means that it no longer fails in a new process. If the corpus already has the bug, the
        costly checks, such as a run on LLVM's main, are skipped.
        """
        tools, cause = self.tools, blame.find_cause(case, self.tools.stock)
        corpus = Corpus() if hit.passed_on else tools.corpus
        made_here = self.known.made_here
        ids, entry = recognize(replace(tools, corpus=corpus), case, cause, causes, made_here)
        for id in ids:
            is_covered = causes[id].trigger <= cause.trigger or identity.share_a_key(
                causes[id], cause
            )
            is_as_simple = (
                causes[id].is_reduced and is_covered and not cause.trigger < causes[id].trigger
            )
            if is_as_simple and causes[id].signature == cause.signature:
                return id
        is_old = entry and entry.record.on_main and not entry.is_back(case.signature, tools.target)
        finding = recording.as_finding(case, cause, memcheck=self.memcheck, quickly=bool(is_old))
        if finding is None:
            return None
        if entry:
            entry.mark(finding, tools.target)
        large = {} if hit.passed_on else self.known.unreduced
        finding.same_as = ids[0] if ids else unreduced_form(tools, cause, large)
        if tools.main and not (is_old or finding.is_large):
            with recording_incidents(self.result.incidents, case.module, case.failure.step):
                finding.on_main = builds.recheck(tools.main, finding, quickly=True).result.value
        return finding
