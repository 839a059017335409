"""Optional features for rules that the profiles' programs never lean on."""

from __future__ import annotations

from scopecheck.dialects.llvm.types import pointer_in
from scopefuzz.generate.control import guards
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.features import LLVM
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import slots
from scopefuzz.generate.omp import accumulators, exchanges
from scopefuzz.generate.omp.clauses import Clauses


def rare_value(g: Builder) -> None:
    """Code that only one value in billions leads to."""
    x = values.variable(g, g.integer_types[0])
    number = g.choices.between(1 << 10, 1 << 30)
    guards.when(g, ops.compare(g, "eq", x, number), lambda: g.statements(1, 2))


def stated_alignment(g: Builder) -> None:
    type, stated = g.integer_types[0], {"alignment": f"{g.choices.pick((8, 16, 64))} : i64"}
    size, value = ops.constant(g, "i32", 1), values.value(g, type)
    pointer = g.compute(
        "llvm.alloca", [size], pointer_in(g.alloca_space), {"elem_type": type, **stated}
    )
    g.emit("llvm.store", [value, pointer], (), stated)
    g.scope.define(g.compute("llvm.load", [pointer], type, stated))


def _bytes(g: Builder) -> Slot:
    return slots.full_slot(g, "i8", (4,), in_llvm=True)


def overlapping_move(g: Builder) -> None:
    slot = _bytes(g)
    ends = g.choices.shuffled([slot.pointer, slots.gep(g, slot.pointer, "i8", (1,))])
    g.emit("llvm.intr.memmove", [*ends, ops.constant(g, "i32", 3)], (), {"isVolatile": "false"})
    g.scope.define(slots.read(g, slot, (g.choices.below(4),), "i8"))


def backward_pointer(g: Builder) -> None:
    end = slots.gep(g, _bytes(g).pointer, "i8", (4,))
    g.scope.define(
        g.compute("llvm.load", [slots.gep(g, end, "i8", (-g.choices.between(1, 4),))], "i8")
    )


def frozen_value(g: Builder) -> None:
    """Which value it is stays open, so nothing may branch on it."""
    x = values.variable(g, g.integer_types[0])
    g.scope.define_fragile(g.compute("llvm.freeze", [ops.binary(g, "muli", x, x, "nsw")], x.type))


def relay(g: Builder) -> None:
    """One thread writes the mailbox, and one, which need not be the same, reads it."""
    mailbox = g.scope.mailbox
    assert mailbox is not None
    g.emit("omp.barrier")
    with g.region() as region:
        slots.write(g, mailbox, (), values.value(g, mailbox.type))
        g.emit("omp.terminator")
    Clauses("omp.single").emit(g, region)
    with g.region() as region:
        accumulators.contribute(g, slots.read(g, mailbox, (), mailbox.type))
        g.emit("omp.terminator")
    Clauses("omp.single").emit(g, region)


STATEMENTS = (
    Statement(rare_value, 6, ("rare-values",), Builder.can_nest),
    Statement(stated_alignment, 4, (LLVM, "stated-alignments")),
    Statement(overlapping_move, 4, (LLVM, "overlapping-moves")),
    Statement(backward_pointer, 4, (LLVM, "backward-pointers")),
    Statement(frozen_value, 4, (LLVM, "overflow-flags", "frozen-values")),
    Statement(
        relay,
        20,
        ("omp-barrier", "omp-single", "omp-relays"),
        lambda g: exchanges.has_mailbox(g) and bool(accumulators.usable(g)),
    ),
)
