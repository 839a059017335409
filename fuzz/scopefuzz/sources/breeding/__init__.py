"""Breeder, the source that searches for near misses: mutants of programs that a pass rewrites.

Its parents are lit tests, and seeds. A seed is a mutant or a generated program on which the pass
did something new, or on which the baseline does something else.
"""

from __future__ import annotations

import random
from collections import defaultdict, deque
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial

from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.serial import Json
from scopefuzz.sources.breeding.novelty import Watch
from scopefuzz.sources.breeding.offspring import Generated, Mutants
from scopefuzz.sources.lit import Test
from scopefuzz.sources.source import Batch, Feedback, Programs, Seed, Source

_MUTANTS_PER_BATCH = 128
_WITH_A_BASELINE = 512
"""The size that batches grow to while a baseline leaves few of their programs to be judged."""
_FIRST_MUTANTS = 512
_PARENT_TESTS = 5
_PARENT_SEEDS = 16
_MOST_SEEDS = 500
"""The most seeds that are kept for one pipeline. The oldest are dropped first."""
_FRESH_RATES = {True: 0.25, False: 0.6}
"""The share of batches that are of generated programs, by whether there are lit tests."""
_THOROUGH_RATE = 0.1
"""The share of batches in which every changed mutant is searched for the patterns that fired.

It is small because that search takes many runs of the tool.
"""


class Breeder(Source):
    """A source of mutants, mixed with the generated programs of the source `fresh`."""

    def __init__(
        self,
        numbers: range,
        salt: int,
        pipelines: Sequence[Pipeline],
        tests: Sequence[Test],
        fresh: Source | None,
        features: frozenset[str],
        *,
        has_baseline: bool,
    ) -> None:
        self.numbers, self.pipelines, self.tests = numbers, pipelines, tests
        self.is_generated = not tests
        self.runs_natively = any(p[-1].gives_llvm for p in pipelines) or bool(
            fresh and fresh.runs_natively
        )
        self._salt, self._fresh, self._has_baseline = salt, fresh, has_baseline
        self._features = features
        self._tests_of = defaultdict[Pipeline, list[Test]](list)
        for test in tests:
            for own in test.pipelines:
                self._tests_of[own].append(test)
        recent = partial(deque[Seed], maxlen=_MOST_SEEDS)
        self._seeds = defaultdict[Pipeline, deque[Seed]](recent)
        self._differing = defaultdict[Pipeline, deque[Seed]](recent)
        self._seeds_kept = 0
        self._novelties: set[str] = set()

    @classmethod
    def on(cls, fresh: Source, features: frozenset[str], *, has_baseline: bool) -> Breeder:
        """Return the breeder that has no lit tests, and starts from generated programs."""
        numbers, salt = range(len(fresh.numbers)), fresh.numbers.start
        return cls(numbers, salt, fresh.pipelines, (), fresh, features, has_baseline=has_baseline)

    def next_batch(self, seconds: float) -> Batch | None:
        if self.drawn >= len(self.numbers):
            return None
        rng, fresh = random.Random(self._salt + self.drawn), self._fresh
        # With all passes to choose from, only those in which the baseline differs are bred for.
        usual = self._tests_of or (self._seeds if len(self.pipelines) == 1 else ())
        pools: list[Sequence[Pipeline]] = [list(usual), *[list(self._differing)] * 3]
        pools += [rng.choice(self.tests).pipelines] if self.tests else []
        pools = list(filter(None, pools))
        # The mutants of tests come first, as they are the likeliest to show a slip.
        is_early = self.tests and self.drawn < len(self.tests) + _FIRST_MUTANTS
        is_drawn = not is_early and rng.random() < _FRESH_RATES[bool(self.tests)]
        if fresh and (is_drawn or fresh.has_untried or not pools):
            fresh.drawn = self.drawn
            batch, self.drawn = fresh.next_batch(seconds), fresh.drawn
            return batch
        # The time goes to each pipeline alike, by the number of its tests, and to what differs.
        pipeline = rng.choice(rng.choice(pools))
        few_differ = (
            self._has_baseline and len(self._differing.get(pipeline, ())) < _MUTANTS_PER_BATCH
        )
        most = _WITH_A_BASELINE if few_differ else _MUTANTS_PER_BATCH
        count = min(max(self.drawn, _MUTANTS_PER_BATCH), most)
        return Batch((pipeline,), replace(self._take(count), mutated_for=pipeline))

    def programs_of(self, batch: Batch) -> Programs:
        if self._fresh and not batch.request.mutated_for:
            return Generated(self._watch(traces=False), self._fresh.programs_of(batch))
        rng, pipeline = random.Random(self._salt + batch.request.first), batch.request.mutated_for
        tests = self._tests_of.get(pipeline, [])
        kinds = [seeds.get(pipeline, ()) for seeds in (self._seeds, self._differing)]
        return Mutants(
            self._watch(traces_all=rng.random() < _THOROUGH_RATE),
            rng.sample(tests, min(len(tests), _PARENT_TESTS)),
            [seed for some in kinds for seed in rng.sample(some, min(len(some), _PARENT_SEEDS))],
            self._salt,
            self._features,
        )

    def _watch(self, *, traces: bool = True, traces_all: bool = False) -> Watch:
        return Watch(frozenset(self._novelties), traces and not self._has_baseline, traces_all)

    def learn(self, batch: Batch, feedback: Feedback) -> None:
        is_written = not (batch.request.mutated_for or batch.request.profile)
        for seed in feedback.seeds:
            is_new = not (is_written or seed.novelties <= self._novelties)
            if seed.differs:
                self._differing[seed.pipeline].append(seed)
            if is_new:
                self._seeds[seed.pipeline].append(seed)
            self._seeds_kept += is_new and bool(batch.request.mutated_for)
            self._novelties.update(seed.novelties)
        if self._fresh:
            self._fresh.learn(batch, feedback)

    def resume(self, drawn: int, ran: Set[Pipeline]) -> None:
        self.drawn = drawn
        if self._fresh:
            self._fresh.resume(drawn, ran)

    def figures(self) -> Json:
        return self._fresh.figures() if self._fresh else {}
