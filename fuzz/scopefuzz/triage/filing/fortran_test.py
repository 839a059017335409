"""FortranTest, a lit test in Fortran that needs only Flang."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePath

INPUT = PurePath("input.f90")
"""The name under which the reader of a draft saves the program."""
_NO_OTHER_LINE = "! CHECK-NOT: {{.+}}\n"


@dataclass(frozen=True, slots=True)
class FortranTest:
    program: str
    command: str
    """The shell command that shows the failure to a reader who has saved the program."""
    runs: str
    control: str
    """A command that must succeed with or without the bug, such as only compiling the test."""
    prints: tuple[str, ...] = ()
    """The lines that the program must print, sorted, since threads may print in any order."""
    repeats: int = 1
    checks: tuple[str, ...] = ()
    """The FileCheck lines of a test whose output is not sorted."""

    def text(self, marks: str = "") -> str:
        checks = [f"! CHECK{'-NEXT' * bool(n)}: {line}\n" for n, line in enumerate(self.prints)]
        if checks:
            checks = [_NO_OTHER_LINE, *checks, _NO_OTHER_LINE]
        checks += [f"! {check}\n" for check in self.checks]
        return "".join([marks, f"! RUN: {self.runs}\n" * self.repeats, *checks, self.program])
