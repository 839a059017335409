"""A folder of lit tests as a source of programs: first the tests, and then mutants of them."""

from __future__ import annotations

import random
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from scopecheck.ir import Module, print_module, read_module
from scopecheck.oracles.verifier import ill_formed_ops
from scopefuzz.catalogue.steps import Pass, Pipeline, Step
from scopefuzz.checking.effort import FOR_TESTS, SCREENING, Effort
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.choices import SeededChoices
from scopefuzz.mutate import mutant_of
from scopefuzz.mutate.runnable import programs_of
from scopefuzz.mutate.site import MutationContext
from scopefuzz.serial import Json
from scopefuzz.sources.generated import SEEDS_PER_CAMPAIGN
from scopefuzz.sources.libraries import with_libraries, without_preloading
from scopefuzz.sources.novelty import novelties
from scopefuzz.sources.run_lines import (
    HOST_FEATURES,
    Run,
    confined,
    require_features,
    run_lines,
    run_of,
)
from scopefuzz.sources.source import (
    Batch,
    Change,
    Feedback,
    Input,
    Programs,
    Request,
    Seed,
    Skipped,
    Source,
)
from scopefuzz.sources.text import Chunk, chunks, read_text, without_definition_at
from scopefuzz.targets import Target
from scopefuzz.targets.target import Rejection

_EXPECTED = re.compile(r"//.*\bexpected-(error|warning|remark|note)\b")
_RECORDED = re.compile(r"(?m)^[ \t]*// *scopefuzz-pipeline: *(.*?)[ \t]*$")
_MOST_READINGS = 40
_TESTS_PER_BATCH = 12
_MUTANTS_PER_BATCH = 96
_PARENT_TESTS = 5
_PARENT_SEEDS = 10
_MOST_SEEDS = 500
"""The most mutants that are kept as parents for one pipeline. The oldest are dropped first."""
_LARGEST_MUTANT = 250
_LEAST_USABLE = 0.499
"""The share of a suite that must be checked: half, less what rounding may take."""
_THOROUGH_RATE = 0.1
"""The share of batches in which every changed mutant is searched for the patterns that fired.

It is small because that search takes many runs of the tool.
"""


@dataclass(frozen=True, slots=True)
class Test:
    """One chunk of a lit test file, with the pipelines that its RUN lines give."""

    file: str
    line: int
    text: str
    pipelines: tuple[Pipeline, ...]
    libraries: tuple[Path, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def programs(self, target: Target) -> Iterator[Input | Skipped]:
        """Yield the test's functions as programs, or as `Skipped` if the target rejects them."""
        text, origin = self.text, {"file": self.file, "line": self.line}
        for _ in range(_MOST_READINGS):
            try:
                module = Chunk(text, self.line).read(target.read_plainly, self.file)
                module = with_libraries(module, self.libraries, target)
            except UsageError as error:
                line = error.line if isinstance(error, Rejection) else 0
                reason = str(error).removeprefix(self.file).lstrip(":0123456789 ")
                rest = without_definition_at(text, line - self.line + 1)
                yield Skipped(f"{self.file}:{line}" if chunks(rest, "") else self.place, reason)
                if not chunks(text := rest, ""):
                    return
            else:
                for name, program in programs_of(module).items():
                    yield Input(program, {**origin, "function": name})
                return
        yield Skipped(self.place, f"more than {_MOST_READINGS} of its functions cannot be read")


class Suite(Source):
    """The source that yields the lit tests under a folder, and then their mutants.

    `count` is the number of programs in all, and without it there are no mutants. A `pipeline`
    replaces those of the tests' RUN lines.
    """

    def __init__(
        self,
        folder: Path,
        target: Target,
        pipeline: Pipeline | None,
        seed: int,
        count: int | None,
        features: Set[str] = frozenset(),
    ) -> None:
        reader = _Reader(target, pipeline, HOST_FEATURES | features)
        paths = sorted(folder.rglob("*.mlir")) if folder.is_dir() else [folder]
        self.tests = [test for p in paths if not p.is_dir() for test in reader.tests_in(p)]
        if not self.tests:
            firsts = {one.reason: one.place for one in reversed(reader.skipped)}
            reasons = "".join(f"\n  {place}: {why}" for why, place in reversed(firsts.items()))
            raise UsageError(f"{folder} holds no .mlir test that can be run{reasons}")
        self.numbers, self._skipped = range(count or len(self.tests)), reader.skipped
        self._chunks_in = reader.chunks_in
        self._salt = seed * SEEDS_PER_CAMPAIGN
        self._tests_of: dict[Pipeline, list[Test]] = {}
        for test in self.tests:
            for own in test.pipelines:
                self._tests_of.setdefault(own, []).append(test)
        self.pipelines = list(self._tests_of)
        self._seeds = {own: deque[Seed](maxlen=_MOST_SEEDS) for own in self.pipelines}
        self._seeds_kept = 0
        self._novelties: set[str] = set()

    def next_batch(self, seconds: float) -> Batch | None:
        if self.drawn >= len(self.numbers):
            return None
        if ahead := self.tests[self.drawn : self.drawn + _TESTS_PER_BATCH]:
            alike = list(takewhile(lambda test: test.pipelines == ahead[0].pipelines, ahead))
            return Batch(ahead[0].pipelines, self._take(len(alike)))
        # Half of the time goes by the number of tests, and half to each pipeline alike.
        rng = random.Random(self._salt + self.drawn)
        pipeline = rng.choice(rng.choice((self.pipelines, rng.choice(self.tests).pipelines)))
        return Batch((pipeline,), replace(self._take(_MUTANTS_PER_BATCH), mutated_for=pipeline))

    def programs_of(self, batch: Batch) -> Programs:
        request, known = batch.request, frozenset(self._novelties)
        if not request.mutated_for:
            return _Written(self.tests[request.first : request.numbers.stop], known, True)
        rng = random.Random(self._salt + request.first)
        tests = self._tests_of.get(request.mutated_for, [])
        seeds = self._seeds.get(request.mutated_for, ())
        return _Mutants(
            rng.sample(tests, min(len(tests), _PARENT_TESTS)),
            known,
            rng.random() < _THOROUGH_RATE,
            rng.sample(seeds, min(len(seeds), _PARENT_SEEDS)),
            self._salt,
        )

    def learn(self, batch: Batch, feedback: Feedback) -> None:
        """Keep the mutants on which a pass did something new, as parents of further mutants."""
        for seed in feedback.seeds:
            if batch.request.mutated_for and not seed.novelties <= self._novelties:
                self._seeds[seed.pipeline].append(seed)
                self._seeds_kept += 1
            self._novelties.update(seed.novelties)

    def left_out(self, programs: int, checked: Set[str]) -> list[str]:
        """Say if tests were left for lack of time, or if most of the suite was skipped.

        Each file counts the same, as one file of expected errors can have hundreds of chunks.
        """
        found, left = [], self.tests[self.drawn : len(self.numbers)]
        if left:
            found.append(f"{len(left)} tests were not checked: {left[0].place} and those after it.")
        usable = [t for n, t in enumerate(self.tests) if n >= self.drawn or t.place in checked]
        share = sum(1 / self._chunks_in[test.file] for test in usable) / len(self._chunks_in)
        if share < _LEAST_USABLE:
            found.append(f"Most of the suite was skipped: {1 - share:.0%} of the average file.")
        return found

    def figures(self) -> Json:
        skipped = [f"{one.place}: {one.reason}" for one in self._skipped]
        own = {"chunks": len(self.tests), "skipped": skipped, "seeds": self._seeds_kept}
        return {"suite_figures": own}


class _Reader:
    def __init__(self, target: Target, pipeline: Pipeline | None, features: Set[str]) -> None:
        self._target, self._pipeline, self._features = target, pipeline, features
        self._refusals: dict[Step, str] = {}
        self.skipped: list[Skipped] = []
        self.chunks_in = Counter[str]()
        """For each file that was met, the number of its chunks that could have been run."""

    def tests_in(self, path: Path) -> Iterator[Test]:
        self.chunks_in[str(path)] = 0
        try:
            text = read_text(path)
            runs = self._runs(path, text)
        except UsageError as error:
            self.skipped.append(Skipped(str(path), str(error)))
            return
        for marker, libraries in dict.fromkeys((run.marker, run.libraries) for run in runs):
            alike = (run for run in runs if (run.marker, run.libraries) == (marker, libraries))
            own = tuple(dict.fromkeys(run.pipeline for run in alike))
            for chunk in chunks(text, marker, is_asked_for=True):
                self.chunks_in[str(path)] += 1
                test = Test(str(path), chunk.line, chunk.text, own, libraries)
                if expected := _EXPECTED.search(chunk.text):
                    reason = f"it expects a diagnostic ({expected[1]})"
                    self.skipped.append(Skipped(test.place, reason))
                else:
                    yield test

    def _runs(self, path: Path, text: str) -> list[Run]:
        """Return the usable pipelines of a file, from its RUN lines or its corpus record.

        The record is preferred, since a corpus file's RUN lines also lower and execute the program.
        """
        recorded = [f"opt %s -p '{found}'" for found in _RECORDED.findall(text)]
        if not recorded:
            require_features(text, self._features)
        lines, runs, reasons = recorded or list(run_lines(text, self._features)), [], []
        file = str(path)
        for line in lines:
            try:
                run = run_of(line, Path(self._target.name).name)
                steps = self._pipeline or self._without_tool_flags(run.pipeline)
                steps, libraries = without_preloading(steps, path.parent)
                pipeline = steps if self._pipeline else confined(steps)
                runs.append(self._usable(replace(run, pipeline=pipeline, libraries=libraries)))
            except UsageError as error:
                reasons.append(str(error))
        if not runs:
            self.skipped.append(Skipped(file, reasons[0] if reasons else "it has no RUN line"))
        else:
            self.skipped += [
                Skipped(f"{file}, one RUN line", why) for why in dict.fromkeys(reasons)
            ]
        return runs

    def _without_tool_flags(self, pipeline: Pipeline) -> Pipeline:
        """Return the steps that are not options of the tool itself, such as its log level."""
        steps = tuple(step for step in pipeline if step.name not in self._target.own_options)
        if not steps:
            raise UsageError("it runs no pass")
        return steps

    def _usable(self, run: Run) -> Run:
        for step in run.pipeline:
            if step not in self._refusals:
                self._refusals[step] = ""
                try:
                    self._target.require(step)
                except UsageError as error:
                    self._refusals[step] = str(error)
            if self._refusals[step] and run.plugins:
                flags = (f"--tool-arg={flag.partition('=')[0]}=PATH" for flag in run.plugins)
                name = Path(run.plugins[0].partition("=")[2]).name
                raise UsageError(f"it loads {name}; give its path once, with {' '.join(flags)}")
            if self._refusals[step]:
                raise UsageError(self._refusals[step])
        return run


@dataclass(frozen=True)
class _Written(Programs):
    """The programs of a batch of lit tests, unmutated."""

    base_effort = FOR_TESTS

    tests: Sequence[Test]
    known: frozenset[str]
    """The kinds of change and the fired rewrite patterns that the campaign has already seen."""
    is_thorough: bool
    """Whether every program that a pass changes is searched for the patterns that fired."""

    def load(self, target: Target, request: Request) -> Iterator[Input | Skipped]:
        for test in self.tests:
            yield from test.programs(target)

    def observe(
        self,
        target: Target,
        pipeline: Pipeline,
        step: Pass,
        changes: Sequence[Change],
        feedback: Feedback,
    ) -> None:
        found = novelties(target, step, changes, self.known, feedback, is_thorough=self.is_thorough)
        feedback.seeds += [
            Seed(print_module(program.module), program.origin, pipeline, frozenset(own))
            for (program, _, _), own in zip(changes, found, strict=True)
            if own
        ]


@dataclass(frozen=True)
class _Mutants(_Written):
    """The programs of a batch of mutants, made from lit tests and from earlier mutants."""

    seeds: Sequence[Seed]
    salt: int
    """A number that differs between campaigns, added to a mutant's number to give its seed."""

    def effort(self, batch: Batch, pipeline: Pipeline) -> Effort:
        return SCREENING

    def load(self, target: Target, request: Request) -> Iterator[Input]:
        written = super().load(target, request)
        parents = [Input(read_module(seed.text), seed.origin) for seed in self.seeds]
        parents += [program for program in written if isinstance(program, Input)]
        donors, features = [one.module for one in parents], target.features
        made: dict[str, Input] = {}
        for number in request.numbers if parents else ():
            choices = SeededChoices(self.salt + number)
            parent = choices.pick(parents)
            module, names = mutant_of(
                parent.module, MutationContext(choices, features, donors, target.respell)
            )
            if names and _is_fair(module, parent.module):
                history = [*parent.origin.get("mutations", ()), *names]
                origin = {**parent.origin, "mutations": history}
                made[print_module(module)] = Input(module, origin)
        valid = set(target.verified([one.module for one in made.values()]) if made else ())
        return (one for one in made.values() if one.module in valid)


def _is_fair(mutant: Module, parent: Module) -> bool:
    is_small = mutant.op_count() <= max(_LARGEST_MUTANT, parent.op_count())
    return is_small and len(ill_formed_ops(mutant)) <= len(ill_formed_ops(parent))
