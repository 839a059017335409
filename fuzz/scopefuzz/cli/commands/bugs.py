"""The `bugs` command, which lists the root causes of a corpus."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from scopefuzz.report import listing


def bugs(
    folder: Annotated[
        Path, typer.Argument(metavar="CORPUS", help="A folder of corpus tests.")
    ] = Path("corpus"),
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="Where to write the list. Default: standard output.",
        ),
    ] = None,
) -> None:
    """List a corpus's root causes as Markdown, from the records of its files."""
    text = listing.page(folder, output.parent if output else Path())
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        print(text, end="")
