"""Runs a pass's input and output in the interpreter."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

from scopecheck.engine.inputs.selection import entry_points
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending, Fact
from scopecheck.evidence import Assumption, Doubt, Evidence, Execution, Gap
from scopecheck.oracles.execution import disagreement
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.changes import touched_ops
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.running.searching import defined_calls, reaching_calls
from scopefuzz.checking.subject import Subject


def with_interpreted_runs(
    evidence: Evidence, subject: Subject, before: Behaviour, after: Behaviour, effort: Effort
) -> Evidence:
    """Return the evidence with the runs of `before` and `after` on each of the subject's calls."""
    is_apart = Assumption.DISTINCT_ARGUMENTS in evidence.assumes
    calls = [call for call in subject.calls if not (is_apart and call.has_overlap)]
    if evidence.may_erase_symbols and evidence.keeps_meaning:
        left = entry_points(after.module, all_of_them=True)
        calls = [call for call in calls if call.function in left] or calls
    executions = list(before.compare(after, calls, subject.fuel_each(effort), effort))
    must_run = touched_ops(before.module, after.module) if subject.is_thorough else ()
    for search in (defined_calls, partial(reaching_calls, must_run, after)):
        if subject.is_thorough and (found := search(before, executions)):
            executions += before.compare(after, found, subject.fuel_each(effort), effort)
    is_long = all(one.expected.ending is Ending.ENDLESS for one in executions)
    if effort.spare_fuel and is_long and effort.kernel_steps == math.inf:
        firsts = list({call.function: call for call in reversed(calls)}.values())
        longer = replace(effort, fuel=effort.spare_fuel)
        executions = list(before.compare(after, firsts, longer.fuel, longer))
    if evidence.narrows_index:
        executions = [_watching_indices(before, one) for one in executions]
    after.release()
    kept = [one for one in executions if evidence.assumes.isdisjoint(one.breaks)]
    lost = {one.call.function for one in executions} - {one.call.function for one in kept}
    return replace(
        evidence,
        executions=kept,
        not_executed=[
            *subject.not_executed,
            *(Gap.of(Doubt.NOT_ASSUMED, name) for name in sorted(lost)),
        ],
        must_run=must_run,
    )


def _watching_indices(before: Behaviour, execution: Execution) -> Execution:
    """Return an execution that differs or leaks, noting whether its input had a wide index."""
    if not (disagreement(execution) or (execution.actual and execution.actual.leaked)):
        return execution
    expected = execution.expected
    run = Interpreter(before.module, watches_indices=True).run(execution.call, 2 * expected.steps)
    facts = {*expected.facts, *({Fact.WIDE_INDEX} & run.facts)}
    return replace(execution, expected=replace(expected, facts=facts))
