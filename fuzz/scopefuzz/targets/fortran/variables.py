"""The variables of a Fortran program, and the OpenMP constructs that each is private to."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from scopecheck.ir.types import Sort, Type
from scopefuzz.errors import UsageError


class Inexpressible(UsageError):
    """Raised for IR that Fortran cannot express, or that the writer cannot translate."""

    def __str__(self) -> str:
        return f"the program cannot be written in Fortran, because of {self.args[0]}"


@dataclass(eq=False)
class Name:
    """A Fortran variable."""

    text: str
    type: Type
    is_value: bool = False
    """Whether the variable stands for an SSA value, so that a task must get a copy of it."""
    attribute: str = ""
    """The attribute in the variable's declaration, such as `allocatable`, or empty."""
    initial: str = ""

    @property
    def is_threadprivate(self) -> bool:
        return self.attribute == "save"

    @property
    def extent(self) -> str:
        return f"({self.type.length})" if self.type.sort is Sort.VECTOR else ""

    def declared(self) -> tuple[str, str]:
        """Return the two parts of the variable's declaration: before and after `::`."""
        is_deferred = self.attribute == "allocatable" and self.extent
        entity = self.text + ("(:)" if is_deferred else self.extent)
        kind = ", ".join(filter(None, [type_name(self.type), self.attribute]))
        return kind, entity + (f" = {self.initial}" if self.initial else "")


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


@dataclass
class Frame:
    """The variables of an OpenMP construct with a data environment, noted as it is written."""

    own: list[Name] = field(default_factory=list)
    """The variables defined directly in the construct, which its `private` clause lists."""
    within: set[Name] = field(default_factory=set)
    """The variables that are defined in the construct or in any construct within it."""
    used: dict[Name, None] = field(default_factory=dict)


class Names:
    """All variables of a Fortran program, and the constructs that are open while it is written."""

    def __init__(self) -> None:
        self.all: list[Name] = []
        self.frames: list[Frame] = []
        self._counts: Counter[str] = Counter()

    def new(self, letter: str, type: Type, attribute: str = "", *, listed: bool = True) -> Name:
        """Declare and return a variable whose name is `letter` and a number.

        The innermost open construct lists it as private. Pass `listed=False` for a variable that
        OpenMP makes private without a clause, such as a loop's index.
        """
        kind_of(type)
        self._counts[letter] += 1
        name = Name(f"{letter}{self._counts[letter]}", type, letter in "ait", attribute)
        self.all.append(name)
        for frame in self.frames if attribute != "save" else ():
            frame.within.add(name)
        if self.frames and listed and attribute != "save":
            self.frames[-1].own.append(name)
        return name

    def use(self, name: Name) -> str:
        for frame in self.frames:
            frame.used[name] = None
        return name.text
