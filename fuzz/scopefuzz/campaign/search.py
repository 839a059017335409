"""A worker's search task: makes a batch's programs, checks them, and counts the results."""

from __future__ import annotations

import gc
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import compress, islice

import psutil

from scopecheck import process
from scopecheck.evidence import Kind, Status
from scopecheck.fortran import listing
from scopecheck.ir import Module, print_module
from scopecheck.ir.printer import print_op
from scopefuzz.campaign import own_work, skipping
from scopefuzz.campaign.baseline.differing import differ
from scopefuzz.campaign.statistics import Tally
from scopefuzz.catalogue.steps import TRANSLATE, FlangRun, Pass, Pipeline, Step, spell
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.functions import by_function
from scopefuzz.checking.incidents import recording_incidents
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import Incident
from scopefuzz.findings.finding import Build, Result
from scopefuzz.findings.hit import Hit, hits_in, is_written_by_user
from scopefuzz.findings.sample import Passed, digest_of, draw_rank, own_version
from scopefuzz.generate.core.features import Profile
from scopefuzz.serial import Json
from scopefuzz.sources.source import (
    Batch,
    Change,
    Feedback,
    Input,
    Observation,
    Programs,
    Skipped,
    Timing,
    Unreadable,
    changes_by,
)
from scopefuzz.targets import Target
from scopefuzz.triage.builds import result_on
from scopefuzz.triage.reproduction import Sought


@dataclass(slots=True)
class BatchResult:
    tally: Tally = field(default_factory=Tally)
    hits: list[Hit] = field(default_factory=list)
    passed: list[Passed] = field(default_factory=list)
    feedback: Feedback = field(default_factory=Feedback)
    incidents: list[Incident] = field(default_factory=list)
    rejection: tuple[str, str] | None = None
    """One program that the target could not parse or verify, and its error message."""
    resident_bytes: int = 0
    """The worker's memory at the end of the batch."""


def search(
    target: Target,
    batch: Batch,
    programs: Programs,
    baseline: Target | None = None,
    bars: Mapping[str, float] | None = None,
) -> BatchResult:
    """Check each program of a batch with each of its pipelines.

    `bars` gives for each pass the rank below which a program that passes is returned.
    """
    began = process.cpu_seconds_used()
    gc.disable()  # IR is full of cycles and dies all at once, so the collector would waste time.
    try:
        result = _Search(target, batch, programs, baseline, bars or {}).run()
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
        self,
        target: Target,
        batch: Batch,
        programs: Programs,
        baseline: Target | None,
        bars: Mapping[str, float],
    ) -> None:
        self._bars, self._rng = bars, random.Random(batch.request.first)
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
            program.module.printed = program.module.printed or print_op(program.module.op)
            with recording_incidents(result.incidents, program.module):
                yield Subject(program.module, program.input_numbers), program

    def _run_pipeline(self, pipeline: Pipeline) -> None:
        result, tally = self._result, self._result.tally
        effort = self._programs.effort(self._batch, pipeline)
        checker = Checker(self._target, effort, keeps_going=True)
        reports = checker.start(list(self._inputs))
        if self._baseline:
            reports = self._differing(self._baseline, reports, pipeline)
        for step in pipeline:
            self._run_step(checker, reports, step, pipeline)
        if effort.native:
            self._run_natively(checker, reports, pipeline)
        origins: dict[Report, Json] = {}
        for whole in reports:
            origin = self._inputs[whole.subject].origin
            is_split = is_written_by_user(origin) and "function" not in origin
            parts = by_function(checker, whole, pipeline) if is_split else {"": whole}
            for name, report in parts.items():
                result.incidents += report.incidents
                if report.steps or report.inconclusive or report.failures or report.ran_natively:
                    origins[report] = {**origin, "function": name} if name else origin
        # If other pipelines have run all of its steps, it has been tried all the same.
        count = len(origins) or sum(not report.is_over for report in reports)
        count = count or len(self._inputs) * bool(self._baseline)
        tally.pipelines.update(dict.fromkeys({pipeline[0].text, spell(pipeline)}, count))
        tally.count_pairs((r, origin.get("features", ())) for r, origin in origins.items())
        for report, origin in origins.items():
            tally.count_check(report, origin)
            # A suite of Fortran has programs that Flang does not take yet.
            is_fortran = listing.is_listing(report.subject.module)
            if report.rejection and pipeline == self._batch.pipelines[0] and not is_fortran:
                tally.rejected += 1
                tally.rejected_features.update(origin.get("features", ()))
                result.rejection = (print_module(report.subject.module), report.rejection)
            for failure in report.failures:
                with recording_incidents(result.incidents, failure.input, failure.step):
                    steps = [step.text for step in pipeline]
                    self._collect_hits(report.subject, failure, {**origin, "pipeline": steps})

    def _differing(
        self, baseline: Target, reports: list[Report], pipeline: Pipeline
    ) -> list[Report]:
        """Return the reports of the programs for which the baseline gives another output."""
        tally, first = self._result.tally, pipeline[0]
        if self._programs.keeps_to_requirements:
            skipping.leave_out_unfit(reports, self._target.catalogue[first])
        fit = [report for report in reports if not report.is_over]
        modules = [report.subject.module for report in fit]
        other = baseline if self._programs.is_generated else baseline.admitting(modules)
        with self._timed(pipeline[-1], len(fit)):
            flags = differ(self._target, other, modules, pipeline)
        kept = list(compress(fit, flags))
        alike = [self._inputs[r.subject] for r, flag in zip(fit, flags, strict=True) if not flag]
        for program in alike:
            tally.count_agreement(program.origin)
        tally.compared += len(kept)
        tally.differing += len(kept)
        if not kept:
            self._result.feedback.agreeing.add(pipeline)
        if len(self._batch.pipelines) == 1 and isinstance(first, Pass):
            some = alike[: self._programs.observes_unjudged]
            seen = Observation(pipeline, first, some, changes_by(self._target, first, some))
            self._programs.observe(self._target, seen, self._result.feedback)
        return kept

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
        counts = {report: (len(report.failures), len(report.inconclusive)) for report in going}
        with self._timed(step, 0 if self._baseline else len(going)):
            checker.advance(going, step)
        for report, before in given.items():
            self._sample(report, step, before.module, counts[report])
        self._shortcuts.note(given, step)
        if not isinstance(step, Pass):
            return
        pairs = [(r, before.module, r.current.module) for r, before in given.items()]
        inputs, differs = [self._inputs[r.subject] for r in given], bool(self._baseline)
        changes = [
            Change(self._inputs[r.subject], a, b, differs, bool(r.inconclusive))
            for r, a, b in pairs
            if a is not b
        ]
        programs.observe(
            self._target, Observation(pipeline, step, inputs, changes), self._result.feedback
        )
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
        """Pass a failure on to triage, unless there is a baseline that has its symptom too."""
        for violation, hit in hits_in(failure, origin):
            result = Result.PASSES
            if self._baseline:
                effort = SCREENING if violation.kind is Kind.WRONG_CODE else SCREENING.structural
                effort = replace(effort, native=violation.is_native)
                sought = Sought.like(hit.signature, hit.oracle).in_one_run
                arguments = (failure.input, (failure.step,), sought, effort, subject.inputs)
                result = result_on(self._baseline, self._target, *arguments)
                if result in (Result.PASSES, Result.FAILS):
                    self._result.tally.count_on_baseline(result)
            if result is not Result.FAILS:
                self._result.hits.append(replace(hit, is_masked=result is not Result.PASSES))

    def _sample(self, report: Report, step: Step, before: Module, since: tuple[int, int]) -> None:
        """Offer the folder's sample a program that `step` has just been given, if it passed.

        `since` is how many failures and inconclusive results the report had before the step.
        """
        failures, doubts = report.failures[since[0] :], report.inconclusive[since[1] :]
        if (
            report.is_over
            or doubts
            or step in report.uncompared
            or any(failure.ends_the_check for failure in failures)
        ):
            return
        origin, result = self._inputs[report.subject].origin, report.steps[-1]
        rank = draw_rank(self._rng, origin, is_changed=result.changed)
        if result.status is Status.OUTPUT and rank < self._bars.get(step.name, 0):
            passed = Passed(
                step,
                before.preamble + (before.printed or print_op(before.op)),
                tuple(report.subject.inputs),
                origin,
                "" if step.gives_llvm else digest_of(report.current.module),
                frozenset(v.symptom.key for failure in failures for v in failure.violations),
                Build.of(self._target),
                own_version(),
                rank,
            )
            self._result.passed.append(passed)
