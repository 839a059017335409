"""Statements in which an OpenMP team's threads exchange values, or keep private ones.

Most use the team's mailbox, a shared variable that is accessed only between barriers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Op, Region, Value
from scopecheck.ir.operands import set_operand_groups
from scopefuzz.generate.core import observation, ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import READ_ONLY, Accumulator, Guard, Slot
from scopefuzz.generate.fortran.recipes import copier
from scopefuzz.generate.memory import slots
from scopefuzz.generate.omp import accumulators, loops, recipes
from scopefuzz.generate.omp.clauses import Clauses, finish_body, schedule
from scopefuzz.generate.omp.worksharing import barrier, can_start, in_team


def _on_one_thread(g: Builder, build: Callable[[], object]) -> None:
    """Emit a construct that runs the code from `build` on one thread and ends with a barrier."""

    def body(terminator: str = "omp.terminator", types: Sequence[str] = ()) -> Region:
        with g.region(types) as region:
            build()
            g.emit(terminator)
        return region

    if g.may("omp-wsloop", 0.35):
        once = [ops.constant(g, "i32", bound) for bound in (0, 1, 1)]
        with g.region() as region:
            g.emit("omp.loop_nest", once, regions=[body("omp.yield", ["i32"])])
        Clauses("omp.wsloop").emit(g, region)
    elif g.may("omp-sections", 0.4):
        with g.region() as region:
            g.emit("omp.section", regions=[body()])
            g.emit("omp.terminator")
        Clauses("omp.sections").emit(g, region)
    elif g.may("omp-masked", 0.5):
        g.emit("omp.masked", regions=[body()])
        g.emit("omp.barrier")
    else:
        Clauses("omp.single").emit(g, body())


def _post(g: Builder) -> Slot:
    """Emit a barrier and then one thread's write to the team's shared slot, and return the slot."""
    mailbox = g.scope.mailbox
    assert mailbox is not None

    def write() -> None:
        """Store twice, since a thread that wrongly skips the barrier seldom overlaps one store."""
        for _ in range(2):
            slots.write(g, mailbox, (), values.value(g, mailbox.type, 0.5))

    barrier(g)
    _on_one_thread(g, write)
    return mailbox


def _receive(g: Builder, slot: Slot) -> None:
    received = g.scope.define(slots.read(g, slot, (), slot.type))
    if accumulators.usable(g):
        accumulators.contribute(g, received)


def broadcast(g: Builder) -> None:
    _receive(g, _post(g))


def relay(g: Builder) -> None:
    """Emit two `omp.single` ops in a row: the first writes a shared slot, and the second reads it.

    Different threads may run the two, so the barrier that ends the first is needed.
    """
    mailbox = g.scope.mailbox
    assert mailbox is not None
    barrier(g)
    with g.region() as region:
        slots.write(g, mailbox, (), values.value(g, mailbox.type))
        g.emit("omp.terminator")
    Clauses("omp.single").emit(g, region)
    with g.region(variance=g.place.variance - 1, binding="") as region:
        _receive(g, mailbox)
        observation.observe_unused(g)
        g.emit("omp.terminator")
    Clauses("omp.single").emit(g, region)


def _linear(g: Builder, name: str, variable: Slot, **place: Any) -> None:
    clauses, amount = Clauses(name), g.choices.between(1, 3)
    step = ops.constant(g, "i32", amount)
    clauses.operands |= {"linear": [variable.pointer], "linear_step": [step]}
    clauses.properties["linear_var_types"] = f"[{variable.type}]"

    def advance() -> None:
        current = g.scope.define(g.compute("llvm.load", [variable.pointer], variable.type))
        g.emit("llvm.store", [ops.binary(g, "addi", current, amount), variable.pointer])

    loops.emit_loop(g, [clauses], loops.draw_bounds(g), advance, **place)


def linear_loop(g: Builder) -> None:
    _linear(g, "omp.wsloop", _post(g), variance=g.place.variance - 1)


def _own_variable(g: Builder, type: str) -> Slot:
    slot = slots.generic(g, slots.allocate(g, type, in_llvm=True))
    slots.write(g, slot, (), values.value(g, slot.type, 0.5))
    return slot


def linear_simd(g: Builder) -> None:
    variable = _own_variable(g, g.choices.pick(("i32", "i64")))
    _linear(g, "omp.simd", variable, leaf=True, concurrency=g.place.concurrency + 1)


def ordered_loop(g: Builder) -> None:
    """Emit an ordered loop whose iterations update a shared variable in an order-dependent way."""
    mailbox, clauses = _post(g), Clauses("omp.wsloop", properties={"ordered": "0 : i64"})
    schedule(g, clauses)

    def mix() -> None:
        part = values.variable(g, mailbox.type)
        with g.region() as region:
            scaled = ops.binary(g, "muli", slots.read(g, mailbox, (), mailbox.type), 3)
            slots.write(g, mailbox, (), ops.binary(g, "addi", scaled, part))
            g.emit("omp.terminator")
        g.emit("omp.ordered.region", regions=[region])

    loops.emit_loop(g, [clauses], loops.draw_bounds(g), mix, variance=g.place.variance - 1)
    _receive(g, mailbox)


def scan(g: Builder) -> None:
    mailbox, is_inclusive = _post(g), g.choices.chance(0.5)
    name = recipes.reduction_by_value(g, Accumulator(mailbox, "addi", Guard.REDUCTION, 0, 0))
    properties = {
        "reduction_syms": f"[@{name}]",
        "reduction_mod": "#omp<reduction_modifier(inscan)>",
    }
    bounds = [triple[role] for triple in loops.draw_bounds(g, "") for role in range(3)]
    place: dict[str, Any] = {"variance": g.place.variance - 1, "binding": "", "leaf": True}
    with g.region([POINTER]) as wrapper:
        own = Slot(wrapper.entry.arguments[0], mailbox.type, (), READ_ONLY)
        with g.region([bounds[0].type], trips=loops.TRIPS, parallel=True, **place) as body:

            def add() -> None:
                part = ops.convert(g, body.entry.arguments[0], own.type, signed=True)
                slots.write(
                    g, own, (), ops.binary(g, "addi", slots.read(g, own, (), own.type), part)
                )

            phases = (add, lambda: _receive(g, own))[:: 1 if is_inclusive else -1]
            phases[0]()
            set_operand_groups(
                g.emit("omp.scan"), [[own.pointer], []][:: 1 if is_inclusive else -1]
            )
            g.scope.values, g.scope.fresh = {}, []
            phases[1]()
            g.emit("omp.yield")
        g.emit("omp.loop_nest", bounds, regions=[body])
    Clauses("omp.wsloop", {"reduction": [mailbox.pointer]}, properties).emit(g, wrapper)
    _receive(g, mailbox)


def _copier(g: Builder, type: str) -> str:
    name = f"copy_{type}{g.suffix}"
    g.symbols.setdefault(name, copier(name, type))
    return name


def copy_private(g: Builder) -> None:
    variables = [
        _own_variable(g, g.choices.pick(("i32", "i64"))) for _ in range(g.choices.between(1, 2))
    ]
    names = ", ".join(f"@{_copier(g, slot.type)}" for slot in variables)
    pointers: list[Value] = [slot.pointer for slot in variables]
    inside: dict[str, Any] = {"variance": g.place.variance - 1, "binding": ""}
    with g.region(many_blocks=True, parallel=True, **inside) as region:
        for slot in variables:
            slots.write(g, slot, (), values.value(g, slot.type, 0.5))
        finish_body(g, 0, 1)
    Clauses("omp.single", {"copyprivate": pointers}, {"copyprivate_syms": f"[{names}]"}).emit(
        g, region
    )
    for slot in variables:
        _receive(g, slot)


def thread_private(g: Builder) -> None:
    name, type = f"own{len(g.symbols)}{g.suffix}", g.choices.pick(("i32", "i64"))
    properties = {"sym_name": f'"{name}"', "global_type": type, "value": f"0 : {type}"}
    properties |= {"linkage": "#llvm.linkage<internal>", "addr_space": "0 : i32"}
    g.symbols[name] = Op("llvm.mlir.global", (), (), properties, [Region()])

    def own() -> Slot:
        address = g.compute("llvm.mlir.addressof", (), POINTER, {"global_name": f"@{name}"})
        return Slot(g.compute("omp.threadprivate", [address], POINTER), type, (), READ_ONLY)

    slots.write(g, own(), (), values.value(g, type, 0.5))
    if g.choices.chance(0.5):
        barrier(g)
    _receive(g, own())


def has_mailbox(g: Builder) -> bool:
    return in_team(g) and g.scope.mailbox is not None


def _in_outermost_team(g: Builder) -> bool:
    """Whether the builder is directly in an outermost parallel region of `@main`.

    Elsewhere, two regions that run at once could share a primary thread and its threadprivate
    variables.
    """
    return in_team(g) and g.place.concurrency == 1 and g.function.name == "main"


STATEMENTS = (
    Statement(broadcast, 12, ("omp-barrier", "omp-single"), has_mailbox),
    Statement(relay, 24, ("omp-relays",), has_mailbox),
    Statement(linear_loop, 14, ("omp-linear",), has_mailbox),
    Statement(linear_simd, 3, ("omp-simd-linear",), can_start),
    Statement(ordered_loop, 12, ("omp-ordered",), has_mailbox),
    Statement(scan, 10, ("omp-scan",), has_mailbox),
    Statement(copy_private, 10, ("omp-copyprivate",), in_team),
    Statement(thread_private, 10, ("omp-threadprivate",), _in_outermost_team),
)
