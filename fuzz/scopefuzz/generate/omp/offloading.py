"""Target regions, and the ways to map variables to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Value, attributes
from scopecheck.ir.operands import SEGMENTS, set_operand_groups
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.core import ops
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Guard, Scope, Slot
from scopefuzz.generate.memory import allocas, slots
from scopefuzz.generate.omp import accumulators, loops, regions
from scopefuzz.generate.omp.clauses import Clauses, finish_body


def entry_for(
    g: Builder,
    pointer: Value,
    type: str,
    flags: str = "to|from",
    *,
    members: Sequence[Value] = (),
    bounds: Sequence[Value] = (),
    holder: Sequence[Value] = (),
    **more: str,
) -> Value:
    """Emit an `omp.map.info`. `holder` is the address of the pointer to the data, if it has one."""
    capture = "ByCopy" if flags == "implicit" else "ByRef"
    properties = {
        "map_capture_type": f"#omp<variable_capture_kind({capture})>",
        "map_type": f"#omp<clause_map_flags {flags}>",
        SEGMENTS: attributes.array([1, len(holder), len(members), len(bounds)]),
        "var_type": type,
    }
    if members:
        places = ", ".join(f"[{index}]" for index in range(len(members)))
        properties |= {"members_index": f"[{places}]", "partial_map": "true"}
    return g.compute(
        "omp.map.info", [pointer, *holder, *members, *bounds], POINTER, properties | more
    )


def bounds_of(g: Builder, section: range, extent: int) -> Value:
    numbers = [ops.constant(g, "i64", n) for n in (section[0], section[-1], extent, 1, 0)]
    sizes = {SEGMENTS: attributes.array([1] * len(numbers))}
    return g.compute("omp.map.bounds", numbers, "!omp.map_bounds_ty", sizes)


def _member(g: Builder, pointer: Value, type: str, index: int) -> Value:
    place = {"elem_type": type, "rawConstantIndices": attributes.array([0, index])}
    address = g.compute("llvm.getelementptr", [pointer], POINTER, place)
    return entry_for(g, address, parse_type(type).member(index).text)


def _map(g: Builder, slot: Slot) -> tuple[Value, list[Value]]:
    """Emit the `omp.map.info` ops for a variable, and return its entry and its members' entries."""
    pointer, type = slots.cast(g, slot.pointer, POINTER), parse_type(slot.type)
    if type.sort is Sort.INTEGER and g.may("omp-map-by-copy", 0.5):
        return entry_for(g, pointer, slot.type, "implicit"), []
    members, bounds = [], []
    if type.sort is Sort.ARRAY and g.may("omp-map-bounds", 0.7):
        bounds = [bounds_of(g, range(type.length), type.length)]
    if type.sort is Sort.STRUCT and g.may("omp-map-members", 0.7):
        members = [_member(g, pointer, slot.type, index) for index in range(len(type.members))]
    return entry_for(g, pointer, slot.type, members=members, bounds=bounds), members


def _variable(g: Builder) -> Slot:
    shaped = {
        "omp-map-bounds": "!llvm.array<3 x i32>",
        "omp-map-members": "!llvm.struct<(i32, i32)>",
    }
    types = [type for feature, type in shaped.items() if feature in g.features]
    return slots.full_slot(g, g.choices.pick([slots.llvm_type(g), *types]), in_llvm=True)


@contextmanager
def _kernel(
    g: Builder, mapped: Sequence[Slot], evaluated: Sequence[Value] = (), visible: int = 2
) -> Iterator[tuple[list[Value], list[Slot]]]:
    """Emit an `omp.target` around the `with` body, which gets the host-evaluated values and slots.

    The region sees nothing else from outside. Only the first `visible` slots come into scope for
    random statements; the rest are mapped whole.
    """
    maps = [
        _map(g, slot) if at < visible else (entry_for(g, slot.pointer, slot.type), [])
        for at, slot in enumerate(mapped)
    ]
    entries = [entry for entry, _ in maps] + [one for _, members in maps for one in members]
    clauses = Clauses("omp.target", {"host_eval": list(evaluated), "map": entries})
    types = [value.type for value in (*evaluated, *entries)]
    with g.region(types, many_blocks=True, parallel=True, isolated=True, binding="") as region:
        g.scope, g.budget = Scope(dead=g.scope.dead), max(g.budget, 20)
        arguments = region.entry.arguments
        pointers = zip(mapped, arguments[len(evaluated) :], strict=False)
        inside = [Slot(pointer, slot.type, (), g.place.level) for slot, pointer in pointers]
        for slot in inside[:visible]:
            g.scope.add_slot(slot, written=True)
        yield arguments[: len(evaluated)], inside
    clauses.emit(g, region)


def _with_data(g: Builder, slot: Slot, build: Callable[[], object]) -> None:
    """Emit a target region with `build`, at times between ops that map `slot` in and out."""
    if not g.may("omp-target-data", 0.7):
        build()
        return
    pointer = slots.cast(g, slot.pointer, POINTER)

    def move(name: str, flags: str) -> None:
        entry = entry_for(g, pointer, slot.type, flags)
        set_operand_groups(g.emit(f"omp.target_{name}"), [[], [], [], [entry]])

    if g.choices.chance(0.5):
        move("enter_data", "to")
        build()
        move("update", "from")
        move("exit_data", "from")
        return
    entry = entry_for(g, pointer, slot.type)
    with g.region(many_blocks=True, depth=g.place.depth) as region:
        build()
        g.emit("omp.terminator")
    set_operand_groups(g.emit("omp.target_data", regions=[region]), [[], [], [entry], [], []])


def target(g: Builder) -> None:
    mapped = [_variable(g) for _ in range(g.choices.between(1, 2))]

    def build() -> None:
        with _kernel(g, mapped):
            if g.may("omp-teams", 0.5):
                regions.teams(g)
                g.emit("omp.terminator")
                return
            allocas.load(g)
            if g.may("omp-parallel", 0.6):
                regions.parallel(g)
            allocas.store(g)
            finish_body(g, 1, 3)

    _with_data(g, mapped[0], build)
    allocas.load(g)


def kernel_loop(g: Builder) -> None:
    """Emit a target region with a loop distributed over teams, and at times over threads (SPMD).

    As in Flang's output, the bounds are `host_eval` operands only in the host's module.
    """
    is_reduced = g.choices.chance(0.6)
    total = accumulators.create(g, Guard.REDUCTION if is_reduced else Guard.ATOMIC)
    teams, bounds = Clauses("omp.teams"), [] if g.device else loops.draw_bounds(g)
    teams.count(g, "num_teams", "" if g.device else "omp-num-threads")
    teams.count(g, "thread_limit", "" if g.device else "omp-teams-sizes")
    evaluated = [v for values in (*bounds, *teams.operands.values()) for v in values]
    with _kernel(g, [_variable(g), total.slot], evaluated, visible=1) as (given, (_, slot)):
        sizes = zip(teams.operands, given[3 * len(bounds) :], strict=True)
        teams.operands = {clause: [size] for clause, size in sizes}
        bounds = [given[at : at + 3] for at in range(0, 3 * len(bounds), 3)]
        if g.device:
            allocas.load(g)
            bounds = loops.draw_bounds(g)
        g.scope.accumulators = (replace(total, slot=slot),)
        teams.reduce(g, g.scope.accumulators if is_reduced else ())

        def body() -> None:
            if g.choices.chance(0.7):
                regions.distribute_parallel_loop(g, bounds)
            else:
                loop = [Clauses("omp.distribute")]
                loops.emit_loop(g, loop, bounds, variance=g.place.variance - 1)
            g.emit("omp.terminator")

        regions.team(g, teams, "teams", body)
        g.emit("omp.terminator")
    accumulators.publish(g, total)


def opening(g: Builder) -> None:
    (kernel_loop if g.may("omp-host-eval", 0.6) else target)(g)


STATEMENTS = (
    Statement(target, 4, ("omp-target",), regions.at_top),
    Statement(kernel_loop, 4, ("omp-host-eval",), regions.at_top),
)
