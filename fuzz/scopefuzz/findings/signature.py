"""All that is known of a failure before it is reduced."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from scopecheck.evidence import Kind, Symptom, Violation
from scopecheck.ir.opdef import OPDEFS
from scopefuzz.targets.pipelines import pass_name


@dataclass(frozen=True, slots=True, order=True)
class Signature:
    """It has no address, path or line number in it, so it is the same on every machine."""

    pass_name: str
    kind: Kind
    text: str
    """The symptom, in words."""
    is_specific: bool
    """The symptom is enough to tell this bug from others in the same pass."""
    frames: tuple[str, ...] = field(default=(), compare=False)
    blame: str = ""
    """The cause, if the oracle can tell it."""
    culprit: str = ""
    """What goes wrong at which kind of op, if the symptom says."""
    plainly: str = ""
    """The symptom that this one may only follow from."""

    @classmethod
    def of(cls, step: str, violation: Violation) -> Signature:
        found = violation.symptom
        return cls(
            pass_name(step),
            violation.kind,
            str(found),
            found.is_specific,
            found.frames,
            found.blame,
            _culprit(found),
            "" if found.blame else "".join(found.alternatives[:1]),
        )


def _culprit(symptom: Symptom) -> str:
    """Ops of one family and dialect, signed or not, are handled by the same code."""
    opdef = OPDEFS[symptom.culprit.partition(" ")[0]]
    if not opdef.is_pure:
        return ""  # An access or a branch only suffers from what went wrong before.
    what = "poison" if symptom.cause_names_culprit else symptom.cause
    family = re.sub("[su]i$", "", opdef.family or opdef.name)
    return f"{what} at {family} of {opdef.dialect.name}"
