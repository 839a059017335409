"""A campaign's reports for people and CI. They are made from the store and need no compiler."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scopefuzz.findings.marks import KnownBug
from scopefuzz.findings.store import Store
from scopefuzz.report import junit, markdown, page, summary
from scopefuzz.report.results import Results, printable

PAGE = "report.html"
_FAILED_START = "failed-start.txt"


def write_all(
    folder: Path, store: Store, known: Sequence[KnownBug] = (), *, finished: bool = False
) -> list[Path]:
    """Write the HTML, JUnit, Markdown and JSON reports and the reproducers. Return the reports.

    `finished` reports the last campaign as complete, for when the store is about to say so.
    """
    results = Results.read(store, known)
    if finished:
        results = replace(results, summary={**results.summary, "interrupted": False})
    if (folder / _FAILED_START).exists():
        results = replace(
            results, failed_start=(folder / _FAILED_START).read_text(encoding="utf-8")
        )
    files = {
        PAGE: page.render(results),
        "junit.xml": junit.render(results),
        "summary.md": markdown.render(results),
    }
    if results.summary:  # Otherwise the folder's own summary.json says more than the store can.
        whole = summary.whole({**results.summary, "error": results.error}, results.bugs)
        files["summary.json"] = json.dumps(whole, indent=2) + "\n"
    for bug in results.bugs:
        for finding in (bug.finding, *bug.variants):
            summary.write_reproducer(folder, finding)
    for name, text in files.items():
        summary.replace_file(folder / name, text)
    return [folder / name for name in files]


def note_failed_start(folder: Path, reason: str) -> None:
    """Record that a campaign could not start, so that CI does not read an older one's results."""
    summary.replace_file(folder / _FAILED_START, printable(reason))
    summary.replace_file(folder / "junit.xml", junit.render_failure(reason))
    summary.replace_file(folder / "summary.md", markdown.render_failure(reason))


def has_failed_start(folder: Path) -> bool:
    return (folder / _FAILED_START).exists()


def clear_failed_start(folder: Path) -> None:
    """Remove the record of a failed start. junit.xml keeps its error until the campaign ends."""
    (folder / _FAILED_START).unlink(missing_ok=True)
