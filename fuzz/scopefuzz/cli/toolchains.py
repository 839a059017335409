"""`toolchain list` and `toolchain install`."""

from __future__ import annotations

from typing import Annotated

import typer

from scopefuzz.cli.common import out, say
from scopefuzz.errors import UsageError
from scopefuzz.targets import toolchains

app = typer.Typer(help="See or fetch releases of MLIR.", no_args_is_help=True)


@app.command("list")
def list_installed() -> None:
    """Show the releases on this machine."""
    found = toolchains.installed()
    for toolchain in found:
        out.print(f"{toolchain.name:8} {toolchains.version_of(toolchain.opt):10} {toolchain.opt}")
    if not found:
        out.print("No MLIR found. To get one: scopefuzz toolchain install 21")


@app.command()
def install(release: Annotated[str, typer.Argument(help="Such as 21.")]) -> None:
    """Fetch a release from conda-forge into your cache, unless it is here. It needs no root."""
    number = release.removeprefix("mlir-")
    if not number.isdecimal():
        raise UsageError(f"'{release}' is not a release; give a number such as 21")
    toolchain = toolchains.find(int(number)) or toolchains.install(int(number), say)
    out.print(f"{toolchain.name} is at {toolchain.opt}")
