"""The order that atomic accesses and fences put between threads, as in C++.

What a thread did before a release happens before what another does after an acquire that reads it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import resolve
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.ordering import ATOMIC
from scopecheck.ir import Op

_ACQUIRE, _RELEASE, _SEQUENTIAL = "acquire", "release", "seq_cst"
_PARTS = {_ACQUIRE: {_ACQUIRE}, _RELEASE: {_RELEASE}, "acq_rel": {_ACQUIRE, _RELEASE}}
_PARTS[_SEQUENTIAL] = {_ACQUIRE, _RELEASE, _SEQUENTIAL}


@contextmanager
def atomically(
    machine: Machine, op: Op, pointer: Any, order: str, *, reads: bool, writes: bool
) -> Iterator[None]:
    """Make the accesses in the `with` block one atomic access, with an order such as `acquire`."""
    thread, (allocation, offset) = machine.thread, resolve(pointer, 0)
    applies = {_ACQUIRE: reads, _RELEASE: writes, _SEQUENTIAL: True}
    parts = [part for part in _PARTS.get(order, ()) if applies[part]]
    machine.orderings.update((part, allocation) for part in parts)
    cell = allocation.cells.get(offset)
    before, thread.polled = thread.polled, (op, pointer, cell and cell.value)
    with teams.holding(machine, ATOMIC, is_waiting=reads and before == thread.polled):
        released = machine.runtime.get(("released", pointer), {}) if reads else {}
        if _ACQUIRE in parts:
            thread.acquire(released)
        elif released:
            thread.unacquired |= released
        yield
        if writes:
            own = thread.release() if _RELEASE in parts else thread.fenced
            merged = {t: max(time, released.get(t, time)) for t, time in own.items()}
            machine.runtime["released", pointer] = released | merged
            machine.fuel -= len(released)


def fence(machine: Machine, order: str) -> None:
    thread, parts = machine.thread, _PARTS.get(order, set())
    machine.orderings.update((part, None) for part in parts)
    if _ACQUIRE in parts:
        thread.acquire(thread.unacquired)
    if _RELEASE in parts:
        thread.fenced = thread.release()
