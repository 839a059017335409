"""Code that runs only under a condition, or never."""

from __future__ import annotations

from collections.abc import Callable

from scopecheck.ir import Region, Value
from scopefuzz.generate.core import observation, ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.features import LLVM


def when(g: Builder, condition: Value, build: Callable[[], object]) -> None:
    """Emit an `scf.if` or a branch that runs the code from `build` only if `condition` holds."""
    if not g.place.many_blocks or g.may("scf-if", 0.5):
        with g.region() as region:
            build()
            observation.observe_unused(g)
            g.emit("scf.yield")
        g.emit("scf.if", [condition], regions=[region, Region()])
        return
    taken, after = g.new_block(), g.new_block()
    ops.branch(g, condition, (taken, ()), (after, ()))
    outer, g.scope, g.block = g.scope, g.scope.child(), taken
    with g.deeper():
        build()
    observation.observe_unused(g)
    if (
        g.scope.dead
        and not outer.dead
        and g.place.can_stop
        and LLVM in g.features
        and g.may("unreachable-terminators", 0.5)
    ):
        g.emit("llvm.unreachable")
    else:
        ops.jump(g, after)
    g.scope, g.block = outer, after


def never(g: Builder, build: Callable[[], object]) -> None:
    """Emit the code from `build` under a condition that is always false at run time."""

    def dead() -> None:
        g.scope.dead = True
        build()

    when(g, values.never(g), dead)


def dead_code(g: Builder) -> None:
    never(g, lambda: g.statements(1, 3))


def guarded(g: Builder) -> None:
    """Emit statements under a test that some value is positive, so that they may divide by it."""
    x = values.variable(g, values.wide_type(g))

    def build() -> None:
        g.scope.positive += (x,)
        g.statements(1, 3)

    when(g, ops.compare(g, "sgt", x, 0), build)


def rare_value(g: Builder) -> None:
    """Emit statements that run only if a value equals one large constant."""
    x = values.variable(g, g.integer_types[0])
    number = g.choices.between(1 << 10, 1 << 30)
    when(g, ops.compare(g, "eq", x, number), lambda: g.statements(1, 2))


STATEMENTS = (
    Statement(rare_value, 2, ("rare-values",), Builder.can_nest),
    Statement(dead_code, 2, ("dead-code",), Builder.can_nest),
    Statement(guarded, 1, ("division",), Builder.can_nest),
)
