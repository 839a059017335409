"""Finding, the stored record of one reproducer and the failure that it shows."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Any

from scopecheck.fortran import listing
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.findings.exhibit import Exhibit
from scopefuzz.findings.identity import Basis, Cause, Key, keys_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target

LARGE_REPRODUCER = 20
"""The most ops of a reproducer that counts as fully reduced."""


class Result(Enum):
    """The result of running a reproducer on some build. Each value is a phrase such as "fails"."""

    FAILS = "fails"
    PASSES = "passes"
    DIFFERS = "fails differently"
    REFUSES = "refuses it"
    UNPARSED = "does not parse"
    LACKING = "cannot be tried"
    """The build lacks a pass, a dialect or a tool that the reproducer needs."""
    UNJUDGED = "gets no verdict"

    @property
    def is_verdict(self) -> bool:
        return self in (Result.FAILS, Result.PASSES, Result.DIFFERS)


class FindingStatus(StrEnum):
    """How a finding compares with earlier campaigns. Reports list the statuses in this order."""

    REGRESSED = "regressed"
    """A program that passed on an earlier build, such as a fixed reproducer, now fails."""
    NEW = "new"
    FIXED = "fixed"
    """The finding's reproducer now passes."""
    KNOWN = "known"
    """An earlier campaign on this folder found the bug, or the corpus or the settings list it."""

    @property
    def is_news(self) -> bool:
        return self in (FindingStatus.NEW, FindingStatus.REGRESSED)

    def is_at_least(self, other: FindingStatus) -> bool:
        """Whether this status fails a campaign that is to fail on `other`."""
        return self in (other, FindingStatus.REGRESSED)


@dataclass(frozen=True, slots=True)
class Build:
    """One state of a toolchain. Two are equal if their fingerprints are."""

    name: str = field(compare=False)
    version: str = field(compare=False)
    fingerprint: str

    @classmethod
    def of(cls, target: Target) -> Build:
        return cls(target.name, target.version, target.fingerprint)

    def __str__(self) -> str:
        build = "" if self.fingerprint == self.name else f", toolchain {self.fingerprint}"
        return f"{self.name} ({self.version}{build})"


@dataclass(frozen=True, slots=True)
class FailingInput:
    """A program as it was when it failed, before any reduction."""

    origin: dict[str, Any]
    text: str

    @property
    def place(self) -> str:
        if "file" not in self.origin:
            return "a generated program"
        function = f", @{self.origin['function']}" if self.origin.get("function") else ""
        mutant = "a mutant of " if "mutations" in self.origin else ""
        return f"{mutant}{self.origin['file']}:{self.origin.get('line', 1)}{function}"


@dataclass(slots=True)
class Finding:
    """A confirmed failure of a compiler with its reproducer, as the store keeps it."""

    id: str
    oracle: str
    signature: Signature
    shape: frozenset[str]
    pipeline: Pipeline
    message: str
    reproducer: str
    """The failing program, in the syntax that the target prints."""
    ops: int
    target: str
    tool_arguments: tuple[str, ...] = ()
    rate: float = 1.0
    """The share of runs in which the reproducer fails."""
    needs_poisoned_heap: bool = False
    origin: dict[str, Any] = field(default_factory=dict)
    """Where the failing program came from: its seed, features and pipeline, or its file."""
    status: FindingStatus = FindingStatus.NEW
    hits: int = 1
    first_seen_s: float = 0.0
    reduction_s: float = 0.0
    checked_on: str = ""
    """The fingerprint of the toolchain on which `status` was last determined."""
    made_on: str = ""
    """The fingerprint of the toolchain on which the reproducer was reduced."""
    note: str = ""
    """The reason why the latest toolchain gives no verdict on the reproducer, or ""."""
    known_as: str = ""
    link: str = ""
    command: str = ""
    exhibit: Exhibit = field(default_factory=lambda: Exhibit())
    generic: str = ""
    """The reproducer in generic form, which can be parsed with no tool. Old stores may lack it."""
    is_readable: bool = True
    """Whether the toolchain that last ran the reproducer could parse it."""
    release: int | None = None
    """The major version of the LLVM on which the finding was made."""
    is_native: bool = False
    """Whether the failure was seen in compiled code, where thread timing can make it flaky."""
    cause: Cause | None = None
    """The facts that identify the bug, such as the pattern at fault.

    It is None in a finding from an old store until that is run again.
    """
    aliases: tuple[str, ...] = ()
    """The ids of other reproducers with the same cause and symptom, which were not kept."""
    upstream: str = ""
    """A phrase on what the corpus knows of the bug, such as its llvm-project issue."""
    on_main: str = ""
    """The `Result` value of the reproducer on LLVM's main branch, or "" if it was not tried."""
    regressed_in: int = 0
    """The number of the last campaign in which the finding regressed, or zero."""
    passed_on: Build | None = None
    """The last build that was seen to lack the bug."""
    failed_on: Build | None = None
    """The build on which the finding last regressed."""
    same_as: str = ""
    """The id of a stored finding that was shown to be the same bug, or ""."""
    corpus_title: str = ""
    """The title of the corpus's bug that this is. Files in several passes can have one title."""
    inputs: tuple[FailingInput, ...] = ()
    """The user's own programs that fail for this cause, or the one that proves a regression."""

    @property
    def keys(self) -> frozenset[Key]:
        own = keys_of(self.cause) if self.cause else frozenset()
        return own | {Key(Basis.CORPUS, self.corpus_title)} if self.corpus_title else own

    @property
    def regression(self) -> str:
        """A phrase that names the builds between which the finding regressed, or ""."""
        if not (self.passed_on and self.failed_on) or self.status is FindingStatus.FIXED:
            return ""
        return f"it passed on {self.passed_on} and fails on {self.failed_on}"

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.aliases)

    @property
    def is_large(self) -> bool:
        return self.ops > LARGE_REPRODUCER

    @property
    def is_fortran(self) -> bool:
        """Whether the reproducer is Fortran, and `generic` is its listing."""
        return listing.is_in(self.generic)

    def text_for(self, target: Target) -> str:
        """Return the reproducer to give `target`: in custom syntax, unless it reads only generic.

        Custom syntax changes less between releases than the generic form does.
        """
        is_readable = target.reads_custom_syntax and not self.is_fortran
        return self.reproducer if is_readable else self.generic or self.reproducer
