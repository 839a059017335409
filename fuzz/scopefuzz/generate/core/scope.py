"""What the generator knows at one point of a program. Each fact holds on every path to there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from itertools import product

from scopecheck.ir import Value
from scopecheck.ir.types import Sort, parse_type

READ_ONLY = -1
"""The value of `Slot.level` that marks memory which no code may write."""


@dataclass(frozen=True, slots=True)
class Cell:
    """One scalar or vector within a slot."""

    path: tuple[int, ...]
    type: str


@cache
def cells_of(type: str, shape: tuple[int, ...] = ()) -> tuple[Cell, ...]:
    parsed = parse_type(type)
    if shape:
        outer = [(index, type) for index in product(*map(range, shape))]
    elif parsed.sort is Sort.ARRAY:
        outer = [((index,), parsed.element.text) for index in range(parsed.shape[0])]
    elif parsed.sort is Sort.STRUCT:
        outer = [((index,), member.text) for index, member in enumerate(parsed.members)]
    else:
        return (Cell((), type),)
    return tuple(Cell(at + cell.path, cell.type) for at, held in outer for cell in cells_of(held))


@dataclass(eq=False, slots=True)
class Slot:
    """Memory behind a pointer or a memref: at least `shape` elements of `type`."""

    pointer: Value
    type: str
    shape: tuple[int, ...]
    level: int
    """The depth of parallel nesting at which the slot belongs to one thread, which may write it.

    Code in deeper parallel regions may only read it.
    """
    is_alloca: bool = False
    """Whether the pointer comes straight from an alloca, and so aliases no argument or global."""
    is_alias: bool = False
    scratch: bool = False
    """Whether uninitialized values may be stored in the slot, so that no load of it is trusted."""
    flag: Slot | None = None
    """Another slot, of type i1, that says at run time whether this slot has been written."""
    root: Value | None = None
    """The allocation behind an array or a view. Slots with different roots do not overlap."""

    @property
    def is_memref(self) -> bool:
        return self.pointer.type.startswith("memref")

    @property
    def cells(self) -> tuple[Cell, ...]:
        return cells_of(self.type, self.shape)

    @property
    def all_cells(self) -> int:
        return (1 << len(self.cells)) - 1


@dataclass(frozen=True, slots=True)
class Index:
    """An induction variable or affine symbol, with its least and greatest possible value."""

    value: Value
    low: int
    high: int
    is_affine: bool = True
    is_symbol: bool = False


class Guard(Enum):
    """How threads other than its owner may add to an accumulator."""

    ATOMIC = auto()
    CRITICAL = auto()
    REDUCTION = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Accumulator:
    """An integer in memory into which many threads combine values with one `operation`."""

    slot: Slot
    operation: str
    guard: Guard
    owner: int
    """The depth of concurrent OpenMP constructs at which the variable belongs to one thread."""
    variance: int
    """How many enclosing OpenMP teams run the variable's declaration on each of their threads."""
    is_reduction_copy: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Allocatable:
    """A variable in the style of a Fortran allocatable: a descriptor, and perhaps heap data."""

    pointer: Value
    """The address of the descriptor, which holds the data pointer and the element count."""
    element: str
    data: Slot | None


@dataclass(slots=True)
class Scope:
    """The values and memory that code at one point of the program may use."""

    values: dict[str, tuple[Value, ...]] = field(default_factory=dict)
    """The values in scope that are never poison, by type. They may be used for anything."""
    fragile: tuple[Value, ...] = ()
    """The values that may be poison or hold a NaN's payload.

    Code may compute with them and observe them, but never branches on them.
    """
    unwritten: tuple[Value, ...] = ()
    """The values that may come from uninitialized memory. They are only stored to scratch slots."""
    positive: tuple[Value, ...] = ()
    """The values that the enclosing branches prove to be above zero, as signed numbers."""
    slots: tuple[Slot, ...] = ()
    written: dict[Slot, int] = field(default_factory=dict)
    """For each slot, a bit mask of the cells that are known to be initialized."""
    fresh: list[Value] = field(default_factory=list)
    """The values that were defined since this scope began."""
    dead: bool = False
    """Whether no run reaches this scope, so that any valid IR may stand in it."""
    accumulators: tuple[Accumulator, ...] = ()
    allocatables: tuple[Allocatable, ...] = ()
    mailbox: Slot | None = None
    """A variable through which the threads of the innermost OpenMP team exchange values.

    A barrier always separates a write of it from other threads' accesses.
    """
    new_shared: Callable[[], tuple[Slot, int]] | None = None
    """A function that allocates a zeroed variable for the innermost OpenMP team to share.

    It returns the variable's slot, and the most times that the team's body runs.
    """
    indices: tuple[Index, ...] = ()
    unshown: list[Slot] = field(default_factory=list)
    """The arrays made in this scope whose elements must be observed before the scope ends."""

    def child(self) -> Scope:
        return Scope(
            dict(self.values),
            self.fragile,
            self.unwritten,
            self.positive,
            self.slots,
            dict(self.written),
            [],
            self.dead,
            self.accumulators,
            self.allocatables,
            self.mailbox,
            self.new_shared,
            self.indices,
        )

    def define(self, value: Value) -> Value:
        self.values[value.type] = (*self.values.get(value.type, ()), value)
        self.fresh.append(value)
        return value

    def define_fragile(self, value: Value) -> Value:
        self.fragile += (value,)
        self.fresh.append(value)
        return value

    def add_slot(self, slot: Slot, *, written: bool) -> Slot:
        self.slots += (slot,)
        self.written[slot] = slot.all_cells if written else 0
        return slot

    def enter_task(self) -> None:
        """Drop the private copies of reductions from the scope: OpenMP lets no task use them."""
        self.accumulators = tuple(a for a in self.accumulators if not a.is_reduction_copy)

    def is_full(self, slot: Slot) -> bool:
        return not slot.scratch and self.written.get(slot) == slot.all_cells
