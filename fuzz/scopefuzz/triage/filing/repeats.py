"""Works out how often a filed test must repeat its commands so as not to pass by luck."""

from __future__ import annotations

import math

from scopecheck.evidence import Kind
from scopecheck.oracles import oracle_named
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing.regression import POISON

_MISS_CHANCE = 0.01
"""The accepted chance that a filed test passes on a build that has the bug."""
_TRIALS = 16
"""The runs that estimate a test's failure rate. They see a rate of one in four 99% of the time."""
_TRIALS_OF_A_CRASH = 48
"""The runs that estimate a crash's failure rate. More are needed, as crashes are often flaky."""
_MAX_REPEATS = 60
"""The most copies of a RUN line in a test. More would make the test slow and hard to read."""
_DEVIATIONS = 3
"""The safety margin, in standard deviations, by which the estimated failure rate is lowered."""


def trials_for(case: Case) -> int:
    """Return how many times to run a test of this case, to estimate how often it fails."""
    violation = case.violation
    if violation.kind is Kind.WRONG_CODE:
        return _TRIALS_OF_A_CRASH if case.is_flaky else 1
    if violation.checks or violation.stalls:
        return 1
    return _TRIALS_OF_A_CRASH if violation.kind is Kind.CRASH else _TRIALS


def trials_of_a_run(case: Case) -> int:
    """Return how often to run a test that executes the program, to estimate its failure rate."""
    runs = filter(None, (violation.execution for violation in case.failure.violations))
    is_threaded = any(run.expected.parallel_depth for run in runs)
    is_threaded |= oracle_named(case.violation.oracle).depends_on_schedule and not case.execution
    is_threaded &= not case.violation.stalls
    return max(trials_for(case), _TRIALS if is_threaded else 1)


def repeats_for(case: Case, command: str, failures: int, trials: int) -> int:
    """Return how many times a test must repeat `command`, which had `failures` in `trials` runs.

    A failure that depends on freed memory or thread timing is repeated even if every trial failed.
    """
    is_race = trials > 1 and any(
        oracle_named(one.oracle).depends_on_schedule for one in case.failure.violations
    )
    if failures == trials and not (case.is_flaky or case.moves or is_race or POISON in command):
        return 1
    # The lower end of Wilson's interval, which is below 1 even if every trial failed.
    squared = _DEVIATIONS**2
    spread = _DEVIATIONS * math.sqrt(failures * (trials - failures) / trials + squared / 4)
    least_rate = (failures + squared / 2 - spread) / (trials + squared)
    return min(math.ceil(math.log(_MISS_CHANCE) / math.log(1 - least_rate)), _MAX_REPEATS)
