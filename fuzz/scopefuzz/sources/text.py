"""Reads users' files, and splits them into programs."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from scopecheck.ir.reading.reader import MAX_CHARACTERS
from scopecheck.ir.syntax import is_bytecode
from scopefuzz.errors import UsageError

T = TypeVar("T")
SPLIT_MARKER = "// -----"
STANDARD_INPUT = Path("-")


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


class Chunk(NamedTuple):
    """One program of a file, and the line of the file at which its text begins."""

    text: str
    line: int = 1

    @property
    def in_place(self) -> str:
        """The text with enough newlines before it for errors to give the file's line numbers."""
        return "\n" * (self.line - 1) + self.text

    def read(self, reader: Callable[[str, str], T], source: str) -> T:
        """Return what a reader such as `Target.read` makes of the text from the file `source`."""
        if self.line > 1:
            with suppress(UsageError):
                return reader(self.text, source)
        return reader(self.in_place, source)


def chunks(text: str, marker: str = SPLIT_MARKER, *, is_asked_for: bool = False) -> list[Chunk]:
    """Split `text` into programs at lines that hold `marker`, dropping any with only comments.

    A comment may follow the marker. If splitting `is_asked_for`, so may any text but more dashes.
    """
    if is_bytecode(text):
        return [Chunk(text)]
    found, line = [], 1
    rest = r"(?![-0]).*" if is_asked_for else r"[ \t]*(?://.*)?"
    for chunk in re.split(rf"(?m)^[ \t]*{re.escape(marker)}{rest}$", text) if marker else [text]:
        if re.search(r"(?m)^[^\S\n]*(?!//)\S", chunk):
            body = chunk.lstrip("\n")
            found.append(Chunk(body, line + len(chunk) - len(body)))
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


def programs_in(path: Path) -> list[Chunk]:
    """Return the programs in a file of MLIR."""
    programs = chunks(read_text(path))
    if not programs:
        raise UsageError(f"{path} holds no IR")
    return programs
