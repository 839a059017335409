"""scf.forall and scf.parallel whose results do not depend on the schedule.

An iteration reads what is outside, but writes only its own allocas and its own element of a shared
array. Reductions are on integers, or on floats that are small whole numbers and so add exactly.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Block, Region, Value, attributes
from scopecheck.ir.operands import DYNAMIC_NUMBER, SEGMENTS
from scopefuzz.generate.control import calls, structured
from scopefuzz.generate.core import observation, ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import slots

MAX_ITERATIONS = 4
_SHAPES = ((2,), (3,), (4,), (4,), (2, 2), (1,), (1, 3))
_ATOMIC_TYPES = ("i8", "i16", "i32", "i64", "f32", "f64")
_COMBINERS = ("addi", "addi", "muli", "andi", "ori", "xori")


def _shared_array(g: Builder, shape: tuple[int, ...]) -> Slot:
    """Emit an initialized array with one element for each iteration of a parallel loop.

    The array stays out of scope until the loop ends, so that no iteration reads another's element.
    """
    in_llvm = g.wants_llvm()
    type = g.choices.pick([t for t in g.integer_types if t != "index"])
    array = slots.allocate(g, type, (prod(shape),), in_llvm=in_llvm)
    filler = values.value(g, type)
    for cell in array.cells:
        slots.write(g, array, cell.path, filler)
    return array


def _iteration(g: Builder, indices: Sequence[Value], shape: tuple[int, ...], array: Slot) -> None:
    position = indices[0]
    if len(indices) == 2:
        position = ops.binary(g, "addi", ops.binary(g, "muli", position, shape[1]), indices[1])
    for index in indices:
        g.scope.define(index)
    g.scope.define(ops.convert(g, position, array.type, signed=False))
    g.statements(1, 3)
    if calls.callable_here(g) and g.choices.chance(0.6):
        calls.call(g)
    at = position if array.is_memref else ops.convert(g, position, "i64", signed=True)
    slots.write(g, array, (at,), observation.digest(g, array.type))


def _publish(g: Builder, array: Slot) -> None:
    g.function.forks = True
    g.scope.add_slot(array, written=True)
    for cell in g.choices.shuffled(array.cells)[:2]:
        g.scope.define(slots.read(g, array, cell.path, cell.type))


def forall(g: Builder) -> None:
    shape = g.choices.pick(_SHAPES)
    array = _shared_array(g, shape)
    dynamic = [values.below(g, "index", shape[0] + 1)] if g.choices.chance(0.25) else []
    with g.region(["index"] * len(shape), trips=prod(shape), parallel=True) as region:
        _iteration(g, region.entry.arguments, shape, array)
        observation.observe_unused(g)
        g.emit("scf.forall.in_parallel", regions=[Region([Block()])])
    properties = {
        SEGMENTS: attributes.array([0, len(dynamic), 0, 0]),
        "staticLowerBound": attributes.array([0] * len(shape), 64),
        "staticStep": attributes.array([g.choices.pick((1, 1, 1, 2)) for _ in shape], 64),
        "staticUpperBound": attributes.array(
            (DYNAMIC_NUMBER, *shape[1:]) if dynamic else shape, 64
        ),
    }
    g.emit("scf.forall", dynamic, (), properties, [region])
    _publish(g, array)


def exact_operand(g: Builder, type: str) -> Value:
    """Return an operand for a reduction: an integer, or a small whole float that never rounds."""
    if values.is_integer(type):
        return values.value(g, type)
    return ops.convert(g, values.below(g, "i32", 8), type, signed=True)


def combine(g: Builder, left: Value, right: Value) -> Value:
    """Emit an associative and commutative operation on the two values."""
    if not values.is_integer(left.type):
        return ops.binary(g, g.choices.pick(("addf", "mulf")), left, right)
    if g.may("min-max", 0.4):
        predicate = g.choices.pick(INTEGER_PREDICATES[2:])
        return ops.select(g, ops.compare(g, predicate, left, right), left, right)
    return ops.binary(g, g.choices.pick(_COMBINERS), left, right)


def _reduction(g: Builder, type: str) -> Region:
    """Return a combiner region for `scf.reduce`.

    Its ops are all in one dialect, since the lowering to OpenMP recognizes only a few combiners.
    """
    share, g.llvm_share = g.llvm_share, float(g.wants_llvm() and g.choices.chance(0.15))
    with g.region([type, type]) as region:
        g.emit("scf.reduce.return", [combine(g, *region.entry.arguments)])
    g.llvm_share = share
    return region


def parallel_loop(g: Builder) -> None:
    shape = g.choices.pick(_SHAPES)
    array = _shared_array(g, shape)
    scalars = g.scalar_types
    # No release lowers a reduction on the other types to threads, so most programs do without.
    if g.choices.chance(0.8):
        scalars = [type for type in scalars if type in _ATOMIC_TYPES]
    count = g.choices.between(1, 2) if g.may("reductions", 0.8) else 0
    types = [g.choices.pick(scalars) for _ in range(count)]
    zero, one = ops.constant(g, "index", 0), ops.constant(g, "index", 1)
    upper = [
        values.below(g, "index", n + 1) if g.choices.chance(0.25) else ops.constant(g, "index", n)
        for n in shape
    ]
    operands = [*[zero] * len(shape), *upper, *[one] * len(shape)]
    operands += [exact_operand(g, type) for type in types]
    with g.region(["index"] * len(shape), trips=prod(shape), parallel=True) as region:
        _iteration(g, region.entry.arguments, shape, array)
        reduced = [exact_operand(g, type) for type in types]
        g.used.update(reduced)
        observation.observe_unused(g)
        g.emit("scf.reduce", reduced, regions=[_reduction(g, type) for type in types])
    segments = {SEGMENTS: attributes.array([len(shape)] * 3 + [count])}
    structured.define_results(g, g.emit("scf.parallel", operands, types, segments, [region]))
    _publish(g, array)


def can_fork(g: Builder) -> bool:
    allowed = g.place.level == 0 or "nested-parallelism" in g.features
    return allowed and g.can_nest(MAX_ITERATIONS)


STATEMENTS = (
    Statement(forall, 4, ("scf-forall",), can_fork),
    Statement(parallel_loop, 4, ("scf-parallel",), can_fork),
)
