"""Turns the exit status and stderr of a compiler into an Outcome: crash, timeout or error."""

from __future__ import annotations

import re

from scopecheck.evidence import Outcome, Status
from scopecheck.oracles import verifier
from scopecheck.process import Completed, Limit

_CRASHES = re.compile(r"Stack dump:|Sanitizer:|UNREACHABLE executed|: Assertion |LLVM ERROR:")
_MAX_DIAGNOSTICS = 16_000


def died(completed: Completed) -> bool:
    """Whether the process crashed or was stopped at a limit before the end of its input."""
    crashed = completed.status and _CRASHES.search(completed.stderr)
    return bool(completed.exceeded or completed.status not in (0, 1) or crashed)


def failure(completed: Completed, diagnostics: str) -> Outcome:
    """Return the Outcome of a process that gave no output.

    Status.ERROR is provisional: the caller may still find that the verifier rejected the output.
    """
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
    if crashed:
        status = Status.CRASH
    elif completed.status > 1 and "error: " not in diagnostics:
        return broken(f"it exits with status {completed.status} and reports no error")
    else:
        status = Status.REFUSED if verifier.is_refusal(diagnostics) else Status.ERROR
    return Outcome(status, diagnostics=diagnostics, exit_status=completed.status)


def broken(how: str) -> Outcome:
    return Outcome(Status.BROKEN, diagnostics=f"error: {how}")


def is_death(outcome: Outcome) -> bool:
    return outcome.status in (Status.CRASH, Status.TIMEOUT)
