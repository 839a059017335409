"""The commands, put together."""

from __future__ import annotations

from typing import Annotated

import typer

from scopefuzz.cli import campaigns, files, morning, programs, regressions, toolchains
from scopefuzz.cli.commands import selftest

app = typer.Typer(
    help="A property-based fuzzer and differential tester for MLIR.\n\n"
    "Exit status: 0 nothing new, 1 a violation or a new finding, 2 a wrong call or set-up,"
    " 3 not fully judged (with --strict).",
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
    campaigns.run,
    campaigns.report,
    morning.findings,
    morning.show,
    morning.mark,
    programs.gen,
    files.check,
    files.reduce,
    regressions.bisect,
    regressions.file,
    regressions.replay,
    regressions.bugs,
    selftest.selftest,
):
    app.command()(command)
app.add_typer(toolchains.app, name="toolchain")
