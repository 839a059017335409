"""A pass brings no data race into a program that had none.

The interpreter tracks happens-before, so the race needs no luck to show. It sees only the paths
that the inputs take. An input that orders its threads by locks or atomics alone counts as racy.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.evidence import Evidence, Inconclusive, Kind, Verdict, Violation
from scopecheck.execution import why_unreliable
from scopecheck.runs import Ending


def judge(evidence: Evidence) -> Iterator[Verdict]:
    for execution in evidence.executions:
        if any(run.ending is Ending.RACE for run in (execution.expected, *execution.alternatives)):
            yield Inconclusive("race", "the input has a race")
            return
    for execution in evidence.executions:
        actual = execution.actual
        if actual and actual.ending is Ending.RACE and not why_unreliable(execution):
            message = f"for {execution.call}, with no order between them, {actual.detail}"
            on_stack = "alloca' in" in actual.detail
            symptom = "threads share an alloca" if on_stack else "a race"
            yield Violation("race", Kind.WRONG_CODE, message, symptom, on_stack, execution)
            return
