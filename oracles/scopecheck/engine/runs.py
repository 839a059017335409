"""The observable outcome of one run of a function, whether interpreted or native."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from scopecheck.ir import Block


@dataclass(frozen=True, slots=True)
class Poison:
    origin: str


@dataclass(frozen=True, slots=True)
class Undef:
    """A value of which the bits in `mask` are not fixed. `sample` is one value that it may have.

    In a run of the compiler's input, those bits are not compared. A run of its output uses the
    sample, which is one of the executions that the output allows.
    """

    sample: Any
    mask: int = -1


@dataclass(frozen=True, slots=True)
class Near(Undef):
    """An inexact float that is within `error` of `sample`. Results computed from it are undef."""

    error: float = 0.0


@dataclass(frozen=True, slots=True)
class Address(Undef):
    """A pointer as an integer. Only its equality with other addresses and with zero is fixed."""


Scalar = int | float | Poison | Undef


class Ending(Enum):
    RETURNED = "returns"
    UNDEFINED = "has undefined behaviour"
    RACE = "has a race"
    STACK_OVERFLOW = "overflows the stack"
    DEADLOCK = "deadlocks"
    ENDLESS = "does not finish"
    SIGNAL = "is killed"
    UNSUPPORTED = "cannot be run"


class Fact(Enum):
    """Something that happened in a run and limits what can be concluded from it."""

    UNDEF_MAY_BE_POISON = auto()
    """An op that can give poison got an undefined operand, and only its sample was tried."""
    ROUNDING_IS_OPEN = auto()
    """A reduction rounded floats, in an order that the runtime is free to choose."""
    USES_TENSORS = auto()
    """The run used tensors, so bufferization may leave their memory for a later pass to free."""
    READS_UNDEFINED = auto()
    VIEW_OUT_OF_BOUNDS = auto()
    """A subview reached out of bounds. MLIR calls that undefined, but its own passes do it."""
    MADE_UP_VALUES = auto()
    """The run got made-up results from external code, which a native run would not get."""
    ALIGNED_BY_LUCK = auto()
    """An access with no stated alignment went to memory that need not be aligned for its type."""
    TASK_IN_LEAGUE = auto()
    """A task was started inside `omp.teams`, with no parallel region in between."""
    LOOP_OF_LONE_THREADS = auto()
    """A composite distribute loop ran in teams that are limited to one thread."""


@dataclass(slots=True)
class Run:
    ending: Ending
    detail: str = ""
    """Why and where the run ended, for people to read. Empty if the function returned."""
    cause: str = ""
    """The key that names the undefined behaviour which ended the run, if that is how it ended."""
    culprit: str = ""
    """The name of the op that ended the run, or of the op that made the poison which did."""
    on_stack: bool = False
    """Whether the run ended in a race on the memory of an alloca."""
    on_heap: bool = False
    """Whether the run ended in a double free, an invalid free or a use after free."""
    signal: int = 0
    """The number of the signal that killed a native run, or zero."""
    results: list[Scalar] = field(default_factory=list)
    memory: dict[int | str, dict[int, Scalar]] = field(default_factory=dict)
    """The final bytes by offset, at least those written, of each buffer argument and global.

    A buffer's key is its argument position, and a public global's key is its name.
    """
    calls: list[tuple[Any, ...]] | None = field(default_factory=list)
    """The name and scalar arguments of each call to a declared function. None if the log filled."""
    pure_callees: Set[str] = frozenset()
    """The names of declared functions with no side effects, whose calls a pass may add or drop."""
    volatile: list[tuple[Any, ...]] | None = None
    """The kind of each volatile access, with any value stored. None if they were not recorded."""
    shown: Mapping[str, list[tuple[Any, ...]]] | None = None
    """The values passed to external code, as `inputs.externals` logs them. None if run natively."""
    heap_blocks: int = 0
    """The number of heap blocks that the run allocated and did not free."""
    steps: int = 0
    is_scheduled: bool = False
    """Whether the run made a choice that is up to the runtime, such as the order of a reduction."""
    parallel_depth: int = 0
    largest_team: int = 0
    entered: Set[Block] = frozenset()
    facts: Set[Fact] = frozenset()
    guessed: bool = False
    """Whether the run depended on an unspecified value, so another result may also be right."""
