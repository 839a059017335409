"""The variables of a Fortran program, and the OpenMP constructs that each is private to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from typing import NamedTuple

from scopecheck.ir import Op, attributes
from scopecheck.ir.types import Sort, Type
from scopefuzz.errors import UsageError
from scopefuzz.generate.fortran.spellings import PLACES, TYPES, Spelling


class Inexpressible(UsageError):
    """Raised for IR that Fortran cannot express, or that the writer cannot translate."""

    def __str__(self) -> str:
        return f"the program cannot be written in Fortran, because of {self.args[0]}"


class Misspelled(Exception):
    """Raised with an op and one of its spellings, if the program does not allow that spelling."""


class Encoding(NamedTuple):
    """How a variable of another type holds a small integer exactly."""

    type: str
    stored: str = "{0}"
    loaded: str = "{0}"
    operators: tuple[str, ...] = ()
    """The reductions that have the same effect on it as on the integer."""


_OF_REALS = ("+", "max", "min")
ENCODINGS = {
    Spelling.WIDE: Encoding("integer(8)", "int({0}, 8)", "int({0})", (*_OF_REALS, "iand", "ior")),
    Spelling.REAL: Encoding("real", "real({0})", "int({0})", _OF_REALS),
    Spelling.DOUBLE: Encoding("real(8)", "dble({0})", "int({0})", _OF_REALS),
    Spelling.COMPLEX: Encoding(
        "complex", "({0}) * (1.0, 2.0)", "(int(aimag({0})) - int({0}))", ("+",)
    ),
    Spelling.CHARACTER: Encoding(
        "character(3)",
        "achar(({0}) / 32 + 48) // achar(mod({0}, 32) + 48)",
        "(iachar({0}(1:1)) * 32 + iachar({0}(2:2)) - 33 * 48)",
    ),
}
LARGEST_ENCODED = 1023


@dataclass(eq=False)
class Name:
    """A Fortran variable."""

    text: str
    type: Type
    is_value: bool = False
    """Whether the variable stands for an SSA value, so that a task must get a copy of it."""
    is_threadprivate: bool = False
    origin: Op | None = None
    spellings: Set[Spelling] = frozenset()

    def forbid(self, *spellings: Spelling) -> None:
        """Have the program written again, if the variable has one of these spellings."""
        for spelling in spellings:
            if spelling in self.spellings:
                raise Misspelled(self.origin, spelling)

    @property
    def encoding(self) -> Encoding | None:
        return next(filter(None, map(ENCODINGS.get, self.spellings)), None)

    @property
    def element_type(self) -> str:
        return self.encoding.type if self.encoding else type_name(self.type)

    @property
    def bounds(self) -> range:
        """The subscripts of an array, which are none for a scalar."""
        is_given = self.origin and Spelling.LOWER_BOUND in self.spellings
        lower = (
            attributes.integer(self.origin.get(Spelling.LOWER_BOUND))
            if self.origin and is_given
            else 1
        )
        return range(lower, lower + (self.type.length if self.type.sort is Sort.VECTOR else 0))

    @property
    def extent(self) -> str:
        bounds = self.bounds
        return f"({f'{bounds[0]}:' * (bounds[0] != 1)}{bounds[-1]})" if bounds else ""

    @property
    def data(self) -> str:
        """The designator of the variable's integers."""
        return self.text + "%x" * (Spelling.COMPONENT in self.spellings)


def kind_of(type: Type) -> int:
    """Return the Fortran kind of an integer type or of a vector's elements, or 0 for a logical.

    Raises Inexpressible for any other type.
    """
    scalar = type.scalar
    is_integer = scalar.sort is Sort.INTEGER and scalar.width in (1, 8, 16, 32, 64)
    if not is_integer or type.sort is Sort.TENSOR or type.shape[1:]:
        raise Inexpressible(f"the type {type.text}")
    return scalar.width // 8


def type_name(type: Type) -> str:
    return {0: "logical", 4: "integer"}.get(kind_of(type), f"integer({kind_of(type)})")


@dataclass(eq=False)
class Frame:
    """The variables of an OpenMP construct with a data environment, noted as it is written."""

    constructs: list[Op]
    listed: dict[Name, str]
    """The variables in the construct's data-sharing clauses, each with its first clause."""
    own: list[Name] = field(default_factory=list)
    """The variables defined directly in the construct, which its `private` clause lists."""
    within: set[Name] = field(default_factory=set)
    """The variables that are defined in the construct or in any construct within it."""
    used: dict[Name, None] = field(default_factory=dict)
    predetermined: set[Name] = field(default_factory=set)
    """The indices of loops that are private to the construct with no clause."""


class Names:
    """All variables of a Fortran program, and the constructs that are open while it is written."""

    def __init__(self, ignored: Set[tuple[Op, Spelling]]) -> None:
        self.all: list[Name] = []
        self.frames: list[Frame] = []
        self.reductions: dict[tuple[str, str], str] = {}
        """The user's reductions: for each identifier and type, the rest of its declaration."""
        self._counts: Counter[str] = Counter()
        self._ignored = ignored

    def spellings_of(self, op: Op) -> list[Spelling]:
        return [one for one in Spelling if op.has(one) and (op, one) not in self._ignored]

    def new(
        self, letter: str, type: Type, origin: Op | None = None, *, listed: bool = True
    ) -> Name:
        """Declare and return a variable whose name is `letter` and a number.

        The innermost open construct lists it as private. Pass `listed=False` for a variable that
        OpenMP makes private without a clause, such as a loop's index.
        """
        kind_of(type)
        self._counts[letter] += 1
        name = Name(f"{letter}{self._counts[letter]}", type, letter in "ait", letter == "g", origin)
        name.spellings = set(self.spellings_of(origin) if origin else ())
        self._require_compatible(name)
        self.all.append(name)
        for frame in () if name.is_threadprivate else self.frames:
            frame.within.add(name)
        if self.frames and listed and not name.is_threadprivate:
            self.frames[-1].own.append(name)
        return name

    def _require_compatible(self, name: Name) -> None:
        has = name.spellings.__contains__
        if name.is_threadprivate:
            name.forbid(*{*PLACES, Spelling.ALLOCATABLE} - {Spelling.MODULE, Spelling.COMMON})
        elif self.frames:
            name.forbid(*PLACES)
        if has(Spelling.ALLOCATABLE) or has(Spelling.COMPONENT):
            name.forbid(Spelling.COMMON, Spelling.SECTION, Spelling.POINTER)
        if not name.bounds:
            name.forbid(Spelling.SECTION)
        if kind_of(name.type) != 4:
            name.forbid(*TYPES)

    def use(self, name: Name) -> str:
        for frame in self.frames:
            frame.used[name] = None
        return name.text

    def is_reducing(self, name: Name) -> bool:
        """Whether the name now stands for the private copy of a reduction."""
        clauses = (frame.listed[name] for frame in reversed(self.frames) if name in frame.listed)
        return next(clauses, "").startswith("reduction")
