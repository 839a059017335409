"""The generator's one source of randomness."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Choices(ABC):
    """A source of random decisions.

    Low draws give simple programs, which lets Hypothesis shrink.
    """

    @abstractmethod
    def below(self, bound: int) -> int: ...

    @abstractmethod
    def chance(self, probability: float) -> bool: ...

    def optional(self, build: Callable[[], object]) -> bool:
        """Call `build`, which the program could do without, and return whether it was called.

        Only choices that Hypothesis draws ever skip the call, which is how a program shrinks.
        """
        build()
        return True

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def recent(self, options: Sequence[T]) -> T:
        """Pick an option with a bias towards the last ones, so that new ops use recent values."""
        return options[-1 - self.below(1 + self.below(len(options)))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        rest = list(options)
        return [rest.pop(self.below(len(rest))) for _ in options]


class SeededChoices(Choices):
    """Choices that follow from a seed.

    They use only `Random.random`, the one method whose stream is the same in every Python version.
    """

    def __init__(self, seed: int | str) -> None:
        self._random = random.Random(seed).random

    def below(self, bound: int) -> int:
        return int(self._random() * bound)

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def recent(self, options: Sequence[T]) -> T:
        reach = 1 + int(self._random() * len(options))
        return options[-1 - int(self._random() * reach)]
