"""Packs many programs into one input for mlir-opt, and splits its output and errors by program.

Nesting programs as modules in one outer module costs next to nothing, but then one failure loses
the output of all. With `--split-input-file` nothing is lost, but each chunk costs as much as a
program. So a batch is a split file whose chunks are groups of nested programs.

A small marker function stands before each program, and `print-op-stats` runs on the markers. Its
output on stderr shows which program each diagnostic belongs to, and which was running when the tool
died. Running that pass on the programs themselves would take a fifth of the tool's time.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, chain

from scopecheck.dialects.builtin import MODULE
from scopecheck.dialects.func import FORM, FUNC
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, ParseError, read_module

SPLIT = "// -----\n"

_MARKER_PASS = "print-op-stats"
_MARKER = re.compile(r"Operations encountered:\n-+\n((?: +\S+ +, \d+\n)*)")
# A marker tells what comes next by the returns of its function. With one at the end of a group, a
# failure in printing, or in reading the next group, is not pinned on the last program.
_PROGRAM_BEGINS, _GROUP_BEGINS, _GROUP_ENDS = range(3)
_RETURNS = re.compile(rf"{re.escape(FORM.return_op)} +, (\d+)")
_GROUP = re.compile(rf'^"{re.escape(MODULE)}"\(\) <?\{{sym_name = "(\d+)"\}}', re.MULTILINE)
_MEMBER = re.compile(r'\n(?=  ")')
_END = "\n}) : () -> ()\n"
_PLACE = re.compile(r"(?m)^(?:within split at \S+?:(\d+) offset )?\S*?:(\d+):\d+: error")


@dataclass(slots=True)
class Answer:
    """The tool's output and diagnostics for one group of programs: one chunk of its input."""

    outputs: list[Outcome] | None = None
    said: list[str] = field(default_factory=list)
    """The diagnostics of each program that the tool started on, in order."""
    rejection: str = ""
    begun: bool = False
    ended: bool = False


def chunk(number: int, preamble: str, programs: Sequence[str], *, marked: bool) -> str:
    if marked:
        pairs = ((_marker(n, _PROGRAM_BEGINS), text) for n, text in enumerate(programs))
        programs = [_marker(-1, _GROUP_BEGINS), *chain(*pairs), _marker(-2, _GROUP_ENDS)]
    return "".join(
        [f'{preamble}"{MODULE}"() <{{sym_name = "{number}"}}> ({{\n', *programs, _END[1:]]
    )


def _marker(number: int, returns: int) -> str:
    properties = (
        f'function_type = () -> (), sym_name = "scopefuzz{number}", sym_visibility = "private"'
    )
    body = "".join(f'^bb{n}: "{FORM.return_op}"() : () -> () ' for n in range(returns))
    return f'"{FUNC}"() <{{{properties}}}> ({{{body}}}) : () -> ()\n'


def pipeline(passes: str, *, marked: bool) -> str:
    """Return the pipeline text that runs `passes` on each nested program of a batch.

    If `marked`, it also prints the marker that stands before each program. The pass manager merges
    the two nestings and visits the ops in order, so markers and passes alternate.
    """
    return f"{FUNC}({_MARKER_PASS})," * marked + f"{MODULE}({passes})"


def trial() -> tuple[str, str]:
    """Return a pipeline and an input that test whether a tool prints our progress markers."""
    program = f'"{MODULE}"() ({{ ^bb0: }}) : () -> ()\n'
    return pipeline(_MARKER_PASS, marked=True), chunk(0, "", [program] * 2, marked=True)


def markers_work(diagnostics: str) -> bool:
    is_program = [MODULE in counts for counts in _MARKER.findall(diagnostics)]
    return is_program == [False, False, True, False, True, False]


def chunks_with_errors(diagnostics: str, chunks: Sequence[str]) -> set[int]:
    """Return the positions of the chunks of a split file for which the tool printed errors."""
    return _located(diagnostics, _first_lines(chunks))


def _first_lines(chunks: Sequence[str]) -> list[int]:
    return list(accumulate((text.count("\n") + 1 for text in chunks), initial=1))


def _located(diagnostics: str, first_lines: list[int]) -> set[int]:
    lines = (int(line) + int(start or 1) - 1 for start, line in _PLACE.findall(diagnostics))
    return {min(bisect_right(first_lines, line), len(first_lines) - 1) - 1 for line in lines}


def answers(chunks: Sequence[str], stdout: str, stderr: str, *, as_text: bool) -> list[Answer]:
    found = [Answer() for _ in chunks]
    _read_diagnostics(found, _first_lines(chunks), stderr)
    for text in stdout.split(_END)[:-1]:
        if (name := _GROUP.search(text)) and int(name[1]) < len(found):
            with suppress(ParseError):
                programs = [one for one in _MEMBER.split(text) if one.startswith(f'  "{MODULE}"(')]
                preamble = read_module(text[: name.start()]).preamble
                read = _unread if as_text else _read
                found[int(name[1])].outputs = [read(one + "\n", preamble) for one in programs]
    return found


def _unread(text: str, preamble: str) -> Outcome:
    return Outcome(Status.OUTPUT, text=preamble + text)


def _read(text: str, preamble: str) -> Outcome:
    """Parse one output program, and keep its text so that the next step need not print it again."""
    return Outcome(Status.OUTPUT, Module(read_module(text).op, preamble, text))


def _read_diagnostics(found: list[Answer], first_lines: list[int], stderr: str) -> None:
    preface, *rest = _MARKER.split(stderr)
    current = -1
    for counts, text in [("", preface), *zip(rest[::2], rest[1::2], strict=True)]:
        event = int("0" + "".join(_RETURNS.findall(counts))) if counts else None
        if event == _GROUP_BEGINS:
            waiting = (n for n in range(current + 1, len(found)) if not found[n].rejection)
            current = next(waiting, len(found) - 1)
            found[current].begun = True
        elif event == _GROUP_ENDS and current >= 0:
            found[current].ended = True
        own = text
        # An error in a group that has not begun comes from reading it.
        for error in reversed(list(_PLACE.finditer(text))):
            (number,) = _located(error[0], first_lines)
            if number > current:
                own, found[number].rejection = own[: error.start()], own[error.start() :]
        if event == _PROGRAM_BEGINS and current >= 0:
            found[current].said.append(own)
