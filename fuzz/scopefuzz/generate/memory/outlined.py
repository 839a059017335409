"""Accesses to an array that stand in a function of their own, where a pass may overlook them."""

from __future__ import annotations

from scopecheck.ir import Region
from scopecheck.ir.types import parse_type
from scopefuzz.generate.core import ops, symbols, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import arrays, views


def access(g: Builder, array: Slot) -> None:
    """Emit a call that swaps one element of a writable array, or of a view of it, for a value."""
    aliases = [slot for slot in arrays.in_scope(g, to_write=True) if slot.root is array.root]
    slot = g.choices.pick(aliases or [array])
    pointer, name = slot.pointer, f"swap{len(g.symbols)}{g.suffix}"
    if arrays.has_strides(slot) and g.may("views", 0.7):
        pointer, _ = views.cast(g, slot, parse_type(pointer.type))
    inputs = [pointer.type, slot.type]
    with g.region(inputs) as body:
        _swap(g, body, slot)
    g.symbols[name] = symbols.function_op(name, False, inputs, [slot.type], body)
    g.symbols[name].set("sym_visibility", '"private"')
    (old,) = symbols.call(g, name, False, [pointer, values.value(g, slot.type)], [slot.type])
    g.scope.define(old)


def _swap(g: Builder, body: Region, slot: Slot) -> None:
    memref, new = body.entry.arguments
    place = [ops.constant(g, "index", g.choices.below(extent)) for extent in slot.shape]
    old = g.compute("memref.load", [memref, *place], slot.type)
    g.emit("memref.store", [new, memref, *place])
    g.emit("func.return", [old])
