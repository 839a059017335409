"""FirTarget, the target for fir-opt, which runs Flang's own passes on FIR and HLFIR."""

from __future__ import annotations

import re
from collections.abc import Sequence

from scopecheck.dialects.builtin import MODULE
from scopecheck.fortran import listing
from scopecheck.fortran.listing import Source
from scopecheck.ir import Module
from scopefuzz.catalogue.catalogue import BUILT_IN, Catalogue
from scopefuzz.catalogue.fir import ENABLING, ENTERS_BEFORE, FIRST_OF_HLFIR
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import toolchains
from scopefuzz.targets.fortran import writer
from scopefuzz.targets.fortran.flang import for_mlir, rejected, rejection
from scopefuzz.targets.tool import ToolTarget

_WHOLE = re.compile(rf'(?m)^"{re.escape(MODULE)}"')


class FirTarget(ToolTarget):
    def __init__(
        self,
        toolchain: toolchains.Toolchain,
        arguments: Sequence[str] = (),
        catalogue: Catalogue = BUILT_IN,
    ) -> None:
        super().__init__(toolchain, arguments, catalogue.for_fir())

    def generate(self, recipe: Recipe) -> Module:
        """Return a program. One in Fortran is its HLFIR, or empty if Flang gives none."""
        if recipe.profile is not Profile.FORTRAN:
            return super().generate(recipe)
        text = writer.program(recipe.build(), (recipe.seed % 97, recipe.seed % 5), is_main=False)
        try:
            return self.read(self.from_fortran(listing.of(Source(text, ".f90")), (), ""), "")
        except UsageError:
            return Module.of([])

    def from_fortran(self, program: Module, pipeline: Pipeline, source: str) -> str:
        """Return the IR that Flang has just before it would run the pipeline's first pass.

        For a pass that Flang does not run, that is its HLFIR.
        """
        flang, first = self.required_flang(source), pipeline[0].name if pipeline else ""
        options = ["-O2", *ENABLING.get(first, ()), *for_mlir("-mlir-print-ir-before-all")]
        dumps, done = flang.dumps(listing.source_of(program), *options)
        names = [name for name, _ in dumps]
        for name in (
            name
            for name in (ENTERS_BEFORE.get(first, first), FIRST_OF_HLFIR)
            if name and name in names
        ):
            # Before a pass on functions, Flang prints only one function.
            return [text for _, text in dumps[: names.index(name) + 1] if _WHOLE.search(text)][-1]
        raise rejected(source, rejection(program, done))
