"""The Python interface for checking programs: `check`, `check_pair` and their results."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from scopecheck.evidence import Assumption, Doubt, Outcome, Status
from scopefuzz.catalogue.catalogue import Catalogue
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.functions import by_function
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import Verdict, verdict_of
from scopefuzz.errors import UsageError
from scopefuzz.sources.libraries import with_libraries, without_preloading
from scopefuzz.sources.text import Chunk, chunks
from scopefuzz.targets import Target, shared_target
from scopefuzz.targets.target import Rejection

_EFFORT = replace(THOROUGH, repeats=0, diagnose=False)
"""The settings of a Python check. Each pass runs only once, as property tests check often."""


@dataclass(frozen=True)
class Violation:
    """One thing that an oracle found wrong with the output of the pass named by `step`."""

    oracle: str
    kind: str
    step: str
    message: str


@dataclass(frozen=True, repr=False)
class Result:
    """The result of a check. It is truthy unless the verdict is violated or unjudged."""

    verdict: str
    """The verdict as `scopefuzz check` words it: violated, clean, partial or unjudged."""
    violations: tuple[Violation, ...]
    inconclusive: tuple[str, ...]
    """The reasons for which oracles could not give a verdict."""

    def __bool__(self) -> bool:
        return self.verdict in (Verdict.CLEAN, Verdict.PARTIAL)

    def __repr__(self) -> str:
        found = (f"{v.kind} in {v.step}, by {v.oracle}: {v.message}" for v in self.violations)
        return "; ".join([self.verdict, *found, *self.inconclusive])


def check(
    program: object,
    *,
    pipeline: str,
    target: str | os.PathLike[str] | None = None,
    structural: bool = False,
    assume: Iterable[str] = (),
) -> Result:
    """Run the pipeline on a generated program or on MLIR text, and judge each pass's output.

    `pipeline`, `target`, `structural` and `assume` mean what the command's options of those names
    do. Raises ValueError if the target cannot run the pipeline or rejects the program, and
    InternalError for a bug of scopefuzz or a plugin.
    """
    try:
        chosen, (steps, libraries) = shared_target(target), without_preloading(parse(pipeline))
        for step in steps:
            chosen.require(step)
        modules = (one.read(chosen.read, "the program") for one in _texts(program))
        subjects = [Subject(with_libraries(module, libraries, chosen)) for module in modules]
    except UsageError as error:
        raise ValueError(str(error)) from None
    checker = _checker(chosen.admitting(one.module for one in subjects), structural, assume)
    wholes = (checker.check_alone(subject, steps) for subject in subjects)
    return _result([r for whole in wholes for r in by_function(checker, whole, steps).values()])


def check_pair(
    before: object,
    after: object,
    *,
    target: str | os.PathLike[str] | None = None,
    structural: bool = False,
    assume: Iterable[str] = (),
) -> Result:
    """Judge `after` as the output of some pass on `before`. Both must print as MLIR.

    The target parses and verifies both programs. Raises ValueError if it rejects `before`, and
    InternalError for a bug of scopefuzz or a plugin.
    """
    try:
        chosen = shared_target(target)
        inputs, outputs = _texts(before), _texts(after)
        if len(inputs) != len(outputs):
            raise UsageError(f"there are {len(inputs)} programs before and {len(outputs)} after")
        subjects = [Subject(one.read(chosen.read, "before")) for one in inputs]
        outcomes = [_outcome(chosen, one) for one in outputs]
    except UsageError as error:
        raise ValueError(str(error)) from None
    modules = [*(one.module for one in subjects), *(one.module for one in outcomes if one.module)]
    checker = _checker(chosen.admitting(modules), structural, assume)
    return _result([checker.compare(*pair) for pair in zip(subjects, outcomes, strict=True)])


def _checker(target: Target, structural: bool, assume: Iterable[str]) -> Checker:
    own = copy.copy(target)
    own.catalogue = Catalogue(assumed=map(Assumption, assume))
    return Checker(own, _EFFORT.structural if structural else _EFFORT)


def _outcome(target: Target, chunk: Chunk) -> Outcome:
    try:
        return chunk.read(target.read_output, "after")
    except Rejection as rejection:
        return Outcome(Status.INVALID, diagnostics=f"error: {rejection.reason}")


def _texts(program: object) -> list[Chunk]:
    if texts := chunks(str(program).removeprefix("\ufeff").replace("\r\n", "\n")):
        return texts
    raise UsageError("the text holds no IR")


def _result(reports: list[Report]) -> Result:
    doubts = [doubt for report in reports for doubt in report.inconclusive]
    for broken in (doubt for doubt in doubts if doubt.gap.doubt is Doubt.BROKEN_TOOL):
        raise ValueError(broken.reason)
    found = (
        Violation(v.oracle, v.kind.value, failure.step.name, v.message)
        for report in reports
        for failure in report.failures
        for v in failure.violations
    )
    violations = tuple(dict.fromkeys(found))
    reasons = tuple(dict.fromkeys(doubt.reason for doubt in doubts))
    return Result(verdict_of(reports, violations, doubts).value, violations, reasons)
