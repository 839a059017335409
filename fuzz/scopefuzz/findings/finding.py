"""The record of a reproducer. Those of one cause are shown as one finding, with variants."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from scopefuzz.findings.exhibit import Exhibit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target

LARGE_REPRODUCER = 20
"""Ops. One with more is reduced again when there is time."""


class FindingStatus(StrEnum):
    """In the order of a report."""

    NEW = "new"
    REGRESSED = "regressed"
    """It was fixed, and fails again."""
    FIXED = "fixed"
    """Its reproducer passes."""
    KNOWN = "known"
    """An earlier campaign on the same folder found it, or the corpus or the settings have it."""

    @property
    def is_news(self) -> bool:
        return self in (FindingStatus.NEW, FindingStatus.REGRESSED)


@dataclass(slots=True)
class Finding:
    id: str
    oracle: str
    signature: Signature
    shape: frozenset[str]
    pipeline: tuple[str, ...]
    message: str
    reproducer: str
    """In the syntax that the target prints."""
    ops: int
    target: str
    tool_arguments: tuple[str, ...] = ()
    rate: float = 1.0
    """The share of runs in which the reproducer fails."""
    needs_poisoned_heap: bool = False
    origin: dict[str, Any] = field(default_factory=dict)
    """The seed, features and pipeline, or the file, that first showed it."""
    status: FindingStatus = FindingStatus.NEW
    hits: int = 1
    first_seen_s: float = 0.0
    reduction_s: float = 0.0
    checked_on: str = ""
    """The fingerprint of the toolchain that its status is about."""
    note: str = ""
    """Why that toolchain gives no verdict on it, if it does not."""
    known_as: str = ""
    link: str = ""
    command: str = ""
    exhibit: Exhibit = field(default_factory=lambda: Exhibit())
    generic: str = ""
    """The reproducer in generic form, which takes no tool to read. Old records may lack it."""
    is_readable: bool = True
    """On the toolchain that its status is about."""
    release: int | None = None
    """LLVM's major version in `target`."""
    is_native: bool = False
    """It was seen in compiled code, where threads can make it come and go."""
    cause: Cause | None = None
    """Old records have none until a campaign has run them."""
    aliases: tuple[str, ...] = ()
    """The ids of other reproducers with its cause and symptom, which were not kept."""
    upstream: str = ""
    """What a corpus says of it, in words."""
    on_main: str = ""
    """How LLVM's main took it when it was found, if that was at hand."""
    regressed_in: int = 0
    """The last campaign in which it came back."""

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.aliases)

    @property
    def is_large(self) -> bool:
        return self.ops > LARGE_REPRODUCER

    def text_for(self, target: Target) -> str:
        """Custom syntax travels between releases, so it is used wherever it can be read."""
        return self.reproducer if target.reads_custom_syntax else self.generic or self.reproducer
