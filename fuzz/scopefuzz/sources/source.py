"""What every source of programs offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.ir import Module
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import DEFAULT_SIZE
from scopefuzz.serial import Json
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import Pipeline


@dataclass(frozen=True, slots=True)
class Request:
    """Which programs a batch holds. A source with no profiles heeds only their numbers."""

    first: int = 0
    count: int = 0
    profile: Profile | None = None
    avoided: tuple[frozenset[str], ...] = ()
    """Sets of features that lead to known bugs."""
    favoured: frozenset[str] = frozenset()
    size: int = DEFAULT_SIZE
    stressed: frozenset[str] = frozenset()
    """Features that the passes of the batch act on. Every program has them, and much of them."""
    mutated_for: Pipeline = ()
    """That of the tests whose mutants it holds."""

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.count)


@dataclass(frozen=True, slots=True)
class Input:
    module: Module
    origin: Json
    """What it takes to get it again."""
    input_numbers: Sequence[int] = ALL_INPUTS
    """Of the arguments that its functions are called with."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or a test that cannot be used, which is no fault in a suite."""

    place: str
    reason: str


@dataclass(frozen=True, slots=True)
class Seed:
    """A program on which a pass did something new."""

    text: str
    origin: Json
    pipeline: Pipeline
    marks: frozenset[str]
    """The kinds of change and the patterns."""


class Source(ABC):
    numbers: range
    """Of all its programs."""
    profiles: Sequence[Profile] = ()
    """Those that a request may name. With none, the programs are given and cannot be steered."""
    features: frozenset[str] = frozenset()
    marks: Set[str] | None = None
    """Those of all seeds so far. None if it takes no seeds."""

    def part(self, request: Request) -> Source:
        """As little of it as a worker needs for the request."""
        return self

    def name_of(self, number: int) -> str:
        return f"program {number}"

    @abstractmethod
    def programs(
        self, target: Target, request: Request
    ) -> Iterable[Input | Unreadable | Skipped]: ...
