"""What passes between a campaign and its workers, and into the store."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any

from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Symptom
from scopefuzz.findings.store import Json
from scopefuzz.generate.features import Profile
from scopefuzz.generate.program import DEFAULT_SIZE
from scopefuzz.targets.pipelines import Pipeline

LARGE_REPRODUCER = 20
"""Ops. One with more is reduced again when there is time."""
NATIVE = "native"
"""Stands for the native runs of a batch where its steps are timed."""


@dataclass(frozen=True, slots=True)
class Batch:
    pipelines: tuple[Pipeline, ...]
    profile: Profile | None = None
    seeds: range = range(0)
    """For files, their numbers."""
    files: tuple[tuple[str, str], ...] = ()
    """Names and texts, in place of generated programs."""
    avoided: tuple[frozenset[str], ...] = ()
    """Sets of features that lead to known bugs."""
    favoured: frozenset[str] = frozenset()
    size: int = DEFAULT_SIZE
    native: bool = False
    repeats: int = 0

    def to_json(self) -> Json:
        """Without the files' texts."""
        return {
            "pipelines": self.pipelines,
            "profile": self.profile,
            "seeds": [self.seeds.start, self.seeds.stop],
            "avoided": [sorted(features) for features in self.avoided],
            "favoured": sorted(self.favoured),
            "size": self.size,
            "native": self.native,
            "repeats": self.repeats,
        }

    @classmethod
    def from_json(cls, data: Json) -> Batch:
        typed = {
            "pipelines": tuple(map(tuple, data["pipelines"])),
            "profile": data["profile"] and Profile(data["profile"]),
            "seeds": range(*data["seeds"]),
            "avoided": tuple(map(frozenset, data["avoided"])),
            "favoured": frozenset(data["favoured"]),
        }
        return cls(**{**data, **typed})


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """A failure in a batch. It is not yet a finding."""

    symptom: Symptom
    oracle: str
    step: str
    text: str
    ops: int
    connections: frozenset[str]
    origin: Json
    cost: float
    """The CPU seconds that it took from the search."""
    seen: float = 0.0
    """Seconds into the campaign."""

    def to_json(self) -> Json:
        plain = {item.name: getattr(self, item.name) for item in fields(self)}
        return {**plain, "symptom": self.symptom.to_json(), "connections": [*self.connections]}

    @classmethod
    def from_json(cls, data: Json) -> Hit:
        symptom, connections = Symptom.from_json(data["symptom"]), frozenset(data["connections"])
        return cls(**{**data, "symptom": symptom, "connections": connections})


@dataclass(slots=True)
class Tally:
    programs: int = 0
    checks: int = 0
    judged: int = 0
    """Checks in which the first step gave something for the oracles to look at."""
    inconclusive: int = 0
    rejected: int = 0
    also_on_baseline: int = 0
    cpu_seconds: float = 0.0
    """Of the search."""
    triage_seconds: float = 0.0
    known_seconds: float = 0.0
    """Of both: for hits whose symptom had been seen, and for triage that gave nothing."""
    vain_seconds: float = 0.0
    """The triage among that."""
    failed: int = 0
    """Checks."""
    tasks: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    lost_tasks: Counter[str] = field(default_factory=Counter)
    """By the error that ended them."""
    steps: Counter[str] = field(default_factory=Counter)
    changes: Counter[str] = field(default_factory=Counter)
    pairs: Counter[str] = field(default_factory=Counter)
    """Checks, by `pair_key`."""
    changed_pairs: Counter[str] = field(default_factory=Counter)
    native: Counter[str] = field(default_factory=Counter)
    rejected_features: Counter[str] = field(default_factory=Counter)
    refused_features: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        for name, theirs in other.to_json().items():
            if isinstance(theirs, Counter):
                getattr(self, name).update(theirs)
            else:
                setattr(self, name, getattr(self, name) + theirs)

    def to_json(self) -> Json:
        return {item.name: getattr(self, item.name) for item in fields(self)}

    @classmethod
    def from_json(cls, data: Json) -> Tally:
        typed: Any = {k: Counter(v) if isinstance(v, dict) else v for k, v in data.items()}
        return cls(**typed)


def pair_key(feature: str, pass_name: str) -> str:
    return f"{feature} {pass_name}"


@dataclass(slots=True)
class Harvest:
    tally: Tally = field(default_factory=Tally)
    hits: list[Hit] = field(default_factory=list)
    timings: list[tuple[str, int, float]] = field(default_factory=list)
    """Each step that ran, on how many programs, and its CPU seconds."""
    rejection: tuple[str, str] | None = None
    """A program that the target did not take, and what it said."""
    resident_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Triaged:
    hit: Hit
    finding: Finding | None
    connections: frozenset[str]
    cpu_seconds: float
    rest: Hit | None = None
    """The program as far as it was reduced, if it is still large and more time might help."""
