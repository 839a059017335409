"""How often a test must run its commands so that it does not pass by luck."""

from __future__ import annotations

import math

from scopecheck.evidence import Kind
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing.regression import POISON

_MISS_CHANCE = 0.01
_TRIALS = 16
_TRIALS_OF_A_CRASH = 48
"""On a clean heap a use after free may crash five times in six, which can look like always."""
_MAX_REPEATS = 60
_DEVIATIONS = 3


def trials_for(case: Case) -> int:
    """How many runs of a test it takes to tell how often it fails."""
    violation = case.violation
    if violation.kind is Kind.WRONG_CODE:
        return _TRIALS_OF_A_CRASH if case.is_flaky else 1
    if violation.checks or violation.stalls:
        return 1
    return _TRIALS_OF_A_CRASH if violation.kind is Kind.CRASH else _TRIALS


def trials_of_a_run(case: Case) -> int:
    """The same, for a test that runs the program."""
    runs = filter(None, (violation.execution for violation in case.failure.violations))
    is_threaded = any(run.expected.parallel_depth for run in runs) and not case.violation.stalls
    return max(trials_for(case), _TRIALS if is_threaded else 1)


def repeats_for(case: Case, command: str, failures: int, trials: int) -> int:
    """Trials miss a rare pass, so what depends on freed memory or on a schedule always repeats."""
    is_race = trials > 1 and any(one.oracle == "race" for one in case.failure.violations)
    if failures == trials and not (case.is_flaky or case.moves or is_race or POISON in command):
        return 1
    # The lower end of Wilson's interval, which is below 1 even if every trial failed.
    squared = _DEVIATIONS**2
    spread = _DEVIATIONS * math.sqrt(failures * (trials - failures) / trials + squared / 4)
    least_rate = (failures + squared / 2 - spread) / (trials + squared)
    return min(math.ceil(math.log(_MISS_CHANCE) / math.log(1 - least_rate)), _MAX_REPEATS)
