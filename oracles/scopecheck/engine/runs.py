"""What one run of a function shows from outside, whichever engine ran it."""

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

    A run that stands for a compiler's input ignores those bits. A run of its output uses the
    sample, which is one of the executions that the output allows.
    """

    sample: Any
    mask: int = -1


@dataclass(frozen=True, slots=True)
class Near(Undef):
    """A float that is within `error` of the sample. What is computed from it is not fixed."""

    error: float = 0.0


@dataclass(frozen=True, slots=True)
class Address(Undef):
    """Where an allocation lies. All that is fixed is whether it is another, or null."""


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
    """A reduction rounded floats, in an order that is the runtime's choice."""
    USES_TENSORS = auto()
    """Whoever gives them memory may leave it to a later pass to free it."""
    READS_UNDEFINED = auto()
    VIEW_OUT_OF_BOUNDS = auto()
    """Which MLIR calls undefined behaviour, though its own passes make such views."""
    MADE_UP_VALUES = auto()
    """It got values from outside that native code would not get."""
    ALIGNED_BY_LUCK = auto()
    """An access that states no alignment went to memory that need not have that of its type."""
    TASK_IN_LEAGUE = auto()
    """A task was started in teams with no parallel region between."""
    LOOP_OF_LONE_THREADS = auto()
    """A composite distribute loop ran in teams that are limited to one thread."""


@dataclass(slots=True)
class Run:
    ending: Ending
    detail: str = ""
    """Why and where it ended badly, for a person to read."""
    cause: str = ""
    """The kind of undefined behaviour, without the place."""
    culprit: str = ""
    """The name of the op at which it ended badly."""
    on_stack: bool = False
    """The memory of a race is an alloca's."""
    on_heap: bool = False
    """It ended by freeing what it must not, or by using what it had freed."""
    signal: int = 0
    """The one that killed a native run."""
    results: list[Scalar] = field(default_factory=list)
    memory: dict[int | str, dict[int, Scalar]] = field(default_factory=dict)
    """By a buffer's position or a public global's name, its bytes; at least those written."""
    calls: list[tuple[Any, ...]] | None = field(default_factory=list)
    """Name and scalar arguments of each call to a declared function; None if they were lost."""
    pure_callees: Set[str] = frozenset()
    """Declared functions that have no effect, so that calls to them may come and go."""
    volatile: list[tuple[Any, ...]] | None = None
    """What each volatile access did, and any value that it wrote. Native runs do not show them."""
    shown: Mapping[str, list[tuple[Any, ...]]] | None = None
    """As `engine.externals` logs it, by name and types. Native runs show none of it."""
    heap_blocks: int = 0
    """Allocated and not freed."""
    steps: int = 0
    is_scheduled: bool = False
    """It made a choice that is the runtime's, such as the order of a reduction."""
    parallel_depth: int = 0
    largest_team: int = 0
    entered: Set[Block] = frozenset()
    facts: Set[Fact] = frozenset()
    guessed: bool = False
    """The run followed the sample of an undefined value, or made a choice that is a target's."""
