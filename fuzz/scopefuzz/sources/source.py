"""The interface of a source of programs, such as the generator, files or a lit suite.

A `Source` lives in the coordinator, where it plans batches and learns from their results. For each
batch it gives a worker a `Programs` object, which makes that batch's programs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.evidence import Status
from scopecheck.ir import Module
from scopecheck.ir.equivalence import equivalent
from scopefuzz.catalogue.steps import Pass, Pipeline, Step
from scopefuzz.checking.effort import SCREENING, Effort
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import DEFAULT_SIZE
from scopefuzz.serial import Json
from scopefuzz.targets import Target
from scopefuzz.targets.target import Conditions


@dataclass(frozen=True, slots=True)
class Request:
    """The description of which programs a batch holds. Files and suites use only their numbers."""

    first: int = 0
    count: int = 0
    profile: Profile | None = None
    avoided: tuple[frozenset[str], ...] = ()
    """Sets of generator features.

    Most programs of the batch lack at least one feature of each set.
    """
    size: int = DEFAULT_SIZE
    stressed: frozenset[str] = frozenset()
    """The generator features that the batch's passes rewrite, which every program uses heavily."""
    mutated_for: Pipeline = ()
    """If the batch holds mutants, the pipeline of their parents, and otherwise empty."""

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.count)


@dataclass(frozen=True, slots=True)
class Batch:
    """Some programs, and the pipelines that each of them goes through."""

    pipelines: tuple[Pipeline, ...]
    request: Request = Request()
    native: bool = False
    """Whether the outputs of the first pipeline are also compiled and run on real threads."""
    repeats: int = 0
    """How many more times each step is run, to catch nondeterministic output."""


@dataclass(frozen=True, slots=True, eq=False)
class Input:
    """One program of a batch, with where it came from."""

    module: Module
    origin: Json
    """The seed or the file from which the program can be made again."""
    input_numbers: Sequence[int] = ALL_INPUTS
    """The numbers of the argument sets that the program's functions are called with."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A user's program that the target rejects."""

    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or a test of a suite that cannot be used, which is no error."""

    place: str
    reason: str


@dataclass(frozen=True, slots=True)
class Seed:
    """A program on which a pass did something new, and which is worth mutating further."""

    text: str
    origin: Json
    pipeline: Pipeline
    novelties: frozenset[str]
    """The kinds of change and the rewrite patterns that this program was the first to cause."""
    differs: bool = False
    """Whether the baseline gives another output for it."""


class Timing(NamedTuple):
    """The CPU time that one step of a batch took on all of its programs."""

    step: Step
    programs: int
    seconds: float


class Change(NamedTuple):
    """The input and output of one pass on one program of a batch."""

    program: Input
    before: Module
    after: Module
    differs: bool = False
    """Whether the baseline gives another output."""
    is_in_doubt: bool = False
    """Whether an oracle gave no verdict, as when the program has undefined behaviour."""


def changes_by(target: Target, step: Pass, programs: Sequence[Input]) -> list[Change]:
    """Run a pass on programs, with no oracle, and return its changes to those that it rewrites."""
    modules = [one.module for one in programs]
    outcomes = target.admitting(modules).apply(step, modules, Conditions()) if modules else []
    return [
        Change(one, one.module, outcome.module)
        for one, outcome in zip(programs, outcomes, strict=True)
        if outcome.status is Status.OUTPUT
        and outcome.module
        and not equivalent(one.module, outcome.module)
    ]


class Observation(NamedTuple):
    """The programs that one pass of a pipeline was given, and its changes to them."""

    pipeline: Pipeline
    step: Pass
    programs: Sequence[Input]
    changes: Sequence[Change]


@dataclass(slots=True)
class Feedback:
    """The measurements of a batch from which its source plans later batches."""

    seconds: float = 0.0
    """The CPU time of the whole batch."""
    timings: list[Timing] = field(default_factory=list)
    seeds: list[Seed] = field(default_factory=list)
    patterns: Counter[str] = field(default_factory=Counter)
    """For each key "PASS PATTERN" of a rewrite pattern that was tried, how often it fired."""
    agreeing: set[Pipeline] = field(default_factory=set)
    """The pipelines for which the baseline gave the target's output on every program."""
    rewritten: set[str] = field(default_factory=set)
    """The names of the ops that the pass changed in lit tests."""
    ratings: list[tuple[Sequence[str], float]] = field(default_factory=list)
    """For each generated program, its features, and from 0 to 1 how well it suited the pass."""


class Programs(ABC):
    """The part of a source that a worker gets, and that makes the programs of one batch."""

    is_generated: ClassVar[bool] = False
    """Whether the programs are generated, and so may skip passes that have nothing to do on them.
    """
    keeps_to_requirements: ClassVar[bool] = True
    """Whether a program that breaks a pass's preconditions is kept from that pass."""
    observes_unjudged: ClassVar[int] = 0
    """How many programs of a batch `observe` gets, of those on which a baseline agrees."""
    base_effort: ClassVar[Effort] = SCREENING

    @abstractmethod
    def load(self, target: Target, request: Request) -> Iterable[Input | Unreadable | Skipped]: ...

    def effort(self, batch: Batch, pipeline: Pipeline) -> Effort:
        """Return the check settings for one of the batch's pipelines."""
        return replace(self.base_effort, repeats=batch.repeats, native=pipeline[-1].gives_llvm)

    def observe(self, target: Target, seen: Observation, feedback: Feedback) -> None:  # noqa: B027
        """Record in `feedback` what the source needs to know of what a pass did."""


class Source(ABC):
    """A supply of programs for a campaign, which it hands out in batches."""

    is_generated = False
    """Whether the programs are generated, so that a target that rejects many is an error."""
    runs_natively = True
    """Whether batches may be compiled and run on real threads."""
    numbers: range
    """The range of numbers that identify the source's programs."""
    pipelines: Sequence[Pipeline]
    """The pipelines that the campaign is to run at least once."""
    drawn = 0
    """How many programs have been put into batches so far."""

    @property
    def has_untried(self) -> bool:
        """Whether the next batch is owed to pipelines that have had none."""
        return False

    @abstractmethod
    def next_batch(self, seconds: float) -> Batch | None:
        """Return a batch that takes about `seconds` of CPU time, or None if no program is left."""

    @abstractmethod
    def programs_of(self, batch: Batch) -> Programs: ...

    def learn(self, batch: Batch, feedback: Feedback) -> None:  # noqa: B027
        """Use the measurements of a finished batch to plan later ones."""

    def resume(self, drawn: int, ran: Set[Pipeline]) -> None:
        """Continue a stopped campaign, which used `drawn` programs and the pipelines in `ran`."""
        self.drawn = drawn

    def left_out(self, programs: int, checked: Set[str]) -> list[str]:
        """Return sentences on what of the user's input was not checked, though it was asked for.

        `programs` is how many were loaded, and `checked` has the file and line of each checked one.
        """
        return []

    def figures(self) -> Json:
        """Return the source's own entries for summary.json."""
        return {}

    def _take(self, count: int) -> Request:
        """Return the request for the next `count` programs, or for as many as are left."""
        numbers = self.numbers[self.drawn : self.drawn + count]
        self.drawn += len(numbers)
        return Request(numbers.start, len(numbers))
