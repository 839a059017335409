"""Finds the lit tests and the passes that a patch concerns, from its unified diff."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from scopefuzz.errors import UsageError
from scopefuzz.sources.run_lines import run_lines
from scopefuzz.sources.text import read_text

_NEW_NAME = re.compile(r"(?m)^--- .*\n\+\+\+ (.*?)(?:\t.*)?$")
_SOURCES = (".cpp", ".cc", ".h", ".hpp", ".td", ".pdll", ".py")
_SOURCE_FOLDERS = ("lib", "include", "src")
_TEST_FOLDERS = ("test", "tests")
_OWN_NAME = re.compile(r'getArgument\(\)[^{;]*\{\s*return\s*"([\w-]+)"')
_GENERATED_BASE = re.compile(r"GEN_PASS_DEF_(\w+)|(\w+)Base<")
_DECLARATION = re.compile(r'\bdef\s+(\w+)\s*:\s*\w*Pass<\s*"([\w-]+)"')


@dataclass(slots=True)
class Concerns:
    """What a patch concerns."""

    tests: list[Path] = field(default_factory=list)
    """Files and folders of tests, those closest to the patch first."""
    passes: list[str] = field(default_factory=list)
    """The passes that its sources define."""


def concerns_of(diff: str, name: str, suite: Path | None = None) -> Concerns:
    """Return the tests that a diff touches, and those that belong to the sources that it touches.

    A source's tests are those that run a pass which it defines. If it defines none, they are in the
    folder that mirrors its own, as test/Dialect/SCF does lib/Dialect/SCF/IR. They are sought in
    `suite`, or else in the nearest folder named test or tests.
    """
    names = [_unquoted(found) for found in _NEW_NAME.findall(diff) if found != "/dev/null"]
    if diff.strip() and not re.search(r"(?m)^(diff |\+\+\+ )", diff):
        raise UsageError(f"{name} is not a unified diff, such as git diff writes")
    relevant = [found for found in names if found.endswith((".mlir", *_SOURCES))]
    paths = [_found(own, suite) for own in relevant]
    concerns = Concerns([path for path in paths if path.suffix == ".mlir"])
    for source in (path for path in paths if path.suffix != ".mlir"):
        project, folder = _project_of(source)
        passes = _passes_in(source, project)
        concerns.passes = list(dict.fromkeys([*concerns.passes, *passes]))
        if folder := suite or folder:
            concerns.tests += (
                _running(passes, folder) if passes else _mirror(source, project, folder)
            )
    concerns.tests.sort(key=lambda path: (path.is_dir(), -len(path.parts) * path.is_dir()))
    return concerns


def _unquoted(name: str) -> str:
    """Return a file's name. Git quotes an unusual one, with the escapes of a C string."""
    if not name.startswith('"'):
        return name
    return os.fsdecode(os.fsencode(name[1:-1]).decode("unicode_escape").encode("latin-1"))


def _found(name: str, suite: Path | None) -> Path:
    """Return the file that a diff names, looked for from here and from the suite upwards."""
    starts = [Path.cwd(), *([suite.absolute()] if suite else [])]
    # Git puts a folder such as b/ before each name, unless it is told not to.
    forms = (name.partition("/")[2], name)
    options = (top / form for start in starts for top in (start, *start.parents) for form in forms)
    if (path := next(filter(Path.is_file, options), None)) is None:
        raise UsageError(f"the diff names {name}, which is not here; run this in the patched tree")
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _project_of(source: Path) -> tuple[Path, Path | None]:
    """Return the nearest folder above a source that has a folder of tests, and that one."""
    for top in source.absolute().parents:
        for tests in filter(Path.is_dir, (top / name for name in _TEST_FOLDERS)):
            return top, tests
        if (top / ".git").exists():
            break
    return source.absolute().parent, None


def _passes_in(source: Path, project: Path) -> list[str]:
    text = read_text(source)
    bases = [(macro or base).upper() for macro, base in _GENERATED_BASE.findall(text)]
    declared = _declared_in(project) if bases else {}
    return [*_OWN_NAME.findall(text), *(declared[base] for base in bases if base in declared)]


@cache
def _declared_in(project: Path) -> dict[str, str]:
    """Return the name of each pass in a project's TableGen files, by its record's in capitals."""
    texts = map(_text_of, project.rglob("*.td"))
    return {record.upper(): name for text in texts for record, name in _DECLARATION.findall(text)}


def _running(passes: Sequence[str], folder: Path) -> Iterator[Path]:
    named = re.compile(rf"(?<![\w-])-{{0,2}}({'|'.join(passes)})(?![\w-])")
    for path in sorted(folder.rglob("*.mlir")) if folder.is_dir() else [folder]:
        if named.search(text := _text_of(path)) and any(map(named.search, _runs_in(text))):
            yield path


def _runs_in(text: str) -> list[str]:
    try:
        return list(run_lines(text))
    except UsageError:
        return []


def _text_of(path: Path) -> str:
    try:
        return read_text(path)
    except UsageError:
        return ""


def _mirror(source: Path, project: Path, tests: Path) -> list[Path]:
    """Return the deepest folder of tests whose path begins as the source's does, or else all."""
    parts = source.absolute().relative_to(project).parent.parts
    # Headers lie one folder deeper than sources, as in include/mlir/Dialect.
    starts = (1, 2) if parts and parts[0] in _SOURCE_FOLDERS else (0,)
    options = (parts[start:end] for start in starts for end in range(start, len(parts) + 1))
    existing = (option for option in options if tests.joinpath(*option).exists())
    return [tests.joinpath(*max(existing, key=len, default=()))]
