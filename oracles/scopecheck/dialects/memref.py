"""The memref dialect, for memrefs with the identity layout."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any

from scopecheck.engine import calls
from scopecheck.engine.machine import Env, Machine, Step, computes, forward, leave, with_results
from scopecheck.engine.memory import (
    READ_ONLY_DATA,
    UNWRITTEN_MEMREF,
    Pointer,
    descriptor,
)
from scopecheck.engine.values import parse_constant, undefined, unsupported
from scopecheck.ir import Op, Value, attributes
from scopecheck.ir.opdef import Dialect, OpDef
from scopecheck.ir.operands import has_a_zero_operand
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type


def _type_of(memref: Value) -> Type:
    type = parse_type(memref.type)
    if type.sort is not Sort.MEMREF:
        raise unsupported("memrefs with a layout or without a rank")
    return type


def _allocation(machine: Machine, op: Op, allocate: Callable[[int, int], Pointer]) -> Step:
    type = _type_of(op.result)
    stride = machine.layout(type.element).stride

    alignment = machine.alignment(type.element, op)

    def apply(*dynamic: Any) -> Any:
        extents = map(machine.decide, dynamic)
        shape = [next(extents) if extent == DYNAMIC else extent for extent in type.shape]
        return descriptor(allocate(stride * prod(shape), alignment), shape)

    return computes(op, apply)


def alloca(machine: Machine, op: Op) -> Step:
    return _allocation(
        machine, op, lambda size, unit: machine.push(size, op, UNWRITTEN_MEMREF, unit)
    )


def alloc(machine: Machine, op: Op) -> Step:
    return _allocation(
        machine, op, lambda size, unit: calls.allocate(machine, size, op, UNWRITTEN_MEMREF, unit)
    )


def _address(machine: Machine, memref: Any, indices: Sequence[Any], stride: int) -> Any:
    if type(memref) is not tuple:
        raise undefined("access through an undefined memref")
    if not indices and not memref[2]:
        return memref[1]
    element = memref[2]
    for axis, index in enumerate(map(machine.decide, indices)):
        if index >= memref[3][axis]:
            raise undefined("access out of bounds")
        element += index * memref[4][axis]
    return Pointer(memref[1].allocation, memref[1].offset + element * stride)


def load(machine: Machine, op: Op) -> Step:
    element = _type_of(op.operands[0]).element
    stride = machine.layout(element).stride
    return computes(
        op, lambda memref, *at: machine.load(_address(machine, memref, at, stride), element, op)
    )


def store(machine: Machine, op: Op) -> Step:
    value, memref, *indices = op.operands
    element = _type_of(memref).element
    stride = machine.layout(element).stride

    def step(env: Env) -> None:
        address = _address(machine, env[memref], [env[index] for index in indices], stride)
        machine.store(address, element, env[value], op)

    return step


def copy(machine: Machine, op: Op) -> Step:
    element = _type_of(op.operands[0]).element
    stride = machine.layout(element).stride

    def step(env: Env) -> None:
        source, target = (env[operand] for operand in op.operands)
        for point in product(*map(range, source[3] if source[3:] else ())):
            value = machine.load(_address(machine, source, point, stride), element, op)
            machine.store(_address(machine, target, point, stride), element, value, op)
            machine.fuel -= 2

    return step


def global_memory(machine: Machine, op: Op) -> Pointer:
    name = attributes.symbol(op.get("sym_name"))
    if name not in machine.globals:
        type = parse_type(op.get("type"))
        stride, count = machine.layout(type.element).stride, prod(type.shape)
        allocation = machine.allocation(
            stride * count, f"@{name}", UNWRITTEN_MEMREF, machine.alignment(type.element, op)
        )
        allocation.locked = READ_ONLY_DATA * op.has("constant")
        if text := op.get("initial_value"):
            size = machine.layout(type.element).size
            for index, literal in enumerate(attributes.dense_literals(text, count)):
                value = parse_constant(literal, type.element)
                allocation.write(index * stride, type.element, size, value)
        machine.globals[name] = Pointer(allocation, 0)
    return machine.globals[name]


def get_global(machine: Machine, op: Op) -> Step:
    symbol, shape = machine.symbols[attributes.symbol(op.get("name"))], _type_of(op.result).shape
    return computes(op, lambda: descriptor(global_memory(machine, symbol), shape))


def alloca_scope(machine: Machine, op: Op) -> Step:
    return with_results(op, lambda env: machine.run_scope(op.regions[0], env))


def cast(machine: Machine, op: Op) -> Step:
    _type_of(op.result)
    return forward(machine, op)


def dealloc(machine: Machine, op: Op) -> Step:
    return lambda env: calls.free(machine, env[op.operands[0]][0], op)


def dim(machine: Machine, op: Op) -> Step:
    return computes(op, lambda memref, axis: memref[3][machine.decide(axis)])


DIALECT = Dialect(
    "memref",
    [
        OpDef(
            "memref.alloca",
            alloca,
            is_alloca=True,
            family="alloca",
            is_ill_formed=has_a_zero_operand,
        ),
        OpDef("memref.alloc", alloc),
        OpDef("memref.dealloc", dealloc),
        OpDef("memref.load", load, is_load=True, lets_pointers_escape=False, family="load"),
        OpDef("memref.store", store, is_store=True, written_operand=1, family="store"),
        OpDef("memref.copy", copy),
        OpDef("memref.cast", cast, is_view=True),
        OpDef("memref.memory_space_cast", cast, is_space_cast=True),
        OpDef("memref.dim", dim),
        OpDef("memref.global", global_memory=global_memory, is_scaffolding=True),
        OpDef("memref.get_global", get_global, is_scaffolding=True),
        OpDef(
            "memref.alloca_scope",
            alloca_scope,
            is_allocation_scope=True,
            is_single_block=True,
            yields_results=True,
        ),
        OpDef(
            "memref.alloca_scope.return",
            leave,
            is_terminator=True,
            is_yield=True,
            is_scaffolding=True,
        ),
    ],
    has_ordered_regions=True,
)
