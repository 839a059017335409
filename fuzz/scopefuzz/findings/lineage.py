"""Decides whether a target is a later build of the tool on which a finding was made."""

from __future__ import annotations

import math
from pathlib import Path

from scopefuzz.findings.finding import Finding
from scopefuzz.targets import Target
from scopefuzz.targets.toolchains import RELEASE_NAME


def _tool_of(name: str) -> str:
    """Return the tool that a target name is a build of. All builds of mlir-opt give "mlir-opt"."""
    path = Path(name)
    if (
        RELEASE_NAME.fullmatch(name)
        or path.name.startswith("mlir-opt")
        or (path.is_absolute() and path.is_dir())
    ):
        return "mlir-opt"
    return path.name if path.is_absolute() else name.partition("+")[0]


def is_same_tool(finding: Finding, target: Target) -> bool:
    return finding.target == target.name or _tool_of(finding.target) == _tool_of(target.name)


def can_have_fixed(finding: Finding, target: Target) -> bool:
    """Whether the finding counts as fixed if its reproducer no longer fails on `target`.

    It does not on another tool or an older release, which may never have had the bug.
    """
    is_older = (target.release or math.inf) < (finding.release or 0)
    return is_same_tool(finding, target) and not is_older
