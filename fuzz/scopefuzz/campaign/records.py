"""What passes between a campaign and its workers, and into the store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.signature import Signature
from scopefuzz.serial import Json
from scopefuzz.sources.source import Request, Seed
from scopefuzz.targets.pipelines import Pipeline
from scopefuzz.triage.builds import Recheck

NATIVE = "native"
"""Stands for the native runs of a batch where its steps are timed."""


@dataclass(frozen=True, slots=True)
class Batch:
    pipelines: tuple[Pipeline, ...]
    request: Request = Request()  # noqa: RUF009
    native: bool = False
    repeats: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """A failure in a batch. It is not yet a finding."""

    signature: Signature
    oracle: str
    step: str
    text: str
    ops: int
    shape: frozenset[str]
    origin: Json
    cost: float
    """The CPU seconds that it took from the search."""
    seen: float = 0.0
    """Seconds into the campaign."""
    inputs: tuple[int, ...] = (0, 1, 2)
    """The numbers of those that showed it."""
    is_counted: bool = False


@dataclass(slots=True)
class Tally:
    programs: int = 0
    checks: int = 0
    judged: int = 0
    """Checks in which the first step gave something for the oracles to look at."""
    useful: int = 0
    """Steps, as `Report.useful_steps` counts them."""
    inconclusive: int = 0
    without_verdict: int = 0
    """Those among them in which a step of the pipeline is in doubt, and no input was compared."""
    rejected: int = 0
    also_on_baseline: int = 0
    cpu_seconds: float = 0.0
    """Of the search."""
    triage_seconds: float = 0.0
    known_seconds: float = 0.0
    """Of both: for hits whose signature had been seen, and for triage that gave nothing."""
    fruitless_seconds: float = 0.0
    """Of triage that gave nothing."""
    variant_seconds: float = 0.0
    """Of triage for further symptoms of known causes."""
    failed: int = 0
    """Checks."""
    tasks: int = 0
    unconfirmed: int = 0
    """Hits that did not fail alone."""
    untriaged: int = 0
    """Hits that got no turn, and that no finding may explain."""
    pipelines: Counter[str] = field(default_factory=Counter)
    """Checks, by their first step, and by the whole of their pipeline if that is longer."""
    reasons: Counter[str] = field(default_factory=Counter)
    lost_tasks: Counter[str] = field(default_factory=Counter)
    """By the error that ended them."""
    broken: Counter[str] = field(default_factory=Counter)
    """Checks in which the tool gave no answer of any kind, by what it did."""
    rejected_files: Counter[str] = field(default_factory=Counter)
    """By the message that names each."""
    steps: Counter[str] = field(default_factory=Counter)
    changes: Counter[str] = field(default_factory=Counter)
    sampled: Counter[str] = field(default_factory=Counter)
    own_work: Counter[str] = field(default_factory=Counter)
    """Among those sampled, by pass."""
    profile_milliseconds: Counter[str] = field(default_factory=Counter)
    """Of the search."""
    pairs: Counter[str] = field(default_factory=Counter)
    """Checks, by `pair_key`."""
    changed_pairs: Counter[str] = field(default_factory=Counter)
    patterns: Counter[str] = field(default_factory=Counter)
    """For each that a pass tried on a suite, by `pair_key`: how often it was seen to fire."""
    skipped: Counter[str] = field(default_factory=Counter)
    """A suite's tests that the target cannot read, each with the reason."""
    tests_changed: Counter[str] = field(default_factory=Counter)
    """For each test of a suite, the checks in which a pass changed a function as it was written."""
    tests_in_doubt: Counter[str] = field(default_factory=Counter)
    """Those among them with no full verdict from running it."""
    mutants: int = 0
    seeds: int = 0
    native: Counter[str] = field(default_factory=Counter)
    rejected_features: Counter[str] = field(default_factory=Counter)
    refused_features: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        for name in (item.name for item in fields(other)):
            if isinstance(theirs := getattr(other, name), Counter):
                getattr(self, name).update(theirs)
            else:
                setattr(self, name, getattr(self, name) + theirs)


def pair_key(word: str, rest: str) -> str:
    return f"{word} {rest}"


@dataclass(frozen=True, slots=True)
class Change:
    """What a step did to one program."""

    step: str
    marks: frozenset[str]
    """The kinds of change, and any patterns that were seen to fire."""
    features: Sequence[str]


@dataclass(slots=True)
class BatchResult:
    tally: Tally = field(default_factory=Tally)
    hits: list[Hit] = field(default_factory=list)
    timings: list[tuple[str, int, float]] = field(default_factory=list)
    """Each step that ran, on how many programs, and its CPU seconds."""
    rejection: tuple[str, str] | None = None
    """A program that the target did not take, and what it said."""
    resident_bytes: int = 0
    seeds: list[Seed] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    """Of a sample."""


@dataclass(slots=True)
class Triaged:
    """What came of a line's turn."""

    explained: list[tuple[Hit, str]]
    """With the id of the finding."""
    left: list[Hit]
    """For another turn. A program that is still large is among them, as far as it was reduced."""
    hit: Hit | None = None
    """The one that was tried."""
    finding: Finding | None = None
    cpu_seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Rechecked:
    recheck: Recheck
    cause: Cause | None = None
    """If the finding had none, or now fails in another way."""
    cpu_seconds: float = 0.0
