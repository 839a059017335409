"""A night must not go green by testing nothing."""

from __future__ import annotations

from pathlib import Path

from scopecheck.oracles.diagnostics import first_error
from scopefuzz.campaign.records import Tally
from scopefuzz.errors import UsageError
from scopefuzz.sources.source import Source
from scopefuzz.sources.suite import Suite
from scopefuzz.targets import Target

_TOLERATED_SHARE = 0.1
"""Of programs that are rejected, and of tasks that are lost."""
_PROGRAMS_TO_JUDGE_BY = 200
_TASKS_TO_JUDGE_BY = 20


def check(
    target: Target,
    source: Source,
    folder: Path,
    tally: Tally,
    rejection: tuple[str, str] | None,
    *,
    final: bool,
) -> None:
    lost = tally.lost_tasks.total()
    if lost > _TOLERATED_SHARE * tally.tasks and (final or tally.tasks >= _TASKS_TO_JUDGE_BY):
        reason = tally.lost_tasks.most_common(1)[0][0]
        raise UsageError(f"{lost} of {tally.tasks} tasks were lost: {reason}")
    if tally.broken.total() > _TOLERATED_SHARE * tally.checks:
        raise UsageError(f"{target.name}: {tally.broken.most_common(1)[0][0]}")
    enough = tally.programs >= _PROGRAMS_TO_JUDGE_BY and bool(source.profiles)
    if (final or enough) and rejection and tally.rejected > _TOLERATED_SHARE * tally.programs:
        sample = folder / "rejected.mlir"
        sample.write_text(rejection[0], encoding="utf-8", errors="surrogateescape")
        raise UsageError(
            f"{target.name} rejected {tally.rejected} of {tally.programs} programs."
            f" One is in {sample}: {first_error(rejection[1])}"
        )
    if final and not tally.failed and (not tally.judged or tally.without_verdict == tally.checks):
        reason = f": {tally.reasons.most_common(1)[0][0]}" if tally.reasons else ""
        raise UsageError(f"no check reached a verdict{reason}")
    if final and enough and not tally.changes.total() and not tally.failed:
        raise UsageError(f"no pass changed any of {tally.programs} programs, so nothing was tested")


def left_out(source: Source, drawn: int, tally: Tally) -> str:
    """A note on the user's programs that the time did not reach, if there are any."""
    if isinstance(source, Suite):
        if drawn >= source.given:
            return ""
        first = source.name_of(drawn)
        return f"{source.given - drawn} tests were not checked: {first} and those after it."
    numbers = source.numbers
    if source.profiles or tally.programs >= len(numbers):
        return ""
    note = f"{len(numbers) - tally.programs} of {len(numbers)} programs were not checked"
    if drawn < len(numbers):
        note += f", {source.name_of(numbers[drawn])} and those after it among them"
    return f"{note}."
