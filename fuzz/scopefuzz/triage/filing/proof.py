"""Choosing tests: each fails on the build with the bug, and passes on one with the fix."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from scopecheck.evidence import Kind
from scopefuzz.errors import UsageError
from scopefuzz.targets.pipelines import TRANSLATE
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.bisection import Result, Row
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import candidates, lit
from scopefuzz.triage.filing.regression import Regression

_MISS_CHANCE = 0.01
_TRIALS = 16
_TRIALS_OF_A_CRASH = 48
"""On a clean heap a use after free may crash five times in six, which can look like always."""
_MAX_REPEATS = 60


@dataclass(frozen=True, slots=True)
class Proven:
    """A test that was seen to fail on the build with the bug."""

    test: Regression
    passes_on: ToolTarget | None
    """The newest build with the fix that has the tools for it."""


def builds_with_the_fix(
    target: ToolTarget, rows: Sequence[Row], main: Row | None
) -> list[ToolTarget]:
    """Newest first. An older release may never have had the bug, and a clean refusal is a fix."""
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
    return all(map(build.offers, (*test.steps, *[TRANSLATE] * ("mlir-translate" in test.needs))))


def _first_proven(
    target: ToolTarget, fixed: Sequence[ToolTarget], tests: Iterable[Regression], trials: int
) -> Proven | None:
    """The first that fails every time, or else the likeliest to, repeated until a miss is rare."""
    best, rate = None, 0.0
    for test in tests:
        failing = lit.run(target, [test.text()] * trials).count(False) / trials
        build = next((build for build in fixed if failing > rate and _can_run(build, test)), None)
        if failing > rate and (build is None or lit.run(build, [test.text()])[0]):
            best, rate = Proven(test, build), failing
        if rate == 1:
            return best
    if best is None:
        return None
    # The rate is from few trials, so go by the lower end of what it may be.
    low = max(rate - 2 * math.sqrt(rate * (1 - rate) / trials), rate / 3)
    repeats = math.ceil(math.log(_MISS_CHANCE) / math.log(1 - low))
    return replace(best, test=replace(best.test, repeats=min(repeats, _MAX_REPEATS)))


def prove(case: Case, target: ToolTarget, fixed: Sequence[ToolTarget]) -> list[Proven]:
    """One test, or for wrong code a structural one and then one that runs."""
    violation = case.violation
    as_fixed = chain.from_iterable(candidates.as_fixed(case, target, build) for build in fixed)
    if violation.kind is Kind.WRONG_CODE:
        threaded = any(
            v.execution and v.execution.expected.parallel_depth for v in case.failure.violations
        )
        trials = _TRIALS_OF_A_CRASH if case.is_flaky else 1
        runs = max(trials, _TRIALS if threaded and not violation.stalls else 1)
        found = [
            _first_proven(target, fixed, candidates.structural(case, target), trials),
            _first_proven(target, fixed, candidates.runnable(case, target), runs),
        ]
        if not any(found):
            others = (candidates.about_the_culprit(case, target), as_fixed)
            rest = chain(*others, candidates.unchanged(case, target))
            found = [_first_proven(target, fixed, rest, trials)]
    else:
        is_steady = violation.checks or violation.stalls
        trials = 1 if is_steady else _TRIALS_OF_A_CRASH if violation.kind is Kind.CRASH else _TRIALS
        usual = candidates.structural if violation.checks else candidates.must_succeed
        found = [
            _first_proven(target, fixed, usual(case, target), trials)
            or _first_proven(target, fixed, as_fixed, trials)
        ]
    if not any(found):
        both = f" and passes on {fixed[0].version}" if fixed else ""
        raise UsageError(
            f"no test with upstream tools alone shows this failure{both}: {violation.message}"
        )
    return list(filter(None, found))
