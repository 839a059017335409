"""Takes programs through a pipeline, for campaigns, `check`, reduction and replay.

A pipeline is run one step at a time, each on a whole batch and each judged by every oracle. So the
first pass whose input is good and whose output is bad is known at once, with the IR just before it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from scopecheck.evidence import Doubt, Evidence, Gap, Inconclusive, NativeRuns, Outcome, Status
from scopecheck.ir import Module
from scopecheck.oracles.execution import counted, disagreement
from scopefuzz.check.apply import apply_step, apply_translation
from scopefuzz.check.behaviour import Behaviour
from scopefuzz.check.effort import SCREENING, Effort
from scopefuzz.check.gather import Translated, with_interpreted_runs, with_native_runs
from scopefuzz.check.judge import Failure, Judgement, judge_step
from scopefuzz.check.subject import Subject
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline


@dataclass(slots=True, eq=False)
class Report:
    """Of one program through one pipeline."""

    subject: Subject
    current: Behaviour
    """The program after the last step that gave a good output."""
    is_over: bool = False
    """A step has given nothing to go on with."""
    failures: list[Failure] = field(default_factory=list)
    inconclusive: list[Inconclusive] = field(default_factory=list)
    steps: list[tuple[str, Status, bool]] = field(default_factory=list)
    """Each with its status and whether it changed the program."""
    rejection: str = ""
    """The diagnostics, if the target did not take the program at all."""
    ran_natively: bool = False

    @property
    def completed(self) -> bool:
        """Whether every step that was tried gave output."""
        return bool(self.steps) and all(status is Status.OUTPUT for _, status, _ in self.steps)

    def add(self, judgement: Judgement) -> None:
        self.inconclusive += judgement.inconclusive
        if failure := judgement.failure:
            self.failures.append(failure)
            self.is_over |= failure.ends_the_check

    def add_doubt(self, doubt: Doubt) -> None:
        self.inconclusive.append(Inconclusive("execution", Gap(doubt)))


@dataclass(frozen=True)
class Checker:
    target: Target
    effort: Effort = SCREENING

    def check(self, subjects: Sequence[Subject], pipeline: Pipeline) -> list[Report]:
        reports = self.start(subjects)
        for step in pipeline:
            self.advance(reports, step)
        if self.effort.native and TRANSLATE not in pipeline:
            self.run_natively(reports)
        return reports

    def check_alone(self, subject: Subject, pipeline: Pipeline) -> Report:
        """Step by step, and then in one process, where a pass can leave traces for the next."""
        report = self.check([subject], pipeline)[0]
        passes = tuple(step for step in pipeline if step != TRANSLATE)
        if not report.failures and len(passes) > 1 and report.completed:
            report.failures += self.check([subject], (",".join(passes),))[0].failures
        return report

    def compare(self, subject: Subject, after: Outcome, label: str) -> Report:
        """Judge a pair that some other compiler made."""
        (report,) = self.start([subject])
        self._finish_pass(report, label, Evidence(subject.module, after))
        self.run_natively([report])
        return report

    @staticmethod
    def start(subjects: Sequence[Subject]) -> list[Report]:
        return [Report(subject, subject.behaviour(subject.module)) for subject in subjects]

    def advance(self, reports: Sequence[Report], step: str) -> None:
        going = [report for report in reports if not report.is_over]
        if step == TRANSLATE:
            self._translate(going)
            return
        applied = apply_step(self.target, step, [r.current.module for r in going], self.effort)
        for report, evidence in zip(going, applied, strict=True):
            self._finish_pass(report, step, evidence)

    def run_natively(self, reports: Sequence[Report]) -> None:
        """The pipeline has no `translate`, so only what the translated program does is judged."""
        fresh = [r for r in reports if not (r.is_over or r.current in r.subject.ran_natively)]
        if not self.target.offers(TRANSLATE):
            for report in fresh:
                report.add_doubt(Doubt.NO_TRANSLATOR)
            return
        for report, evidence in self._translated(fresh, self._once):
            if evidence is None:
                report.add_doubt(Doubt.NOT_LOWERED)
            elif evidence.outcome.status is not Status.OUTPUT:
                report.add_doubt(Doubt.NOT_TRANSLATED)
            else:
                self._finish_translation(report, replace(evidence, outcome=Outcome(Status.OUTPUT)))

    def native_witness(
        self, subject: Subject, before: Behaviour, output: Module
    ) -> NativeRuns | None:
        """What real threads make of an output that the interpreter has found wrong."""
        if not self.target.offers(TRANSLATE):
            return None
        (evidence,) = apply_translation(self.target, [output], self._once)
        programs = [Translated(evidence, subject, before)] if evidence else []
        return next((e.native for e in with_native_runs(programs, self.target, self.effort)), None)

    @property
    def _once(self) -> Effort:
        return replace(self.effort, repeats=0, diagnose=False)

    def _finish_pass(self, report: Report, step: str, evidence: Evidence) -> None:
        before, outcome, subject = report.current, evidence.outcome, report.subject
        output = outcome.module if outcome.status is Status.OUTPUT else None
        after = subject.behaviour(output) if output else None
        if outcome.status is Status.REJECTED and not report.steps:
            report.rejection = outcome.diagnostics
        report.steps.append((step, outcome.status, after is not before))
        report.current, report.is_over = after or before, after is None
        if after is before and not evidence.repeats:
            return
        if after and after is not before and self.effort.fuel:
            evidence = with_interpreted_runs(evidence, subject, before, after, self.effort)
            wants_witness = self.effort.careful and self.effort.native
            if wants_witness and any(map(disagreement, evidence.executions)):
                witness = self.native_witness(subject, before, after.module)
                evidence = replace(evidence, native=witness)
        report.add(judge_step(step, evidence, before.module))

    def _translate(self, reports: Sequence[Report]) -> None:
        for report, evidence in self._translated(reports, self.effort):
            if evidence:
                report.steps.append((TRANSLATE, evidence.outcome.status, True))
                self._finish_translation(report, evidence)
            elif not self._blame_lowering(report):
                report.add_doubt(Doubt.NOT_LOWERED)

    def _translated(
        self, reports: Sequence[Report], effort: Effort
    ) -> Iterator[tuple[Report, Evidence | None]]:
        """With the native runs. None for a program that cannot be lowered."""
        applied = apply_translation(self.target, [r.current.module for r in reports], effort)
        pairs = list(zip(reports, applied, strict=True))
        programs = [Translated(e, report.subject, report.current) for report, e in pairs if e]
        gathered = iter(with_native_runs(programs, self.target, effort))
        for report, evidence in pairs:
            if evidence:
                report.subject.modules.append(evidence.before)
                report.subject.ran_natively.add(report.current)
            yield report, evidence and next(gathered)

    def _finish_translation(self, report: Report, evidence: Evidence) -> None:
        source, executions = report.current.module, counted(evidence)
        report.ran_natively = bool(executions)
        if not (any(map(disagreement, executions)) and self._blame_lowering(report)):
            input = source if self.target.lowering_for(source) else evidence.before
            report.add(judge_step(TRANSLATE, evidence, input))

    def _blame_lowering(self, report: Report) -> bool:
        """Lower one step at a time, and say whether one of the steps is at fault."""
        if not self.effort.careful:
            return False
        stepwise = Checker(self.target, replace(self.effort, repeats=0, native=False))
        detour = Report(report.subject, report.current)
        for step in self.target.lowering_for(report.current.module):
            stepwise.advance([detour], step)
        report.failures += detour.failures
        return bool(detour.failures)
