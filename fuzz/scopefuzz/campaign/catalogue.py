"""The passes that a campaign draws its pipelines from."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

from scopefuzz.generate.features import Profile
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, pass_name

_LENGTHS = (1, 1, 1, 2, 2, 3)
_LOWERING_RATE = 0.04
_HOME_ADVANTAGE = 2.5


@dataclass(frozen=True, slots=True)
class Entry:
    step: str
    weight: float
    homes: tuple[Profile, ...] = ()
    """The profiles whose programs it has most to do on."""


CATALOGUE = (
    Entry("mem2reg", 16, (Profile.MEMORY,)),
    Entry("sroa", 9, (Profile.MEMORY,)),
    Entry("inline", 9, (Profile.CALLS, Profile.PARALLEL)),
    # Alone, so that the canonicalizer's own bugs and clean-ups do not hide the inliner's.
    Entry("inline{default-pipeline=}", 3, (Profile.CALLS, Profile.PARALLEL)),
    Entry("canonicalize", 5, (Profile.CFG,)),
    Entry("canonicalize{region-simplify=disabled}", 1),
    Entry("canonicalize{region-simplify=false}", 1),
    Entry("canonicalize{region-simplify=normal}", 1),
    Entry("canonicalize{region-simplify=aggressive}", 3, (Profile.CFG,)),
    Entry("cse", 2),
    Entry("sccp", 4, (Profile.CFG,)),
    Entry("remove-dead-values", 1.5),
    Entry("loop-invariant-code-motion", 3, (Profile.CFG,)),
    Entry("control-flow-sink", 2),
    Entry("lift-cf-to-scf", 1.5, (Profile.CFG,)),
    Entry("convert-scf-to-cf", 2),
    Entry("convert-scf-to-openmp", 0.7, (Profile.PARALLEL,)),
)


class Catalogue:
    """The part of it that a target has."""

    def __init__(self, target: Target) -> None:
        self.entries = [entry for entry in CATALOGUE if target.offers(entry.step)]
        self._translates = target.offers(TRANSLATE)
        self._lowering = (*target.lowering, TRANSLATE) if self._translates else target.lowering

    def missing(self) -> list[str]:
        offered = {pass_name(entry.step) for entry in self.entries}
        return sorted({pass_name(entry.step) for entry in CATALOGUE} - offered)

    def draw(
        self, dice: random.Random, profile: Profile, damping: Callable[[str], float]
    ) -> Pipeline:
        """`damping` scales the weight of a pass."""
        if self._lowering and dice.random() < _LOWERING_RATE:
            return self._lowering
        weights = [
            entry.weight
            * damping(pass_name(entry.step))
            * (_HOME_ADVANTAGE if profile in entry.homes else 1)
            for entry in self.entries
        ]
        drawn = dice.choices(self.entries, weights, k=dice.choice(_LENGTHS))
        return tuple(dict.fromkeys(entry.step for entry in drawn))
