"""The llvm dialect, apart from its branches, calls and aggregates."""

from __future__ import annotations

from typing import Any

from scopecheck.interpreter import arith, floats, integers
from scopecheck.interpreter import elementwise as each
from scopecheck.interpreter.machine import Env, Machine, Semantics, Step, computes, forward, nothing
from scopecheck.interpreter.memory import BYTE, NULL, UNWRITTEN_LLVM, Allocation, Pointer
from scopecheck.interpreter.threads import ATOMIC
from scopecheck.interpreter.values import filled, from_bits, parse_constant, undef, unsupported
from scopecheck.ir import Op, attributes
from scopecheck.ir.dialects import ARITH_TO_LLVM, DYNAMIC_GEP_INDEX, allocated_type
from scopecheck.ir.types import Sort, Type, parse_type
from scopecheck.runs import Poison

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


def _zero(type: Type) -> Any:
    return filled(type, lambda leaf: NULL if leaf.sort is Sort.POINTER else from_bits(0, leaf))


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


def _constant(make: Any) -> each.Preparer:
    def prepare(machine: Machine, op: Op) -> Step:
        value = make(parse_type(op.result.type))
        return computes(op, lambda: value)

    return prepare


def freeze(machine: Machine, op: Op) -> Step:
    anything = undef(parse_type(op.result.type))

    def frozen(value: Any, instead: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(frozen, value, instead))
        return instead if isinstance(value, Poison) else value

    return computes(op, lambda value: frozen(value, anything))


def _conversion_cast(machine: Machine, op: Op) -> Step:
    if len(op.operands) != 1 or len(op.results) != 1:
        raise unsupported("conversion casts of several values")
    source, target = parse_type(op.operands[0].type), parse_type(op.result.type)
    is_descriptor = {source.sort, target.sort} == {Sort.MEMREF, Sort.STRUCT}
    if not is_descriptor and (source.sort, source.scalar.width) != (
        target.sort,
        target.scalar.width,
    ):
        raise unsupported("conversion casts that change how a value is held")
    return forward(machine, op)


_INTRINSICS = {"smax", "smin", "umax", "umin", "maximum", "minimum"}


def _spelled(name: str) -> str:
    return f"llvm.intr.{name}" if name in _INTRINSICS else f"llvm.{name}"


SEMANTICS: Semantics = {
    **{_spelled(name): each.integer_binary(name) for name in integers.OPERATIONS},
    **{_spelled(name): each.float_binary(name) for name in floats.OPERATIONS},
    **{f"llvm.{ARITH_TO_LLVM[name]}": prepare for name, prepare in arith.SHARED_WITH_LLVM.items()},
    "llvm.intr.uadd.with.overflow": each.extended("add", signed=False),
    "llvm.freeze": freeze,
    "llvm.mlir.undef": _constant(undef),
    **dict.fromkeys(("llvm.mlir.zero", "llvm.mlir.null"), _constant(_zero)),
    "llvm.mlir.poison": arith.poison,
    "llvm.unreachable": arith.unreachable,
    "llvm.alloca": alloca,
    "llvm.load": load,
    "llvm.store": store,
    "llvm.atomicrmw": atomic_update,
    "llvm.getelementptr": element_pointer,
    "llvm.mlir.addressof": address_of,
    "llvm.ptrtoint": pointer_to_integer,
    "llvm.inttoptr": lambda machine, op: computes(op, lambda n: Pointer(None, machine.decide(n))),
    **dict.fromkeys(("llvm.addrspacecast", "llvm.intr.expect", "llvm.intr.ssa.copy"), forward),
    **dict.fromkeys(("llvm.intr.memcpy", "llvm.intr.memmove", "llvm.intr.memcpy.inline"), memcpy),
    **dict.fromkeys(("llvm.intr.memset", "llvm.intr.memset.inline"), memset),
    **dict.fromkeys(("llvm.intr.lifetime.start", "llvm.intr.lifetime.end"), lifetime),
    "llvm.intr.stacksave": lambda m, op: computes(op, lambda: Pointer(None, len(m.thread.stack))),
    "llvm.intr.stackrestore": lambda m, op: lambda env: m.pop_stack(env[op.operands[0]].offset),
    **{f"llvm.intr.dbg.{name}": nothing for name in ("declare", "value", "label")},
    "builtin.unrealized_conversion_cast": _conversion_cast,
}
