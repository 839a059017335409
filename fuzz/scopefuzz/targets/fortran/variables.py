"""The names of a Fortran program, and the constructs that each is private to."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from scopecheck.ir.types import Sort, Type
from scopefuzz.errors import UsageError


class Inexpressible(UsageError):
    """Fortran has no way to say it, or the writer knows none."""

    def __str__(self) -> str:
        return f"the program cannot be written in Fortran, because of {self.args[0]}"


@dataclass(eq=False)
class Name:
    text: str
    type: Type
    is_value: bool = False
    """It stands for an SSA value, so a task gets a copy."""
    attribute: str = ""
    """Of its declaration, such as `allocatable`."""
    initial: str = ""

    @property
    def is_threadprivate(self) -> bool:
        return self.attribute == "save"

    @property
    def extent(self) -> str:
        return f"({self.type.length})" if self.type.sort is Sort.VECTOR else ""

    def declared(self) -> tuple[str, str]:
        """What stands before and after `::`."""
        is_deferred = self.attribute == "allocatable" and self.extent
        entity = self.text + ("(:)" if is_deferred else self.extent)
        kind = ", ".join(filter(None, [type_name(self.type), self.attribute]))
        return kind, entity + (f" = {self.initial}" if self.initial else "")


def kind_of(type: Type) -> int:
    """Zero for a logical."""
    scalar = type.scalar
    is_integer = scalar.sort is Sort.INTEGER and scalar.width in (1, 8, 16, 32, 64)
    if not is_integer or type.sort is Sort.TENSOR or type.shape[1:]:
        raise Inexpressible(f"the type {type.text}")
    return scalar.width // 8


def type_name(type: Type) -> str:
    return {0: "logical", 4: "integer"}.get(kind_of(type), f"integer({kind_of(type)})")


@dataclass
class Frame:
    """A construct with a data environment, while its body is written."""

    own: list[Name] = field(default_factory=list)
    """Those that are defined directly in it."""
    within: set[Name] = field(default_factory=set)
    """Those that are defined anywhere in it."""
    used: dict[Name, None] = field(default_factory=dict)


class Names:
    def __init__(self) -> None:
        self.all: list[Name] = []
        self.frames: list[Frame] = []
        self._counts: Counter[str] = Counter()

    def new(self, letter: str, type: Type, attribute: str = "", *, listed: bool = True) -> Name:
        """Unless it is `listed`, OpenMP makes it private with no clause."""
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
