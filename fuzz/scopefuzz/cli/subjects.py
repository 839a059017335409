"""Resolves the argument of `reduce`, `bisect` and `file`: a finding's id, or a file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from scopecheck.evidence import Assumption, Kind, Status
from scopecheck.fortran import listing
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.catalogue.steps import FLANG, Pipeline, parse, spell
from scopefuzz.cli import common
from scopefuzz.errors import UsageError
from scopefuzz.findings import corpus
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.store import FILE_NAME, Store
from scopefuzz.generate import driver
from scopefuzz.sources import fortran
from scopefuzz.sources.libraries import with_libraries, without_preloading
from scopefuzz.sources.text import STANDARD_INPUT, Chunk, programs_in
from scopefuzz.targets import Target, toolchains
from scopefuzz.targets.fortran.flang import outcome_of, rejected, rejection
from scopefuzz.triage import case
from scopefuzz.triage.confirm import confirm
from scopefuzz.triage.reproduction import Sought

DEFAULT_STORE = Path("reports")
Argument = Annotated[str, typer.Argument(metavar="FINDING|FILE", help="A finding's id, or a file.")]
StoreOption = Annotated[
    Path,
    typer.Option("--out", metavar="DIR", help="The campaign's folder, or one above it, for an id."),
]


@dataclass(frozen=True, slots=True)
class Reproducer:
    source: str
    programs: Sequence[Chunk]
    pipeline: Pipeline
    finding: Finding | None = None
    libraries: Sequence[Path] = ()
    flang_flags: Sequence[str] = ()

    def programs_for(self, target: Target) -> Sequence[Chunk]:
        if self.finding:
            return [Chunk(self.finding.text_for(target))]
        if self.libraries:
            modules = (chunk.read(target.read, self.source) for chunk in self.programs)
            return [Chunk(target.write(with_libraries(m, self.libraries, target))) for m in modules]
        if not fortran.is_fortran(self.source):
            return self.programs
        whole = fortran.listing_of(Path(self.source), target, self.flang_flags)
        done = target.required_flang(self.source).compile(
            listing.source_of(whole), ["-fsyntax-only"]
        )
        if not done.ok and outcome_of(done).status is Status.ERROR:
            raise rejected(self.source, rejection(whole, done))
        return [fortran.program_for(self.pipeline, whole, target, self.source)]

    def confirm(
        self,
        target: str | None,
        arguments: Sequence[str] | None,
        kind: Kind | None = None,
        translator: Path | None = None,
        assumed: Sequence[Assumption] | None = None,
    ) -> case.Case:
        """Return the confirmed failure of the first of these programs that fails.

        With no `target`, a finding runs on its own target, and a file on each release from the
        newest down. Raises UsageError if nothing fails.
        """
        finding = self.finding
        if finding:
            target, arguments = target or finding.target, arguments or finding.tool_arguments
        sought = Sought.of_finding(finding) if finding and not kind else Sought(kind).in_one_run
        # With no target named, the newest release that has the bug will do.
        names = [target] if target else [found.name for found in reversed(toolchains.installed())]
        problems, catalogue = [], SettingsFile.at(None).catalogue(assumed)
        for name in names or ["reference"]:
            try:
                chosen = common.target_named(name, arguments, translator, catalogue)
                for step in self.pipeline:
                    chosen.require(step)
                programs = self.programs_for(chosen)
                modules = [chunk.read(chosen.read, self.source) for chunk in programs]
            except UsageError as error:
                problems.append(error)
                continue
            for (text, _), module in zip(programs, modules, strict=True):
                program = driver.without_driver(module) if corpus.has_record(text) else module
                if found := confirm(chosen, program, self.pipeline, sought):
                    return replace(found, source=text) if found.module is module else found
        if len(problems) == max(len(names), 1):
            raise problems[0]
        tried = ", ".join(names) or "reference"
        raise UsageError(f"{self.source} does not fail with {spell(self.pipeline)} on {tried}")


def folders_under(folder: Path) -> list[Path]:
    """Return the campaign folders at or under `folder`, the most recently used first."""
    stores = [path for depth in range(3) for path in folder.glob("*/" * depth + FILE_NAME)]
    return [path.parent for path in sorted(stores, key=lambda path: -path.stat().st_mtime)]


def find(id: str, folder: Path) -> Finding | None:
    for own in folders_under(folder):
        with closing(Store(own)) as store:
            if found := next((f for f in store.findings() if id in f.ids), None):
                return found
    return None


def resolve(
    what: str, pipeline: str | None, folder: Path, flang_arguments: Sequence[str] | None = None
) -> Reproducer:
    steps = parse(pipeline) if pipeline is not None else None
    if Path(what) != STANDARD_INPUT and not Path(what).exists():
        if found := find(what, folder):
            return Reproducer(f"finding {what}", [], steps or found.pipeline, found)
        raise UsageError(f"'{what}' is neither a file nor a finding under {folder} (see --out)")
    if fortran.is_fortran(what):
        flags = fortran.flags_in(flang_arguments)
        return Reproducer(what, [], steps or (FLANG,), flang_flags=flags)
    if steps is None:
        raise UsageError("a file needs --pipeline")
    steps, libraries = without_preloading(steps)
    return Reproducer(what, programs_in(Path(what)), steps, libraries=libraries)
