"""The ops of the llvm dialect that have to do with memory."""

from __future__ import annotations

from functools import partial
from typing import Any

from scopecheck.dialects.llvm.functions import has_hidden_linkage
from scopecheck.engine import elementwise as each
from scopecheck.engine import integers
from scopecheck.engine.machine import Env, Machine, Step, computes, forward, nothing
from scopecheck.engine.memory import BYTE, UNWRITTEN_LLVM, Allocation, Pointer
from scopecheck.engine.runs import Poison
from scopecheck.engine.threads import ATOMIC
from scopecheck.engine.values import from_bits, parse_constant, unsupported
from scopecheck.ir import Op, attributes
from scopecheck.ir.opdef import OpDef
from scopecheck.ir.operands import allocated_type, has_a_zero_operand
from scopecheck.ir.types import Sort, parse_type

DYNAMIC_GEP_INDEX = -(2**31)
_OUTSIDE_LIFETIME = "outside its lifetime"
_ATOMIC_UPDATES = {0: "", 1: "add", 2: "sub", 3: "and", 5: "or", 6: "xor"}
_ATOMIC_UPDATES |= {7: "smax", 8: "smin", 9: "umax", 10: "umin"}


def _with_ordering(machine: Machine, op: Op, step: Step) -> Step:
    if not attributes.integer(op.get("ordering", "0")):
        return step

    def atomic_step(env: Env) -> None:
        with machine.thread.holding(ATOMIC):
            step(env)

    return atomic_step


def alloca(machine: Machine, op: Op) -> Step:
    stride = machine.layout(allocated_type(op)).stride
    return computes(op, lambda n: machine.push(stride * machine.decide(n), op, UNWRITTEN_LLVM))


def load(machine: Machine, op: Op) -> Step:
    (pointer,), (result,), type = op.operands, op.results, parse_type(op.result.type)

    def step(env: Env) -> None:
        env[result] = machine.load(env[pointer], type, op)

    return _with_ordering(machine, op, step)


def store(machine: Machine, op: Op) -> Step:
    value, pointer = op.operands
    type = parse_type(value.type)
    return _with_ordering(
        machine, op, lambda env: machine.store(env[pointer], type, env[value], op)
    )


def atomic_update(machine: Machine, op: Op) -> Step:
    type, name = parse_type(op.result.type), _ATOMIC_UPDATES[attributes.integer(op.get("bin_op"))]
    update = integers.binary(name, type.width, frozenset(), op.name) if name else lambda a, b: b

    def apply(pointer: Any, operand: Any) -> Any:
        old = machine.load(pointer, type, op)
        machine.store(pointer, type, each.lift(update, old, operand), op)
        return old

    return _with_ordering(machine, op, computes(op, apply))


def element_pointer(machine: Machine, op: Op) -> Step:
    type = parse_type(op.get("elem_type"))
    base, *dynamic = op.operands
    fixed, strides = 0, []
    for depth, index in enumerate(attributes.integers(op.get("rawConstantIndices"))):
        if depth and type.sort is Sort.STRUCT:
            fixed += machine.layout(type).offsets[index]
            type = type.members[index]
            continue
        type = type.element if depth else type
        if index == DYNAMIC_GEP_INDEX:
            strides.append(machine.layout(type).stride)
        else:
            fixed += index * machine.layout(type).stride
    scaled = list(zip(dynamic, strides, strict=True))
    inbounds = op.has("inbounds") or attributes.integer(op.get("noWrapFlags", "0")) & 1
    result = op.result

    def step(env: Env) -> None:
        pointer = env[base]
        if not isinstance(pointer, Pointer):
            env[result] = pointer
            return
        allocation, offset = pointer
        offset += fixed
        for index, stride in scaled:
            if isinstance(env[index], Poison):
                env[result] = env[index]
                return
            offset += stride * machine.decide_signed(env, index)
        outside = inbounds and allocation and not 0 <= offset <= allocation.size
        env[result] = Poison(op.name) if outside else Pointer(allocation, offset)

    return step


def memcpy(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        to, source, *rest = (env[operand] for operand in op.operands)
        size = machine.decide(rest[0]) if rest else attributes.integer(op.get("len"))
        if size:
            read, start = machine.access(source, size, False, op)
            written, offset = machine.access(to, size, True, op)
            written.copy_from(read, start, offset, size)
            machine.fuel -= size // 8

    return step


def memset(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        to, byte, *rest = (env[operand] for operand in op.operands)
        size = machine.decide(rest[0]) if rest else attributes.integer(op.get("len"))
        if size:
            allocation, offset = machine.access(to, size, True, op)
            for at in range(offset, offset + size):
                allocation.write(at, BYTE, 1, byte)
            machine.fuel -= size // 8

    return step


def lifetime(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        pointer = env[op.operands[0]]
        allocation = pointer.allocation if isinstance(pointer, Pointer) else None
        if allocation and allocation.dead in ("", _OUTSIDE_LIFETIME):
            allocation.cells, allocation.background = {}, UNWRITTEN_LLVM
            allocation.dead = _OUTSIDE_LIFETIME if op.name.endswith("end") else ""

    return step


def global_memory(machine: Machine, op: Op) -> Pointer:
    name = attributes.symbol(op.get("sym_name"))
    if name not in machine.globals:
        type = parse_type(op.get("global_type"))
        pointer = Pointer(Allocation(machine.layout(type).stride, f"@{name}", UNWRITTEN_LLVM), 0)
        machine.globals[name] = pointer
        concurrent, machine.concurrent = machine.concurrent, False
        if op.has("value"):
            text = op.get("value")
            scalar = type.sort in (Sort.INTEGER, Sort.FLOAT) and text.startswith("dense<")
            literal = attributes.dense_literals(text, 1)[0] if scalar else text
            machine.store(pointer, type, parse_constant(literal, type), op)
        elif op.regions and op.regions[0].blocks:
            machine.store(pointer, type, machine.run(op.regions[0], {})[0], op)
        machine.concurrent = concurrent
    return machine.globals[name]


def address_of(machine: Machine, op: Op) -> Step:
    symbol = machine.symbols[attributes.symbol(op.get("global_name"))]
    if symbol.name != "llvm.mlir.global" or symbol.has("thread_local_"):
        raise unsupported("addresses of functions and thread-local globals")
    return computes(op, lambda: global_memory(machine, symbol))


def pointer_to_integer(machine: Machine, op: Op) -> Step:
    type = parse_type(op.result.type)

    def convert(pointer: Pointer) -> Any:
        if pointer.allocation:
            raise unsupported("addresses as numbers")
        return from_bits(pointer.offset, type)

    return computes(op, lambda pointer: each.lift(convert, pointer))


def integer_to_pointer(machine: Machine, op: Op) -> Step:
    return computes(op, lambda number: Pointer(None, machine.decide(number)))


def stack_save(machine: Machine, op: Op) -> Step:
    return computes(op, lambda: Pointer(None, len(machine.thread.stack)))


def stack_restore(machine: Machine, op: Op) -> Step:
    return lambda env: machine.pop_stack(env[op.operands[0]].offset)


_user = partial(OpDef, lets_pointers_escape=False)
_filler = partial(_user, written_operand=0)

OPS = [
    OpDef("llvm.alloca", alloca, is_alloca=True, family="alloca", is_ill_formed=has_a_zero_operand),
    _user("llvm.load", load, is_load=True, family="load"),
    OpDef("llvm.store", store, is_store=True, written_operand=1, family="store"),
    OpDef("llvm.atomicrmw", atomic_update),
    OpDef("llvm.getelementptr", element_pointer, is_view=True),
    OpDef("llvm.addrspacecast", forward, is_view=True, is_space_cast=True),
    OpDef("llvm.ptrtoint", pointer_to_integer),
    OpDef("llvm.inttoptr", integer_to_pointer),
    OpDef(
        "llvm.mlir.global",
        global_memory=global_memory,
        is_hidden=has_hidden_linkage,
        is_isolated=True,
        is_scaffolding=True,
    ),
    OpDef("llvm.mlir.addressof", address_of, is_scaffolding=True),
    *(_filler(f"llvm.intr.{name}", memcpy) for name in ("memcpy", "memcpy.inline", "memmove")),
    *(_filler(f"llvm.intr.{name}", memset) for name in ("memset", "memset.inline")),
    *(_user(f"llvm.intr.lifetime.{name}", lifetime) for name in ("start", "end")),
    *(_user(f"llvm.intr.dbg.{n}", nothing, is_debug=True) for n in ("declare", "value", "label")),
    OpDef("llvm.intr.stacksave", stack_save),
    OpDef("llvm.intr.stackrestore", stack_restore, restores_stack=True),
]
