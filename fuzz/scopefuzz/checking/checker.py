"""Takes programs through a pipeline, for campaigns, `check`, reduction and replay.

A pipeline is run one step at a time, each on a whole batch and each judged by every oracle. So the
first pass whose input is good and whose output is bad is known at once, with the IR just before it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from scopecheck.evidence import Doubt, Evidence, Gap, Inconclusive, NativeRuns, Outcome, Status
from scopecheck.ir import Module
from scopecheck.oracles.execution import counted, is_unsupported, is_wrong
from scopefuzz.catalogue.passes import is_catalogued
from scopefuzz.checking.apply import apply_step, apply_translation, by_output, lowered_pair
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.effort import SCREENING, Effort
from scopefuzz.checking.execute import with_interpreted_runs
from scopefuzz.checking.judge import Failure, Judgement, judge_step
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.translation import (
    Runner,
    Translated,
    with_native_runs,
    with_runs,
    with_runs_on_threads,
)
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, gives_llvm, is_flang, pass_name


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
    notes: list[Inconclusive] = field(default_factory=list)
    """Gaps in the native run that follows a pipeline without `translate`. No step is in doubt."""
    steps: list[tuple[str, Status, bool]] = field(default_factory=list)
    """Each with its status and whether it changed the program."""
    rejection: str = ""
    """The diagnostics, if the target did not take the program at all."""
    ran_natively: bool = False
    device_code_ran: bool | None = None
    """None unless it was translated for a device."""
    compared: bool = False
    """Some run of an output was set beside one of its input."""
    repeats: int = 0
    """The most further runs that a step had."""
    useful_steps: int = 0
    """Those that gave a program not seen before, on which every oracle gave a verdict."""

    @property
    def completed(self) -> bool:
        """Whether every step that was tried gave output."""
        return bool(self.steps) and all(status is Status.OUTPUT for _, status, _ in self.steps)

    def add(self, judgement: Judgement, *, is_extra: bool = False) -> None:
        (self.notes if is_extra else self.inconclusive).extend(judgement.inconclusive)
        self.compared |= judgement.compared and not is_extra
        if failure := judgement.failure:
            self.failures.append(failure)
            self.is_over |= failure.ends_the_check

    def note(self, doubt: Doubt) -> None:
        self.notes.append(Inconclusive("execution", Gap(doubt)))


@dataclass(frozen=True)
class Checker:
    target: Target
    effort: Effort = SCREENING

    def check(self, subjects: Sequence[Subject], pipeline: Pipeline) -> list[Report]:
        reports = self._through(subjects, pipeline)
        if self.effort.native and not any(map(gives_llvm, pipeline)):
            self.run_natively(reports)
        return reports

    def _through(self, subjects: Sequence[Subject], pipeline: Pipeline) -> list[Report]:
        reports = self.start(subjects)
        for step in pipeline:
            self.advance(reports, step)
        return reports

    def check_alone(self, subject: Subject, pipeline: Pipeline) -> Report:
        return self.check_each(subject, [pipeline])[0]

    def check_each(self, subject: Subject, pipelines: Sequence[Pipeline]) -> list[Report]:
        """Step by step, and then in one process, where a pass can leave traces for the next."""
        pairs = [(self._through([subject], pipeline)[0], pipeline) for pipeline in pipelines]
        in_mlir = (r for r, pipeline in pairs if not any(map(gives_llvm, pipeline)))
        if self.effort.native:
            self.run_natively(list({r.current: r for r in in_mlir if not r.is_over}.values()))
        for report, pipeline in pairs:
            passes = tuple(step for step in pipeline if not gives_llvm(step))
            if not report.failures and len(passes) > 1 and report.completed:
                report.failures += self.check([subject], (",".join(passes),))[0].failures
        return [report for report, _ in pairs]

    def compare(self, subject: Subject, after: Outcome, label: str) -> Report:
        """Judge a pair that some other compiler made. It may know ops that the target does not."""
        subject.opaque_ops = {name for name in subject.opaque_ops if name.startswith("test.")}
        (report,) = self.start([subject])
        self._finish_pass(report, label, Evidence(subject.module, after))
        self.run_natively([report])
        return report

    def start(self, subjects: Sequence[Subject]) -> list[Report]:
        for subject in subjects:
            if (names := self.target.unregistered(subject.opaque_ops)) != subject.unregistered:
                subject.call_with(names)
        return [Report(subject, subject.behaviour(subject.module)) for subject in subjects]

    def advance(self, reports: Sequence[Report], step: str) -> None:
        going = [report for report in reports if not report.is_over]
        if gives_llvm(step):
            self._translate(going, step)
            return
        applied = apply_step(self.target, step, [r.current.module for r in going], self.effort)
        for report, evidence in zip(going, applied, strict=True):
            self._finish_pass(report, step, evidence)

    def run_natively(self, reports: Sequence[Report]) -> None:
        """The pipeline has no `translate`, so only what the translated program does is judged."""
        fresh = [r for r in reports if not (r.is_over or r.current in r.subject.ran_natively)]
        if not self.target.offers(TRANSLATE):
            for report in fresh:
                report.note(Doubt.NO_TRANSLATOR)
            return
        for report, outputs in self._translated(fresh, self._once, with_runs_on_threads):
            if not outputs:
                report.note(Doubt.NOT_LOWERED)
            elif outputs[0].outcome.status is not Status.OUTPUT:
                report.note(Doubt.NOT_TRANSLATED)
            else:
                runs_alone = replace(outputs[0], outcome=Outcome(Status.OUTPUT))
                self._finish_translation(report, [runs_alone], is_extra=True)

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

    def _finish_pass(self, report: Report, step: str, applied: Evidence) -> None:
        before, outcome, subject = report.current, applied.outcome, report.subject
        output = outcome.module if outcome.status is Status.OUTPUT else None
        seen = subject.forms_seen
        after = subject.behaviour(output) if output else None
        is_new = subject.forms_seen > seen
        if outcome.status is Status.REJECTED and not report.steps:
            report.rejection = outcome.diagnostics
        report.steps.append((step, outcome.status, after is not before))
        report.repeats = max(report.repeats, len(applied.repeats))
        report.current, report.is_over = after or before, after is None
        if after is not before or applied.repeats or applied.missing_anchor:
            gathered = (
                self._gathered(step, evidence, subject, before) for evidence in by_output(applied)
            )
            report.add(judgement := judge_step(step, gathered, before.module))
            report.useful_steps += is_new and judgement.is_whole

    def _gathered(
        self, step: str, evidence: Evidence, subject: Subject, before: Behaviour
    ) -> Evidence:
        output = evidence.outcome.module if evidence.outcome.status is Status.OUTPUT else None
        after = subject.behaviour(output) if output else before
        if after is before or not self.effort.fuel:
            return evidence
        if subject.loses_a_call(before.module, after.module) and not is_catalogued(pass_name(step)):
            return replace(evidence, not_executed=[Gap(Doubt.CALL_REWRITTEN)])
        evidence = with_interpreted_runs(evidence, subject, before, after, self.effort)
        if evidence.executions and all(map(is_unsupported, evidence.executions)):
            return self._after_lowering(step, evidence, subject)
        if self.effort.careful and self.effort.native and any(map(is_wrong, evidence.executions)):
            return replace(evidence, native=self.native_witness(subject, before, after.module))
        return evidence

    def _after_lowering(self, step: str, evidence: Evidence, subject: Subject) -> Evidence:
        """For ops with no meaning: run both sides as the target's own passes lower them."""
        steps, pair = lowered_pair(self.target, step, evidence)
        if not pair:
            return evidence
        subject.modules += pair
        before, after = map(Behaviour, pair)
        ran = with_interpreted_runs(evidence, subject, before, after, self.effort)
        return (
            evidence if all(map(is_unsupported, ran.executions)) else replace(ran, lowered_by=steps)
        )

    def _translate(self, reports: Sequence[Report], step: str) -> None:
        for report, outputs in self._translated(reports, self.effort, with_runs, step):
            if outputs:
                report.steps.append((step, outputs[0].outcome.status, True))
                report.repeats = max(report.repeats, len(outputs[0].repeats))
                doubts = len(report.inconclusive)
                self._finish_translation(report, outputs, step)
                was_run = any(execution.actual for execution in counted(outputs[0]))
                report.useful_steps += was_run and len(report.inconclusive) == doubts
            elif not self._blame_lowering(report):
                report.inconclusive.append(Inconclusive("execution", Gap(Doubt.NOT_LOWERED)))

    def _translated(
        self, reports: Sequence[Report], effort: Effort, run: Runner, step: str = TRANSLATE
    ) -> Iterator[tuple[Report, list[Evidence]]]:
        """Each distinct output with its runs. None for a program that cannot be lowered."""
        applied = apply_translation(self.target, [r.current.module for r in reports], effort, step)
        pairs = [(r, by_output(e) if e else []) for r, e in zip(reports, applied, strict=True)]
        programs = [Translated(e, r.subject, r.current) for r, outputs in pairs for e in outputs]
        gathered = iter(run(programs, self.target, effort))
        for report, outputs in pairs:
            if outputs:
                report.subject.modules.append(outputs[0].before)
                report.subject.ran_natively.add(report.current)
            yield report, [next(gathered) for _ in outputs]

    def _finish_translation(
        self,
        report: Report,
        outputs: Sequence[Evidence],
        step: str = TRANSLATE,
        *,
        is_extra: bool = False,
    ) -> None:
        source, executions = report.current.module, [e for o in outputs for e in counted(o)]
        report.ran_natively = any(execution.threads for execution in executions)
        if outputs[0].outcome.llvm and outputs[0].outcome.llvm.is_for_device:
            report.device_code_ran = any(e.actual and not is_unsupported(e) for e in executions)
        if is_flang(step):
            report.add(judge_step(step, outputs, source))
        elif not (any(map(is_wrong, executions)) and self._blame_lowering(report)):
            input = source if self.target.lowering_for(source) else outputs[0].before
            report.add(judge_step(TRANSLATE, outputs, input), is_extra=is_extra)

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
