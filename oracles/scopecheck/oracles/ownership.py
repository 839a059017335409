"""A pass brings no leak, double free or use after free into a program that had none.

It sees the paths that the inputs take. Leaks are exempt where the input has tensors, or the pass
leaves freeing to a later one; what the caller can reach is the caller's. A pass that promises to
free all memory must do so even where the input does not. Natively, `execution` looks for leaks.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.engine.runs import Ending, Fact, Run
from scopecheck.evidence import (
    Evidence,
    Execution,
    Freeing,
    Kind,
    Oracle,
    OracleResult,
    Symptom,
    Violation,
)
from scopecheck.oracles.execution import LEAK, counted, is_narrowed, leaking, why_unreliable


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    for execution in (one for one in counted(evidence) if not one.threads):
        call, actual = execution.call, execution.actual
        if actual is None or is_narrowed(evidence, execution):
            continue
        if actual.on_heap:
            story, symptom = actual.detail, Symptom(actual.cause)
        elif _leaks(execution, actual, evidence.freeing):
            story, symptom = leaking(actual.leaked), LEAK
        else:
            continue
        if not why_unreliable(execution):
            right = f"for {call}, it frees each allocation once, after its last use"
            message = f"{execution.occasion}, {story}"
            yield Violation(
                "ownership", Kind.WRONG_CODE, message, symptom, execution, expected=right
            )
            return


def _leaks(execution: Execution, actual: Run, freeing: Freeing) -> bool:
    expected = execution.expected
    if not (actual.leaked and expected.ending is Ending.RETURNED):
        return False
    was_tidy = expected.leaked == 0 and Fact.USES_TENSORS not in expected.facts
    return freeing is Freeing.ALL or (freeing is Freeing.AS_BEFORE and was_tidy)


ORACLE = Oracle("ownership", judge, runs_programs=True)
