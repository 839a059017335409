"""How hard a check tries."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions


@dataclass(frozen=True, slots=True)
class Effort:
    fuel: int = 200_000
    """Ops that the interpreter may run for one function, over all its inputs. Zero: run none."""
    repeats: int = 0
    """Further runs of each step, for failures that come and go and for output that varies."""
    native: bool = False
    """Also run the pipeline's output on real threads."""
    threads: int = 0
    """The one thread count for native runs. Zero: each of the usual ones."""
    careful: bool = False
    """Try every schedule, fetch invalid output, and find the lowering step at fault."""
    time_scale: float = 1
    """Multiplies the limits on time."""
    diagnose: bool = False
    """Find out whether a failure needs a poisoned heap."""
    memcheck: bool = False
    most_patterns: int | None = None
    until_death: bool = False
    """These two are as in `Conditions`."""
    spare_fuel: int = 0
    """For one more run of each function, if no input has finished on its share."""
    fresh: bool = False
    """The first run of each step starts the tool anew."""
    other_schedules: int | None = None
    """The most on which the input is run again, to see whether a difference is its own."""
    enough_steps: float = math.inf
    """A function that has run for this long is not given further inputs."""

    @property
    def budget(self) -> int:
        """The fuel for a whole comparison."""
        return 2 * self.fuel

    @property
    def conditions(self) -> Conditions:
        return Conditions(
            self.time_scale,
            explain=self.careful,
            most_patterns=self.most_patterns,
            until_death=self.until_death,
            is_fresh=self.fresh,
        )


SCREENING = Effort()
FOR_GENERATED = Effort(enough_steps=2_500, other_schedules=2)
"""Another program shows more than another input of one that runs for long. Its result does not
depend on the schedule, and triage tries all of them in any case."""
FOR_TESTS = Effort(spare_fuel=1_500_000)
"""People write loops of any length."""
QUICK = Effort(
    fuel=6_000_000, repeats=3, native=True, careful=True, time_scale=HANG_TIME_SCALE, diagnose=True
)
# A failure that shows in one run of ten is missed by 44 runs with a chance under 1%.
THOROUGH = replace(QUICK, repeats=43, fresh=True)
