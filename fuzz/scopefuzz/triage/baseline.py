"""Whether another build fails on a program in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum

from scopecheck.evidence import Kind, Violation
from scopecheck.inputs import INPUT_COUNT
from scopecheck.ir import Module
from scopefuzz.checking import Checker, Effort, Report, Subject
from scopefuzz.errors import UsageError
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import Pipeline


class Result(Enum):
    FAILS = "fails"
    PASSES = "passes"
    DIFFERS = "fails differently"
    REFUSES = "refuses it"
    UNPARSED = "does not parse"


def is_alike(kind: Kind, symptom: str, other: Violation) -> bool:
    """Frames and messages change between releases. Only hazards come several to a program."""
    return other.kind is kind and (kind is not Kind.HAZARD or other.symptom == symptom)


def result_of(report: Report, kind: Kind, symptom: str) -> Result:
    violations = [violation for failure in report.failures for violation in failure.violations]
    if any(is_alike(kind, symptom, violation) for violation in violations):
        return Result.FAILS
    if any(violation.kind is not Kind.HAZARD for violation in violations):
        return Result.DIFFERS
    if report.rejection:
        return Result.UNPARSED
    return Result.PASSES if report.completed else Result.REFUSES


def elsewhere(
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
    is_native = violation.execution is not None and violation.execution.threads > 0
    comes_and_goes = (
        violation.kind in (Kind.CRASH, Kind.INVALID_IR) or violation.oracle == "determinism"
    )
    effort = replace(effort, native=is_native, repeats=effort.repeats if comes_and_goes else 0)
    report = Checker(baseline, effort).check([subject], pipeline)[0]
    return result_of(report, violation.kind, violation.symptom)
