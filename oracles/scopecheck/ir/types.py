"""What the text of a type means. Dialects read their own types."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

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


_SHAPED_SORTS = {"vector": Sort.VECTOR, "memref": Sort.MEMREF}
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
    if text.count("<") <= _MAX_BRACKETS:
        with suppress(ParseError):
            if sort := _SHAPED_SORTS.get(text.partition("<")[0]):
                return parse_shaped(text, sort) or Type(text, Sort.OTHER)
            for dialect in dialects().values():
                if dialect.read_type and (type := dialect.read_type(text)):
                    return type
    return Type(text, Sort.OTHER)


def parse_shaped(text: str, sort: Sort) -> Type | None:
    """A type like `name<2x3xi32>`. Only a memref may have other than one dimension."""
    parameters = bracketed(text, text.find("<"))[0]
    shaped = _SHAPED.fullmatch(parameters[0]) if parameters else None
    if shaped is None:
        return None
    shape = tuple(DYNAMIC if d == "?" else int(d) for d in re.findall(r"\d+|\?", shaped[1]))
    space = re.fullmatch(r"(\d+)(?: : i\d+)?", parameters[1]) if len(parameters) == 2 else None
    if (len(parameters) > 1 and not space) or (sort is not Sort.MEMREF and len(shape) != 1):
        return None
    members = (parse_type(shaped[2]),)
    return Type(text, sort, shape=shape, members=members, space=int(space[1]) if space else 0)


def scalars(type: Type) -> list[Type]:
    if type.sort is Sort.STRUCT:
        return [leaf for member in type.members for leaf in scalars(member)]
    if type.sort in (Sort.VECTOR, Sort.ARRAY):
        return scalars(type.element) * type.shape[0]
    return [] if type.text == "void" else [type]
