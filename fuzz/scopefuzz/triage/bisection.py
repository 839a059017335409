"""Whether other builds fail on a program in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from scopecheck.engine.inputs import INPUT_COUNT
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import Module, print_module
from scopefuzz.check.checker import Checker, Report
from scopefuzz.check.effort import THOROUGH, Effort
from scopefuzz.check.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import is_alike
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import Pipeline

THREADED_ATTEMPTS = 12
"""For a failure on real threads to show. Each runs every input at four thread counts."""
_FLAKY_ATTEMPTS = 3
_REPEATS_OF_A_SURE_FAILURE = 3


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


def result_of(report: Report, kind: Kind, symptom: str) -> Result:
    violations = [violation for failure in report.failures for violation in failure.violations]
    if any(is_alike(kind, symptom, violation) for violation in violations):
        return Result.FAILS
    if any(violation.kind is not Kind.HAZARD for violation in violations):
        return Result.DIFFERS
    if report.rejection:
        return Result.UNPARSED
    return Result.PASSES if report.completed else Result.REFUSES


def result_on(
    baseline: Target,
    target: Target,
    module: Module,
    pipeline: Pipeline,
    violation: Violation,
    effort: Effort,
    inputs: Sequence[int] = range(INPUT_COUNT),
) -> Result:
    """How `baseline` takes a program that fails on `target`."""
    try:
        for step in pipeline:
            baseline.require(step)
        # Custom syntax travels between releases; the generic form does not.
        subject = Subject(baseline.read(target.write(module), "the program"), inputs)
    except UsageError:
        return Result.UNPARSED
    repeats = effort.repeats if may_come_and_go(violation.kind, violation.oracle) else 0
    effort = replace(effort, native=violation.is_native, repeats=repeats)
    report = Checker(baseline, effort).check([subject], pipeline)[0]
    return result_of(report, violation.kind, str(violation.symptom))


def examine(
    target: Target, text: str, pipeline: Pipeline, repeats: int = THOROUGH.repeats
) -> Report | None:
    """A thorough check of a reproducer; None if the target cannot read it or lacks a pass."""
    try:
        for step in pipeline:
            target.require(step)
        subject = Subject(target.read(text, "the reproducer"))
    except UsageError:
        return None
    effort = replace(THOROUGH, repeats=repeats, native=False, diagnose=False)
    return Checker(target, effort).check_alone(subject, pipeline)


class Recheck(NamedTuple):
    result: Result
    signature: Signature | None = None
    """How it fails now, if that has changed. Frames and messages differ between toolchains."""
    generic: str = ""


def recheck(target: Target, finding: Finding) -> Recheck:
    """It passes only if it does so often enough that a failure which comes and goes would show."""
    kind, text = finding.signature.kind, finding.signature.text
    is_flaky = finding.rate < 1 or finding.oracle in ("determinism", "erase-before-use")
    repeats = THOROUGH.repeats if is_flaky or kind is Kind.CRASH else _REPEATS_OF_A_SURE_FAILURE
    attempts = THREADED_ATTEMPTS if finding.is_native else 1
    for _ in range(_FLAKY_ATTEMPTS if is_flaky else attempts):
        report = examine(target, finding.text_for(target), finding.pipeline, repeats)
        if report is None:
            return Recheck(Result.UNPARSED)
        if (result := result_of(report, kind, text)) is not Result.PASSES:
            shown = [
                Signature.of(failure.step, violation)
                for failure in report.failures
                for violation in failure.violations
                if is_alike(kind, text, violation)
            ]
            changed = None if finding.signature in shown else next(iter(shown), None)
            return Recheck(result, changed, print_module(report.subject.module))
        # A program that was not run cannot have shown that it is now compiled correctly.
        if any(doubt.oracle == finding.oracle for doubt in report.inconclusive):
            return Recheck(Result.UNJUDGED)
    return Recheck(Result.PASSES)


@dataclass(frozen=True, slots=True)
class Row:
    target: Target
    result: Result
    message: str


def bisect(
    targets: Sequence[Target], text: str, pipeline: Pipeline, known: tuple[Kind, str] | None = None
) -> list[Row]:
    """Unless the kind and symptom are `known`, those of the last target that fails count."""
    is_steady = known is not None and known[0] in (Kind.WRONG_CODE, Kind.HANG)
    repeats = _REPEATS_OF_A_SURE_FAILURE if is_steady else THOROUGH.repeats
    reports = [examine(target, text, pipeline, repeats) for target in targets]
    firsts = [r.failures[0].violations[0] if r and r.failures else None for r in reports]
    last = next(filter(None, reversed(firsts)), None)
    kind, symptom = known or ((last.kind, str(last.symptom)) if last else (Kind.CRASH, ""))
    return [
        Row(
            target,
            result_of(report, kind, symptom) if report else Result.UNPARSED,
            first.message if first else "",
        )
        for target, report, first in zip(targets, reports, firsts, strict=True)
    ]
