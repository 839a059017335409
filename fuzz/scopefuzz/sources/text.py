"""Reading users' files."""

from __future__ import annotations

import re
from pathlib import Path

from scopecheck.ir.reader import MAX_CHARACTERS
from scopefuzz.errors import UsageError

_SPLIT = re.compile(r"^[ \t]*// -----[ \t]*$", re.MULTILINE)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_CHARACTERS:
            raise UsageError(f"{path} is larger than {MAX_CHARACTERS >> 20} MiB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text (at byte {error.start})") from error


def chunks(text: str) -> list[str]:
    """The programs between `// -----` lines, padded so that line numbers are the file's."""
    found, line = [], 0
    for chunk in _SPLIT.split(text):
        if re.search(r"(?m)^\s*(?!//)\S", chunk):
            found.append("\n" * line + chunk)
        line += chunk.count("\n")
    return found


def programs_in(path: Path) -> list[str]:
    programs = chunks(read_text(path))
    if not programs:
        raise UsageError(f"{path} holds no IR")
    return programs
