"""Runs a reproducer on other builds of the compiler, to see whether they fail in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.evidence import Doubt, Inconclusive, Kind, Violation
from scopecheck.ir import Module, print_module
from scopecheck.oracles import oracle_named
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import QUICK, THOROUGH, Effort
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding, Result
from scopefuzz.findings.identity import is_alike
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target

THREADED_ATTEMPTS = 12
"""The number of checks after which a failure on real threads counts as gone.

Each check runs every input at four thread counts, and a race may show in few of those runs.
"""
FLAKY_ATTEMPTS = 3
"""The number of thorough checks after which a flaky failure counts as gone.

Together they miss a failure that shows in one run of 25 less than once in a hundred times.
"""
_AS_WHEN_FOUND = (
    *(Doubt.UNREACHED, Doubt.OPEN_RESULT, Doubt.UNCALLABLE, Doubt.NESTED),
    *(Doubt.INPUT_FAILS, Doubt.INPUT_GUESSES, Doubt.INPUT_RACES),
)
"""The reasons for an inconclusive check that come from the reproducer and not the compiler.

An example is code that no input reaches. A build can pass despite them, since the inputs that once
failed were still compared.
"""


def may_be_flaky(kind: Kind, oracle: str) -> bool:
    """Whether the compiler can fail like this in one run and not in the next."""
    return kind in (Kind.CRASH, Kind.INVALID_IR) or oracle_named(oracle).compares_repeats


class Sought(NamedTuple):
    """The particular failure that a reproducer is expected to show."""

    kind: Kind
    symptom: str = ""
    oracle: str = ""

    @classmethod
    def of(cls, violation: Violation) -> Sought:
        return cls(violation.kind, violation.symptom.key, violation.oracle)


def open_doubts(report: Report, sought: Sought | None) -> list[Inconclusive]:
    """Return the report's inconclusive results that could hide the `sought` failure.

    If `sought` is None, return those that could hide any failure.
    """
    by_running = sought is None or (
        sought.kind is Kind.WRONG_CODE
        and (not sought.oracle or oracle_named(sought.oracle).runs_programs)
    )
    harmless = []
    if report.compared:
        harmless += [Doubt.OUT_OF_FUEL, *(_AS_WHEN_FOUND if sought and sought.oracle else ())]
    return [
        doubt
        for doubt in report.inconclusive
        if oracle_named(doubt.oracle).vouches_for_output
        or (by_running and doubt.gap.doubt not in harmless)
    ]


def result_of(report: Report, sought: Sought | None) -> Result:
    """Return whether the report shows the `sought` failure, another failure, or none."""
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
    """Return whether `baseline` passes or fails a program that shows `violation` on `target`.

    `varies` says that the failure shows only in some runs, so that the baseline is run repeatedly.
    """
    # Custom syntax travels between releases; the generic form does not.
    text = target.write(module)
    theirs = readable(baseline, text, pipeline)
    if theirs is None and readable(target, text, pipeline) is None:
        # MLIR cannot parse all that it prints, such as a negative case of a 64-bit cf.switch.
        theirs = readable(baseline, print_module(module), pipeline)
    if theirs is None:
        return Result.UNPARSED
    subject = Subject(theirs, inputs)
    repeats = effort.repeats if may_be_flaky(violation.kind, violation.oracle) or varies else 0
    effort = replace(effort, native=violation.is_native, repeats=repeats)
    report = Checker(baseline.admitting([theirs]), effort).check([subject], pipeline)[0]
    return result_of(report, Sought.of(violation))


def readable(target: Target, text: str, pipeline: Pipeline) -> Module | None:
    """Return `text` as the target parses it, or None if it cannot, or lacks one of the passes."""
    try:
        for step in pipeline:
            target.require(step)
        return target.read(text, "the reproducer")
    except UsageError:
        return None


def examine(
    target: Target, text: str, pipeline: Pipeline, repeats: int = THOROUGH.repeats
) -> Report | None:
    """Check a reproducer thoroughly. Return None if the target cannot parse it or lacks a pass."""
    if (module := readable(target, text, pipeline)) is None:
        return None
    effort = replace(THOROUGH, repeats=repeats, native=False, diagnose=False)
    return Checker(target.admitting([module]), effort).check_alone(Subject(module), pipeline)


class Recheck(NamedTuple):
    """The result of running a stored finding's reproducer on some build."""

    result: Result
    signature: Signature | None = None
    """The failure's new signature, if this build's message or stack differs from the stored one."""
    generic: str = ""
    shown: Sequence[tuple[Failure, Violation]] = ()


def recheck(target: Target, finding: Finding, *, quickly: bool = False) -> Recheck:
    """Run a stored finding's reproducer on `target`, and return whether it still fails.

    It passes only after enough runs for a flaky failure to show. With `quickly`, a finding that has
    so far failed in every run is run just a few times.
    """
    kind, text = finding.signature.kind, finding.signature.text
    # Of a pass's outputs, only some may be wrong.
    may_vary = kind is Kind.CRASH or (kind is Kind.WRONG_CODE and not finding.is_native)
    oracle = oracle_named(finding.oracle)
    is_flaky = finding.rate < 1 or oracle.compares_repeats or oracle.depends_on_heap
    repeats = THOROUGH.repeats if is_flaky or (may_vary and not quickly) else QUICK.repeats
    attempts = THREADED_ATTEMPTS if finding.is_native else 1
    plan = [repeats] * (FLAKY_ATTEMPTS if is_flaky else attempts)
    if quickly:
        plan.insert(0, 0)  # Most builds that have the bug show it in the first run.
    for count in plan:
        report = examine(target, finding.text_for(target), finding.pipeline, count)
        if report is None:
            return Recheck(Result.UNPARSED)
        if (result := result_of(report, Sought(kind, text, finding.oracle))) is not Result.PASSES:
            shown = [
                (failure, violation)
                for failure in report.failures
                for violation in failure.violations
                if is_alike(kind, text, violation)
            ]
            shown.sort(key=lambda pair: pair[1].symptom.key != text)
            now = next((Signature.of(failure.step, v) for failure, v in shown), None)
            changed = None if now == finding.signature else now
            return Recheck(result, changed, print_module(report.subject.module), shown)
    return Recheck(Result.PASSES)


@dataclass(frozen=True, slots=True)
class Row:
    """One line of the table that `bisect` returns: how one build fares on a reproducer."""

    target: Target
    result: Result
    message: str


def bisect(
    targets: Sequence[Target], text: str, pipeline: Pipeline, sought: Sought | None = None
) -> list[Row]:
    """Run a reproducer on each of `targets`, and return whether each shows the `sought` failure.

    If no failure is given, the one to look for is that of the last target that fails.
    """
    is_steady = sought is not None and sought.kind is Kind.HANG
    repeats = QUICK.repeats if is_steady else THOROUGH.repeats
    reports = [examine(target, text, pipeline, repeats) for target in targets]
    firsts = [r.failures[0].violations[0] if r and r.failures else None for r in reports]
    sought = sought or next(map(Sought.of, filter(None, reversed(firsts))), None)
    rows = []
    for target, report, first in zip(targets, reports, firsts, strict=True):
        doubt = next(iter(open_doubts(report, sought)), None) if report else None
        message = first.message if first else doubt.reason if doubt else ""
        rows.append(Row(target, result_of(report, sought) if report else Result.UNPARSED, message))
    return rows
