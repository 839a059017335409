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
from scopecheck.engine.inputs.selection import FROM_CONSTANTS
from scopecheck.engine.runs import Ending
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import print_module
from scopecheck.ir.printer import print_op
from scopefuzz.campaign import counting, novelty, own_work, skipping
from scopefuzz.campaign.records import NATIVE, Batch, BatchResult, Hit
from scopefuzz.catalogue.own import OwnPass, register
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import FOR_GENERATED, FOR_TESTS, SCREENING, Effort
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.generate.core.features import Profile
from scopefuzz.serial import Json
from scopefuzz.sources.source import Skipped, Source, Unreadable
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, gives_llvm, is_flang
from scopefuzz.triage.builds import Result, result_on
from scopefuzz.triage.case import execution_of, numbers_for

_RUNS_ON_THREADS = 4


@dataclass(frozen=True)
class Searcher:
    target: Target
    baseline: Target | None = None
    passes: Mapping[str, OwnPass] = field(default_factory=dict)
    fired: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The patterns of each pass that this worker has seen to fire."""

    def check(self, batch: Batch, source: Source) -> BatchResult:
        start, result = process.cpu_seconds_used(), BatchResult()
        register(self.passes)
        # IR is full of cycles and dies all at once, so the collector would only waste time.
        gc.disable()
        try:
            _Search(self, batch, source, result).run()
        finally:
            gc.collect(0)
            gc.enable()
        result.tally.cpu_seconds = process.cpu_seconds_used() - start
        if profile := batch.request.profile:
            result.tally.profile_milliseconds[profile] = round(result.tally.cpu_seconds * 1000)
        return result


class _Search:
    """One batch, through each of its pipelines."""

    def __init__(
        self, searcher: Searcher, batch: Batch, source: Source, result: BatchResult
    ) -> None:
        self.target, self.baseline, self._fired = searcher.target, searcher.baseline, searcher.fired
        self._batch, self._source, self._result = batch, source, result
        self._origins = self._subjects()
        self._samples: list[own_work.Sample] = []
        self._shortcuts = skipping.Shortcuts()

    def run(self) -> None:
        result, request = self._result, self._batch.request
        for index, pipeline in enumerate(self._batch.pipelines):
            self._run_pipeline(pipeline, is_first=index == 0)
        result.tally.sampled, result.tally.own_work = own_work.measure(self.target, self._samples)
        if request.profile:
            result.changes = novelty.changes_in(self.target, self._samples, self._fired, request)
        result.resident_bytes = psutil.Process().memory_info().rss
        for subject in self._origins:
            subject.release()

    def _effort(self, pipeline: Pipeline, *, is_first: bool) -> Effort:
        batch, request = self._batch, self._batch.request
        is_written = self._source.marks is not None and not request.mutated_for
        effort = FOR_GENERATED if request.profile else FOR_TESTS if is_written else SCREENING
        is_given = not (request.profile or request.mutated_for)
        native = batch.native and (is_first or is_flang(pipeline[-1]))
        native = native or (is_given and gives_llvm(pipeline[-1]))
        return replace(effort, repeats=batch.repeats, native=native)

    def _run_pipeline(self, pipeline: Pipeline, *, is_first: bool) -> None:
        result, tally = self._result, self._result.tally
        checker = Checker(self.target, self._effort(pipeline, is_first=is_first))
        native = checker.effort.native
        began, reports = process.cpu_seconds_used(), checker.start(list(self._origins))
        for step in pipeline:
            self._run_step(checker, reports, step, pipeline)
        shared = sum(not (report.steps or report.is_over) for report in reports)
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
            if self._batch.request.profile is not Profile.DEVICE:
                tally.native["wanted"] += len(reports)
                tally.native["ran"] += sum(report.ran_natively for report in reports)
        waste = sum(f.evidence.outcome.waste for r in reports for f in r.failures)
        usual = max(0, process.cpu_seconds_used() - began - waste) / max(len(reports), 1)
        turns = len(reports) or shared
        tally.pipelines.update(dict.fromkeys({pipeline[0], ",".join(pipeline)}, turns))
        counting.count_pairs(tally, reports, self._origins)
        for report in reports:
            origin = {**self._origins[report.subject], "pipeline": pipeline}
            counting.count(report, origin, result, is_first=is_first)
            self._collect_hits(report, origin, usual)

    def _run_step(
        self, checker: Checker, reports: list[Report], step: str, pipeline: Pipeline
    ) -> None:
        request, result, origins = self._batch.request, self._result, self._origins
        known_marks = self._source.marks
        if request.profile or known_marks is not None:
            skipping.leave_out_unfit(reports, step)
        left = [report for report in reports if not report.is_over]
        if request.profile and self._batch.pipelines[1:]:
            left = self._shortcuts.take(left, step)
        given = {report: report.current for report in left}
        going = {report: before.module for report, before in given.items()}
        with _timed(result, step, len(going)):
            checker.advance(left, step)
        self._shortcuts.note(given, step)
        if known_marks is not None:
            marks = novelty.marks_of(self.target, step, going, known_marks, request, result.tally)
            result.seeds += [
                novelty.seed_of(report, origins[report.subject], pipeline, own)
                for report, own in marks.items()
            ]
        has_enough = gives_llvm(step) or any(sample.step == step for sample in self._samples)
        some = islice(() if has_enough else going.items(), own_work.SAMPLE_SIZE)
        self._samples += [
            own_work.Sample(step, m, r.current.module, origins[r.subject].get("features", ()))
            for r, m in some
        ]

    def _subjects(self) -> dict[Subject, Json]:
        batch, result, origins = self._batch, self._result, dict[Subject, Json]()
        for program in self._source.programs(self.target, batch.request):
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

    def _collect_hits(self, report: Report, origin: Json, usual: float) -> None:
        """`usual` is what a check cost, and a failure that ends one is charged with all of it."""
        for failure in report.failures:
            lost = usual + failure.evidence.outcome.waste + _native_waste(failure)
            for violation in _distinct(failure):
                began = process.cpu_seconds_used()
                if not self._is_new(failure, violation, report.subject):
                    self._result.tally.also_on_baseline += 1
                    continue
                module, ends = failure.input, violation.kind is not Kind.HAZARD
                self._result.hits.append(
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
    not_run = [report for report in reports if not report.ran_natively]
    late = checker.start([report.subject for report in not_run])
    checker.run_natively(late)
    for report, extra in zip(not_run, late, strict=True):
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
