"""Logical threads and the happens-before order between them.

Threads run one after another, each with a vector clock. Two accesses race if they overlap, one
writes, no lock is held at both, and neither happens before the other. So a race shows on the first
run, whatever the order in which the threads happened to go. Locks and atomics order nothing here:
the order in which one run took a lock would hide the races of another.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from scopecheck.engine.memory import Allocation
from scopecheck.engine.runs import Ending
from scopecheck.engine.values import Stop
from scopecheck.ir import Op
from scopecheck.ir.symbols import describe

ATOMIC = "atomic"
"""The lock that every atomic access counts as holding."""
_GRANULE = 3
"""Accesses are filed under their offset shifted right by this."""


@dataclass(frozen=True, slots=True)
class Schedule:
    """The choices that a parallel program leaves to its runtime."""

    team_size: int = 3
    contrary: bool = False
    """Iterations and threads go last to first, and tasks run as late as they may."""


class Thread:
    def __init__(self, name: str) -> None:
        self.name = name
        self.time = 0
        self.clock: dict[Thread, int] = {}
        """The last time of each other thread that happens before now."""
        self.stack: list[Allocation] = []
        self.stack_bytes = 0
        self.locks: frozenset[str] = frozenset()
        self.depth = 0
        self.context: Any = None
        """What OpenMP knows about it."""

    def fork(self, name: str) -> Thread:
        child = Thread(f"{name} of {self.name}" if self.depth else name)
        child.clock, child.depth, child.context = self.release(), self.depth + 1, self.context
        return child

    def release(self) -> dict[Thread, int]:
        """A clock that orders all that this thread has done so far before whoever acquires it."""
        self.time += 1
        return {**self.clock, self: self.time - 1}

    def acquire(self, clock: dict[Thread, int]) -> None:
        for thread, time in clock.items():
            if self.clock.get(thread, -1) < time:
                self.clock[thread] = time

    @contextmanager
    def holding(self, lock: str) -> Iterator[None]:
        before, self.locks = self.locks, self.locks | {lock}
        yield
        self.locks = before

    def join(self, others: Iterable[Thread]) -> None:
        for other in others:
            self.acquire(other.release())


class _Access(NamedTuple):
    thread: Thread
    start: int
    end: int
    writes: bool
    locks: frozenset[str]


class History:
    """The latest accesses to one allocation, with their times and ops."""

    def __init__(self, epoch: int) -> None:
        self.epoch = epoch
        self.reads: dict[int, dict[_Access, tuple[int, Op]]] = {}
        self.writes: dict[int, dict[_Access, tuple[int, Op]]] = {}

    def record(
        self, allocation: Allocation, thread: Thread, start: int, size: int, writes: bool, op: Op
    ) -> None:
        access = _Access(thread, start, start + size, writes, thread.locks)
        for granule in range(start >> _GRANULE, ((access.end - 1) >> _GRANULE) + 1):
            for earlier in (self.writes, self.reads) if writes else (self.writes,):
                for other, (time, other_op) in earlier.get(granule, {}).items():
                    if other.thread is thread or thread.clock.get(other.thread, -1) >= time:
                        continue
                    overlap = other.start < access.end and start < other.end
                    if overlap and other.locks.isdisjoint(access.locks):
                        raise _race(allocation, other, other_op, access, op)
            mine = self.writes if writes else self.reads
            mine.setdefault(granule, {})[access] = (thread.time, op)


def _race(allocation: Allocation, first: _Access, first_op: Op, second: _Access, op: Op) -> Stop:
    def tell(access: _Access) -> str:
        return f"{access.thread.name} {'writes' if access.writes else 'reads'}"

    origin = allocation.origin
    memory = describe(origin) if isinstance(origin, Op) else origin
    detail = f"{tell(first)} the memory of {memory} at {describe(first_op)}, and {tell(second)} it"
    on_stack = isinstance(origin, Op) and origin.opdef.is_alloca
    return Stop(Ending.RACE, detail, op, on_stack=on_stack)
