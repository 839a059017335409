"""The llvm dialect's ops on memory: allocas, accesses, addresses, globals and intrinsics."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from scopecheck.dialects.llvm.functions import (
    has_discardable_linkage,
    has_hidden_linkage,
    read_contracts,
)
from scopecheck.engine.closures import computes, forward, nothing
from scopecheck.engine.inputs import externals, stubs
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.memory import spaces
from scopecheck.engine.memory.allocations import (
    BYTE,
    DEAD,
    NULL,
    ZEROED,
    Pointer,
    require_alignment,
)
from scopecheck.engine.reading import integer_in
from scopecheck.engine.runs import Address, Fact, Poison
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.engine.threads.atomics import atomically
from scopecheck.engine.values.bits import elements_in, from_bits, in_full, parse_constant, undef
from scopecheck.ir import Op, Region, Value, attributes
from scopecheck.ir.layout import Layout, alloca_space, layout_of
from scopecheck.ir.opdef import OpDef
from scopecheck.ir.operands import allocated_type, constant_integer, has_a_zero_operand
from scopecheck.ir.symbols import is_public
from scopecheck.ir.types import Sort, Type, parse_type
from scopecheck.symptoms import Key

ORDERINGS = ("", "unordered", "monotonic", "consume", "acquire", "release", "acq_rel", "seq_cst")
DYNAMIC_GEP_INDEX = -(2**31)
_ADDRESS_WIDTH = 64
_ADDRESSES = 1 << _ADDRESS_WIDTH
_HALF = _ADDRESSES // 2


def ordering_of(op: Op) -> str:
    """Return the name of the op's atomic ordering, or "" if it is not atomic."""
    return ORDERINGS[integer_in(op, "ordering", 0) or integer_in(op, "success_ordering", 0)]


def _with_ordering(machine: Machine, op: Op, step: Step) -> Step:
    if not (order := ordering_of(op)):
        return step
    pointer, reads, writes = op.operands[op.opdef.is_store], bool(op.results), not op.opdef.is_load

    def atomic_step(env: Env) -> None:
        with atomically(machine, op, env[pointer], order, reads=reads, writes=writes):
            step(env)

    return atomic_step


def with_attributes(machine: Machine, op: Op, type: Type, step: Step) -> Step:
    """Wrap the step of a plain load or store with the op's volatility and atomic ordering."""
    if not op.is_set("volatile_"):
        return _with_ordering(machine, op, step)
    what = f"{'load' if op.opdef.is_load else 'store'} of {machine.layout(type).size} bytes"
    is_shown = op.opdef.is_store and stubs.is_logged(type.text)

    def logged(env: Env) -> None:
        step(env)
        if not machine.thread.in_recipe:
            machine.volatile.append((what, env[op.operands[0]]) if is_shown else (what,))

    return _with_ordering(machine, op, logged)


def stated_alignment(op: Op) -> int:
    """Return the op's `alignment` attribute, or zero if it has none."""
    return integer_in(op, "alignment", 0)


def _implied_alignment(machine: Machine, type: Type) -> int:
    """Return the alignment assumed for an access of `type` that states none.

    Targets differ on it, so only the offset within the allocation is required to have it.
    """
    return min(machine.layout(type).alignment, (layout_of(type) or Layout(0, 1)).alignment)


def alloca(machine: Machine, op: Op) -> Step:
    type = allocated_type(op)
    stride, alignment = machine.layout(type).stride, machine.alignment(type, op)
    return computes(
        op, lambda n: machine.push(stride * machine.decide(n), op, machine.garbage, alignment)
    )


def _check_place(machine: Machine, op: Op, address: Pointer, unit: int, space: int) -> None:
    require_alignment(address, stated_alignment(op))
    if address.offset % unit:
        raise undefined(Key.MISALIGNED)
    if address.allocation:
        if unit > address.allocation.alignment:
            machine.facts.add(Fact.ALIGNED_BY_LUCK)
        if space and machine.thread.hardware:
            spaces.require(address.allocation, space)


def load(machine: Machine, op: Op) -> Step:
    (pointer,), (result,), type = op.operands, op.results, parse_type(op.results[0].type)
    unit = stated_alignment(op) or _implied_alignment(machine, type)
    space = parse_type(pointer.type).space

    def step(env: Env) -> None:
        env[result] = machine.load(address := env[pointer], type, op)
        if space or address.offset % unit or unit > address.allocation.alignment:
            _check_place(machine, op, address, unit, space)

    return with_attributes(machine, op, type, step)


def store(machine: Machine, op: Op) -> Step:
    value, pointer = op.operands
    type = parse_type(value.type)
    unit = stated_alignment(op) or _implied_alignment(machine, type)
    space = parse_type(pointer.type).space

    def step(env: Env) -> None:
        machine.store(address := env[pointer], type, env[value], op)
        if space or address.offset % unit or unit > address.allocation.alignment:
            _check_place(machine, op, address, unit, space)

    return with_attributes(machine, op, type, step)


def _require_scalars(op: Op) -> None:
    if any(parse_type(value.type).sort is Sort.VECTOR for value in op.operands):
        raise unsupported("vectors of addresses")


def element_pointer(machine: Machine, op: Op) -> Step:
    """Return the closure that runs a GEP. With vectors among its operands it gives a vector."""
    of_scalars = _one_address(machine, op)
    vectors = [value for value in op.operands if parse_type(value.type).sort is Sort.VECTOR]

    def step(env: Env) -> None:
        own: Env = {value: env[value] for value in op.operands}
        addresses = []
        for lanes in zip(*map(env.__getitem__, vectors), strict=True):
            own.update(zip(vectors, lanes, strict=True))
            of_scalars(own)
            addresses.append(own[op.result])
        env[op.result] = tuple(addresses)

    return step if vectors else of_scalars


def _one_address(machine: Machine, op: Op) -> Step:
    type = parse_type(op.get("elem_type"))
    base, *dynamic = op.operands
    widths = {index: parse_type(index.type).scalar.width for index in dynamic}
    if not all(widths.values()):
        raise unsupported("addresses with an index that is no integer or vector of a fixed size")
    terms: list[tuple[Value | None, int]] = []  # An index and its stride, or a fixed offset.
    for depth, index in enumerate(attributes.integers(op.get("rawConstantIndices"))):
        if depth and type.sort is Sort.STRUCT:
            terms.append((None, machine.layout(type).offsets[index]))
            type = type.members[index]
            continue
        type = type.element if depth else type
        stride = machine.layout(type).stride
        terms.append(
            (dynamic.pop(0), stride) if index == DYNAMIC_GEP_INDEX else (None, index * stride)
        )
    flags = integer_in(op, "noWrapFlags", 0)
    inbounds, is_unsigned = op.is_set("inbounds") or flags & 1, flags & 4
    terms, result = [term for term in terms if term[1]], op.result
    if not terms:
        return forward(machine, op)

    def step(env: Env) -> None:
        pointer = env[result] = env[base]
        if not isinstance(pointer, Pointer):
            return
        allocation, offset = pointer
        for index, stride in terms:
            if index and isinstance(env[index], Poison):
                env[result] = env[index]
                return
            count = attributes.signed(machine.decide(env[index]), widths[index]) if index else 1
            move = stride * count
            size = allocation.size if allocation else 0 if pointer == NULL else _ADDRESSES
            leaves = inbounds and move and not (0 <= offset <= size and 0 <= offset + move <= size)
            overflows = flags and not -_HALF <= move < _HALF
            if leaves or overflows or (is_unsigned and move < 0):
                env[result] = Poison(op.name)
                return
            offset = (offset + move + _HALF) % _ADDRESSES - _HALF
        env[result] = Pointer(allocation, offset)

    return step


def _bulk(machine: Machine, op: Op, work: Callable[[Any, Any, int], None]) -> Step:
    """Return the closure that runs a memcpy, memmove or memset.

    `work` gets two operands and the length.
    """
    contracts = read_contracts(op.get("arg_attrs"))

    def step(env: Env) -> None:
        operands = [env[operand] for operand in op.operands]
        size = machine.decide(operands[2]) if operands[2:] else integer_in(op, "len")
        if size:
            for position, contract in contracts.items():
                require_alignment(operands[position], contract.alignment)
            work(operands[0], operands[1], size)
            machine.fuel -= size // 2
            if op.get("isVolatile") == "true" and not machine.thread.in_recipe:
                machine.volatile.append((f"transfer of {size} bytes",))

    return step


def copy(*, may_overlap: bool) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        def work(to: Any, source: Any, size: int) -> None:
            read, start = machine.access(source, size, False, op)
            written, offset = machine.access(to, size, to != source or not machine.is_imported, op)
            if read is written and 0 < abs(start - offset) < size and not may_overlap:
                raise undefined(Key.OVERLAPPING_COPY)
            written.copy_from(read, start, offset, size)

        return _bulk(machine, op, work)

    return prepare


def memset(machine: Machine, op: Op) -> Step:
    def work(to: Any, byte: Any, size: int) -> None:
        allocation, offset = machine.access(to, size, True, op)
        for at in range(offset, offset + size):
            allocation.write(at, BYTE, 1, byte)

    return _bulk(machine, op, work)


def lifetime(*, starts: bool) -> Meaning:
    """Return the interpreter's implementation of `lifetime.start` or `lifetime.end`.

    Outside of a lifetime, a load gives poison and a store is undefined behaviour.
    """

    def prepare(machine: Machine, op: Op) -> Step:
        def step(env: Env) -> None:
            pointer = env[op.operands[0]]
            allocation = pointer.allocation if isinstance(pointer, Pointer) else None
            if allocation is None or allocation.dead:
                return
            is_alloca = isinstance(allocation.origin, Op) and allocation.origin.opdef.is_alloca
            if not is_alloca or pointer.offset:
                raise unsupported("lifetimes of what is not an alloca")
            if starts and allocation.cells and not allocation.lifetime:
                raise undefined(Key.WRITE_OUTSIDE_LIFETIME)
            allocation.cells, allocation.lifetime = {}, True
            allocation.background = machine.garbage if starts else DEAD
            allocation.locked = None if starts else Key.WRITE_OUTSIDE_LIFETIME

        return step

    return prepare


def _is_zero(initializer: Region) -> bool:
    names = [op.name for block in initializer.blocks for op in block.ops]
    return names == ["llvm.mlir.zero", "llvm.return"]


def global_memory(machine: Machine, op: Op) -> Pointer:
    space = integer_in(op, "addr_space", 0)
    owner = spaces.owner_of(machine.thread.hardware, space)
    name = attributes.symbol(op.get("sym_name"))
    key = f"{name} of {owner}" if owner else name
    if key not in machine.globals:
        type = parse_type(op.get("global_type"))
        size, alignment = machine.layout(type).stride, machine.alignment(type, op)
        allocation = machine.allocation(size, f"@{name}", machine.garbage, alignment)
        allocation.owner, allocation.space = owner, space
        pointer = machine.globals[key] = Pointer(allocation, 0)
        concurrent, machine.concurrent = machine.concurrent, False
        text = in_full(machine.module, op.get("value"))
        # A public global needs cells, since those are compared after a run.
        if text.startswith('"') and not is_public(op):
            allocation.background = attributes.string(text).ljust(size, b"\0")
        elif text:
            scalar = type.sort in (Sort.INTEGER, Sort.FLOAT) and text.startswith("dense<")
            literal = elements_in(text, 1, type)[0] if scalar else text
            machine.store(pointer, type, parse_constant(literal, type), op)
        elif op.regions and _is_zero(op.regions[0]) and not is_public(op):
            allocation.background = ZEROED
            machine.entered.add(op.regions[0].entry)
        elif op.regions and op.regions[0].blocks:
            machine.store(pointer, type, machine.run(op.regions[0], {})[0], op)
        elif is_public(op) and not owner:
            externals.fill_declared(machine, allocation, name, f"memref<{size}xi8>")
        machine.concurrent = concurrent
        allocation.locked = Key.WRITE_TO_CONSTANT if op.is_set("constant") else None
    return machine.globals[key]


def address_of(machine: Machine, op: Op) -> Step:
    name = attributes.symbol(op.get("global_name"))
    symbol = machine.symbol(name)
    if symbol.opdef.is_function:
        code = Pointer(machine.allocation(0, symbol, machine.garbage, 1), 0)
        return computes(op, lambda: machine.globals.setdefault(name, code))
    is_local = symbol.is_set("thread_local_") or integer_in(symbol, "tls_mode", 0)
    if symbol.name != "llvm.mlir.global" or is_local:
        raise unsupported("addresses of aliases and thread-local globals")
    if integer_in(symbol, "addr_space", 0):
        return computes(op, partial(global_memory, machine, symbol))
    return computes(op, lambda: machine.globals.get(name) or global_memory(machine, symbol))


def pointer_to_integer(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `ptrtoint`.

    In imported LLVM IR it gives a made-up number, and otherwise an `Address` with unspecified bits.
    """
    type = parse_type(op.result.type)

    def convert(pointer: Any) -> Any:
        if not isinstance(pointer, Pointer):
            return pointer if isinstance(pointer, Poison) else undef(type)
        if pointer.allocation is None or machine.is_imported:
            return from_bits(machine.number_of(pointer), type)
        if type.width < _ADDRESS_WIDTH or not 0 <= pointer.offset <= pointer.allocation.size:
            raise unsupported("addresses as numbers")
        return Address(machine.number_of(pointer))

    return computes(op, convert)


def integer_to_pointer(machine: Machine, op: Op) -> Step:
    _require_scalars(op)

    def convert(number: Any) -> Any:
        if isinstance(number, Poison):
            return number
        if isinstance(number, Address):
            return machine.pointer_at(number.sample)
        plain = attributes.signed(machine.decide(number), _ADDRESS_WIDTH)
        return machine.pointer_at(plain) if machine.is_imported else Pointer(None, plain)

    return computes(op, convert)


def stack_save(machine: Machine, op: Op) -> Step:
    return computes(op, lambda: Pointer(None, len(machine.thread.stack)))


def stack_restore(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        mark = env[op.operands[0]]
        if not isinstance(mark, Pointer) or mark.allocation or mark.offset < 0:
            raise unsupported("restoring the stack to a pointer that no stack save gave")
        stack = machine.thread.stack
        kept = [
            one for one in stack[mark.offset :] if machine.is_imported and _is_in_frame(one.origin)
        ]
        stack[mark.offset :] = [*kept, *(one for one in stack[mark.offset :] if one not in kept)]
        machine.pop_stack(mark.offset + len(kept))

    return step


def _is_in_frame(alloca: Op | str) -> bool:
    """Whether LLVM gives an alloca a fixed place in the frame, which no stack restore frees."""
    if not (isinstance(alloca, Op) and (function := alloca.parent_op)):
        return False
    is_static = all(constant_integer(size) is not None for size in alloca.operands)
    return is_static and function.opdef.is_function and alloca.parent is function.regions[0].entry


def _is_odd_alloca(op: Op) -> bool:
    is_misplaced = parse_type(op.result.type).space != alloca_space(op.top())
    return is_misplaced or has_a_zero_operand(op)


def _takes_no_global(op: Op) -> bool:
    source = op.operands[0].definer
    return source is None or source.opdef.run is not address_of


_user = partial(OpDef, lets_pointers_escape=False)
_filler = partial(_user, written_operand=0)

OPS = [
    OpDef("llvm.alloca", alloca, is_alloca=True, family="alloca", is_ill_formed=_is_odd_alloca),
    _user("llvm.load", load, is_load=True, family="load"),
    OpDef("llvm.store", store, is_store=True, written_operand=1, family="store"),
    OpDef("llvm.getelementptr", element_pointer, is_view=True),
    OpDef("llvm.addrspacecast", forward, is_view=True, is_space_cast=True),
    OpDef("llvm.ptrtoint", pointer_to_integer),
    OpDef("llvm.ptrtoaddr", pointer_to_integer),
    OpDef("llvm.inttoptr", integer_to_pointer),
    OpDef("llvm.intr.threadlocal.address", is_ill_formed=_takes_no_global),
    OpDef(
        "llvm.mlir.global",
        global_memory=global_memory,
        is_hidden=has_hidden_linkage,
        is_discardable=has_discardable_linkage,
        is_isolated=True,
        is_scaffolding=True,
    ),
    OpDef("llvm.mlir.addressof", address_of, is_scaffolding=True),
    *(_filler(f"llvm.intr.{n}", copy(may_overlap=False)) for n in ("memcpy", "memcpy.inline")),
    _filler("llvm.intr.memmove", copy(may_overlap=True)),
    *(_filler(f"llvm.intr.{name}", memset) for name in ("memset", "memset.inline")),
    _user("llvm.intr.lifetime.start", lifetime(starts=True)),
    _user("llvm.intr.lifetime.end", lifetime(starts=False)),
    *(_user(f"llvm.intr.dbg.{n}", nothing, is_debug=True) for n in ("declare", "value", "label")),
    OpDef("llvm.intr.stacksave", stack_save),
    OpDef("llvm.intr.stackrestore", stack_restore, restores_stack=True),
]
