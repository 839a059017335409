"""Moves preloaded libraries of schedules into the program, so that a case is a single file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from scopecheck.dialects.transform import PRELOADER, with_library
from scopecheck.ir import Module
from scopecheck.ir.editing import without_aliases
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.errors import UsageError
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target

_PATHS = re.compile(r"""transform-library-paths=("[^"]*"|'[^']*'|\{[^{}]*\}|[^\s}]*)""")


def without_preloading(
    pipeline: Pipeline, folder: Path = Path()
) -> tuple[Pipeline, tuple[Path, ...]]:
    """Return the pipeline without its steps that preload libraries, and the paths of those.

    lit's `%p` and `%S` stand for `folder`.
    """
    preloaders = [step for step in pipeline if step.name == PRELOADER]
    listed = (found.strip("\"'{}") for step in preloaders for found in _PATHS.findall(step.text))
    names = (name.strip() for text in listed for name in text.split(","))
    paths = [folder / n[3:] if n.startswith(("%p/", "%S/")) else Path(n) for n in names if n]
    if not (rest := tuple(step for step in pipeline if step not in preloaders)):
        raise UsageError(f"{PRELOADER} does nothing without a pass after it")
    return rest, tuple(paths)


def with_libraries(module: Module, paths: Sequence[Path], target: Target) -> Module:
    """Return the module with the schedules of these files, and of the files in these folders."""
    for path in paths:
        for file in sorted(path.rglob("*.mlir")) if path.is_dir() else [path]:
            module = with_library(module, without_aliases(target.read(read_text(file), str(file))))
    return module
