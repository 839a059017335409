"""One bug, as nearly as can be told, with the smallest program known to show it."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from scopecheck.evidence import Kind
from scopefuzz.findings.exhibit import Exhibit
from scopefuzz.findings.signature import Symptom


class Standing(StrEnum):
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
        return self in (Standing.NEW, Standing.REGRESSED)


@dataclass(slots=True)
class Finding:
    id: str
    oracle: str
    symptom: Symptom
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
    status: Standing = Standing.NEW
    hits: int = 1
    first_seen_s: float = 0.0
    reduction_s: float = 0.0
    patterns: list[tuple[Symptom, frozenset[str]]] = field(default_factory=list)
    """The symptoms and connections by which a hit is taken for this bug without reducing it."""
    checked_on: str = ""
    """The fingerprint of the toolchain that its status is about."""
    note: str = ""
    """Why that toolchain gives no verdict on it, if it does not."""
    known_as: str = ""
    link: str = ""
    command: str = ""
    exhibit: Exhibit = field(default_factory=lambda: Exhibit())

    @property
    def is_native(self) -> bool:
        """It was seen in compiled code, where threads can make it come and go."""
        return "natively" in self.message

    def rank(self) -> tuple[int, int, float]:
        return (
            list(Standing).index(self.status),
            list(Kind).index(self.symptom.kind),
            self.first_seen_s,
        )

    def is_same_bug(self, other: Finding) -> bool:
        """Reduction can stop short, so a shape that holds another is taken for the same."""
        ours, theirs = self.symptom, other.symptom
        if (ours.pass_name, ours.kind) != (theirs.pass_name, theirs.kind):
            return False
        nested = self.shape <= other.shape or other.shape <= self.shape
        if ours.text == theirs.text:
            return ours.telling or nested
        # A use after free crashes wherever the freed memory is next touched.
        both_dangle = self.oracle == other.oracle == "erase-before-use"
        if both_dangle or ours.kind is Kind.CRASH:
            share_a_frame = bool(_frames(ours.text) & _frames(theirs.text))
            return self.shape == other.shape or (share_a_frame and nested)
        return False

    def to_json(self) -> dict[str, Any]:
        return {
            **{item.name: getattr(self, item.name) for item in fields(self)},
            "symptom": self.symptom.to_json(),
            "shape": sorted(self.shape),
            "patterns": [(symptom.to_json(), sorted(links)) for symptom, links in self.patterns],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Finding:
        tuples = {name: tuple(data[name]) for name in ("pipeline", "tool_arguments")}
        typed = {
            "symptom": Symptom.from_json(data["symptom"]),
            "shape": frozenset(data["shape"]),
            "status": Standing(data["status"]),
            "patterns": [(Symptom.from_json(s), frozenset(c)) for s, c in data.get("patterns", ())],
        }
        return cls(**{**data, **tuples, **typed})


def _frames(symptom: str) -> set[str]:
    return {word.rstrip(",") for word in symptom.split() if "::" in word}
