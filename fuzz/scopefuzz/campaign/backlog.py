"""The hits that wait to be confirmed and reduced, and which of them goes next."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Set

from scopecheck.evidence import Kind
from scopefuzz.campaign.records import LARGE_REPRODUCER, Hit, Triaged
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Symptom
from scopefuzz.targets.pipelines import TRANSLATE

_WAITING_PER_SYMPTOM = 8
_PROMISING_SECONDS = 1.0
_TURNS_OF_WRONG_CODE = 2
"""It is the worst kind."""
_RETRIES = 2
_GIVE_UP_AFTER = 4
"""Hits of one symptom that did not fail alone."""
# A vague wrong result can be any of many bugs. Hazards and hangs seldom are.
_IMPATIENCE = {Kind.WRONG_CODE: 0.25, Kind.HANG: 2.0, Kind.HAZARD: 3.0}


class Backlog:
    def __init__(self, left_alone: Set[Symptom] = frozenset()) -> None:
        self.unconfirmed: Counter[Symptom] = Counter()
        self.explained: set[Symptom] = set()
        """Those that have led to a finding."""
        self._left_alone = left_alone
        self._crashed = {symptom.pass_name for symptom in left_alone if symptom.kind is Kind.CRASH}
        self._overflow = 0
        self._retries: Counter[str] = Counter()
        self._waiting: dict[Symptom, list[Hit]] = {}
        self._spot_checks: dict[Symptom, Hit] = {}
        self._unfinished: list[Hit] = []
        self._in_vain: defaultdict[Symptom, float] = defaultdict(float)
        """Seconds of triage since the symptom last gave something new."""
        self._in_vain_by_pass: defaultdict[tuple[str, Kind], float] = defaultdict(float)
        self._spent_by_pass: defaultdict[tuple[str, Kind], float] = defaultdict(float)
        self._seen: Counter[Symptom] = Counter()
        self._busy: dict[Symptom, tuple[Hit, bool]] = {}

    def __len__(self) -> int:
        return self._overflow + sum(map(len, self._waiting.values()))

    def hits(self) -> list[Hit]:
        """All that would be lost with the process."""
        under_way = [hit for hit, _ in self._busy.values()]
        return [
            *under_way,
            *self._unfinished,
            *(h for hits in self._waiting.values() for h in hits),
        ]

    def add(self, hit: Hit) -> None:
        waiting = self._waiting.setdefault(hit.symptom, [])
        waiting.append(hit)
        self._seen[hit.symptom] += 1
        if len(waiting) > _WAITING_PER_SYMPTOM:
            waiting.remove(max(waiting[1:], key=lambda other: other.ops))
            self._overflow += 1

    def add_counted(self, hit: Hit, finding: Finding) -> None:
        """Another program may reduce further than the one behind a large reproducer did."""
        self.explained.add(hit.symptom)
        is_queued = any(other.symptom == hit.symptom for other in self._unfinished)
        if (
            finding.ops > LARGE_REPRODUCER
            and self._retries[finding.id] < _RETRIES
            and not is_queued
        ):
            self._retries[finding.id] += 1
            self._unfinished.append(hit)
        elif not any(hit.symptom.telling and hit.symptom == s for s, _ in finding.patterns):
            self._spot_checks[hit.symptom] = hit

    def next_unexplained(self) -> Hit | None:
        """The smallest hit of a symptom that has no finding yet."""
        due = [s for s in self._due(self._waiting) if s not in self.explained]
        return self._take(min(due, key=self._turn, default=None))

    def next_promising(self, *, is_tight: bool) -> Hit | None:
        """The same, or more wrong code, whose few symptoms stand for many bugs."""

        def is_promising(symptom: Symptom) -> bool:
            if symptom not in self.explained:
                return not (is_tight and self.spent_in_vain(symptom))
            return symptom.kind is Kind.WRONG_CODE and self._may_vary(symptom)

        due = filter(is_promising, self._due(self._waiting))
        return self._take(min(due, key=self._turn, default=None))

    def next_unfinished(self) -> Hit | None:
        hit = next((h for h in self._unfinished if self._due({h.symptom: h})), None)
        if hit:
            self._unfinished.remove(hit)
            self._busy[hit.symptom] = (hit, True)
        return hit

    def next_variant(self, *, only_promising: bool) -> Hit | None:
        """A hit that no finding explains, of the symptom on which least was spent in vain."""
        due = [s for s in self._due(self._waiting) if not only_promising or self._may_vary(s)]
        return self._take(min(due, key=self._discouragement, default=None))

    def next_spot_check(self) -> Hit | None:
        symptom = min(self._due(self._spot_checks), key=self._discouragement, default=None)
        if symptom is None:
            return None
        self._busy[symptom] = (self._spot_checks.pop(symptom), True)
        return self._busy[symptom][0]

    def spent_in_vain(self, symptom: Symptom) -> float:
        """On all failures of its kind in its pass."""
        return self._in_vain_by_pass[symptom.pass_name, symptom.kind]

    def was_counted(self, hit: Hit) -> bool:
        return self._busy[hit.symptom][1]

    def settle(self, triaged: Triaged, *, fruitful: bool) -> list[Hit]:
        """Give back the symptom's other hits, which the finding may now explain."""
        symptom = triaged.hit.symptom
        del self._busy[symptom]
        self._spent_by_pass[symptom.pass_name, symptom.kind] += triaged.cpu_seconds
        self._in_vain[symptom] = 0 if fruitful else self._in_vain[symptom] + triaged.cpu_seconds
        self._in_vain_by_pass[symptom.pass_name, symptom.kind] += triaged.cpu_seconds * (
            not fruitful
        )
        if triaged.finding is None:
            self.unconfirmed[symptom] += 1
            return []
        self.explained.add(symptom)
        self._spot_checks.pop(symptom, None)
        self._unfinished += [triaged.rest] if triaged.rest else []
        return self._waiting.pop(symptom, [])

    def _due(self, hits: dict[Symptom, list[Hit]] | dict[Symptom, Hit]) -> list[Symptom]:
        return [
            symptom
            for symptom in hits
            if hits[symptom] and symptom not in self._busy and not self._is_left_alone(symptom)
            if symptom in self.explained or self.unconfirmed[symptom] < _GIVE_UP_AFTER
        ]

    def _is_left_alone(self, symptom: Symptom) -> bool:
        """On the same programs, a use after free shows in another place each time."""
        is_erratic = symptom.kind in (Kind.CRASH, Kind.INVALID_IR)
        return symptom in self._left_alone or (is_erratic and symptom.pass_name in self._crashed)

    def _turn(self, symptom: Symptom) -> tuple[int, float, int, int]:
        """Passes and kinds take turns, so that one with many bugs keeps no other waiting."""
        spent = self._spent_by_pass[symptom.pass_name, symptom.kind]
        spent /= _TURNS_OF_WRONG_CODE if symptom.kind is Kind.WRONG_CODE else 1
        return self.unconfirmed[symptom], spent, _slowness(symptom), -self._seen[symptom]

    def _may_vary(self, symptom: Symptom) -> bool:
        return self._discouragement(symptom)[0] < _PROMISING_SECONDS

    def _discouragement(self, symptom: Symptom) -> tuple[float, int]:
        seconds = self._in_vain[symptom] + self.spent_in_vain(symptom) / 4
        return seconds * _IMPATIENCE.get(symptom.kind, 1.0), _slowness(symptom)

    def _take(self, symptom: Symptom | None) -> Hit | None:
        if symptom is None:
            return None
        waiting = self._waiting[symptom]
        hit = min(waiting, key=lambda other: other.ops)
        waiting.remove(hit)
        self._busy[symptom] = (hit, False)
        return hit


def _slowness(symptom: Symptom) -> int:
    """What is quick to reduce goes first. Dying or running natively takes a process."""
    if symptom.kind is Kind.WRONG_CODE:
        return 3 if symptom.pass_name == TRANSLATE else 0
    return {Kind.INVALID_IR: 1, Kind.CRASH: 2, Kind.HAZARD: 4, Kind.HANG: 5}[symptom.kind]
