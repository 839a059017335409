"""What to draw next, learned from what each step costs and what it keeps running into.

Profiles and passes get shares of the CPU time, not of the programs. A share shrinks as its time
goes to known bugs, and the features that lead to a full bucket are drawn less. Neither falls to
zero, since a known bug can hide another. A step that still fires new patterns or makes new kinds of
change gets more time, and the features of the programs on which it did are drawn more.
"""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scopefuzz.campaign.buckets import Bucket
from scopefuzz.campaign.records import NATIVE, Batch, BatchResult, Hit, Tally, pair_key
from scopefuzz.generate.core.features import LLVM, MIDDLE, STANDARD, Profile, features_of
from scopefuzz.targets.pipelines import TRANSLATE, pass_name

_FULL_BUCKET = 4
_TOLERATED_SHARE = 0.001
"""Of the campaign's CPU time, for one known bug."""
_IN_NEARLY_ALL_HITS = 0.88
_IN_MOST_PROGRAMS = 0.85
_RAREST_FEATURES = 2
_FAVOURED_FEATURES = 3
_LEAST_WEIGHT = 0.25
_LEAST_AFFINITY = 0.03
_MEMORY = 0.85
"""How much of a step's past counts after each batch. Avoiding features changes what it meets."""
_FORGIVEN_SECONDS = 0.5
"""Taken off a step's waste for each signature that it is the first to show."""
_UNTRIED_COST = 0.006
_WASTEFUL = 0.3
_YIELD_BONUS = 3
"""How much more time a step gets if it does something new to every program."""


@dataclass(slots=True)
class _Ledger:
    total_seconds: float = 0.0
    checks: float = 0.0
    seconds: float = 0.0
    wasted: float = 0.0
    sampled: float = 0.0
    novel: float = 0.0
    """Among those sampled."""


class Steering:
    def __init__(self, buckets: Sequence[Bucket], tally: Tally) -> None:
        self._buckets, self._tally = buckets, tally
        self._ledgers: defaultdict[str, _Ledger] = defaultdict(_Ledger)
        self._ran: Counter[tuple[str, Profile | None]] = Counter()
        self._changed: Counter[tuple[str, Profile | None]] = Counter()
        self._marks: defaultdict[str, set[str]] = defaultdict(set)
        self._novel_pairs: Counter[str] = Counter()

    def _ledger(self, step: str, profile: Profile | None) -> _Ledger:
        """Translating, running, and any pass on other dialects cost differently by profile."""
        is_apart = step in (TRANSLATE, NATIVE) or profile in MIDDLE
        return self._ledgers[f"{step} {profile}" if is_apart else step]

    def learn(self, batch: Batch, result: BatchResult, repeated: Iterable[Hit]) -> None:
        """`repeated` are the hits whose signature had been seen before."""
        for step, programs, seconds in result.timings:
            ledger = self._ledger(step, batch.request.profile)
            ledger.total_seconds += seconds
            ledger.checks = ledger.checks * _MEMORY + programs
            ledger.seconds = ledger.seconds * _MEMORY + seconds
            ledger.wasted *= _MEMORY
            ledger.sampled *= _MEMORY
            ledger.novel *= _MEMORY
        for change in result.changes:
            ledger, name = self._ledger(change.step, batch.request.profile), pass_name(change.step)
            ledger.sampled += 1
            if not change.marks <= self._marks[name]:
                ledger.novel += 1
                self._marks[name] |= change.marks
                self._novel_pairs.update(pair_key(feature, name) for feature in change.features)
        for name, runs in result.tally.steps.items():
            self._ran[name, batch.request.profile] += runs
            self._changed[name, batch.request.profile] += result.tally.changes[name]
        known = set(repeated)
        for hit in sorted(result.hits, key=lambda hit: hit not in known):
            ledger = self._ledger(hit.step, batch.request.profile)
            ledger.wasted = max(
                0, ledger.wasted + (hit.cost if hit in known else -_FORGIVEN_SECONDS)
            )

    def cost(self, step: str, profile: Profile) -> float:
        """CPU seconds for one program."""
        ledger = self._ledger(step, profile)
        return ledger.seconds / ledger.checks if ledger.checks else _UNTRIED_COST

    def affinity(self, step: str, profile: Profile) -> float:
        """Low if the pass leaves that profile's programs as they are, or seldom gets through."""
        key = (pass_name(step), profile)
        return max(_LEAST_AFFINITY, (self._changed[key] + 5) / (self._ran[key] + 5))

    def spent(self, step: str, profile: Profile) -> float:
        return self._ledger(step, profile).total_seconds

    def spent_on(self, profile: Profile) -> float:
        return self._tally.profile_milliseconds[profile] / 1000

    def waste(self, step: str, profile: Profile) -> float:
        """The share of its time that has lately gone to known bugs."""
        ledger = self._ledger(step, profile)
        return min(1, ledger.wasted / (ledger.seconds + 0.1))

    def is_wasteful(self, step: str, profile: Profile) -> bool:
        return self.waste(step, profile) > _WASTEFUL

    def damping(self, step: str, profile: Profile) -> float:
        return max(_LEAST_WEIGHT, (1 - self.waste(step, profile)) ** 3)

    def bonus(self, step: str, profile: Profile) -> float:
        """Above 1 while it keeps doing what it had not been seen to do."""
        ledger = self._ledger(step, profile)
        return 1 + _YIELD_BONUS * ledger.novel / (ledger.sampled + 1)

    def triggers(self, steps: Iterable[str], profile: Profile) -> tuple[frozenset[str], ...]:
        """For each costly bug in these steps, the rarest of the features that its hits share."""
        tally, passes, found = self._tally, set(map(pass_name, steps)), []
        for bucket in self._buckets:
            is_costly = sum(bucket.costs.values()) > _TOLERATED_SHARE * tally.cpu_seconds
            name = min(passes & bucket.costs.keys(), default=None)
            if name and is_costly and bucket.counted >= _FULL_BUCKET:
                usual = {
                    feature: tally.pairs[pair_key(feature, name)] / max(tally.steps[name], 1)
                    for feature, hits in sorted(bucket.features.items())
                    if hits >= _IN_NEARLY_ALL_HITS * bucket.counted
                    if feature not in (LLVM, STANDARD)
                }
                rare = sorted(
                    (f for f in usual if usual[f] < _IN_MOST_PROGRAMS), key=usual.__getitem__
                )
                found.append(frozenset(rare[:_RAREST_FEATURES]))
        possible = set(features_of(profile))
        return tuple(dict.fromkeys(t for t in found if t and t <= possible))

    def favoured(self, dice: random.Random, step: str, features: Sequence[str]) -> frozenset[str]:
        """Features whose programs the pass changes, in new ways, and has seen the fewest of."""
        keys = [pair_key(feature, pass_name(step)) for feature in features]
        tried, changed = self._tally.pairs, self._tally.changed_pairs
        weights = [
            (self._novel_pairs[key] + 1)
            * (changed[key] + 1)
            / (tried[key] + 1)
            / (tried[key] + 10) ** 2
            for key in keys
        ]
        return frozenset(dice.choices(features, weights, k=_FAVOURED_FEATURES) if features else ())
