"""The second stage: run the compiler's input and output, and add the runs to the evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scopecheck.engine.inputs import FROM_CONSTANTS
from scopecheck.engine.native import jobs
from scopecheck.engine.runs import Ending, Run
from scopecheck.evidence import Doubt, Evidence, Execution, Gap, NativeRuns, Status
from scopecheck.ir import Block
from scopecheck.ir.symbols import NESTING
from scopecheck.oracles.execution import disagreement, why_unusable
from scopefuzz.check.behaviour import Behaviour
from scopefuzz.check.changes import live_ops, touched_ops
from scopefuzz.check.effort import Effort
from scopefuzz.check.subject import Subject
from scopefuzz.targets import Target

_NATIVE_SECONDS = 0.5
_BUDGET_FACTOR = 2
"""A whole comparison may use this many times the fuel that one function's inputs get."""


def with_interpreted_runs(
    evidence: Evidence, subject: Subject, before: Behaviour, after: Behaviour, effort: Effort
) -> Evidence:
    fuel, budget = subject.fuel_each(effort), effort.fuel * _BUDGET_FACTOR
    executions = before.compare(after, subject.calls, fuel, budget, every_schedule=effort.careful)
    return replace(
        evidence,
        executions=list(executions),
        not_executed=subject.not_executed,
        must_run=touched_ops(before.module, after.module) if subject.is_thorough else (),
    )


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
    return [
        _with_result(replace(program, evidence=evidence), job, next(results), target, effort)
        if job
        else evidence
        for program, (job, evidence) in zip(programs, planned, strict=True)
    ]


def _run(batch: Sequence[jobs.Job], target: Target, effort: Effort) -> list[jobs.Result]:
    return jobs.run_jobs(batch, target.libomp, _NATIVE_SECONDS * effort.time_scale)


def _plan(program: Translated, effort: Effort) -> tuple[jobs.Job | None, Evidence]:
    """The job has the calls on which the reference is well defined. The evidence has the others."""
    evidence, subject, llvm = program.evidence, program.subject, program.evidence.outcome.llvm
    if not effort.fuel or llvm is None or evidence.outcome.status is not Status.OUTPUT:
        return None, evidence
    if llvm.is_for_device:
        job = jobs.Job(llvm, (), for_back_end=True) if effort.native else None
        return job, replace(evidence, not_executed=[Gap.of(Doubt.DEVICE_CODE, "")])
    usable, unusable, budget = [], [], effort.fuel * _BUDGET_FACTOR
    entered: set[Block] = set()
    calls = [call for call in subject.calls if NESTING not in call.function]
    for call in calls:
        run = (
            program.reference.expected(call, subject.fuel_each(effort))
            if budget > 0
            else Run(Ending.ENDLESS)
        )
        budget -= run.steps
        if why_unusable(run):
            unusable.append(Execution(call, run, None))
        # A native run is dear, so a further input gets one only if it reaches new code.
        elif call.number < FROM_CONSTANTS or not run.entered <= entered:
            usable.append(call)
            entered |= run.entered
    evidence = replace(
        evidence,
        executions=unusable,
        not_executed=[
            *subject.not_executed,
            *[Gap(Doubt.NESTED)] * (len(calls) < len(subject.calls)),
        ],
        must_run=live_ops(program.reference.module) if subject.is_thorough else (),
    )
    counts = (effort.threads,) if effort.threads else jobs.THREAD_COUNTS
    return jobs.Job(llvm, usable, thread_counts=counts) if usable else None, evidence


def _with_result(
    program: Translated, job: jobs.Job, result: jobs.Result, target: Target, effort: Effort
) -> Evidence:
    evidence, fuel = program.evidence, program.subject.fuel_each(effort)
    if job.module.is_for_device:
        problem = result.problem.partition("\n")[0]
        gap = Gap.of(Doubt.DEVICE_CODE, problem and f", nor compiled: {problem}")
        return replace(evidence, not_executed=[gap])
    executions = program.reference.compare_native(result.runs, fuel)
    suspect = effort.careful and not job.is_parallel and any(map(disagreement, executions))
    # The target's own LLVM reads what llvmlite cannot, and clears llvmlite of blame.
    if (result.problem or suspect) and (code := target.object_code(evidence.before)):
        (result,) = _run([replace(job, object_code=code)], target, effort)
        executions = program.reference.compare_native(result.runs, fuel)
    gaps = [Gap.of(Doubt.NOT_COMPILED, line) for line in result.problem.splitlines()[:1]]
    native = NativeRuns(evidence.before, executions)
    return replace(evidence, native=native, not_executed=[*evidence.not_executed, *gaps])
