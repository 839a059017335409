"""Keeps the files that a user names by relative paths within reach of a tool's scratch folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from scopecheck import scratch

_OPTION_VALUE = re.compile(r"""[^\s=,{}"']+""")


def from_anywhere(flag: str) -> str:
    """Return a tool's flag with an absolute path for any file that it names, such as a plugin."""
    name, equals, value = flag.rpartition("=")
    return name + equals + os.path.abspath(value) if os.path.exists(value) else flag


def lend_files_named_in(flags: Iterable[str]) -> None:
    """Copy the files that a pass's options name into the scratch folder, for it to read."""
    options = " ".join(flag.partition("{")[2] for flag in flags)
    for path in map(Path, _OPTION_VALUE.findall(options)):
        if not path.is_absolute() and ".." not in path.parts and os.path.isfile(path):
            scratch.lend(path)
