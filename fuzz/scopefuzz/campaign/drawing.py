"""Drawing the pipelines of a batch."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass

from scopefuzz.campaign.steering import Steering
from scopefuzz.catalogue.passes import PASSES
from scopefuzz.generate.features import Profile
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, pass_name

_LENGTHS = (1, 1, 1, 2, 2, 3)
_LOWERING_WEIGHT = 2
_HOME_ADVANTAGE = 4
_MOST_CORRECTION = 4


@dataclass(frozen=True, slots=True)
class Entry:
    steps: Pipeline
    weight: float
    """Its share of the CPU time."""
    homes: tuple[Profile, ...] = ()
    """The profiles whose programs it has most to do on."""
    alone: bool = False
    """Run alone, because the user gave it whole or it is the whole lowering."""


_CATALOGUE = [
    Entry((spec.step(variant),), variant.weight, variant.acts_on)
    for spec in PASSES
    for variant in spec.variants
]


class PipelinePool:
    """The catalogued passes that a target has, or else the pipelines that the settings give."""

    def __init__(self, target: Target, weights: Mapping[Pipeline, float]) -> None:
        self.is_given = bool(weights)
        self.entries = [Entry(steps, weight, alone=True) for steps, weight in weights.items()]
        for step in (step for steps in weights for step in steps):
            target.require(step)
        if not weights:
            self.entries = [entry for entry in _CATALOGUE if all(map(target.offers, entry.steps))]
        self._drawn = list(self.entries)
        if target.lowering and not weights:
            lowering = (*target.lowering, *filter(target.offers, [TRANSLATE]))
            self._drawn.append(Entry(lowering, _LOWERING_WEIGHT, alone=True))

    def passes(self) -> list[str]:
        return sorted({pass_name(step) for entry in self._drawn for step in entry.steps})

    def all(self) -> list[Entry]:
        return list(self._drawn)

    def missing(self) -> list[str]:
        wanted, offered = (
            {pass_name(entry.steps[0]) for entry in entries}
            for entries in (_CATALOGUE, self.entries)
        )
        return [] if self.is_given else sorted(wanted - offered)

    def draw(
        self,
        dice: random.Random,
        profile: Profile,
        steering: Steering,
        *,
        not_wasteful: bool = False,
    ) -> Pipeline:
        """An entry that has had less than its share of the time is likelier, and the reverse."""
        entries = self._drawn
        shares = [e.weight * min(steering.damping(s, profile) for s in e.steps) for e in entries]
        spent = [0.1 + sum(steering.spent(step, profile) for step in e.steps) for e in entries]
        weights = []
        for entry, share, seconds in zip(entries, shares, spent, strict=True):
            behind = min(share / sum(shares) / (seconds / sum(spent)), _MOST_CORRECTION)
            fit = steering.affinity(entry.steps[0], profile) if len(entry.steps) == 1 else 1
            weights.append(
                share * behind**2 * fit * (_HOME_ADVANTAGE if profile in entry.homes else 1)
            )
        first = dice.choices(entries, weights)[0]
        thrifty = [
            weight * (not any(steering.is_wasteful(step, profile) for step in entry.steps))
            for entry, weight in zip(entries, weights, strict=True)
        ]
        if not any(thrifty):
            return first.steps
        if not thrifty[entries.index(first)]:
            if not not_wasteful:
                return first.steps
            first = dice.choices(entries, thrifty)[0]
        rest = dice.choices(entries, thrifty, k=0 if first.alone else dice.choice(_LENGTHS) - 1)
        drawn = [first, *(entry for entry in rest if not entry.alone)]
        return first.steps if first.alone else tuple(dict.fromkeys(e.steps[0] for e in drawn))
