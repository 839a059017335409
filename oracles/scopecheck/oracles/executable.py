"""A Fortran program does the same whichever compiler built it, and at any level of optimization.

Flang's executables are compared with a second compiler's, or else with Flang's own at -O0. A
difference is a violation only if the program has one right result: it has no race, no undefined
behaviour that a check can find, and nothing that each compiler may choose.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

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
from scopecheck.fortran import printed, reading
from scopecheck.fortran.printed import Likeness
from scopecheck.fortran.transcripts import Linked, Transcript, Vetting
from scopecheck.ir import Module
from scopecheck.symptoms import Key

_NAME = "executable"
_SHOWN = 100
_KEYS = {
    Ending.RETURNED: Key.WRONG_VALUE,
    Ending.ABORTED: Key.FAILED_ASSERTION,
    Ending.SIGNAL: Key.KILLED,
    Ending.ENDLESS: Key.ENDLESS,
    Ending.STACK_OVERFLOW: Key.STACK_OVERFLOW,
}


class Mismatch(NamedTuple):
    """A run of Flang's executable that differs from the reference on as many threads."""

    actual: Transcript
    expected: Transcript
    in_output: printed.Difference | None
    """The difference in what they print, or None if they end differently."""
    is_right_unoptimized: bool


def mismatch_of(actual: Transcript, expected: Transcript) -> printed.Difference | None:
    """Return how two runs differ in their output, or None if they end differently."""
    is_alike = (actual.ending, actual.status) == (expected.ending, expected.status)
    return printed.difference(actual.output, expected.output) if is_alike else None


def _pairs(linked: Linked) -> Iterator[tuple[Transcript, Transcript]]:
    references = {run.threads: run for run in reversed([*linked.second, *linked.tested])}
    for run in linked.tested:
        if run is not references[run.threads]:
            yield run, references[run.threads]


def was_compared(linked: Linked) -> bool:
    return any(expected.ending is Ending.RETURNED for _, expected in _pairs(linked))


def first_mismatch(program: Module, linked: Linked) -> Mismatch | None:
    """Return the plainest mismatch: at the lowest level, and then on the fewest threads."""
    model = linked.model
    is_ordered = model.is_complete and not model.prints_in_any_order
    is_ordered |= not reading.constructs(program)
    wrong = (Likeness.OTHER, *[Likeness.REORDERED] * is_ordered)
    for actual, expected in _pairs(linked):
        found = mismatch_of(actual, expected)
        if expected.ending is Ending.RETURNED and (found is None or found.likeness in wrong):
            return Mismatch(actual, expected, found, actual.compiler != linked.tested[0].compiler)
    return None


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    if (linked := evidence.linked) is None:
        return
    program, model = evidence.before, linked.model
    mismatch = first_mismatch(program, linked)
    if model.is_flangs_race:
        message = f"Flang's code has a race that the source has not: {model.race}"
        message += f"; {_story(mismatch)}" if mismatch else ""
        yield Violation("race", Kind.WRONG_CODE, message, Symptom(Key.RACE.text()))
    elif model.race:
        yield Inconclusive("race", Gap.of(Doubt.SOURCE_RACES, model.race))
    elif mismatch and (excuse := excuse_for(mismatch, program, linked)):
        yield Inconclusive(_NAME, Gap.of(Doubt.NO_SINGLE_RESULT, _story(mismatch), excuse))
    elif mismatch:
        yield _violation(mismatch, linked)
    else:
        yield from (Inconclusive(_NAME, gap) for gap in _gaps(program, linked))


def _gaps(program: Module, linked: Linked) -> Iterator[Gap]:
    for actual, expected in _pairs(linked):
        found = mismatch_of(actual, expected)
        if expected.ending is not Ending.RETURNED:
            yield Gap.of(Doubt.REFERENCE_FAILS, expected.compiler, expected.how_it_ends)
            return
        if found and found.likeness is Likeness.CLOSE:
            story = _story(Mismatch(actual, expected, found, False))
            yield Gap.of(Doubt.NO_SINGLE_RESULT, story, "rounding may explain that")
            break
    model = linked.model
    if model.fault:
        yield Gap.of(Doubt.MODEL_FAULT, model.fault)
    elif model.gap and reading.constructs(program):
        yield Gap.of(Doubt.RACES_UNJUDGED, model.gap)


def excuse_for(mismatch: Mismatch, program: Module, linked: Linked) -> str:
    """Return why a mismatch need not be the compiler's fault, or ""."""
    actual, expected, in_output, is_right_unoptimized = mismatch
    model, vetting = linked.model, linked.vetting or Vetting()
    if vetting.complaint:
        return f"the source is not valid: {vetting.complaint}"
    for repeat in vetting.repeats:
        found = mismatch_of(repeat, expected)
        if found is None or (in_output and found.likeness >= in_output.likeness):
            return f"another run with {repeat.compiler} differs too"
    # A race of the source need not be in Flang's code, and may always go one way in the other's.
    for other in linked.second:
        found = mismatch_of(actual, other)
        if found and found.likeness is Likeness.SAME and other is not expected:
            return f"{other.compiler} gives the same with OMP_NUM_THREADS={other.threads}"
    if in_output and (choice := reading.left_to_the_compiler(program)):
        return f"each compiler may choose what '{choice}' gives"
    pairs = (printed.difference(one, vetting.model_prints[0]) for one in vetting.model_prints)
    if any(found.likeness is Likeness.OTHER for found in pairs):
        return "the result depends on the schedule"
    is_sequential = actual.threads == 1 and reading.can_run_alone(program)
    can_race = reading.constructs(program) and actual.ending is not Ending.STACK_OVERFLOW
    if can_race and not (model.is_complete or is_sequential):
        return f"the source may race: {model.gap or 'the model did not try all of it'}"
    is_mixed = model.prints_in_any_order and printed.has_the_same_tokens(
        actual.output, expected.output
    )
    if in_output and is_mixed:
        return "several threads print at once"
    if (model.is_suspect or not (linked.second or model.is_complete)) and not vetting.is_memchecked:
        return "the source may read undefined values, which valgrind could tell"
    promise = is_right_unoptimized and reading.unchecked_promise(program)
    return f"the optimizer trusts that {promise}" if promise else ""


def _quoted(line: str) -> str:
    return f"'{line[:_SHOWN]}{'...' * (len(line) > _SHOWN)}'" if line else "nothing"


def _story(mismatch: Mismatch) -> str:
    actual, expected, found, _ = mismatch
    threads = f"with OMP_NUM_THREADS={actual.threads}"
    if found is None:
        ours = f"the program from {actual.compiler} {actual.how_it_ends}"
        return f"{threads}, {ours}, and that from {expected.compiler} {expected.how_it_ends}"
    ours = f"{actual.compiler} prints {_quoted(found.ours)} as line {found.line}"
    return f"{threads}, {ours}, and {expected.compiler} prints {_quoted(found.theirs)}"


def _violation(mismatch: Mismatch, linked: Linked) -> Violation:
    actual, message = mismatch.actual, _story(mismatch)
    if mismatch.is_right_unoptimized and linked.second:
        message += f", as does {linked.tested[0].compiler}"
    elif linked.model.fault:
        message += f"; in the model, {linked.model.fault}"
    elif linked.second and actual.ending is Ending.RETURNED:
        message += "; nothing else says which is right"
    message += f"; it goes wrong in {linked.blamed}" if linked.blamed else ""
    ending = None if actual.ending is Ending.RETURNED else actual.ending
    symptom = Symptom(_KEYS[actual.ending].text(), ending=ending)
    return Violation(_NAME, Kind.WRONG_CODE, message, symptom, blamed=linked.blamed)


ORACLE = Oracle(_NAME, judge, runs_programs=True)
