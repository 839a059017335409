"""Whether two failures are the same bug.

An assertion, the frames of a crash or a verifier's message mostly name a bug. A wrong result, a
hang or a misplaced alloca do not, so there the ops that reduction could not remove are added.
"""

from __future__ import annotations

import hashlib

from scopecheck.evidence import Kind, Violation
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Signature

_ID_DIGITS = 10


def identify(signature: Signature, reduced_shape: frozenset[str]) -> str:
    parts = [signature.pass_name, signature.kind, signature.text]
    parts += [] if signature.is_specific else sorted(reduced_shape)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:_ID_DIGITS]


def is_same_bug(known: Finding, found: Finding) -> bool:
    """Reduction can stop short, so a shape that holds another is taken for the same."""
    ours, theirs = known.signature, found.signature
    if (ours.pass_name, ours.kind) != (theirs.pass_name, theirs.kind):
        return False
    nested = known.shape <= found.shape or found.shape <= known.shape
    if not known.is_readable and theirs.text.startswith(ours.text):
        # It cannot be run to get today's symptom, which may say more than the stored one. A wrong
        # value or a hang says too little by itself.
        return nested or ours.is_specific or ours.kind not in (Kind.WRONG_CODE, Kind.HANG)
    if ours.text == theirs.text:
        return ours.is_specific or nested
    # A use after free crashes wherever the freed memory is next touched.
    both_dangle = known.oracle == found.oracle == "erase-before-use"
    if both_dangle or ours.kind is Kind.CRASH:
        share_a_frame = not set(ours.frames).isdisjoint(theirs.frames)
        return known.shape == found.shape or (share_a_frame and nested)
    return False


def is_alike(kind: Kind, symptom: str, other: Violation) -> bool:
    """Whether a reproducer still shows its bug. Frames and messages change between releases.

    Only hazards come several to a program, and a stored one may lack its variant.
    """
    wordings = (str(other.symptom), other.symptom.cause)
    return other.kind is kind and (kind is not Kind.HAZARD or symptom in ("", *wordings))
