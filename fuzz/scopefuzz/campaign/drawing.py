"""Drawing the pipelines of a batch."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from scopefuzz.campaign.steering import Steering
from scopefuzz.catalogue.passes import all_passes, spec_of
from scopefuzz.generate.core.features import BASIC, MIDDLE, Profile
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, gives_llvm, pass_name

_LENGTHS = (1, 1, 1, 2, 2, 3)
_LOWERING_WEIGHT = 2
_HOME_ADVANTAGE = 4
_MOST_CORRECTION = 4
_DRAWS_PER_PIPELINE = 3


@dataclass(frozen=True, slots=True)
class Entry:
    steps: Pipeline
    weight: float
    """Its share of the CPU time."""
    homes: tuple[Profile, ...] = ()
    """The profiles whose programs it has most to do on."""
    alone: bool = False
    """Run alone, because the user gave it whole or it is the whole lowering."""
    stays_at_home: bool = False

    @property
    def own_steps(self) -> Pipeline:
        """Less those that only prepare for it."""
        return self.steps if self.alone else self.steps[-1:]

    def suits(self, profile: Profile) -> bool:
        return profile in self.homes or not (self.stays_at_home or profile is Profile.FORTRAN)


def _given(steps: Pipeline, weight: float) -> Entry:
    """It gets the programs that its first pass acts on, if the catalogue says which."""
    spec = spec_of(pass_name(steps[0]))
    homes = (
        profile
        for variant in spec.variants
        if not variant.after or variant is spec.variants[0]
        for profile in variant.acts_on
    )
    return Entry(
        steps, weight, tuple(dict.fromkeys(homes)), alone=True, stays_at_home=spec.stays_at_home
    )


def _catalogue() -> list[Entry]:
    return [
        Entry(
            (*variant.after, spec.step(variant)),
            variant.weight,
            variant.acts_on,
            alone=gives_llvm(spec.name),
            stays_at_home=spec.stays_at_home,
        )
        for spec in all_passes()
        for variant in spec.variants
    ]


class PipelinePool:
    """The catalogued passes that a target has, or else the pipelines that the settings give."""

    def __init__(self, target: Target, weights: Mapping[Pipeline, float]) -> None:
        self.is_given = bool(weights)
        self.entries = [_given(steps, weight) for steps, weight in weights.items()]
        for step in (step for steps in weights for step in steps):
            target.require(step)
        if not weights:
            self.entries = [entry for entry in _catalogue() if all(map(target.offers, entry.steps))]
        self._drawn = list(self.entries)
        if target.lowering and not weights:
            lowering = (*target.lowering, *filter(target.offers, [TRANSLATE]))
            self._drawn.append(
                Entry(lowering, _LOWERING_WEIGHT, BASIC, alone=True, stays_at_home=True)
            )

    def passes(self) -> list[str]:
        return sorted({pass_name(step) for entry in self._drawn for step in entry.steps})

    def all(self) -> list[Entry]:
        return list(self._drawn)

    def missing(self) -> list[str]:
        wanted, offered = (
            {pass_name(entry.steps[-1]) for entry in entries}
            for entries in (_catalogue(), self.entries)
        )
        return [] if self.is_given else sorted(wanted - offered)

    def with_others(
        self, first: Pipeline, most: int, dice: random.Random, profile: Profile, steering: Steering
    ) -> tuple[Pipeline, ...]:
        """Distinct pipelines for one batch."""
        tries = range(most * _DRAWS_PER_PIPELINE)
        others = (self.draw(dice, profile, steering, not_wasteful=True) for _ in tries)
        drawn, spellings = dict[Pipeline, None](), dict[str, str]()
        for steps in chain([first], others):
            if not (self.is_given or profile in MIDDLE):
                # These passes mostly give one output whatever their options, so one will do.
                steps = tuple(dict.fromkeys(spellings.setdefault(pass_name(s), s) for s in steps))
            drawn[steps] = None
            if len(drawn) == most:
                break
        return tuple(drawn)

    def draw(
        self,
        dice: random.Random,
        profile: Profile,
        steering: Steering,
        *,
        not_wasteful: bool = False,
    ) -> Pipeline:
        """An entry that has had less than its share of the time is likelier, and the reverse."""
        entries = [entry for entry in self._drawn if entry.suits(profile)] or self._drawn
        shares = [
            entry.weight
            * steering.bonus(entry.steps[-1], profile)
            * min(steering.damping(step, profile) for step in entry.steps)
            for entry in entries
        ]
        spent = [0.1 + sum(steering.spent(step, profile) for step in e.own_steps) for e in entries]
        weights = []
        for entry, share, seconds in zip(entries, shares, spent, strict=True):
            behind = min(share / sum(shares) / (seconds / sum(spent)), _MOST_CORRECTION)
            is_one_pass = len(entry.own_steps) == 1
            fit = steering.affinity(entry.steps[-1], profile) if is_one_pass else 1
            is_at_home = is_one_pass and profile in entry.homes
            weights.append(share * behind**2 * fit * (_HOME_ADVANTAGE if is_at_home else 1))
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
        return (
            tuple(dict.fromkeys(step for e in drawn for step in e.steps)) if rest else first.steps
        )
