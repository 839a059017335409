"""A pass brings no data race into a program that had none.

The interpreter tracks happens-before, so the race needs no luck to show. It sees only the paths
that the inputs take. An input that orders its threads by locks or relaxed atomics alone counts as
racy.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.engine.runs import Ending
from scopecheck.evidence import (
    Doubt,
    Evidence,
    Gap,
    Inconclusive,
    Kind,
    Oracle,
    OracleResult,
    Symptom,
    Violation,
)
from scopecheck.oracles.alloca_scope.sharing import SHARED_ALLOCA
from scopecheck.oracles.execution import counted, is_narrowed, why_unreliable
from scopecheck.symptoms import Key


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    for execution in counted(evidence):
        runs = () if execution.call.is_tentative else (execution.expected, *execution.alternatives)
        if any(run.ending is Ending.RACE for run in runs):
            yield Inconclusive("race", Gap(Doubt.INPUT_RACES))
            return
    for execution in (one for one in counted(evidence) if not is_narrowed(evidence, one)):
        actual = execution.actual
        if actual and actual.ending is Ending.RACE and not why_unreliable(execution):
            message = f"{execution.occasion}, with no order between them, {actual.detail}"
            symptom = (
                SHARED_ALLOCA
                if actual.on_stack and not evidence.interpreted
                else Symptom(Key.RACE.text())
            )
            right = f"for {execution.call}, it has no race, as the input has none"
            yield Violation("race", Kind.WRONG_CODE, message, symptom, execution, expected=right)
            return


ORACLE = Oracle("race", judge, runs_programs=True, depends_on_schedule=True)
