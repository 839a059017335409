"""Writes the files of a campaign that scripts read: summary.json and the reproducers."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

from scopecheck.fortran import listing
from scopecheck.fortran.listing import Source
from scopecheck.ir import read_module
from scopefuzz.catalogue.steps import spell
from scopefuzz.errors import Incident, UsageError
from scopefuzz.findings.bugs import Bug
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.serial import Json, to_json
from scopefuzz.targets import Target
from scopefuzz.targets.opt import portable

FORMAT = 1


def reproducer_path(finding: Finding) -> Path:
    """Return the path of a finding's reproducer, relative to the campaign's folder."""
    return Path("findings", finding.id + _as_file(finding.generic).suffix)


def _as_file(text: str) -> Source:
    """Return a stored program as a user would save it: a listing as Fortran."""
    return listing.source_of(read_module(text)) if listing.is_in(text) else Source(text, ".mlir")


def _commented(words: str, path: Path) -> str:
    mark = "//" if path.suffix == ".mlir" else "!"
    return "".join(f"{mark} {line}\n" for line in words.splitlines())


def replace_file(path: Path, text: str) -> None:
    """Write a file atomically, so that a reader sees the old text or the new, and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    try:
        partial.write_text(text, encoding="utf-8", errors="surrogateescape")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def command_for(finding: Finding, target: Target, folder: Path) -> str:
    path = str(folder.absolute() / reproducer_path(finding))
    target = target.lenient if portable(finding.tool_arguments) else target
    flags = "".join(f" {shlex.quote(f'--flang-arg={f}')}" for f in _as_file(finding.generic).flags)
    try:
        return (
            target.command(finding.pipeline, path, poison_heap=finding.needs_poisoned_heap) + flags
        )
    except UsageError:  # This target lacks the pass.
        return finding.command


def write_reproducer(folder: Path, finding: Finding) -> None:
    header = (
        f"{finding.signature.kind} in {spell(finding.pipeline)}, by the {finding.oracle} oracle:"
    )
    header += f"\n(with {shlex.join(finding.tool_arguments)})" if finding.tool_arguments else ""
    comments = _commented(f"{header}\n{finding.message}", reproducer_path(finding))
    # The message counts the lines of Fortran from the top of the file.
    parts = (finding.reproducer, comments) if finding.is_fortran else (comments, finding.reproducer)
    replace_file(folder / reproducer_path(finding), "".join(parts))
    for path, kept in zip(input_paths(finding), finding.inputs, strict=True):
        comment = " ".join(f"The input of {finding.pipeline[-1]}, from {kept.place}".splitlines())
        replace_file(folder / path, _commented(comment, path) + _as_file(kept.text).text)
    if fortran := finding.exhibit.get("fortran"):
        replace_file(folder / reproducer_path(finding).with_suffix(".f90"), fortran)


def input_paths(finding: Finding) -> list[Path]:
    """Return the paths of the unreduced programs that a finding keeps, within the folder."""
    suffixes = (_as_file(kept.text).suffix for kept in finding.inputs)
    return [Path("inputs", f"{finding.id}-{n}{suffix}") for n, suffix in enumerate(suffixes, 1)]


def write_incident(folder: Path, name: str, incident: Incident) -> str:
    """Write an internal error's traceback and program to a file.

    Return its path within `folder`.
    """
    step = f" in the step {incident.step}" if incident.step else ""
    lines = f"An internal error of scopefuzz{step}:\n{incident.traceback}".splitlines()
    path = Path("internal-errors", f"{name}.mlir")
    replace_file(folder / path, "".join(f"// {line}\n" for line in lines) + incident.program)
    return str(path)


def entry(finding: Finding) -> Json:
    return {
        "id": finding.id,
        "oracle": finding.oracle,
        "kind": finding.signature.kind,
        "pass": finding.signature.pass_name,
        "pipeline": spell(finding.pipeline),
        "message": finding.message,
        "status": finding.status,
        "hits": finding.hits,
        "first_seen_s": round(finding.first_seen_s, 1),
        "ops": finding.ops,
        "reproducer": str(reproducer_path(finding)),
        "command": finding.command,
        "failure_rate": round(finding.rate, 2),
        "reduction_s": finding.reduction_s,
        "shape": sorted(finding.shape),
        "origin": finding.origin,
        "known_as": finding.known_as,
        "link": finding.link,
        "note": finding.note,
        "upstream": finding.upstream,
        "on_main": finding.on_main,
        "passed_on": to_json(finding.passed_on),
        "failed_on": to_json(finding.failed_on),
        "inputs": [
            {"origin": kept.origin, "program": str(path)}
            for path, kept in zip(input_paths(finding), finding.inputs, strict=True)
        ],
        "pattern": finding.cause.pattern if finding.cause else "",
    }


def bug_entry(bug: Bug) -> Json:
    return {
        **entry(bug.finding),
        "cause": bug.cause,
        "state": bug.state,
        "mark": bug.mark and {"reference": bug.mark.reference, "note": bug.mark.note},
        "aliases": bug.ids[1:],
        "variants": list(map(entry, bug.variants)),
    }


def statuses(bugs: Sequence[Bug]) -> Json:
    return {status: sum(b.finding.status is status for b in bugs) for status in FindingStatus}


def whole(stored: Json, bugs: Sequence[Bug]) -> Json:
    findings = list(map(bug_entry, bugs))
    return {"format": FORMAT, **stored, "statuses": statuses(bugs), "findings": findings}
