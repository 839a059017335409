"""Sorting hits into findings, and choosing which hit to confirm and reduce next.

Reducing every hit would take the whole night. A hit counts toward a finding if it has that
finding's symptom and, where the symptom is vague, every connection of its reduced program. Such a
guess can hide a second bug, so counted hits are still reduced now and then.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from scopecheck.evidence import Kind
from scopefuzz.campaign.work import Hit, Triaged
from scopefuzz.findings.finding import Finding, Standing
from scopefuzz.findings.signature import Symptom
from scopefuzz.targets.pipelines import TRANSLATE

_WAITING_PER_SYMPTOM = 12
_GIVE_UP_AFTER = 4
"""Hits of one symptom that did not fail alone."""


@dataclass(eq=False)
class Bucket:
    finding: Finding
    patterns: list[tuple[Symptom, frozenset[str]]] = field(default_factory=list)
    features: Counter[str] = field(default_factory=Counter)
    """How many hits had each."""
    costs: Counter[str] = field(default_factory=Counter)
    """Seconds lost, by pass."""

    def explains(self, hit: Hit) -> bool:
        return any(
            symptom == hit.symptom and (symptom.telling or connections <= hit.connections)
            for symptom, connections in self.patterns
        )

    def count(self, hit: Hit) -> None:
        self.finding.hits += 1
        self.features.update(hit.origin.get("features", ()))
        self.costs[hit.symptom.pass_name] += hit.cost  # type: ignore[assignment]


class Buckets:
    def __init__(self, stored: Iterable[Finding]) -> None:
        self.all = [Bucket(replace(finding, status=Standing.KNOWN, hits=0)) for finding in stored]
        for bucket in self.all:
            if bucket.finding.symptom.telling:
                bucket.patterns.append((bucket.finding.symptom, frozenset()))
        self.unconfirmed: Counter[Symptom] = Counter()
        self.overflow = 0
        self._waiting: dict[Symptom, list[tuple[Hit, float]]] = {}
        self._spot_checks: dict[Symptom, tuple[Hit, float]] = {}
        self._unfinished: list[Hit] = []
        self._triages: Counter[Symptom] = Counter()
        self._busy: dict[Symptom, tuple[float, bool]] = {}

    def seen(self) -> list[Finding]:
        """Those that this campaign has hit, worst first."""
        findings = [bucket.finding for bucket in self.all if bucket.finding.hits]
        return sorted(findings, key=lambda f: (list(Kind).index(f.symptom.kind), f.first_seen_s))

    def untriaged(self) -> int:
        return self.overflow + sum(map(len, self._waiting.values()))

    def add(self, hit: Hit, now: float) -> None:
        bucket = next((bucket for bucket in self.all if bucket.explains(hit)), None)
        if bucket:
            bucket.finding.first_seen_s = (
                bucket.finding.first_seen_s if bucket.finding.hits else now
            )
            bucket.count(hit)
            if not hit.symptom.telling:
                self._spot_checks[hit.symptom] = (hit, now)
            return
        waiting = self._waiting.setdefault(hit.symptom, [])
        waiting.append((hit, now))
        if len(waiting) > _WAITING_PER_SYMPTOM:
            waiting.remove(max(waiting, key=lambda entry: entry[0].ops))
            self.overflow += 1

    def next_hit(self, *, only_first_of_kind: bool, spot_check: bool) -> Hit | None:
        """The smallest hit of the symptom that has had the least attention."""

        def is_due(symptom: Symptom) -> bool:
            explained = self._triages[symptom] > self.unconfirmed[symptom]
            hopeless = not explained and self.unconfirmed[symptom] >= _GIVE_UP_AFTER
            return (
                symptom not in self._busy
                and not hopeless
                and not (explained and only_first_of_kind)
            )

        def urgency(symptom: Symptom) -> tuple[float, int]:
            # A vague wrong result can be any of many bugs; a hang is slow to reduce.
            patience = {Kind.WRONG_CODE: 0.3, Kind.HANG: 3.0}.get(symptom.kind, 1.0)
            attention = self._triages[symptom] - 0.9 * self.unconfirmed[symptom]
            return attention * patience, _slowness(symptom)

        due = [symptom for symptom, hits in self._waiting.items() if hits and is_due(symptom)]
        unfinished = [hit for hit in self._unfinished if is_due(hit.symptom)]
        if unfinished and all(self._triages[symptom] for symptom in due):
            self._unfinished.remove(unfinished[0])
            self._busy[unfinished[0].symptom] = (0.0, True)
            return unfinished[0]
        if due:
            waiting = self._waiting[min(due, key=urgency)]
            hit, _ = entry = min(waiting, key=lambda entry: entry[0].ops)
            self._busy[hit.symptom] = (min(seen for _, seen in waiting), False)
            waiting.remove(entry)
            return hit
        if spot_check and (due := list(filter(is_due, self._spot_checks))):
            hit, seen = self._spot_checks.pop(min(due, key=urgency))
            self._busy[hit.symptom] = (seen, True)
            return hit
        return None

    def settle(self, triaged: Triaged) -> tuple[Finding, bool] | None:
        """The finding that a triaged hit belongs to, and whether it is its first hit tonight."""
        hit, found = triaged.hit, triaged.finding
        seen, was_counted = self._busy.pop(hit.symptom)
        self._triages[hit.symptom] += 1
        if found is None:
            self.unconfirmed[hit.symptom] += 1
            return None
        bucket = next(
            (b for b in self.all if b.finding.id == found.id or b.finding.is_same_bug(found)), None
        )
        if bucket is None:
            bucket = Bucket(replace(found, hits=0))
            self.all.append(bucket)
        known, is_first = bucket.finding, bucket.finding.hits == 0
        if found.ops < known.ops:
            known = bucket.finding = replace(
                found,
                id=known.id,
                status=known.status,
                hits=known.hits,
                first_seen_s=known.first_seen_s,
            )
        known.first_seen_s = round(seen, 1) if is_first else known.first_seen_s
        if is_first or not was_counted:
            bucket.count(hit)
        self._unfinished += [triaged.rest] if triaged.rest and known.ops >= found.ops else []
        bucket.patterns.insert(0, (hit.symptom, triaged.connections))
        for waiting, since in self._waiting.pop(hit.symptom, []):
            self.add(waiting, since)
        return known, is_first


def _slowness(symptom: Symptom) -> int:
    """What is quick to reduce goes first. Dying or running natively takes a process."""
    if symptom.kind is Kind.WRONG_CODE:
        return 4 if symptom.pass_name == TRANSLATE else 0
    return {Kind.INVALID_IR: 1, Kind.HAZARD: 2, Kind.CRASH: 3, Kind.HANG: 5}[symptom.kind]
