"""Decides whether a target is a later build of the tool that failed or passed a program."""

from __future__ import annotations

import math
from pathlib import Path

from scopefuzz.findings.finding import Build, Finding
from scopefuzz.targets import Target
from scopefuzz.targets.target import release_of
from scopefuzz.targets.toolchains import MAIN, RELEASE_NAME


def _tool_of(name: str) -> str:
    """Return the tool that a target name is a build of. All builds of mlir-opt give "mlir-opt"."""
    path = Path(name)
    if (
        name == MAIN
        or RELEASE_NAME.fullmatch(name)
        or path.name.startswith("mlir-opt")
        or (path.is_absolute() and path.is_dir())
    ):
        return "mlir-opt"
    return path.name if path.is_absolute() else name.partition("+")[0]


def _follows(target: Target, name: str, release: int | None) -> bool:
    is_older = (target.release or math.inf) < (release or 0)
    return _tool_of(name) == _tool_of(target.name) and not is_older


def is_same_tool(finding: Finding, target: Target) -> bool:
    return _tool_of(finding.target) == _tool_of(target.name)


def can_have_fixed(finding: Finding, target: Target) -> bool:
    """Whether the finding counts as fixed if its reproducer no longer fails on `target`.

    It does not on another tool or an older release, which may never have had the bug.
    """
    return _follows(target, finding.target, finding.release)


def can_have_regressed(passed_on: Build, target: Target) -> bool:
    """Whether a program that a build passed counts as a regression if it fails on `target`.

    It does not on another tool or an older release, which may always have had the bug.
    """
    return _follows(target, passed_on.name, release_of(passed_on.version))
