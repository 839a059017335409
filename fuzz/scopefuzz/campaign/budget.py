"""How a campaign's time is shared between searching and triage."""

from __future__ import annotations

import math
from dataclasses import dataclass

from scopefuzz.campaign.queue import Line, Prospect
from scopefuzz.campaign.records import Tally
from scopefuzz.campaign.settings import Settings

_TRIAGE_SHARE = 0.18
"""Of all the CPU time that the campaign is to have."""
_FIRST_FINDINGS_SECONDS = 300
"""What a compiler's common bugs take, however short the campaign. It gets up to half for them."""
_URGENT_SECONDS = 700
"""The same for symptoms that no finding explains. They are reduced at the end if not before."""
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

    def _whole(self, least: float = _FIRST_FINDINGS_SECONDS) -> float:
        planned = (self.settings.seconds or math.inf) * self.workers
        return max(planned * _TRIAGE_SHARE, min(planned / 2, least))

    @property
    def left(self) -> float:
        """CPU seconds for triage."""
        return self._whole() - self.tally.triage_seconds

    def allows(self, line: Line) -> bool:
        """When the time is up, what no finding explains is reported, whatever it costs."""
        length = self.settings.seconds or math.inf
        if not self.settings.reduce or self.elapsed >= length:
            return line.prospect is Prospect.UNEXPLAINED and (
                line.is_urgent or not line.has_finding
            )
        if self.is_search_over:
            return True
        waited = self.elapsed - min(hit.seen for hit in line.hits)
        if line.hits[0].ops > _LARGE_HIT and waited < _WAIT_SECONDS:
            return False
        # Others get only the part that has been earned, so that late symptoms find some left.
        earned = (
            self._whole(_URGENT_SECONDS)
            if line.is_urgent
            else self._whole() * self.elapsed / length
        )
        return length == math.inf or self.tally.triage_seconds < earned

    @property
    def reduction_seconds(self) -> float:
        if not self.settings.reduce or self.elapsed > _end_of_overtime(self.settings):
            return 0
        seconds = min(self.left, _end_of_overtime(self.settings) - self.elapsed)
        return min(max(seconds, _SHORTEST_REDUCTION_SECONDS), _LONGEST_REDUCTION_SECONDS)

    @property
    def is_ample(self) -> bool:
        return self.settings.reduce and self.left > _AMPLE_SECONDS
