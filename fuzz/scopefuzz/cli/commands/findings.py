"""The `findings` command, which lists the findings of earlier campaigns."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from scopecheck.evidence import Kind
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.cli import common, subjects
from scopefuzz.cli.common import out
from scopefuzz.cli.folders import (
    FolderOption,
    JsonOption,
    bugs_under,
    entry_of,
)
from scopefuzz.findings.bugs import Bug
from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.marks import State
from scopefuzz.report.results import printable

_ROW = "{id}  {state:8}  {status:9}  {kind:10}  {pass:26}  {hits:5} hits  {ops:3} ops  {cause}"


def _matches(bug: Bug, words: str) -> bool:
    records = (bug.finding, *bug.variants)
    texts = [bug.cause, bug.mark.note if bug.mark else "", bug.finding.link, *bug.ids]
    text = " ".join([*texts, *(f"{r.message} {r.reproducer}" for r in records)]).lower()
    return all(word in text for word in words.lower().split())


def findings(
    where: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="The campaign's folder, in place of --out.")
    ] = None,
    folder: FolderOption = subjects.DEFAULT_STORE,
    state: Annotated[
        list[State] | None,
        typer.Option(
            "--state",
            metavar="STATE",
            help=f"List only findings in this state: {common.one_of(State)}. May repeat.",
        ),
    ] = None,
    status: Annotated[
        list[FindingStatus] | None,
        typer.Option(
            "--status",
            metavar="STATUS",
            help=f"List only findings of this status: {common.one_of(FindingStatus)}. May repeat.",
        ),
    ] = None,
    kind: Annotated[
        list[Kind] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help=f"List only findings of this kind: {common.one_of(Kind)}. May repeat.",
        ),
    ] = None,
    passes: Annotated[
        list[str] | None,
        typer.Option("--pass", metavar="NAME", help="List only findings in this pass. May repeat."),
    ] = None,
    words: Annotated[
        str,
        typer.Option(
            "--match", metavar="WORDS", help="List only findings whose text has all these words."
        ),
    ] = "",
    as_json: JsonOption = False,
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

    every = list(bugs_under(where or folder, SettingsFile.at(settings_path).known))
    chosen = sorted((pair for pair in every if is_wanted(pair[1])), key=lambda pair: pair[1].rank())
    entries = [entry_of(own, bug) for own, bug in chosen]
    if as_json:
        print(json.dumps(entries, indent=2))
        return
    has_folders = len({own for own, _ in every}) > 1
    for entry in entries:
        row = _ROW.format_map(entry) + (f"; {entry['upstream']}" if entry["upstream"] else "")
        out.print(printable(row + (f"  [{entry['folder']}]" if has_folders else "")))
    waiting = sum(bug.state is State.OPEN for _, bug in chosen)
    out.print(f"{len(chosen)} of {len(every)} findings, {waiting} of them open")
