"""The types of the llvm dialect."""

from __future__ import annotations

import re

from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import Sort, Type, parse_shaped, parse_type

_PREFIX = "!llvm."
POINTER = "!llvm.ptr"


def read_type(text: str) -> Type | None:
    # Inside another LLVM type, MLIR leaves out the dialect's name.
    if re.match(r"(ptr|array|struct)\b", text):
        return parse_type(_PREFIX + text)
    # The importer writes the width of a narrow pointer after its space.
    if pointer := re.fullmatch(r"!llvm\.ptr(?:<(\d+)(?::(\d+))?>)?", text):
        return Type(text, Sort.POINTER, int(pointer[2] or 64), space=int(pointer[1] or 0))
    if text.startswith("!llvm.array<"):
        return parse_shaped(text, Sort.ARRAY)
    parameters = bracketed(text, text.index("<"))[0] if text.startswith("!llvm.struct<") else ()
    if not parameters or not (body := parameters[-1]).endswith(")"):
        return None
    members = tuple(map(parse_type, bracketed(body, body.find("("))[0]))
    return Type(text, Sort.STRUCT, members=members, packed=body.startswith("packed"))


def pointer_in(space: int) -> str:
    return f"{POINTER}<{space}>" if space else POINTER


def nested(text: str) -> str:
    """Return a type's text as it is written inside another LLVM type, without `!llvm.`."""
    return text.removeprefix(_PREFIX)
