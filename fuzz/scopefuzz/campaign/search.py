"""A worker's search task: makes a batch's programs, checks them, and counts the results."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice

import psutil

from scopecheck import process
from scopecheck.engine.inputs.selection import FROM_CONSTANTS
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import Module, print_module
from scopecheck.ir.printer import print_op
from scopefuzz.campaign import own_work, skipping
from scopefuzz.campaign.statistics import Tally
from scopefuzz.catalogue.steps import TRANSLATE, FlangRun, Pass, Pipeline, Step, spell
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.incidents import recording_incidents
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import Incident
from scopefuzz.findings.finding import Result
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.generate.core.features import Profile
from scopefuzz.serial import Json
from scopefuzz.sources.source import (
    Batch,
    Change,
    Feedback,
    Input,
    Programs,
    Skipped,
    Timing,
    Unreadable,
)
from scopefuzz.targets import Target
from scopefuzz.triage.builds import result_on
from scopefuzz.triage.case import execution_of, numbers_for
from scopefuzz.triage.investigation import is_separate

_RUNS_ON_THREADS = 4
"""How often triage repeats a run that failed on real threads, as one run may miss a race."""


@dataclass(slots=True)
class BatchResult:
    tally: Tally = field(default_factory=Tally)
    hits: list[Hit] = field(default_factory=list)
    feedback: Feedback = field(default_factory=Feedback)
    incidents: list[Incident] = field(default_factory=list)
    rejection: tuple[str, str] | None = None
    """One program that the target could not parse or verify, and its error message."""
    resident_bytes: int = 0
    """The worker's memory at the end of the batch."""


def search(
    target: Target, batch: Batch, programs: Programs, baseline: Target | None = None
) -> BatchResult:
    """Check each program of a batch with each of its pipelines."""
    began = process.cpu_seconds_used()
    gc.disable()  # IR is full of cycles and dies all at once, so the collector would waste time.
    try:
        result = _Search(target, batch, programs, baseline).run()
    finally:
        gc.collect(0)
        gc.enable()
    result.tally.patterns = result.feedback.patterns
    result.tally.cpu_seconds = result.feedback.seconds = process.cpu_seconds_used() - began
    if profile := batch.request.profile:
        result.tally.profile_milliseconds[profile] = round(result.tally.cpu_seconds * 1000)
    return result


class _Search:
    def __init__(
        self, target: Target, batch: Batch, programs: Programs, baseline: Target | None
    ) -> None:
        self._batch, self._programs, self._baseline = batch, programs, baseline
        self._result = BatchResult()
        self._inputs = dict(self._load(target))
        modules = (subject.module for subject in self._inputs)
        self._target = target if programs.is_generated else target.admitting(modules)
        self._samples: dict[Step, list[own_work.Sample]] = {}
        self._shortcuts = skipping.Shortcuts()

    def run(self) -> BatchResult:
        result = self._result
        for pipeline in self._batch.pipelines:
            self._run_pipeline(pipeline)
        samples = [sample for some in self._samples.values() for sample in some]
        result.tally.sampled, result.tally.own_work = own_work.measure(self._target, samples)
        result.resident_bytes = psutil.Process().memory_info().rss
        for subject in self._inputs:
            subject.release()
        return result

    def _load(self, target: Target) -> Iterator[tuple[Subject, Input]]:
        batch, result = self._batch, self._result
        for program in self._programs.load(target, batch.request):
            if isinstance(program, Skipped):
                result.tally.skipped[f"{program.place}: {program.reason}"] += 1
                continue
            result.tally.programs += 1
            result.tally.mutants += bool(batch.request.mutated_for)
            if isinstance(program, Unreadable):
                result.tally.rejected += 1
                result.tally.rejected_files[program.reason] += 1
                result.rejection = (program.text, program.reason)
                continue
            program.module.printed = print_op(program.module.op)
            with recording_incidents(result.incidents, program.module):
                yield Subject(program.module, program.input_numbers), program

    def _run_pipeline(self, pipeline: Pipeline) -> None:
        result, tally = self._result, self._result.tally
        effort = self._programs.effort(self._batch, pipeline)
        checker = Checker(self._target, effort, keeps_going=True)
        reports = checker.start(list(self._inputs))
        for step in pipeline:
            self._run_step(checker, reports, step, pipeline)
        if effort.native:
            self._run_natively(checker, reports, pipeline)
        result.incidents += [incident for report in reports for incident in report.incidents]
        checked = [r for r in reports if r.steps or r.inconclusive or r.failures or r.ran_natively]
        # If other pipelines have run all of its steps, it has been tried all the same.
        count = len(checked) or sum(not report.is_over for report in reports)
        tally.pipelines.update(dict.fromkeys({pipeline[0].text, spell(pipeline)}, count))
        origins = {report: self._inputs[report.subject].origin for report in checked}
        tally.count_pairs((report, origins[report].get("features", ())) for report in checked)
        for report, origin in origins.items():
            tally.count_check(report, origin)
            if report.rejection and pipeline == self._batch.pipelines[0]:
                tally.rejected += 1
                tally.rejected_features.update(origin.get("features", ()))
                result.rejection = (print_module(report.subject.module), report.rejection)
            for failure in report.failures:
                with recording_incidents(result.incidents, failure.input, failure.step):
                    steps = [step.text for step in pipeline]
                    self._collect_hits(report.subject, failure, {**origin, "pipeline": steps})

    def _run_step(
        self, checker: Checker, reports: list[Report], step: Step, pipeline: Pipeline
    ) -> None:
        programs, spec = self._programs, self._target.catalogue[step]
        if programs.keeps_to_requirements:
            skipping.leave_out_unfit(reports, spec)
        going = [report for report in reports if not report.is_over]
        if programs.is_generated and len(self._batch.pipelines) > 1:
            going = self._shortcuts.take(going, step, spec)
        given = {report: report.current for report in going}
        with self._timed(step, len(going)):
            checker.advance(going, step)
        self._shortcuts.note(given, step)
        if not isinstance(step, Pass):
            return
        pairs = [(r, before.module, r.current.module) for r, before in given.items()]
        changes = [Change(self._inputs[r.subject], a, b) for r, a, b in pairs if a is not b]
        programs.observe(self._target, pipeline, step, changes, self._result.feedback)
        if not self._samples.get(step):
            some = islice(pairs, own_work.SAMPLE_SIZE)
            self._samples[step] = [own_work.Sample(step, a, b) for _, a, b in some]

    def _run_natively(self, checker: Checker, reports: list[Report], pipeline: Pipeline) -> None:
        """Compile each pipeline's output and run it on real threads.

        Where the output cannot be run, the original program is run in its place.
        """
        wanted = [r for r in reports if r.steps or r.inconclusive or r.failures or not r.is_over]
        if not isinstance(pipeline[-1], FlangRun):
            with self._timed(TRANSLATE, 0 if TRANSLATE in pipeline else len(wanted)):
                if TRANSLATE not in pipeline:
                    checker.run_natively(wanted)
                not_run = [report for report in wanted if not report.ran_natively]
                inputs = checker.start([report.subject for report in not_run])
                checker.run_natively(inputs)
            for report, extra in zip(not_run, inputs, strict=True):
                report.failures += extra.failures
                report.incidents += extra.incidents
                report.ran_natively = extra.ran_natively
        if self._batch.request.profile is not Profile.DEVICE:
            self._result.tally.native["wanted"] += len(wanted)
            self._result.tally.native["ran"] += sum(report.ran_natively for report in wanted)

    @contextmanager
    def _timed(self, step: Step, programs: int) -> Iterator[None]:
        began = process.cpu_seconds_used()
        yield
        seconds = process.cpu_seconds_used() - began
        self._result.feedback.timings.append(Timing(step, programs, seconds))

    def _collect_hits(self, subject: Subject, failure: Failure, origin: Json) -> None:
        """Pass a failure's worst violation on to triage, and any other with a separate cause."""
        first, *rest = failure.violations
        further = [v for v in rest if v.kind is Kind.HAZARD or v.oracle == first.oracle]
        for violation in (first, *(v for v in further if is_separate(v.kind, v.oracle))):
            if self._passes_on_baseline(subject, failure, violation):
                self._result.hits.append(_hit(failure.input, failure, violation, origin))
            else:
                self._result.tally.also_on_baseline += 1

    def _passes_on_baseline(self, subject: Subject, failure: Failure, violation: Violation) -> bool:
        if self._baseline is None:
            return True
        inputs = sorted({min(call.number, FROM_CONSTANTS) for call in subject.calls})
        effort = SCREENING if violation.kind is Kind.WRONG_CODE else replace(SCREENING, fuel=0)
        return Result.PASSES is result_on(
            self._baseline, self._target, failure.input, (failure.step,), violation, effort, inputs
        )


def _hit(module: Module, failure: Failure, violation: Violation, origin: Json) -> Hit:
    inputs: tuple[int, ...] = ()
    if execution := violation.execution or execution_of(failure):
        runs = _RUNS_ON_THREADS if violation.is_native and not violation.stalls else 1
        inputs = numbers_for(execution.call, module) * runs
    return Hit(
        Signature.of(failure.step, violation),
        violation.oracle,
        failure.step,
        print_module(module),
        module.op_count(),
        shape_of(module),
        origin,
        inputs=inputs,
    )
