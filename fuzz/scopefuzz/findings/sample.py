"""The folder's sample of programs that passed, from which a later campaign proves regressions.

Each passing program draws a random rank, and each pass keeps those with the lowest. So the sample
is spread evenly over all that the folder's campaigns have checked.
"""

from __future__ import annotations

import hashlib
import math
from bisect import insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from itertools import groupby
from random import Random

from scopecheck.ir import Module, print_module
from scopefuzz.catalogue.steps import Step
from scopefuzz.findings.finding import Build
from scopefuzz.findings.hit import is_written_by_user
from scopefuzz.serial import Json

_MOST_IN_ALL = 10_000
"""The size of the sample, which takes a few CPU minutes to run again and 35 MB to store."""
_MOST_FOR_A_PASS = 2_000
_UNCHANGED_RANK = 4
"""How much less likely a program is to be sampled if the pass left it alone.

Some are needed, since a pass that begins to rewrite too much fails on just those.
"""
_RERUN_BATCH = 100
"""How many programs of the sample one task runs again: enough to repay starting the tool."""


def draw_rank(rng: Random, origin: Json, *, is_changed: bool) -> float:
    """Return the rank of a program that has passed. The user's own come before all others."""
    rank = rng.random() * (1 if is_changed else _UNCHANGED_RANK)
    return -rank if is_written_by_user(origin) else rank


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:20]


def digest_of(output: Module | None) -> str:
    return digest(print_module(output)) if output else ""


@cache
def own_version() -> str:
    return metadata.version("scopefuzz")


@dataclass(frozen=True, slots=True)
class Passed:
    """A program on which one step was judged in full and found right."""

    step: Step
    text: str
    """The step's input, in generic form."""
    inputs: tuple[int, ...]
    """The numbers of the argument sets that the program was run with."""
    origin: Json
    output: str
    """The digest of the step's output, or "" if that is LLVM IR."""
    hazards: frozenset[str]
    """The symptoms of the hazards that the output had, which are no regression later."""
    build: Build
    judged_by: str
    """The version of scopefuzz that passed it. Another may see a bug that was there all along."""
    rank: float

    @property
    def key(self) -> str:
        return digest(f"{self.step}\n{self.text}")


class Sample:
    """The ranks of the stored programs, with the changes that have not been saved yet."""

    def __init__(self, stored: Iterable[tuple[str, str, float]] = ()) -> None:
        self._ranks: dict[str, list[tuple[float, str]]] = {}
        """For each pass, the rank and the key of its programs, in the order of rank."""
        self._places: dict[str, tuple[str, float]] = {}
        self._unsaved: dict[str, Passed | None] = {}
        for key, name, rank in stored:
            self._insert(key, name, rank)

    def __len__(self) -> int:
        return len(self._places)

    def _insert(self, key: str, name: str, rank: float) -> None:
        insort(self._ranks.setdefault(name, []), (rank, key))
        self._places[key] = name, rank

    def bar(self, pass_name: str) -> float:
        """Return the rank that a program of this pass must be below to be kept."""
        ranks = self._ranks.get(pass_name, [])
        largest = max(map(len, self._ranks.values()), default=0)
        is_full = len(self) >= _MOST_IN_ALL and len(ranks) >= max(largest - 1, 1)
        return ranks[-1][0] if is_full or len(ranks) >= _MOST_FOR_A_PASS else math.inf

    def add(self, programs: Iterable[Passed]) -> None:
        for passed in programs:
            self.remove(key := passed.key)
            self._insert(key, passed.step.name, passed.rank)
            self._unsaved[key] = passed
            largest = max(self._ranks.values(), key=len)
            if len(self) > _MOST_IN_ALL or len(largest) > _MOST_FOR_A_PASS:
                self.remove(largest[-1][1])

    def remove(self, key: str) -> None:
        if place := self._places.pop(key, None):
            self._ranks[place[0]].remove((place[1], key))
            self._unsaved[key] = None

    def take_unsaved(self) -> dict[str, Passed | None]:
        """Return the programs that were added since the last call, and None for those removed."""
        unsaved, self._unsaved = self._unsaved, {}
        return unsaved


def in_batches(passes: Iterable[list[Passed]]) -> Iterator[list[Passed]]:
    """Yield the sample's programs in batches that each have one step."""
    for programs in passes:
        programs.sort(key=lambda program: program.step.text)
        for _, group in groupby(programs, lambda program: program.step):
            same = list(group)
            yield from (same[at : at + _RERUN_BATCH] for at in range(0, len(same), _RERUN_BATCH))
