"""The one answer to "is it the same bug?".

A failure has names: what its oracle blames, a symptom that says enough by itself, the pattern at
fault, the op that goes wrong, and its trigger. Two failures are one bug if they share a name, or
are linked by others that do. So this is an equivalence, and the order of arrival does not matter.

Reduction can stop short. So a failure that has only its trigger for a name takes that of the
smallest trigger within its own, among the failures with its symptom. An output that differs
between runs takes the name of a failure of its pass that comes and goes.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from scopecheck.evidence import Kind, Violation
from scopecheck.oracles.diagnostics import is_common_frame
from scopefuzz.findings.shape import CONSTANT_CONDITION, DEAD_CODE, may_reduce_to
from scopefuzz.findings.signature import Signature
from scopefuzz.targets.pipelines import FLANG, TRANSLATE

_ID_DIGITS = 10
_TWINS = re.compile(
    r"(?<=[._])(load|store|read|write|alloca?)(?=' op )|\b(upper|lower)(?= bound)"
    r"|'[\w.]+'(?= op loop wrapper)|(?<=mask' op )expects .*"
    r"|^(branch has N operands|type mismatch for bb argument) .*"
)
"""In a verifier's message. One piece of a pass handles all that a part of this stands for."""


@dataclass(frozen=True, slots=True)
class Cause:
    """All that is known of why a reproducer fails."""

    signature: Signature
    """Of the first thing that goes wrong, which a crash may only follow from."""
    trigger: frozenset[str]
    """What reduction could not take out of the program."""
    pattern: str = ""
    """The rewrite pattern at fault."""
    is_reduced: bool = True
    follows: tuple[Signature, ...] = ()
    """The crash, if one follows."""
    varies: bool = False
    """The compiler fails in some runs only, or its output differs between them."""

    def __str__(self) -> str:
        signature = self.signature
        if signature.blame or (names_a_bug(signature) and not self.pattern):
            return signature.blame or signature.text
        if self.pattern:
            return f"{signature.text}, by the pattern {self.pattern}"
        has_trigger = self.is_reduced and self.trigger
        return signature.text + (f", with {', '.join(sorted(self.trigger))}" if has_trigger else "")


def names_a_bug(signature: Signature) -> bool:
    """Whether every failure with this signature is the same bug, whatever the program."""
    is_common = bool(signature.frames) and is_common_frame(signature.frames[0])
    has_assertion = not signature.text.startswith("crash")
    return bool(signature.blame) or (signature.is_specific and (has_assertion or not is_common))


def place_of(pass_name: str) -> str:
    """Flang runs translation, so a failure of both is that of translation."""
    return TRANSLATE if pass_name == FLANG else pass_name


def symptom_of(signature: Signature) -> Hashable:
    """Equal where nothing but reduction could tell two failures apart."""
    if names := list(_names_in(signature)):
        return names[0]
    # A use after free crashes wherever the freed memory is next touched.
    text = "" if signature.kind is Kind.CRASH else signature.plainly or signature.text
    return place_of(signature.pass_name), signature.kind, text


def _names_in(signature: Signature) -> Iterator[Hashable]:
    if signature.blame:
        yield place_of(signature.pass_name), "blame", signature.blame
    elif names_a_bug(signature):
        yield (
            place_of(signature.pass_name),
            signature.kind,
            "symptom",
            _TWINS.sub("_", signature.text),
        )
    elif signature.culprit:
        yield place_of(signature.pass_name), "op", signature.culprit


def share_a_name(first: Signature, second: Signature) -> bool:
    """If so they are the same bug, and neither needs reducing to tell."""
    return any(_names_in(first)) and symptom_of(first) == symptom_of(second)


def _own_names(cause: Cause) -> Iterator[Hashable]:
    yield from _names_in(cause.signature)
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
    """A pass that mishandles dead code crashes on one program, and gives invalid IR for another."""
    is_corrupt = signature.kind in (Kind.CRASH, Kind.INVALID_IR) and not any(_names_in(signature))
    is_dead = bool(trigger) and trigger <= DEAD_CODE
    return (
        (place_of(signature.pass_name), "dead code")
        if is_corrupt and is_dead
        else symptom_of(signature)
    )


def _name_of_variation(cause: Cause, others: Sequence[Cause]) -> Hashable:
    """Reduction stops anywhere in what comes and goes, so its trigger tells nothing."""
    name = cause.signature.pass_name
    failures = (o.signature for o in others if o.varies and o.signature.pass_name == name)
    named = [signature for signature in failures if any(_names_in(signature))]
    return symptom_of(min(named)) if named else (name, "varies")


def _trigger_name(cause: Cause, others: Sequence[Cause]) -> Hashable | None:
    if any(_names_in(cause.signature)):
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
    """For each, the position of the first that is the same bug. `links` are a person's word."""
    first = list(range(len(causes)))

    def root(position: int) -> int:
        while first[position] != position:
            position = first[position]
        return position

    known, pairs = list(filter(None, causes)), list(links)
    bearers: dict[Hashable, int] = {}
    for position, cause in enumerate(causes):
        names = [*_own_names(cause), _trigger_name(cause, known)] if cause else []
        pairs += [(bearers.setdefault(name, position), position) for name in names if name]
    for pair in pairs:
        low, high = sorted(map(root, pair))
        first[high] = low
    return list(map(root, range(len(causes))))


def same_bug(cause: Cause, others: Sequence[Cause | None]) -> list[int]:
    """The positions of those that are."""
    *theirs, ours = classes([*others, cause])
    return [position for position, number in enumerate(theirs) if number == ours]


def may_be(cause: Cause, signature: Signature, shape: frozenset[str]) -> bool:
    """Whether a failure that has no name, and is not yet reduced, could have this cause."""
    symptoms = (_symptom_with(own, cause.trigger) for own in (cause.signature, *cause.follows))
    is_alike = not any(_names_in(signature)) and _symptom_with(signature, cause.trigger) in symptoms
    # A pass may know the value of a condition that is no constant.
    return is_alike and cause.is_reduced and cause.trigger <= shape | {CONSTANT_CONDITION}


def is_alike(kind: Kind, symptom: str, other: Violation) -> bool:
    """Whether a reproducer shows its bug on another build, as baselines, bisect and replay ask.

    The program is the same, and so is the trigger. Frames, messages and the names of patterns
    change between builds. Only hazards come several to a program, and old ones lack the variant.
    """
    wordings = (str(other.symptom), other.symptom.cause)
    return other.kind is kind and (kind is not Kind.HAZARD or symptom in ("", *wordings))


def is_described_by(stored: Signature, shape: frozenset[str], cause: Cause) -> bool:
    """For an old record that no tool here can read, so that it has no cause of its own.

    Today's symptom may say more than the stored one. A wrong value or a hang says too little.
    """
    today = cause.signature
    if (stored.pass_name, stored.kind) != (today.pass_name, today.kind):
        return False
    says_enough = stored.is_specific or stored.kind not in (Kind.WRONG_CODE, Kind.HANG)
    is_nested = shape <= cause.trigger or cause.trigger <= shape
    return today.text.startswith(stored.text) and (says_enough or is_nested)


def id_of(signature: Signature, shape: frozenset[str], more: str = "") -> str:
    """A reproducer's id, which is the same on any machine. Users' settings and links hold ids."""
    parts = [signature.pass_name, signature.kind, signature.text]
    parts += [] if signature.is_specific else sorted(shape)
    return hashlib.sha256(("\n".join(parts) + more).encode()).hexdigest()[:_ID_DIGITS]
