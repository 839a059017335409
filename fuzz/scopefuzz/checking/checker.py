"""Takes programs through a pipeline, for campaigns, `check`, reduction and replay.

A pipeline is run one step at a time, each on a whole batch and each judged by every oracle. So the
first pass whose input is good and whose output is bad is known at once, with the IR just before it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from scopecheck.evidence import Doubt, Evidence, Gap, Inconclusive, NativeRuns, Outcome, Status
from scopecheck.fortran import listing
from scopecheck.ir import Module, print_module
from scopecheck.oracles.execution import counted, is_unsupported, is_wrong
from scopefuzz.catalogue import fir
from scopefuzz.catalogue.catalogue import is_built_in
from scopefuzz.catalogue.steps import (
    TRANSLATE,
    FlangRun,
    Pass,
    Pipeline,
    Step,
    passes_of,
)
from scopefuzz.checking import linking
from scopefuzz.checking.apply import apply_step, apply_translation, by_output
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.effort import SCREENING, Effort
from scopefuzz.checking.judge import Judgement, judge_step
from scopefuzz.checking.report import Report, StepResult
from scopefuzz.checking.running import Runs
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.translation import (
    Runner,
    Translated,
    with_native_runs,
    with_runs,
    with_runs_on_threads,
)
from scopefuzz.errors import ENVIRONMENT_ERRORS, Incident, InternalError
from scopefuzz.targets import Target

T = TypeVar("T")
UNKNOWN_PASS = Pass("unknown")
"""The placeholder step for `Checker.compare`, where the user supplies a pass's output."""


@dataclass(frozen=True)
class Checker:
    """Runs pipelines on one target, and judges each step's output with the oracles."""

    target: Target
    effort: Effort = SCREENING
    keeps_going: bool = False
    """Whether an internal error ends only that program's check, and does not raise InternalError.
    """

    def check(self, subjects: Sequence[Subject], pipeline: Pipeline) -> list[Report]:
        """Take a batch of programs through the pipeline, and return a report for each."""
        reports = self._through(subjects, pipeline)
        if self.effort.native and not any(step.gives_llvm for step in pipeline):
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
        """Check one program with each pipeline, and return a report for each pipeline.

        The passes first run one by one. If all are clean they also run together in one process,
        since a pass can leave state in memory that harms the next.
        """
        pairs = [(self._through([subject], pipeline)[0], pipeline) for pipeline in pipelines]
        in_mlir = (r for r, pipeline in pairs if not pipeline[-1].gives_llvm)
        if self.effort.native:
            self.run_natively(list({r.current: r for r in in_mlir if not r.is_over}.values()))
        for report, pipeline in pairs:
            passes = passes_of(pipeline)
            if not report.failures and len(passes) > 1 and report.completed:
                report.failures += self.check([subject], (Pass.together(passes),))[0].failures
        return [report for report, _ in pairs]

    def compare(self, subject: Subject, after: Outcome) -> Report:
        """Judge `after` as the output of an unknown pass on `subject`, and return the report.

        That pass may know dialects which the target lacks, so only ops of the `test` dialect are
        taken for calls of external functions.
        """
        subject.opaque_ops = {name for name in subject.opaque_ops if name.startswith("test.")}
        (report,) = self.start([subject])
        with self._guarding(report, UNKNOWN_PASS):
            self._finish_pass(
                report,
                UNKNOWN_PASS,
                Evidence(subject.module, after, assumes=self.target.catalogue.assumed),
            )
        self.run_natively([report])
        return report

    def start(self, subjects: Sequence[Subject]) -> list[Report]:
        """Return a new report for each subject, ready for `advance`."""
        for subject in subjects:
            if (names := self.target.unregistered(subject.opaque_ops)) != subject.unregistered:
                subject.call_with(names)
        return [Report(subject, subject.behaviour(subject.module)) for subject in subjects]

    def advance(self, reports: Sequence[Report], step: Step) -> None:
        """Run one step on each report's current program, and add the verdicts to the report."""
        going = [report for report in reports if not report.is_over]
        if step.gives_llvm:
            listings = [report for report in going if listing.is_listing(report.current.module)]
            for report in listings:
                with self._guarding(report, step):
                    self._link(report, step)
            self._translate([report for report in going if report not in listings], step)
            return

        def applied(some: Sequence[Report]) -> list[Evidence]:
            return apply_step(self.target, step, [r.current.module for r in some], self.effort)

        for report, evidence in self._on_batch(going, step, applied):
            with self._guarding(report, step):
                self._finish_pass(report, step, evidence)

    def run_natively(self, reports: Sequence[Report]) -> None:
        """Compile each report's current program and run it on real threads, as an extra check.

        This is for pipelines that do not end in `translate`. So only the results of the runs are
        judged, and not the LLVM IR itself.
        """
        fresh = [r for r in reports if not (r.is_over or r.current in r.subject.ran_natively)]
        fresh = [report for report in fresh if not fir.is_in(report.current.module)]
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
                with self._guarding(report, TRANSLATE):
                    self._finish_translation(report, [runs_alone], is_extra=True)

    def native_witness(
        self, subject: Subject, before: Behaviour, output: Module
    ) -> NativeRuns | None:
        """Return the runs on real threads of `output`, which the interpreter has found wrong.

        The result is None if the output cannot be compiled.
        """
        if not self.target.offers(TRANSLATE):
            return None
        (evidence,) = apply_translation(self.target, [output], self._once)
        programs = [Translated(evidence, subject, before)] if evidence else []
        return next((e.native for e in with_native_runs(programs, self.target, self.effort)), None)

    @property
    def _once(self) -> Effort:
        return replace(self.effort, repeats=0, diagnose=False)

    @contextmanager
    def _guarding(self, report: Report, step: Step) -> Iterator[None]:
        """Record an exception in the `with` block as an internal error, with the step's input."""
        given = report.current.module
        try:
            yield
        except ENVIRONMENT_ERRORS:
            raise
        except Exception as error:
            self._give_up(report, error, given, step)

    def _give_up(self, report: Report, error: Exception, given: Module, step: Step) -> None:
        incident = Incident.of(error, print_module(given), step.text)
        if not self.keeps_going:
            raise InternalError(incident) from error
        report.incidents.append(incident)
        report.is_over = True

    def _on_batch(
        self, reports: Sequence[Report], step: Step, stage: Callable[[Sequence[Report]], list[T]]
    ) -> list[tuple[Report, T]]:
        """Pair each report with its result of `stage`, leaving out those with an internal error.

        After an error the stage runs on each program alone, to find the one that caused it. If
        none does, the error was the batch's, and is charged to its first program.
        """
        try:
            return list(zip(reports, stage(reports), strict=True))
        except ENVIRONMENT_ERRORS:
            raise
        except Exception as error:
            singles = [[report] for report in reports] if len(reports) > 1 else []
            done = [pair for one in singles for pair in self._on_batch(one, step, stage)]
            if len(done) == len(singles):
                self._give_up(reports[0], error, reports[0].current.module, step)
            return done

    def _finish_pass(self, report: Report, step: Step, applied: Evidence) -> None:
        before, outcome, subject = report.current, applied.outcome, report.subject
        output = outcome.module if outcome.status is Status.OUTPUT else None
        seen = subject.forms_seen
        after = subject.behaviour(output) if output else None
        is_new = subject.forms_seen > seen
        if outcome.status is Status.REJECTED and not report.steps:
            report.rejection = outcome.diagnostics
        report.steps.append(StepResult(step, outcome.status, after is not before))
        report.repeats = max(report.repeats, len(applied.repeats))
        report.current, report.is_over = after or before, after is None
        if after is not before or applied.repeats or applied.missing_anchor:
            gathered = (
                self._gathered(step, evidence, subject, before) for evidence in by_output(applied)
            )
            report.add(judgement := judge_step(step, gathered, before.module))
            report.useful_steps += is_new and judgement.is_whole
            if after and after is not before:
                self._note_if_uncompared(report, step, judgement)

    def _note_if_uncompared(self, report: Report, step: Step, judgement: Judgement) -> None:
        if self.effort.fuel and (judgement.misses_a_function or not judgement.compared):
            report.uncompared.append(step)

    def _gathered(
        self, step: Step, evidence: Evidence, subject: Subject, before: Behaviour
    ) -> Evidence:
        output = evidence.outcome.module if evidence.outcome.status is Status.OUTPUT else None
        after = subject.behaviour(output) if output else before
        if after is before or not self.effort.fuel:
            return evidence
        if subject.loses_a_call(before.module, after.module) and not is_built_in(step):
            return replace(evidence, not_executed=[Gap(Doubt.CALL_REWRITTEN)])
        evidence = Runs(self.target, self.effort).added_to(evidence, step, subject, before, after)
        wrong = (e for e in evidence.executions if not (e.is_of_kernel or e.conditions))
        if self.effort.careful and self.effort.native and any(map(is_wrong, wrong)):
            return replace(evidence, native=self.native_witness(subject, before, after.module))
        return evidence

    def _link(self, report: Report, step: Step) -> None:
        program = report.current.module
        assert isinstance(step, FlangRun)
        evidence = linking.evidence_of(self.target, step, program, self.effort)
        status = evidence.outcome.status
        report.steps.append(StepResult(step, status, True))
        report.rejection = evidence.outcome.diagnostics if status is Status.REJECTED else ""
        report.is_over, report.ran_natively = status is not Status.OUTPUT, bool(evidence.linked)
        report.add(judgement := judge_step(step, [evidence], program))
        report.useful_steps += judgement.is_whole
        if evidence.linked and evidence.linked.model.is_skimmed:
            report.remarks.append("races were sought only in the first iterations of long loops")
        if status is Status.OUTPUT:
            self._note_if_uncompared(report, step, judgement)

    def _translate(self, reports: Sequence[Report], step: Step) -> None:
        for report, outputs in self._translated(reports, self.effort, with_runs, step):
            with self._guarding(report, step):
                if outputs:
                    report.steps.append(StepResult(step, outputs[0].outcome.status, True))
                    report.repeats = max(report.repeats, len(outputs[0].repeats))
                    doubts = len(report.inconclusive)
                    self._finish_translation(report, outputs, step)
                    was_run = any(execution.actual for execution in counted(outputs[0]))
                    report.useful_steps += was_run and len(report.inconclusive) == doubts
                elif not self._blame_lowering(report):
                    report.inconclusive.append(Inconclusive("execution", Gap(Doubt.NOT_LOWERED)))

    def _translated(
        self, reports: Sequence[Report], effort: Effort, run: Runner, step: Step = TRANSLATE
    ) -> list[tuple[Report, list[Evidence]]]:
        """Translate each program to LLVM IR, and return its report with the evidence to judge.

        There is one piece of evidence for each distinct output, and none if the program cannot be
        lowered. `run` executes the LLVM IR and adds those runs to the evidence.
        """

        def translated(some: Sequence[Report]) -> list[list[Evidence]]:
            applied = apply_translation(self.target, [r.current.module for r in some], effort, step)
            pairs = [(r, by_output(e) if e else []) for r, e in zip(some, applied, strict=True)]
            programs = [Translated(e, r.subject, r.current) for r, own in pairs for e in own]
            executed = iter(run(programs, self.target, effort))
            return [[next(executed) for _ in outputs] for _, outputs in pairs]

        found = self._on_batch(reports, step, translated)
        for report, outputs in found:
            if outputs:
                report.subject.modules.append(outputs[0].before)
                report.subject.ran_natively.add(report.current)
        return found

    def _finish_translation(
        self,
        report: Report,
        outputs: Sequence[Evidence],
        step: Step = TRANSLATE,
        *,
        is_extra: bool = False,
    ) -> None:
        source, executions = report.current.module, [e for o in outputs for e in counted(o)]
        report.ran_natively = any(execution.threads for execution in executions)
        if outputs[0].outcome.llvm and outputs[0].outcome.llvm.is_for_device:
            report.device_code_ran = any(e.actual and not is_unsupported(e) for e in executions)
        if isinstance(step, FlangRun):
            input = source
        elif any(map(is_wrong, executions)) and self._blame_lowering(report):
            return
        else:
            input = source if self.target.lowering_for(source) else outputs[0].before
        report.add(judgement := judge_step(step, outputs, input), is_extra=is_extra)
        if outputs[0].outcome.status is Status.OUTPUT and not is_extra:
            self._note_if_uncompared(report, step, judgement)

    def _blame_lowering(self, report: Report) -> bool:
        """Check each lowering pass on the report's program, and return whether one of them fails.

        Such a failure is added to the report, so that the translation is not blamed for it.
        """
        if not self.effort.careful:
            return False
        stepwise = Checker(self.target, replace(self.effort, repeats=0, native=False))
        detour = Report(report.subject, report.current)
        for step in self.target.lowering_for(report.current.module):
            stepwise.advance([detour], step)
        report.failures += detour.failures
        return bool(detour.failures)
