"""`findings`, `show` and `mark`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scopecheck.evidence import Kind
from scopefuzz import report
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.cli import common, subjects
from scopefuzz.cli.common import out
from scopefuzz.errors import UsageError
from scopefuzz.findings.bugs import Bug, bug_with, bugs_of
from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.marks import KnownBug, Mark, State
from scopefuzz.findings.store import Store
from scopefuzz.report import summary
from scopefuzz.report.results import Night, is_web_link, printable, title
from scopefuzz.serial import Json

_Id = Annotated[str, typer.Argument(metavar="ID", help="Of a finding or of one of its variants.")]
_AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with the keys of summary.json.")]
_Folder = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="The campaign's folder, or one above it.")
]
_ROW = "{id}  {state:8}  {status:9}  {kind:10}  {pass:26}  {hits:5} hits  {ops:3} ops  {cause}"


def _folders(folder: Path) -> list[Path]:
    if found := subjects.folders_under(folder):
        return found
    raise UsageError(f"{folder} holds no campaign; name another folder with --out")


def _bugs(folder: Path, known: Sequence[KnownBug]) -> Iterator[tuple[Path, Bug]]:
    for own in _folders(folder):
        with closing(Store(own)) as store:
            yield from ((own, bug) for bug in Night.bugs_in(store, known))


def _entry(folder: Path, bug: Bug) -> Json:
    return {**summary.bug_entry(bug), "folder": str(folder)}


def _matches(bug: Bug, words: str) -> bool:
    records = (bug.finding, *bug.variants)
    texts = [bug.cause, bug.mark.note if bug.mark else "", bug.finding.link, *bug.ids]
    text = " ".join([*texts, *(f"{r.message} {r.reproducer}" for r in records)]).lower()
    return all(word in text for word in words.lower().split())


def findings(
    where: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="The same as --out.")
    ] = None,
    folder: _Folder = subjects.DEFAULT_STORE,
    state: Annotated[list[State] | None, typer.Option(help="Only these. May repeat.")] = None,
    status: Annotated[
        list[FindingStatus] | None, typer.Option(help="Only these. May repeat.")
    ] = None,
    kind: Annotated[list[Kind] | None, typer.Option(help="Only these. May repeat.")] = None,
    passes: Annotated[
        list[str] | None, typer.Option("--pass", metavar="NAME", help="Only these. May repeat.")
    ] = None,
    words: Annotated[
        str, typer.Option("--match", metavar="WORDS", help="Only those whose text has them all.")
    ] = "",
    as_json: _AsJson = False,
    settings_path: common.SettingsOption = None,
) -> None:
    """List findings, the open ones first."""

    def is_wanted(bug: Bug) -> bool:
        finding, signature = bug.finding, bug.finding.signature
        states = [bug.state, *[State.DUPLICATE] * bool(bug.duplicates)]
        return (
            (not state or any(one in state for one in states))
            and (not status or finding.status in status)
            and (not kind or signature.kind in kind)
            and (not passes or signature.pass_name in passes)
            and _matches(bug, words)
        )

    every = list(_bugs(where or folder, SettingsFile.at(settings_path).known))
    chosen = sorted((pair for pair in every if is_wanted(pair[1])), key=lambda pair: pair[1].rank())
    entries = [_entry(own, bug) for own, bug in chosen]
    if as_json:
        print(json.dumps(entries, indent=2))
        return
    has_folders = len({own for own, _ in every}) > 1
    for entry in entries:
        row = _ROW.format_map(entry) + (f"; {entry['upstream']}" if entry["upstream"] else "")
        out.print(printable(row + (f"  [{entry['folder']}]" if has_folders else "")))
    waiting = sum(bug.state is State.OPEN for _, bug in chosen)
    out.print(f"{len(chosen)} of {len(every)} findings, {waiting} of them open")


def show(
    id: _Id,
    folder: _Folder = subjects.DEFAULT_STORE,
    as_json: _AsJson = False,
    settings_path: common.SettingsOption = None,
) -> None:
    """Print all that is known of a finding."""
    bugs = _bugs(folder, SettingsFile.at(settings_path).known)
    own, bug = next(((own, bug) for own, bug in bugs if id in bug.ids), (folder, None))
    if bug is None:
        raise UsageError(f"there is no finding '{id}' under {folder}")
    first = bug.finding
    record = next(record for record in (first, *bug.variants) if id in record.ids)
    if as_json:
        print(json.dumps({**_entry(own, bug), "text": first.reproducer}, indent=2))
        return
    facts = {
        "cause": bug.cause,
        "state": f"{bug.state} {bug.mark.reference if bug.mark else ''}".strip(),
        "note": bug.mark.note if bug.mark else "",
        "status": f"{first.status}, with {first.hits} hits in the last campaign",
        "on this toolchain": record.note,
        "known from": first.known_as,
        "upstream": " ".join(filter(None, (first.upstream, first.link))),
        "on main": record.on_main and f"it {record.on_main}",
        "failure": f"{record.oracle}: {record.message}",
        "fails in": f"{record.rate:.0%} of runs" if record.rate < 1 else "",
        "target": record.target,
        "command": record.command,
    }
    lines = [f"{first.id}: {title(first)}"]
    lines += [] if id == first.id else [f"{id} is a variant of it, and is the one shown here."]
    lines += [f"  {name}: {value}" for name, value in facts.items() if value]
    for variant in bug.variants:
        mark = bug.duplicates.get(variant.id)
        how = f" (marked a duplicate{': ' + mark.note if mark.note else ''})" if mark else ""
        lines.append(f"  variant {variant.id}, {variant.ops} ops{how}: {variant.signature.text}")
    lines += ["", f"// {own / summary.reproducer_path(record)}", record.reproducer.rstrip()]
    lines += ["", fortran.rstrip()] if (fortran := record.exhibit.get("fortran")) else []
    out.print(printable("\n".join(lines)))


class _Word(StrEnum):
    REPORTED = "reported"
    IGNORED = "ignored"
    DUPLICATE = "duplicate-of"
    OPEN = "open"


def mark(
    id: _Id,
    word: Annotated[
        _Word, typer.Argument(metavar="reported URL | ignored | duplicate-of ID | open")
    ],
    reference: Annotated[str, typer.Argument(metavar="", hidden=True)] = "",
    note: Annotated[str, typer.Option(metavar="TEXT", help="Why, for whoever looks next.")] = "",
    folder: _Folder = subjects.DEFAULT_STORE,
    settings_path: common.SettingsOption = None,
) -> None:
    """Say what has become of a finding. 'open' takes a mark back."""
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
    """In each campaign's folder that has the finding, whose report is then written again."""
    done, wanted = [], {id, new.reference} if new.state is State.DUPLICATE else {id}
    seen: set[str] = set()
    for own in _folders(folder):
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
    """A finding has one mark. One that makes a variant a duplicate stays until it is taken back."""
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
