"""Chooses the tests to file: each fails on the faulty build and passes on a fixed one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from scopecheck.evidence import Kind
from scopefuzz.catalogue.steps import TRANSLATE
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Result
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.builds import Row
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import candidates, lit
from scopefuzz.triage.filing.regression import Regression
from scopefuzz.triage.filing.repeats import repeats_for, trials_for, trials_of_a_run


@dataclass(frozen=True, slots=True)
class Proven:
    """A test that was seen to fail on the build with the bug."""

    test: Regression
    passes_on: ToolTarget | None
    """The newest build with the fix that can run the test, and passes it, if there is one."""


def builds_with_the_fix(
    target: ToolTarget, rows: Sequence[Row], main: Row | None
) -> list[ToolTarget]:
    """Return the builds, newest first, that are later than `target` and no longer have the bug.

    An older release does not count, as it may never have had the bug. A clean refusal counts as a
    fix.
    """
    later = [row for row in rows if (row.target.release or 0) > (target.release or math.inf)]
    found = []
    for row in reversed([*later, *filter(None, [main])]):
        if row.result is Result.FAILS:
            break
        if row.result in (Result.PASSES, Result.REFUSES) and isinstance(row.target, ToolTarget):
            found.append(row.target)
    return found


def _can_run(build: ToolTarget, test: Regression) -> bool:
    if "mlir-runner" in test.needs and not build.toolchain.runner():
        return False
    try:
        build.read(test.program, "the test")
    except UsageError:
        return False
    if "mlir-translate" in test.needs and not build.offers(TRANSLATE):
        return False
    return all(map(build.offers, test.steps))


def _first_proven(
    case: Case,
    target: ToolTarget,
    fixed: Sequence[ToolTarget],
    tests: Iterable[Regression],
    trials: int,
) -> Proven | None:
    """Return the one of `tests` that fails most reliably on `target` and passes on a fixed build.

    If it does not fail in all `trials`, its RUN lines are repeated until a pass by luck is rare.
    """
    best, most = None, 0
    for test in tests:
        failures = lit.run(target, [test.text()] * trials).count(False)
        if failures <= most:
            continue
        build = next((build for build in fixed if _can_run(build, test)), None)
        if build is None or lit.run(build, [test.text()])[0]:
            repeats = repeats_for(case, test.commands[0], failures, trials)
            best, most = Proven(replace(test, repeats=repeats), build), failures
        if most == trials:
            break
    return best


def prove(case: Case, target: ToolTarget, fixed: Sequence[ToolTarget]) -> list[Proven]:
    """Return the lit tests to file for a case. Raises UsageError if no test shows the failure.

    There is one test, or for a miscompile up to two: one that checks the IR and one that runs it.
    """
    violation, trials = case.violation, trials_for(case)
    first = partial(_first_proven, case, target, fixed)
    as_fixed = chain.from_iterable(candidates.as_fixed(case, target, build) for build in fixed)
    if violation.kind is Kind.WRONG_CODE:
        found = [
            first(candidates.structural(case, target), trials),
            first(candidates.runnable(case, target), trials_of_a_run(case)),
        ]
        if not any(found):
            others = (candidates.about_the_culprit(case, target), as_fixed)
            last = (
                candidates.unchanged(case, target),
                candidates.translated_otherwise(case, target),
            )
            found = [first(chain(*others, *last), trials)]
    else:
        usual = candidates.structural if violation.checks else candidates.must_succeed
        found = [first(usual(case, target), trials) or first(as_fixed, trials)]
    if not any(found):
        both = f" and passes on {fixed[0].version}" if fixed else ""
        raise UsageError(
            f"no test with upstream tools alone shows this failure{both}: {violation.message}"
        )
    return list(filter(None, found))
