"""Signature, the description of a failure that is known before it is reduced."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from scopecheck.evidence import Kind, Symptom, Violation
from scopecheck.ir.opdef import OPDEFS
from scopefuzz.catalogue.steps import Step


@dataclass(frozen=True, slots=True, order=True)
class Signature:
    """A failure's pass, kind and symptom.

    It has no address or path, so is the same on any machine.
    """

    pass_name: str
    kind: Kind
    text: str
    """The symptom's stable key, which is hashed into ids.

    `symptoms.wording` turns it into prose.
    """
    is_specific: bool
    """Whether the symptom is enough to tell this bug from others in the same pass."""
    frames: tuple[str, ...] = field(default=(), compare=False)
    blame: str = ""
    """The key of the root cause, if the oracle could tell it, and otherwise ""."""
    culprit: str = ""
    """The kind of op that first goes wrong and what it does, such as trap, or "" if unknown."""
    plainly: str = ""
    """The key of a simpler symptom, such as a wrong value, that may have led to this one, or ""."""

    @classmethod
    def of(cls, step: Step, violation: Violation) -> Signature:
        found = violation.symptom
        return cls(
            step.name,
            violation.kind,
            found.key,
            found.is_specific,
            found.frames,
            found.blame,
            _culprit(found),
            "" if found.blame else "".join(found.alternatives[:1]),
        )


def _culprit(symptom: Symptom) -> str:
    """Return a symptom's effect and op, with signed and unsigned variants of the op made equal."""
    opdef = OPDEFS[symptom.culprit.partition(" ")[0]]
    if not opdef.is_pure:
        return ""  # An access or a branch only suffers from what went wrong before.
    what = "poison" if symptom.cause_names_culprit else symptom.cause
    family = re.sub("[su]i$", "", opdef.family or opdef.name)
    return f"{what} at {family} of {opdef.dialect.name}"
