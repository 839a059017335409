"""The output does what the input does: it refines it, in the interpreter and on real threads.

A call counts only if the input returns from it without undefined behaviour or a race, and gives one
result under every schedule that was tried. Then a different result, or a new trap, deadlock or
endless loop, is a violation. Translated code runs in both: the interpreter is exact, and real
threads are the check on its model of the runtime.
"""

from __future__ import annotations

import signal
from collections.abc import Iterator
from dataclasses import replace

from scopecheck.engine.inputs.stubs import Reach
from scopecheck.engine.runs import Ending, Fact, Run
from scopecheck.evidence import (
    Doubt,
    Evidence,
    Execution,
    Freeing,
    Gap,
    Inconclusive,
    Kind,
    Oracle,
    OracleResult,
    Symptom,
    Violation,
)
from scopecheck.ir.layout import data_layout
from scopecheck.oracles.alloca_scope.cycles import held_by_loops
from scopecheck.oracles.execution import libomp, limits
from scopecheck.oracles.execution.layout import depends_on_layout
from scopecheck.oracles.execution.refinement import (
    WRONG_VALUE,
    Difference,
    difference,
    has_other_results,
)
from scopecheck.symptoms import Key

LEAK = Symptom(Key.LEAK.text())
_ORACLE = "execution"
_VACUOUS = (Doubt.INPUT_FAILS, Doubt.INPUT_GUESSES)
_EXCUSES = {
    Fact.COPY_MAY_ALIAS: Doubt.COPY_MAY_ALIAS,
    Fact.READS_UNUSED_STRIDE: Doubt.UNUSED_STRIDE,
}
"""The facts of the input's run that let a pass change the values which it gives."""
_UNSTABLE = Gap(Doubt.DEPENDS_ON_SCHEDULE)
_STEPS_TO_FILL_A_STACK = 10_000
"""The length of a run, in steps, beyond which a native segfault may be a stack overflow."""


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    executions = counted(evidence)
    answers = [_answer(evidence, execution) for execution in executions]
    # Two schedules can agree on one input by luck.
    pairs = zip(executions, answers, strict=True)
    unstable = {(e.call.function, e.call.is_tentative) for e, a in pairs if a == _UNSTABLE}
    found: dict[tuple[str, bool], Violation] = {}
    gaps = list(evidence.not_executed)
    agreeing = []
    for execution, answer in zip(executions, answers, strict=True):
        call = execution.call
        if {(call.function, False), (call.function, call.is_tentative)} & unstable:
            continue
        if isinstance(answer, Violation):
            found.setdefault((call.function, answer.is_native), answer)
        elif answer is None:
            agreeing.append(execution)
    gaps += _gaps(executions, answers)
    native = evidence.native.executions if evidence.native else ()
    if len(executions) < len(evidence.executions) + len(native):
        gaps.append(
            Gap(Doubt.INPUT_READS_UNDEFINED if evidence.via_fortran else Doubt.LAYOUT_DIFFERS)
        )
    if not found:
        gaps += limits.of(agreeing, evidence.must_run)
    yield from found.values()
    yield from (Inconclusive(_ORACLE, gap) for gap in dict.fromkeys(gaps))


def _gaps(executions: list[Execution], answers: list[Violation | Gap | None]) -> Iterator[Gap]:
    """Yield the reasons why some calls got no verdict, if they are worth reporting.

    A call that is undefined on the input, or whose huge index is too much for the interpreter, is
    reported only if no other call of that function got a verdict. A tentative call that the input
    has no single result for is not reported.
    """
    pairs = list(zip(executions, answers, strict=True))
    judged = {e.call.function for e, answer in pairs if not isinstance(answer, Gap)}
    for execution, answer in pairs:
        if not isinstance(answer, Gap):
            continue
        call, last = execution.call, execution.actual or execution.expected
        is_long = answer.doubt is Doubt.OUT_OF_FUEL
        # A run with no steps was never begun.
        is_same_path = call.reach is Reach.READS or call.earlier or call.in_team
        is_lost = is_long and (is_same_path or not last.steps)
        if call.is_tentative and why_unreliable(execution) and not is_lost:
            continue
        is_too_much = (is_long or last.is_too_large) and call.has_a_huge_index and last.steps
        is_vacuous = is_too_much or answer.doubt in _VACUOUS
        if not (is_vacuous and call.function in judged):
            yield replace(answer, call=call) if is_long else answer


def counted(evidence: Evidence) -> list[Execution]:
    """Return the interpreted and native executions that a verdict may rest on.

    The most ordinary calls come first. Runs that Fortran forbids are left out, and so are all of
    an engine's runs if some differ and a change of data layout could explain that.
    """
    return sorted(
        _admissible(evidence), key=lambda one: (len(one.breaks), one.call.has_a_huge_index)
    )


def _admissible(evidence: Evidence) -> list[Execution]:
    interpreted, native = list(evidence.executions), evidence.native
    if evidence.via_fortran:
        both = (*interpreted, *(native.executions if native else ()))
        return [one for one in both if Fact.READS_UNDEFINED not in one.expected.facts]
    if evidence.interpreted and any(map(disagreement, interpreted)):
        is_excused = depends_on_layout(evidence.before, data_layout(evidence.interpreted))
        interpreted = [] if is_excused else interpreted
    if native is None:
        return interpreted
    is_excused = any(map(disagreement, native.executions)) and depends_on_layout(native.module)
    return [*interpreted, *(() if is_excused else native.executions)]


def why_unusable(expected: Run) -> Gap | None:
    """Return why a run of the input cannot serve as the expected behaviour, or None if it can."""
    if expected.ending is Ending.UNSUPPORTED:
        return Gap.of(Doubt.UNSUPPORTED, expected.detail)
    if expected.ending is Ending.ENDLESS:
        return Gap(Doubt.OUT_OF_FUEL)
    if expected.ending is Ending.RACE:
        return Gap(Doubt.INPUT_RACES)
    if expected.ending not in (Ending.RETURNED, Ending.ABORTED):
        return Gap.of(Doubt.INPUT_FAILS, expected.ending.value)
    if Key.VIEW_OUT_OF_BOUNDS in expected.faults:
        return Gap.of(Doubt.INPUT_FAILS, Ending.UNDEFINED.value)
    return Gap(Doubt.INPUT_GUESSES) if expected.guessed else None


def why_unreliable(execution: Execution) -> Gap | None:
    """Return why the input's runs under different schedules give no single result, or None."""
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
    # A pass may remove an allocation, but translation must free whatever the program frees.
    is_tidy = expected.heap_blocks == 0 and Fact.USES_TENSORS not in expected.facts
    if not found and execution.threads and is_tidy and actual.heap_blocks > 0:
        return Difference(leaking(actual.heap_blocks), LEAK, "it frees all that it allocates")
    return found


def leaking(blocks: int) -> str:
    return "it leaks a heap block" if blocks == 1 else f"it leaks {blocks} heap blocks"


def is_unsupported(execution: Execution) -> bool:
    return (execution.actual or execution.expected).ending is Ending.UNSUPPORTED


def was_compared(execution: Execution) -> bool:
    """Whether the output was run, and the input gave a result to hold that run against."""
    expected, actual = execution.expected, execution.actual
    if actual is None or is_unsupported(execution) or why_unreliable(execution):
        return False
    return actual.ending is not expected.ending or not has_other_results(expected, actual)


def is_narrowed(evidence: Evidence, execution: Execution) -> bool:
    """Whether the pass narrows `index`, and the call has one that needs its full width."""
    return evidence.narrows_index and Fact.WIDE_INDEX in execution.expected.facts


def is_wrong(execution: Execution) -> bool:
    return bool(disagreement(execution)) and not why_unreliable(execution)


def _answer(evidence: Evidence, execution: Execution) -> Violation | Gap | None:
    expected, actual = execution.expected, execution.actual
    if gap := why_unreliable(execution):
        return gap
    if actual is None or actual.ending is Ending.UNSUPPORTED:
        return Gap.of(Doubt.OUTPUT_UNSUPPORTED, actual.detail if actual else "nothing was run")
    if actual.ending is expected.ending and has_other_results(expected, actual):
        return Gap(Doubt.RESULTS_CHANGED)
    found = disagreement(execution)
    if found is None:
        return Gap(Doubt.CALLS_LOST) if actual.calls is None else None
    if is_narrowed(evidence, execution):
        return Gap(Doubt.INDEX_NARROWED)
    if actual.ending is Ending.RACE or actual.on_heap:
        return None
    if found.symptom == LEAK and evidence.freeing is Freeing.LEFT_TO_OTHERS:
        return None
    if found.is_identity and evidence.freeing is Freeing.ALL:
        return None  # Such a pass copies what a function may not hand over.
    if actual.ending is Ending.RETURNED and not found.symptom.ending:
        if Fact.ROUNDING_IS_OPEN in actual.facts - expected.facts:
            reverse = difference(execution.call, actual, expected)
            if not (reverse and found.place and reverse.place == found.place):
                return Gap(Doubt.OPEN_ROUNDING)
        for fact in _EXCUSES.keys() & expected.facts:
            return Gap(_EXCUSES[fact])
    if execution.threads and (fault := libomp.own_fault(execution)):
        return fault
    if execution.threads and evidence.native and evidence.native.rests_on_one_libomp:
        return Gap(Doubt.ONE_LIBOMP)
    if actual.cause == Key.MISALIGNED.text() and Fact.ALIGNED_BY_LUCK in execution.expected.facts:
        return Gap(Doubt.ALIGNED_BY_LUCK)
    out_of_stack = actual.ending is Ending.STACK_OVERFLOW or (
        actual.signal == signal.SIGSEGV and execution.expected.steps > _STEPS_TO_FILL_A_STACK
    )
    if out_of_stack and held_by_loops(evidence.before):
        return Gap(Doubt.LOOP_HOLDS_ALLOCA)
    how = " ".join([execution.engine, *execution.conditions])
    message = f"{execution.occasion}, {how}, {found.story}"
    right = f"for {execution.call}, {found.expected}"
    symptom = _with_alternatives(found.symptom, execution)
    return Violation(_ORACLE, Kind.WRONG_CODE, message, symptom, execution, expected=right)


def _with_alternatives(symptom: Symptom, execution: Execution) -> Symptom:
    """Return the symptom, noting that a reduced program may show a wrong value in its place.

    Poison, a trap or an endless loop may follow from a wrong value. A deadlock does not.
    """
    is_deadlock = symptom.ending is (Ending.ENDLESS if execution.threads else Ending.DEADLOCK)
    may_follow = (symptom.culprit or symptom.ending) and not is_deadlock
    return replace(symptom, alternatives=(WRONG_VALUE.cause,)) if may_follow else symptom


ORACLE = Oracle("execution", judge, runs_programs=True)
