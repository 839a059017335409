"""Decides whether a program reproduces a failure, for all of triage, baselines and replay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.evidence import Doubt, Inconclusive, Kind, Violation
from scopecheck.ir import Module
from scopecheck.oracles import oracle_named
from scopecheck.oracles.diagnostics import is_reader_frame
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH, Effort
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.finding import Finding, Result
from scopefuzz.findings.identity import is_distinctive, plain_form
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target

_AS_WHEN_FOUND = (
    *(Doubt.UNREACHED, Doubt.OPEN_RESULT, Doubt.UNCALLABLE, Doubt.NESTED),
    *(Doubt.INPUT_FAILS, Doubt.INPUT_GUESSES, Doubt.INPUT_RACES),
)
"""The reasons for an inconclusive check that come from the reproducer and not the compiler.

An example is code that no input reaches. A build can pass despite them, since the inputs that once
failed were still compared.
"""


class Flakiness(Enum):
    """How a failure can vary between runs, and so how many checks show that it is absent.

    The value has one entry for each check, which says how often that repeats the compiler's run.
    """

    STEADY = (0,)
    """One run tells."""
    POSSIBLE = (0, THOROUGH.repeats)
    """Failures of this kind often depend on where the compiler's memory happens to lie."""
    SEEN = (THOROUGH.repeats,) * 3
    """The failure does vary. One that shows in a run of 25 is missed less than once in 100."""
    ON_THREADS = (0,) * 12
    """Each check runs the compiled code at four thread counts, and a race shows in few runs."""

    @classmethod
    def of(
        cls, kind: Kind | None, oracle: str = "", rate: float = 1, *, is_native: bool = False
    ) -> Flakiness:
        if rate < 1 or (oracle and oracle_named(oracle).compares_repeats):
            return cls.SEEN
        if is_native:
            return cls.ON_THREADS
        return cls.STEADY if kind is Kind.HANG or (kind is Kind.HAZARD and oracle) else cls.POSSIBLE


class Likeness(IntEnum):
    """How closely a violation must agree with the sought failure. Each includes those before it."""

    SYMPTOM = auto()
    """It has the same message, or the same stack."""
    CONSEQUENCE = auto()
    """It may follow from the sought symptom, as a trap does from a wrong value."""
    KIND = auto()
    """It may have another message or stack, as it can on another build."""
    FAILURE = auto()
    """It may be of another kind, as a use after free can give a crash or invalid IR."""


@dataclass(frozen=True, slots=True)
class Sought:
    """The failure that a program is expected to show. With no `kind`, any violation will do."""

    kind: Kind | None = None
    symptom: str = ""
    oracle: str = ""
    likeness: Likeness = Likeness.KIND
    flakiness: Flakiness | None = None
    """How the failure varies, if more is known of that than its kind and its oracle say."""
    others: frozenset[str] = frozenset()
    """The keys of further symptoms that count as the same."""
    frames: tuple[str, ...] = ()

    @classmethod
    def of(cls, violation: Violation, rate: float = 1) -> Sought:
        """Return a violation as it is sought on another build."""
        kind, oracle = violation.kind, violation.oracle
        flakiness = Flakiness.of(kind, oracle, rate, is_native=violation.is_native)
        return cls(kind, violation.symptom.key, oracle, flakiness=flakiness)

    @classmethod
    def of_finding(cls, finding: Finding) -> Sought:
        kind, oracle = finding.signature.kind, finding.oracle
        flakiness = Flakiness.of(kind, oracle, finding.rate, is_native=finding.is_native)
        return cls(kind, finding.signature.text, oracle, flakiness=flakiness)

    @classmethod
    def like(cls, signature: Signature, oracle: str) -> Sought:
        """Return the failures that look like one with this signature, in another program."""
        moves = signature.kind is Kind.CRASH and not is_distinctive(signature)
        return cls(
            signature.kind,
            signature.text,
            oracle,
            Likeness.KIND if moves else Likeness.CONSEQUENCE,
            others=frozenset({plain_form(signature.plainly or signature.text)}),
            frames=signature.frames,
        )

    def loosened(self, likeness: Likeness) -> Sought:
        return replace(self, likeness=max(likeness, self.likeness))

    @property
    def in_one_run(self) -> Sought:
        return replace(self, flakiness=Flakiness.STEADY)

    @property
    def repeats(self) -> tuple[int, ...]:
        return tuple((self.flakiness or Flakiness.of(self.kind, self.oracle)).value)

    def is_shown_by(self, other: Violation) -> bool:
        if self.kind is None:
            return True
        if Kind.HAZARD in (self.kind, other.kind):
            # One program can show several hazards. Old records lack a symptom's variant.
            wordings = ("", other.symptom.key, other.symptom.cause)
            return self.kind is other.kind and self.symptom in wordings
        if other.kind is not self.kind or self.likeness >= Likeness.KIND:
            return other.kind is self.kind or self.likeness is Likeness.FAILURE
        theirs = {other.symptom.key}
        if self.likeness is Likeness.CONSEQUENCE:
            theirs.update(map(plain_form, (other.symptom.key, *other.symptom.alternatives)))
        is_same = not theirs.isdisjoint({self.symptom, *self.others})
        return is_same or _are_alike(self.frames, other.symptom.frames)


def _are_alike(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Whether two different stacks are those of one crash.

    Corrupt output crashes in the verifier or in the printer. A wild pointer may survive one more
    call, depending on where memory happens to lie.
    """
    if all(any(map(is_reader_frame, stack)) for stack in (first, second)):
        return True
    pairs = ((first[1:], second), (second[1:], first))
    return any(callers and callers == stack[: len(callers)] for callers, stack in pairs)


def shown_in(report: Report, sought: Sought) -> tuple[Failure, Violation] | None:
    """Return the report's violation that is the sought failure, with the same symptom if any is."""
    pairs = ((f, v) for f in report.failures for v in f.violations if sought.is_shown_by(v))
    return min(pairs, key=lambda pair: pair[1].symptom.key != sought.symptom, default=None)


def open_doubts(report: Report, sought: Sought) -> list[Inconclusive]:
    """Return the report's inconclusive results that could hide the sought failure."""
    by_running = sought.kind in (None, Kind.WRONG_CODE) and (
        not sought.oracle or oracle_named(sought.oracle).runs_programs
    )
    harmless = []
    if report.compared:
        harmless += [
            Doubt.OUT_OF_FUEL,
            Doubt.KERNEL_NOT_RUN,
            *(_AS_WHEN_FOUND if sought.oracle else ()),
        ]
    return [
        doubt
        for doubt in report.inconclusive
        if oracle_named(doubt.oracle).vouches_for_output
        or (by_running and doubt.gap.doubt not in harmless)
    ]


def result_of(report: Report, sought: Sought) -> Result:
    """Return whether the report shows the sought failure, another failure, or none."""
    if shown_in(report, sought):
        return Result.FAILS
    if any(failure.ends_the_check for failure in report.failures):
        return Result.DIFFERS
    if report.rejection:
        return Result.UNPARSED
    if not report.completed:
        return Result.REFUSES
    return Result.UNJUDGED if open_doubts(report, sought) else Result.PASSES


class Attempt(NamedTuple):
    result: Result
    report: Report


def reproduce(
    target: Target,
    module: Module,
    pipeline: Pipeline,
    sought: Sought,
    effort: Effort,
    inputs: Sequence[int] = ALL_INPUTS,
) -> Attempt:
    """Check a program alone until it shows the sought failure, or has been seen to lack it.

    It passes only if every check does.
    """
    target, attempts = target.admitting([module]), []
    for repeats in sought.repeats:
        checker = Checker(target, replace(effort, repeats=max(repeats, effort.repeats)))
        report = checker.check_alone(Subject(module, inputs), pipeline)
        attempts.append(Attempt(result_of(report, sought), report))
        if attempts[-1].result in (Result.FAILS, Result.UNPARSED):
            return attempts[-1]
    return min(attempts, key=lambda attempt: attempt.result is Result.PASSES)
