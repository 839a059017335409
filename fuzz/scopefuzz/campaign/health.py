"""The checks that make a campaign fail if it tested too little to mean anything."""

from __future__ import annotations

from pathlib import Path

from scopecheck.oracles.diagnostics import first_error
from scopefuzz.campaign.statistics import Tally
from scopefuzz.errors import UsageError
from scopefuzz.sources.source import Source
from scopefuzz.targets import Target

_TOLERATED_SHARE = 0.1
"""The share of programs rejected, or of tasks lost, above which the set-up counts as wrong."""
_PROGRAMS_TO_JUDGE_BY = 200
"""How many generated programs must be tried before the share of rejected ones is judged."""
_TASKS_TO_JUDGE_BY = 20
"""How many tasks must have run before the share of lost ones is judged, as one loss is no fault."""


def check(
    target: Target,
    source: Source,
    folder: Path,
    tally: Tally,
    rejection: tuple[str, str] | None,
    *,
    final: bool,
) -> None:
    """Raise UsageError if too many tasks were lost or programs rejected, or nothing was judged.

    `rejection` is one rejected program with the tool's error. `final` says that the campaign is
    over.
    """
    lost = tally.lost_tasks.total()
    if lost > _TOLERATED_SHARE * tally.tasks and (final or tally.tasks >= _TASKS_TO_JUDGE_BY):
        reason = tally.lost_tasks.most_common(1)[0][0]
        raise UsageError(f"{lost} of {tally.tasks} tasks were lost: {reason}")
    if tally.broken.total() > _TOLERATED_SHARE * tally.checks:
        raise UsageError(f"{target.name}: {tally.broken.most_common(1)[0][0]}")
    enough = tally.programs >= _PROGRAMS_TO_JUDGE_BY and source.is_generated
    if (final or enough) and rejection and tally.rejected > _TOLERATED_SHARE * tally.programs:
        sample = folder / "rejected.mlir"
        sample.write_text(rejection[0], encoding="utf-8", errors="surrogateescape")
        raise UsageError(
            f"{target.name} rejected {tally.rejected} of {tally.programs} programs."
            f" One is in {sample}: {first_error(rejection[1])}"
        )
    unjudged = tally.unjudged_by_baseline
    if final and unjudged.total() * 2 > tally.on_baseline.total():
        raise UsageError(
            f"the baseline gave no verdict on {unjudged.total()} of {tally.on_baseline.total()}"
            f" failures, so they may be new. For most, it {unjudged.most_common(1)[0][0]}"
        )
    if not final or tally.compared:
        return
    if (why := _lack_of_verdicts(tally)) is not None:
        raise UsageError(f"no check reached a verdict{why}")
    if enough and not tally.changes.total() and not tally.failed:
        raise UsageError(f"no pass changed any of {tally.programs} programs, so nothing was tested")


def _lack_of_verdicts(tally: Tally) -> str | None:
    """Return None if a check reached a verdict, or else the end of a sentence that says why not."""
    if tally.failed or (tally.judged and tally.without_verdict < tally.checks):
        return None
    return f": {tally.reasons.most_common(1)[0][0]}" if tally.reasons else ""


def shortfalls(source: Source, tally: Tally, unseen: int) -> list[str]:
    """Return the reasons why a campaign that ran to its end still cannot say that nothing is new.

    `unseen` is the number of failures that resemble nothing which triage has looked at.
    """
    found = source.left_out(tally.programs, tally.tests_checked.keys())
    if tally.compared and not tally.differing:
        found.append(
            f"The baseline gave the same output on all {tally.compared:,} programs,"
            " so nothing was tested."
        )
    elif tally.compared and (reason := _lack_of_verdicts(tally)) is not None:
        found.append(f"No program on which the baseline differs got a verdict{reason}.")
    if unseen:
        found.append(f"{unseen} failures were not examined, and may be new bugs.")
    if count := tally.unjudged_by_baseline.total():
        found.append(f"The baseline gave no verdict on {count} failures, which may be new bugs.")
    return found
