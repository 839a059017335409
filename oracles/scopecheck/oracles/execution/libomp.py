"""Known bugs of libomp itself, which make a wrong native run no evidence against translation."""

from __future__ import annotations

from scopecheck.engine.runs import Ending, Fact
from scopecheck.evidence import Doubt, Execution, Gap


def own_fault(execution: Execution) -> Gap | None:
    """Return a reason to call the check inconclusive, if this call hits a known bug of libomp."""
    facts, actual = execution.expected.facts, execution.actual
    returned = actual is not None and actual.ending is Ending.RETURNED
    if not returned and Fact.TASK_IN_LEAGUE in facts:
        return Gap.of(
            Doubt.LIBOMP_FAULT, "fails on a task in teams with no parallel region between"
        )
    if returned and Fact.LOOP_OF_LONE_THREADS in facts:
        return Gap.of(Doubt.LIBOMP_FAULT, "gives teams of one thread the same iterations")
    return None
