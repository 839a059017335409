"""Splits Fortran source into statements, and tells which of them open and close a block.

This is no parser. It serves to reduce a program and to find the constructs around a line, so a
statement that it misjudges only makes those less exact. The compilers get the text as it was.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

DIRECTIVE = "!$omp "
_FIXED_COLUMNS = 72
_STRING_OR_COMMENT = re.compile(r"""('[^']*'|"[^"]*")|!.*""")
_STRING = re.compile(r"""'[^']*'|"[^"]*\"""")
_LABEL_AND_NAME = re.compile(r"(?:\d+ )?(?:\w+ ?:(?!:) ?)?")
_GROUP = re.compile(r"\([^()]*\)")
_PREFIXES = r"(?:(?:pure|impure|elemental|recursive|module|integer|real|logical|complex|character"
_PREFIXES += r"|double ?precision|type|class)[ *\d]*)*"
_OPENING = re.compile(
    rf"{_PREFIXES}(function|subroutine) \w+[^=]*|(program|submodule) \w+|(module) \w+|(if) *then"
    r"|(do)(?: .*)?|(select) ?(?:case|type|rank) *|(where|forall|associate|block|critical|enum)"
    r"(?: data.*|, ?bind)? *|(?:abstract )?(interface)(?: .*)?|(type)(?:,.*| ?:: ?\w+| \w+)"
)
_CLOSING = re.compile(
    r"end ?(do|if|select|where|forall|associate|block|critical|enum|interface|"
    r"type|function|subroutine|program|submodule|module|)\b[^=]*"
)
UNITS = ("function", "subroutine", "program", "module", "submodule")
_NAMES = "parallel do simd target teams distribute loop taskloop taskgroup task sections single"
_NAMES += " workshare master masked critical ordered atomic data scope"
LOOPS = frozenset({"do", "simd", "distribute", "loop", "taskloop"})


class Statement(NamedTuple):
    text: str
    """The statement's lines as they were written, with the comments before them."""
    code: str
    """The statement on one line, with no comments. A directive begins with `DIRECTIVE`."""


def _parts(line: str, *, is_fixed: bool) -> tuple[str, str, bool]:
    """Return a line's sentinel, its code, and whether it says that it continues the last line."""
    if is_fixed:
        line = re.sub(r"(?i)^[c*!]\$(?= )", "  ", line)
        if re.match(r"(?i)[c*!]\$omp", line):
            return DIRECTIVE, line[6:_FIXED_COLUMNS], line[5:6] not in " 0"
        line = re.sub(r"^( *\d* *)\t(?![1-9])", lambda match: match[1].ljust(6), line)
        if line[:1] in "cC*!#" or line.lstrip().startswith("!"):
            return "", "", False
        return "", f"{line[:5]} {line[6:_FIXED_COLUMNS]}", line[5:6] not in " 0"
    sentinel = re.match(r"(?i)\s*(?:(!\$omp)|!\$(?=[ &])|#.*|)", line)
    assert sentinel is not None
    return DIRECTIVE if sentinel[1] else "", line[sentinel.end() :], False


def split(source: str, *, is_fixed: bool) -> list[Statement]:
    """Return the statements of a file. Their texts add up to the file."""
    found: list[Statement] = []
    waiting, goes_on = "", False
    for line in source.splitlines(keepends=True):
        sentinel, code, continues = _parts(line.rstrip("\n"), is_fixed=is_fixed)
        code, waiting = _STRING_OR_COMMENT.sub(r"\1", code).strip(), waiting + line
        if not code:
            continue
        rest = code.removesuffix("&")
        if found and (goes_on or continues):
            last, rest = found.pop(), rest[1:] if rest.startswith("&") else f" {rest}"
            found.append(Statement(last.text + waiting, last.code + rest))
        else:
            found.append(Statement(waiting, sentinel + rest))
        waiting, goes_on = "", code.endswith("&")
    return found + [Statement(waiting, "")] * bool(waiting)


def written(code: str, indent: str, *, is_fixed: bool) -> str:
    """Return a statement as the lines of a file. Nothing gives no line."""
    if not (code and is_fixed):
        return f"{indent}{code}\n" if code else ""
    label = re.match(r"\d+ |!\$omp |", code)
    assert label is not None
    rest, room = code[label.end() :], _FIXED_COLUMNS - 6
    goes_on = "!$omp&" if code.startswith(DIRECTIVE) else "     &"
    parts = (rest[at : at + room] for at in range(0, len(rest), room))
    return label[0].ljust(6) + f"\n{goes_on}".join(parts) + "\n"


def plain(code: str) -> str:
    """Return a statement in lower case, with single spaces and with empty strings."""
    return " ".join(_STRING.sub("''", code).lower().split())


def skeleton(code: str) -> str:
    """Return a statement's `plain` form without its label and all that is in parentheses."""
    text, count = plain(code), 1
    while count:
        text, count = _GROUP.subn(" ", text)
    text = " ".join(text.split())
    return text if code.startswith(DIRECTIVE) else _LABEL_AND_NAME.sub("", text, 1)


def construct_of(code: str) -> list[str]:
    """Return the names of the constructs that a directive opens or ends, outermost first."""
    head = re.match(rf"(?:end ?)?((?:(?:{'|'.join(_NAMES.split())}) ?)*)", _directive(code))
    assert head is not None
    return re.findall("|".join(_NAMES.split()), head[1])


def _directive(code: str) -> str:
    # A clause may be named like a construct, but has arguments. Only critical has them too.
    text = re.sub(r"\b(?!critical)\w+ ?\(.*", "", plain(code))
    return text.removeprefix(DIRECTIVE) if code.startswith(DIRECTIVE) else ""


def opens(code: str) -> str:
    """Return the kind of block that a statement opens, such as "do", or ""."""
    if code.startswith(DIRECTIVE):
        is_end = _directive(code).startswith("end")
        return "" if is_end or not construct_of(code) else DIRECTIVE + construct_of(code)[0]
    match = _OPENING.fullmatch(skeleton(code))
    return match[match.lastindex or 0] if match and " = " not in skeleton(code)[:5] else ""


def closes(code: str) -> Iterator[str]:
    """Yield each kind of block that a statement can close."""
    if code.startswith(DIRECTIVE):
        if _directive(code).startswith("end") and construct_of(code):
            yield DIRECTIVE + construct_of(code)[0]
    elif match := _CLOSING.fullmatch(skeleton(code)):
        yield from [match[1]] if match[1] else UNITS


def arguments(text: str) -> list[str]:
    """Return the parts of `text` between the commas that stand outside all brackets."""
    parts, depth, start = [], 0, 0
    for match in re.finditer(r"""'[^']*'|"[^"]*"|[][(),]""", text):
        depth += (match[0] in "([") - (match[0] in ")]")
        if match[0] == "," and not depth:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    return [*parts, text[start:].strip()]


def groups(code: str) -> list[tuple[int, int]]:
    """Return where the text in each pair of parentheses starts and ends, outermost first."""
    found, open_ones = [], []
    for match in re.finditer(r"""'[^']*'|"[^"]*"|[()]""", code):
        if match[0] == "(":
            open_ones.append(match.end())
        elif match[0] == ")" and open_ones:
            found.append((open_ones.pop(), match.start()))
    return sorted(found)
