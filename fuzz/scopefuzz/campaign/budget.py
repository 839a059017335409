"""How a campaign's time is shared between searching and triage."""

from __future__ import annotations

import math
from dataclasses import dataclass

from scopefuzz.campaign.queue import Line, Prospect
from scopefuzz.campaign.records import Tally
from scopefuzz.campaign.settings import Settings

_TRIAGE_SHARE = 0.185
"""Of all the CPU time that the campaign is to have. It may be spent as early as it is needed."""
_VAIN_SHARE = 0.04
"""Of the CPU time so far, for triage that gives no new finding."""
_LARGE_HIT = 160
"""Ops. One with more waits a while for a smaller, which is far quicker to reduce."""
_WAIT_SECONDS = 120
_SHORTEST_REDUCTION_SECONDS = 3.0
_LONGEST_REDUCTION_SECONDS = 20.0
_AMPLE_SECONDS = 600.0
"""With this much of the budget left, there is time for valgrind."""
# Past this much overtime, what still waits is confirmed and reported as it is.
_OVERTIME_SHARE = 0.15
_OVERTIME_SECONDS = 10
_LAST_TRIAGE_SECONDS = 45


def batch_seconds(elapsed: float, left: float) -> float:
    """Short batches learn fast and try many pipelines; long ones start the tools less often."""
    return min(1.5 + elapsed / 100, 4, max(left, 0.5))


def _end_of_overtime(settings: Settings) -> float:
    return (settings.seconds or math.inf) * (1 + _OVERTIME_SHARE) + _OVERTIME_SECONDS


def deadline(settings: Settings, *, is_triaging: bool) -> float:
    """The seconds after which even the work that is under way is dropped."""
    return _end_of_overtime(settings) + (_LAST_TRIAGE_SECONDS if is_triaging else _OVERTIME_SECONDS)


@dataclass(frozen=True, slots=True)
class Budget:
    """At one moment."""

    settings: Settings
    workers: int
    elapsed: float
    tally: Tally
    is_search_over: bool

    @property
    def left(self) -> float:
        """CPU seconds for triage."""
        planned = (self.settings.seconds or math.inf) * self.workers
        return planned * _TRIAGE_SHARE - self.tally.triage_seconds

    def allows(self, line: Line) -> bool:
        """When the search is over, what no finding explains is reported, whatever it costs."""
        is_unexplained, tally = line.prospect is Prospect.UNEXPLAINED, self.tally
        if not self.settings.reduce or self.elapsed >= (self.settings.seconds or math.inf):
            return is_unexplained and (line.is_urgent or not line.has_finding)
        is_thrifty = tally.vain_seconds < _VAIN_SHARE * (tally.cpu_seconds + tally.triage_seconds)
        waited = self.elapsed - min(hit.seen for hit in line.hits)
        is_ripe = line.hits[0].ops <= _LARGE_HIT or waited > _WAIT_SECONDS
        return self.is_search_over or (self.left > 0 and is_ripe and (line.is_urgent or is_thrifty))

    @property
    def reduction_seconds(self) -> float:
        if not self.settings.reduce or self.elapsed > _end_of_overtime(self.settings):
            return 0
        seconds = min(self.left, _end_of_overtime(self.settings) - self.elapsed)
        return min(max(seconds, _SHORTEST_REDUCTION_SECONDS), _LONGEST_REDUCTION_SECONDS)

    @property
    def is_ample(self) -> bool:
        return self.settings.reduce and self.left > _AMPLE_SECONDS
