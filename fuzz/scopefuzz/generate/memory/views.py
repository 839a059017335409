"""Views of memrefs, whose types follow MLIR's inference rules. None stands for a dynamic `?`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import prod

from scopecheck.ir import Value
from scopecheck.ir.types import DYNAMIC, Type, parse_type, shaped, stated_strides, strides_of
from scopefuzz.generate.core import values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import allocas, arrays, slots
from scopefuzz.generate.memory.arrays import Mixed, Shape

Known = int | None


def _product(numbers: Iterable[Known | Value]) -> Known:
    factors = list(numbers)
    known = [n for n in factors if isinstance(n, int) and n != DYNAMIC]
    return 0 if 0 in known else prod(known) if len(known) == len(factors) else None


def strides_in(type: Type) -> tuple[list[Known], Known]:
    identity = [_product(type.shape[axis + 1 :]) for axis in range(len(type.shape))]
    return stated_strides(type.layout) or (identity, 0)


def _strided(old: Type, shape: Sequence[int], strides: Sequence[Known], offset: Known) -> str:
    listed = ", ".join("?" if stride is None else str(stride) for stride in strides)
    tail = "" if offset == 0 else f", offset: {'?' if offset is None else offset}"
    return _typed(old, shape, f"strided<[{listed}]{tail}>")


def _typed(old: Type, shape: Sequence[int], layout: str = "") -> str:
    return shaped("memref", shape, old.element.text, layout, str(old.space or ""))


def _as_mlir_reads(
    kept: Sequence[int], sizes: Sequence[Mixed], steps: Sequence[Known]
) -> list[int]:
    """Return the axes that MLIR will take a rank-reducing subview to keep, given those intended.

    Among unit dimensions with equal strides, MLIR takes the first ones to be dropped. LLVM's main
    cannot tell unit dimensions apart by a dynamic stride, so then all axes are kept.
    """
    dropped = [step for axis, step in enumerate(steps) if axis not in kept]
    units = [step for size, step in zip(sizes, steps, strict=True) if size == 1]
    if None in units and len(dropped) < len(units):
        return list(range(len(sizes)))
    axes = []
    for axis, (size, step) in enumerate(zip(sizes, steps, strict=True)):
        if size == 1 and step in dropped:
            dropped.remove(step)
        else:
            axes.append(axis)
    return axes


def subview(g: Builder, slot: Slot, old: Type) -> tuple[Value, Shape]:
    window, (strides, offset) = (
        arrays.Window(g, slot.shape, feature="dynamic-shapes"),
        strides_in(old),
    )
    terms = [offset, *map(_product, zip(window.offsets, strides, strict=True))]
    start = None if None in terms else sum(filter(None, terms))
    steps = list(map(_product, zip(window.strides, strides, strict=True)))
    axes = _as_mlir_reads(window.kept_axes(g), window.sizes, steps)
    steps = [steps[axis] for axis in axes]
    operands, properties = window.operands(1)
    type = _strided(old, window.stated(axes), steps, start)
    made = g.compute("memref.subview", [slot.pointer, *operands], type, properties)
    return made, tuple(window.shape[axis] for axis in axes)


def cast(g: Builder, slot: Slot, old: Type) -> tuple[Value, Shape]:
    """Emit a `memref.cast` to a more or less static type, and return the view and its shape."""
    shape = [DYNAMIC if g.choices.chance(0.5) else extent for extent in slot.shape]
    is_open = old.layout or g.choices.chance(0.4)
    type = _strided(old, shape, [None] * len(shape), None) if is_open else _typed(old, shape)
    return g.compute("memref.cast", [slot.pointer], type), slot.shape


def transpose(g: Builder, slot: Slot, old: Type) -> tuple[Value, Shape]:
    order, (strides, offset) = g.choices.shuffled(range(len(slot.shape))), strides_in(old)
    dims = [f"d{axis}" for axis in range(len(order))]
    map = f"affine_map<({', '.join(dims)}) -> ({', '.join(dims[axis] for axis in order)})>"
    type = _strided(
        old, [old.shape[axis] for axis in order], [strides[axis] for axis in order], offset
    )
    made = g.compute("memref.transpose", [slot.pointer], type, {"permutation": map})
    return made, tuple(slot.shape[axis] for axis in order)


def expand(g: Builder, slot: Slot, old: Type) -> tuple[Value, Shape]:
    shape, stated, sizes, properties = arrays.expansion(g, old.shape, slot.shape)
    return g.compute(
        "memref.expand_shape", [slot.pointer, *sizes], _typed(old, stated), properties
    ), shape


def collapse(g: Builder, slot: Slot, old: Type) -> tuple[Value, Shape]:
    shape, stated, properties = arrays.collapse(g, old.shape, slot.shape)
    return g.compute(
        "memref.collapse_shape", [slot.pointer], _typed(old, stated), properties
    ), shape


def reinterpret(g: Builder, slot: Slot, old: Type) -> tuple[Value, Shape]:
    """Emit a `memref.reinterpret_cast`, and return the view and its shape.

    The slot must be a whole allocation, since the offset counts from the allocation's start.
    """
    total = prod(slot.shape)
    offset = g.choices.below(total) if g.choices.chance(0.5) else 0
    shape = arrays.split_of(g, (total - offset,))[0] if g.choices.chance(0.5) else (total - offset,)
    groups: list[list[Mixed]] = [
        [values.hidden(g, n) if g.choices.chance(0.2) else n for n in group]
        for group in ([offset], shape, strides_of(shape))
    ]
    (start,), sizes, strides = ([_product([n]) for n in group] for group in groups)
    operands, properties = arrays.mixed_operands(("offsets", "sizes", "strides"), groups, 1)
    type = _strided(old, [DYNAMIC if n is None else n for n in sizes], strides, start)
    return g.compute("memref.reinterpret_cast", [slot.pointer, *operands], type, properties), shape


def move(g: Builder, slot: Slot, old: Type) -> tuple[Value, Shape]:
    type = shaped("memref", old.shape, slot.type, old.layout, "" if old.space else "1")
    return slots.cast(g, slot.pointer, type), slot.shape


def view(g: Builder, slot: Slot | None = None) -> None:
    """Emit a random view of an array, often a view of a view, and access memory through it."""
    slot = slot or arrays.some(g)
    old = parse_type(slot.pointer.type)
    if not arrays.has_strides(slot):
        return
    options = [subview, subview, subview, cast, *[move] * ("memory-spaces" in g.features)]
    options += [transpose] * (len(slot.shape) > 1) + [reinterpret] * (slot.root is slot.pointer)
    if not old.layout:
        options += [expand] * 3 * (len(slot.shape) < 3) + [collapse] * 4 * (len(slot.shape) > 1)
    pointer, shape = g.choices.pick(options)(g, slot, old)
    made = g.scope.add_slot(
        replace(slot, pointer=pointer, shape=shape, is_alias=True), written=True
    )
    if shape and g.choices.chance(0.4):
        view(g, made)
        return
    if made.level == g.place.level and g.choices.chance(0.6):
        allocas.store(g, made)
    allocas.load(g, g.choices.pick((made, made, slot)))


def view_of_bytes(g: Builder) -> None:
    element, shape = g.integer_types[0], arrays.some_shape(g)
    bytes = arrays.allocate(g, (8 * prod(shape) + 16,), "i8", on_heap=False, plain=True).pointer
    g.block.ops[-1].set("alignment", "8 : i64")
    stated, sizes = arrays.stated_shape(g, shape, "dynamic-shapes")
    if g.may("dynamic-shapes", 0.5):
        bytes = slots.cast(g, bytes, "memref<?xi8>")
    shift = values.hidden(g, 8 * g.choices.below(3))
    pointer = g.compute("memref.view", [bytes, shift, *sizes], shaped("memref", stated, element))
    allocas.load(g, arrays.introduce(g, Slot(pointer, element, shape, g.place.level, root=bytes)))


def metadata(g: Builder) -> None:
    """Emit an `extract_strided_metadata`, and use one of the sizes or strides.

    The offset and the strides of unit dimensions are never used, since a pass may change them.
    """
    slot = arrays.some(g)
    old, rank = parse_type(slot.pointer.type), len(slot.shape)
    if arrays.has_strides(slot):
        types = [_typed(old, ()), *["index"] * (1 + 2 * rank)]
        results = g.emit("memref.extract_strided_metadata", [slot.pointer], types).results
        axis = g.choices.below(rank)
        g.scope.define(results[2 + axis + rank * (slot.shape[axis] > 1 and g.choices.chance(0.5))])


STATEMENTS = (
    Statement(view, 20, ("views",), Builder.can_nest),
    Statement(view_of_bytes, 2, ("views",), Builder.can_nest),
    Statement(metadata, 2, ("views",), Builder.can_nest),
)
