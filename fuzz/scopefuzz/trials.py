"""Translated programs on their way to real threads, and what came of each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scopecheck.behaviour import Behaviour
from scopecheck.evidence import Execution, Outcome, Status
from scopecheck.execution import disagreement, why_unusable
from scopecheck.inputs import Call
from scopecheck.ir import Module
from scopecheck.llvmir import libomp, native
from scopecheck.llvmir.layout import depends_on_layout
from scopecheck.runs import Ending
from scopefuzz.targets import Target

NOT_EXECUTED = "device code was not executed"
_NATIVE_SECONDS = 0.5
_LAYOUT_DIFFERS = "a struct lies differently in MLIR's default layout and on the host"


@dataclass(eq=False)
class Trial:
    calls: Sequence[Call]
    fuel: int
    reference: Behaviour
    lowered: Module
    outcome: Outcome
    executions: list[Execution] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def job(self, *, compile_device_code: bool) -> native.Job | None:
        """With the calls on which the reference is well defined."""
        llvm = self.outcome.llvm
        if llvm is None or self.outcome.status is not Status.OUTPUT:
            return None
        if llvm.is_for_device:
            self.doubts += [] if compile_device_code else [NOT_EXECUTED]
            return native.Job(llvm, (), for_back_end=True) if compile_device_code else None
        reasons = [why_unusable(self.reference.expected(call, self.fuel)) for call in self.calls]
        pairs = list(zip(self.calls, reasons, strict=True))
        usable = [call for call, reason in pairs if not reason]
        covered = {call.function for call in usable}
        self.doubts += {c.function: why for c, why in pairs if c.function not in covered}.values()
        return native.Job(llvm, usable) if usable else None

    def compared(self, result: native.Result) -> list[Execution]:
        compare = self.reference.compare_native
        return [compare(call, threads, run, self.fuel) for threads, call, run in result.runs]


def execute(
    target: Target,
    trials: Sequence[Trial],
    *,
    patience: float,
    careful: bool,
    compile_device_code: bool,
) -> None:
    def run(jobs: list[native.Job]) -> list[native.Result]:
        return native.run_jobs(jobs, target.libomp, _NATIVE_SECONDS * patience)

    jobs = {t: job for t in trials if (job := t.job(compile_device_code=compile_device_code))}
    for (trial, job), result in zip(jobs.items(), run(list(jobs.values())), strict=True):
        if job.module.is_for_device:
            problem = result.problem.partition("\n")[0]
            trial.doubts.append(f"{NOT_EXECUTED}{problem and ', nor compiled: '}{problem}")
            continue
        executions = trial.compared(result)
        suspect = careful and not job.is_parallel and any(map(disagreement, executions))
        # The target's own LLVM reads what llvmlite cannot, and clears llvmlite of blame.
        if (result.problem or suspect) and (code := target.object_code(trial.lowered)):
            result = run([replace(job, object_code=code)])[0]
            executions = trial.compared(result)
        if any(map(disagreement, executions)) and depends_on_layout(trial.lowered):
            trial.doubts.append(_LAYOUT_DIFFERS)
            continue
        returned = all(run.ending is Ending.RETURNED for _, _, run in result.runs)
        is_doubtful = "@__kmpc_" in job.module.text and any(map(disagreement, executions))
        if is_doubtful and (reason := libomp.own_fault(trial.lowered, returned=returned)):
            trial.doubts.append(reason)
            continue
        trial.executions = executions
        if result.problem:
            trial.doubts.append(f"not run natively: {result.problem.splitlines()[0]}")
