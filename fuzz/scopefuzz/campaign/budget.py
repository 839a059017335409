"""How a campaign's time is shared between searching and triage."""

from __future__ import annotations

import math
from dataclasses import dataclass

from scopefuzz.campaign.backlog import Backlog
from scopefuzz.campaign.records import Hit, Tally
from scopefuzz.campaign.settings import Settings

_REDUCTION_SECONDS = 20.0
_LAST_REDUCTION_SECONDS = 3.0
"""For a new symptom that is still waiting when the time is up."""
_REDUCTIONS_PER_CAMPAIGN = 15
"""One reduction gets at most the campaign's length divided by this."""
# Past this much overtime, what still waits is confirmed and reported as it is.
_OVERTIME_SHARE = 0.15
_OVERTIME_SECONDS = 10
_LAST_TRIAGE_SECONDS = 45
# Shares of the CPU time. Above its share, a kind of triage waits.
_PROMISING_SHARE = 0.5
_TRIAGE_SHARE = 0.35
_UNFINISHED_SHARE = 0.06
_IN_VAIN_SHARE = 0.05
_SPOT_CHECK_SHARE = 0.035
_MEMCHECK_SECONDS = 300.0
"""valgrind is slow, so it is left out when less time than this remains."""


def batch_seconds(elapsed: float, left: float) -> float:
    """Short batches learn fast and try many pipelines; long ones start the tools less often."""
    return min(1.5 + elapsed / 100, 4, max(left, 0.5))


def deadline(settings: Settings, *, is_triaging: bool) -> float:
    """The seconds after which even the work that is under way is dropped."""
    overtime = (settings.seconds or math.inf) * (1 + _OVERTIME_SHARE) + _OVERTIME_SECONDS
    return overtime + (_LAST_TRIAGE_SECONDS if is_triaging else _OVERTIME_SECONDS)


@dataclass(frozen=True, slots=True)
class Snapshot:
    settings: Settings
    elapsed: float
    exhausted: bool
    """No batch is left."""
    tally: Tally
    triages_under_way: int

    @property
    def _left(self) -> float:
        return (self.settings.seconds or math.inf) - self.elapsed

    def next_hit(self, backlog: Backlog) -> Hit | None:
        """Once the time is up, only symptoms that have no finding yet are worth the wait."""
        if self._left <= 0 or not self.settings.reduce:
            return backlog.next_unexplained()
        tally, pending = self.tally, self.triages_under_way * _LAST_REDUCTION_SECONDS
        total = tally.cpu_seconds + tally.triage_seconds + pending + 1
        share = 0 if self.exhausted else (tally.triage_seconds + pending) / total
        in_vain = 0 if self.exhausted else (tally.vain_seconds + pending / 2) / total
        is_tight = in_vain > _IN_VAIN_SHARE
        if share >= _PROMISING_SHARE:
            return None
        hit = backlog.next_promising(is_tight=is_tight)
        hit = hit or backlog.next_variant(only_promising=True)
        if hit or share > _TRIAGE_SHARE:
            return hit
        may_spot_check = in_vain < _SPOT_CHECK_SHARE and not self.exhausted
        if in_vain < _UNFINISHED_SHARE:
            hit = backlog.next_unexplained() or backlog.next_unfinished()
        return (
            hit
            or (None if is_tight else backlog.next_variant(only_promising=False))
            or (backlog.next_spot_check() if may_spot_check else None)
        )

    def reduction(self, in_vain: float) -> tuple[float, bool]:
        """The seconds that one may take, and whether valgrind is worth its time.

        `in_vain` is what failures like it have taken to no end.
        """
        length = self.settings.seconds or math.inf
        if not self.settings.reduce or self._left < -length * _OVERTIME_SHARE - _OVERTIME_SECONDS:
            return 0, False
        seconds = min(self._left, length / _REDUCTIONS_PER_CAMPAIGN, _REDUCTION_SECONDS)
        return max(seconds, _LAST_REDUCTION_SECONDS), self._left > _MEMCHECK_SECONDS and not in_vain
