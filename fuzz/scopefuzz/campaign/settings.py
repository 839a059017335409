"""A campaign's settings, and the reader of the settings file scopefuzz.toml."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from scopecheck.evidence import Assumption, Kind
from scopefuzz.catalogue.catalogue import Catalogue
from scopefuzz.catalogue.foreign import Lowering
from scopefuzz.catalogue.own import OwnPass
from scopefuzz.catalogue.steps import FlangRun, Pipeline, parse, passes_of, spell
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.marks import KnownBug
from scopefuzz.generate.core.features import Profile
from scopefuzz.sources.breeding import Breeder
from scopefuzz.sources.breeding.appetite import Learner
from scopefuzz.sources.files import Files
from scopefuzz.sources.generated import SEEDS_PER_CAMPAIGN, Generator
from scopefuzz.sources.generator import GeneratorSource, Rule
from scopefuzz.sources.pipelines import Candidates
from scopefuzz.sources.source import Source
from scopefuzz.sources.suite import Suite
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target

FILE_NAME = "scopefuzz.toml"
FORMAT = 1
"""The newest format of the settings file that this release reads."""


class StoredSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    """The settings that decide which programs a campaign tries, as summary.json stores them."""

    seed: int
    profile: str
    pipeline: str | None
    without: frozenset[str]
    time_limit: float | None
    program_limit: int | None
    inputs: str | None
    reduce: bool
    weights: dict[str, float]
    added: frozenset[str] = msgspec.field(default=frozenset(), name="with")
    suite: str | None = None
    flang_arguments: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Settings:
    """All options of one campaign, from the command line and the settings file."""

    out: Path
    profile: str = "all"
    pipeline: Pipeline | None = None
    seconds: float | None = None
    programs: int | None = None
    seed: int = 0
    jobs: int = 1
    inputs: Path | None = None
    without: frozenset[str] = frozenset()
    reduce: bool = True
    weights: dict[Pipeline, float] = field(default_factory=dict)
    """The user's pipelines with their shares of the time.

    If empty, the built-in passes are used.
    """
    known: tuple[KnownBug, ...] = ()
    corpus: Path | None = None
    scheduler: str = ""
    resume: bool = False
    added: frozenset[str] = frozenset()
    """The features, named by `--with`, that every generated program gets if it can have them."""
    suite: Path | None = None
    tests: tuple[Path, ...] = ()
    """The lit tests that a patch concerns. They take the place of `suite`."""
    rules: frozenset[Rule] = frozenset(Rule)
    """The scheduler's feedback rules that are switched on. Only a benchmark leaves any out."""
    main: Target | None = None
    """A build of LLVM's main branch, on which each finding is also tried."""
    stock: Target | None = None
    """The installed release with the target's version, if the target is another build of it."""
    fail_on: FindingStatus = FindingStatus.NEW
    """The least serious status that makes the campaign fail."""
    lit_features: frozenset[str] = frozenset()
    flang_arguments: tuple[str, ...] = ()

    def stored(self) -> StoredSettings:
        return StoredSettings(
            self.seed,
            self.profile,
            spell(self.pipeline) if self.pipeline else None,
            self.without,
            self.seconds,
            self.programs,
            str(self.inputs.absolute()) if self.inputs else None,
            self.reduce,
            {spell(pipeline): weight for pipeline, weight in self.weights.items()},
            self.added,
            str(self.suite.absolute()) if self.suite else None,
            self.flang_arguments,
        )

    def resuming(self, stored: StoredSettings) -> Settings:
        """Return these settings with the seed, pipelines and limits of the campaign being resumed.

        The number of workers, the corpus and the known bugs stay as they are now given.
        """
        return replace(
            self,
            seed=stored.seed,
            profile=stored.profile,
            pipeline=parse(stored.pipeline) if stored.pipeline else None,
            without=stored.without,
            seconds=stored.time_limit,
            programs=self.programs or stored.program_limit,
            inputs=Path(stored.inputs) if stored.inputs else None,
            reduce=stored.reduce,
            weights={parse(text): weight for text, weight in stored.weights.items()},
            added=stored.added,
            suite=Path(stored.suite) if stored.suite else None,
            flang_arguments=stored.flang_arguments,
            resume=True,
        )

    def source(self, target: Target, baseline: Target | None = None) -> Source:
        has_baseline = baseline is not None
        if paths := self.tests or list(filter(None, [self.suite])):
            count = self.programs or (SEEDS_PER_CAMPAIGN if self.seconds else None)
            what = (paths, target, self.pipeline, self.seed, count, self.lit_features)
            return Suite(*what, has_baseline=has_baseline)
        given = {self.pipeline: 1.0} if self.pipeline else self.weights
        candidates = Candidates.of(target, given, baseline)
        if self.inputs:
            return Files(self.inputs, candidates, self.programs, self.flang_arguments)
        without = self.without
        if baseline and baseline.release != target.release:
            without |= target.features - baseline.features - self.added
        generator = Generator.of(
            target, self.profile, self.seed, self.programs, without, self.added
        )
        steps = [step for pipeline in given for step in pipeline]
        is_fortran = self.profile == Profile.FORTRAN or any(isinstance(s, FlangRun) for s in steps)
        # Mutants need a verifier, which the reference passes have only if an MLIR is installed.
        can_breed = target.reads_custom_syntax and not is_fortran
        fresh: Source
        if can_breed and len(given) == 1 and any(map(target.catalogue.is_users, passes_of(steps))):
            fresh = Learner(target, generator, list(given), has_baseline=has_baseline)
        else:
            fresh = GeneratorSource(target, generator, candidates, self.rules)
            if not (can_breed and has_baseline):
                return fresh
        return Breeder.on(fresh, generator.features, has_baseline=has_baseline)


@dataclass(frozen=True, slots=True)
class SettingsFile:
    """The contents of a scopefuzz.toml."""

    targets: tuple[str, ...] = ()
    weights: dict[Pipeline, float] = field(default_factory=dict)
    known: tuple[KnownBug, ...] = ()
    corpus: Path | None = None
    passes: dict[str, OwnPass] = field(default_factory=dict)
    assume: tuple[Assumption, ...] = ()
    lowerings: tuple[Lowering, ...] = ()
    lit_features: frozenset[str] = frozenset()

    def catalogue(self, assumed: Iterable[Assumption] | None = None) -> Catalogue:
        """Return the file's passes, with its assumptions and those of the command line."""
        return Catalogue(self.passes, (*self.assume, *(assumed or ())), self.lowerings)

    @classmethod
    def at(cls, path: Path | None) -> SettingsFile:
        """Read the file at `path`, or with None ./scopefuzz.toml, which may be absent."""
        return cls.read(path or Path(FILE_NAME)) if path or Path(FILE_NAME).exists() else cls()

    @classmethod
    def read(cls, path: Path) -> SettingsFile:
        try:
            data = tomllib.loads(read_text(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UsageError(f"{path}: {error}") from error
        try:
            return cls._of(data, path.parent)
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from error

    @classmethod
    def _of(cls, data: dict[str, Any], folder: Path) -> SettingsFile:
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise UsageError(f"it has format {data['format']}, which needs a newer scopefuzz")
        _check(
            data,
            format=int,
            targets=list,
            corpus=str,
            pipelines=dict,
            known=list,
            passes=dict,
            assume=list,
            lowerings=list,
            **{"lit-features": list},
        )
        for wrong in (name for name in data.get("assume", ()) if name not in list(Assumption)):
            raise UsageError(f"no assumption '{wrong}'; there are: {', '.join(Assumption)}")
        if not all(isinstance(name, str) and name for name in data.get("targets", ())):
            raise UsageError("each of 'targets' must be a string")
        weights = {}
        for text, weight in data.get("pipelines", {}).items():
            if type(weight) not in (int, float) or not 0 < weight < math.inf:
                raise UsageError(f"the weight of '{text}' must be a number above 0")
            weights[parse(text)] = float(weight)
        targets = [str(folder / n) if "/" in n else n for n in data.get("targets", ())]
        return cls(
            tuple(dict.fromkeys(targets)),
            weights,
            tuple(map(_known_bug, data.get("known", ()))),
            folder / data["corpus"] if "corpus" in data else None,
            {name: OwnPass.read(name, table) for name, table in data.get("passes", {}).items()},
            tuple(map(Assumption, data.get("assume", ()))),
            tuple(_lowering(table, folder) for table in data.get("lowerings", ())),
            frozenset(map(str, data.get("lit-features", ()))),
        )


def _lowering(table: object, folder: Path) -> Lowering:
    lowering = Lowering.read(table)
    is_path = "/" in lowering.tool
    tool = str((folder / lowering.tool).absolute()) if is_path else lowering.tool
    return msgspec.structs.replace(lowering, tool=tool)


def _known_bug(entry: object) -> KnownBug:
    if not isinstance(entry, dict):
        raise UsageError("each of 'known' must be a table, as [[known]] begins one")
    _check(entry, **dict.fromkeys(("link", "id", "pass", "kind", "message"), str))
    if not any(entry.get(key) for key in ("id", "pass", "message")):
        raise UsageError("a known bug needs an 'id', a 'pass' or a 'message'")
    if entry.get("kind", Kind.CRASH) not in list(Kind):
        raise UsageError(f"no kind '{entry['kind']}'; there are: {', '.join(Kind)}")
    return KnownBug(**{"pass_name" if key == "pass" else key: entry[key] for key in entry})


def _check(table: dict[str, Any], **types: type) -> None:
    words = {int: "a whole number", str: "a string", list: "an array", dict: "a table"}
    for key, value in table.items():
        if key not in types:
            raise UsageError(f"no setting '{key}'; there are: {', '.join(types)}")
        if type(value) is not types[key]:
            raise UsageError(f"'{key}' must be {words[types[key]]}")
