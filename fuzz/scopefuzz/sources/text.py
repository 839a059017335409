"""Reads users' files, and splits them into programs."""

from __future__ import annotations

import re
import sys
from contextlib import nullcontext
from pathlib import Path

from scopecheck.ir.reading.reader import MAX_CHARACTERS
from scopefuzz.errors import UsageError
from scopefuzz.targets import Target

SPLIT_MARKER = "// -----"
FORTRAN_SUFFIXES = (".f90", ".F90")
STANDARD_INPUT = Path("-")
_BYTECODE = b"ML\xefR"


def read_text(path: Path) -> str:
    """Return a file's text without a BOM and with plain newlines. Raises UsageError if unreadable.

    Bytecode, and any bytes that are not UTF-8, are kept as surrogates and reach the tool unchanged.
    """
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            data = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_CHARACTERS:
        raise UsageError(f"{path} is larger than {MAX_CHARACTERS >> 20} MiB")
    text = data.decode("utf-8-sig", "surrogateescape")
    if is_bytecode(text):
        return text
    if "\0" in text:
        raise UsageError(f"{path} is not UTF-8 text: it has a NUL at byte {data.index(0)}")
    return re.sub(r"\r\n?", "\n", text)


def is_bytecode(text: str) -> bool:
    return text.startswith(_BYTECODE.decode(errors="surrogateescape"))


def chunks(text: str, marker: str = SPLIT_MARKER) -> list[str]:
    """Split `text` into programs at lines that hold `marker`, dropping chunks with only comments.

    Each program is padded with newlines, so that errors give the line numbers of the file.
    """
    if is_bytecode(text):
        return [text]
    found, line = [], 0
    for chunk in re.split(rf"(?m)^[ \t]*{re.escape(marker)}[ \t]*$", text) if marker else [text]:
        if re.search(r"(?m)^\s*(?!//)\S", chunk):
            found.append("\n" * line + chunk)
        line += chunk.count("\n")
    return found


def without_definition_at(text: str, line: int) -> str:
    """Return `text` with the top-level symbol around `line` blanked out, or "" if there is none.

    The other lines keep their numbers.
    """
    for match in re.finditer(r"(?m)^[a-z][\w.]* [^\n]*@.*(?:\n(?:[ \t^/)].*)?$)*\n}.*", text):
        first, count = text.count("\n", 0, match.start()) + 1, match[0].count("\n")
        if first <= line <= first + count:
            return text[: match.start()] + "\n" * count + text[match.end() :]
    return ""


def is_fortran(source: str | Path) -> bool:
    return Path(source).suffix in FORTRAN_SUFFIXES


def programs_in(path: Path, target: Target | None = None) -> list[str]:
    """Return the programs in a file as MLIR text.

    A Fortran file is compiled by `target`'s Flang.
    """
    if is_fortran(path) and target:
        return [target.from_fortran(read_text(path), str(path))]
    programs = chunks(read_text(path))
    if not programs:
        raise UsageError(f"{path} holds no IR")
    return programs
