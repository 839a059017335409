"""The `show` command, which prints one finding."""

from __future__ import annotations

import json

from scopecheck.symptoms import wording
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.cli import common, subjects
from scopefuzz.cli.common import out
from scopefuzz.cli.folders import (
    FolderOption,
    IdArgument,
    JsonOption,
    bugs_under,
    entry_of,
)
from scopefuzz.errors import UsageError
from scopefuzz.report import summary
from scopefuzz.report.results import printable, title


def show(
    id: IdArgument,
    folder: FolderOption = subjects.DEFAULT_STORE,
    as_json: JsonOption = False,
    settings_path: common.SettingsOption = None,
) -> None:
    """Print all that is known of a finding."""
    bugs = bugs_under(folder, SettingsFile.at(settings_path).known)
    own, bug = next(((own, bug) for own, bug in bugs if id in bug.ids), (folder, None))
    if bug is None:
        raise UsageError(f"there is no finding '{id}' under {folder}")
    first = bug.finding
    record = next(record for record in (first, *bug.variants) if id in record.ids)
    if as_json:
        print(json.dumps({**entry_of(own, bug), "text": first.reproducer}, indent=2))
        return
    facts = {
        "cause": bug.cause,
        "state": f"{bug.state} {bug.mark.reference if bug.mark else ''}".strip(),
        "note": bug.mark.note if bug.mark else "",
        "status": f"{first.status}, with {first.hits} hits in the last campaign",
        "regression": record.regression,
        "on this toolchain": record.note,
        "known from": first.known_as,
        "upstream": " ".join(filter(None, (first.upstream, first.link))),
        "on main": record.on_main and f"it {record.on_main}",
        "failure": f"{record.oracle}: {record.message}",
        "fails in": f"{record.rate:.0%} of runs" if record.rate < 1 else "",
        "target": record.target,
        "command": record.command,
    }
    lines = [f"{first.id}: {title(first)}"]
    lines += [] if id == first.id else [f"{id} is a variant of it, and is the one shown here."]
    lines += [f"  {name}: {value}" for name, value in facts.items() if value]
    for path, kept in zip(summary.input_paths(record), record.inputs, strict=True):
        lines.append(f"  fails on {kept.place}, kept as {own / path}")
    for variant in bug.variants:
        mark = bug.duplicates.get(variant.id)
        how = f" (marked a duplicate{': ' + mark.note if mark.note else ''})" if mark else ""
        lines.append(
            f"  variant {variant.id}, {variant.ops} ops{how}: {wording(variant.signature.text)}"
        )
    lines += ["", f"// {own / summary.reproducer_path(record)}", record.reproducer.rstrip()]
    lines += ["", fortran.rstrip()] if (fortran := record.exhibit.get("fortran")) else []
    out.print(printable("\n".join(lines)))
