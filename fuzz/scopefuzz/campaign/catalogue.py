"""The passes that a campaign draws its pipelines from."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass

from scopefuzz.campaign.steering import Steering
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
    """It is never joined with other entries."""


CATALOGUE = (
    Entry(("mem2reg",), 12, (Profile.MEMORY,)),
    Entry(("sroa",), 4, (Profile.MEMORY,)),
    Entry(("inline",), 6, (Profile.CALLS, Profile.PARALLEL)),
    # Alone, so that the canonicalizer's own bugs and clean-ups do not hide the inliner's.
    Entry(("inline{default-pipeline=}",), 4, (Profile.CALLS, Profile.PARALLEL)),
    Entry(("canonicalize",), 11, (Profile.CFG,)),
    Entry(("canonicalize{region-simplify=disabled}",), 1),
    Entry(("canonicalize{region-simplify=false}",), 1),
    Entry(("canonicalize{region-simplify=normal}",), 1),
    Entry(("canonicalize{region-simplify=aggressive}",), 4, (Profile.CFG,)),
    Entry(("cse",), 2),
    Entry(("sccp",), 4, (Profile.CFG,)),
    Entry(("remove-dead-values",), 5),
    Entry(("loop-invariant-code-motion",), 3, (Profile.CFG,)),
    Entry(("control-flow-sink",), 1.5),
    Entry(("lift-cf-to-scf",), 2, (Profile.CFG,)),
    Entry(("convert-scf-to-cf",), 1.5),
    Entry(("convert-scf-to-openmp",), 1.2, (Profile.PARALLEL,)),
)


class Catalogue:
    """The part of it that a target has, or else the pipelines that the settings give."""

    def __init__(self, target: Target, weights: Mapping[Pipeline, float]) -> None:
        self.is_given = bool(weights)
        self.entries = [Entry(steps, weight, alone=True) for steps, weight in weights.items()]
        for step in (step for steps in weights for step in steps):
            target.require(step)
        if not weights:
            self.entries = [entry for entry in CATALOGUE if all(map(target.offers, entry.steps))]
        self._drawn = list(self.entries)
        if target.lowering and not weights:
            lowering = (*target.lowering, *filter(target.offers, [TRANSLATE]))
            self._drawn.append(Entry(lowering, _LOWERING_WEIGHT, alone=True))

    def passes(self) -> list[str]:
        return sorted({pass_name(step) for entry in self._drawn for step in entry.steps})

    def missing(self) -> list[str]:
        wanted, offered = (
            {pass_name(entry.steps[0]) for entry in entries}
            for entries in (CATALOGUE, self.entries)
        )
        return [] if self.is_given else sorted(wanted - offered)

    def draw(
        self, dice: random.Random, profile: Profile, steering: Steering, *, untroubled: bool = False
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
        calm = [
            weight * (not any(steering.is_troubled(step, profile) for step in entry.steps))
            for entry, weight in zip(entries, weights, strict=True)
        ]
        if not any(calm):
            return first.steps
        if not calm[entries.index(first)]:
            if not untroubled:
                return first.steps
            first = dice.choices(entries, calm)[0]
        rest = dice.choices(entries, calm, k=0 if first.alone else dice.choice(_LENGTHS) - 1)
        drawn = [first, *(entry for entry in rest if not entry.alone)]
        return first.steps if first.alone else tuple(dict.fromkeys(e.steps[0] for e in drawn))
