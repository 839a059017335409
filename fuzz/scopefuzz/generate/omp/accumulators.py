"""Integers that many threads add to, by reduction, atomically or under a lock."""

from __future__ import annotations

from collections.abc import Callable

from scopecheck.ir import Op, Value
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.scope import Accumulator, Guard
from scopefuzz.generate.memory import slots
from scopefuzz.generate.omp import atomics

IDEMPOTENT = ("ori", "andi", "maxsi", "minui")
_COUNTING = ("addi", "addi", "xori")
_LOCK_HINTS = (0, 1, 2)
"""OpenMP's omp_sync_hint_none, uncontended and contended."""


def create(g: Builder, guard: Guard) -> Accumulator:
    """Emit and initialize a new accumulator, which is not yet in any scope.

    The caller brings it into a construct's scope, and calls `publish` after the construct.
    """
    type = g.choices.pick(("i32", "i64"))
    slot = slots.generic(g, slots.allocate(g, type, in_llvm=True))
    slots.write(g, slot, (), values.value(g, type, 0.5))
    operation = g.choices.pick(g.choices.pick((IDEMPOTENT, _COUNTING)))
    return Accumulator(slot, operation, guard, g.place.concurrency, g.place.variance)


def publish(g: Builder, accumulator: Accumulator) -> None:
    """Load the final value of a reduction variable, after the construct that adds to it has ended.

    The variable also comes into scope as an ordinary slot.
    """
    slot = g.scope.add_slot(accumulator.slot, written=True)
    g.scope.define(slots.read(g, slot, (), slot.type))


def usable(g: Builder) -> list[Accumulator]:
    """Return the reduction variables that code here can update with no race and a fixed result."""
    place = g.place
    return [
        accumulator
        for accumulator in g.scope.accumulators
        if accumulator.operation in IDEMPOTENT or accumulator.variance == place.variance
        if accumulator.owner == place.concurrency
        or (accumulator.guard is not Guard.REDUCTION and not place.leaf)
    ]


def _lock(g: Builder) -> dict[str, str]:
    """Return the properties of an `omp.critical`. All those of a program have one name, or none."""
    if not g.may("omp-named-locks", 1):
        return {}
    name = f"lock{g.suffix}"
    properties = {"sym_name": f'"{name}"', "hint": f"{g.choices.pick(_LOCK_HINTS)} : i64"}
    g.symbols.setdefault(name, Op("omp.critical.declare", properties=properties))
    return {"name": f"@{name}"}


def contribute(g: Builder, value: Value, meanwhile: Callable[[], object] = lambda: None) -> None:
    """Emit an update of a usable accumulator with `value`: plain, atomic, or in `omp.critical`.

    In the last case, `meanwhile` emits more code between the load and the store.
    """
    accumulator = g.choices.recent(usable(g))
    slot = accumulator.slot
    part = ops.convert(g, value, slot.type, signed=False)

    def update(old: Value) -> Value:
        return ops.binary(g, accumulator.operation, old, part)

    if accumulator.owner == g.place.concurrency:
        slots.write(g, slot, (), update(slots.read(g, slot, (), slot.type)))
    elif accumulator.guard is Guard.ATOMIC:
        g.exercised.add("omp-atomic")
        if g.may("omp-atomic-forms", 0.5):
            unseen = slots.generic(g, slots.allocate(g, slot.type, in_llvm=True))
            atomics.capture(g, slot, unseen, lambda: atomics.update(g, slot, update))
        else:
            atomics.update(g, slot, update)
    else:
        g.exercised.add("omp-critical")
        with g.region(many_blocks=True, leaf=True, binding="") as region:
            g.scope.accumulators = ()
            old = slots.read(g, slot, (), slot.type)
            meanwhile()
            slots.write(g, slot, (), update(old))
            g.emit("omp.terminator")
        g.emit("omp.critical", properties=_lock(g), regions=[region])
