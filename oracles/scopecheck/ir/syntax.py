"""Finding where a type or an attribute ends without knowing its dialect.

MLIR requires brackets to balance inside the body of any dialect's type or attribute, with `->` and
string literals as the only exceptions. That is all that this module relies on.
"""

from __future__ import annotations

import re

STRING = r'"(?:[^"\\\n]|\\.)*+"'
_SPACE = re.compile(r"(?:\s+|//[^\n]*)*+")
_TOKEN = re.compile(rf'{STRING}|//[^\n]*|->|[<>]=(?= )|[][(){{}}<>,"]')
_STRING_OR_SPACE = re.compile(rf"({STRING})|(?:\s|//[^\n]*)++")
_NAME = re.compile(r"[!#]?[\w$.]+")
_CLOSER = {"(": ")", "[": "]", "{": "}", "<": ">"}


class ParseError(ValueError):
    """The text is not MLIR in generic form. The message starts with line and column."""

    def __init__(self, text: str, position: int, problem: str) -> None:
        line = text.count("\n", 0, position) + 1
        column = position - text.rfind("\n", 0, position)
        super().__init__(f"{line}:{column}: {problem}")
        self.problem = problem


def skip_space(text: str, position: int) -> int:
    """Return the first position from `position` on that holds neither white space nor a comment."""
    match = _SPACE.match(text, position)
    assert match is not None
    return match.end()


def tidy(text: str) -> str:
    """Return `text` on one line, without comments."""
    if text.isprintable() and "  " not in text and "//" not in text:
        return text.strip()
    return _STRING_OR_SPACE.sub(lambda match: match[1] or " ", text).strip()


def bracketed(text: str, position: int) -> tuple[list[str], int]:
    """Return the comma-separated items within the bracket that opens at `position`, and its end."""
    if text[position : position + 1] not in _CLOSER:
        raise ParseError(text, position, "expected an opening bracket")
    expected = [_CLOSER[text[position]]]
    items = []
    start = position + 1
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        if token in _CLOSER:
            expected.append(_CLOSER[token])
        elif token == "," and len(expected) == 1:
            items.append(tidy(text[start : match.start()]))
            start = match.end()
        elif token == '"':
            raise ParseError(text, match.start(), "the string does not end")
        elif token in (")", "]", "}", ">"):
            if token != expected.pop():
                raise ParseError(text, match.start(), f"unbalanced '{token}'")
            if not expected:
                last = tidy(text[start : match.start()])
                return ([*items, last] if last else items), match.end()
    raise ParseError(text, position, f"'{text[position]}' is never closed")


def read_type(text: str, position: int) -> tuple[str, int]:
    """Return the type that starts at `position`, and its end. The type is no function type."""
    name = _NAME.match(text, position)
    end = name.end() if name else position
    after = skip_space(text, end)
    if text.startswith("<", after):
        end = bracketed(text, after)[1]
        return text[position : name.end() if name else position] + tidy(text[after:end]), end
    if name is None:
        raise ParseError(text, position, "expected a type")
    return name[0], end


def read_function_type(text: str, position: int) -> tuple[list[str], list[str], int]:
    """Return the inputs and results of the type `(a, b) -> c` at `position`, and its end."""
    if not text.startswith("(", position):
        raise ParseError(text, position, "expected a function type")
    inputs, position = bracketed(text, position)
    position = skip_space(text, position)
    if not text.startswith("->", position):
        raise ParseError(text, position, "expected '->'")
    position = skip_space(text, position + 2)
    if text.startswith("(", position):
        results, position = bracketed(text, position)
        return inputs, results, position
    result, position = read_type(text, position)
    return inputs, [result], position


_ENTRY = re.compile(rf"({STRING}|[\w$.]+) ?(?:= ?(.+))?")


def read_dictionary(text: str, position: int) -> tuple[dict[str, str], int]:
    """Return the entries of the dictionary `{a = 1, b}` at `position`, and its end."""
    items, end = bracketed(text, position)
    entries = {}
    for item in items:
        match = _ENTRY.fullmatch(item)
        if match is None:
            raise ParseError(text, position, f"expected 'name = value', found '{item[:40]}'")
        entries[match[1]] = match[2] or ""
    return entries, end


def is_bytecode(text: str) -> bool:
    """Whether `text` is MLIR bytecode, with its bytes that are not UTF-8 kept as surrogates."""
    return text.startswith(b"ML\xefR".decode(errors="surrogateescape"))
