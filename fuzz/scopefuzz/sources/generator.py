"""The generator as a source of programs: chooses each batch's profile and pipelines.

Every pipeline first gets one small batch. After that, a batch goes to the profile that is furthest
below its share of the CPU time, with pipelines that are drawn by weight. `Rule` lists the ways in
which the draws adapt, and docs/architecture.md says what each was measured to add.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import replace
from enum import StrEnum
from itertools import accumulate

from scopefuzz.catalogue.steps import TRANSLATE, FlangRun, Pipeline, Step
from scopefuzz.generate.core.features import (
    ALL_FEATURES,
    BASIC,
    GRAPHS,
    MIDDLE,
    TRANSLATED,
    Profile,
)
from scopefuzz.serial import Json
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.pipelines import Candidate, Candidates
from scopefuzz.sources.source import Batch, Feedback, Programs, Source
from scopefuzz.targets import Target

_PROFILE_SHARES = {
    Profile.MEMORY: 2.5,
    Profile.CFG: 2.2,
    Profile.CALLS: 1.5,
    Profile.PARALLEL: 1.2,
    Profile.OPENMP: 3.6,
    Profile.DEVICE: 1.0,
    Profile.BUFFERS: 1.3,
    Profile.GPU: 0.7,
    Profile.AFFINE: 1.8,
    Profile.ARITH: 1.4,
    Profile.VECTOR: 1.7,
    Profile.TENSOR: 1.4,
    Profile.LINALG: 1.2,
    Profile.SCHEDULE: 4.0,
    Profile.TOSA: 1.0,
    Profile.COMPLEX: 0.3,
    Profile.FORTRAN: 0.6,
}
"""Each profile's relative share of the CPU time. Over 40% is for memory and parallel code."""
_HOME_ADVANTAGE = 4
"""The factor on the weight of a pass in a profile whose programs it is known to rewrite."""
_WHILE_AGREEING = 0.05
"""The factor on the weight of a pass for which the baseline has never given another output."""
_PIPELINES_PER_BATCH = 12
"""The most pipelines in a batch. They share the cost of generating and running its programs."""
_CHAIN_LENGTHS = (1, 1, 1, 2, 2, 3)
"""The choices for the number of passes in a random pipeline. A repeated one is more likely.

Chains are useful because a later pass sees IR that the generator does not write.
"""
_MOST_OUTPUTS = 1200
"""The most pass outputs in one batch. All stay in memory, and this many take some 80 MB."""
_OUTPUTS_PER_TRANSLATION = 8
"""The memory that one translation to LLVM IR takes, as a multiple of one pass's output."""
_FEWEST_PROGRAMS = 24
"""The fewest programs in a batch, below which starting the tool would dominate the cost."""
_NEVER_NATIVE = (Profile.DEVICE, Profile.GPU, Profile.SCHEDULE, *GRAPHS)
"""The profiles whose programs need a GPU, or take tensors, which a run on threads cannot pass."""
_EXTRA_CHECKS_EVERY = 12
"""The period, in batches, of two costly checks: a native run, and running each pass twice."""


class Rule(StrEnum):
    """A feedback rule of the scheduler. benchmarks/rules.py switches each off to measure it."""

    COST = "cost"
    """A pipeline is drawn less often the longer it takes, so that weights are shares of time."""


class GeneratorSource(Source):
    is_generated = True

    def __init__(
        self,
        target: Target,
        generator: Generator,
        candidates: Candidates,
        rules: Set[Rule] = frozenset(Rule),
    ) -> None:
        self.numbers, self._generator, self._rules = generator.numbers, generator, rules
        self._catalogue, self._lost_passes = target.catalogue, candidates.lost_passes
        self._adds_translation = target.offers(TRANSLATE) and not candidates.are_given
        # A native run tests the lowering and the translation, which the user may not have named.
        is_named = any(one.steps[-1].gives_llvm for one in candidates.all)
        self.runs_natively = self._adds_translation or (is_named and target.offers(TRANSLATE))
        drawn = list(candidates.all)
        if target.lowering and not candidates.are_given:
            steps = (*target.lowering, *filter(target.offers, [TRANSLATE]))
            drawn.append(Candidate(steps, 2, BASIC, stays_at_home=True, is_whole=True))
        suited = {p: [one for one in drawn if one.suits(p)] for p in generator.profiles}
        self._candidates = {p: some for p, some in suited.items() if some}
        self._candidates = self._candidates or dict.fromkeys(generator.profiles, drawn)
        self._untried = [c for c in drawn if any(c in some for some in self._candidates.values())]
        if self._adds_translation and not self._candidates.keys().isdisjoint(TRANSLATED):
            self._untried.insert(1, Candidate((TRANSLATE,), 1, TRANSLATED))
        self.pipelines = [candidate.steps for candidate in self._untried]
        homes = {p for candidate in self._untried for p in candidate.homes or Profile}
        self._shares = {
            profile: _PROFILE_SHARES[profile] * (_HOME_ADVANTAGE if profile in homes else 1)
            for profile in self._candidates
        }
        self._agreeing, self._differing = set[Pipeline](), set[Pipeline]()
        """The pipelines for which a baseline has agreed on a whole batch, and has not."""
        self._batches: Counter[Profile] = Counter()
        self._spent = dict.fromkeys(self._candidates, 0.0)
        """The CPU seconds of each profile. A batch that is under way counts with its estimate."""
        self._estimates: dict[int, float] = {}
        self._costs = {profile: _Costs() for profile in self._candidates}

    @property
    def has_untried(self) -> bool:
        return bool(self._untried)

    def next_batch(self, seconds: float) -> Batch | None:
        if self.drawn >= len(self.numbers):
            return None
        profiles = sorted(self._shares, key=lambda p: (self._spent[p] + 1) / self._shares[p])
        if self._untried:
            return self._batch(*self._take_untried(profiles), seconds=0)
        rng = random.Random(self.numbers[self.drawn])
        return self._batch(profiles[0], self._draw_pipelines(rng, profiles[0]), seconds)

    def _take_untried(self, profiles: list[Profile]) -> tuple[Profile, tuple[Pipeline, ...]]:
        """Return a profile, and the pipelines for it that have not run yet, marking them as run."""

        def home(candidate: Candidate) -> Profile:
            return next((p for p in profiles if p in candidate.homes), profiles[0])

        profile = home(self._untried[0])
        pipelines: list[Pipeline] = []
        for one in self._untried:
            if home(one) is profile and self._can_share_programs(one.steps, pipelines):
                pipelines.append(one.steps)
        self._untried = [one for one in self._untried if one.steps not in pipelines]
        return profile, tuple(pipelines)

    def _can_share_programs(self, pipeline: Pipeline, others: Iterable[Pipeline]) -> bool:
        """Whether no side's preconditions keep out a feature that the other side works on."""
        catalogue, steps = self._catalogue, [step for other in others for step in other]
        return all(
            catalogue.wanted_features(one).isdisjoint(catalogue.unwanted_features(other))
            for one, other in ((pipeline, steps), (steps, pipeline))
        )

    def _draw_pipelines(self, rng: random.Random, profile: Profile) -> tuple[Pipeline, ...]:
        candidates = self._candidates[profile]
        weights = list(accumulate(self._weight(candidate, profile) for candidate in candidates))
        # A program cannot have the features of many passes at once.
        most = _PIPELINES_PER_BATCH // 2 if profile in MIDDLE else _PIPELINES_PER_BATCH
        # Schedules differ more from each other than the pipelines that follow them.
        most = 2 if profile is Profile.SCHEDULE else most
        pipelines: dict[Pipeline, None] = {}
        if self._adds_translation and profile in TRANSLATED:
            pipelines, most = {(TRANSLATE,): None}, _PIPELINES_PER_BATCH // 4
        # Some draws repeat a pipeline, so there are more of them than places.
        for first in rng.choices(candidates, cum_weights=weights, k=2 * most):
            if len(pipelines) == most:
                break
            length = 1 if first.is_whole else rng.choice(_CHAIN_LENGTHS)
            rest = rng.choices(candidates, cum_weights=weights, k=length - 1)
            later = [step for other in rest if not other.is_whole for step in other.steps]
            chain = tuple(dict.fromkeys((*first.steps, *later))) if later else first.steps
            if self._can_share_programs(chain, pipelines):
                pipelines[chain] = None
        return tuple(pipelines)

    def _weight(self, candidate: Candidate, profile: Profile) -> float:
        weight = candidate.weight * (_HOME_ADVANTAGE if profile in candidate.homes else 1)
        if candidate.steps in self._agreeing and candidate.steps not in self._differing:
            weight *= _WHILE_AGREEING
        if Rule.COST in self._rules:
            own_steps = candidate.steps if candidate.is_whole else candidate.steps[-1:]
            weight /= sum(map(self._costs[profile].of, own_steps))
        return weight

    def _batch(self, profile: Profile, pipelines: tuple[Pipeline, ...], seconds: float) -> Batch:
        """Return a batch with as many programs as fit into `seconds` and into a worker's memory."""
        # Pipelines that begin alike share those steps.
        starts = dict.fromkeys(own[:end] for own in pipelines for end in range(1, len(own) + 1))
        steps = [start[-1] for start in starts]
        uses_flang = any(isinstance(step, FlangRun) for step in steps)
        native, repeats = self._extra_checks(profile)
        timed = [*steps, *steps] if repeats else steps
        timed = [*timed, TRANSLATE] if native else timed
        cost = sum(map(self._costs[profile].of, timed))
        outputs = sum(_OUTPUTS_PER_TRANSLATION if step.gives_llvm else 1 for step in timed)
        fewest = _FEWEST_PROGRAMS // 3 if uses_flang else _FEWEST_PROGRAMS
        count = max(min(round(seconds / cost), _MOST_OUTPUTS // outputs), fewest)
        request = self._take(min(count, max(1, len(self.numbers) // len(self._candidates))))
        self._batches[profile] += 1
        self._estimates[request.first] = request.count * cost
        self._spent[profile] += request.count * cost
        unwanted = sorted(self._catalogue.unwanted_features(steps))
        request = replace(
            request,
            profile=profile,
            avoided=tuple(frozenset({name}) for name in unwanted),
            stressed=self._catalogue.wanted_features(steps),
        )
        return Batch(pipelines, request, native, repeats)

    def _extra_checks(self, profile: Profile) -> tuple[bool, int]:
        """Return whether the profile's next batch runs natively, and how often passes are rerun.

        Profiles with threads get a native run in their first batch.
        """
        phase = self._batches[profile] % _EXTRA_CHECKS_EVERY
        has_threads = profile in (Profile.PARALLEL, Profile.OPENMP, Profile.FORTRAN)
        is_due = phase == (0 if has_threads else 6)
        can_run = self.runs_natively and profile not in _NEVER_NATIVE
        return is_due and can_run, int(phase == 2)

    def programs_of(self, batch: Batch) -> Programs:
        return self._generator

    def learn(self, batch: Batch, feedback: Feedback) -> None:
        if (profile := batch.request.profile) not in self._spent:
            return  # A resumed campaign's batch, on a target that has since lost the profile.
        assert profile is not None
        self._spent[profile] += feedback.seconds - self._estimates.pop(batch.request.first, 0)
        self._agreeing |= feedback.agreeing
        self._differing |= {*batch.pipelines} - feedback.agreeing
        for timing in feedback.timings:
            self._costs[profile].add(*timing)

    def resume(self, drawn: int, ran: Set[Pipeline]) -> None:
        self.drawn = drawn
        self._untried = [candidate for candidate in self._untried if candidate.steps not in ran]

    def figures(self) -> Json:
        lost_features = sorted(ALL_FEATURES - self._generator.features)
        return {"lost_features": lost_features, "lost_passes": self._lost_passes}


class _Costs:
    """The mean CPU seconds that each step has taken for one program of a profile."""

    _PRIOR = (1, 0.006)
    """The starting totals of a step, (programs, seconds), so that an untried step has a cost."""

    def __init__(self) -> None:
        self._totals: dict[Step, tuple[int, float]] = {}

    def add(self, step: Step, programs: int, seconds: float) -> None:
        before = self._totals.get(step, self._PRIOR)
        self._totals[step] = (before[0] + programs, before[1] + seconds)

    def of(self, step: Step) -> float:
        programs, seconds = self._totals.get(step, self._PRIOR)
        return seconds / programs
