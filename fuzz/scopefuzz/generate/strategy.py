"""The generator as a Hypothesis strategy."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from hypothesis import strategies as st

from scopecheck.ir import print_module
from scopefuzz.generate.choices import Choices
from scopefuzz.generate.features import ALL_FEATURES, BASIC, Profile, draw_features
from scopefuzz.generate.program import build_program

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
    """In the generic form of the newest MLIR release."""
    profile: str
    features: frozenset[str]

    def __repr__(self) -> str:
        return self.text


def programs(
    profile: str = "all", *, without: Iterable[str] = (), size: int = 30
) -> st.SearchStrategy[Program]:
    """Valid programs that terminate and have neither undefined behaviour nor races.

    With no tool to ask, "all" leaves out the profiles of further dialects, such as "tensor".
    `without` names features to leave out. Nothing new is begun after `size` ops.
    """
    profiles = list(BASIC) if profile == "all" else [Profile(profile)]
    excluded = frozenset(without)
    if not excluded <= ALL_FEATURES:
        raise ValueError(f"unknown features: {', '.join(sorted(excluded - ALL_FEATURES))}")

    @st.composite
    def program(draw: st.DrawFn) -> Program:
        choices = _DrawnChoices(draw)
        chosen = choices.pick(profiles)
        features = draw_features(choices, chosen, ALL_FEATURES - excluded)
        module = build_program(choices, chosen, features, size)
        return Program(print_module(module), chosen.value, features)

    return program()
