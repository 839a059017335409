"""The first stage: run the compiler, as often and in as many ways as the effort asks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scopecheck.evidence import Evidence, Outcome, Status
from scopecheck.ir import Module
from scopecheck.oracles.execution.layout import with_host_layout
from scopefuzz.check.effort import Effort
from scopefuzz.targets import Target, pipelines
from scopefuzz.targets.pipelines import TRANSLATE
from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions

_CLEAN_HEAP_RUNS = 10
_FAILED = (Status.INVALID, Status.CRASH, Status.TIMEOUT)


def apply_step(
    target: Target, step: str, modules: Sequence[Module], effort: Effort
) -> list[Evidence]:
    """For each module, what the compiler did. Of several runs, a failing one is the outcome."""
    runs = [[outcome] for outcome in target.apply(step, modules, effort.conditions)]
    for _ in range(effort.repeats):
        again = [index for index, seen in enumerate(runs) if _is_worth_repeating(seen)]
        conditions = replace(effort.conditions, explain=False)
        repeated = target.apply(step, [modules[index] for index in again], conditions)
        for index, outcome in zip(again, repeated, strict=True):
            runs[index].append(outcome)
    spans_passes, found = len(pipelines.parse(step)) > 1, []
    for module, seen in zip(modules, runs, strict=True):
        outcome, *repeats = sorted(seen, key=lambda outcome: outcome.status not in _FAILED)
        evidence = Evidence(module, outcome, repeats, spans_passes=spans_passes)
        found.append(_diagnosed(target, step, evidence, effort) if effort.diagnose else evidence)
    return found


def apply_translation(
    target: Target, modules: Sequence[Module], effort: Effort
) -> list[Evidence | None]:
    """The same for `translate`, whose input is lowered first. None where that cannot be done."""
    lowered = [
        with_host_layout(module) if module and not target.lowering_for(module) else None
        for module in (outcome.module for outcome in target.lower(modules))
    ]
    applied = iter(apply_step(target, TRANSLATE, list(filter(None, lowered)), effort))
    return [next(applied) if module else None for module in lowered]


def _is_worth_repeating(runs: list[Outcome]) -> bool:
    """Once a failure has shown, a few more runs tell how often it does."""
    failures = sum(run.status in _FAILED for run in runs)
    return runs[0].status in (Status.OUTPUT, Status.CRASH, Status.INVALID) and failures < 3


def _diagnosed(target: Target, step: str, evidence: Evidence, effort: Effort) -> Evidence:
    """Look for signs that a failure is a use after free."""
    status, module = evidence.outcome.status, evidence.before
    if status not in (Status.CRASH, Status.INVALID):
        return evidence
    clean = Conditions(HANG_TIME_SCALE, poison_heap=False)
    statuses = (target.apply(step, [module], clean)[0].status for _ in range(_CLEAN_HEAP_RUNS))
    if evidence.rate > 0.5 and all(status is Status.OUTPUT for status in statuses):
        return replace(evidence, needs_poisoned_heap=True)
    if effort.memcheck and status is Status.CRASH:
        return replace(evidence, memcheck=target.memcheck(step, module))
    return evidence
