"""Hit, a failing program from a batch that triage has not yet turned into a finding."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

from scopecheck.ir import Module, print_module
from scopefuzz.catalogue.steps import Step
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.serial import Json


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """One failure of one step on one program. It is neither confirmed nor reduced."""

    signature: Signature
    oracle: str
    step: Step
    text: str
    """The step's input, in generic form."""
    ops: int
    shape: frozenset[str]
    """The kinds of op in the failing program, as `shape_of` returns them."""
    origin: Json
    """The seed or the file that the program came from."""
    seen: float = 0.0
    """The seconds from the start of the campaign to the arrival of this failure."""
    inputs: tuple[int, ...] = (0, 1, 2)
    """The numbers of the argument sets with which the program showed the failure."""

    def with_module(self, module: Module) -> Hit:
        """Return a copy of this hit that has `module` as its program."""
        return replace(
            self, text=print_module(module), ops=module.op_count(), shape=shape_of(module)
        )


class Priority(IntEnum):
    """The urgency of triaging a failing program. A lower value is more urgent."""

    UNEXPLAINED = 0
    """No stored finding can be the failure's cause."""
    SUSPECTED = 1
    """The program has the ops that trigger a stored finding, or may improve its reproducer."""
    VARIANT = 2
    """The failure's cause is known, but no stored reproducer shows this symptom."""
