"""What the generator knows at one point of a program, all of it true on every path to there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from itertools import product

from scopecheck.ir import Value
from scopecheck.ir.types import Sort, parse_type

READ_ONLY = -1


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
    """The depth of parallel nesting at which one thread owns it. Deeper code may only read it."""
    is_alloca: bool = False
    """The pointer comes straight from an alloca, so it overlaps no argument and no global."""
    is_alias: bool = False
    scratch: bool = False
    """May be overwritten with unwritten memory, so nothing loaded from it is trusted."""
    flag: Slot | None = None
    """An i1 slot that says at run time whether this one has been written."""
    root: Value | None = None
    """Of an array or a view of one, the allocation. Different roots do not overlap."""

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
    """An induction variable or a symbol, with the least and the most that it can be."""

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
    slot: Slot
    operation: str
    guard: Guard
    owner: int
    """The `concurrency` of the place where one thread has it to itself."""
    variance: int
    """That of the place where it was made."""
    is_reduction_copy: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Allocatable:
    pointer: Value
    """To the descriptor."""
    element: str
    data: Slot | None


@dataclass(slots=True)
class Scope:
    values: dict[str, tuple[Value, ...]] = field(default_factory=dict)
    """By type. These are never poison, so they may be used for anything."""
    fragile: tuple[Value, ...] = ()
    """May be poison or a NaN's payload: computed with and observed, but never branched on."""
    unwritten: tuple[Value, ...] = ()
    """May come from unwritten memory: only stored to scratch slots."""
    positive: tuple[Value, ...] = ()
    """Above zero as signed numbers, because of the control flow that leads here."""
    slots: tuple[Slot, ...] = ()
    written: dict[Slot, int] = field(default_factory=dict)
    """For each slot, a bit for each cell that holds a value."""
    fresh: list[Value] = field(default_factory=list)
    """Defined since this scope began."""
    dead: bool = False
    """No run gets here, so anything valid will do."""
    accumulators: tuple[Accumulator, ...] = ()
    allocatables: tuple[Allocatable, ...] = ()
    mailbox: Slot | None = None
    """Shared by the innermost team, and touched only between barriers."""
    new_shared: Callable[[], tuple[Slot, int]] | None = None
    """Makes a zero that the innermost team shares, and gives the `repeats` of its body."""
    indices: tuple[Index, ...] = ()
    unshown: list[Slot] = field(default_factory=list)
    """Arrays that were made in this scope, to be shown before it ends."""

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
        """OpenMP lets no explicit task use a reduction's private copy."""
        self.accumulators = tuple(a for a in self.accumulators if not a.is_reduction_copy)

    def is_full(self, slot: Slot) -> bool:
        return not slot.scratch and self.written.get(slot) == slot.all_cells
