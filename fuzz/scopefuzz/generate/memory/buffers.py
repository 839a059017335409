"""Heap buffers: made anywhere, yielded, returned, kept in other buffers, and freed or not."""

from __future__ import annotations

from dataclasses import replace

from scopecheck.engine.values.combining import ATOMIC_KINDS
from scopecheck.ir import Region, Value
from scopecheck.ir.types import shaped
from scopefuzz.generate.control import functions
from scopefuzz.generate.control.fuel import MAX_TRIPS
from scopefuzz.generate.core import observation, ops, symbols, values
from scopefuzz.generate.core.builder import Builder, Function, Parameter, Statement
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import allocas, arrays, slots

_MAKER = "make"


def _use(g: Builder, slot: Slot) -> None:
    for _ in range(g.choices.between(1, 2)):
        g.choices.pick((allocas.load, allocas.store))(g, slot)


def _use_and_free(g: Builder, slot: Slot) -> None:
    """Emit accesses to a buffer that this code owns, and perhaps free the buffer.

    Freeing also drops from scope every slot that came after the buffer, since those may alias it.
    """
    _use(g, slot)
    if not g.may("deallocs", 0.9):
        return
    g.statements(0, 2)
    allocas.load(g, slot)
    if slot in g.scope.unshown:
        g.scope.unshown.remove(slot)
        observation.show_array(g, slot.pointer, slot.shape)
    g.scope.slots = g.scope.slots[: g.scope.slots.index(slot)]
    g.statements(0, 1)
    g.emit("memref.dealloc", [slot.pointer])


def heap_buffer(g: Builder) -> None:
    element = g.choices.pick([g.integer_types[0], *g.scalar_types])
    slot = arrays.allocate(g, arrays.some_shape(g), element, on_heap=True)
    _use_and_free(g, arrays.introduce(g, slot))


def buffer_in_loop(g: Builder) -> None:
    """Emit an `scf.for` that allocates a buffer in its body, for the hoisting passes to move."""
    bounds = [
        ops.constant(g, "index", 0),
        values.trip_count(g, "index", MAX_TRIPS),
        ops.constant(g, "index", 1),
    ]
    with g.region(["index"], trips=MAX_TRIPS) as region:
        g.scope.define(region.entry.arguments[0])
        heap_buffer(g)
        observation.body(g, 0, 1)
        g.emit("scf.yield")
    g.emit("scf.for", bounds, regions=[region])


def _fresh(g: Builder, shape: arrays.Shape) -> Slot:
    slot = arrays.allocate(g, shape, on_heap=True, plain=True)
    slots.fill(g, slot)
    return slot


def yielded_buffer(g: Builder) -> None:
    """Emit an `scf.if` or `scf.for` that yields a new or an old buffer, so ownership is dynamic."""
    shape = g.choices.pick(((2,), (), (g.extent,)))
    old = g.scope.add_slot(_fresh(g, shape), written=True)
    type = old.pointer.type

    def arm(*arguments: str) -> Region:
        with g.region(arguments, trips=MAX_TRIPS if arguments else 1) as region:
            known = replace(old, pointer=region.entry.arguments[1], root=None) if arguments else old
            slot = _fresh(g, shape) if g.choices.chance(0.6) else known
            for one in dict.fromkeys((slot, known)):
                _use(g, g.scope.add_slot(one, written=True))
            observation.observe_unused(g)
            g.emit("scf.yield", [slot.pointer])
        return region

    if g.choices.chance(0.5):
        made = g.emit("scf.if", [values.condition(g)], [type], regions=[arm(), arm()])
    else:
        count = values.trip_count(g, "index", MAX_TRIPS)
        bounds = [ops.constant(g, "index", 0), count, ops.constant(g, "index", 1), old.pointer]
        made = g.emit("scf.for", bounds, [type], regions=[arm("index", type)])
    _use(g, g.scope.add_slot(replace(old, pointer=made.result, root=None), written=True))
    allocas.load(g, old)


def add_maker(g: Builder) -> None:
    """Add a private function that allocates a buffer and returns it."""
    element = g.integer_types[0]
    type = shaped("memref", (g.extent,), element)

    def build() -> None:
        slot = g.scope.add_slot(_fresh(g, (g.extent,)), written=True)
        allocas.store(g, slot)
        g.emit("func.return", [slot.pointer])

    function = Function(_MAKER, False, [Parameter(element)], [type])
    functions.define(g, function, 0, build).set("sym_visibility", '"private"')


def returned_buffer(g: Builder) -> None:
    element = g.integer_types[0]
    type = shaped("memref", (g.extent,), element)
    (pointer,) = symbols.call(g, _MAKER, False, [values.value(g, element)], [type])
    slot = Slot(pointer, element, (g.extent,), g.place.level, root=pointer)
    _use_and_free(g, g.scope.add_slot(slot, written=True))


def nested_buffer(g: Builder) -> None:
    """Emit a memref that holds another memref, and access the inner one through it."""
    inner = arrays.some(g, to_write=True)
    box = arrays.allocate(g, (), inner.pointer.type, on_heap=g.choices.chance(0.7), plain=True)
    slots.write(g, box, (), inner.pointer)
    same = replace(inner, pointer=slots.read(g, box, (), box.type))
    _use(g, g.scope.add_slot(same, written=True))


def resized(g: Builder) -> None:
    old = _fresh(g, (g.extent,))
    size = g.choices.between(1, 2 * g.extent)
    stated, sizes = arrays.stated_shape(g, (size,), "dynamic-shapes")
    pointer = g.compute("memref.realloc", [old.pointer, *sizes], shaped("memref", stated, old.type))
    slot = Slot(pointer, old.type, (min(size, g.extent),), g.place.level)
    g.scope.define(slots.read(g, slot, (g.choices.below(slot.shape[0]),), slot.type))
    if g.may("deallocs", 1):
        g.emit("memref.dealloc", [pointer])


def copy(g: Builder) -> None:
    target = arrays.some(g, to_write=True)
    if arrays.has_strides(target):
        alike = [s for s in arrays.in_scope(g) if (s.shape, s.type) == (target.shape, target.type)]
        apart = [
            s for s in alike if (s.root is not target.root or s is target) and arrays.has_strides(s)
        ]
        source = (
            g.choices.pick(apart).pointer
            if g.choices.chance(0.8)
            else slots.table(g, target.type, target.shape)
        )
        g.emit("memref.copy", [source, target.pointer])


def dimension(g: Builder) -> None:
    slot = arrays.some(g)
    axis = ops.constant(g, "index", g.choices.below(len(slot.shape)))
    g.scope.define(g.compute("memref.dim", [slot.pointer, axis], "index"))


def atomic_update(g: Builder) -> None:
    slot = arrays.some(g, to_write=True)
    if slot.type not in ("i8", "i16", "i32", "i64"):
        return
    place: list[Value] = [values.below(g, "index", extent) for extent in slot.shape]
    value = values.value(g, slot.type)
    if g.choices.chance(0.7):
        kind = (
            g.choices.pick(("assign", "maxsi", "muli", "or"))
            if g.may("reduction-kinds", 1)
            else "addi"
        )
        properties = {"kind": f"{ATOMIC_KINDS.index(kind)} : i64"}
        g.scope.define(
            g.compute("memref.atomic_rmw", [value, slot.pointer, *place], slot.type, properties)
        )
        return
    with g.region([slot.type]) as region:
        g.emit("memref.atomic_yield", [ops.binary(g, "xori", region.entry.arguments[0], value)])
    g.emit("memref.generic_atomic_rmw", [slot.pointer, *place], [slot.type], regions=[region])


def _has_room(g: Builder) -> bool:
    return g.can_nest()


STATEMENTS = (
    Statement(heap_buffer, 12, ("heap-buffers",), _has_room),
    Statement(buffer_in_loop, 6, ("heap-buffers",), lambda g: g.can_nest(MAX_TRIPS)),
    Statement(yielded_buffer, 8, ("yielded-buffers",), lambda g: g.can_nest(MAX_TRIPS)),
    Statement(returned_buffer, 10, ("returned-buffers",), lambda g: _MAKER in g.symbols),
    Statement(nested_buffer, 6, ("nested-buffers",), _has_room),
    Statement(resized, 5, ("reallocs",), _has_room),
    Statement(copy, 4, ("heap-buffers",), _has_room),
    Statement(dimension, 3, ("dynamic-shapes",), _has_room),
    Statement(atomic_update, 6, ("memref-atomics",), _has_room),
)
