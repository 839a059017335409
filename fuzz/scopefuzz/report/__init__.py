"""What people and CI read in the morning. It is all made from the store, so it needs no tool."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scopefuzz.findings.marks import KnownBug
from scopefuzz.findings.store import Store
from scopefuzz.report import junit, markdown, page, summary
from scopefuzz.report.results import Night, printable

PAGE = "report.html"
_FAILED_START = "failed-start.txt"


def write_all(
    folder: Path, store: Store, known: Sequence[KnownBug] = (), *, finished: bool = False
) -> list[Path]:
    """With `finished`, the campaign is taken to have ended, although the store does not say so."""
    night = Night.read(store, known)
    if finished:
        night = replace(night, summary={**night.summary, "interrupted": False})
    if (folder / _FAILED_START).exists():
        night = replace(night, failed_start=(folder / _FAILED_START).read_text(encoding="utf-8"))
    files = {
        PAGE: page.render(night),
        "junit.xml": junit.render(night),
        "summary.md": markdown.render(night),
    }
    if night.summary:  # Otherwise the folder's own summary.json says more than the store can.
        whole = summary.whole({**night.summary, "error": night.error}, night.bugs)
        files["summary.json"] = json.dumps(whole, indent=2) + "\n"
    for bug in night.bugs:
        for finding in (bug.finding, *bug.variants):
            summary.write_reproducer(folder, finding)
    for name, text in files.items():
        summary.replace_file(folder / name, text)
    return [folder / name for name in files]


def note_failed_start(folder: Path, reason: str) -> None:
    """The store still ends with an earlier night, which must not be taken for this one."""
    summary.replace_file(folder / _FAILED_START, printable(reason))
    summary.replace_file(folder / "junit.xml", junit.render_failure(reason))
    summary.replace_file(folder / "summary.md", markdown.render_failure(reason))


def has_failed_start(folder: Path) -> bool:
    return (folder / _FAILED_START).exists()


def clear_failed_start(folder: Path) -> None:
    """junit.xml goes on saying that the campaign has not ended, until it has."""
    (folder / _FAILED_START).unlink(missing_ok=True)
