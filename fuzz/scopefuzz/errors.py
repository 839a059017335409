"""The exceptions of scopefuzz: UsageError for a user's mistake, InternalError for our own."""

from __future__ import annotations

import traceback
from dataclasses import dataclass
from pathlib import Path


class UsageError(Exception):
    """The call or the set-up is wrong. The message says how; the command exits with status 2."""


@dataclass(frozen=True, slots=True)
class Incident:
    """The record of one internal error, with all that it takes to reproduce it."""

    summary: str
    """The exception's type and the source line that raised it, by which incidents are grouped."""
    message: str
    traceback: str
    program: str = ""
    """The IR that was being worked on, if there was any."""
    step: str = ""
    """The step of a pipeline that `program` was given to, if there was one."""

    @classmethod
    def of(cls, error: Exception, program: str = "", step: str = "") -> Incident:
        """Return the Incident that describes `error`. An InternalError already carries its own."""
        if isinstance(error, InternalError):
            return error.incident
        place = traceback.extract_tb(error.__traceback__)[-1]
        summary = f"{type(error).__name__} in {place.name}"
        summary += f" ({Path(place.filename).name}:{place.lineno})"
        return cls(summary, str(error), "".join(traceback.format_exception(error)), program, step)

    def __str__(self) -> str:
        return f"{self.summary}: {self.message}" if self.message else self.summary


class InternalError(Exception):
    """A bug in scopefuzz or in a plugin. It says nothing about the compiler under test."""

    def __init__(self, incident: Incident) -> None:
        super().__init__(incident)
        self.incident = incident

    @property
    def program(self) -> str:
        """The IR that was being worked on, in generic form."""
        return self.incident.program


ENVIRONMENT_ERRORS = (UsageError, OSError)
"""The exceptions that the user or the machine causes. Any other is an internal error."""
