"""The batches that follow from a campaign's settings."""

from __future__ import annotations

import random
from dataclasses import replace
from pathlib import Path

from scopefuzz import sources
from scopefuzz.campaign.catalogue import Catalogue
from scopefuzz.campaign.records import NATIVE, Batch
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.steering import Steering
from scopefuzz.errors import UsageError
from scopefuzz.generate.features import ALL_FEATURES, TRANSLATED, Profile, can_generate, features_of
from scopefuzz.generate.program import DEFAULT_SIZE
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline

SEEDS_PER_CAMPAIGN = 10**9
PROGRAMS_PER_BATCH = 256
"""At most. A batch takes as many as fit its time."""
_FEWEST_PROGRAMS = 24
_FILES_PER_BATCH = 8
_SECONDS_PER_PIPELINE = 2
_SECONDS_BEFORE_NATIVE = 5
_GENERATION_SECONDS = 0.002
_NATIVE_SECONDS = 0.015
"""At least, for one program."""
_SMALL_SIZE = 22
"""For a pass with so many bugs that a program of the usual size seldom gets past the first."""
_NATIVE_SHARE = 0.05
"""Of the time of a sequential profile. Those runs can only show bugs in lowering."""
_REPEAT_RATE = 0.04
_THREADED = (Profile.PARALLEL, Profile.OPENMP)
_TIME_SHARES = {
    Profile.MEMORY: 2.5,
    Profile.CFG: 3.5,
    Profile.CALLS: 1.5,
    Profile.PARALLEL: 1.2,
    Profile.OPENMP: 3.0,
    Profile.DEVICE: 1.0,
}


def allowed_features(target: Target, excluded: frozenset[str]) -> frozenset[str]:
    if unknown := excluded - ALL_FEATURES:
        raise UsageError(
            f"no feature '{min(unknown)}'; there are: {', '.join(sorted(ALL_FEATURES))}"
        )
    return target.features - excluded


def profiles_for(target: Target, name: str, features: frozenset[str]) -> list[Profile]:
    if name != "all" and name not in list(Profile):
        raise UsageError(f"no profile '{name}'; there are: {', '.join([*Profile, 'all'])}")
    wanted = list(Profile) if name == "all" else [Profile(name)]
    possible = [profile for profile in wanted if can_generate(profile, features)]
    if not possible:
        lost = ", ".join(sorted(ALL_FEATURES - features))
        raise UsageError(
            f"{target.name} cannot take the profile '{name}'; these features are lost: {lost}"
        )
    return possible


class Plan:
    def __init__(self, target: Target, settings: Settings) -> None:
        self._translates = target.offers(TRANSLATE)
        given = {settings.pipeline: 1.0} if settings.pipeline else settings.weights
        self.catalogue = Catalogue(target, given)
        if not self.catalogue.entries:
            raise UsageError(
                f"{target.name} has none of the passes that are drawn; name some with --pipeline"
            )
        self.features: frozenset[str] = frozenset()
        self._files = _files_in(settings.inputs)[: settings.programs] if settings.inputs else []
        if not settings.inputs:
            self.features = allowed_features(target, settings.without)
            profiles = profiles_for(target, settings.profile, self.features)
            self._spent = dict.fromkeys(profiles, 0.0)
        self._first = 0 if settings.inputs else settings.seed * SEEDS_PER_CAMPAIGN
        self._count = len(self._files) or settings.programs or SEEDS_PER_CAMPAIGN
        self.drawn = 0
        """How many programs the batches so far hold."""

    def with_files(self, batch: Batch) -> Batch:
        return replace(batch, files=tuple(self._files[batch.seeds.start : batch.seeds.stop]))

    def next_batch(self, steering: Steering, seconds: float) -> Batch | None:
        """About `seconds` of work, drawn in the light of what is known by now."""
        if self.drawn >= self._count:
            return None
        if self._files:
            pipelines = tuple(entry.steps for entry in self.catalogue.entries)
            return self.with_files(Batch(pipelines, seeds=self._take(_FILES_PER_BATCH), repeats=1))
        dice = random.Random(self._first + self.drawn)
        profile = min(self._spent, key=lambda p: (self._spent[p] + 1) / self._share(p, steering))
        pipelines = self._pipelines(
            dice, profile, steering, 1 + round(seconds / _SECONDS_PER_PIPELINE)
        )
        steps = [step for pipeline in pipelines for step in pipeline]
        earned = _NATIVE_SHARE * (self._spent[profile] - _SECONDS_BEFORE_NATIVE)
        is_due = steering.spent(NATIVE, profile) < earned
        native = self._translates and (profile in _THREADED or is_due)
        cost = _GENERATION_SECONDS + sum(steering.cost(step, profile) for step in steps)
        cost += (
            max(steering.cost(NATIVE, profile), _NATIVE_SECONDS * (TRANSLATE not in steps)) * native
        )
        count = min(max(round(seconds / cost), _FEWEST_PROGRAMS), PROGRAMS_PER_BATCH)
        seeds = self._take(min(count, max(1, self._count // len(self._spent))))
        self._spent[profile] += len(seeds) * cost
        is_troubled = not self.catalogue.is_given and steering.is_troubled(steps[0], profile)
        eligible = [name for name in features_of(profile) if name in self.features]
        return Batch(
            pipelines,
            profile,
            seeds,
            avoided=steering.triggers(steps + [TRANSLATE] * native, profile),
            favoured=steering.favoured(dice, steps[0], eligible),
            size=_SMALL_SIZE if is_troubled and dice.random() < 0.75 else DEFAULT_SIZE,
            native=native,
            repeats=int(dice.random() < _REPEAT_RATE),
        )

    def _take(self, count: int) -> range:
        start, self.drawn = self.drawn, min(self.drawn + count, self._count)
        return range(self._first + start, self._first + self.drawn)

    def _share(self, profile: Profile, steering: Steering) -> float:
        damping = steering.damping(TRANSLATE, profile) if profile in TRANSLATED else 1
        return float(_TIME_SHARES[profile] * damping**0.5)

    def _pipelines(
        self, dice: random.Random, profile: Profile, steering: Steering, most: int
    ) -> tuple[Pipeline, ...]:
        """Several share the cost of making the programs and of interpreting them."""
        catalogue = self.catalogue
        if profile in TRANSLATED and self._translates and not catalogue.is_given:
            first: Pipeline = (TRANSLATE,)
            others = int(dice.random() < 0.4)
        else:
            first = catalogue.draw(dice, profile, steering)
            others = 0 if steering.is_troubled(first[0], profile) else most - 1
        rest = (catalogue.draw(dice, profile, steering, untroubled=True) for _ in range(others))
        return tuple(dict.fromkeys((first, *rest)))


def _files_in(folder: Path) -> list[tuple[str, str]]:
    paths = sorted(folder.rglob("*.mlir")) if folder.is_dir() else [folder]
    files = [
        (str(path), text) for path in paths for text in sources.chunks(sources.read_text(path))
    ]
    if not files:
        raise UsageError(f"{folder} holds no .mlir file with IR in it")
    return files
