"""The output does what the input does: it refines it, in the interpreter and on real threads.

A call counts only if the input returns from it without undefined behaviour or a race, and gives one
result under every schedule that was tried. Then a different result, or a new trap, deadlock or
endless loop, is a violation. Native code cannot show poison, and the interpreter cannot see a bug
in translation, which is why there are both.
"""

from __future__ import annotations

import signal
from collections.abc import Iterator

from scopecheck.engine.runs import Ending, Run
from scopecheck.evidence import (
    Doubt,
    Evidence,
    Execution,
    Gap,
    Inconclusive,
    Kind,
    NativeRuns,
    Symptom,
    Verdict,
    Violation,
)
from scopecheck.ir import Module
from scopecheck.oracles.alloca_scope.cycles import held_by_loops
from scopecheck.oracles.execution import libomp
from scopecheck.oracles.execution.layout import depends_on_layout
from scopecheck.oracles.execution.refinement import Difference, difference

_ORACLE = "execution"
_UNSTABLE = Gap(Doubt.DEPENDS_ON_SCHEDULE)
_STEPS_TO_FILL_A_STACK = 10_000
"""In a run this long, a native segfault may be no more than a stack overflow."""


def judge(evidence: Evidence) -> Iterator[Verdict]:
    gaps = [*evidence.not_executed, *filter(None, [_excuse(evidence.native)])]
    yield from (Inconclusive(_ORACLE, gap) for gap in gaps)
    found: dict[bool, Violation] = {}
    doubts: dict[tuple[str, bool], Gap | None] = {}
    verdicts = [(execution, _verdict(evidence, execution)) for execution in counted(evidence)]
    # Two schedules can agree on one input by luck.
    unstable = {e.call.function for e, verdict in verdicts if verdict == _UNSTABLE}
    for execution, verdict in verdicts:
        native = execution.threads > 0
        if execution.call.function in unstable:
            verdict = _UNSTABLE
        if isinstance(verdict, Violation):
            found.setdefault(native, verdict)
        # One verdict is enough for a function: boundary values often break its contract.
        key = (execution.call.function, native)
        doubts[key] = doubts.get(key, verdict) if isinstance(verdict, Gap) else None
    yield from found.values()
    yield from (Inconclusive(_ORACLE, gap) for gap in dict.fromkeys(doubts.values()) if gap)


def counted(evidence: Evidence) -> list[Execution]:
    """The executions that say something about the compiler."""
    native = evidence.native
    return [*evidence.executions, *(native.executions if native and not _excuse(native) else ())]


def _excuse(native: NativeRuns | None) -> Gap | None:
    """Why wrong native runs may not be the compiler's fault."""
    if native is None or not any(map(disagreement, native.executions)):
        return None
    if depends_on_layout(native.module):
        return Gap(Doubt.LAYOUT_DIFFERS)
    returned = all(e.actual and e.actual.ending is Ending.RETURNED for e in native.executions)
    return libomp.own_fault(native.module, returned=returned) if native.uses_libomp else None


def count_ill_formed(module: Module) -> int:
    """The ops that verify, but that no verdict should rest on. Reduction must not add any."""
    return sum(test(op) for op in module.op.walk() if (test := op.opdef.is_ill_formed))


def why_unusable(expected: Run) -> Gap | None:
    """Why a run of the input says nothing about what the output must do."""
    if expected.ending is Ending.UNSUPPORTED:
        return Gap.of(Doubt.UNSUPPORTED, expected.detail)
    if expected.ending is Ending.RACE:
        return Gap(Doubt.INPUT_RACES)
    if expected.ending is not Ending.RETURNED:
        return Gap.of(Doubt.INPUT_FAILS, expected.ending.value)
    return Gap(Doubt.INPUT_GUESSES) if expected.guessed else None


def why_unreliable(execution: Execution) -> Gap | None:
    """The same, with the other schedules taken into account."""
    for run in (execution.expected, *execution.alternatives):
        if gap := why_unusable(run):
            return gap
    for run in execution.alternatives:
        if difference(execution.call, execution.expected, run):
            return _UNSTABLE
    return None


def disagreement(execution: Execution) -> Difference | None:
    expected, actual = execution.expected, execution.actual
    if actual is None or actual.ending is Ending.UNSUPPORTED:
        return None
    found = difference(execution.call, expected, actual)
    # A pass may remove an allocation, but translation must pair them up as the program does.
    if not found and execution.threads and expected.heap_blocks == 0 < actual.heap_blocks:
        return Difference(f"it leaks {actual.heap_blocks} heap blocks", Symptom("a leak"))
    return found


def _verdict(evidence: Evidence, execution: Execution) -> Violation | Gap | None:
    actual = execution.actual
    if gap := why_unreliable(execution):
        return gap
    if actual is None or actual.ending is Ending.UNSUPPORTED:
        return Gap.of(Doubt.UNSUPPORTED, actual.detail if actual else "the output was not run")
    if actual.ending is Ending.RETURNED and len(actual.results) != len(execution.expected.results):
        return Gap(Doubt.RESULTS_CHANGED)
    found = disagreement(execution)
    if found is None or actual.ending is Ending.RACE:
        return None
    out_of_stack = actual.ending is Ending.STACK_OVERFLOW or (
        actual.signal == signal.SIGSEGV and execution.expected.steps > _STEPS_TO_FILL_A_STACK
    )
    if out_of_stack and held_by_loops(evidence.before):
        return Gap(Doubt.LOOP_HOLDS_ALLOCA)
    engine = f"natively on {execution.threads} threads" if execution.threads else "interpreted"
    message = f"for {execution.call}, {engine}, {found.story}"
    return Violation(_ORACLE, Kind.WRONG_CODE, message, found.symptom, execution=execution)
