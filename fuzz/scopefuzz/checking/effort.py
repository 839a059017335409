"""Effort, the settings that decide how thorough and how costly a check is."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions


@dataclass(frozen=True, slots=True)
class Effort:
    fuel: int = 200_000
    """The most ops that the interpreter executes for one function, over all its inputs.

    With zero, no program is executed.
    """
    repeats: int = 0
    """How many more times each step is run, to catch flaky failures and nondeterministic output."""
    native: bool = False
    """Whether the pipeline's output is also compiled and run on real threads."""
    threads: int = 0
    """The number of threads for native runs. With zero, several numbers are tried in turn."""
    careful: bool = False
    """Whether to spend more time on a failure, to confirm and explain it.

    More thread schedules are tried, invalid output is printed, and each lowering pass is checked.
    """
    time_scale: float = 1
    """The factor on all time limits of the compiler and of native runs."""
    diagnose: bool = False
    """Whether to find out if a crash shows only when freed memory is overwritten."""
    memcheck: bool = False
    """Whether a crash is run again under valgrind."""
    most_patterns: int | None = None
    """How many rewrite patterns the tool may try before it skips the rest. None means no limit."""
    until_death: bool = False
    """Whether the rest of a batch is left untried once a program crashes or hangs the tool."""
    spare_fuel: int = 0
    """The step limit of one more run of each function, made if all its runs exceeded `fuel`."""
    fresh: bool = False
    """Whether each step starts a new process of the tool, and does not fork a loaded one."""
    other_schedules: int | None = None
    """The most further thread schedules on which a pass's input is run when its output differs.

    If the input itself gives the output's result on one of them, the pass is not to blame.
    """
    enough_steps: float = math.inf
    """The interpreter steps after which a function is not run on further inputs."""
    calls_of_a_kind: int = 0
    """How many calls a function gets in each kind of situation, even after `enough_steps`."""
    kernel_steps: float = math.inf
    """The interpreter steps after which a function is a kernel, whose further calls are native."""

    @property
    def budget(self) -> int:
        """The most interpreter steps for all runs of a pass's input and output together."""
        return 2 * self.fuel

    @property
    def structural(self) -> Effort:
        """The same settings for a check that runs no program, and only looks at the IR."""
        return replace(self, fuel=0, native=False)

    @property
    def conditions(self) -> Conditions:
        return Conditions(
            self.time_scale,
            explain=self.careful,
            most_patterns=self.most_patterns,
            until_death=self.until_death,
            is_fresh=self.fresh,
        )


KERNEL_STEPS = 200_000
"""As many steps as take about as long as compiling a function's two forms."""
SCREENING = Effort()
FOR_GENERATED = Effort(enough_steps=2_500, other_schedules=2)
"""The check settings for generated programs, which keep each check short.

Time is better spent on a new program than on a long run. Few thread schedules are tried, since a
generated program's result does not depend on the schedule.
"""
FOR_MUTANTS = Effort(fuel=40_000, spare_fuel=20_000, enough_steps=2_500, calls_of_a_kind=2)
"""The effort for mutants, many of which loop for very long on some arguments."""
FOR_TESTS = Effort(
    fuel=600_000,
    spare_fuel=300_000,
    enough_steps=20_000,
    calls_of_a_kind=2,
    kernel_steps=KERNEL_STEPS,
)
"""The effort for lit tests. A function with long loops gets fewer calls, and may run natively."""
QUICK = Effort(
    fuel=6_000_000,
    repeats=3,
    native=True,
    careful=True,
    time_scale=HANG_TIME_SCALE,
    diagnose=True,
    kernel_steps=KERNEL_STEPS,
)
# A failure that shows in one run of ten is missed by 44 runs with a chance under 1%.
THOROUGH = replace(QUICK, repeats=43, fresh=True)
