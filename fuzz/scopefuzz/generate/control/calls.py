"""Calls to the functions that a program defines."""

from __future__ import annotations

from scopecheck.ir import Value
from scopefuzz.generate.core import symbols, values
from scopefuzz.generate.core.builder import Builder, Function, Parameter, Statement
from scopefuzz.generate.memory import slots

_MAX_CALL_COST = 1200
"""The most ops that one call site may execute, summed over all iterations of the loops around it.
"""


def _argument(g: Builder, parameter: Parameter) -> Value:
    if not parameter.pointee:
        return values.value(g, parameter.type, 0.25)
    in_llvm = not parameter.type.startswith("memref")
    wanted = (in_llvm, parameter.pointee, parameter.shape)
    options = [
        slot
        for slot in (slots.writable(g) if parameter.written else g.scope.slots)
        if (not slot.is_memref, slot.type, slot.shape) == wanted and slots.plain(g.scope, slot)
        if slot.pointer.type == parameter.type
        or ((slot.is_alloca or slot.root is slot.pointer) and slots.can_cast(slot, parameter.type))
    ]
    if options and g.choices.chance(0.85):
        slot = g.choices.pick(options)
    else:
        slot = slots.full_slot(g, parameter.pointee, parameter.shape, in_llvm=in_llvm)
    return slots.cast(g, slot.pointer, parameter.type)


def prepare_arguments(g: Builder) -> None:
    """Allocate slots that later calls can pass as pointer arguments.

    Otherwise each call would allocate its own slot just before the call.
    """
    for parameter in (p for callee in g.callees for p in callee.parameters if p.pointee):
        if g.choices.chance(0.7):
            in_llvm = not parameter.type.startswith("memref")
            slots.full_slot(g, parameter.pointee, parameter.shape, in_llvm=in_llvm)


def emit_call(g: Builder, callee: Function, *leading: Value) -> None:
    rest = [_argument(g, parameter) for parameter in callee.parameters[len(leading) :]]
    for result in symbols.call(g, callee.name, callee.in_llvm, [*leading, *rest], callee.results):
        g.scope.define(result)


def callable_here(g: Builder) -> list[Function]:
    """Return the functions that may be called at the builder's current position.

    Threads must not write globals, and only dead code may call a function that never returns.
    """
    place = g.place
    if g.scope.dead:
        return g.callees
    may_write = g.function.writes_globals and place.level == 0
    may_nest = place.level == 0 or not g.features.isdisjoint(("nested-parallelism", "omp-nested"))
    may_fork = may_nest and not place.leaf and place.binding not in ("teams", "host")
    return [
        callee
        for callee in g.callees
        if callee.returns and callee.cost * place.repeats <= _MAX_CALL_COST
        if (may_write or not callee.writes_globals) and (may_fork or not callee.forks)
        if not (place.variance and callee.observes)
    ]


def call(g: Builder) -> None:
    options = callable_here(g)
    callee = g.choices.pick([option for option in options if not option.called] or options)
    emit_call(g, callee)
    callee.called = True
    g.function.cost += callee.cost * g.place.repeats
    g.function.forks |= callee.forks
    g.function.observes |= callee.observes


STATEMENTS = (Statement(call, 10, ("calls",), lambda g: bool(callable_here(g))),)
