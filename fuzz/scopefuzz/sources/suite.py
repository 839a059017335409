"""A folder of lit tests as a source: first as they are written, and then their mutants."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from scopecheck.ir import Module, print_module, read_module
from scopecheck.oracles.verifier import ill_formed_ops
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.choices import SeededChoices
from scopefuzz.mutate import mutant_of
from scopefuzz.mutate.runnable import programs_of
from scopefuzz.mutate.site import MutationContext
from scopefuzz.sources.generated import SEEDS_PER_CAMPAIGN
from scopefuzz.sources.run_lines import Run, run_lines, run_of
from scopefuzz.sources.source import Input, Request, Seed, Skipped, Source, Unreadable
from scopefuzz.sources.text import chunks, read_text, without_definition_at
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import Pipeline
from scopefuzz.targets.target import Rejection

_EXPECTED = re.compile(r"//.*\bexpected-(error|warning|remark|note)\b")
_RECORDED = re.compile(r"(?m)^[ \t]*// *scopefuzz-pipeline: *(.*?)[ \t]*$")
_MOST_READINGS = 40
_TESTS_PER_BATCH = 12
_MUTANTS_PER_BATCH = 96
_PARENT_TESTS = 5
_PARENT_SEEDS = 10
_MOST_SEEDS = 500
"""For one pipeline. Then the oldest go."""
_LARGEST_MUTANT = 250


@dataclass(frozen=True, slots=True)
class Test:
    """One chunk of a file."""

    file: str
    line: int
    text: str
    pipelines: tuple[Pipeline, ...]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def programs(self, target: Target) -> Iterator[Input | Skipped]:
        """A function that the target cannot read is left out, and the others are kept."""
        text, origin = "\n" * (self.line - 1) + self.text, {"file": self.file, "line": self.line}
        for _ in range(_MOST_READINGS):
            try:
                module = target.read_plainly(text, self.file)
            except UsageError as error:
                line = error.line if isinstance(error, Rejection) else 0
                reason = str(error).removeprefix(self.file).lstrip(":0123456789 ")
                rest = without_definition_at(text, line)
                yield Skipped(f"{self.file}:{line}" if chunks(rest, "") else self.place, reason)
                if not chunks(text := rest, ""):
                    return
            else:
                for name, program in programs_of(module).items():
                    yield Input(program, {**origin, "function": name})
                return
        yield Skipped(self.place, f"more than {_MOST_READINGS} of its functions cannot be read")


@dataclass(frozen=True)
class Suite(Source):
    numbers: range
    """The first are its tests, and the rest mutants."""
    tests: Sequence[Test]
    skipped: Sequence[Skipped] = ()
    seed: int = 0
    seeds: dict[str, list[Seed]] = field(default_factory=dict)
    """By the pipeline."""
    marks: set[str] = field(default_factory=set)

    @classmethod
    def under(
        cls, folder: Path, target: Target, pipeline: Pipeline | None, seed: int, count: int | None
    ) -> Suite:
        """With no `count`, it has no mutants. A `pipeline` takes the place of the tests' own."""
        reader = _Reader(target, pipeline)
        paths = sorted(folder.rglob("*.mlir")) if folder.is_dir() else [folder]
        tests = [test for path in paths if not path.is_dir() for test in reader.tests_in(path)]
        if not tests:
            reasons = "".join(f"\n  {one.place}: {one.reason}" for one in reader.skipped)
            raise UsageError(f"{folder} holds no .mlir test that can be run{reasons}")
        return cls(range(count or len(tests)), tests, reader.skipped, seed)

    @property
    def pipelines(self) -> list[Pipeline]:
        return list(dict.fromkeys(one for test in self.tests for one in test.pipelines))

    @property
    def given(self) -> int:
        return min(len(self.tests), len(self.numbers))

    def name_of(self, number: int) -> str:
        return self.tests[number].place

    def next_request(self, first: int) -> tuple[tuple[Pipeline, ...], Request]:
        if first < len(self.tests):
            ahead = self.tests[first : min(first + _TESTS_PER_BATCH, len(self.numbers))]
            alike = list(takewhile(lambda test: test.pipelines == ahead[0].pipelines, ahead))
            return ahead[0].pipelines, Request(first, len(alike))
        # Half of the time goes by the number of tests, and half to each pipeline alike.
        dice = self._dice(first)
        pipeline = dice.choice(dice.choice((self.pipelines, dice.choice(self.tests).pipelines)))
        count = min(_MUTANTS_PER_BATCH, len(self.numbers) - first)
        return (pipeline,), Request(first, count, mutated_for=pipeline)

    def part(self, request: Request) -> Source:
        if not request.mutated_for:
            tests = self.tests[request.first : request.first + request.count]
            return _AsWritten(request.numbers, tests, set(self.marks))
        dice = self._dice(request.first)
        tests = [test for test in self.tests if request.mutated_for in test.pipelines]
        seeds = self.seeds.get(",".join(request.mutated_for), [])
        return _Mutants(
            request.numbers,
            dice.sample(tests, min(len(tests), _PARENT_TESTS)),
            dice.sample(seeds, min(len(seeds), _PARENT_SEEDS)),
            self.seed * SEEDS_PER_CAMPAIGN,
            set(self.marks),
        )

    def programs(self, target: Target, request: Request) -> Iterable[Input | Unreadable | Skipped]:
        return self.part(request).programs(target, request)

    def keep(self, seeds: Iterable[Seed]) -> int:
        """The mutants among them that are still new. Gives how many those are."""
        kept = 0
        for seed in seeds:
            if not seed.marks <= self.marks and "mutations" in seed.origin:
                own = self.seeds.setdefault(",".join(seed.pipeline), [])
                own[:] = [*own[1 - _MOST_SEEDS :], seed]
                kept += 1
            self.marks.update(seed.marks)
        return kept

    def _dice(self, first: int) -> random.Random:
        return random.Random(self.seed * SEEDS_PER_CAMPAIGN + first)


class _Reader:
    def __init__(self, target: Target, pipeline: Pipeline | None) -> None:
        self._target, self._pipeline = target, pipeline
        self._refusals: dict[str, str] = {}
        self.skipped: list[Skipped] = []

    def tests_in(self, path: Path) -> Iterator[Test]:
        try:
            text = read_text(path)
        except UsageError as error:
            self.skipped.append(Skipped(str(path), str(error)))
            return
        runs = self._runs(str(path), text)
        for marker in dict.fromkeys(run.marker for run in runs):
            own = tuple(dict.fromkeys(run.pipeline for run in runs if run.marker == marker))
            for chunk in chunks(text, marker):
                body = chunk.lstrip("\n")
                test = Test(str(path), len(chunk) - len(body) + 1, body, own)
                if expected := _EXPECTED.search(body):
                    reason = f"it expects a diagnostic ({expected[1]})"
                    self.skipped.append(Skipped(test.place, reason))
                else:
                    yield test

    def _runs(self, file: str, text: str) -> list[Run]:
        """A corpus file says what its pipeline is. Its RUN lines also lower and run it."""
        recorded = [f"opt %s -p '{found}'" for found in _RECORDED.findall(text)]
        lines, runs, reasons = recorded or list(run_lines(text)), [], []
        for line in lines:
            try:
                run = run_of(line, Path(self._target.name).name)
                runs.append(self._usable(replace(run, pipeline=self._pipeline or run.pipeline)))
            except UsageError as error:
                reasons.append(str(error))
        if not runs:
            self.skipped.append(Skipped(file, reasons[0] if reasons else "it has no RUN line"))
        else:
            self.skipped += [
                Skipped(f"{file}, one RUN line", why) for why in dict.fromkeys(reasons)
            ]
        return runs

    def _usable(self, run: Run) -> Run:
        for step in run.pipeline:
            if step not in self._refusals:
                self._refusals[step] = ""
                try:
                    self._target.require(step)
                except UsageError as error:
                    self._refusals[step] = str(error)
            if self._refusals[step]:
                raise UsageError(self._refusals[step])
        return run


@dataclass(frozen=True)
class _AsWritten(Source):
    numbers: range
    tests: Sequence[Test]
    marks: set[str] = field()

    def programs(self, target: Target, request: Request) -> Iterator[Input | Skipped]:
        for test in self.tests:
            yield from test.programs(target)


@dataclass(frozen=True)
class _Mutants(Source):
    numbers: range
    tests: Sequence[Test]
    seeds: Sequence[Seed]
    salt: int
    marks: set[str] = field()

    def programs(self, target: Target, request: Request) -> Iterator[Input]:
        written = _AsWritten(self.numbers, self.tests, self.marks).programs(target, request)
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
