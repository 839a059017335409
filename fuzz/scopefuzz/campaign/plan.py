"""The batches that follow from a campaign's settings."""

from __future__ import annotations

import random
from dataclasses import replace

from scopefuzz.campaign.drawing import Entry, PipelinePool
from scopefuzz.campaign.records import NATIVE, Batch, Tally
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.steering import Steering
from scopefuzz.catalogue.passes import feature_preferences
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import MIDDLE, TRANSLATED, Profile, features_of
from scopefuzz.generate.program import DEFAULT_SIZE
from scopefuzz.sources.source import Request, Source
from scopefuzz.sources.suite import Suite
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, gives_llvm, pass_name

PROGRAMS_PER_BATCH = 256
"""At most. A batch takes as many as fit its time."""
_FEWEST_PROGRAMS = 24
_MOST_OUTPUTS = 1200
"""A batch keeps them all, and that many take some 80 MB however fast the machine is."""
_OUTPUTS_PER_TRANSLATION = 8
_GIVEN_PER_BATCH = 8
"""Programs that cannot be steered each go through every pipeline."""
_PIPELINES_PER_BATCH = 12
_PIPELINES_OF_THE_MIDDLE = 6
"""With more, programs would have to suit too many passes."""
_PIPELINES_WITH_TRANSLATION = 3
_GENERATION_SECONDS = 0.002
_NATIVE_SECONDS = 0.015
"""At least, for one program."""
_SMALL_SIZE = 22
"""For a pass with so many bugs that a program of the usual size seldom gets past the first."""
_SMALL_RATE = 0.75
_NATIVE_EVERY = 12
"""One in so many batches of a profile also runs natively, which shows bugs in lowering and checks
the model of the runtime. It costs several times what the rest of a check does."""
_REPEAT_EVERY = 24
"""Likewise, for a second run of each step, which shows output that varies."""
_AWAY_SHARE = 0.15
"""Of its usual time, for a profile on which no pipeline of the campaign has most to do."""
_THREADED = (Profile.PARALLEL, Profile.OPENMP)
_NEVER_NATIVE = (Profile.DEVICE, Profile.GPU)
_TIME_SHARES = {
    Profile.MEMORY: 2.5,
    Profile.CFG: 2.2,
    Profile.CALLS: 1.5,
    Profile.PARALLEL: 1.2,
    Profile.OPENMP: 3.0,
    Profile.DEVICE: 1.0,
    Profile.BUFFERS: 1.3,
    Profile.GPU: 0.7,
    Profile.AFFINE: 1.8,
    Profile.ARITH: 1.4,
    Profile.VECTOR: 1.0,
    Profile.TENSOR: 1.4,
    Profile.FORTRAN: 0.6,
}


def _outputs_of(steps: list[str], repeats: int, *, native: bool) -> int:
    """What a batch keeps of one program. A native run translates it once more."""
    once = sum(_OUTPUTS_PER_TRANSLATION if gives_llvm(step) else 1 for step in steps)
    return once * (1 + repeats) + _OUTPUTS_PER_TRANSLATION * native


class Plan:
    def __init__(self, target: Target, source: Source, settings: Settings) -> None:
        self._translates, self._source = target.offers(TRANSLATE), source
        given = {settings.pipeline: 1.0} if settings.pipeline else settings.weights
        given = dict.fromkeys(source.pipelines, 1.0) if isinstance(source, Suite) else given
        self.pool = PipelinePool(target, given)
        if not self.pool.entries:
            raise UsageError(
                f"{target.name} has none of the passes that are drawn; name some with --pipeline"
            )
        suited = [p for p in source.profiles if any(entry.suits(p) for entry in self.pool.all())]
        self._batches = dict.fromkeys(suited or source.profiles, 0)
        self._under_way: dict[int, tuple[Profile, float]] = {}
        """The CPU seconds that each batch is expected to take, by its first program."""
        self.entries = self.pool.all() if source.profiles else list(self.pool.entries)
        """Each pipeline that the campaign is to run."""
        if suited:
            self.entries = [entry for entry in self.entries if any(map(entry.suits, suited))]
        homes = tuple(profile for profile in source.profiles if profile in TRANSLATED)
        if homes and self._translates and not self.pool.is_given:
            self.entries.insert(1, Entry((TRANSLATE,), 1, homes))
        self._waiting = list(self.entries)
        """For their first turn."""
        self.drawn = 0
        """How many programs the batches so far hold."""

    def next_batch(self, steering: Steering, seconds: float) -> Batch | None:
        """About `seconds` of work, drawn in the light of what is known by now."""
        if self.drawn >= len(self._source.numbers):
            return None
        if self._source.profiles:
            return self._steered_batch(steering, seconds)
        if isinstance(self._source, Suite):
            pipelines, request = self._source.next_request(self.drawn)
            self.drawn += request.count
            return Batch(pipelines, request)
        pipelines = tuple(entry.steps for entry in self.pool.entries)
        return Batch(pipelines, self._take(_GIVEN_PER_BATCH), repeats=1)

    def _steered_batch(self, steering: Steering, seconds: float) -> Batch:
        dice = random.Random(self._source.numbers[self.drawn])
        profiles = sorted(
            self._batches, key=lambda p: (self._spent(p, steering) + 1) / self._share(p, steering)
        )
        size = DEFAULT_SIZE
        if self._waiting:
            profile, pipelines = self._first_turns(profiles)
            seconds = 0  # As few programs as a batch may have, so that the round is soon over.
        else:
            profile = profiles[0]
            pipelines, size = self._pipelines(dice, profile, steering)
        # Pipelines that begin alike share those steps.
        starts = dict.fromkeys(own[:end] for own in pipelines for end in range(1, len(own) + 1))
        steps = [start[-1] for start in starts]
        native = self._translates and self._is_native_run_due(profile)
        cost = _GENERATION_SECONDS + sum(steering.cost(step, profile) for step in steps)
        cost += (
            max(steering.cost(NATIVE, profile), _NATIVE_SECONDS * (TRANSLATE not in steps)) * native
        )
        # Flang takes one program at a time, so a large batch saves nothing.
        fewest = _GIVEN_PER_BATCH if profile is Profile.FORTRAN else _FEWEST_PROGRAMS
        repeats = int(self._batches[profile] % _REPEAT_EVERY == 2)
        most = min(_MOST_OUTPUTS // _outputs_of(steps, repeats, native=native), PROGRAMS_PER_BATCH)
        count = max(min(round(seconds / cost), most), fewest)
        request = self._take(min(count, max(1, len(self._source.numbers) // len(self._batches))))
        self._batches[profile] += 1
        self._under_way[request.first] = (profile, request.count * cost)
        eligible = [name for name in features_of(profile) if name in self._source.features]
        stressed, unwanted = feature_preferences(map(pass_name, steps))
        request = replace(
            request,
            profile=profile,
            avoided=(*steering.triggers(steps + [TRANSLATE] * native, profile), *unwanted),
            stressed=stressed,
            favoured=steering.favoured(
                dice, pipelines[0][-1 if profile in MIDDLE else 0], eligible
            ),
            size=size,
        )
        return Batch(pipelines, request, native, repeats)

    def finish(self, batch: Batch) -> None:
        """From now on it counts with the time that it took."""
        self._under_way.pop(batch.request.first, None)

    def _spent(self, profile: Profile, steering: Steering) -> float:
        expected = (seconds for own, seconds in self._under_way.values() if own is profile)
        return steering.spent_on(profile) + sum(expected)

    def _is_native_run_due(self, profile: Profile) -> bool:
        """Programs with threads start with one. Beside Flang's own time, it costs little."""
        turn = 0 if profile in _THREADED else _NATIVE_EVERY // 2
        is_due = self._batches[profile] % _NATIVE_EVERY == turn
        return profile is Profile.FORTRAN or (is_due and profile not in _NEVER_NATIVE)

    def _first_turns(self, profiles: list[Profile]) -> tuple[Profile, tuple[Pipeline, ...]]:
        """Every pipeline gets a turn before any gets a second, on programs that suit it."""

        def home(entry: Entry) -> Profile:
            return next((profile for profile in profiles if profile in entry.homes), profiles[0])

        profile = home(self._waiting[0])
        pipelines = tuple(entry.steps for entry in self._waiting if home(entry) is profile)
        self._waiting = [entry for entry in self._waiting if entry.steps not in pipelines]
        return profile, pipelines

    def go_on_from(self, drawn: int, tally: Tally) -> None:
        self.drawn, self._waiting = drawn, self._never_ran(tally)

    def _never_ran(self, tally: Tally) -> list[Entry]:
        return [entry for entry in self.entries if not tally.pipelines[",".join(entry.steps)]]

    def pipelines_not_run(self, tally: Tally) -> list[str]:
        return [",".join(entry.steps) for entry in self._never_ran(tally)]

    def _take(self, count: int) -> Request:
        numbers = self._source.numbers[self.drawn : self.drawn + count]
        self.drawn += len(numbers)
        return Request(numbers.start, len(numbers))

    def _share(self, profile: Profile, steering: Steering) -> float:
        damping = steering.damping(TRANSLATE, profile) if profile in TRANSLATED else 1
        is_away = all(entry.homes and profile not in entry.homes for entry in self.entries)
        return float(_TIME_SHARES[profile] * damping**0.5 * (_AWAY_SHARE if is_away else 1))

    def _pipelines(
        self, dice: random.Random, profile: Profile, steering: Steering
    ) -> tuple[tuple[Pipeline, ...], int]:
        """With the size of their programs. They share the cost of making and running those."""
        pool = self.pool
        translates = profile in TRANSLATED and self._translates and not pool.is_given
        first = (TRANSLATE,) if translates else pool.draw(dice, profile, steering)
        is_wasteful = not pool.is_given and steering.is_wasteful(first[0], profile)
        size = _SMALL_SIZE if is_wasteful and dice.random() < _SMALL_RATE else DEFAULT_SIZE
        if translates:
            most = _PIPELINES_WITH_TRANSLATION
        elif size == _SMALL_SIZE:
            most = 1
        else:
            most = _PIPELINES_OF_THE_MIDDLE if profile in MIDDLE else _PIPELINES_PER_BATCH
        return pool.with_others(first, most, dice, profile, steering), size
