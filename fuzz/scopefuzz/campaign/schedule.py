"""How a campaign's time is divided. This is the whole order of work:

1. If the toolchain has changed, the stored findings and the sample of programs that passed are
   run again, and the regressions are triaged. The clock starts after that.
2. A free worker takes the next group of the triage queue, if triage is within its cap.
3. Otherwise it takes the next batch of the source.
4. When the source has no batch left, the queue is worked off with no cap.
5. When the time is up, the user's programs and the symptoms that no finding explains are still
   reduced for a grace period. If the toolchain has changed, the other hits follow them.
6. After that, new symptoms are only confirmed, and at a deadline the rest is dropped.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from scopefuzz.campaign.statistics import Tally
from scopefuzz.findings.hit import Priority

TRIAGE_SHARE = 0.2
"""The cap on triage, as a share of the workers' CPU time so far. The search gets the rest."""
_HEAD_START_SECONDS = 25
"""The CPU time that triage may take beyond its share, so that a short campaign reduces too."""
_BATCH_SECONDS = 5
"""The CPU time that one batch of programs should take.

Longer batches start the tools less often, and shorter ones try more combinations of passes.
"""
_REDUCTION_SECONDS = 20
"""The time limit for reducing one program in a timed campaign. Nearly all need much less."""
_GRACE_SHARE = 0.15
"""The extra time for triage after a campaign's time is up, as a share of its length.

It is a share because a longer campaign has more failures waiting at its end.
"""
_GRACE_SECONDS = 10
"""The extra time that every campaign gets after its limit, for running batches to finish."""
_DEADLINE_SECONDS = 45
"""How long after the grace period running tasks are abandoned, so that the report is written."""
_AMPLE_SECONDS = 3600
"""The total worker time above which crashes are run under valgrind, which is 50 times slower."""


@dataclass(frozen=True, slots=True)
class Schedule:
    """The time limits of one campaign, and what may still start at a given time."""

    length: float
    """The campaign's time limit in seconds, which may be infinite."""
    reduces: bool
    workers: int

    def worst_priority(self, elapsed: float, tally: Tally, *, has_batches: bool) -> Priority | None:
        """Return the lowest priority that triage may take now, or None if it must wait."""
        if elapsed >= self.length:
            return Priority.UNEXPLAINED
        cap = TRIAGE_SHARE * (tally.cpu_seconds + tally.triage_seconds) + _HEAD_START_SECONDS
        if has_batches and tally.triage_seconds >= cap:
            return None
        return max(Priority) if self.reduces else Priority.UNEXPLAINED

    def batch_seconds(self, elapsed: float) -> float:
        """Return the CPU time that the next batch may take: zero or less once the time is up."""
        return min(_BATCH_SECONDS, self.length - elapsed)

    @property
    def is_ample(self) -> bool:
        """Whether the campaign is long enough to run crashes under valgrind."""
        return self.reduces and self.length * self.workers > _AMPLE_SECONDS

    def reduction_seconds(self, elapsed: float) -> float:
        """Return the time limit of a reduction that starts now."""
        if not self.reduces or elapsed > self._end_of_grace:
            return 0
        return _REDUCTION_SECONDS if math.isfinite(self.length) else math.inf

    @property
    def _end_of_grace(self) -> float:
        return self.length * (1 + _GRACE_SHARE) + _GRACE_SECONDS

    @property
    def deadline(self) -> float:
        """The elapsed seconds at which tasks that are still running are abandoned."""
        return self._end_of_grace + _DEADLINE_SECONDS
