"""The second stage: run the compiler's input and output, and add the runs to the evidence."""

from __future__ import annotations

from dataclasses import replace

from scopecheck.evidence import Evidence
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.changes import touched_ops
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject


def with_interpreted_runs(
    evidence: Evidence, subject: Subject, before: Behaviour, after: Behaviour, effort: Effort
) -> Evidence:
    fuel, budget = subject.fuel_each(effort), effort.budget
    executions = before.compare(after, subject.calls, fuel, budget, every_schedule=effort.careful)
    return replace(
        evidence,
        executions=list(executions),
        not_executed=subject.not_executed,
        must_run=touched_ops(before.module, after.module) if subject.is_thorough else (),
    )
