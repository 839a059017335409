"""What a campaign leaves in its folder for people and scripts: summary.json and reproducers."""

from __future__ import annotations

import json
import shlex
from pathlib import Path
from typing import Any

from scopefuzz.findings.finding import Finding
from scopefuzz.targets import Target

FORMAT = 1


def reproducer_path(finding: Finding) -> Path:
    """Relative to the folder."""
    return Path("findings", f"{finding.id}.mlir")


def _replace(path: Path, text: str) -> None:
    """A reader sees the old file or the new, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def command_for(finding: Finding, target: Target, folder: Path) -> str:
    path = str(folder / reproducer_path(finding))
    return target.command(finding.pipeline, path, poison_heap=finding.needs_poisoned_heap)


def write_reproducer(folder: Path, finding: Finding) -> None:
    header = [
        f"{finding.symptom.kind} in {','.join(finding.pipeline)}, by the {finding.oracle} oracle:"
    ]
    header += [f"(with {shlex.join(finding.tool_arguments)})"] if finding.tool_arguments else []
    comments = "".join(f"// {line}\n" for line in header + finding.message.splitlines())
    _replace(folder / reproducer_path(finding), comments + finding.reproducer)


def entry(finding: Finding, target: Target, folder: Path) -> dict[str, Any]:
    return {
        "id": finding.id,
        "oracle": finding.oracle,
        "kind": finding.symptom.kind,
        "pass": finding.symptom.pass_name,
        "pipeline": ",".join(finding.pipeline),
        "message": finding.message,
        "status": finding.status,
        "hits": finding.hits,
        "first_seen_s": round(finding.first_seen_s, 1),
        "ops": finding.ops,
        "reproducer": str(reproducer_path(finding)),
        "command": command_for(finding, target, folder.absolute()),
        "failure_rate": round(finding.rate, 2),
        "reduction_s": finding.reduction_s,
        "shape": sorted(finding.shape),
        "origin": finding.origin,
    }


def write(folder: Path, summary: dict[str, Any]) -> None:
    _replace(folder / "summary.json", json.dumps({"format": FORMAT, **summary}, indent=2) + "\n")
