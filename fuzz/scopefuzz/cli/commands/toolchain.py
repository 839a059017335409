"""The `toolchain` command, which lists and fetches releases of MLIR."""

from __future__ import annotations

from typing import Annotated

import typer

from scopefuzz.cli.common import Command, Group, out, say
from scopefuzz.errors import UsageError
from scopefuzz.targets import toolchains

app = typer.Typer(cls=Group, help="See or fetch releases of MLIR.", no_args_is_help=True)


@app.command("list", cls=Command)
def list_installed() -> None:
    """Show the releases on this machine."""
    found = [*toolchains.installed(), *filter(None, [toolchains.main()])]
    for toolchain in found:
        out.print(f"{toolchain.name:9} {toolchains.version_of(toolchain.opt):10} {toolchain.opt}")
    if not found:
        out.print("No MLIR found. To get one: scopefuzz toolchain install 21")


@app.command(cls=Command)
def install(
    release: Annotated[
        str, typer.Argument(metavar="RELEASE", help="A number such as 21, or main.")
    ],
) -> None:
    """Fetch a release into your cache unless it is here, or LLVM's main anew. It needs no root."""
    number = release.removeprefix("mlir-")
    if number == "main":
        toolchain = toolchains.install_main(say)
    elif number.isdecimal():
        toolchain = toolchains.find(int(number)) or toolchains.install(int(number), say)
    else:
        raise UsageError(f"'{release}' is not a release; give a number such as 21, or main")
    out.print(f"{toolchain.name} is at {toolchain.opt}")
