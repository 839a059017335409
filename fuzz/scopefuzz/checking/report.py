"""Report, the result of checking one program with one pipeline."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from scopecheck.evidence import Doubt, Gap, Inconclusive, Status
from scopefuzz.catalogue.steps import Step
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.judge import Failure, Judgement
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import Incident


class StepResult(NamedTuple):
    step: Step
    status: Status
    changed: bool
    """Whether the step gave anything but the program that it was given."""


@dataclass(slots=True, eq=False)
class Report:
    """The results so far of taking one program through one pipeline."""

    subject: Subject
    current: Behaviour
    """The program after the last step that gave a good output."""
    is_over: bool = False
    """Whether a step has failed or refused the program, so that no further step can run."""
    failures: list[Failure] = field(default_factory=list)
    inconclusive: list[Inconclusive] = field(default_factory=list)
    notes: list[Inconclusive] = field(default_factory=list)
    """The reasons why the extra native run of the final output gave no verdict.

    Unlike `inconclusive`, they do not weaken the verdict on any pass.
    """
    remarks: list[str] = field(default_factory=list)
    """What else a reader should know of how the verdict was reached."""
    steps: list[StepResult] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
    """The internal errors that ended this check, if the checker went on after them."""
    rejection: str = ""
    """The tool's error message, if it could not parse or verify the original program."""
    ran_natively: bool = False
    device_code_ran: bool | None = None
    """Whether the interpreter ran the program's GPU code, or None if no such code was made."""
    compared: bool = False
    """Whether at least one run of a step's output was compared with a run of its input."""
    uncompared: list[Step] = field(default_factory=list)
    """The steps that changed the program, or a function of it, with no run of that compared."""
    lowered_by: list[str] = field(default_factory=list)
    """The passes that gave a meaning to ops with no OpDef, and that the verdicts so rest on."""
    repeats: int = 0
    """The largest number of times that any step was repeated."""
    useful_steps: int = 0
    """The number of steps that gave a new program, on which every oracle gave a verdict."""

    @property
    def completed(self) -> bool:
        """Whether every step that was tried gave output."""
        return bool(self.steps) and all(status is Status.OUTPUT for _, status, _ in self.steps)

    def add(self, judgement: Judgement, *, is_extra: bool = False) -> None:
        (self.notes if is_extra else self.inconclusive).extend(judgement.inconclusive)
        self.compared |= judgement.compared and not is_extra
        self.lowered_by += judgement.lowered_by
        if failure := judgement.failure:
            self.failures.append(failure)
            self.is_over |= failure.ends_the_check

    def note(self, doubt: Doubt) -> None:
        self.notes.append(Inconclusive("execution", Gap(doubt)))
