"""The dependences between iterations of a simd loop, which runs in order here."""

from __future__ import annotations

from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import Allocation
from scopecheck.ir import Op
from scopecheck.symptoms import Key


class Lanes:
    """The accesses of a simd loop, in which iterations closer than `distance` may run together.

    Lanes go through the body side by side. That keeps a dependence which points forward in the
    body, and breaks one which points back.
    """

    def __init__(self, machine: Machine, loop: Op, distance: float) -> None:
        self._machine, self._loop, self._distance = machine, loop, distance
        self._places = {op: place for place, op in enumerate(loop.walk())}
        self._last: dict[tuple[Allocation, int, bool], tuple[int, int]] = {}
        """The iteration and the place in the body of the last read and write at each address."""
        self.iteration = 0

    def record(self, allocation: Allocation, offset: int, writes: bool, op: Op) -> None:
        origin, place = allocation.origin, self._places.get(op)
        is_private = isinstance(origin, Op) and (origin.opdef.is_recipe or origin.opdef.has_clauses)
        if place is None or is_private or self._machine.thread.locks:
            return
        for wrote in {True, not writes}:
            iteration, earlier = self._last.get((allocation, offset, wrote), (self.iteration, 0))
            if 0 < self.iteration - iteration < self._distance and place < earlier:
                self._machine.note_fault(Key.LANES_CONFLICT, self._loop)
        self._last[allocation, offset, writes] = (self.iteration, place)
