"""The record of one run of a linked executable, and all that was run for one program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from scopecheck.engine.runs import Ending
from scopecheck.fortran.model import Modelled


@dataclass(frozen=True, slots=True)
class Transcript:
    compiler: str
    """Words for what built the executable, such as "gfortran" or "Flang at -O2"."""
    threads: int
    output: str
    ending: Ending
    """ABORTED is for an error stop, and SIGNAL for a signal or an error of the runtime."""
    status: int = 0
    said: str = ""
    """The line in which the program said why it failed, or else how it ended."""

    @property
    def how_it_ends(self) -> str:
        if self.ending is Ending.RETURNED:
            return f"ends with status {self.status}"
        verb = "reaches an error stop" if self.ending is Ending.ABORTED else self.ending.value
        return verb + (f" ({self.said})" if self.said else "")


@dataclass(frozen=True, slots=True)
class Vetting:
    """What was done to see whether a program has just one right result."""

    repeats: Sequence[Transcript] = ()
    """Further runs of the reference, also with optimization and with garbage in fresh memory."""
    complaint: str = ""
    """What a run with checks found wrong with the source."""
    is_memchecked: bool = False
    """Whether valgrind saw the reference run to its end."""
    model_prints: Sequence[str] = ()
    """What the program prints in the model, under several schedules."""


@dataclass(frozen=True, slots=True)
class Linked:
    tested: Sequence[Transcript]
    """The runs of Flang's executables, with those at -O0 first."""
    second: Sequence[Transcript]
    model: Modelled
    vetting: Vetting | None = None
    """It is there only if some runs differ."""
    blamed: str = ""
    """The pass at which the results become wrong, if they are right at -O0."""
