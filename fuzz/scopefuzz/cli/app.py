"""The Typer application that joins all commands into `scopefuzz`."""

from __future__ import annotations

from typing import Annotated

import typer

from scopefuzz.cli import common
from scopefuzz.cli.commands import (
    bisect,
    bugs,
    check,
    file,
    findings,
    gen,
    mark,
    reduce,
    replay,
    report,
    run,
    selftest,
    show,
    toolchain,
    vet,
)

app = typer.Typer(
    help="A property-based fuzzer and differential tester for MLIR.\n\n"
    "Exit status: 0 nothing new, 1 a violation or a new finding, "
    "2 a wrong call or set-up or an internal error, 3 not judged, or stopped early.",
    cls=common.Group,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # Slow to import.

        print(f"scopefuzz {version('scopefuzz')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


for command in (
    run.run,
    vet.vet,
    report.report,
    findings.findings,
    show.show,
    mark.mark,
    gen.gen,
    check.check,
    reduce.reduce,
    bisect.bisect,
    file.file,
    replay.replay,
    bugs.bugs,
    selftest.selftest,
):
    app.command(cls=common.Command)(command)
app.add_typer(toolchain.app, name="toolchain")
