"""Targets, the compilers under test. Each runs a step of a pipeline on programs."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from scopefuzz.catalogue.catalogue import BUILT_IN, Catalogue
from scopefuzz.errors import UsageError
from scopefuzz.targets import toolchains
from scopefuzz.targets.fortran.fir import FirTarget
from scopefuzz.targets.target import Target
from scopefuzz.targets.tool import ToolTarget

__all__ = ["Target", "open_target"]


def open_target(
    name: str | None,
    tool_arguments: Sequence[str] = (),
    say: Callable[[str], object] = lambda _: None,
    translator: Path | None = None,
    catalogue: Catalogue = BUILT_IN,
) -> Target:
    """Return the target that `--target` names.

    With no name, that is the newest installed MLIR, or the reference passes if there is none.
    """
    if name is None:
        name = next((toolchain.name for toolchain in reversed(toolchains.installed())), None)
    if name is None:
        say(
            "No MLIR found, so this uses the reference passes."
            " For real ones: scopefuzz toolchain install 21"
        )
    if name is None or name.partition("+")[0] == "reference":
        from scopefuzz.targets.reference import ReferenceTarget  # Importing networkx takes a while.

        return ReferenceTarget(name or "reference", catalogue)
    toolchain: toolchains.Toolchain | None
    if release := toolchains.RELEASE_NAME.fullmatch(name):
        toolchain = toolchains.find(int(release[1])) or toolchains.install(int(release[1]), say)
    elif name == toolchains.MAIN:
        if (toolchain := toolchains.main()) is None:
            raise UsageError(
                "LLVM's main is fetched only when asked: scopefuzz toolchain install main"
            )
    elif (toolchain := toolchains.at(Path(name))) is None:
        raise UsageError(
            f"no target '{name}': give reference, mlir-N, mlir-main, an LLVM folder that has"
            " bin/mlir-opt, a program like mlir-opt, or a library with MLIR's C API"
        )
    if translator:
        if (found := shutil.which(translator)) is None:
            raise UsageError(f"the translator {translator} is not a program")
        toolchain = replace(toolchain, translator=Path(found).absolute())
    kind = FirTarget if "fir-opt" in toolchain.opt.name else ToolTarget
    return kind(toolchain, tool_arguments, catalogue)


_opened = cache(open_target)


def shared_target(name: str | os.PathLike[str] | None) -> Target:
    """Return the named target, opening it only once per process, since probing a tool is slow."""
    return _opened(None if name is None else os.fspath(name))
