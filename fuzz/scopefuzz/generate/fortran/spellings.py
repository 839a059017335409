"""The attributes that choose how a program is written in Fortran, without changing its meaning.

The writer ignores one that Fortran does not allow where it stands, so any may be put on any op.
"""

from __future__ import annotations

from enum import StrEnum

from scopecheck.ir import Op
from scopefuzz.generate.core.builder import Builder


class Spelling(StrEnum):
    # Where a variable lives
    SAVE = "fortran.save"
    MODULE = "fortran.module"
    COMMON = "fortran.common"
    HOST = "fortran.host"
    """It belongs to the host of the internal procedure that holds the program's body."""
    DUMMY = "fortran.dummy"
    SECTION = "fortran.section"
    """It is a dummy argument of assumed shape, which is given a section with gaps."""
    POINTER = "fortran.pointer"
    ALLOCATABLE = "fortran.allocatable"
    LOWER_BOUND = "fortran.lower_bound"

    # How a variable holds its integer
    WIDE = "fortran.wide"
    REAL = "fortran.real"
    DOUBLE = "fortran.double"
    COMPLEX = "fortran.complex"
    CHARACTER = "fortran.character"
    COMPONENT = "fortran.component"

    # How an assignment is made
    ASSOCIATE = "fortran.associate"
    BLOCK = "fortran.block"
    CALL = "fortran.call"
    REVERSED = "fortran.reversed"
    WHERE = "fortran.where"
    FORALL = "fortran.forall"
    CONCURRENT = "fortran.concurrent"

    # Constructs
    COMBINED = "fortran.combined"
    WORKSHARE = "fortran.workshare"
    INDEX = "fortran.index"
    """A loop's index is the variable that it is stored in, and OpenMP makes that private."""
    DECLARED = "fortran.declared"
    """A reduction is the user's own. The value is the identifier that it should have."""


_ALL = list(Spelling)
PLACES = _ALL[: _ALL.index(Spelling.ALLOCATABLE)]
TYPES = _ALL[_ALL.index(Spelling.WIDE) : _ALL.index(Spelling.ASSOCIATE)]
OF_ANY_ASSIGNMENT = (Spelling.ASSOCIATE, Spelling.BLOCK, Spelling.CALL)
OF_AN_ARRAY = (Spelling.REVERSED, Spelling.WHERE, Spelling.FORALL, Spelling.CONCURRENT)
_IDENTIFIERS = ("own", "own", "+", "*", "max", "min", ".and.")


def spell(op: Op, spelling: Spelling, value: str = "") -> None:
    op.attributes = {**op.attributes, spelling.value: value}


def of_variable(g: Builder, op: Op, *, is_threadprivate: bool) -> None:
    if g.may("fortran-storage", 0.75):
        places = (Spelling.MODULE, Spelling.COMMON) if is_threadprivate else PLACES
        spell(op, g.choices.pick(places))
    if g.may("fortran-bounds", 0.7):
        spell(op, Spelling.LOWER_BOUND, f"{g.choices.between(-3, 5)} : i32")
    if g.may("fortran-types", 0.7):
        spell(op, g.choices.pick(TYPES))


def of_assignment(g: Builder, op: Op, *, is_array: bool) -> None:
    if is_array and g.may("fortran-array-syntax", 0.5):
        spell(op, g.choices.pick(OF_AN_ARRAY))
    elif g.may("fortran-scopes", 0.4):
        spell(op, g.choices.pick(OF_ANY_ASSIGNMENT))


def of_reduction(g: Builder, recipe: Op) -> None:
    if g.may("fortran-declared", 0.6):
        spell(recipe, Spelling.DECLARED, f'"{g.choices.pick(_IDENTIFIERS)}"')
