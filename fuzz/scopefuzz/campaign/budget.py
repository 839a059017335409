"""How a campaign's time is shared between searching and triage."""

from __future__ import annotations

import math
from dataclasses import dataclass

from scopefuzz.campaign.queue import Line, Priority
from scopefuzz.campaign.records import Tally
from scopefuzz.campaign.settings import Settings

# Shares of the workers' time so far.
_TRIAGE_SHARE = 0.15
_URGENT_SHARE = 0.5
"""For symptoms that no finding explains. They are reduced at the end if not before."""
_FRUITLESS_SHARE = 0.005
"""Others get this much for turns that give nothing new, however many urgent ones there are."""
_VARIANT_SHARE = 0.02
"""And this much is for variants. A fix may mend one symptom of a cause and leave the others."""
_HEAD_START_SECONDS = 15
_LARGE_HIT = 160
"""Ops. One with more waits a while for a smaller, which is far quicker to reduce."""
_WAIT_SECONDS = 120
_REDUCTION_SECONDS = 20.0
_AMPLE_SECONDS = 3600.0
"""A campaign that has this much of the workers' time has some for valgrind."""
# Past this much overtime, what still waits is confirmed and reported as it is.
_OVERTIME_SHARE = 0.15
_OVERTIME_SECONDS = 10
_LAST_TRIAGE_SECONDS = 45


def batch_seconds(elapsed: float, left: float) -> float:
    """Short batches learn fast and try many pipelines; long ones start the tools less often."""
    return min(2 + elapsed / 30, 6, max(left, 0.5))


def _end_of_overtime(settings: Settings) -> float:
    return (settings.seconds or math.inf) * (1 + _OVERTIME_SHARE) + _OVERTIME_SECONDS


def deadline(settings: Settings, *, is_triaging: bool) -> float:
    """The seconds after which even the work that is under way is dropped."""
    return _end_of_overtime(settings) + (_LAST_TRIAGE_SECONDS if is_triaging else _OVERTIME_SECONDS)


@dataclass(frozen=True, slots=True)
class Budget:
    """What triage may do at `elapsed` seconds."""

    settings: Settings
    workers: int
    elapsed: float
    tally: Tally
    is_search_over: bool

    def _earned(self, share: float) -> float:
        return share * self.elapsed * self.workers + _HEAD_START_SECONDS

    def allows(self, line: Line) -> bool:
        """When the time is up, what no finding explains is reported, whatever it costs."""
        length = self.settings.seconds or math.inf
        if not self.settings.reduce or self.elapsed >= length:
            return line.priority is Priority.UNEXPLAINED and (
                line.is_urgent or not line.has_finding
            )
        if self.is_search_over:
            return True
        waited = self.elapsed - min(hit.seen for hit in line.hits)
        if line.hits[0].ops > _LARGE_HIT and waited < _WAIT_SECONDS:
            return False
        share = _URGENT_SHARE if self._has_a_claim(line) else _TRIAGE_SHARE
        return length == math.inf or self.tally.triage_seconds < self._earned(share)

    def _has_a_claim(self, line: Line) -> bool:
        if line.priority is Priority.VARIANT:
            return self.tally.variant_seconds < _VARIANT_SHARE * self.elapsed * self.workers
        return line.is_urgent or self.tally.fruitless_seconds < self._earned(_FRUITLESS_SHARE)

    @property
    def reduction_seconds(self) -> float:
        is_late = self.elapsed > _end_of_overtime(self.settings)
        return 0 if is_late or not self.settings.reduce else _REDUCTION_SECONDS

    @property
    def is_ample(self) -> bool:
        planned = (self.settings.seconds or math.inf) * self.workers
        return self.settings.reduce and planned > _AMPLE_SECONDS
