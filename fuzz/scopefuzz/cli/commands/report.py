"""The `report` command, which writes the reports of a folder again."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from scopefuzz import report as reporting
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.cli import common
from scopefuzz.cli.common import out as console
from scopefuzz.errors import UsageError
from scopefuzz.findings.store import FILE_NAME, Store


def report(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="A campaign's folder.")
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder, if DIR is not given.")
    ] = common.DEFAULT_FOLDER,
    settings_path: common.SettingsOption = None,
) -> None:
    """Write report.html, junit.xml, summary.md and summary.json again from a folder's store."""
    folder, known = folder or out, SettingsFile.at(settings_path).known
    stores = [*folder.glob(FILE_NAME), *sorted(folder.glob(f"*/{FILE_NAME}"))]
    if not stores:
        raise UsageError(f"{folder} holds no campaign; 'scopefuzz run --out {folder}' makes one")
    for path in stores:
        with closing(Store(path.parent)) as store:
            for written in reporting.write_all(path.parent, store, known):
                console.print(f"Wrote {written}")
