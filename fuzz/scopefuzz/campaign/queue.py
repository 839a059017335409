"""The hits that wait for triage, and which of them go next.

Hits with one symptom wait in a line and take a turn together. After each turn that gives nothing
new, a line waits until twice as many hits have come, so a common bug costs little more than a rare.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from scopefuzz.campaign.records import Hit
from scopefuzz.findings import identity

_HITS_PER_LINE = 12


class Priority(IntEnum):
    """What triage may make of a hit, the best first."""

    UNEXPLAINED = 0
    """No finding can be its cause."""
    SUSPECTED = 1
    """It has the trigger of a finding, or is a hit of one whose reproducer is large."""
    VARIANT = 2
    """Its cause is known, but no reproducer has its symptom."""


@dataclass(eq=False)
class Line:
    priority: Priority
    hits: list[Hit] = field(default_factory=list)
    under_way: list[Hit] = field(default_factory=list)
    arrivals: int = 0
    misses: int = 0
    """Turns since the last that gave something new."""
    has_finding: bool = False
    """Some turn has ended in one, new or not."""

    @property
    def is_urgent(self) -> bool:
        return self.priority is Priority.UNEXPLAINED and not self.misses

    @property
    def is_due(self) -> bool:
        had_its_turn = self.priority is Priority.VARIANT and self.misses
        is_ready = bool(self.hits) and not (self.under_way or had_its_turn)
        return is_ready and self.arrivals >= 1 << self.misses


class Queue:
    def __init__(self) -> None:
        self._lines: dict[Hashable, Line] = {}

    def __len__(self) -> int:
        return sum(len(line.hits) for line in self._lines.values())

    def hits(self) -> list[Hit]:
        """All that would be lost with the process."""
        return [hit for line in self._lines.values() for hit in (*line.under_way, *line.hits)]

    def add(self, hit: Hit, priority: Priority, *, is_back: bool = False) -> Hit | None:
        """Give the largest hit of the line, if there is no room for it."""
        signature = hit.signature
        name = signature if priority is Priority.VARIANT else identity.symptom_of(signature)
        line = self._lines.setdefault((priority, name), Line(priority))
        line.hits = sorted([*line.hits, hit], key=lambda other: other.ops)
        line.arrivals = max(line.arrivals + (not is_back), len(line.hits))
        return line.hits.pop() if len(line.hits) > _HITS_PER_LINE else None

    def due(self) -> Iterator[Line]:
        """Of like priority, a symptom with no finding comes first, and then the commonest."""
        lines = (line for line in self._lines.values() if line.is_due)
        yield from sorted(
            lines,
            key=lambda x: (
                not x.is_urgent,
                x.priority is Priority.VARIANT,
                x.misses,
                x.has_finding,
                -x.arrivals,
            ),
        )

    @staticmethod
    def start(line: Line) -> list[Hit]:
        """Its hits, the smallest first."""
        line.under_way, line.hits = line.hits, []
        return line.under_way

    @staticmethod
    def finish(line: Line, *, is_fruitful: bool) -> None:
        line.under_way, line.misses = [], 0 if is_fruitful else line.misses + 1

    def take_all(self) -> list[Hit]:
        """Those that wait, to be sorted again in the light of a new finding."""
        hits = [hit for line in self._lines.values() for hit in line.hits]
        for line in self._lines.values():
            line.hits = []
        return hits
