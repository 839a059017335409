"""Vectors that are read from and written to arrays and tensors."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.ir import Value, attributes
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.types import parse_type, shaped
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import arrays, views
from scopefuzz.generate.memory.arrays import Shape
from scopefuzz.generate.vector import lanes

_ELEMENTS = ("i8", "i16", "i32", "i64")


def _index(g: Builder, count: int) -> Value:
    if g.choices.chance(0.25):
        return values.below(g, "index", count)
    return ops.constant(g, "index", g.choices.below(count) * g.choices.below(2))


class Transfer:
    """Random indices, shape and permutation map for vector transfers on one array or tensor.

    A dimension may reach past the end unless it is marked `in_bounds`.
    """

    def __init__(self, g: Builder, whole: Shape, element: str) -> None:
        self.g, self.element, rank = g, element, len(whole)
        axes = list(range(rank))[-g.choices.between(1, rank) :]
        self.axes = g.choices.shuffled(range(rank))[: len(axes)] if g.choices.chance(0.3) else axes
        self.in_bounds = [g.choices.chance(0.6) for _ in axes]
        pairs = list(zip(self.axes, self.in_bounds, strict=True))
        self.shape = tuple(
            min(
                g.choices.pick((whole[axis], g.choices.between(1, whole[axis] + 2 * (not inside)))),
                4,
            )
            for axis, inside in pairs
        )
        needed = {
            axis: size for (axis, inside), size in zip(pairs, self.shape, strict=True) if inside
        }
        self.indices = [
            _index(g, extent - needed.get(axis, 1) + 1) for axis, extent in enumerate(whole)
        ]

    def _emit(
        self,
        name: str,
        leading: Sequence[Value],
        padding: Sequence[Value],
        types: Sequence[str],
        results: Sequence[str],
    ) -> list[Value]:
        g, dims = self.g, [f"d{axis}" for axis in range(len(self.indices))]
        mask_shape = tuple(size for _, size in sorted(zip(self.axes, self.shape, strict=True)))
        mask = [lanes.mask_of(g, mask_shape)] if g.may("vector-masks", 0.3) else []
        flags = [True] * (len(results) - len(self.axes)) + self.in_bounds
        groups = [*[1] * len(leading), len(self.indices), *[1] * len(padding), len(mask)]
        properties = {
            "in_bounds": str(flags).lower(),
            SEGMENTS: attributes.array(groups),
            "permutation_map": f"affine_map<({', '.join(dims)}) -> ({', '.join(results)})>",
        }
        operands = [*leading, *self.indices, *padding, *mask]
        if mask or "0" in results or padding:
            return g.emit(name, operands, types, properties).results
        return lanes.masked(g, mask_shape, name, operands, types, properties)

    def read(self, source: Value) -> Value:
        """Emit a `vector.transfer_read` of `source`, at times with an extra broadcast dimension."""
        repeated = [2] * (len(self.axes) < 3 and self.g.choices.chance(0.15))
        results = ["0"] * len(repeated) + [f"d{axis}" for axis in self.axes]
        type = shaped("vector", (*repeated, *self.shape), self.element)
        return self._emit(
            "vector.transfer_read",
            [source],
            [values.value(self.g, self.element, 0.6)],
            [type],
            results,
        )[0]

    def write(self, target: Value, vector: Value | None = None) -> list[Value]:
        if not vector or parse_type(vector.type).shape != self.shape:
            vector = lanes.of_shape(self.g, self.shape, self.element)
        types = [target.type] * target.type.startswith("tensor")
        return self._emit(
            "vector.transfer_write", [vector, target], (), types, [f"d{axis}" for axis in self.axes]
        )


def _array(g: Builder) -> Slot | None:
    if g.may("views", 0.5):
        views.view(g)
    slot = arrays.some(g, to_write=True)
    return slot if slot.type in _ELEMENTS and arrays.has_strides(slot) else None


def transfer(g: Builder) -> None:
    """Emit up to three transfers at one position, for passes that forward and remove stores."""
    if slot := _array(g):
        window, vector = Transfer(g, slot.shape, slot.type), None
        for _ in range(g.choices.between(1, 3)):
            if g.choices.chance(0.6):
                vector = g.scope.define(window.read(slot.pointer))
            else:
                window.write(slot.pointer, vector)


def access(g: Builder) -> None:
    """Emit a vector load or store: plain, masked, compressing or gathering.

    Only a plain one may span several rows.
    """
    slot = _array(g)
    if slot is None or views.strides_in(parse_type(slot.pointer.type))[0][-1] != 1:
        return
    count = g.choices.between(1, min(slot.shape[-1], 4))
    place = [_index(g, n) for n in (*slot.shape[:-1], slot.shape[-1] - count + 1)]
    shape: Shape = (count,)
    reads = g.choices.chance(0.5)
    names = g.choices.pick(
        (
            ("store", "load"),
            ("maskedstore", "maskedload"),
            ("compressstore", "expandload"),
            ("scatter", "gather"),
        )
    )
    if place[1:] and g.may("vector-rows", 0.7):
        names = ("store", "load")
        shape = (g.choices.between(1, min(slot.shape[-2], 3)), count)
        place[-2] = _index(g, slot.shape[-2] - shape[0] + 1)
    operands = [slot.pointer, *place]
    if names[1] == "gather":
        order = range(count) if g.choices.chance(0.4) else g.choices.shuffled(range(count))
        type = shaped("vector", shape, g.choices.pick(("i32", "index")))
        operands.append(ops.lanes(g, type, order))
        if reads and g.choices.chance(0.4):
            shape = (2, count)
            rows = shaped("vector", shape, parse_type(type).element.text)
            operands[-1] = g.compute("vector.broadcast", operands[-1:], rows)
    vector = lanes.of_shape(g, shape, slot.type)
    if names[1] != "load":
        operands += [lanes.mask_of(g, shape), vector]
    elif not reads:
        operands.insert(0, vector)
    for result in g.emit(f"vector.{names[reads]}", operands, [vector.type] * reads).results:
        g.scope.define(lanes.extract(g, result, shape) if g.choices.chance(0.4) else result)


def nibbles(g: Builder) -> None:
    """Emit an array of i4, which shares its bytes, and access it by vectors and by elements."""
    rows, columns = g.choices.between(1, 3), g.choices.pick((2, 2, 3, 4, 8))
    array = arrays.allocate(g, (rows, columns), "i4", on_heap=True, plain=True).pointer

    def place(row: int, column: int) -> list[Value]:
        if g.choices.chance(0.15):
            return [array, *(values.hidden(g, number) for number in (row, column))]
        return [array, *(ops.constant(g, "index", number) for number in (row, column))]

    def vector_of(count: int) -> Value:
        type = shaped("vector", [count], "i4")
        return ops.unary(g, "trunci", lanes.of_shape(g, [count], "i32"), type)

    for row in range(rows):
        g.emit("vector.store", [vector_of(columns), *place(row, 0)])
    for _ in range(g.choices.between(1, 3)):
        row, count = g.choices.below(rows), g.choices.between(1, columns)
        at = place(row, g.choices.between(0, columns - count))
        if g.choices.chance(0.6):
            g.emit("vector.store", [vector_of(count), *at])
        else:
            loaded = g.compute("vector.load", at, shaped("vector", [count], "i4"))
            g.scope.define(ops.unary(g, "extui", loaded, ops.alike(loaded.type, "i32")))
    for row in range(rows):
        cell = g.compute("memref.load", place(row, g.choices.below(columns)), "i4")
        g.scope.define(ops.unary(g, "extsi", cell, "i32"))
    g.emit("memref.dealloc", [array])


STATEMENTS = (
    Statement(nibbles, 30, ("nibbles",)),
    Statement(transfer, 18, ("vector-transfers",), Builder.can_nest),
    Statement(access, 14, ("vector-accesses",), Builder.can_nest),
)
