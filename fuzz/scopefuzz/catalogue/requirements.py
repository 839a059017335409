"""The preconditions that some passes assume without checking.

The tests for them are conservative: they may refuse a program that would have been fine.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from scopecheck.dialects.transform import INTERPRETER
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.graph import blocks_in_cycle_with
from scopecheck.ir.symbols import is_declaration, is_public, signature
from scopecheck.ir.types import Sort, parse_type

_IN_PART_OF_A_BYTE = re.compile(r"memref<[\d?x]*i[2-7]\b")
_KEEPS_ITS_ROWS = re.compile("transfer|reduction|contract|outerproduct|mask|interleave|gather|call")


@dataclass(frozen=True, slots=True)
class Requirement:
    """A precondition of a pass, with its description and the test of whether a module meets it."""

    words: str
    holds: Callable[[Module], bool]
    broken_by: tuple[str, ...] = ()
    """The generator features whose programs usually do not meet the precondition."""


def _is_allocation(value: Value) -> bool:
    op = value.definer
    return op is not None and (op.opdef.is_alloca or op.opdef.is_heap_allocation)


def _memref_of(access: Op) -> Value:
    return access.operands[not access.results]


def _is_independent(nest: Op, module: Module) -> bool:
    """Whether each iteration of an affine loop nest writes only its own elements of allocations."""
    inner = nest.walk()
    accesses = [op for op in inner if op.opdef.subscripts]
    for op in inner:
        opdef = op.opdef
        is_plain = opdef.is_pure or opdef.is_constant or opdef.is_yield or opdef.is_inline
        if not (is_plain or opdef.subscripts or (opdef.is_loop and not op.results)):
            return False
    if not all(_is_allocation(_memref_of(op)) for op in accesses):
        return False
    for store in (op for op in accesses if not op.results):
        loops = [op for op in store.ancestors() if op.opdef.is_loop and op in inner]
        indices = {index for loop in loops for index in loop.regions[0].entry.arguments}
        assert store.opdef.subscripts is not None
        same = (op for op in accesses if _memref_of(op) is _memref_of(store))
        places = {(op.get("map"), *op.operands[2 - len(op.results) :]) for op in same}
        if len(places) > 1 or not indices <= set(store.opdef.subscripts(store, module) or ()):
            return False
    return True


def _affine_nests(module: Module) -> list[Op]:
    def is_affine_loop(op: Op) -> bool:
        return op.opdef.is_loop and op.opdef.dialect.name == "affine"

    return list(filter(is_affine_loop, module.op.walk()))


def _has_simple_nests(module: Module) -> bool:
    """Whether every affine loop has constant bounds, with no min or max among several."""
    return all(
        not loop.operands
        and not any("," in loop.get(f"{end}BoundMap") for end in ("lower", "upper"))
        for loop in _affine_nests(module)
    )


def _has_narrow_interface(module: Module) -> bool:
    outer = (op for op in module.body.ops if op.opdef.is_function)
    types = (
        t for op in outer if is_public(op) or is_declaration(op) for g in signature(op) for t in g
    )
    mixes = ({v.type for v in (*op.operands, *op.results)} for op in module.op.walk())
    return not any("i64" in type for type in types) and not any(
        {"i64", "index"} <= m for m in mixes
    )


def _has_no_cycle(module: Module) -> bool:
    blocks = (
        block for op in module.op.walk() for region in op.regions for block in region.blocks[1:]
    )
    return not any(map(blocks_in_cycle_with, blocks))


def _has_only_strides(module: Module) -> bool:
    return not any(
        parse_type(v.type).layout.startswith(("affine_map", "#"))
        for op in module.op.walk()
        for v in op.results
    )


def _returns_only_its_own(module: Module) -> bool:
    returned = (value for op in module.op.walk() if op.opdef.is_return for value in op.operands)
    return all(_is_allocation(value) for value in returned if value.type.startswith("memref"))


def _cannot_be_bufferized(op: Op) -> bool:
    is_view = op.name.endswith(".to_tensor") and not op.is_set("restrict")
    return is_view or INTERPRETER in op.opdef.lowered_by


def _cannot_be_linearized(op: Op) -> bool:
    types = (parse_type(value.type) for value in (*op.operands, *op.results))
    has_rows = any(type.sort is Sort.VECTOR and len(type.shape) > 1 for type in types)
    return has_rows and bool(_KEEPS_ITS_ROWS.search(op.name))


def _keeps_no_memref_in_memory(module: Module) -> bool:
    return not any(v.type.count("memref<") > 1 for op in module.op.walk() for v in op.results)


INDEPENDENT_LOOPS = Requirement(
    "no affine loop carries a dependence",
    lambda module: all(_is_independent(nest, module) for nest in _affine_nests(module)),
    ("dependences", "carried-values", "views", "loop-statements", "affine-vectors", "affine-for"),
)
SIMPLE_BOUNDS = Requirement(
    "each affine loop has constant bounds", _has_simple_nests, ("affine-symbols", "affine-for")
)
TWO_INDICES = Requirement(
    "every parallel loop has two indices and no result",
    lambda module: all(
        len(op.regions[0].entry.arguments) == 2 and not op.results
        for op in module.op.walk()
        if op.name.endswith(".parallel") and op.opdef.bounds
    ),
    ("scf-parallel",),
)
NOTHING_FREED = Requirement(
    "no buffer is freed yet",
    lambda module: not any(op.opdef.frees for op in module.op.walk()),
    ("deallocs", "reallocs"),
)
NO_CYCLES = Requirement("all loops are structured", _has_no_cycle, ("loops", "counted-loops"))
OWN_RESULTS = Requirement(
    "a function returns only buffers that it allocates", _returns_only_its_own
)
NO_STORED_MEMREFS = Requirement(
    "no memref is kept in another", _keeps_no_memref_in_memory, ("nested-buffers",)
)
BUFFERIZABLE = Requirement(
    "no op needs a schedule to be lowered, and no tensor is a view of a buffer",
    lambda module: not any(map(_cannot_be_bufferized, module.op.walk())),
    ("packing", "softmax", "transform-packing", "transform-bufferization"),
)
LINEARIZABLE = Requirement(
    "vectors of several dimensions are only computed with and rearranged",
    lambda module: not any(map(_cannot_be_linearized, module.op.walk())),
    ("vector-reductions", "vector-transfers", "vector-masks"),
)
WHOLE_BYTES = Requirement(
    "no buffer has elements of 2 to 7 bits, which must be emulated first",
    lambda module: (
        not any(_IN_PART_OF_A_BYTE.match(v.type) for op in module.op.walk() for v in op.operands)
    ),
    ("nibbles",),
)
RANKED = Requirement(
    "every tensor has a rank",
    lambda module: not any("tensor<*" in v.type for op in module.op.walk() for v in op.results),
    ("tosa-unranked",),
)
STRIDED = Requirement("every memref is strided", _has_only_strides, ("layouts",))
NARROW_INTERFACE = Requirement(
    "no i64 meets an index, or a public or declared function",
    _has_narrow_interface,
    (
        *("index", "index-dialect", "bounded-loops", "array-loops", "scf-for", "scf-index-switch"),
        # It refuses these.
        *("division", "extended-arithmetic", "branches", "counted-loops", "scf-if", "scf-while"),
        *("floats", "half-floats", "exact-math", "inexact-math", "scf-execute-region", "dead-code"),
    ),
)
NO_FUSED_ROUNDING = Requirement(
    "no result rests on an fma rounding only once",
    lambda module: not any(op.name.endswith(".fma") for op in module.op.walk()),
)
