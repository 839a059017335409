"""A campaign's settings, and the batches that follow from them."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

from scopefuzz import sources
from scopefuzz.campaign import steering
from scopefuzz.campaign.buckets import Buckets
from scopefuzz.campaign.catalogue import Catalogue
from scopefuzz.campaign.work import Batch, Tally
from scopefuzz.errors import UsageError
from scopefuzz.generate.features import ALL_FEATURES, Profile, can_generate
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline

SEEDS_PER_CAMPAIGN = 10**9
PROGRAMS_PER_BATCH = 256
_FILES_PER_BATCH = 8
_PIPELINES_PER_BATCH = 2
_NATIVE_RATE = 0.12
"""Of batches of sequential programs. A native run costs as much as six other checks."""
_REPEAT_RATE = 0.05
_THREADED = (Profile.PARALLEL, Profile.OPENMP)
_TRANSLATED = (Profile.OPENMP, Profile.DEVICE)
# Under `all`, for each round. The threaded profiles cost several times as much for each program.
_ROTATION = (*Profile, Profile.CFG, Profile.MEMORY, Profile.CALLS, Profile.CFG, Profile.MEMORY)


@dataclass(frozen=True, slots=True)
class Settings:
    out: Path
    profile: str = "all"
    pipeline: Pipeline | None = None
    seconds: float | None = None
    programs: int | None = None
    seed: int = 0
    jobs: int = 1
    inputs: Path | None = None
    without: frozenset[str] = frozenset()
    reduce: bool = True


def allowed_features(target: Target, excluded: frozenset[str]) -> frozenset[str]:
    if unknown := excluded - ALL_FEATURES:
        raise UsageError(
            f"no feature '{min(unknown)}'; there are: {', '.join(sorted(ALL_FEATURES))}"
        )
    return target.features - excluded


def profiles_for(target: Target, name: str, features: frozenset[str]) -> list[Profile]:
    """In the order in which they take turns."""
    if name != "all" and name not in list(Profile):
        raise UsageError(f"no profile '{name}'; there are: {', '.join([*Profile, 'all'])}")
    wanted = _ROTATION if name == "all" else [Profile(name)]
    possible = [profile for profile in wanted if can_generate(profile, features)]
    if not possible:
        lost = ", ".join(sorted(ALL_FEATURES - features))
        raise UsageError(
            f"{target.name} cannot take the profile '{name}'; these features are lost: {lost}"
        )
    return possible


class Plan:
    def __init__(self, target: Target, settings: Settings) -> None:
        self._target, self._settings = target, settings
        for step in settings.pipeline or ():
            target.require(step)
        self.catalogue = Catalogue(target)
        if not settings.pipeline and not self.catalogue.entries:
            raise UsageError(
                f"{target.name} has none of the passes that are drawn; name some with --pipeline"
            )
        self.features = (
            frozenset() if settings.inputs else allowed_features(target, settings.without)
        )
        self._files = _files_in(settings.inputs) if settings.inputs else []
        self.profiles = (
            [] if settings.inputs else profiles_for(target, settings.profile, self.features)
        )

    def batches(self, buckets: Buckets, tally: Tally) -> Iterator[Batch]:
        """Each is drawn when it is asked for, in the light of what is known by then."""
        return self._of_files() if self._files else self._generated(buckets, tally)

    def _of_files(self) -> Iterator[Batch]:
        files, given = self._files[: self._settings.programs], self._settings.pipeline
        pipelines = (given,) if given else tuple((entry.step,) for entry in self.catalogue.entries)
        for start in range(0, len(files), _FILES_PER_BATCH):
            yield Batch(pipelines, files=tuple(files[start : start + _FILES_PER_BATCH]), repeats=1)

    def _generated(self, buckets: Buckets, tally: Tally) -> Iterator[Batch]:
        settings, dice = self._settings, random.Random(self._settings.seed)
        start = settings.seed * SEEDS_PER_CAMPAIGN
        end = start + (settings.programs or SEEDS_PER_CAMPAIGN)
        most = max(1, (end - start) // len(self.profiles))
        for profile in cycle(self.profiles):
            is_dear = len(set(self.profiles)) > 1 and profile in (*_THREADED, *_TRANSLATED)
            first, start = start, min(end, start + min(most, PROGRAMS_PER_BATCH // (1 + is_dear)))
            if first == end:
                return
            damping = partial(steering.damping, buckets.all, tally)
            drawn = (
                self.catalogue.draw(dice, profile, damping) for _ in range(_PIPELINES_PER_BATCH)
            )
            pipelines = [settings.pipeline] if settings.pipeline else list(drawn)
            if profile in _TRANSLATED and not settings.pipeline and self._target.offers(TRANSLATE):
                pipelines[0] = (TRANSLATE,)
            can_run = self._target.offers(TRANSLATE)
            yield Batch(
                tuple(dict.fromkeys(pipelines)),
                profile,
                range(first, start),
                avoided=steering.triggers(buckets.all, tally, pipelines),
                native=can_run and (profile in _THREADED or dice.random() < _NATIVE_RATE),
                repeats=int(dice.random() < _REPEAT_RATE),
            )


def _files_in(folder: Path) -> list[tuple[str, str]]:
    paths = sorted(folder.rglob("*.mlir")) if folder.is_dir() else [folder]
    files = [
        (str(path), text) for path in paths for text in sources.chunks(sources.read_text(path))
    ]
    if not files:
        raise UsageError(f"{folder} holds no .mlir file with IR in it")
    return files
