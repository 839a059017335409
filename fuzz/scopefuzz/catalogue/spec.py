"""The record of a pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scopecheck.evidence import Freeing
from scopecheck.ir import Module, Op
from scopefuzz.catalogue.requirements import Requirement
from scopefuzz.generate.core.features import Profile


@dataclass(frozen=True, slots=True)
class Variant:
    """One way in which campaigns run a pass."""

    weight: float
    """Its share of the CPU time."""
    acts_on: tuple[Profile, ...] = ()
    """The profiles whose programs give it the most to do."""
    options: str = ""
    after: tuple[str, ...] = ()
    """The steps that come before it in real use, and make what it acts on."""


@dataclass(frozen=True, slots=True)
class PassSpec:
    name: str
    variants: Sequence[Variant] = ()
    """With none, campaigns do not draw it by itself."""
    stays_at_home: bool = False
    """It is drawn only for the profiles that it acts on."""
    feeds_on: str = ""
    """The features, parted by spaces, without which it has little to do."""
    needs: Callable[[Op], bool] | None = None
    """It has nothing to do on a program that has no such op."""
    requires: Sequence[Requirement] = ()
    """What it trusts its caller to see to. Campaigns give it no other programs."""
    freeing: Freeing = Freeing.AS_BEFORE
    parts: Sequence[tuple[str, ...]] = ()
    """Pipelines that do a part of its work. If one fails alike, its last step takes the blame."""
    one_rewrite: str = ""
    """The step that applies one pattern and then nothing more, if the pass has options for that."""
    lowering_order: int | None = None
    """Its place among the passes that make a program fit for `translate`.

    Below zero are those that give the standard dialects, and run only where they are needed.
    """
    lowering_options: str = ""
    makes_blocks_of: str = ""
    """The dialect whose regions it turns into blocks. Ops around them must allow several."""
    runs_other_patterns: bool = False
    """Lowering uses it only where it is needed, since it brings the canonicalizer's bugs."""
    erases_public_symbols: bool = False
    """Its documentation says that it erases or replaces them."""
    changes_canary: bool = False
    """It has work to do on the program with which a campaign tries its target."""

    def unmet_by(self, module: Module) -> list[Requirement]:
        return [requirement for requirement in self.requires if not requirement.holds(module)]

    def step(self, variant: Variant) -> str:
        return f"{self.name}{{{variant.options}}}" if variant.options else self.name
