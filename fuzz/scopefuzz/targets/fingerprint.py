"""Finds what a toolchain consists of, so that a campaign can tell when it has changed.

Each tool is run once while glibc's loader and Python list what they load. That shows the programs
behind a wrapper script, their libraries and their plugins. A script is also read, for the files and
environment variables that it names.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from scopecheck import process

_TRACING = {"LD_DEBUG": "files", "PYTHONVERBOSE": "1"}
_LOADED = re.compile(r"(?m)(?:calling init:|initialize program:|^# .*\.pyc matches) (.+)$")
_WORD = re.compile(r"""[^\s"'`$(){}<>|&;=:,]+""")
_QUOTED = re.compile(r""""([^"$\n]+)"|'([^'\n]+)'""")
_LIMITS = process.Limits(idle_seconds=10)

Stamps = list[tuple[str, int, int]]


@dataclass(frozen=True, slots=True)
class Fingerprint:
    text: str
    code: Sequence[Path]
    """The programs, scripts and libraries, none of which may change during a campaign."""
    stamps: Stamps

    @classmethod
    def of(cls, commands: Sequence[Sequence[str]]) -> Fingerprint:
        """Return the fingerprint of some tools. Each command must end when its input is empty."""
        code, versions = set[Path](), []
        for command in commands:
            said = process.run(command, "", _LIMITS, _TRACING).stderr
            versions.append(process.run([command[0], "--version"], "", _LIMITS).stdout)
            names = (command[0], *_LOADED.findall(said))
            code.update(Path(shutil.which(name) or name) for name in names)
        values = [word.partition("=")[2] or word for command in commands for word in command[1:]]
        named = {Path(value) for value in values}
        variables: dict[str, str] = {}
        scripts = [Path(command[0]).resolve() for command in commands]
        for script in scripts:
            words = _words_in(script)
            variables |= {word: os.environ[word] for word in words if word in os.environ}
            files = {path for word in words for path in _files_named(word, script.parent)}
            programs = {path for path in files if os.access(path, os.X_OK)}
            scripts += programs.difference(scripts)
            code, named = code | programs, named | files
        files_in_order = sorted(code)
        stamps = _stamps(files_in_order)
        facts = (stamps, _stamps(sorted(named)), commands, versions, sorted(variables.items()))
        return cls(sha256(repr(facts).encode()).hexdigest()[:16], files_in_order, stamps)

    @property
    def has_changed(self) -> bool:
        return _stamps(self.code) != self.stamps


def _words_in(program: Path) -> set[str]:
    """Return the words and the quoted strings of a script, or none if the program is compiled."""
    with program.open("rb") as file:
        text = os.fsdecode(file.read()) if file.read(2) == b"#!" else ""
    return {*_WORD.findall(text), *("".join(quoted) for quoted in _QUOTED.findall(text))}


def _files_named(word: str, folder: Path) -> list[Path]:
    """Return the files that a word of a script in `folder` may stand for, as in $HERE/bin/tool."""
    options = [word, f"{folder}/{word}", shutil.which(word), os.environ.get(word)]
    paths = (os.path.expanduser(option) for option in options if option)
    return [Path(path).resolve() for path in paths if os.path.isabs(path) and os.path.isfile(path)]


def _stamps(files: Iterable[Path]) -> Stamps:
    """Return the path, size and time of those of the files that exist."""
    found = [(str(path), path.stat()) for path in files if os.path.isfile(path)]
    return [(name, stat.st_size, stat.st_mtime_ns) for name, stat in found]
