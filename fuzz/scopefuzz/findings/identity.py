"""Decides whether two failures are the same bug.

A failure has several keys, called its names here: the cause that its oracle blames, a symptom that
is specific enough, the rewrite pattern at fault, the op that goes wrong, and its trigger, which is
the set of op kinds that reduction could not remove. Two failures are one bug if they share a name,
or are linked by other failures that do. The order in which they arrive does not matter.

Reduction can leave needless ops. So a failure whose only name is its trigger takes the smallest
trigger that is a subset of its own, among the failures with its symptom. A nondeterministic output
takes the name of a flaky failure of the same pass, if there is one.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from scopecheck.evidence import Kind, Violation
from scopecheck.oracles.diagnostics import is_common_frame
from scopecheck.symptoms import wording
from scopefuzz.catalogue.steps import FLANG, TRANSLATE
from scopefuzz.findings.shape import CONSTANT_CONDITION, DEAD_CODE, may_reduce_to
from scopefuzz.findings.signature import Signature

_ID_DIGITS = 10
_TWINS = re.compile(
    r"(?<=[._])(load|store|read|write|alloca?)(?=' op )|\b(upper|lower)(?= bound)"
    r"|'[\w.]+'(?= op loop wrapper)|(?<=mask' op )expects .*"
    r"|^(branch has N operands|type mismatch for bb argument) .*"
)
"""Matches the parts of verifier messages that vary within one bug, such as "load" and "store"."""


@dataclass(frozen=True, slots=True)
class Cause:
    """All that is known of why a reproducer fails."""

    signature: Signature
    """The signature of the first thing that goes wrong, which may come before a crash."""
    trigger: frozenset[str]
    """The kinds of op that reduction could not remove from the program."""
    pattern: str = ""
    """The rewrite pattern at fault."""
    is_reduced: bool = True
    follows: tuple[Signature, ...] = ()
    """The signature of the crash that follows from `signature`, if there is one."""
    varies: bool = False
    """The compiler fails in some runs only, or its output differs between them."""

    @property
    def key(self) -> str:
        """The text that is hashed into a finding's id to tell this cause from others.

        Its form must never change, or stored ids would.
        """
        signature = self.signature
        return (signature.blame or signature.text) + self._qualifier

    @property
    def _qualifier(self) -> str:
        """The pattern or trigger as a suffix for the symptom, or "" if the symptom is enough."""
        if self.signature.blame or (names_a_bug(self.signature) and not self.pattern):
            return ""
        if self.pattern:
            return f", by the pattern {self.pattern}"
        has_trigger = self.is_reduced and self.trigger
        return f", with {', '.join(sorted(self.trigger))}" if has_trigger else ""

    def __str__(self) -> str:
        return wording(self.signature.blame or self.signature.text) + self._qualifier


def names_a_bug(signature: Signature) -> bool:
    """Whether every failure with this signature is the same bug, whatever the program."""
    is_common = bool(signature.frames) and is_common_frame(signature.frames[0])
    has_assertion = not signature.text.startswith("crash")
    return bool(signature.blame) or (signature.is_specific and (has_assertion or not is_common))


def place_of(pass_name: str) -> str:
    """Return the pass that a failure is filed under.

    Flang's failures count as those of translate.
    """
    return TRANSLATE.name if pass_name == FLANG.name else pass_name


def symptom_of(signature: Signature) -> Hashable:
    """Return a key that is equal for failures which look alike before they are reduced."""
    if name := _name_in(signature):
        return name
    # A use after free crashes wherever the freed memory is next touched.
    text = "" if signature.kind is Kind.CRASH else signature.plainly or signature.text
    return place_of(signature.pass_name), signature.kind, text


@lru_cache(maxsize=1 << 14)
def _name_in(signature: Signature) -> Hashable | None:
    """Return the key of the bug that this signature alone identifies, if there is one."""
    place = place_of(signature.pass_name)
    if signature.blame:
        return place, "blame", signature.blame
    if names_a_bug(signature):
        return place, signature.kind, "symptom", _TWINS.sub("_", signature.text)
    return (place, "op", signature.culprit) if signature.culprit else None


def share_a_name(first: Signature, second: Signature) -> bool:
    """Whether two signatures alone, with no reduction, show that their failures are one bug."""
    return bool(_name_in(first)) and symptom_of(first) == symptom_of(second)


def _own_names(cause: Cause) -> Iterator[Hashable | None]:
    yield _name_in(cause.signature)
    if cause.pattern:
        yield place_of(cause.signature.pass_name), cause.signature.kind, "pattern", cause.pattern
    if cause.pattern and cause.signature.kind is Kind.INVALID_IR:
        # The instances of a template that break IR in one way do so in the code that they share.
        yield (
            place_of(cause.signature.pass_name),
            cause.signature.text,
            cause.pattern.partition("<")[0],
        )


def _symptom_with(signature: Signature, trigger: frozenset[str]) -> Hashable:
    """Return the key that groups a failure by symptom, given the op kinds that trigger it.

    Crashes and invalid IR that need only dead code share one key, as one bug can cause either.
    """
    is_corrupt = signature.kind in (Kind.CRASH, Kind.INVALID_IR) and not _name_in(signature)
    is_dead = bool(trigger) and trigger <= DEAD_CODE
    return (
        (place_of(signature.pass_name), "dead code")
        if is_corrupt and is_dead
        else symptom_of(signature)
    )


def _name_of_variation(cause: Cause, others: Sequence[Cause]) -> Hashable:
    """Return the key for a nondeterministic output.

    Flaky cases reduce unreliably, so they are grouped by pass and not by trigger.
    """
    name = cause.signature.pass_name
    failures = (o.signature for o in others if o.varies and o.signature.pass_name == name)
    named = [signature for signature in failures if _name_in(signature)]
    return symptom_of(min(named)) if named else (name, "varies")


def _trigger_name(cause: Cause, others: Sequence[Cause]) -> Hashable | None:
    if _name_in(cause.signature):
        return None
    if cause.varies and cause.signature.kind is Kind.HAZARD:
        return _name_of_variation(cause, others)
    if cause.pattern:
        return (
            (_symptom_with(cause.signature, cause.trigger), cause.trigger)
            if cause.is_reduced
            else None
        )
    within = (
        other.trigger
        for other in others
        if other.is_reduced and other.trigger <= cause.trigger
        if not cause.is_reduced or may_reduce_to(cause.trigger, other.trigger)
        if _symptom_with(other.signature, other.trigger)
        == _symptom_with(cause.signature, other.trigger)
    )
    # Programs that resist reduction have nothing to tell them apart.
    least = min(within, key=lambda trigger: (len(trigger), sorted(trigger)), default=None)
    return _symptom_with(cause.signature, least or frozenset()), least


def classes(causes: Sequence[Cause | None], links: Iterable[tuple[int, int]] = ()) -> list[int]:
    """Group causes into bugs: return for each the position of the first cause of the same bug.

    `links` are pairs of positions that a person has marked as duplicates.
    """
    first = list(range(len(causes)))

    def root(position: int) -> int:
        while first[position] != position:
            position = first[position]
        return position

    by_place: dict[str, dict[int, Cause]] = {}
    for position, cause in enumerate(causes):
        if cause:
            by_place.setdefault(place_of(cause.signature.pass_name), {})[position] = cause
    pairs = list(links)
    bearers: dict[Hashable, int] = {}
    for placed in by_place.values():
        neighbours = list(placed.values())
        for position, cause in placed.items():
            names = [*_own_names(cause), _trigger_name(cause, neighbours)]
            pairs += [(bearers.setdefault(name, position), position) for name in names if name]
    for pair in pairs:
        low, high = sorted(map(root, pair))
        first[high] = low
    return list(map(root, range(len(causes))))


def same_bug(cause: Cause, others: Sequence[Cause | None]) -> list[int]:
    """Return the positions of those of `others` that are the same bug as `cause`."""
    *theirs, ours = classes([*others, cause])
    return [position for position, number in enumerate(theirs) if number == ours]


def may_be(cause: Cause, signature: Signature, shape: frozenset[str]) -> bool:
    """Whether an unreduced failure, with this signature and these op kinds, could have `cause`.

    It is false for a signature that identifies a bug by itself.
    """
    if _name_in(signature) or not cause.is_reduced:
        return False
    symptoms = (_symptom_with(own, cause.trigger) for own in (cause.signature, *cause.follows))
    is_alike = _symptom_with(signature, cause.trigger) in symptoms
    # A pass may know the value of a condition that is no constant.
    return is_alike and cause.trigger <= shape | {CONSTANT_CONDITION}


def is_alike(kind: Kind, symptom: str, other: Violation) -> bool:
    """Whether `other` is the failure that a reproducer is known for, seen on another build.

    Stacks and messages change between builds, so only the kind must agree. For a hazard the symptom
    must agree too, since one program can show several hazards.
    """
    wordings = (other.symptom.key, other.symptom.cause)
    return other.kind is kind and (kind is not Kind.HAZARD or symptom in ("", *wordings))


def is_described_by(stored: Signature, shape: frozenset[str], cause: Cause) -> bool:
    """Whether `cause` matches a stored finding whose reproducer no installed tool can parse.

    `stored` and `shape` are that finding's signature and op kinds. For wrong code and hangs the
    symptom says too little, so the op kinds must agree as well.
    """
    today = cause.signature
    if (stored.pass_name, stored.kind) != (today.pass_name, today.kind):
        return False
    says_enough = stored.is_specific or stored.kind not in (Kind.WRONG_CODE, Kind.HANG)
    is_nested = shape <= cause.trigger or cause.trigger <= shape
    return today.text.startswith(stored.text) and (says_enough or is_nested)


def id_of(signature: Signature, shape: frozenset[str], more: str = "") -> str:
    """Return a finding's id, a hash that is the same on any machine and in any release.

    `more` is extra text that separates two causes whose ids would otherwise collide.
    """
    parts = [signature.pass_name, signature.kind, signature.text]
    parts += [] if signature.is_specific else sorted(shape)
    return hashlib.sha256(("\n".join(parts) + more).encode()).hexdigest()[:_ID_DIGITS]
