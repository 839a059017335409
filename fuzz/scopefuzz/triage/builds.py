"""Runs a reproducer on other builds of the compiler, to see whether they fail in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.ir import Module, print_module
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.checking.effort import THOROUGH, Effort
from scopefuzz.checking.report import Report
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding, Result
from scopefuzz.targets import Target
from scopefuzz.targets.target import Rejection
from scopefuzz.triage.reproduction import (
    Flakiness,
    Sought,
    open_doubts,
    reproduce,
    result_of,
    shown_in,
)

_ON_ANOTHER_BUILD = replace(THOROUGH, repeats=0, native=False, diagnose=False)
"""The settings for a reproducer on another build. The sought failure says how often it is run."""


def read_for(target: Target, text: str, pipeline: Pipeline) -> Module | Result:
    """Return `text` as the target parses it, or the reason why the target cannot run it."""
    try:
        for step in pipeline:
            target.require(step)
    except UsageError:
        return Result.LACKING
    try:
        return target.read(text, "the reproducer")
    except UsageError as error:
        lacks_dialect = isinstance(error, Rejection) and error.is_for_a_missing_dialect
        return Result.LACKING if lacks_dialect else Result.UNPARSED


def result_on(
    baseline: Target,
    target: Target,
    module: Module,
    pipeline: Pipeline,
    sought: Sought,
    effort: Effort = _ON_ANOTHER_BUILD,
    inputs: Sequence[int] = ALL_INPUTS,
) -> Result:
    """Return whether `baseline` passes or fails a program that fails on `target`."""
    # Custom syntax travels between releases; the generic form does not.
    text = target.write(module)
    theirs = read_for(baseline, text, pipeline)
    if theirs is Result.UNPARSED and read_for(target, text, pipeline) is Result.UNPARSED:
        # MLIR cannot parse all that it prints, such as a negative case of a 64-bit cf.switch.
        theirs = read_for(baseline, print_module(module), pipeline)
    if isinstance(theirs, Result):
        return theirs
    effort = replace(effort, native=effort.native or sought.flakiness is Flakiness.ON_THREADS)
    return reproduce(baseline, theirs, pipeline, sought, effort, inputs).result


class Examined(NamedTuple):
    """The result of running a reproducer on some build, with its report if it could be run."""

    result: Result
    report: Report | None = None


def examine(target: Target, text: str, pipeline: Pipeline, sought: Sought) -> Examined:
    module = read_for(target, text, pipeline)
    if isinstance(module, Result):
        return Examined(module)
    return Examined(*reproduce(target, module, pipeline, sought, _ON_ANOTHER_BUILD))


def recheck(target: Target, finding: Finding, *, quickly: bool = False) -> Examined:
    """Run a stored finding's reproducer on `target`, and return whether it still fails.

    With `quickly`, one that has so far failed in every run is run only once.
    """
    sought = Sought.of_finding(finding)
    if quickly and sought.flakiness is Flakiness.POSSIBLE:
        sought = sought.in_one_run
    return examine(target, finding.text_for(target), finding.pipeline, sought)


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
    examined = [examine(target, text, pipeline, sought or Sought()) for target in targets]
    firsts = [shown[1] if r and (shown := shown_in(r, Sought())) else None for _, r in examined]
    sought = sought or next(map(Sought.of, filter(None, reversed(firsts))), Sought())
    rows = []
    for target, (result, report), first in zip(targets, examined, firsts, strict=True):
        doubt = next(iter(open_doubts(report, sought)), None) if report else None
        message = first.message if first else doubt.reason if doubt else ""
        rows.append(Row(target, result_of(report, sought) if report else result, message))
    return rows
