"""The findings in campaigns' folders, and the options with which commands name them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from scopefuzz.cli import subjects
from scopefuzz.errors import UsageError
from scopefuzz.findings.bugs import Bug
from scopefuzz.findings.marks import KnownBug
from scopefuzz.findings.store import Store
from scopefuzz.report import summary
from scopefuzz.report.results import Results
from scopefuzz.serial import Json

IdArgument = Annotated[
    str, typer.Argument(metavar="ID", help="The id of a finding or of one of its variants.")
]


JsonOption = Annotated[
    bool, typer.Option("--json", help="Print JSON, with the keys of summary.json.")
]


FolderOption = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="The campaign's folder, or one above it.")
]


def campaign_folders(folder: Path) -> list[Path]:
    if found := subjects.folders_under(folder):
        return found
    raise UsageError(f"{folder} holds no campaign; name another folder with --out")


def bugs_under(folder: Path, known: Sequence[KnownBug]) -> Iterator[tuple[Path, Bug]]:
    for own in campaign_folders(folder):
        with closing(Store(own)) as store:
            yield from ((own, bug) for bug in Results.bugs_in(store, known))


def entry_of(folder: Path, bug: Bug) -> Json:
    return {**summary.bug_entry(bug), "folder": str(folder)}
