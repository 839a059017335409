"""Vectors of several dimensions: making them, and chains of ops on them."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Attributes, Value, attributes
from scopecheck.ir.model import NO_ATTRIBUTES
from scopecheck.ir.operands import DYNAMIC_NUMBER
from scopecheck.ir.types import parse_type, shaped
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.memory import arrays
from scopefuzz.generate.memory.arrays import Shape

_MOST_LANES = 24
_KINDS = ("add", "add", "mul", "and", "or", "xor", "maxsi", "minsi", "maxui", "minui")


def _extent(g: Builder, options: Sequence[int]) -> int:
    """Draw the size of a dimension. If all have one size, types cannot tell them apart."""
    return g.choices.pick((1, 2, 2) if g.may("equal-extents", 1) else options)


def some_shape(g: Builder, most_rank: int = 3) -> Shape:
    rank = min(g.choices.pick((1, 1, 2, 2, 2, 3)), most_rank)
    return tuple(_extent(g, (1, 2, 2, 3, 4)[: 6 - rank]) for _ in range(rank))


def type_of(g: Builder, shape: Sequence[int]) -> str:
    """Return the integer vector type of this shape, or the scalar type if the shape is empty."""
    return shaped("vector", shape, g.integer_types[0]) if shape else g.integer_types[0]


def of_shape(g: Builder, shape: Sequence[int], element: str = "") -> Value:
    """Return a vector of this shape, often one with distinct lanes that folding cannot know."""
    element = element or g.integer_types[0]
    type = shaped("vector", shape, element)
    if not shape or (type in g.scope.values and g.choices.chance(0.7)):
        return values.variable(g, type if shape else element)
    kind = g.choices.below(8)
    if kind == 0:
        return values.some_constant(g, type)
    splat = g.compute("vector.broadcast", [values.variable(g, element)], type) if kind > 1 else None
    if splat and kind < 4:
        return splat
    counting = g.compute("arith.constant", (), type, {"value": ops.counting(g, parse_type(type))})
    return (
        ops.binary(g, "addi" if values.is_integer(element) else "addf", splat, counting)
        if splat
        else counting
    )


def mask_of(g: Builder, shape: Shape) -> Value:
    type, kind = shaped("vector", shape, "i1"), g.choices.below(4)
    sizes = (
        [g.choices.pick((n, g.choices.between(1, n))) for n in shape]
        if g.choices.chance(0.85)
        else [0] * len(shape)
    )
    if kind == 0:
        return g.compute(
            "vector.constant_mask", (), type, {"mask_dim_sizes": attributes.array(sizes, 64)}
        )
    if kind == 1:
        return ops.compare(g, "sgt", of_shape(g, shape), 5)
    given = [
        values.below(g, "index", n + 2) if kind == 2 else ops.constant(g, "index", size)
        for n, size in zip(shape, sizes, strict=True)
    ]
    return g.compute("vector.create_mask", given, type)


def masked(
    g: Builder,
    shape: Shape,
    name: str,
    operands: Sequence[Value],
    types: Sequence[str],
    properties: Attributes,
) -> list[Value]:
    """Emit an op and return its results, at times inside a `vector.mask` with a mask of `shape`."""
    if not g.may("vector-masks", 0.3):
        return g.emit(name, operands, types, properties).results
    mask = mask_of(g, shape)
    with g.region() as region:
        g.emit("vector.yield", g.emit(name, operands, types, properties).results)
    return g.emit("vector.mask", [mask], types, regions=[region]).results


def alike(
    g: Builder,
    name: str,
    operands: Sequence[Value],
    shape: Sequence[int],
    properties: Attributes = NO_ATTRIBUTES,
) -> Value:
    """Emit the named vector op, with a result of `shape` and the first operand's element type."""
    element = parse_type(operands[0].type).scalar.text
    return g.compute(
        f"vector.{name}",
        operands,
        shaped("vector", shape, element) if shape else element,
        properties,
    )


def _position(g: Builder, shape: Shape) -> tuple[list[Value], dict[str, str], Shape]:
    """Draw a position for `vector.extract` or `insert`.

    Return its dynamic operands, its properties, and the shape of the part at that position. Only
    the last dimension is ever dynamic, since no other can be lowered.
    """
    static = [g.choices.below(n) for n in shape[: g.choices.between(1, len(shape))]]
    dynamic = []
    if len(static) == len(shape) and g.choices.chance(0.2):
        dynamic = [
            values.below(g, "index", shape[-1])
            if g.choices.chance(0.5)
            else ops.constant(g, "index", static[-1])
        ]
        static[-1] = DYNAMIC_NUMBER
    return dynamic, {"static_position": attributes.array(static, 64)}, shape[len(static) :]


def _other(g: Builder, x: Value, shape: Sequence[int]) -> Value:
    return of_shape(g, shape, parse_type(x.type).element.text)


def extract(g: Builder, x: Value, shape: Shape) -> Value:
    dynamic, properties, rest = _position(g, shape)
    return alike(g, "extract", [x, *dynamic], rest, properties)


def insert(g: Builder, x: Value, shape: Shape) -> Value:
    dynamic, properties, rest = _position(g, shape)
    return alike(g, "insert", [_other(g, x, rest), x, *dynamic], shape, properties)


def broadcast(g: Builder, x: Value, shape: Shape) -> Value:
    if 1 not in shape and len(shape) < 3 and g.choices.chance(0.5):
        at = g.choices.below(len(shape) + 1)
        shape = (*shape[:at], 1, *shape[at:])
        x = alike(g, "shape_cast", [x], shape) if g.choices.chance(0.4) else _other(g, x, shape)
    larger = [_extent(g, (1, 2, 3)) if n == 1 else n for n in (1,) * g.choices.below(2) + shape]
    return alike(
        g, "broadcast", [x], larger if prod(larger) <= _MOST_LANES and len(larger) < 4 else shape
    )


def transpose(g: Builder, x: Value, shape: Shape) -> Value:
    order = g.choices.shuffled(range(len(shape)))
    return alike(
        g,
        "transpose",
        [x],
        [shape[at] for at in order],
        {"permutation": attributes.array(order, 64)},
    )


def shape_cast(g: Builder, x: Value, shape: Shape) -> Value:
    if g.choices.chance(0.4):  # Rewrites have cases of their own for dimensions of one.
        other = [n for n in shape if n != 1 or g.choices.chance(0.4)]
        other.insert(g.choices.below(len(other) + 1), 1)
        return alike(g, "shape_cast", [x], other if len(other) < 4 else shape)
    if g.choices.chance(0.3):  # Other factors, so that no dimension need match one of the source.
        return alike(g, "shape_cast", [x], arrays.split_of(g, (prod(shape),))[0])
    joins = len(shape) > 2 or (len(shape) > 1 and g.choices.chance(0.4))
    return alike(
        g,
        "shape_cast",
        [x],
        arrays.collapse(g, shape, shape)[0] if joins else arrays.split_of(g, shape)[0],
    )


def _is_splat(x: Value) -> bool:
    op = x.definer
    return op is not None and op.name == "vector.broadcast" and "<" not in op.operands[0].type


def _part(g: Builder, shape: Shape) -> tuple[list[int], list[int]]:
    sizes = [g.choices.between(1, n) for n in shape]
    return [g.choices.below(n - size + 1) for n, size in zip(shape, sizes, strict=True)], sizes


def extract_slice(g: Builder, x: Value, shape: Shape) -> Value:
    offsets, sizes = _part(g, shape[: g.choices.between(1, len(shape))])
    properties = {"offsets": str(offsets), "sizes": str(sizes), "strides": str([1] * len(sizes))}
    return alike(g, "extract_strided_slice", [x], (*sizes, *shape[len(sizes) :]), properties)


def insert_slice(g: Builder, x: Value, shape: Shape) -> Value:
    offsets, sizes = _part(g, shape)
    if g.choices.chance(0.2):  # Insert a slice of `x`, or of another vector of its shape.
        source = x if g.choices.chance(0.5) else _other(g, x, shape)
        cut = {"offsets": str(offsets), "sizes": str(sizes), "strides": str([1] * len(sizes))}
        part = alike(g, "extract_strided_slice", [source], sizes, cut)
    else:
        sizes = sizes[g.choices.below(len(sizes)) :]
        part = (
            alike(g, "broadcast", x.definer.operands, sizes)
            if _is_splat(x) and x.definer
            else _other(g, x, sizes)
        )
    properties = {"offsets": str(offsets), "strides": str([1] * len(sizes))}
    return alike(g, "insert_strided_slice", [part, x], shape, properties)


def shuffle(g: Builder, x: Value, shape: Shape) -> Value:
    """Emit a `vector.shuffle` that takes random rows, the first operand's, or both interleaved."""
    rows, other = shape[0], x if g.choices.chance(0.2) else _other(g, x, shape)
    anything = [g.choices.below(2 * rows) for _ in range(g.choices.between(1, 3))]
    mask = g.choices.pick(
        (anything, anything, list(range(rows)), [n // 2 + rows * (n % 2) for n in range(2 * rows)])
    )
    return alike(
        g, "shuffle", [x, other], (len(mask), *shape[1:]), {"mask": attributes.array(mask, 64)}
    )


def interleave(g: Builder, x: Value, shape: Shape) -> Value:
    if shape[-1] % 2 or g.choices.chance(0.4):
        return alike(g, "interleave", [x, _other(g, x, shape)], (*shape[:-1], 2 * shape[-1]))
    half = shaped("vector", (*shape[:-1], shape[-1] // 2), parse_type(x.type).element.text)
    return g.choices.pick(g.emit("vector.deinterleave", [x], [half, half]).results)


def bitcast(g: Builder, x: Value, shape: Shape) -> Value:
    width = parse_type(x.type).element.width
    new = g.choices.pick([n for n in (16, 32, 64) if shape[-1] * width % n == 0])
    return g.compute(
        "vector.bitcast", [x], shaped("vector", (*shape[:-1], shape[-1] * width // new), f"i{new}")
    )


def elementwise(g: Builder, x: Value, shape: Shape) -> Value:
    other = _other(g, x, shape)
    if g.may("vector-masks", 0.4):
        return ops.select(g, mask_of(g, shape), x, other)
    return ops.binary(g, g.choices.pick(("addi", "muli", "xori")), x, other)


def some_kind(g: Builder) -> dict[str, str]:
    return {"kind": f"#vector.kind<{g.choices.pick(_KINDS)}>"}


def reduction(g: Builder, x: Value, shape: Shape) -> Value:
    element = parse_type(x.type).element.text
    if len(shape) == 1 and g.choices.chance(0.6):
        start = [values.value(g, element)] * (g.choices.chance(0.5) or "vector-masks" in g.features)
        return masked(g, shape, "vector.reduction", [x, *start], [element], some_kind(g))[0]
    axes = sorted(g.choices.shuffled(range(len(shape)))[: g.choices.between(1, len(shape))])
    start = [_other(g, x, [n for axis, n in enumerate(shape) if axis not in axes])]
    properties = {**some_kind(g), "reduction_dims": attributes.array(axes, 64)}
    return masked(g, shape, "vector.multi_reduction", [x, *start], [start[0].type], properties)[0]


def tile_transpose(g: Builder) -> None:
    """Emit the transpose of a tile as wide as a register, for which lowerings have own code."""
    side = g.choices.pick((8, 16, 16))
    tile = of_shape(g, (side, side))
    turned = alike(
        g, "transpose", [tile], (side, side), {"permutation": attributes.array([1, 0], 64)}
    )
    g.scope.define(extract(g, turned, (side, side)))


def _unfoldable(g: Builder, count: int) -> Value:
    """Return a vector whose lanes folding seldom knows, so that ops which take it apart stay."""
    vector = of_shape(g, [count])
    return ops.binary(g, "xori", vector, of_shape(g, [count])) if g.choices.chance(0.9) else vector


def elements(g: Builder) -> None:
    """Emit a `vector.step`, or a `vector.from_elements`, often of the lanes of other vectors."""
    count, element = g.choices.between(1, 4), g.integer_types[0]
    if g.choices.chance(0.15):
        steps = g.compute("vector.step", (), shaped("vector", [count], "index"))
        if g.choices.chance(0.5):
            limit = ops.constant(g, steps.type, g.choices.below(count + 2))
            g.scope.define(ops.compare(g, g.choices.pick(INTEGER_PREDICATES), steps, limit))
        else:
            g.scope.define(ops.convert(g, steps, type_of(g, [count]), signed=True))
        return
    count = g.choices.pick((count, 4))
    sources = [_unfoldable(g, count) for _ in range(g.choices.pick((0, 1, 2, 3, 5)))]
    pool = [
        lane
        for source in sources
        for lane in g.emit("vector.to_elements", [source], [element] * count).results
    ]
    pool = pool or values.several(g, [element] * g.choices.between(1, 2))
    count *= g.choices.between(1, max(len(sources), 1))
    lanes = (
        pool[:count]
        if len(pool) >= count and g.choices.chance(0.3)
        else [g.choices.pick(pool) for _ in range(count)]
    )
    shape = arrays.split_of(g, (count,))[0] if g.choices.chance(0.25) else (count,)
    g.scope.define(g.compute("vector.from_elements", lanes, type_of(g, shape)))


def narrow_lanes(g: Builder) -> None:
    """Emit lanes of a few bits: cut down and packed into bytes, or unpacked from them."""
    width, count = g.choices.pick((2, 2, 4, 4, 3, 6)), 8
    narrow = shaped("vector", [count], f"i{width}")
    packed, wide = shaped("vector", [width], "i8"), g.choices.pick(("i8", "i16", "i32"))
    if g.choices.chance(0.5):
        cut = ops.unary(g, "trunci", of_shape(g, [count], wide), narrow)
        g.scope.define(g.compute("vector.bitcast", [cut], packed))
        return
    unpacked = g.compute("vector.bitcast", [of_shape(g, [width], "i8")], narrow)
    extension = g.choices.pick(("extsi", "extui"))
    g.scope.define(ops.unary(g, extension, unpacked, ops.alike(narrow, wide)))


def some_vector(g: Builder) -> Value:
    known = [
        v
        for v in g.scope.fresh
        if v.type.startswith("vector") and v.type.endswith(("i16>", "i32>", "i64>"))
    ]
    known = [v for v in known if parse_type(v.type).shape and v not in g.scope.fragile]
    return (
        g.choices.recent(known) if known and g.choices.chance(0.6) else of_shape(g, some_shape(g))
    )


def chain(g: Builder) -> None:
    options = [
        extract,
        insert,
        broadcast,
        broadcast,
        transpose,
        shape_cast,
        shape_cast,
        extract_slice,
    ]
    options += [insert_slice, shuffle, interleave, bitcast, elementwise]
    options += [reduction] * 3 * ("vector-reductions" in g.features)
    x = some_vector(g)
    if g.may("vector-masks", 0.25):
        x, options = mask_of(g, some_shape(g)), [extract, transpose, shape_cast, extract_slice]
    options = [g.choices.pick(options) for _ in range(3)]  # Few kinds, so that ops repeat.
    for _ in range(g.choices.between(1, 4)):
        shape = parse_type(x.type).shape
        if shape and prod(shape) <= _MOST_LANES:
            x = g.choices.pick(options)(g, x, shape)
    g.scope.define(x)


def rearrangements(g: Builder) -> None:
    """Emit pairs of ops that only move lanes, which folds merge by looking at their types."""
    for _ in range(g.choices.between(2, 4)):
        shape = [g.choices.pick((1, 2, 2)) for _ in range(g.choices.between(1, 2))]
        x = of_shape(g, g.choices.shuffled([1, *shape]) if g.choices.chance(0.6) else shape)
        for _ in range(2):
            move = g.choices.pick((*[broadcast, shape_cast] * 2, transpose, extract_slice))
            x = move(g, x, parse_type(x.type).shape)
        g.scope.define(x)


STATEMENTS = (
    Statement(rearrangements, 40, ("equal-extents",)),
    Statement(chain, 40, ("vector-shapes",)),
    Statement(tile_transpose, 5, ("vector-shapes", "transform-patterns")),
    Statement(narrow_lanes, 10, ("narrow-lanes",)),
    Statement(elements, 12, ("vector-elements",)),
)
