"""The output does what the input does: it refines it, in the interpreter and on real threads.

A call counts only if the input returns from it without undefined behaviour or a race, and gives one
result under every schedule that was tried. Then a different result, or a new trap, deadlock or
endless loop, is a violation. Native code cannot show poison, and the interpreter cannot see a bug
in translation, which is why there are both.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.alloca_scope.cycles import held_by_loops
from scopecheck.evidence import Evidence, Execution, Inconclusive, Kind, Verdict, Violation
from scopecheck.refinement import Difference, difference
from scopecheck.runs import Ending, Run

_ORACLE = "execution"
_UNSTABLE = "the input's result depends on the schedule"
_STEPS_TO_FILL_A_STACK = 10_000
"""In a run this long, a native segfault may be no more than a stack overflow."""


def judge(evidence: Evidence) -> Iterator[Verdict]:
    yield from (Inconclusive(_ORACLE, reason) for reason in evidence.not_executed)
    found: dict[bool, Violation] = {}
    doubts: dict[tuple[str, bool], str] = {}
    verdicts = [(execution, _verdict(evidence, execution)) for execution in evidence.executions]
    # Two schedules can agree on one input by luck.
    unstable = {
        e.call.function for e, verdict in verdicts if verdict == Inconclusive(_ORACLE, _UNSTABLE)
    }
    for execution, verdict in verdicts:
        native = execution.threads > 0
        if execution.call.function in unstable:
            verdict = Inconclusive(_ORACLE, _UNSTABLE)
        if isinstance(verdict, Violation):
            found.setdefault(native, verdict)
        # One verdict is enough for a function: boundary values often break its contract.
        key = (execution.call.function, native)
        doubt = verdict.reason if isinstance(verdict, Inconclusive) else ""
        doubts[key] = doubt and doubts.get(key, doubt)
    yield from found.values()
    yield from (
        Inconclusive(_ORACLE, reason) for reason in dict.fromkeys(doubts.values()) if reason
    )


def why_unusable(expected: Run) -> str:
    """Why a run of the input says nothing about what the output must do."""
    if expected.ending is Ending.UNSUPPORTED:
        return expected.detail
    if expected.ending is not Ending.RETURNED:
        return f"the input {expected.ending.value}"
    return "the input branches on an undefined value" if expected.guessed else ""


def why_unreliable(execution: Execution) -> str:
    """The same, with the other schedules taken into account."""
    for run in (execution.expected, *execution.alternatives):
        if reason := why_unusable(run):
            return reason
    for run in execution.alternatives:
        if difference(execution.call, execution.expected, run):
            return _UNSTABLE
    return ""


def disagreement(execution: Execution) -> Difference | None:
    expected, actual = execution.expected, execution.actual
    if actual is None or actual.ending is Ending.UNSUPPORTED:
        return None
    found = difference(execution.call, expected, actual)
    # A pass may remove an allocation, but translation must pair them up as the program does.
    if not found and execution.threads and expected.heap_blocks == 0 < actual.heap_blocks:
        return Difference(f"it leaks {actual.heap_blocks} heap blocks", "a leak")
    return found


def _verdict(evidence: Evidence, execution: Execution) -> Verdict | None:
    actual = execution.actual
    if reason := why_unreliable(execution):
        return Inconclusive(_ORACLE, reason)
    if actual is None or actual.ending is Ending.UNSUPPORTED:
        return Inconclusive(_ORACLE, actual.detail if actual else "the output was not run")
    if actual.ending is Ending.RETURNED and len(actual.results) != len(execution.expected.results):
        return Inconclusive(_ORACLE, "the function's results have changed in number")
    found = disagreement(execution)
    if found is None or actual.ending is Ending.RACE:
        return None
    out_of_stack = actual.ending is Ending.STACK_OVERFLOW or (
        "SIGSEGV" in actual.detail and execution.expected.steps > _STEPS_TO_FILL_A_STACK
    )
    if out_of_stack and held_by_loops(evidence.before):
        return Inconclusive(_ORACLE, "a loop of the input holds an alloca")
    engine = f"natively on {execution.threads} threads" if execution.threads else "interpreted"
    message = f"for {execution.call}, {engine}, {found.story}"
    return Violation(_ORACLE, Kind.WRONG_CODE, message, found.symptom, execution=execution)
