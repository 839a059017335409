"""All that is known of a failure before it is reduced."""

from __future__ import annotations

from dataclasses import dataclass, field

from scopecheck.evidence import Kind, Violation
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

    @classmethod
    def of(cls, step: str, violation: Violation) -> Signature:
        found = violation.symptom
        return cls(pass_name(step), violation.kind, str(found), found.is_specific, found.frames)
