"""Writes a corpus as a Markdown table, with one row for each root cause."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from scopecheck.evidence import Kind
from scopefuzz.errors import UsageError
from scopefuzz.findings.corpus import OnMain, Record, files_in, has_record
from scopefuzz.findings.markup import plain
from scopefuzz.sources.text import read_text

_PREFACE = "README.md"
_ON_MAIN = {OnMain.FAILS: "has it", OnMain.FIXED: "fixed", OnMain.UNTRIED: "unknown"}
_OF_LIMITS = "These failures are known or documented limits of their passes, and are not counted."
_COLUMNS = ("Pass", "Bug", "Effect", "Releases", "Main", "Upstream")


@dataclass(frozen=True, slots=True)
class Bug:
    title: str
    records: dict[Path, Record]

    @property
    def passes(self) -> list[str]:
        return sorted({record.pipeline[-1].name for record in self.records.values()})

    @property
    def effects(self) -> list[str]:
        return sorted({record.effect or record.kind for record in self.records.values()})

    @property
    def limits(self) -> list[str]:
        return [record.limit for record in self.records.values() if record.limit]

    @property
    def on_main(self) -> OnMain:
        """The bug's state on LLVM's main branch. It counts as unfixed if any of its tests fails."""
        results = {record.on_main for record in self.records.values()}
        return next(result for result in _ON_MAIN if result in results)


def bugs_in(folder: Path) -> list[Bug]:
    """Return the bugs of a corpus folder, with files grouped by their title.

    A file with no title is grouped by its name, together with its executable twin NAME-run.mlir.
    """
    bugs: dict[str, Bug] = {}
    for path in files_in(folder):
        if has_record(text := read_text(path)):
            record = Record.read(text, path)
            title = record.title or path.stem.removesuffix("-run")
            key = record.title or str(path.with_name(title))
            bugs.setdefault(key, Bug(title, {})).records[path] = record
    if not bugs:
        raise UsageError(f"no file in {folder} has a record")
    return sorted(bugs.values(), key=lambda bug: (bug.passes, bug.title))


def page(folder: Path, shown_in: Path) -> str:
    """Return the Markdown page for a corpus, starting with the corpus's README if it has one.

    Links are relative to the folder `shown_in`.
    """
    listed, preface = bugs_in(folder), folder / _PREFACE
    bugs = [bug for bug in listed if not bug.limits]
    on_main = [bug for bug in bugs if bug.on_main is OnMain.FAILS]
    parts = [read_text(preface).strip() if preface.is_file() else "# Bugs"]
    parts.append(f"{_counts(bugs)}. Main has {_counts(on_main)}.")
    parts.append(_table(_COLUMNS, (_cells(bug, shown_in) for bug in bugs)))
    if limits := [[*_cells(bug, shown_in), _listed(bug.limits)] for bug in listed if bug.limits]:
        parts += ["## Known limits", _OF_LIMITS, _table((*_COLUMNS, "Limit"), limits)]
    return "\n\n".join(parts) + "\n"


def _table(columns: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *rows))


def _counts(bugs: Sequence[Bug]) -> str:
    wrong = sum(Kind.WRONG_CODE in bug.effects for bug in bugs)
    passes = len({name for bug in bugs for name in bug.passes})
    causes = f"{len(bugs)} root cause{'s' * (len(bugs) != 1)}"
    return f"{causes} in {passes} pass{'es' * (passes != 1)}, {wrong} of them wrong code"


def _listed(words: Iterable[object], between: str = ", ") -> str:
    return plain(between.join(map(str, dict.fromkeys(filter(None, words)))))


def _cells(bug: Bug, shown_in: Path) -> Iterator[str]:
    records = bug.records.values()
    first, *others = (quote(os.path.relpath(path, shown_in)) for path in bug.records)
    more = ", ".join(f"[{number}]({link})" for number, link in enumerate(others, 2))
    yield _listed(bug.passes)
    yield f"[{plain(bug.title)}]({first})" + f" ({more})" * bool(others)
    yield _listed(bug.effects)
    yield _listed(sorted(release for record in records for release in record.fails_on))
    yield _ON_MAIN[bug.on_main]
    numbers = ({"none": "None found"}.get(r.upstream, r.upstream) for r in records)
    yield _listed([*numbers, *(record.upstream_note for record in records)], "; ")
