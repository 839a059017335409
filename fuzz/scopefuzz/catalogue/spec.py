"""PassSpec, the description of a pass: how to run it, what it acts on and what it requires."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scopecheck.evidence import Assumption, Freeing
from scopecheck.ir import Module, Op
from scopefuzz.catalogue.requirements import Requirement
from scopefuzz.catalogue.steps import Pipeline, Step
from scopefuzz.generate.core.features import Profile


@dataclass(frozen=True, slots=True)
class Variant:
    """One way in which campaigns run a pass."""

    weight: float
    """The variant's share of a campaign's CPU time, relative to other variants."""
    acts_on: tuple[Profile, ...] = ()
    """The generator profiles whose programs give the pass the most to rewrite."""
    options: str = ""
    after: tuple[str, ...] = ()
    """The passes that run before this one in real pipelines, and create the IR that it rewrites."""


@dataclass(frozen=True, slots=True)
class PassSpec:
    """All that scopefuzz knows about one pass."""

    name: str
    variants: Sequence[Variant] = ()
    """The ways in which campaigns run the pass. With none, it runs only when a user names it."""
    stays_at_home: bool = False
    """Whether the pass gets only programs of the profiles in its variants' `acts_on`."""
    feeds_on: str = ""
    """The generator features, separated by spaces, that give the pass something to rewrite."""
    needs: Callable[[Op], bool] | None = None
    """A test for the ops that the pass rewrites. Programs with no such op skip the pass."""
    requires: Sequence[Requirement] = ()
    """The preconditions of the pass. Campaigns give it only programs that meet them."""
    assumes: frozenset[Assumption] = frozenset()
    """What the pass takes for granted about calls. It is not judged on calls that break that."""
    keeps_meaning: bool = True
    freeing: Freeing = Freeing.AS_BEFORE
    leaks_with: str = ""
    """A pattern for the options with which the pass leaves freeing to a later one."""
    parts: Sequence[tuple[str, ...]] = ()
    """Pipelines that each do a part of this pass's work.

    If such a pipeline shows the same failure, its last pass is blamed in place of this one.
    """
    one_rewrite: str = ""
    """This pass with the options that make it stop after one rewrite, if it has such options."""
    lowering_order: int | None = None
    """The pass's position in the pipeline that lowers a program to the llvm dialect.

    Negative positions are for passes that lower to arith, scf and the like, and run only if needed.
    """
    lowering_options: str = ""
    other_lowering_options: str = ""
    """The options for a second lowering, which shows whether the first is at fault."""
    narrows_index: bool = False
    makes_blocks_of: str = ""
    """The dialect whose regions this pass lowers to branches between blocks, such as scf.

    The enclosing ops must then allow regions of several blocks.
    """
    runs_other_patterns: bool = False
    """Whether the pass also runs canonicalization patterns, and so shares their bugs.

    When scopefuzz lowers a program for its own purposes, it avoids such a pass where it can.
    """
    erases_public_symbols: bool = False
    """Whether the pass is documented to erase or replace public symbols."""
    changes_canary: bool = False
    """Whether the pass changes the canary, the small program that tests a target at start-up."""

    def unmet_by(self, module: Module) -> list[Requirement]:
        return [requirement for requirement in self.requires if not requirement.holds(module)]

    def freeing_of(self, step: Step) -> Freeing:
        is_left = self.leaks_with and re.search(self.leaks_with, step.text)
        return Freeing.LEFT_TO_OTHERS if is_left else self.freeing

    def step(self, options: str = "") -> Step:
        return Step.of(f"{self.name}{{{options}}}" if options else self.name)

    def pipeline(self, variant: Variant) -> Pipeline:
        """Return the variant's preparing passes, followed by this pass with its options."""
        return (*map(Step.of, variant.after), self.step(variant.options))
