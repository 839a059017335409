"""Making, accessing and freeing memrefs."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod
from typing import Any

from scopecheck.engine import calls
from scopecheck.engine.closures import computes, with_results
from scopecheck.engine.inputs import externals
from scopecheck.engine.inputs.arguments import bytes_of
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.maps import map_in
from scopecheck.engine.memory.allocations import (
    NULL,
    UNWRITTEN_MEMREF,
    Pointer,
    descriptor,
)
from scopecheck.engine.memory.memrefs import Elements, View, memref_type, view_of, with_alignment
from scopecheck.engine.reading import integer_in
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads.ordering import ATOMIC
from scopecheck.engine.values import combining
from scopecheck.engine.values.arrays import MOST_LISTED, flat, points
from scopecheck.engine.values.bits import elements_in, in_full, parse_constant, undef
from scopecheck.engine.values.shaped import sizes_for
from scopecheck.ir import Op, attributes
from scopecheck.ir.symbols import is_public
from scopecheck.ir.types import Type, parse_type, scalars, stated_strides, strides_of
from scopecheck.symptoms import Key

Allocate = Callable[[int, int], Pointer]
"""A function that allocates memory of a given size and alignment, and returns a pointer to it."""


def _placement(machine: Machine, type: Type, sizes: Sequence[int]) -> tuple[Sequence[int], int]:
    """Return the strides and the offset with which a new memref of this type is laid out.

    A layout map under which no elements overlap is replaced by the identity, which behaves alike.
    """
    if stated := stated_strides(type.layout):
        strides, offset = [n for n in stated[0] if n is not None and n >= 0], stated[1]
        if offset is None or len(strides) < len(sizes):
            raise unsupported("allocations with a layout that is not fixed")
        return strides, offset
    if type.layout:
        map = map_in(machine.module, type.layout)
        if re.search(r"->.*\bs\d", machine.module.attribute(type.layout)):  # It uses a symbol.
            raise unsupported("allocations with a layout that is not fixed")
        machine.spend(prod(sizes))
        if len({tuple(map(point)) for point in points(sizes)}) < prod(sizes):
            raise unsupported("layouts in which elements overlap")
    return strides_of(sizes), 0


def _maker(
    machine: Machine, op: Op, text: str, sizes: Sequence[int], allocate: Allocate
) -> Callable[[], Any]:
    elements = Elements(machine, op, text)
    strides, offset = _placement(machine, memref_type(text), sizes)
    last = offset + sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True))
    size = (last + 1) * elements.stride if all(sizes) else 0
    alignment = machine.alignment(elements.type, op)
    numbers = View(NULL, NULL, offset, sizes, strides).descriptor()[2:]
    return lambda: (pointer := allocate(size, alignment), pointer, *numbers)


def new_memref(
    machine: Machine, op: Op, text: str, sizes: Sequence[int], allocate: Allocate
) -> Any:
    return _maker(machine, op, text, sizes, allocate)()


def on_stack(machine: Machine, op: Op) -> Allocate:
    return lambda size, unit: machine.push(size, op, UNWRITTEN_MEMREF, unit)


def on_heap(machine: Machine, op: Op) -> Allocate:
    return lambda size, unit: calls.allocate(machine, size, op, UNWRITTEN_MEMREF, unit)


def _allocation(machine: Machine, op: Op, allocate: Allocate) -> Step:
    text = op.result.type
    shape = memref_type(text).shape
    if not (op.operands or memref_type(text).layout):
        return computes(op, _maker(machine, op, text, sizes_for(machine, shape, ()), allocate))
    return computes(
        op, lambda *given: new_memref(machine, op, text, sizes_for(machine, shape, given), allocate)
    )


def alloca(machine: Machine, op: Op) -> Step:
    return _allocation(machine, op, on_stack(machine, op))


def alloc(machine: Machine, op: Op) -> Step:
    return _allocation(machine, op, on_heap(machine, op))


def dealloc(machine: Machine, op: Op) -> Step:
    return lambda env: calls.free(machine, view_of(machine, env[op.operands[0]]).allocated, op)


def realloc(machine: Machine, op: Op) -> Step:
    text, elements = op.result.type, Elements(machine, op, op.result.type)

    def apply(old: Any, *given: Any) -> Any:
        sizes = sizes_for(machine, memref_type(text).shape, given)
        new = new_memref(machine, op, text, sizes, on_heap(machine, op))
        for index, cell in enumerate(elements.contents(old).cells[: sizes[0]]):
            elements.store(new, [index], cell)
        calls.free(machine, old[0], op)
        return new

    return computes(op, apply)


@with_alignment
def load(machine: Machine, op: Op) -> Step:
    (memref, *indices), result = op.operands, op.result
    read = Elements(machine, op, memref.type).load

    def step(env: Env) -> None:
        env[result] = read(env[memref], [*map(env.__getitem__, indices)])

    return step


@with_alignment
def store(machine: Machine, op: Op) -> Step:
    value, memref, *indices = op.operands
    write = Elements(machine, op, memref.type).store
    return lambda env: write(env[memref], [*map(env.__getitem__, indices)], env[value])


def copy(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `memref.copy`.

    The result of an overlapping copy is unspecified, so such a run is marked as unreliable.
    """
    source, target = op.operands
    read, write = (Elements(machine, op, operand.type) for operand in op.operands)

    def step(env: Env) -> None:
        old, new = env[source], env[target]
        contents = read.contents(old)
        write.fill(new, contents)
        if old != new and old[1].allocation is new[1].allocation:
            places = [{read.address(m, at) for at in points(contents.shape)} for m in (old, new)]
            machine.guessed |= not places[0].isdisjoint(places[1])

    return step


def _atomically(machine: Machine, op: Op, at: int, update: Callable[[Env, Any], Any]) -> Step:
    """Return the closure that atomically applies `update` to an element of the operand `at`."""
    memref, *indices = op.operands[at:]
    elements = Elements(machine, op, memref.type)

    def run(env: Env) -> list[Any]:
        place = [env[index] for index in indices]
        with machine.thread.holding(ATOMIC):
            old = elements.load(env[memref], place)
            elements.store(env[memref], place, update(env, old))
        return [old]

    return with_results(op, run)


def atomic_update(machine: Machine, op: Op) -> Step:
    type = parse_type(op.result.type)
    kind = combining.atomic_kind(integer_in(op, "kind"), type)
    combine = combining.combiner(machine, op, kind, type)
    return _atomically(machine, op, 1, lambda env, old: combine(old, env[op.operands[0]]))


def generic_atomic_update(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `memref.generic_atomic_rmw`.

    Its result is undefined here, because its documentation and its lowering disagree on it.
    """
    step = _atomically(machine, op, 0, lambda env, old: machine.run(op.regions[0], env, [old])[0])

    def run(env: Env) -> None:
        step(env)
        env[op.result] = undef(parse_type(op.result.type))

    return run


def global_memory(machine: Machine, op: Op) -> Pointer:
    name = attributes.symbol(op.get("sym_name"))
    if name not in machine.globals:
        type = memref_type(op.get("type"))
        stride, count = machine.layout(type.element).stride, prod(type.shape)
        allocation = machine.allocation(
            stride * count, f"@{name}", UNWRITTEN_MEMREF, machine.alignment(type.element, op)
        )
        allocation.locked = Key.WRITE_TO_CONSTANT if op.is_set("constant") else None
        text = in_full(machine.module, op.get("initial_value"))
        is_huge = count > max(MOST_LISTED, len(text))
        if text and is_huge and not (is_public(op) or type.element.members):
            # A public global needs cells, since those are compared after a run.
            value = parse_constant(elements_in(text, 1, type.element)[0], type.element)
            allocation.background = _repeated(bytes_of(value, type.element), count)
        elif text:
            machine.spend(count if is_huge else 0)
            parts = scalars(type.element)
            step, size = stride // len(parts), machine.layout(parts[0]).size
            for index, literal in enumerate(elements_in(text, count, type.element)):
                for at, value in enumerate(flat(parse_constant(literal, type.element))):
                    allocation.write(index * stride + at * step, parts[0], size, value)
        elif not op.has("initial_value"):
            externals.fill_declared(machine, allocation, name, op.get("type"))
        machine.globals[name] = Pointer(allocation, 0)
    return machine.globals[name]


_LARGEST_GLOBAL = 1 << 28


@lru_cache(maxsize=2)
def _repeated(element: bytes, count: int) -> bytes:
    if len(element) * count > _LARGEST_GLOBAL:
        raise unsupported(f"globals of more than {_LARGEST_GLOBAL >> 20} MiB")
    return element * count


def get_global(machine: Machine, op: Op) -> Step:
    symbol, type = machine.symbol(attributes.symbol(op.get("name"))), memref_type(op.result.type)
    if type.layout:
        raise unsupported("globals with a layout")
    return computes(op, lambda: descriptor(global_memory(machine, symbol), type.shape))


def alloca_scope(machine: Machine, op: Op) -> Step:
    return with_results(op, lambda env: machine.run_scope(op.regions[0], env))
