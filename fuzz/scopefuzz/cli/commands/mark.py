"""The `mark` command, which records what has become of a finding."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scopefuzz import report
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.cli import common, subjects
from scopefuzz.cli.common import out
from scopefuzz.cli.folders import (
    FolderOption,
    IdArgument,
    campaign_folders,
)
from scopefuzz.errors import UsageError
from scopefuzz.findings.bugs import bug_with, bugs_of
from scopefuzz.findings.marks import KnownBug, Mark, State
from scopefuzz.findings.store import Store
from scopefuzz.report.results import is_web_link


class _Word(StrEnum):
    REPORTED = "reported"
    IGNORED = "ignored"
    DUPLICATE = "duplicate-of"
    OPEN = "open"


def mark(
    id: IdArgument,
    word: Annotated[
        _Word,
        typer.Argument(
            metavar="MARK", help="One of: reported URL, ignored, duplicate-of ID, open."
        ),
    ],
    reference: Annotated[
        str,
        typer.Argument(
            metavar="URL|ID", help="The address of the report, or the id of the other finding."
        ),
    ] = "",
    note: Annotated[str, typer.Option(metavar="TEXT", help="Why, for whoever looks next.")] = "",
    folder: FolderOption = subjects.DEFAULT_STORE,
    settings_path: common.SettingsOption = None,
) -> None:
    """Record what became of a finding, such as that it was reported. 'open' removes the mark."""
    if word is _Word.REPORTED and not is_web_link(reference):
        raise UsageError("'reported' takes the report's address, which starts with https://")
    if word is _Word.DUPLICATE and not reference:
        raise UsageError("'duplicate-of' takes the id of the other finding")
    if word in (_Word.IGNORED, _Word.OPEN) and reference:
        raise UsageError(f"'{word}' takes nothing after it; a note goes in --note")
    new = Mark(State[word.name], reference, note)
    for own in set_mark(id, new, folder, SettingsFile.at(settings_path).known):
        out.print(f"Marked {id} {word} {reference}".rstrip() + f" in {own}")


def set_mark(
    id: str, new: Mark, folder: Path, known: Sequence[KnownBug], *, replaces: bool = True
) -> list[Path]:
    """Mark a finding in every campaign folder under `folder` that has it, and return those folders.

    Their reports are written again. Unless `replaces` is set, a finding that has a mark keeps it.
    """
    done, wanted = [], {id, new.reference} if new.state is State.DUPLICATE else {id}
    seen: set[str] = set()
    for own in campaign_folders(folder):
        with closing(Store(own)) as store:
            ids = wanted & {one for record in store.findings() for one in record.ids}
            seen |= ids
            if ids == wanted:
                stamped = replace(new, campaign=store.campaigns()[-1].number)
                store.set_marks(_changes(store, id, stamped, replaces=replaces))
                report.write_all(own, store, known)
                done.append(own)
    if missing := sorted(wanted - seen):
        raise UsageError(f"there is no finding '{missing[0]}' under {folder}")
    if not done:
        raise UsageError(f"{id} and {new.reference} are in the folders of different campaigns")
    return done


def _changes(store: Store, id: str, new: Mark, *, replaces: bool) -> dict[str, Mark | None]:
    """Return the changes to the stored marks that give the finding `id` the mark `new`.

    The result maps finding ids to marks, where None removes one. A bug has only one mark, but a
    mark that declares one of its findings a duplicate stays until it is undone.
    """
    records, marks = store.findings(), store.marks()
    is_duplicate = id in marks and marks[id].state is State.DUPLICATE
    if is_duplicate and new.state in (State.OPEN, State.DUPLICATE):
        del marks[id]
    bug = bug_with(id, bugs_of(records, marks))
    assert bug is not None
    if new.state is State.DUPLICATE:
        if new.reference in bug.ids:
            raise UsageError(f"{id} and {new.reference} are one finding already")
        return {id: new}
    if is_duplicate and new.state is State.OPEN:
        return {id: None}
    if not replaces and bug.mark and bug.state is not State.OPEN:
        return {}
    free = [one for one in bug.ids if one not in marks or marks[one].state is not State.DUPLICATE]
    return {**dict.fromkeys(free), (id if id in free or not free else free[0]): new}
