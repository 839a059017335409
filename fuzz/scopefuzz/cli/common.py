"""Options and output that several commands share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import Profile
from scopefuzz.targets import Target, open_target, toolchains
from scopefuzz.targets.opt import portable

# IR and diagnostics are full of brackets, which must not be taken for markup.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

TargetOption = Annotated[
    str | None,
    typer.Option(
        "--target",
        metavar="T",
        help="reference, reference+FAULT, mlir-N, mlir-main, an LLVM folder, a program like"
        " mlir-opt, or a library with MLIR's C API. By default the newest MLIR on this machine.",
    ),
]
BaselineOption = Annotated[
    str | None, typer.Option(metavar="T", help="Report only failures that this target lacks.")
]
PipelineOption = Annotated[
    str | None,
    typer.Option(
        metavar="STEPS", help="Passes with commas between; a last 'translate' goes to LLVM IR."
    ),
]
ProfileOption = Annotated[
    str, typer.Option(metavar="P", help=f"Some of {','.join(Profile)}, or all.")
]
ToolArguments = Annotated[
    list[str] | None,
    typer.Option("--tool-arg", metavar="FLAG", help="A flag for the tool. May repeat."),
]
TranslatorOption = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="A program like mlir-translate. Default: beside the tool."),
]
SettingsOption = Annotated[
    Path | None,
    typer.Option(
        "--settings",
        metavar="FILE",
        help="The settings file. Default: scopefuzz.toml, if it is here.",
    ),
]
WithoutOption = Annotated[
    list[str] | None, typer.Option(metavar="FEATURE", help="A feature to leave out. May repeat.")
]
WithOption = Annotated[
    list[str] | None,
    typer.Option(
        "--with",
        metavar="FEATURE",
        help="Put a feature or a plugin's op in every program that can have it. May repeat.",
    ),
]


def say(message: str) -> None:
    err.print(message)


def target_named(
    name: str | None, arguments: Sequence[str] | None, translator: Path | None = None
) -> Target:
    return open_target(name, arguments or (), say, translator)


def main_beside(target: Target) -> Target | None:
    """LLVM's main if it has been fetched, for the failures of a release."""
    is_release = toolchains.RELEASE_NAME.fullmatch(target.name) and toolchains.main()
    return open_target(toolchains.MAIN, portable(target.arguments)) if is_release else None


def seconds_in(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh]?)", text.strip())
    if match is None or float(match[1]) == 0:
        raise UsageError(f"'{text}' is not a length of time; write it like 90s, 10m or 8h")
    return float(match[1]) * {"": 1, "s": 1, "m": 60, "h": 3600}[match[2]]
