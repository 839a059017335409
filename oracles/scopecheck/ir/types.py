"""What the text of a builtin or LLVM type means, and how such a type lies in memory."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from math import prod

from scopecheck.ir.syntax import ParseError, bracketed

POINTER = "!llvm.ptr"
INDEX_WIDTH = 64
DYNAMIC = -1
"""The extent of a `?` dimension."""
_MAX_BRACKETS = 200
"""Parsing recurses, so a type with more opening brackets than this counts as unknown."""


class Sort(Enum):
    INTEGER = auto()
    FLOAT = auto()
    POINTER = auto()
    VECTOR = auto()
    ARRAY = auto()
    STRUCT = auto()
    MEMREF = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Type:
    text: str
    sort: Sort
    width: int = 0
    shape: tuple[int, ...] = ()
    members: tuple[Type, ...] = ()
    space: int = 0
    packed: bool = False

    @property
    def element(self) -> Type:
        """What a vector, array or memref holds."""
        return self.members[0]

    @property
    def scalar(self) -> Type:
        """A vector's element, or else the type itself."""
        return self.members[0] if self.sort is Sort.VECTOR else self

    def member(self, index: int) -> Type:
        return self.members[index if self.sort is Sort.STRUCT else 0]

    def leaves(self) -> frozenset[str]:
        """The scalar types within, with `index` as the integer that it is lowered to."""
        if self.members:
            return frozenset().union(*(member.leaves() for member in self.members))
        return frozenset([f"i{self.width}" if self.sort is Sort.INTEGER else self.text])


_SHAPED = re.compile(r"((?:(?:\d+|\?) ?x ?)*)(.+)")


@lru_cache(maxsize=1 << 12)
def parse_type(text: str) -> Type:
    """Never fails: what is not understood has the sort OTHER."""
    if text == "index":
        return Type(text, Sort.INTEGER, INDEX_WIDTH)
    if re.fullmatch(r"i[1-9]\d{0,3}", text):
        return Type(text, Sort.INTEGER, int(text[1:]))
    if text in ("f16", "f32", "f64"):
        return Type(text, Sort.FLOAT, int(text[1:]))
    # Inside another LLVM type, MLIR leaves out the dialect's name.
    if re.match(r"(ptr|array|struct)\b", text):
        return parse_type("!llvm." + text)
    if pointer := re.fullmatch(r"!llvm\.ptr(?:<(\d+)>)?", text):
        return Type(text, Sort.POINTER, 64, space=int(pointer[1] or 0))
    if "<" in text and text.count("<") <= _MAX_BRACKETS:
        try:
            return _parse_compound(text) or Type(text, Sort.OTHER)
        except ParseError:
            pass
    return Type(text, Sort.OTHER)


def _parse_compound(text: str) -> Type | None:
    name = text[: text.index("<")]
    parameters = bracketed(text, len(name))[0]
    if name == "!llvm.struct" and parameters and parameters[-1].endswith(")"):
        body = parameters[-1]
        members = tuple(map(parse_type, bracketed(body, body.find("("))[0]))
        return Type(text, Sort.STRUCT, members=members, packed=body.startswith("packed"))
    sort = {"vector": Sort.VECTOR, "memref": Sort.MEMREF, "!llvm.array": Sort.ARRAY}.get(name)
    shaped = _SHAPED.fullmatch(parameters[0]) if parameters else None
    if sort is None or shaped is None:
        return None
    shape = tuple(DYNAMIC if d == "?" else int(d) for d in re.findall(r"\d+|\?", shaped[1]))
    space = re.fullmatch(r"(\d+)(?: : i\d+)?", parameters[1]) if len(parameters) == 2 else None
    if (len(parameters) > 1 and not space) or (sort is not Sort.MEMREF and len(shape) != 1):
        return None
    members = (parse_type(shaped[2]),)
    return Type(text, sort, shape=shape, members=members, space=int(space[1]) if space else 0)


def pointer_in(space: int) -> str:
    return f"{POINTER}<{space}>" if space else POINTER


def nested(text: str) -> str:
    """How a type is written inside an LLVM type."""
    return text.removeprefix("!llvm.")


@dataclass(frozen=True, slots=True)
class Layout:
    """`size` bytes are read or written; `stride` adds the padding between array elements."""

    size: int
    alignment: int
    offsets: tuple[int, ...] = ()

    @property
    def stride(self) -> int:
        return _round_up(self.size, self.alignment)


HOST_ALIGNMENT = 8
DEFAULT_ALIGNMENT = 4
"""Of i64. A module with no data layout gets this one in MLIR's passes, unlike any 64-bit host."""


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


@lru_cache(maxsize=1 << 12)
def layout_of(type: Type, i64_alignment: int = HOST_ALIGNMENT) -> Layout | None:
    """None for a type whose layout is not known."""
    if type.sort in (Sort.INTEGER, Sort.FLOAT, Sort.POINTER):
        size = _round_up(type.width, 8) // 8
        natural = 1 << (size - 1).bit_length()
        return Layout(size, min(natural, i64_alignment) if type.sort is Sort.INTEGER else natural)
    if type.sort in (Sort.MEMREF, Sort.OTHER):
        return None
    members = [layout for m in type.members if (layout := layout_of(m, i64_alignment))]
    if len(members) != len(type.members):
        return None
    if type.sort is Sort.VECTOR:
        size = members[0].size * type.shape[0]
        whole_bytes = type.element.width == 8 * members[0].stride
        return Layout(size, 1 << (size - 1).bit_length()) if whole_bytes else None
    if type.sort is Sort.ARRAY:
        return Layout(members[0].stride * prod(type.shape), members[0].alignment)
    offsets, size = [], 0
    for member in members:
        offsets.append(size if type.packed else _round_up(size, member.alignment))
        size = offsets[-1] + member.stride
    alignment = 1 if type.packed else max((member.alignment for member in members), default=1)
    return Layout(_round_up(size, alignment), alignment, tuple(offsets))


def lies_alike_everywhere(type: Type) -> bool:
    """Whether MLIR's default layout and a 64-bit host's agree on every offset within `type`."""
    host, default = layout_of(type), layout_of(type, DEFAULT_ALIGNMENT)
    if host and default and (host.stride, host.offsets) != (default.stride, default.offsets):
        return False
    return all(map(lies_alike_everywhere, type.members))
