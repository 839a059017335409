"""Checking a program from Python."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace

from scopecheck.evidence import Doubt, Outcome, Status
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import Verdict, verdict_of
from scopefuzz.errors import UsageError
from scopefuzz.sources.text import chunks
from scopefuzz.targets import Target, pipelines, shared_target
from scopefuzz.targets.target import Rejection

_EFFORT = replace(THOROUGH, repeats=0, diagnose=False)
"""A property test makes many checks, so each step runs once."""


@dataclass(frozen=True)
class Violation:
    oracle: str
    kind: str
    step: str
    message: str


@dataclass(frozen=True, repr=False)
class Result:
    """It is true unless there is a violation or nothing could be judged."""

    verdict: str
    """violated, clean, partial or unjudged, as `scopefuzz check` gives them."""
    violations: tuple[Violation, ...]
    inconclusive: tuple[str, ...]
    """Why some oracle could not tell."""

    def __bool__(self) -> bool:
        return self.verdict in (Verdict.CLEAN, Verdict.PARTIAL)

    def __repr__(self) -> str:
        found = (f"{v.kind} in {v.step}, by {v.oracle}: {v.message}" for v in self.violations)
        return "; ".join([self.verdict, *found, *self.inconclusive])


def check(
    program: object, *, pipeline: str, target: str | os.PathLike[str] | None = None
) -> Result:
    """Run the pipeline on a program, or on MLIR in any syntax, and judge each step.

    `pipeline` and `target` are as for the command. Raises ValueError if the target cannot run the
    pipeline or does not take the program.
    """
    try:
        chosen, steps = shared_target(target), pipelines.parse(pipeline)
        for step in steps:
            chosen.require(step)
        subjects = [Subject(chosen.read(text, "the program")) for text in _texts(program)]
    except UsageError as error:
        raise ValueError(str(error)) from None
    checker = Checker(chosen, _EFFORT)
    return _result([checker.check_alone(subject, steps) for subject in subjects])


def check_pair(
    before: object,
    after: object,
    *,
    target: str | os.PathLike[str] | None = None,
) -> Result:
    """Judge what some pass made of a program. Each may be anything that prints as MLIR.

    The target reads and verifies both. Raises ValueError if it does not take `before`.
    """
    try:
        chosen = shared_target(target)
        inputs, outputs = _texts(before), _texts(after)
        if len(inputs) != len(outputs):
            raise UsageError(f"there are {len(inputs)} programs before and {len(outputs)} after")
        subjects = [Subject(chosen.read(text, "before")) for text in inputs]
        outcomes = [_outcome(chosen, text) for text in outputs]
    except UsageError as error:
        raise ValueError(str(error)) from None
    pairs, checker = zip(subjects, outcomes, strict=True), Checker(chosen, _EFFORT)
    return _result([checker.compare(subject, outcome, "unknown") for subject, outcome in pairs])


def _outcome(target: Target, text: str) -> Outcome:
    try:
        return target.read_output(text, "after")
    except Rejection as rejection:
        return Outcome(Status.INVALID, diagnostics=f"error: {rejection.reason}")


def _texts(program: object) -> list[str]:
    if texts := chunks(str(program).removeprefix("\ufeff").replace("\r\n", "\n")):
        return texts
    raise UsageError("the text holds no IR")


def _result(reports: list[Report]) -> Result:
    doubts = [doubt for report in reports for doubt in report.inconclusive]
    for broken in (doubt for doubt in doubts if doubt.gap.doubt is Doubt.BROKEN_TOOL):
        raise ValueError(broken.reason)
    violations = tuple(
        Violation(v.oracle, v.kind.value, pipelines.pass_name(failure.step), v.message)
        for report in reports
        for failure in report.failures
        for v in failure.violations
    )
    reasons = tuple(dict.fromkeys(doubt.reason for doubt in doubts))
    return Result(verdict_of(reports, violations, doubts).value, violations, reasons)
