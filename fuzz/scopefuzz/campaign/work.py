"""A worker's search: get a batch of programs, check it, and count what came of it."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice

import psutil

from scopecheck import process
from scopecheck.engine.inputs import FROM_CONSTANTS
from scopecheck.engine.runs import Ending
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import print_module
from scopecheck.ir.printer import print_op
from scopefuzz.campaign import counting, novelty, own_work, skipping
from scopefuzz.campaign.records import NATIVE, Batch, BatchResult, Hit
from scopefuzz.catalogue.own import OwnPass, register
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import FOR_GENERATED, FOR_TESTS, SCREENING
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.generate.features import Profile
from scopefuzz.serial import Json
from scopefuzz.sources.source import Skipped, Source, Unreadable
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, gives_llvm, is_flang
from scopefuzz.triage.bisection import Result, result_on
from scopefuzz.triage.case import execution_of, numbers_for

_RUNS_ON_THREADS = 4


@dataclass(frozen=True)
class Searcher:
    target: Target
    baseline: Target | None = None
    passes: Mapping[str, OwnPass] = field(default_factory=dict)
    _fired: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def check(self, batch: Batch, source: Source) -> BatchResult:
        start, result = process.cpu_seconds_used(), BatchResult()
        register(self.passes)
        # IR is full of cycles and dies all at once, so the collector would only waste time.
        gc.disable()
        try:
            self._check(batch, source, result)
        finally:
            gc.collect(0)
            gc.enable()
        result.tally.cpu_seconds = process.cpu_seconds_used() - start
        if profile := batch.request.profile:
            result.tally.profile_milliseconds[profile] = round(result.tally.cpu_seconds * 1000)
        return result

    def _check(self, batch: Batch, source: Source, result: BatchResult) -> None:
        origins = self._subjects(batch, source, result)
        is_written = source.marks is not None and not batch.request.mutated_for
        effort = FOR_GENERATED if batch.request.profile else FOR_TESTS if is_written else SCREENING
        samples: list[own_work.Sample] = []
        shortcuts, is_shared = skipping.Shortcuts(), batch.request.profile and batch.pipelines[1:]
        for index, pipeline in enumerate(batch.pipelines):
            native = batch.native and (index == 0 or is_flang(pipeline[-1]))
            is_given = not (batch.request.profile or batch.request.mutated_for)
            native = native or (is_given and gives_llvm(pipeline[-1]))
            checker = Checker(self.target, replace(effort, repeats=batch.repeats, native=native))
            began, reports = process.cpu_seconds_used(), checker.start(list(origins))
            for step in pipeline:
                if batch.request.profile or source.marks is not None:
                    skipping.leave_out_unfit(reports, step)
                left = [report for report in reports if not report.is_over]
                left = shortcuts.take(left, step) if is_shared else left
                given = {report: report.current for report in left}
                going = {report: before.module for report, before in given.items()}
                with _timed(result, step, len(going)):
                    checker.advance(left, step)
                shortcuts.note(given, step)
                if source.marks is not None:
                    marks = novelty.marks_of(
                        self.target, step, going, source.marks, batch.request, result.tally
                    )
                    result.seeds += [
                        novelty.seed_of(report, origins[report.subject], pipeline, own)
                        for report, own in marks.items()
                    ]
                some = islice(() if gives_llvm(step) else going.items(), own_work.SAMPLE_SIZE)
                samples += [
                    own_work.Sample(
                        step, m, r.current.module, origins[r.subject].get("features", ())
                    )
                    for r, m in some
                ]
            reports = [
                report
                for report in reports
                if report.steps
                or report.inconclusive
                or report.failures
                or (native and not report.is_over)
            ]
            if native:
                with _timed(result, NATIVE, len(reports)):
                    _run_natively(checker, reports, pipeline)
                if batch.request.profile is not Profile.DEVICE:
                    result.tally.native["wanted"] += len(reports)
                    result.tally.native["ran"] += sum(report.ran_natively for report in reports)
            waste = sum(f.evidence.outcome.waste for r in reports for f in r.failures)
            usual = max(0, process.cpu_seconds_used() - began - waste) / max(len(reports), 1)
            result.tally.pipelines.update(
                dict.fromkeys({pipeline[0], ",".join(pipeline)}, len(reports))
            )
            counting.count_pairs(result.tally, reports, origins)
            for report in reports:
                origin = {**origins[report.subject], "pipeline": pipeline}
                counting.count(report, origin, result, is_first=index == 0)
                self._collect_hits(report, origin, result, usual)
        result.tally.sampled, result.tally.own_work = own_work.measure(self.target, samples)
        if batch.request.profile:
            result.changes = novelty.changes_in(self.target, samples, self._fired, batch.request)
        result.resident_bytes = psutil.Process().memory_info().rss
        for subject in origins:
            subject.release()

    def _subjects(self, batch: Batch, source: Source, result: BatchResult) -> dict[Subject, Json]:
        origins: dict[Subject, Json] = {}
        for program in source.programs(self.target, batch.request):
            if isinstance(program, Skipped):
                result.tally.skipped[f"{program.place}: {program.reason}"] += 1
                continue
            result.tally.programs += 1
            result.tally.mutants += bool(batch.request.mutated_for)
            if isinstance(program, Unreadable):
                result.tally.rejected += 1
                result.tally.rejected_files[program.reason] += 1
                result.rejection = (program.text, program.reason)
            else:
                if batch.pipelines[1:]:
                    program.module.printed = print_op(program.module.op)
                origins[Subject(program.module, program.input_numbers)] = program.origin
        return origins

    def _collect_hits(
        self, report: Report, origin: Json, result: BatchResult, usual: float
    ) -> None:
        """`usual` is what a check cost, and a failure that ends one is charged with all of it."""
        for failure in report.failures:
            lost = usual + failure.evidence.outcome.waste + _native_waste(failure)
            for violation in _distinct(failure):
                began = process.cpu_seconds_used()
                if not self._is_new(failure, violation, report.subject):
                    result.tally.also_on_baseline += 1
                    continue
                module, ends = failure.input, violation.kind is not Kind.HAZARD
                result.hits.append(
                    Hit(
                        Signature.of(failure.step, violation),
                        violation.oracle,
                        failure.step,
                        print_module(module),
                        module.op_count(),
                        shape_of(module),
                        origin,
                        process.cpu_seconds_used() - began + lost * ends,
                        inputs=_inputs_of(failure, violation),
                    )
                )
                lost = 0

    def _is_new(self, failure: Failure, violation: Violation, subject: Subject) -> bool:
        inputs = sorted({min(call.number, FROM_CONSTANTS) for call in subject.calls})
        effort = SCREENING if violation.kind is Kind.WRONG_CODE else replace(SCREENING, fuel=0)
        return self.baseline is None or Result.PASSES is result_on(
            self.baseline, self.target, failure.input, (failure.step,), violation, effort, inputs
        )


@contextmanager
def _timed(result: BatchResult, step: str, programs: int) -> Iterator[None]:
    began = process.cpu_seconds_used()
    yield
    result.timings.append((step, programs, process.cpu_seconds_used() - began))


def _run_natively(checker: Checker, reports: list[Report], pipeline: Pipeline) -> None:
    """Where the pipeline gave nothing that runs, the program as it was gets the native run."""
    if any(map(is_flang, pipeline)):
        return
    if TRANSLATE not in pipeline:
        checker.run_natively(reports)
    stragglers = [report for report in reports if not report.ran_natively]
    late = checker.start([report.subject for report in stragglers])
    checker.run_natively(late)
    for report, extra in zip(stragglers, late, strict=True):
        report.failures += extra.failures
        report.ran_natively = extra.ran_natively


def _distinct(failure: Failure) -> list[Violation]:
    """Several oracles may see one failure; hazards and address spaces can be several failures."""
    first = failure.violations[0]
    others = [
        v
        for v in failure.violations[1:]
        if v.kind is Kind.HAZARD or v.oracle == first.oracle == "address-space"
    ]
    return [first, *others]


def _inputs_of(failure: Failure, violation: Violation) -> tuple[int, ...]:
    """On real threads a failure may take a few runs to show."""
    execution = violation.execution or execution_of(failure)
    if execution is None:
        return ()
    runs = _RUNS_ON_THREADS if violation.is_native and not violation.stalls else 1
    return numbers_for(execution.call, failure.input) * runs


def _native_waste(failure: Failure) -> float:
    """A deadlock uses up its limit, and a death makes the child start again."""
    if not failure.violations[0].is_native:
        return 0.0
    violation = failure.violations[0]
    return 0.5 if violation.stalls else 0.02 if violation.symptom.ending is Ending.SIGNAL else 0.0
