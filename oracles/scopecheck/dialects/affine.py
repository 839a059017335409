"""The affine dialect."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import accumulate, pairwise
from math import prod
from typing import Any

from scopecheck.dialects.vector import transfers
from scopecheck.engine.closures import computes, leave, nothing, with_results
from scopecheck.engine.loops import ascending, in_parallel, in_turn
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.maps import LIMIT, AffineMap, map_in
from scopecheck.engine.memory.allocations import UNWRITTEN_MEMREF
from scopecheck.engine.memory.memrefs import WORD
from scopecheck.engine.reading import integer_in
from scopecheck.engine.runs import Poison
from scopecheck.engine.stops import too_large, undefined, unsupported
from scopecheck.engine.values import combining
from scopecheck.engine.values.elementwise import lift
from scopecheck.ir import Module, Op, Value, attributes
from scopecheck.ir.opdef import Dialect, OpDef, uses
from scopecheck.ir.operands import mixed, operand_groups
from scopecheck.ir.types import parse_type, strides_of
from scopecheck.symptoms import Key

Mapped = Callable[[Env], list[int]]


def _mapped(machine: Machine, map: AffineMap, operands: Sequence[Value]) -> Mapped:
    signed = machine.signed
    return lambda env: map([signed(env[operand]) for operand in operands])


def _bound_maps(module: Module, op: Op) -> list[AffineMap]:
    """Return the maps of a loop's lower and upper bounds, under any release's attribute names."""
    names = ("{}BoundMap", "{}BoundsMap", "{}_bound")
    return [
        map_in(module, "".join(op.get(n.format(end)) for n in names)) for end in ("lower", "upper")
    ]


def _bounds(machine: Machine, op: Op) -> tuple[Mapped, Mapped]:
    lower, upper = _bound_maps(machine.module, op)
    rest = op.operands[lower.input_count :]
    return (
        _mapped(machine, lower, op.operands[: lower.input_count]),
        _mapped(machine, upper, rest[: upper.input_count]),
    )


def for_loop(machine: Machine, op: Op) -> Step:
    (lower, upper), step = _bounds(machine, op), integer_in(op, "step")

    def run(env: Env) -> Sequence[Any]:
        indices = ascending(max(lower(env)), min(upper(env)), step)
        if indices and indices[-1] + step >= LIMIT:
            raise too_large("loops whose induction variable overflows")
        return in_turn(machine, op, env, indices, WORD)

    return with_results(op, run)


def _grouped(op: Op, end: str, results: Sequence[int]) -> list[int]:
    """Return the lower or upper bound of each `affine.parallel` dimension, given map results."""
    sizes = attributes.integers(op.get(f"{end}BoundsGroups")) if results else ()
    tightest = max if end == "lower" else min
    return [tightest(results[a:b]) for a, b in pairwise(accumulate(sizes, initial=0))]


def parallel(machine: Machine, op: Op) -> Step:
    (lower, upper), steps = _bounds(machine, op), attributes.integers(op.get("steps"))
    types = [parse_type(result.type) for result in op.results]
    kinds = list(map(combining.atomic_kind, attributes.integers(op.get("reductions")), types))

    def total(kind: str, at: int, parts: Sequence[Any]) -> Any:
        is_assigned = kind == combining.ASSIGN
        first = UNWRITTEN_MEMREF if is_assigned else combining.neutral(kind, types[at])
        return reduce(
            combining.combiner(machine, op, kind, types[at]), (p[at] for p in parts), first
        )

    def run(env: Env) -> Sequence[Any]:
        bounds = [_grouped(op, "lower", lower(env)), _grouped(op, "upper", upper(env)), steps]
        parts = in_parallel(machine, op, env, bounds, op.regions[0].entry.ops[-1].operands)
        return [total(kind, at, parts) for at, kind in enumerate(kinds)]

    return with_results(op, run)


def conditional(machine: Machine, op: Op) -> Step:
    holds = _mapped(machine, map_in(machine.module, op.get("condition")), op.operands)

    def run(env: Env) -> Any:
        region = op.regions[not all(holds(env))]
        return machine.run(region, env) if region.blocks else ()

    return with_results(op, run)


def _signed(numbers: Sequence[int]) -> list[int]:
    return [(number ^ LIMIT) - LIMIT for number in numbers]


def extremum(choose: Callable[[list[int]], int]) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        map = map_in(machine.module, op.get("map"))
        if not map.results:
            raise unsupported(f"'{op.name}' with a map that has no results")
        return computes(op, partial(lift, lambda _, *at: choose(map(_signed(at))) % WORD, 0))

    return prepare


def _subscripts(machine: Machine, op: Op, first: int) -> Mapped:
    return _mapped(machine, map_in(machine.module, op.get("map")), op.operands[first:])


def load(machine: Machine, op: Op) -> Step:
    memref, place = op.operands[0], _subscripts(machine, op, 1)
    read = transfers.loader(machine, op, memref)
    return with_results(op, lambda env: [read(env[memref], place(env))])


def store(machine: Machine, op: Op) -> Step:
    (value, memref), place = op.operands[:2], _subscripts(machine, op, 2)
    write = transfers.storer(machine, op, memref, value)
    return lambda env: write(env[memref], place(env), env[value])


def _basis(op: Op, dynamic: Sequence[int], count: int) -> list[int]:
    """Return the `count` sizes of an index op's basis. A missing outermost size is unbounded."""
    sizes = mixed(op, "static_basis", iter(dynamic)) if op.has("static_basis") else list(dynamic)
    if any(size <= 0 for size in sizes):
        raise undefined(Key.BASIS_NOT_POSITIVE)
    return [LIMIT, *sizes][-count:]


def _require_scalars(op: Op) -> None:
    if any(result.type != "index" for result in op.results):
        raise unsupported(f"'{op.name}' on vectors")


def delinearize(machine: Machine, op: Op) -> Step:
    _require_scalars(op)

    def digit(axis: int, *operands: int) -> int | Poison:
        linear, *dynamic = _signed(operands)
        basis = _basis(op, dynamic, len(op.results))
        quotient = linear // strides_of(basis)[axis]
        # The outer bound takes no part in the computation, but passes may count on it.
        machine.guessed |= basis[0] != LIMIT and not 0 <= linear < prod(basis)
        return quotient % (basis[axis] if axis else WORD)

    def run(env: Env) -> list[Any]:
        return [lift(digit, at, *(env[v] for v in op.operands)) for at in range(len(op.results))]

    return with_results(op, run)


def linearize(machine: Machine, op: Op) -> Step:
    _require_scalars(op)
    count = len(operand_groups(op)[0])

    def apply(*operands: int) -> int | Poison:
        indices, basis = _signed(operands[:count]), _basis(op, _signed(operands[count:]), count)
        digits = zip([max(indices[0], 0), *indices[1:]], basis, strict=True)
        if op.is_set("disjoint") and not all(0 <= index < size for index, size in digits):
            return Poison(f"{op.name} disjoint")
        return sum(map(int.__mul__, indices, strides_of(basis))) % WORD

    return computes(op, partial(lift, apply))


def _first_arguments(op: Op) -> list[Value | None]:
    return [None, *op.operands[len(op.operands) - len(op.results) :]]


def _parallel_trips(op: Op, module: Module) -> list[int | None]:
    """Return the trip counts of an `affine.parallel`, or [None] if any bound has an operand."""
    lower, upper = _bound_maps(module, op)
    if op.operands:
        return [None]
    ends = _grouped(op, "lower", lower(())), _grouped(op, "upper", upper(()))
    steps = attributes.integers(op.get("steps"))
    return [len(range(*bounds)) for bounds in zip(*ends, steps, strict=True)]


def _followed(first: int, op: Op, module: Module) -> list[Value | None]:
    followed = map_in(module, op.get("map")).followed
    return [None if at is None else op.operands[first + at] for at in followed]


def maps_of(op: Op, module: Module) -> dict[str, str]:
    """Return the text of each affine map and set of an affine op, by attribute name."""
    entries = {**op.properties, **op.attributes} if op.opdef.dialect is DIALECT else {}
    texts = {name: module.attribute(text) for name, text in entries.items()}
    return {name: text for name, text in texts.items() if text.startswith("affine_")}


def has_step(op: Op) -> bool:
    return op.name == "affine.for" and attributes.integer(op.get("step")) != 1


def drop_step(op: Op) -> None:
    op.set("step", "1 : index")


HARD_PARTS = _DIVISION, _PRODUCT, _STEP = "affine division", "affine product", "affine step"
"""The features of affine ops for which dependence analysis has separate code."""


def hard_parts(op: Op, module: Module) -> set[str]:
    text = " ".join(maps_of(op, module).values())
    found = {
        _DIVISION: re.search(r"(mod|div) -?\d", text),
        _PRODUCT: re.search(r"(\*|mod|div) \(*[sd]\d", text),
        _STEP: has_step(op),
    }
    return {name for name, is_there in found.items() if is_there}


_loop = partial(OpDef, is_loop=True, is_allocation_scope=True, is_single_block=True)
_pure = partial(OpDef, is_pure=True)
_on_indices = partial(_pure, lowered_by=("affine-expand-index-ops",))

DIALECT = Dialect(
    "affine",
    [
        _loop(
            "affine.for",
            for_loop,
            yields_results=True,
            carries_results=True,
            first_arguments=_first_arguments,
            is_ill_formed=lambda op: op.has("step") and attributes.integer(op.get("step")) <= 0,
        ),
        _loop(
            "affine.parallel",
            parallel,
            is_parallel=True,
            trips=_parallel_trips,
            first_arguments=lambda op: (),
            family="parallel loop",
            lowered_by=("convert-scf-to-openmp", "convert-openmp-to-llvm"),
        ),
        OpDef("affine.if", conditional, is_inline=True, is_single_block=True, yields_results=True),
        OpDef("affine.yield", leave, is_terminator=True, is_yield=True, is_scaffolding=True),
        _pure("affine.apply", extremum(min)),
        _pure("affine.min", extremum(min)),
        _pure("affine.max", extremum(max), family="affine.min"),
        _on_indices("affine.delinearize_index", delinearize),
        _on_indices("affine.linearize_index", linearize),
        OpDef("affine.load", load, family="load", subscripts=partial(_followed, 1)),
        OpDef("affine.store", store, family="store", subscripts=partial(_followed, 2)),
        OpDef("affine.vector_load", load, lowered_by=("convert-vector-to-llvm",)),
        OpDef("affine.vector_store", store, lowered_by=("convert-vector-to-llvm",)),
        OpDef("affine.prefetch", nothing),
    ],
    has_ordered_regions=True,
    is_standard=True,
    lowered_by=("lower-affine",),
    attributes={
        "for": uses("lowerBoundMap upperBoundMap lower_bound upper_bound step"),
        "parallel": uses(
            "reductions lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps"
        ),
        "if": uses("condition"),
        "apply min max *load *store": uses("map"),
        "delinearize_index": uses("static_basis"),
        "linearize_index": uses("static_basis disjoint"),
        "prefetch": uses(harmless="isWrite localityHint isDataCache map"),
    },
)
