"""The keys by which two failures are the same bug. Each is computed from one failure alone.

A symptom is never a key by itself, since a new bug can print the message of an old one. It only
says which known bugs a failure may be, and `triage.sifting` then tests each of those.
"""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from scopecheck.dialects import linalg
from scopecheck.evidence import Kind
from scopecheck.oracles.diagnostics import is_common_frame, is_reader_frame
from scopecheck.symptoms import Key as Symptoms
from scopecheck.symptoms import wording
from scopefuzz.catalogue.steps import FLANG, TRANSLATE
from scopefuzz.findings.shape import CONSTANT_CONDITION, DEAD_CODE, DEVICE, may_reduce_to
from scopefuzz.findings.signature import Signature

_ID_DIGITS = 10
_NUMBERS = re.compile(r"\[-?N(, -?N)*\]")
_OF_A_STRUCTURED_OP = re.compile(rf"'{linalg.DIALECT.name}\.\w+' op ")
WITH_TRIGGER, BY_PATTERN = ", with ", ", by the pattern "


class Look(NamedTuple):
    """What failures have in common if they look alike before they are reduced."""

    place: str
    """The pass, or "" if it does not matter."""
    kind: Kind | None = None
    symptom: str = ""


class Basis(Enum):
    """The fact about a failure that a key states."""

    BLAME = auto()
    """The oracle has located the cause in the output."""
    PATTERN = auto()
    """Bisection has found the rewrite pattern at fault."""
    TRIGGER = auto()
    """Reduction has left these kinds of op."""
    PASS = auto()
    """The failure could not be reduced, so only its pass and its symptom are known."""
    CORPUS = auto()
    """The failure was shown to be the corpus's bug with this title."""


class Key(NamedTuple):
    """A fact that only failures of one bug share."""

    basis: Basis
    fact: str | frozenset[str]
    look: Look | None = None
    is_local: bool = False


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
    is_local: bool = False
    """Whether the installed release with the target's version passes the reproducer.

    The bug is then one of the user's own build, and none that the release has.
    """
    is_fold: bool = False
    """Whether a fold seems at fault: the pass fails with no patterns, or hangs in folding."""
    stuck_in: str = ""
    """For a hang, the function that has the endless loop, unless that is in MLIR's core."""

    @property
    def key(self) -> str:
        """The text that is hashed into a finding's id to tell this cause from others.

        Its form must never change, or stored ids would.
        """
        signature = self.signature
        return (signature.blame or signature.text) + self._qualifier

    @property
    def _qualifier(self) -> str:
        """The pattern or trigger as a suffix for the symptom, or "" if neither is known."""
        if self.signature.blame:
            return ""
        if self.pattern:
            return BY_PATTERN + self.pattern
        has_trigger = self.is_reduced and self.trigger
        return WITH_TRIGGER + ", ".join(sorted(self.trigger)) if has_trigger else ""

    def __str__(self) -> str:
        return wording(self.signature.blame or self.signature.text) + self._qualifier


def place_of(pass_name: str) -> str:
    """Return the pass that a failure is filed under. Flang's count as those of translate."""
    return TRANSLATE.name if pass_name == FLANG.name else pass_name


def is_distinctive(signature: Signature) -> bool:
    """Whether the symptom says where the compiler went wrong, as the text of an assertion does."""
    is_common = bool(signature.frames) and is_common_frame(signature.frames[0])
    has_assertion = not signature.text.startswith("crash")
    return bool(signature.blame) or (signature.is_specific and (has_assertion or not is_common))


def plain_form(symptom: str) -> str:
    """Return a symptom's key without what varies with the program.

    A list of numbers has any length, and a shared alloca is a race on any other memory. Each
    structured op has its own words for operands that do not fit.
    """
    if _OF_A_STRUCTURED_OP.match(symptom):
        return "a structured op is invalid"
    is_shared = symptom == Symptoms.SHARED_ALLOCA.text()
    return Symptoms.RACE.text() if is_shared else _NUMBERS.sub("[N]", symptom)


@lru_cache(maxsize=1 << 14)
def look_of(signature: Signature) -> Look:
    place, kind = place_of(signature.pass_name), signature.kind
    if is_distinctive(signature):
        # A stack lies in code that several passes can run.
        return Look(
            "" if kind is Kind.CRASH else place, kind, signature.blame or plain_form(signature.text)
        )
    # A use after free crashes wherever the freed memory is next touched.
    plain = "" if kind is Kind.CRASH else plain_form(signature.plainly or signature.text)
    return Look(place, kind, signature.culprit or plain)


def _look_with(signature: Signature, trigger: frozenset[str]) -> Look:
    """Return a failure's look, given the op kinds that trigger it.

    Crashes and invalid IR that need only dead code look alike, as one bug can cause either.
    """
    look = look_of(signature)
    is_corrupt = look.kind in (Kind.CRASH, Kind.INVALID_IR) and not is_distinctive(signature)
    is_dead = bool(trigger) and trigger <= DEAD_CODE
    return Look(look.place, Kind.CRASH, "") if is_corrupt and is_dead else look


def keys_of(cause: Cause) -> frozenset[Key]:
    """Return the strongest facts that are known of a failure's cause.

    Several passes can run one pattern or fold, so its key names no pass. Several patterns can crash
    in one function, so a crash with a distinctive stack has the key of its trigger too.
    """
    signature, local = cause.signature, cause.is_local
    look = _look_with(signature, cause.trigger)
    if signature.blame:
        return frozenset({Key(Basis.BLAME, signature.blame, Look(look.place), local)})
    keys = set()
    if cause.pattern:
        # The instances of a template that break the IR do so in the code that they share.
        is_invalid = signature.kind is Kind.INVALID_IR
        pattern = cause.pattern.partition("<")[0] if is_invalid else cause.pattern
        keys.add(Key(Basis.PATTERN, pattern, Look("", signature.kind), local))
    # An output that varies reduces unreliably, so its trigger tells nothing.
    has_trigger = cause.is_reduced and not (cause.varies and signature.kind is Kind.HAZARD)
    if has_trigger and not (keys and look.place):
        keys.add(Key(Basis.TRIGGER, cause.trigger, look, local))
    if has_trigger and cause.is_fold and (is_distinctive(signature) or signature.kind is Kind.HANG):
        keys.add(Key(Basis.TRIGGER, cause.trigger, look._replace(place=""), local))
    return frozenset(keys or {Key(Basis.PASS, "", look_of(signature), local)})


def share_a_key(first: Cause, second: Cause) -> bool:
    return not keys_of(first).isdisjoint(keys_of(second))


def overlap(first: Cause, second: Cause) -> bool:
    """Whether two causes have one telling symptom, and an op that both of their triggers need."""
    shared = first.trigger & second.trigger
    return (
        _tell_alike(first, second)
        and first.is_reduced
        and second.is_reduced
        and not (first.pattern or second.pattern)
        and bool(shared - {DEVICE})
        and may_reduce_to(first.trigger | second.trigger, shared)
    )


def may_hold(parts: frozenset[str], unreduced: Cause, known: Cause) -> bool:
    """Whether an unreduced failure has a known bug's telling symptom, and an op of its trigger.

    `parts` are those of the failing program.
    """
    is_other_pattern = unreduced.pattern and unreduced.pattern != known.pattern
    has_part = bool(known.trigger & parts - {DEVICE})
    return _tell_alike(unreduced, known) and has_part and not is_other_pattern


def _tell_alike(first: Cause, second: Cause) -> bool:
    """Whether two causes have one symptom that is distinctive, or a certain undefined behaviour."""
    ours, theirs = first.signature, second.signature
    is_telling = is_distinctive(ours) or bool(ours.plainly and not ours.culprit)
    is_alike = ours.text == theirs.text and look_of(ours) == look_of(theirs)
    return is_telling and is_alike and first.is_local == second.is_local


def _is_corrupt_output(signature: Signature) -> bool:
    """Whether the verifier or the printer crashes, as they do on a value that is gone."""
    return signature.kind is Kind.CRASH and any(map(is_reader_frame, signature.frames))


def may_be(cause: Cause, signature: Signature, parts: frozenset[str]) -> bool:
    """Whether a failure with this signature looks like `cause`, and has all of its trigger.

    `parts` are those of the failing program, as `shape.parts_of` returns them.
    """
    if signature.blame or not cause.is_reduced:
        return False
    looks = [_look_with(own, cause.trigger) for own in (cause.signature, *cause.follows)]
    is_alike = _look_with(signature, cause.trigger) in looks
    for one, other in ((signature, cause.signature), (cause.signature, signature)):
        is_vague = other.kind is Kind.INVALID_IR and not is_distinctive(other)
        is_alike |= is_vague and _is_corrupt_output(one) and one.pass_name == other.pass_name
    # A pass may know the value of a condition that is no constant.
    return is_alike and cause.trigger <= parts | {CONSTANT_CONDITION}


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
