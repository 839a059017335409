"""The second stage: run the compiler's input and output, and add the runs to the evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scopecheck.engine.native import jobs
from scopecheck.evidence import Doubt, Evidence, Execution, Gap, NativeRuns, Status
from scopecheck.oracles.execution import disagreement, why_unusable
from scopefuzz.check.behaviour import Behaviour
from scopefuzz.check.effort import Effort
from scopefuzz.check.subject import Subject
from scopefuzz.targets import Target

_NATIVE_SECONDS = 0.5


def with_interpreted_runs(
    evidence: Evidence, subject: Subject, before: Behaviour, after: Behaviour, effort: Effort
) -> Evidence:
    fuel = subject.fuel_each(effort)
    executions = list(before.compare(after, subject.calls, fuel, every_schedule=effort.careful))
    return replace(evidence, executions=executions, not_executed=subject.not_executed)


@dataclass(frozen=True, slots=True, eq=False)
class Translated:
    evidence: Evidence
    subject: Subject
    reference: Behaviour
    """What the compiled code is compared with."""


def with_native_runs(
    programs: Sequence[Translated], target: Target, effort: Effort
) -> list[Evidence]:
    """All in one child process."""
    planned = [_plan(program, effort) for program in programs]
    results = iter(_run([job for job, _ in planned if job], target, effort))
    gathered = []
    for program, (job, gaps) in zip(programs, planned, strict=True):
        evidence = replace(program.evidence, not_executed=gaps)
        if job:
            program = replace(program, evidence=evidence)
            evidence = _with_result(program, job, next(results), target, effort)
        gathered.append(evidence)
    return gathered


def _run(batch: Sequence[jobs.Job], target: Target, effort: Effort) -> list[jobs.Result]:
    return jobs.run_jobs(batch, target.libomp, _NATIVE_SECONDS * effort.time_scale)


def _plan(program: Translated, effort: Effort) -> tuple[jobs.Job | None, list[Gap]]:
    """The job has the calls on which the reference is well defined."""
    outcome, subject = program.evidence.outcome, program.subject
    if not effort.fuel or outcome.llvm is None or outcome.status is not Status.OUTPUT:
        return None, []
    if outcome.llvm.is_for_device:
        if effort.native:
            return jobs.Job(outcome.llvm, (), for_back_end=True), []
        return None, [Gap.of(Doubt.DEVICE_CODE, "")]
    fuel = subject.fuel_each(effort)
    pairs = [(c, why_unusable(program.reference.expected(c, fuel))) for c in subject.calls]
    usable = [call for call, gap in pairs if not gap]
    covered = {call.function for call in usable}
    gaps = {call.function: gap for call, gap in pairs if gap and call.function not in covered}
    job = jobs.Job(outcome.llvm, usable) if usable else None
    return job, [*subject.not_executed, *gaps.values()]


def _with_result(
    program: Translated, job: jobs.Job, result: jobs.Result, target: Target, effort: Effort
) -> Evidence:
    evidence, fuel = program.evidence, program.subject.fuel_each(effort)

    def compared() -> list[Execution]:
        compare = program.reference.compare_native
        return [compare(call, threads, run, fuel) for threads, call, run in result.runs]

    if job.module.is_for_device:
        problem = result.problem.partition("\n")[0]
        gap = Gap.of(Doubt.DEVICE_CODE, problem and f", nor compiled: {problem}")
        return replace(evidence, not_executed=[gap])
    executions = compared()
    suspect = effort.careful and not job.is_parallel and any(map(disagreement, executions))
    # The target's own LLVM reads what llvmlite cannot, and clears llvmlite of blame.
    if (result.problem or suspect) and (code := target.object_code(evidence.before)):
        (result,) = _run([replace(job, object_code=code)], target, effort)
        executions = compared()
    gaps = [Gap.of(Doubt.NOT_COMPILED, line) for line in result.problem.splitlines()[:1]]
    native = NativeRuns(evidence.before, executions, job.uses_libomp)
    return replace(evidence, native=native, not_executed=[*evidence.not_executed, *gaps])
