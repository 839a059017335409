"""What the end of a compiler's process means."""

from __future__ import annotations

import re

from scopecheck.diagnostics import first_error
from scopecheck.evidence import Outcome, Status
from scopecheck.process import Completed, Limit

_REFUSALS = re.compile(
    r"not yet implemented|not yet supported|not supported|unsupported|is not implemented"
    r"|cannot be converted to LLVM IR|failed to legalize|unconverted operation found"
    r"|cannot optimize an IR|transformation does not support|Cannot (?:transform|create)"
    r"|Cannot convert unknown control flow|unhandled clause",
    re.IGNORECASE,
)
_CRASHES = re.compile(r"Stack dump:|Sanitizer:|UNREACHABLE executed|: Assertion |LLVM ERROR:")
_MAX_DIAGNOSTICS = 16_000


def died(completed: Completed) -> bool:
    """Whether it ended in another way than by going through all of its input."""
    crashed = completed.status and _CRASHES.search(completed.stderr)
    return bool(completed.exceeded or completed.status not in (0, 1) or crashed)


def failure(completed: Completed, diagnostics: str) -> Outcome:
    """For a process that gave no output. An unlisted error may yet prove the verifier's."""
    diagnostics = diagnostics[:_MAX_DIAGNOSTICS]
    if completed.exceeded:
        limit = (
            ""
            if completed.exceeded is Limit.TIME
            else f" at the limit on {completed.exceeded.value}"
        )
        story = f"stopped{limit} after {completed.cpu_seconds:.1f} s of CPU time"
        return Outcome(Status.TIMEOUT, diagnostics=story)
    # A wrapper script passes a signal on as a status above 128.
    crashed = not 0 <= completed.status <= 128 or _CRASHES.search(diagnostics)
    # Some releases say that they cannot do something, and then crash trying.
    if _REFUSALS.search(first_error(diagnostics)) and "error: " in diagnostics:
        status = Status.REFUSED
    else:
        status = Status.CRASH if crashed else Status.ERROR
    return Outcome(status, diagnostics=diagnostics, exit_status=completed.status)
