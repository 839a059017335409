"""Arrays: memrefs that are initialized in full when made, and whose shape the generator knows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from scopecheck.ir import Attributes, Value, attributes
from scopecheck.ir.operands import DYNAMIC_NUMBER, SEGMENTS
from scopecheck.ir.types import DYNAMIC, parse_type, shaped, strides_of
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import slots

Shape = tuple[int, ...]
Mixed = int | Value


def some_shape(g: Builder) -> Shape:
    n = g.extent
    small: list[Shape] = [(n,), (2,), (), (2, 2), (1,)]
    return g.choices.pick(
        small if g.place.repeats > 1 else [(n,), (n, n), (8,), (2, n), (1, n), (2, 1, 2), *small]
    )


def stated_shape(g: Builder, shape: Shape, feature: str) -> tuple[list[int], list[Value]]:
    """Draw which dimensions of `shape` a type states as dynamic.

    Return the type's shape, and the size operands for the dynamic dimensions.
    """
    stated = [DYNAMIC if g.may(feature, 0.25) else extent for extent in shape]
    pairs = zip(shape, stated, strict=True)
    return stated, [values.hidden(g, extent) for extent, known in pairs if known == DYNAMIC]


def allocate(
    g: Builder, shape: Shape, element: str = "", *, on_heap: bool, plain: bool = False
) -> Slot:
    """Emit the allocation of an array, and return its slot, unwritten and not yet in scope."""
    element = element or g.integer_types[0]
    stated, sizes = (list(shape), []) if plain else stated_shape(g, shape, "dynamic-shapes")
    space = "1" if not plain and g.may("memory-spaces", 0.3) else ""
    layout = (
        _some_layout(g, shape) if shape and not (plain or sizes) and g.may("layouts", 0.4) else ""
    )
    pointer = g.compute(
        "memref.alloc" if on_heap else "memref.alloca",
        sizes,
        shaped("memref", stated, element, layout, space),
        {SEGMENTS: attributes.array([len(sizes), 0])},
    )
    return Slot(pointer, element, shape, g.place.level, root=pointer)


def _some_layout(g: Builder, shape: Shape) -> str:
    """Draw a layout map with no overlap: flattened, tiled, transposed or shifted."""
    dims = [f"d{axis}" for axis in range(len(shape))]
    linear = " + ".join(
        d if n == 1 else f"{d} * {n}" for d, n in zip(dims, strides_of(shape), strict=True)
    )
    tiled = [*dims[:-1], f"{dims[-1]} floordiv 2", f"{dims[-1]} mod 2"]
    options = [
        tiled,
        [*dims[:-1], f"{dims[-1]} + 2"],
        *([[linear], dims[::-1]] if dims[1:] else []),
    ]
    return f"affine_map<({', '.join(dims)}) -> ({', '.join(g.choices.pick(options))})>"


def has_strides(slot: Slot) -> bool:
    return not parse_type(slot.pointer.type).layout.startswith("affine_map")


def fill(g: Builder, slot: Slot, *indices: Value) -> None:
    """Initialize an array by a copy, by single stores, or by loops of stores."""
    is_affine = "affine-loops" in g.features
    if not indices and (not slot.shape or (has_strides(slot) and g.choices.chance(0.5))):
        slots.fill(g, slot)
    elif rest := slot.shape[len(indices) :]:
        bounds = [] if is_affine else [ops.constant(g, "index", n) for n in (0, rest[0], 1)]
        with g.region(["index"], trips=rest[0]) as region:
            fill(g, slot, *indices, *region.entry.arguments)
            g.emit("affine.yield" if is_affine else "scf.yield")
        if is_affine:
            g.emit(
                "affine.for", (), (), loop_properties("() -> (0)", f"() -> ({rest[0]})"), [region]
            )
        else:
            g.emit("scf.for", bounds, regions=[region])
    else:
        position = indices[0]
        for index in indices[1:]:
            position = ops.binary(g, "addi", ops.binary(g, "muli", position, 8), index)
        cell = ops.convert(g, position, slot.type, signed=True)
        if values.is_integer(slot.type):
            cell = ops.binary(g, "addi", cell, values.value(g, slot.type))
        dims = ", ".join(f"d{axis}" for axis in range(len(indices)))
        map = {"map": f"affine_map<({dims}) -> ({dims})>"} if is_affine else {}
        g.emit(
            "affine.store" if is_affine else "memref.store", [cell, slot.pointer, *indices], (), map
        )


def loop_properties(
    lower: str, upper: str, step: int = 1, sizes: Iterable[int] = (0, 0, 0)
) -> Attributes:
    """Return the properties of an `affine.for` with these bound maps, step and operand counts."""
    return {
        "lowerBoundMap": f"affine_map<{lower}>",
        SEGMENTS: attributes.array(sizes),
        "step": f"{step} : index",
        "upperBoundMap": f"affine_map<{upper}>",
    }


def introduce(g: Builder, slot: Slot) -> Slot:
    fill(g, slot)
    if g.choices.chance(0.75):
        g.scope.unshown.append(slot)
    return g.scope.add_slot(slot, written=True)


def new(g: Builder, shape: Shape, element: str = "", *, plain: bool = False) -> Slot:
    """Emit a new initialized array and bring it into scope.

    If it is on the heap, it is never freed.
    """
    on_heap = "deallocs" not in g.features and g.choices.chance(0.75)
    return introduce(g, allocate(g, shape, element, on_heap=on_heap, plain=plain))


def in_scope(g: Builder, *, to_write: bool = False) -> list[Slot]:
    """Return the arrays in scope that have at least one dimension."""
    known = slots.writable(g) if to_write else g.scope.slots
    return [slot for slot in known if slot.root and slot.shape]


def some(g: Builder, *, to_write: bool = False) -> Slot:
    known = in_scope(g, to_write=to_write)
    if known and g.choices.chance(0.92):
        return g.choices.recent(known)
    return new(g, g.choices.pick(((g.extent,), (g.extent, g.extent), (8,))))


def mixed_operands(
    names: Sequence[str], groups: Sequence[Sequence[Mixed]], *leading: int
) -> tuple[list[Value], dict[str, str]]:
    """Split lists of numbers and values into an op's dynamic operands and `static_*` properties.

    `leading` gives the sizes of the operand groups that come before these.
    """
    dynamic = [[n for n in group if isinstance(n, Value)] for group in groups]
    properties = {SEGMENTS: attributes.array([*leading, *map(len, dynamic)])}
    for name, group in zip(names, groups, strict=True):
        static = (DYNAMIC_NUMBER if isinstance(n, Value) else n for n in group)
        properties[f"static_{name}"] = attributes.array(static, 64)
    return [value for group in dynamic for value in group], properties


class Window:
    """A random slice of an array or tensor of shape `whole`.

    Each offset, size and stride is static, a constant operand, or computed at run time.
    """

    def __init__(
        self, g: Builder, whole: Shape, shape: Shape | None = None, feature: str = ""
    ) -> None:
        self.shape = (
            shape
            if shape is not None
            else tuple(g.choices.pick((n, 1, g.choices.between(1, n))) for n in whole)
        )
        self.offsets: list[Mixed] = []
        self.sizes: list[Mixed] = []
        self.strides: list[Mixed] = []
        for extent, size in zip(whole, self.shape, strict=True):
            stride = 2 if 2 * size - 1 <= extent and g.choices.chance(0.25) else 1
            room = extent - (size - 1) * stride
            is_open = room > 1 and g.choices.chance(0.25)
            self.offsets.append(
                values.below(g, "index", room)
                if is_open
                else _any_form(g, g.choices.below(room), 0.15)
            )
            self.sizes.append(_any_form(g, size, 0.3 * (feature in g.features)))
            self.strides.append(_any_form(g, stride, 0.06))

    def operands(self, *leading: int) -> tuple[list[Value], dict[str, str]]:
        groups = (self.offsets, self.sizes, self.strides)
        return mixed_operands(("offsets", "sizes", "strides"), groups, *leading)

    def kept_axes(self, g: Builder) -> list[int]:
        """Draw the axes that a rank-reducing slice keeps.

        Only axes of static size 1 are dropped.
        """
        return [axis for axis, n in enumerate(self.sizes) if n != 1 or g.choices.chance(0.6)]

    def stated(self, axes: Iterable[int]) -> list[int]:
        return [DYNAMIC if isinstance(size := self.sizes[axis], Value) else size for axis in axes]


def _any_form(g: Builder, number: int, rate: float) -> Mixed:
    return values.hidden(g, number) if g.choices.chance(rate) else number


def split_of(g: Builder, shape: Shape) -> tuple[Shape, list[list[int]]]:
    """Split a random dimension in two, and return the new shape and the reassociation groups."""
    axis = g.choices.below(len(shape))
    outer = g.choices.pick([n for n in range(1, shape[axis] + 1) if shape[axis] % n == 0])
    groups = [[at + (at > axis)] + [at + 1] * (at == axis) for at in range(len(shape))]
    return (*shape[:axis], outer, shape[axis] // outer, *shape[axis + 1 :]), groups


def expansion(
    g: Builder, stated: Sequence[int], shape: Shape
) -> tuple[Shape, list[int], list[Value], dict[str, str]]:
    """Draw an `expand_shape`.

    Return its run-time shape, the shape that its type states, its size operands and its properties.
    """
    larger, groups = split_of(g, shape)
    open_axes = [
        g.choices.pick(group) for group, n in zip(groups, stated, strict=True) if n == DYNAMIC
    ]
    sizes = [values.hidden(g, larger[axis]) for axis in open_axes]
    known = [DYNAMIC if axis in open_axes else n for axis, n in enumerate(larger)]
    static = attributes.array((DYNAMIC_NUMBER if n == DYNAMIC else n for n in known), 64)
    return larger, known, sizes, {"reassociation": str(groups), "static_output_shape": static}


def collapse(
    g: Builder, stated: Sequence[int], shape: Shape
) -> tuple[Shape, list[int], dict[str, str]]:
    """Draw a `collapse_shape` that joins two neighbouring dimensions.

    Return its run-time shape, the shape that its type states, and its properties.
    """
    axis = g.choices.below(len(shape) - 1)
    groups = [[at + (at > axis)] + [at + 1] * (at == axis) for at in range(len(shape) - 1)]
    smaller = (*shape[:axis], shape[axis] * shape[axis + 1], *shape[axis + 2 :])
    pairs = zip(groups, smaller, strict=True)
    known = [DYNAMIC if any(stated[at] == DYNAMIC for at in group) else n for group, n in pairs]
    return smaller, known, {"reassociation": str(groups)}
