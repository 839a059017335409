"""What the text of a type means. Dialects read their own types."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from math import prod

from scopecheck.ir.opdef import dialects
from scopecheck.ir.syntax import ParseError, bracketed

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
    TENSOR = auto()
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
    layout: str = ""
    """A memref's, as it is written. Empty for the identity."""

    @property
    def element(self) -> Type:
        """What a vector, array, tensor or memref holds."""
        return self.members[0]

    @property
    def scalar(self) -> Type:
        """A vector's or tensor's element, or else the type itself."""
        return self.members[0] if self.sort in (Sort.VECTOR, Sort.TENSOR) else self

    @property
    def length(self) -> int:
        """The members of a vector or array. A vector with no dimension has one."""
        return self.shape[0] if self.shape else 1

    def member(self, index: int) -> Type:
        """A vector of several dimensions is made of vectors, as it is in LLVM."""
        if self.sort is Sort.VECTOR and self.shape[1:]:
            return parse_type(shaped("vector", self.shape[1:], self.element.text))
        return self.members[index if self.sort is Sort.STRUCT else 0]

    def leaves(self) -> frozenset[str]:
        """The scalar types within, with `index` as the integer that it is lowered to."""
        if self.members:
            return frozenset().union(*(member.leaves() for member in self.members))
        return frozenset([f"i{self.width}" if self.sort is Sort.INTEGER else self.text])


_SHAPED_SORTS = {"vector": Sort.VECTOR, "memref": Sort.MEMREF, "tensor": Sort.TENSOR}
_NAMED_SPACES = {"global": 1, "workgroup": 3, "private": 5}
_SPACE = re.compile(r"(\d+)(?: : i\d+)?|#gpu.address_space<(global|workgroup|private)>")
_LAYOUT = re.compile(r"strided<.*|affine_map<.*|#\w+")
_SHAPED = re.compile(r"((?:(?:\d+|\?) ?x ?)*)(.+)")


@lru_cache(maxsize=1 << 12)
def parse_type(text: str) -> Type:
    """Never fails: what is not understood has the sort OTHER."""
    if text == "index":
        return Type(text, Sort.INTEGER, INDEX_WIDTH)
    if re.fullmatch(r"i[1-9]\d{0,3}", text):
        return Type(text, Sort.INTEGER, int(text[1:]))
    if text in ("f16", "bf16", "f32", "f64"):
        return Type(text, Sort.FLOAT, int(text[-2:]))
    if text.count("<") <= _MAX_BRACKETS:
        with suppress(ParseError):
            if sort := _SHAPED_SORTS.get(text.partition("<")[0]):
                return parse_shaped(text, sort) or Type(text, Sort.OTHER)
            for dialect in dialects().values():
                if dialect.read_type and (type := dialect.read_type(text)):
                    return type
    return Type(text, Sort.OTHER)


def parse_shaped(text: str, sort: Sort) -> Type | None:
    """A type like `name<2x3xi32>`. Only a memref may have more to it."""
    first, *rest = bracketed(text, text.find("<"))[0] or [""]
    match = _SHAPED.fullmatch(first)
    if match is None or match[2].startswith(("[", "*")) or (rest and sort is not Sort.MEMREF):
        return None
    shape = tuple(DYNAMIC if d == "?" else int(d) for d in re.findall(r"\d+|\?", match[1]))
    layout = rest.pop(0) if rest and _LAYOUT.fullmatch(rest[0]) else ""
    space = _SPACE.fullmatch(", ".join(rest) or "0")
    if space is None or (sort is Sort.ARRAY and len(shape) != 1):
        return None
    number = int(space[1]) if space[1] else _NAMED_SPACES[space[2]]
    members = (parse_type(match[2]),)
    return Type(text, sort, shape=shape, members=members, space=number, layout=layout)


def shaped(name: str, shape: Iterable[int], element: str, *rest: str) -> str:
    """The text of a vector, tensor or memref."""
    extents = "".join("?x" if extent == DYNAMIC else f"{extent}x" for extent in shape)
    return f"{name}<{', '.join([extents + element, *filter(None, rest)])}>"


def strides_of(shape: Sequence[int]) -> tuple[int, ...]:
    """With the last dimension innermost and no gaps."""
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def stated_strides(layout: str) -> tuple[list[int | None], int | None] | None:
    """The strides and the offset of a `strided` layout. None stands for `?`."""
    match = re.fullmatch(r"strided<\[(.*)\](?:, offset: (.+))?>", layout)
    if match is None:
        return None
    words = re.findall(r"[-\d?]+", f"{match[1]} {match[2] or 0}")
    *strides, offset = (None if word == "?" else int(word) for word in words)
    return strides, offset


@lru_cache(maxsize=32)
def descriptor_type(rank: int) -> Type:
    """How a memref lies in memory."""
    pointer, word = Type("pointer", Sort.POINTER, 64), parse_type("index")
    row = Type("extents", Sort.ARRAY, shape=(rank,), members=(word,))
    return Type(
        "descriptor", Sort.STRUCT, members=(pointer, pointer, word, *[row] * 2 * (rank > 0))
    )


def scalars(type: Type) -> list[Type]:
    if type.sort is Sort.STRUCT:
        return [leaf for member in type.members for leaf in scalars(member)]
    if type.sort in (Sort.VECTOR, Sort.ARRAY):
        return scalars(type.member(0)) * type.length
    return [] if type.text == "void" else [type]
