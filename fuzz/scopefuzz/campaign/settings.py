"""A campaign's settings, and the file that holds a team's: scopefuzz.toml."""

from __future__ import annotations

import math
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from scopecheck.evidence import Kind
from scopefuzz.catalogue.own import OwnPass
from scopefuzz.errors import UsageError
from scopefuzz.findings.marks import KnownBug
from scopefuzz.sources.files import Files
from scopefuzz.sources.generated import SEEDS_PER_CAMPAIGN, Generator
from scopefuzz.sources.source import Source
from scopefuzz.sources.suite import Suite
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target, pipelines
from scopefuzz.targets.pipelines import Pipeline

FILE_NAME = "scopefuzz.toml"
FORMAT = 1


class StoredSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    """Those that decide what is tried, under the keys of summary.json."""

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


@dataclass(frozen=True, slots=True)
class Settings:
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
    """The pipelines to draw from, in place of the catalogue."""
    known: tuple[KnownBug, ...] = ()
    corpus: Path | None = None
    scheduler: str = ""
    resume: bool = False
    added: frozenset[str] = frozenset()
    """Optional features."""
    suite: Path | None = None
    passes: dict[str, OwnPass] = field(default_factory=dict)
    main: Target | None = None
    """LLVM's main, on which each finding is tried."""

    def stored(self) -> StoredSettings:
        return StoredSettings(
            self.seed,
            self.profile,
            ",".join(self.pipeline) if self.pipeline else None,
            self.without,
            self.seconds,
            self.programs,
            str(self.inputs.absolute()) if self.inputs else None,
            self.reduce,
            {",".join(pipeline): weight for pipeline, weight in self.weights.items()},
            self.added,
            str(self.suite.absolute()) if self.suite else None,
        )

    def resuming(self, stored: StoredSettings) -> Settings:
        """What is tried stays as it was; where it runs and what is known may change."""
        return replace(
            self,
            seed=stored.seed,
            profile=stored.profile,
            pipeline=pipelines.parse(stored.pipeline) if stored.pipeline else None,
            without=stored.without,
            seconds=stored.time_limit,
            programs=self.programs or stored.program_limit,
            inputs=Path(stored.inputs) if stored.inputs else None,
            reduce=stored.reduce,
            weights={pipelines.parse(text): weight for text, weight in stored.weights.items()},
            added=stored.added,
            suite=Path(stored.suite) if stored.suite else None,
            resume=True,
        )

    def source(self, target: Target) -> Source:
        if self.suite:
            count = self.programs or (SEEDS_PER_CAMPAIGN if self.seconds else None)
            return Suite.under(self.suite, target, self.pipeline, self.seed, count)
        if self.inputs:
            return Files.under(self.inputs, self.programs)
        return Generator.of(
            target, self.profile, self.seed, self.programs, self.without, self.added
        )


@dataclass(frozen=True, slots=True)
class SettingsFile:
    targets: tuple[str, ...] = ()
    weights: dict[Pipeline, float] = field(default_factory=dict)
    known: tuple[KnownBug, ...] = ()
    corpus: Path | None = None
    passes: dict[str, OwnPass] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path | None) -> SettingsFile:
        """By default the one in the current folder, if it has one."""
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
        _check(data, format=int, targets=list, corpus=str, pipelines=dict, known=list, passes=dict)
        if not all(isinstance(name, str) and name for name in data.get("targets", ())):
            raise UsageError("each of 'targets' must be a string")
        weights = {}
        for text, weight in data.get("pipelines", {}).items():
            if type(weight) not in (int, float) or not 0 < weight < math.inf:
                raise UsageError(f"the weight of '{text}' must be a number above 0")
            weights[pipelines.parse(text)] = float(weight)
        targets = [str(folder / n) if "/" in n else n for n in data.get("targets", ())]
        return cls(
            tuple(dict.fromkeys(targets)),
            weights,
            tuple(map(_known_bug, data.get("known", ()))),
            folder / data["corpus"] if "corpus" in data else None,
            {name: OwnPass.read(name, table) for name, table in data.get("passes", {}).items()},
        )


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
