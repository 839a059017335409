"""Sequential ops with regions: scf.if, for, while, index_switch, execute_region, alloca_scope."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.ir import Op, Region, Value, attributes
from scopefuzz.generate.control import cfg
from scopefuzz.generate.control.fuel import MAX_TRIPS, Fuel
from scopefuzz.generate.core import observation, ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.memory import allocas


def finish(g: Builder, terminator: str, types: Sequence[str], *leading: Value) -> None:
    """Emit a region's terminator, with the operands `leading` and random values of `types`."""
    yielded = values.several(g, types)
    g.used.update(yielded)
    observation.observe_unused(g)
    g.emit(terminator, [*leading, *yielded])


def define_results(g: Builder, op: Op) -> None:
    for result in op.results:
        g.scope.define(result)


def _arm(g: Builder, types: Sequence[str]) -> Region:
    with g.region() as region:
        g.statements(0, 3)
        finish(g, "scf.yield", types)
    return region


def conditional(g: Builder) -> None:
    types = values.some_types(g, 0, 2)
    if g.may("constant-branches", 0.15):
        condition = ops.constant(g, "i1", g.choices.below(2))
    else:
        condition = values.condition(g)
    arms = [_arm(g, types), _arm(g, types) if types or g.choices.chance(0.5) else Region()]
    define_results(g, g.emit("scf.if", [condition], types, regions=arms))


def index_switch(g: Builder) -> None:
    types = values.some_types(g, 0, 2)
    cases = g.choices.shuffled(range(3))[: g.choices.between(1, 2)]
    selector = values.below(g, "index", 3) if g.choices.chance(0.6) else values.value(g, "index")
    arms = [_arm(g, types) for _ in range(len(cases) + 1)]
    properties = {"cases": attributes.array(cases, 64)}
    define_results(g, g.emit("scf.index_switch", [selector], types, properties, arms))


def for_loop(g: Builder) -> None:
    type = "index" if g.choices.chance(0.5) else values.wide_type(g)
    types = values.some_types(g, 0, 2)
    count = values.trip_count(g, type, MAX_TRIPS)
    first, step = g.choices.pick((0, 0, 0, 1, -2, 5)), g.choices.pick((1, 1, 1, 2, 3))
    upper = ops.binary(g, "addi", count, first) if first else count
    bounds = [ops.constant(g, type, first), upper, ops.constant(g, type, step)]
    initial = values.several(g, types, 0.4)
    with g.region([type, *types], trips=MAX_TRIPS) as region:
        g.scope.positive += (count,)
        for argument in region.entry.arguments:
            g.scope.define(argument)
        g.statements(1, 4)
        finish(g, "scf.yield", types)
    define_results(g, g.emit("scf.for", bounds + initial, types, regions=[region]))


def while_loop(g: Builder) -> None:
    fuel = Fuel.draw(g)
    carried = [fuel.start.type, *values.some_types(g, 0, 2)]
    forwarded = carried if g.choices.chance(0.6) else [carried[0], *values.some_types(g, 0, 2)]
    initial = [fuel.start, *values.several(g, carried[1:], 0.4)]
    with g.region(carried, trips=MAX_TRIPS) as before:
        counter, *_ = map(g.scope.define, before.entry.arguments)
        g.statements(0, 2)
        finish(g, "scf.condition", forwarded[1:], fuel.remains(g, counter, exact=True), counter)
    with g.region(forwarded, trips=MAX_TRIPS) as after:
        counter, *_ = map(g.scope.define, after.entry.arguments)
        g.scope.positive += (fuel.limit,)
        g.statements(0, 3)
        finish(g, "scf.yield", carried[1:], fuel.burn(g, counter))
    define_results(g, g.emit("scf.while", initial, forwarded, regions=[before, after]))


def execute_region(g: Builder) -> None:
    types = values.some_types(g, 0, 2)
    with g.region(many_blocks=True) as region:
        if g.may("branches", 0.6):
            cfg.random_graph(g)
        g.statements(0, 2)
        finish(g, "scf.yield", types)
    define_results(g, g.emit("scf.execute_region", (), types, regions=[region]))


def alloca_scope(g: Builder) -> None:
    types = values.some_types(g, 0, 1)
    with g.region() as region:
        if g.choices.chance(0.8):
            allocas.introduce(g, allocas.new_slot(g, in_llvm=False))
        g.statements(1, 3)
        finish(g, "memref.alloca_scope.return", types)
    define_results(g, g.emit("memref.alloca_scope", (), types, regions=[region]))


def _can_loop(g: Builder) -> bool:
    return g.can_nest(MAX_TRIPS)


STATEMENTS = (
    Statement(conditional, 4, ("scf-if",), Builder.can_nest),
    Statement(for_loop, 4, ("scf-for",), _can_loop),
    Statement(while_loop, 3, ("scf-while",), _can_loop),
    Statement(index_switch, 2, ("scf-index-switch",), Builder.can_nest),
    Statement(execute_region, 2, ("scf-execute-region",), Builder.can_nest),
    Statement(alloca_scope, 2, ("alloca-scope",), Builder.can_nest),
)
