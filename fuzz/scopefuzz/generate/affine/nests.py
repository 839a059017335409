"""Loop nests that compute arrays from arrays, in affine or in scf.

In an independent nest each iteration writes its own element of one array, and reads only that
element and other arrays. Parallel nests are always independent. Other nests may have dependences of
any kind.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from scopecheck.engine.values.combining import ATOMIC_KINDS
from scopecheck.ir import Region, Value, attributes
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.types import parse_type, shaped
from scopefuzz.generate.affine import subscripts
from scopefuzz.generate.affine.subscripts import Expression, combined, number, of
from scopefuzz.generate.control import calls
from scopefuzz.generate.core import observation, ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Index, Slot
from scopefuzz.generate.memory import arrays, outlined, views
from scopefuzz.generate.vector import vectors

_MOST_ROUNDS = 25


@dataclass(frozen=True, slots=True)
class _Range:
    """The bounds and step of one loop. The greatest lower and the least upper bound apply."""

    lower: list[Expression]
    upper: list[Expression]
    step: int = 1

    def index(self, value: Value, *, is_affine: bool) -> Index:
        low = max(bound.low for bound in self.lower)
        return Index(value, low, max(low, min(bound.high for bound in self.upper) - 1), is_affine)


@dataclass(slots=True)
class _Nest:
    """A loop nest under construction, whose body writes the array `target`."""

    g: Builder
    is_affine: bool
    is_parallel: bool
    is_independent: bool
    target: Slot
    usual: Sequence[tuple[int, int, int]]
    """The first index, the extent and the step of each loop.

    Neighbouring nests often share these, so that passes can fuse them.
    """
    own: list[Index] = field(default_factory=list)
    last_places: dict[Value, list[Expression]] = field(default_factory=dict)
    """The subscripts of the latest access to each array, which the next one often repeats."""

    @property
    def indices(self) -> list[Index]:
        return [index for index in self.g.scope.indices if index.is_affine or not self.is_affine]

    def _range(self, axis: int) -> _Range:
        """Draw the bounds of one loop, so that its index stays within the array's `axis`."""
        g, (first, count, step) = self.g, self.usual[axis]
        count = min(count, self.target.shape[axis % len(self.target.shape)])
        lower, upper = [number(first)], [number(first + count)]
        if self.indices and (
            g.may("affine-symbols", 0.3) if self.is_affine else g.choices.chance(0.15)
        ):
            open_end = subscripts.any_of(g, self.indices, g.choices.below(2))
            open_end = combined(subscripts.fitted(g, open_end, count + 1), "+", first)
            end = g.choices.pick((lower, upper, upper))
            end[:] = [*end, open_end] if self.is_affine and g.choices.chance(0.4) else [open_end]
        return _Range(lower, upper, step)

    def build(self) -> None:
        """Emit the remaining inner loops of the nest, and then its body."""
        g, left = self.g, len(self.usual) - len(self.own)
        if not left:
            self._body()
            return
        together = g.choices.pick((left, 1)) if self.is_parallel else 1
        ranges = [self._range(len(self.own) + at) for at in range(together)]
        carries = self.is_affine and left == together and g.may("carried-values", 0.4)
        carries &= not (self.is_parallel and self.target.type == "index")  # It has no reduction.
        carries &= values.is_integer(self.target.type)
        types = [self.target.type] * (carries * g.choices.pick((1, 1, 2)))
        initial = [] if self.is_parallel else values.several(g, types, 0.5)
        bounds = [] if self.is_affine else _scf_bounds(g, ranges)
        arguments = ["index"] * together + [value.type for value in initial]
        trips = self.usual[len(self.own)][1] ** together
        with g.region(arguments, trips=max(trips, 1), parallel=self.is_parallel) as region:
            pairs = zip(ranges, region.entry.arguments, strict=False)
            added = [one.index(value, is_affine=self.is_affine) for one, value in pairs]
            self.own += added
            g.scope.indices += tuple(added)
            self.build()
            yielded = [self._value(type) for type in types]
            if initial:
                names = ("addi", "addi", "muli", "maxsi", "subi")
                terms = zip(
                    g.choices.shuffled(region.entry.arguments[together:]), yielded, strict=True
                )
                yielded = [ops.binary(g, g.choices.pick(names), *pair) for pair in terms]
            elif left > together and not self.is_independent and g.choices.chance(0.15):
                self._assign()
            del self.own[-together:]
            g.used.update(yielded)
            observation.observe_unused(g)
            g.emit(
                "affine.yield"
                if self.is_affine
                else "scf.reduce"
                if self.is_parallel
                else "scf.yield",
                yielded,
            )
        if not self.is_affine:
            segments = (
                {SEGMENTS: attributes.array([together] * 3 + [0])} if self.is_parallel else {}
            )
            g.emit(
                "scf.parallel" if self.is_parallel else "scf.for", bounds, (), segments, [region]
            )
            return
        emit = _affine_parallel if self.is_parallel else _affine_for
        for result in emit(g, ranges, initial, types, region):
            g.scope.define(result)

    def _body(self) -> None:
        g = self.g
        for _ in range(g.choices.pick((1, 1, 2))):
            if self.is_affine and g.may("affine-if", 0.35):
                self._conditional()
            else:
                self._assign()
        if not self.is_independent and g.may("loop-statements", 0.5):
            for index in self.own:
                g.scope.define(index.value)
            g.used.update(index.value for index in self.own)
            if g.choices.chance(0.5):
                g.statement()
            else:
                call_with_array(g, self.target)

    def _conditional(self) -> None:
        g = self.g
        tests = [
            subscripts.any_of(g, self.indices, g.choices.below(3))
            for _ in range(g.choices.between(1, 2))
        ]
        tests = [combined(test, "+", -g.choices.between(test.low, test.high)) for test in tests]
        body, operands = subscripts.written(
            tests, ":", [g.choices.pick((" >= 0", " >= 0", " == 0")) for _ in tests]
        )
        types, arms = [self.target.type] * g.choices.pick((*[0] * 8, 1, 2)), [Region(), Region()]
        for side in range(2 if types or g.choices.chance(0.4) else 1):
            with g.region() as arms[side]:
                if g.choices.chance(0.9):
                    self._assign()
                g.emit("affine.yield", [self._value(type) for type in types])
        made = g.emit("affine.if", operands, types, {"condition": f"affine_set<{body}>"}, arms)
        for result in made.results:
            self.store(self.target, result)

    def _place(self, slot: Slot, lanes: int = 1) -> list[Expression]:
        if self.is_independent and slot is self.target:
            return [combined(of(index), "+", -index.low) for index in self.own]
        extents = (*slot.shape[:-1], slot.shape[-1] - lanes + 1)
        usual = [*[None] * len(extents), *self.own][-len(extents) :]
        pairs = zip(extents, usual, strict=True)
        place = [subscripts.within(self.g, extent, self.indices, index) for extent, index in pairs]
        for axis, last in enumerate(self.last_places.get(slot.pointer, ())):
            fits = last.high < extents[axis] and all(i in self.indices for i in last.indices())
            if fits and self.g.choices.chance(0.4):
                place[axis] = last
        self.last_places[slot.pointer] = place
        return place

    def _lanes(self, slot: Slot) -> int:
        """Draw the number of elements that an access takes as a vector. Zero means a scalar."""
        g, type = self.g, parse_type(slot.pointer.type)
        fits = arrays.has_strides(slot) and views.strides_in(type)[0][-1] == 1
        fits &= slot.type in ("i8", "i16", "i32", "i64") and not (
            self.is_independent and slot is self.target
        )
        wanted = g.may("affine-vectors", 0.4) if self.is_affine else g.may("vectors", 0.4)
        return g.choices.between(1, min(slot.shape[-1], 4)) if fits and wanted else 0

    def _access(
        self, slot: Slot, lanes: int, action: str
    ) -> tuple[str, list[Value], dict[str, str]]:
        place = self._place(slot, lanes or 1)
        if self.is_affine and not self.g.may("loop-statements", 0.12):
            properties, operands = subscripts.mapped(place)
            return (
                f"affine.{'vector_' * bool(lanes)}{action}",
                [slot.pointer, *operands],
                properties,
            )
        indices = [expression.emit(self.g) for expression in place]
        return f"{'vector' if lanes else 'memref'}.{action}", [slot.pointer, *indices], {}

    def load(self, slot: Slot) -> Value:
        lanes = self._lanes(slot)
        name, operands, properties = self._access(slot, lanes, "load")
        type = shaped("vector", [lanes], slot.type) if lanes else slot.type
        loaded = self.g.compute(name, operands, type, properties)
        return vectors.extract(self.g, loaded) if lanes else loaded

    def store(self, slot: Slot, value: Value) -> None:
        if lanes := self._lanes(slot):
            value = self.g.compute(
                "vector.broadcast", [value], shaped("vector", [lanes], slot.type)
            )
        name, operands, properties = self._access(slot, lanes, "store")
        self.g.emit(name, [value, *operands], (), properties)

    def _value(self, type: str) -> Value:
        g, target = self.g, self.target
        readable = [slot for slot in arrays.in_scope(g) if slot.type == type]
        if self.is_independent:
            readable = [slot for slot in readable if slot is target or slot.root is not target.root]
        result = (
            self.load(g.choices.recent(readable)) if readable and g.choices.chance(0.85) else None
        )
        kind = g.choices.below(4)
        if kind == 0 and readable:
            other = self.load(g.choices.pick(readable))
        elif kind == 1:
            other = ops.convert(g, g.choices.pick(self.own).value, type, signed=True)
        else:
            other = g.choices.pick(g.scope.values.get(type) or [values.value(g, type)])
        names = ("addi", "addi", "xori", "muli") if values.is_integer(type) else ("addf", "mulf")
        return ops.binary(g, g.choices.pick(names), result, other) if result else other

    def _assign(self) -> None:
        g = self.g
        is_free = not self.is_independent and g.choices.chance(0.2)
        slot = g.choices.pick(arrays.in_scope(g, to_write=True)) if is_free else self.target
        self.store(slot, self._value(slot.type))


def _scf_bounds(g: Builder, ranges: Sequence[_Range]) -> list[Value]:
    """Return the lower bounds, upper bounds and steps of an scf loop as operands.

    Equal constants are reused, since passes fuse loops only if their bounds are the same SSA
    values.
    """

    def shared(expression: Expression) -> Value:
        if expression.parts or expression.index:
            return expression.emit(g)
        same = (i for i in g.scope.indices if i.is_symbol and i.low == i.high == expression.low)
        return next((index.value for index in same), None) or expression.emit(g)

    groups = (
        [r.lower[0] for r in ranges],
        [r.upper[0] for r in ranges],
        [number(r.step) for r in ranges],
    )
    return [shared(expression) for group in groups for expression in group]


def _affine_for(
    g: Builder, ranges: Sequence[_Range], initial: list[Value], types: list[str], body: Region
) -> list[Value]:
    (lower, first), (upper, second) = map(subscripts.written, (ranges[0].lower, ranges[0].upper))
    properties = arrays.loop_properties(
        lower, upper, ranges[0].step, map(len, (first, second, initial))
    )
    return g.emit("affine.for", [*first, *second, *initial], types, properties, [body]).results


def _affine_parallel(
    g: Builder, ranges: Sequence[_Range], initial: list[Value], types: list[str], body: Region
) -> list[Value]:
    """Emit an `affine.parallel` around `body`, and return its results.

    The reduction kind `assign` depends on the order, so only a loop with one iteration gets it.
    """
    ends = [(r.lower[0].low, r.upper[0].high) for r in ranges]
    is_single = all(
        r.lower + r.upper == [number(a), number(a + 1)]
        for r, (a, _) in zip(ranges, ends, strict=True)
    )
    kinds = ["assign"] if is_single else ["addi", "muli", "or"]
    kinds = kinds if g.may("reduction-kinds", 1) else ["addi"]
    properties = {
        "reductions": str([ATOMIC_KINDS.index(g.choices.pick(kinds)) for _ in types]),
        "steps": str([r.step for r in ranges]),
    }
    operands = []
    for end, groups in (("lower", [r.lower for r in ranges]), ("upper", [r.upper for r in ranges])):
        map, used = subscripts.written([bound for group in groups for bound in group])
        sizes = attributes.dense(
            [str(len(group)) for group in groups], parse_type(f"tensor<{len(groups)}xi32>")
        )
        properties |= {f"{end}BoundsGroups": sizes, f"{end}BoundsMap": f"affine_map<{map}>"}
        operands += used
    return g.emit("affine.parallel", operands, types, properties, [body]).results


def _usual_ranges(g: Builder, rank: int) -> list[tuple[int, int, int]]:
    """Draw each loop's first index, extent and step. A stencil leaves room for its neighbours."""
    most = g.extent - g.may("dependences", 0.5)
    counts = (*[most] * 5, g.extent - 1, g.extent - 1, 1, 0)
    firsts, steps = (0, 0, 0, 0, 1, -2), (1, 1, 1, 1, 1, 2, 3)
    pick = g.choices.pick
    return [(pick(firsts), pick(counts), pick(steps)) for _ in range(rank)]


def _nests(g: Builder, *, is_affine: bool, is_parallel: bool) -> None:
    """Emit one to three loop nests in a row over shared arrays, as producers and consumers."""
    if g.may("views", 0.6):
        views.view(g)
    if g.may("affine-symbols", 0.6) or (not is_affine and g.choices.chance(0.3)):
        subscripts.add_symbol(g)
    rank = g.choices.between(1, 2) if g.can_nest(_MOST_ROUNDS) else 1
    shape, usual = (g.extent,) * rank, _usual_ranges(g, rank)
    count = g.choices.pick((1, 2, 2, 3)) if g.budget > 0 else 1
    targets = [slot for slot in arrays.in_scope(g, to_write=True) if len(slot.shape) == rank]
    targets += [arrays.new(g, shape) for _ in range(min(count, 2) - len(targets))]
    before = g.scope.indices
    for n in (
        ()
        if is_affine
        else sorted({n for first, size, step in usual for n in (first, first + size, step)})
    ):
        g.scope.indices += (Index(ops.constant(g, "index", n), n, n, is_symbol=True),)
    for target in (g.choices.shuffled(targets) * 3)[:count]:
        is_threaded = is_parallel or (is_affine and g.may("affine-parallel", 0.35))
        is_independent = is_threaded or not g.may("dependences", 0.75)
        usual = usual if g.choices.chance(0.8) else _usual_ranges(g, rank)
        g.function.forks |= is_threaded
        _Nest(g, is_affine, is_threaded, is_independent, target, usual).build()
        if g.may("loop-statements", 0.4):
            call_with_array(g, target)
    g.scope.indices = before


def call_with_array(g: Builder, array: Slot) -> None:
    if g.choices.chance(0.6):
        outlined.access(g, array)
    elif calls.callable_here(g):
        calls.call(g)


def affine_nests(g: Builder) -> None:
    _nests(g, is_affine=True, is_parallel=False)


def parallel_nests(g: Builder) -> None:
    _nests(g, is_affine=False, is_parallel=True)


def scf_nests(g: Builder) -> None:
    _nests(g, is_affine=False, is_parallel=g.choices.chance(0.7))


def access(g: Builder) -> None:
    """Emit affine stores and a load with no loop of their own, for store-to-load forwarding."""
    nest = _Nest(g, True, False, False, arrays.some(g, to_write=True), ())
    for _ in range(g.choices.between(1, 3)):
        nest.store(nest.target, values.value(g, nest.target.type))
    g.scope.define(nest.load(nest.target))


def _has_room(g: Builder) -> bool:
    return g.can_nest(g.extent) and g.place.depth < 2


STATEMENTS = (
    Statement(affine_nests, 24, ("affine-loops",), _has_room),
    Statement(access, 6, ("affine-loops",), Builder.can_nest),
    Statement(scf_nests, 10, ("array-loops",), _has_room),
    Statement(parallel_nests, 14, ("array-parallel",), _has_room),
)
