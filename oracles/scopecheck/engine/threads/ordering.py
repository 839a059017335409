"""Logical threads and the happens-before order between them.

Threads run one after another, each with a vector clock. Two accesses race if they overlap, one
writes, no lock is held at both, and neither happens before the other. So a race shows on the first
run, whatever the order in which the threads happened to go. Locks and relaxed atomics order nothing
here: the order in which one run took a lock would hide the races of another.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from scopecheck.engine.memory.allocations import Allocation
from scopecheck.engine.runs import Ending
from scopecheck.engine.stops import Stop
from scopecheck.ir import Op
from scopecheck.ir.symbols import describe

ATOMIC = "atomic"
"""The name of the imaginary lock that every atomic access holds, so that atomics never race."""
_LONGEST_NAME = 200
_GRANULE = 3
"""The log2 of the size in bytes of the chunks under which accesses are indexed."""


class Schedule(NamedTuple):
    """The choices that a parallel program leaves to its runtime."""

    team_size: int = 3
    contrary: bool = False
    """Whether threads and iterations run in reverse, tasks run late, and cancellation works."""
    most_threads: int | None = None
    """The most threads that any team gets, even if it asks for more. None means no limit."""
    rotation: int = 0
    """The number of threads that are moved from the front of the running order to its end."""
    seed: int = 0
    """If not zero, the seed for interleaving threads at random and dividing loops differently."""


class Thread:
    """A logical thread with its vector clock and stack.

    A thread that has been joined counts as a part of its joiner, which keeps clocks small.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.time = 0
        self.clock: dict[Thread, int] = {}
        """The vector clock: for each other thread, its latest time that happens before now."""
        self.fenced: dict[Thread, int] = {}
        """The clock at the thread's last release fence, which its relaxed stores pass on."""
        self.unacquired: dict[Thread, int] = {}
        """The clock that its relaxed loads have read, which an acquire fence takes over."""
        self.polled: object = None
        """The op, address and value of its last atomic access. If they repeat, it is waiting."""
        self.joined: tuple[Thread, int] | None = None
        self.stack: list[Allocation] = []
        self.stack_bytes = 0
        self.locks: frozenset[str] = frozenset()
        self.depth = 0
        self.context: Any = None
        """The thread's OpenMP state, a `teams.Context`, or None before it meets any OpenMP."""
        self.coordinates: Mapping[str, Sequence[int]] = {}
        """Within a `gpu.launch`, the thread's ids and the sizes of the launch, by name."""
        self.hardware: tuple[int, ...] = ()
        """In translated device code, the thread's kernel launch, team and number."""
        self.constructs = 0
        """The number of worksharing constructs that the thread has met since its last barrier."""
        self.strand = object()
        """What the thread's calls are ordered within. Each share of divided work has its own."""
        self.lanes: Any = None
        """Within a simd loop, the `Lanes` that record its accesses."""
        self.in_recipe = False
        """Whether the thread is running a region of a privatizer or of a reduction declaration."""

    def fork(self, name: str) -> Thread:
        child = Thread(f"{name} of {self.name}"[:_LONGEST_NAME] if self.depth else name)
        child.clock, child.depth, child.context = self.release(), self.depth + 1, self.context
        child.coordinates, child.hardware = self.coordinates, self.hardware
        return child

    def follows(self, other: Thread, time: int) -> bool:
        """Whether what `other` did at `time` happens before this thread's current point."""
        while other is not self and self.clock.get(other, -1) < time:
            if other.joined is None:
                return False
            other, time = other.joined
        return True

    def release(self) -> dict[Thread, int]:
        """Return a clock that orders this thread's past before any thread that acquires it."""
        self.time += 1
        return {**self.clock, self: self.time - 1}

    def acquire(self, clock: dict[Thread, int]) -> None:
        for thread, time in clock.items():
            if not self.follows(thread, time):
                self.clock[thread] = time

    @contextmanager
    def holding(self, lock: str) -> Iterator[None]:
        before, self.locks = self.locks, self.locks | {lock}
        yield
        self.locks = before

    @contextmanager
    def unordered(self, lanes: Any = None) -> Iterator[None]:
        """Run work that another thread or lane might have got, as a strand of its own."""
        before, self.strand, self.lanes = (self.strand, self.lanes), object(), lanes
        try:
            yield
        finally:
            self.strand, self.lanes = before

    def join(self, ended: Sequence[Thread]) -> None:
        for other in ended:
            if other.joined is None:
                other.joined = (self, self.time)
                self.clock.pop(other, None)
        for other in ended:
            self.acquire(other.release())


_Access = tuple[int, int, bool, frozenset[str]]
"""A memory access: its start and end offsets, whether it writes, and the locks held."""
_Made = dict[Thread, tuple[int, Op]]
"""For one kind of access, the time and the op at which each thread last made it."""


class History:
    """The accesses to one allocation that a later one could still race with.

    Most memory is private, so accesses are only listed until a second thread comes.
    """

    __slots__ = ("_first", "_granules", "_listed", "_moment", "_recorded", "epoch")
    _granules: dict[int, dict[_Access, _Made]]
    _recorded: set[_Access]
    """The accesses recorded since the thread or its time last changed, so repeats are skipped."""

    def __init__(self, epoch: int, first: Thread) -> None:
        self.epoch, self._first = epoch, first
        self._listed: dict[_Access, tuple[int, Op]] = {}
        self._moment: tuple[Thread, int] | None = None
        """The thread and time of the last access, or None while only one thread uses the memory."""

    def record(
        self, allocation: Allocation, thread: Thread, start: int, size: int, writes: bool, op: Op
    ) -> int:
        """Record an access, and stop the run if it races. Return the number of comparisons made."""
        end, locks = start + size, thread.locks
        access = (start, end, writes, locks)
        if self._moment is None:
            if thread is self._first:
                self._listed[access] = (thread.time, op)
                return 0
            self._granules = {}
            for earlier, when in self._listed.items():
                for granule in _granules_of(earlier):
                    self._granules.setdefault(granule, {})[earlier] = {self._first: when}
        if (moment := (thread, thread.time)) != self._moment:
            self._moment, self._recorded = moment, set()
        elif access in self._recorded:
            return 0
        self._recorded.add(access)
        compared = 0
        for granule in _granules_of(access):
            kinds = self._granules.setdefault(granule, {})
            for (low, high, wrote, held), made in kinds.items():
                if not (
                    (writes or wrote) and low < end and start < high and held.isdisjoint(locks)
                ):
                    continue
                compared += len(made)
                for other, (time, where) in made.items():
                    if other is not thread and not thread.follows(other, time):
                        raise _race(
                            allocation, Party(other, wrote, where), Party(thread, writes, op)
                        )
                # Any access that would race with these earlier ones also races with this write.
                if writes and not locks and start <= low and high <= end:
                    made.clear()
            _add(kinds.setdefault(access, {}), thread, op)
        return compared


def _granules_of(access: _Access) -> range:
    return range(access[0] >> _GRANULE, ((access[1] - 1) >> _GRANULE) + 1)


def _add(made: _Made, thread: Thread, op: Op) -> None:
    """Record an access by `thread` in `made`, the table of each thread's last such access.

    Each time the table doubles in size, the entries that happen before this access are dropped.
    """
    if thread not in made and len(made) > 4 and len(made).bit_count() == 1:
        for earlier in [t for t, (time, _) in made.items() if thread.follows(t, time)]:
            del made[earlier]
    made[thread] = (thread.time, op)


class Party(NamedTuple):
    """One side of a race."""

    thread: Thread
    writes: bool
    op: Op

    @property
    def verb(self) -> str:
        # A store that leaves the memory as it is was recorded as a read.
        return "writes" if self.writes or self.op.opdef.is_store else "reads"


class Race(Stop):
    """The end of a run at a race, with the memory and the two accesses."""

    memory: Allocation
    parties: tuple[Party, Party]


def _race(allocation: Allocation, first: Party, second: Party) -> Race:
    origin = allocation.origin
    memory = describe(origin) if isinstance(origin, Op) else origin
    detail = f"{first.thread.name} {first.verb} the memory of {memory} at {describe(first.op)}"
    detail += f", and {second.thread.name} {second.verb} it"
    on_stack = isinstance(origin, Op) and origin.opdef.is_alloca
    race = Race(Ending.RACE, detail, second.op, on_stack=on_stack)
    race.memory, race.parties = allocation, (first, second)
    return race
