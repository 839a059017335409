"""The record of a pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from scopefuzz.generate.features import Profile


@dataclass(frozen=True, slots=True)
class Variant:
    """One way in which campaigns run a pass."""

    weight: float
    """Its share of the CPU time."""
    acts_on: tuple[Profile, ...] = ()
    """The profiles whose programs give it the most to do."""
    options: str = ""


@dataclass(frozen=True, slots=True)
class PassSpec:
    name: str
    variants: Sequence[Variant] = ()
    """With none, campaigns do not draw it by itself."""
    parts: Sequence[tuple[str, ...]] = ()
    """Pipelines that do a part of its work. If one fails alike, its last step takes the blame."""
    one_rewrite: str = ""
    """The step that applies one pattern and then nothing more, if the pass has options for that."""
    lowering_order: int | None = None
    """Its place among the passes that make a program fit for `translate`."""
    runs_other_patterns: bool = False
    """Lowering uses it only where it is needed, since it brings the canonicalizer's bugs."""
    erases_public_symbols: bool = False
    """Its documentation says that it erases or replaces them."""
    changes_canary: bool = False
    """It has work to do on the program with which a campaign tries its target."""

    def step(self, variant: Variant) -> str:
        return f"{self.name}{{{variant.options}}}" if variant.options else self.name
