"""Loop counters that make every loop end: a back edge is taken only while its counter is low."""

from __future__ import annotations

from dataclasses import dataclass

from scopecheck.ir import Value
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import slots

MAX_TRIPS = 3


@dataclass(frozen=True, slots=True)
class Fuel:
    """A loop counter that goes from `start` towards `limit` in at most `MAX_TRIPS` steps."""

    start: Value
    limit: Value
    step: int
    slot: Slot | None
    """The stack slot that holds the counter, or None if block arguments carry the counter."""

    @classmethod
    def draw(cls, g: Builder, *, may_use_memory: bool = False) -> Fuel:
        type = values.wide_type(g)
        step = g.choices.pick((1, 1, 2, 3))
        limit = values.trip_count(g, type, MAX_TRIPS)
        if step > 1:
            limit = ops.binary(g, "muli", limit, step)
        start, slot = ops.constant(g, type, 0), None
        if may_use_memory and g.may("slots", 0.4):
            slot = slots.allocate(g, type, in_llvm=g.wants_llvm(type))
            slots.write(g, slot, (), start)
        return cls(start, limit, step, slot)

    def remains(self, g: Builder, counter: Value, *, exact: bool) -> Value:
        """Emit the test that the counter is below its limit.

        `exact` promises that the counter meets the limit and never passes it, which permits `ne`.
        """
        predicate = g.choices.pick(("slt", "ult", "ne") if exact else ("slt", "ult"))
        return ops.compare(g, predicate, counter, self.limit)

    def current(self, g: Builder, passed: Value) -> Value:
        return slots.read(g, self.slot, (), passed.type) if self.slot else passed

    def burn(self, g: Builder, passed: Value) -> Value:
        """Emit the increment of the counter, and return the new value."""
        flags = g.choices.pick(ops.OVERFLOW_FLAGS) if g.may("overflow-flags", 0.3) else ""
        counter = ops.binary(g, "addi", self.current(g, passed), self.step, flags)
        if self.slot:
            slots.write(g, self.slot, (), counter)
        return counter
