"""The generator as a Hypothesis strategy."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from hypothesis import strategies as st

from scopecheck.ir import Module, print_module
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.choices import Choices, SeededChoices
from scopefuzz.generate.core.features import ALL_FEATURES, BASIC, Profile, draw_features
from scopefuzz.generate.core.tables import OPTIONAL_FEATURES, check_added, check_names
from scopefuzz.generate.program import build_program
from scopefuzz.sources.generated import Generator
from scopefuzz.targets import shared_target

_CHANCE_STEPS = 100
_FEATURE_SEEDS = 1 << 16
_KEPT = 0.97
"""How often an optional statement is kept: nearly always, so that programs reach their size."""
_SIZE = 30
"""The default op budget. A campaign's larger programs take more draws than Hypothesis allows."""


class DrawnChoices(Choices):
    """Choices that Hypothesis draws, so that it can shrink a program by simplifying them."""

    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def below(self, bound: int) -> int:
        return self._draw(st.integers(0, bound - 1)) if bound > 1 else 0

    def chance(self, probability: float) -> bool:
        return self.below(_CHANCE_STEPS) >= _CHANCE_STEPS * (1 - probability)

    def optional(self, build: Callable[[], object]) -> bool:
        return self._draw(_optional(build))


@st.composite
def _optional(draw: st.DrawFn, build: Callable[[], object]) -> bool:
    """Call `build` within a strategy of its own, so that Hypothesis can drop its draws as one."""
    if not DrawnChoices(draw).chance(_KEPT):
        return False
    build()
    return True


@dataclass(frozen=True, repr=False)
class Program:
    """A generated program. It prints as MLIR, also in Hypothesis's report of a failure."""

    text: str
    """The program in generic form, spelled for its target, or for MLIR 22 if it has none."""
    profile: str
    features: frozenset[str]

    def __repr__(self) -> str:
        return self.text


@st.composite
def modules(
    draw: st.DrawFn,
    profiles: Sequence[Profile],
    allowed: frozenset[str],
    added: frozenset[str] = frozenset(),
    size: int = _SIZE,
) -> tuple[Profile, frozenset[str], Module]:
    """Draw a profile, its features and a module, spelled as MLIR 22 reads it."""
    choices = DrawnChoices(draw)
    profile = choices.pick(profiles)
    # Features come from one seed. Dropping a single feature would change what each later draw
    # means, so Hypothesis would spend most of its shrinking on tries that cannot succeed.
    seeded = SeededChoices(choices.below(_FEATURE_SEEDS))
    features = draw_features(seeded, profile, allowed, added) | (OPTIONAL_FEATURES & added)
    return profile, features, build_program(choices, profile, features, size)


def programs(
    profile: str = "all",
    *,
    without: Iterable[str] = (),
    size: int = _SIZE,
    target: str | os.PathLike[str] | None = None,
    added: Iterable[str] = (),
) -> st.SearchStrategy[Program]:
    """Return a strategy for valid, terminating programs with no undefined behaviour or races.

    With a `target`, named as for the command, the programs have only what that target takes,
    spelled as it reads it. With no target, "all" means cfg, memory, calls, parallel, openmp and
    device. `without` names features to leave out. `added` names features, or ops of a plugin, that
    every program gets if it can have them. No new statement is begun after `size` ops.
    """
    excluded, extra = frozenset(without), frozenset(added)
    try:
        chosen = None if target is None else shared_target(target)
        if chosen:
            source = Generator.of(chosen, profile, excluded=excluded, added=extra)
            profiles, allowed = source.profiles, source.features
        else:
            profiles = BASIC if profile == "all" else [Profile(profile)]
            allowed = ALL_FEATURES - excluded
            check_names(excluded, with_plugins=False)
            check_names(extra, with_plugins=True)
            check_added(extra, profiles, allowed)
    except UsageError as error:
        raise ValueError(str(error)) from None

    def printed(drawn: tuple[Profile, frozenset[str], Module]) -> Program:
        kind, features, module = drawn
        if chosen:
            chosen.respell(module.op.walk())
        return Program(print_module(module), kind.value, features)

    return modules(profiles, allowed, extra, size).map(printed)
