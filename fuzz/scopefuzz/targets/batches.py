"""Many programs in one input for mlir-opt, and which of them each part of its answer is about.

Programs are nested modules, which costs next to nothing, but one failure loses the output of all
that share the outer module. A split file loses nothing, but costs as much for each chunk as for
a program. So a batch is a split file whose chunks are groups of programs.

A pass that prints a marker runs first on each nested module. So the markers say whose each
diagnostic is, and who was running when the tool died.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate

from scopecheck.dialects.builtin import MODULE
from scopecheck.ir import Module, ParseError, read_module

MARKER_PASS = "print-op-stats"
MARKER = re.compile(r"Operations encountered:\n-+\n((?: +\S+ +, \d+\n)*)")
SPLIT = "// -----\n"

_EMPTY = f'"{MODULE}"() ({{ ^bb0: }}) : () -> ()\n'
# Each group starts and ends with a module that no program looks like. So a failure in printing,
# or in reading the next group, is not pinned on the last program.
_FIRST, _LAST = (f'"{MODULE}"() ({{\n{_EMPTY * n}}}) : () -> ()\n' for n in (3, 4))
_BOOKEND = re.compile(rf" *{re.escape(MODULE)} +, ([45])\n")
_GROUP = re.compile(rf'^"{re.escape(MODULE)}"\(\) <?\{{sym_name = "(\d+)"\}}', re.MULTILINE)
_PROGRAM = re.compile(rf'\n(?=  "{re.escape(MODULE)}"\()')
_END = "\n}) : () -> ()\n"
_PLACE = re.compile(r"(?m)^(?:within split at \S+?:(\d+) offset )?\S*?:(\d+):\d+: error")


@dataclass(slots=True)
class Answer:
    """What the tool made of one group."""

    outputs: list[Module] | None = None
    said: list[str] = field(default_factory=list)
    """The diagnostics of each program that was begun."""
    rejection: str = ""
    begun: bool = False
    ended: bool = False


def chunk(number: int, preamble: str, programs: Sequence[str]) -> str:
    head = f'{preamble}"{MODULE}"() <{{sym_name = "{number}"}}> ({{\n'
    return "".join([head, _FIRST, *programs, _LAST, _END[1:]])


def chunks_with_errors(diagnostics: str, chunks: Sequence[str]) -> set[int]:
    """Most releases count lines from the start of a split file's chunk, and say where that is."""
    return _located(diagnostics, _first_lines(chunks))


def _first_lines(chunks: Sequence[str]) -> list[int]:
    return list(accumulate((text.count("\n") + 1 for text in chunks), initial=1))


def _located(diagnostics: str, first_lines: list[int]) -> set[int]:
    lines = (int(line) + int(start or 1) - 1 for start, line in _PLACE.findall(diagnostics))
    return {min(bisect_right(first_lines, line), len(first_lines) - 1) - 1 for line in lines}


def answers(chunks: Sequence[str], stdout: str, stderr: str) -> list[Answer]:
    found = [Answer() for _ in chunks]
    _read_diagnostics(found, _first_lines(chunks), stderr)
    for text in stdout.split(_END)[:-1]:
        if (name := _GROUP.search(text)) and int(name[1]) < len(found):
            with suppress(ParseError):
                programs = _PROGRAM.split(text)[2:-1]
                preamble = read_module(text[: name.start()]).preamble
                found[int(name[1])].outputs = [_read(one + "\n", preamble) for one in programs]
    return found


def _read(text: str, preamble: str) -> Module:
    """The next step gets the text as it is."""
    return Module(read_module(text).op, preamble, text)


def _read_diagnostics(found: list[Answer], first_lines: list[int], stderr: str) -> None:
    preface, *rest = MARKER.split(stderr)
    current = -1
    for counts, text in [("", preface), *zip(rest[::2], rest[1::2], strict=True)]:
        bookend = _BOOKEND.fullmatch(counts)
        if bookend and bookend[1] == "4":
            waiting = (n for n in range(current + 1, len(found)) if not found[n].rejection)
            current = next(waiting, len(found) - 1)
            found[current].begun = True
        elif bookend and current >= 0:
            found[current].ended = True
        own = text
        # An error in a group that has not begun comes from reading it.
        for error in reversed(list(_PLACE.finditer(text))):
            (number,) = _located(error[0], first_lines)
            if number > current:
                own, found[number].rejection = own[: error.start()], own[error.start() :]
        if counts and not bookend and current >= 0:
            found[current].said.append(own)
