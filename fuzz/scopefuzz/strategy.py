"""The generator as a Hypothesis strategy."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

from hypothesis import strategies as st

from scopecheck.ir import print_module
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.choices import Choices
from scopefuzz.generate.core.features import ALL_FEATURES, BASIC, Profile, draw_features
from scopefuzz.generate.core.menu import OPTIONAL_FEATURES
from scopefuzz.generate.program import build_program
from scopefuzz.sources.generated import Generator
from scopefuzz.targets import shared_target

_CHANCE_STEPS = 100


class _DrawnChoices(Choices):
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def below(self, bound: int) -> int:
        return self._draw(st.integers(0, bound - 1)) if bound > 1 else 0

    def chance(self, probability: float) -> bool:
        return self.below(_CHANCE_STEPS) >= _CHANCE_STEPS * (1 - probability)


@dataclass(frozen=True, repr=False)
class Program:
    """A generated program. It prints as MLIR, also in Hypothesis's report of a failure."""

    text: str
    """In the generic form of its target, or else of MLIR 22."""
    profile: str
    features: frozenset[str]

    def __repr__(self) -> str:
        return self.text


def programs(
    profile: str = "all",
    *,
    without: Iterable[str] = (),
    size: int = 30,
    target: str | os.PathLike[str] | None = None,
    added: Iterable[str] = (),
) -> st.SearchStrategy[Program]:
    """Valid programs that terminate and have neither undefined behaviour nor races.

    With a `target`, named as for the command, they have only what it takes, spelled as it reads
    it. With none, "all" leaves out the profiles of further dialects, such as "tensor". `without`
    names features to leave out, and `added` optional ones to put in, such as the ops of a plugin.
    Nothing new is begun after `size` ops.
    """
    profiles = list(BASIC) if profile == "all" else [Profile(profile)]
    excluded, extra = frozenset(without), frozenset(added)
    if unknown := (excluded - ALL_FEATURES) | (extra - OPTIONAL_FEATURES):
        raise ValueError(f"unknown features: {', '.join(sorted(unknown))}")
    chosen, allowed = None, ALL_FEATURES - excluded
    if target is not None:
        try:
            chosen = shared_target(target)
            source = Generator.of(chosen, profile, excluded=excluded)
        except UsageError as error:
            raise ValueError(str(error)) from None
        profiles, allowed = list(source.profiles), source.features

    @st.composite
    def program(draw: st.DrawFn) -> Program:
        choices = _DrawnChoices(draw)
        drawn = choices.pick(profiles)
        features = draw_features(choices, drawn, allowed) | extra
        module = build_program(choices, drawn, features, size)
        if chosen:
            chosen.respell(module.op.walk())
        return Program(print_module(module), drawn.value, features)

    return program()
