"""Whether other builds fail on a program in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.evidence import Doubt, Inconclusive, Kind, Violation
from scopecheck.ir import Module, print_module
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import THOROUGH, Effort
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import is_alike
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import Pipeline

THREADED_ATTEMPTS = 12
"""For a failure on real threads to show. Each runs every input at four thread counts."""
FLAKY_ATTEMPTS = 3
_REPEATS_OF_A_SURE_FAILURE = 3
_AS_WHEN_FOUND = (
    *(Doubt.UNREACHED, Doubt.OPEN_RESULT, Doubt.UNCALLABLE, Doubt.NESTED),
    *(Doubt.INPUT_FAILS, Doubt.INPUT_GUESSES, Doubt.INPUT_RACES),
)
"""Gaps in the reproducer itself. The inputs that once showed its failure were judged again."""


class Result(Enum):
    FAILS = "fails"
    PASSES = "passes"
    DIFFERS = "fails differently"
    REFUSES = "refuses it"
    UNPARSED = "does not parse"
    UNJUDGED = "gets no verdict"


def may_come_and_go(kind: Kind, oracle: str) -> bool:
    """Whether the compiler can fail like this in one run and not in the next."""
    return kind in (Kind.CRASH, Kind.INVALID_IR) or oracle == "determinism"


class Sought(NamedTuple):
    """The failure that a reproducer is known for."""

    kind: Kind
    symptom: str = ""
    oracle: str = ""

    @classmethod
    def of(cls, violation: Violation) -> Sought:
        return cls(violation.kind, str(violation.symptom), violation.oracle)


def open_doubts(report: Report, sought: Sought | None) -> list[Inconclusive]:
    """Those that leave open whether the failure, or with None any failure, is there."""
    by_running = sought is None or (
        sought.kind is Kind.WRONG_CODE and sought.oracle in ("", "execution", "race", "ownership")
    )
    harmless = []
    if report.compared:
        harmless += [Doubt.OUT_OF_FUEL, *(_AS_WHEN_FOUND if sought and sought.oracle else ())]
    return [
        doubt
        for doubt in report.inconclusive
        if doubt.oracle == "verifier" or (by_running and doubt.gap.doubt not in harmless)
    ]


def result_of(report: Report, sought: Sought | None) -> Result:
    violations = [violation for failure in report.failures for violation in failure.violations]
    if sought and any(is_alike(sought.kind, sought.symptom, v) for v in violations):
        return Result.FAILS
    if any(violation.kind is not Kind.HAZARD for violation in violations):
        return Result.DIFFERS
    if report.rejection:
        return Result.UNPARSED
    if not report.completed:
        return Result.REFUSES
    return Result.UNJUDGED if open_doubts(report, sought) else Result.PASSES


def result_on(
    baseline: Target,
    target: Target,
    module: Module,
    pipeline: Pipeline,
    violation: Violation,
    effort: Effort,
    inputs: Sequence[int] = ALL_INPUTS,
    *,
    varies: bool = False,
) -> Result:
    """How `baseline` takes a program that fails on `target`, if it `varies` only in some runs."""
    # Custom syntax travels between releases; the generic form does not.
    if (theirs := readable(baseline, target.write(module), pipeline)) is None:
        return Result.UNPARSED
    subject = Subject(theirs, inputs)
    repeats = effort.repeats if may_come_and_go(violation.kind, violation.oracle) or varies else 0
    effort = replace(effort, native=violation.is_native, repeats=repeats)
    report = Checker(baseline, effort).check([subject], pipeline)[0]
    return result_of(report, Sought.of(violation))


def readable(target: Target, text: str, pipeline: Pipeline) -> Module | None:
    """None if the target cannot read it or lacks a pass."""
    try:
        for step in pipeline:
            target.require(step)
        return target.read(text, "the reproducer")
    except UsageError:
        return None


def examine(
    target: Target, text: str, pipeline: Pipeline, repeats: int = THOROUGH.repeats
) -> Report | None:
    """A thorough check of a reproducer, if it is `readable`."""
    if (module := readable(target, text, pipeline)) is None:
        return None
    effort = replace(THOROUGH, repeats=repeats, native=False, diagnose=False)
    return Checker(target, effort).check_alone(Subject(module), pipeline)


class Recheck(NamedTuple):
    result: Result
    signature: Signature | None = None
    """How it fails now, if that has changed. Frames and messages differ between toolchains."""
    generic: str = ""
    shown: Sequence[tuple[Failure, Violation]] = ()


def recheck(target: Target, finding: Finding, *, quickly: bool = False) -> Recheck:
    """It passes only if it does so often enough that a failure which comes and goes would show.

    To go `quickly` is to take one that never failed to show for a sure one.
    """
    kind, text = finding.signature.kind, finding.signature.text
    # Of a pass's outputs, only some may be wrong.
    may_vary = kind is Kind.CRASH or (kind is Kind.WRONG_CODE and not finding.is_native)
    is_flaky = finding.rate < 1 or finding.oracle in ("determinism", "erase-before-use")
    repeats = (
        THOROUGH.repeats if is_flaky or (may_vary and not quickly) else _REPEATS_OF_A_SURE_FAILURE
    )
    attempts = THREADED_ATTEMPTS if finding.is_native else 1
    for _ in range(FLAKY_ATTEMPTS if is_flaky else attempts):
        report = examine(target, finding.text_for(target), finding.pipeline, repeats)
        if report is None:
            return Recheck(Result.UNPARSED)
        if (result := result_of(report, Sought(kind, text, finding.oracle))) is not Result.PASSES:
            shown = [
                (failure, violation)
                for failure in report.failures
                for violation in failure.violations
                if is_alike(kind, text, violation)
            ]
            shown.sort(key=lambda pair: str(pair[1].symptom) != text)
            now = next((Signature.of(failure.step, v) for failure, v in shown), None)
            changed = None if now == finding.signature else now
            return Recheck(result, changed, print_module(report.subject.module), shown)
    return Recheck(Result.PASSES)


@dataclass(frozen=True, slots=True)
class Row:
    target: Target
    result: Result
    message: str


def bisect(
    targets: Sequence[Target], text: str, pipeline: Pipeline, sought: Sought | None = None
) -> list[Row]:
    """Unless a failure is `sought`, that of the last target that fails is."""
    is_steady = sought is not None and sought.kind is Kind.HANG
    repeats = _REPEATS_OF_A_SURE_FAILURE if is_steady else THOROUGH.repeats
    reports = [examine(target, text, pipeline, repeats) for target in targets]
    firsts = [r.failures[0].violations[0] if r and r.failures else None for r in reports]
    sought = sought or next(map(Sought.of, filter(None, reversed(firsts))), None)
    rows = []
    for target, report, first in zip(targets, reports, firsts, strict=True):
        doubt = next(iter(open_doubts(report, sought)), None) if report else None
        message = first.message if first else doubt.reason if doubt else ""
        rows.append(Row(target, result_of(report, sought) if report else Result.UNPARSED, message))
    return rows
