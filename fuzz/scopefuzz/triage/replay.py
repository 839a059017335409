"""Runs a corpus file on a target, and compares the result with the file's record."""

from __future__ import annotations

import re
from enum import StrEnum
from pathlib import Path

from scopecheck.evidence import Kind
from scopefuzz.findings.corpus import OnMain, Record, has_record
from scopefuzz.findings.finding import Result
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target
from scopefuzz.triage.builds import Row, bisect
from scopefuzz.triage.reproduction import Sought

_HEADER = re.compile(rf"// ({'|'.join(Kind)}) (?:with --pipeline |in .*, by the (\S+) oracle:)")


def sought_in(text: str, source: Path) -> Sought | None:
    """Return the failure that a file says it shows, in its corpus record or its first comment."""
    if has_record(text):
        record = Record.read(text, source)
        return Sought(record.kind, record.symptom, record.oracle)
    header = _HEADER.match(text)
    return Sought(Kind(header[1]), oracle=header[2] or "") if header else None


class State(StrEnum):
    STILL_FAILING = "still failing"
    FIXED = "fixed"
    REGRESSED = "regressed"
    DIFFERENT = "failing differently"
    NOT_APPLICABLE = "not applicable"

    @property
    def is_news(self) -> bool:
        return self in (State.REGRESSED, State.DIFFERENT)


def replay_file(path: Path, target: Target) -> tuple[State, str]:
    """Run a corpus file on the target, and return its state with the failure's message, if any."""
    text = read_text(path)
    record = Record.read(text, path)
    (row,) = bisect(
        [target], text, record.pipeline, Sought(record.kind, record.symptom, record.oracle)
    )
    return state_of(record, row.result, target.release), _detail(row)


def _detail(row: Row) -> str:
    if row.result.is_verdict:
        return row.message
    return f"it {row.result.value}" + (row.message and f": {row.message}")


def state_of(record: Record, result: Result, release: int | None) -> State:
    """Return what `result` on this LLVM release means for a corpus file, such as "regressed"."""
    if result is Result.PASSES:
        return State.FIXED
    if result is Result.FAILS:
        # The newest release on record that is not newer than the target says what to expect.
        on_record = [n for n in (*record.fails_on, *record.passes_on) if release and n <= release]
        was_clean = bool(on_record) and max(on_record) in record.passes_on
        # A build that is newer than all of them may have a bug that came in on main.
        is_newer = (release or 0) > max((*record.fails_on, *record.passes_on), default=0)
        was_clean &= not (is_newer and record.on_main is OnMain.FAILS)
        return State.REGRESSED if was_clean else State.STILL_FAILING
    if result is Result.DIFFERS and release not in record.other_on:
        return State.DIFFERENT
    return State.NOT_APPLICABLE
