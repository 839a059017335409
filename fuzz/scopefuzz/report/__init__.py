"""What people and CI read in the morning. It is all made from the store, so it needs no tool."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

from scopefuzz.findings.store import Store
from scopefuzz.report import junit, markdown, page, summary
from scopefuzz.report.night import Night

PAGE = "report.html"


def write_all(folder: Path, store: Store, *, finished: bool = False) -> list[Path]:
    """With `finished`, the campaign is taken to have ended, although the store does not say so."""
    night = Night.read(store)
    if finished:
        night = replace(night, summary={**night.summary, "interrupted": False})
    files = {
        PAGE: page.render(night),
        "junit.xml": junit.render(night),
        "summary.md": markdown.render(night),
    }
    if night.summary:  # Otherwise the folder's own summary.json says more than the store can.
        whole = summary.whole(night.summary, night.findings)
        files["summary.json"] = json.dumps(whole, indent=2) + "\n"
    for finding in night.findings:
        summary.write_reproducer(folder, finding)
    for name, text in files.items():
        summary.replace_file(folder / name, text)
    return [folder / name for name in files]
