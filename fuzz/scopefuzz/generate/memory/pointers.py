"""Statements that make a stack slot hard for mem2reg and sroa to promote.

They alias it, let its address escape, access it with another type, or use intrinsics on it.
"""

from __future__ import annotations

from scopecheck.dialects.llvm.types import pointer_in
from scopecheck.ir import Value
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.core import observation, ops, symbols, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Cell, Slot
from scopefuzz.generate.memory import allocas, slots

_BYTE_TYPES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "f32": 4, "f64": 8}
_BYTE_TYPES |= {"vector<4xi8>": 4, "vector<2xi32>": 8, "vector<4xi16>": 8}
_NOT_VOLATILE = {"isVolatile": "false"}


def lookalikes(g: Builder, in_llvm: bool) -> list[Slot]:
    """Return initialized slots that have one type, so that a pointer can be selected among them."""
    owned = [s for s in slots.writable(g) if slots.plain(g.scope, s) and s.is_memref != in_llvm]
    first = g.choices.recent(owned) if owned else None
    first = first or slots.full_slot(g, slots.scalar_type(g, in_llvm), in_llvm=in_llvm)
    kind = (first.pointer.type, first.type, first.shape)
    return [s for s in owned if (s.pointer.type, s.type, s.shape) == kind] or [first]


def alias(g: Builder, pointer: Value, like: Slot) -> Slot:
    slot = Slot(pointer, like.type, like.shape, like.level, is_alias=True)
    return g.scope.add_slot(slot, written=True)


def merged_pointer(g: Builder) -> None:
    options = lookalikes(g, g.wants_llvm())
    first, second = g.choices.pick(options), g.choices.pick(options)
    alias(g, ops.select(g, values.condition(g), first.pointer, second.pointer), first)
    allocas.load(g)


def pointer_slot(g: Builder) -> None:
    """Emit a slot that holds the address of other slots, and a load through that address."""
    options = lookalikes(g, in_llvm=True)
    type = options[0].pointer.type
    holder = slots.allocate(g, type, in_llvm=True)
    for _ in range(g.choices.between(1, 2)):
        slots.write(g, holder, (), g.choices.pick(options).pointer)
        g.statements(0, 1)
    alias(g, slots.read(g, holder, (), type), options[0])
    allocas.load(g)


def _llvm_slots(g: Builder) -> list[Slot]:
    return [slot for slot in slots.writable(g) if not slot.is_memref and slot.flag is None]


def escape(g: Builder) -> None:
    symbols.call_external(g, "escape", [g.choices.recent(_llvm_slots(g)).pointer])


def _punnable(g: Builder) -> list[tuple[Slot, int, Cell]]:
    return [
        (slot, index, cell)
        for slot in _llvm_slots(g)
        for index, cell in enumerate(slot.cells)
        if cell.type in _BYTE_TYPES and not slot.scratch
    ]


def pun(g: Builder) -> None:
    """Emit an access to a cell of a slot, or to the cell's first bytes, with another type.

    The bits of a computed NaN are unspecified. So a float cell is only overwritten whole, and
    nothing branches on bits that are read from one.
    """
    slot, index, cell = g.choices.recent(_punnable(g))
    size, is_float = _BYTE_TYPES[cell.type], cell.type[0] == "f"
    type = g.choices.pick([other for other, bytes in _BYTE_TYPES.items() if bytes <= size])
    storable = type[0] != "f" and (_BYTE_TYPES[type] == size or not is_float)
    readable = bool(g.scope.written[slot] >> index & 1)
    if storable and (not readable or g.choices.chance(0.5)):
        slots.write(g, slot, cell.path, values.value(g, type))
        g.scope.written[slot] |= (_BYTE_TYPES[type] == size) << index
        readable = True
    if readable:
        loaded = slots.read(g, slot, cell.path, type)
        (g.scope.define_fragile if is_float else g.scope.define)(loaded)


def _length(g: Builder, slot: Slot) -> Value:
    size = slots.size_of(f"!llvm.array<{slot.shape[0]} x {slot.type}>" if slot.shape else slot.type)
    return ops.constant(g, g.choices.pick(("i32", "i64")), size)


def _settable(g: Builder) -> list[Slot]:
    """Return the slots that a memset may fill.

    Slots with types such as i1 or i24 are left out, since those may only be loaded from a store of
    the same type.
    """
    return [s for s in _llvm_slots(g) if all(cell.type in _BYTE_TYPES for cell in s.cells)]


def memset(g: Builder) -> None:
    slot = g.choices.recent(_settable(g))
    first = slot.cells[0].type
    partial = g.choices.chance(0.25) and parse_type(first).sort is Sort.INTEGER
    if partial:
        length = ops.constant(g, "i32", g.choices.between(0, _BYTE_TYPES[first]))
    else:
        length = _length(g, slot)
        g.scope.written[slot] = slot.all_cells
    byte = values.value(g, "i8", 0.6)
    g.emit("llvm.intr.memset", [slot.pointer, byte, length], (), _NOT_VOLATILE)


def memcpy(g: Builder) -> None:
    source = g.choices.recent(_llvm_slots(g))
    kind = (source.type, source.shape)
    targets = [
        slot
        for slot in _llvm_slots(g)
        if slot is not source and slot.is_alloca and (slot.type, slot.shape) == kind
        if not source.is_alias and (slot.scratch or g.scope.is_full(source))
    ]
    if targets:
        target = g.choices.pick(targets)
    else:
        target = g.scope.add_slot(slots.allocate(g, *kind, in_llvm=True), written=False)
        target.scratch = source.scratch
    name = "llvm.intr.memcpy" if g.choices.chance(0.8) else "llvm.intr.memmove"
    g.emit(name, [target.pointer, source.pointer, _length(g, source)], (), _NOT_VOLATILE)
    g.scope.written[target] = g.scope.written[source]


def lifetime(g: Builder) -> None:
    slot = allocas.new_slot(g, in_llvm=True)
    outer, g.scope = g.scope, g.scope.child()
    cast = slot.pointer.definer
    alloca = cast.operands[0] if cast and cast.name == "llvm.addrspacecast" else slot.pointer
    g.emit("llvm.intr.lifetime.start", [alloca])
    allocas.introduce(g, slot)
    with g.deeper():
        observation.body(g, 2, 4)
    g.emit("llvm.intr.lifetime.end", [alloca])
    g.scope = outer


def stated_alignment(g: Builder) -> None:
    """Emit an alloca, a store and a load that all state one alignment."""
    type, stated = g.integer_types[0], {"alignment": f"{g.choices.pick((8, 16, 64))} : i64"}
    size, value = ops.constant(g, "i32", 1), values.value(g, type)
    pointer = g.compute(
        "llvm.alloca", [size], pointer_in(g.alloca_space), {"elem_type": type, **stated}
    )
    g.emit("llvm.store", [value, pointer], (), stated)
    g.scope.define(g.compute("llvm.load", [pointer], type, stated))


def _four_bytes(g: Builder) -> Slot:
    return slots.full_slot(g, "i8", (4,), in_llvm=True)


def overlapping_move(g: Builder) -> None:
    """Emit a memmove whose source and destination overlap within one slot."""
    slot = _four_bytes(g)
    ends = g.choices.shuffled([slot.pointer, slots.gep(g, slot.pointer, "i8", (1,))])
    g.emit("llvm.intr.memmove", [*ends, ops.constant(g, "i32", 3)], (), _NOT_VOLATILE)
    g.scope.define(slots.read(g, slot, (g.choices.below(4),), "i8"))


def backward_pointer(g: Builder) -> None:
    """Emit a load at a negative offset from the end of a slot."""
    end = slots.gep(g, _four_bytes(g).pointer, "i8", (4,))
    inside = slots.gep(g, end, "i8", (-g.choices.between(1, 4),))
    g.scope.define(g.compute("llvm.load", [inside], "i8"))


STATEMENTS = (
    Statement(merged_pointer, 2, ("pointer-merges",)),
    Statement(pointer_slot, 2, ("pointer-slots",), Builder.can_nest),
    Statement(escape, 1, ("escapes",), lambda g: bool(_llvm_slots(g)) and not g.place.variance),
    Statement(pun, 5, ("type-punning",), lambda g: bool(_punnable(g))),
    Statement(memset, 3, ("memset",), lambda g: bool(_settable(g))),
    Statement(memcpy, 3, ("memcpy",), lambda g: bool(_llvm_slots(g))),
    Statement(lifetime, 2, ("lifetimes",), Builder.can_nest),
    Statement(stated_alignment, 3, ("stated-alignments",)),
    Statement(overlapping_move, 3, ("overlapping-moves",)),
    Statement(backward_pointer, 3, ("backward-pointers",)),
)
