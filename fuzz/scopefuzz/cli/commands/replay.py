"""The `replay` command, which runs the tests of a corpus."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.cli import common
from scopefuzz.cli.common import out
from scopefuzz.findings import corpus
from scopefuzz.triage.replay import State, replay_file


def replay(
    folder: Annotated[
        Path, typer.Argument(metavar="CORPUS", help="A folder of corpus tests, or one test.")
    ] = Path("corpus"),
    target: common.TargetOption = None,
    tool_arguments: common.ToolArguments = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Say of each corpus file whether it still fails, is fixed, or has regressed."""
    files = corpus.files_in(folder)
    chosen = common.target_named(
        target, tool_arguments, translator, SettingsFile.at(None).catalogue()
    )
    states: Counter[State] = Counter()
    for path in files:
        state, message = replay_file(path, chosen)
        states[state] += 1
        out.print(
            f"{state:19} {path}"
            + (f": {message}" if state.is_news or state is State.NOT_APPLICABLE else "")
        )
    out.print(
        f"On {chosen.name}: " + ", ".join(f"{count} {state}" for state, count in states.items())
    )
    raise typer.Exit(int(any(state.is_news for state in states)))
