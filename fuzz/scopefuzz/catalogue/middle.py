"""The catalogue's entries for passes on the dialects between a front end and LLVM."""

from __future__ import annotations

from functools import partial
from typing import Any

from scopecheck.evidence import Assumption, Freeing
from scopefuzz.catalogue import requirements as needs
from scopefuzz.catalogue.spec import PassSpec, Variant
from scopefuzz.generate.core.features import Profile

_BUFFERS, _AFFINE, _ARITH = (Profile.BUFFERS,), (Profile.AFFINE,), (Profile.ARITH,)
_VECTOR, _TENSOR, _GPU = (Profile.VECTOR,), (Profile.TENSOR,), (Profile.GPU,)
_PARALLEL, _COMPLEX = (Profile.PARALLEL,), (Profile.COMPLEX,)
WHOLE = "bufferize-function-boundaries"
PLAINLY = f"{WHOLE} allow-return-allocs-from-loops buffer-alignment=0"
"""The options of one-shot-bufferize with which the interpreter can run its output.

An aligned allocation would be lowered to arithmetic on addresses, which it cannot follow.
"""
TO_LINALG = ("convert-elementwise-to-linalg",)
TO_BUFFERS = (
    *TO_LINALG,
    f"one-shot-bufferize{{{PLAINLY}}}",
)
_TO_AFFINE = (*TO_BUFFERS, "convert-linalg-to-affine-loops")
_TO_COROUTINES = ("async-to-async-runtime",)
_OWNERSHIP = ("ownership-based-buffer-deallocation",)
_DEALLOCATION = (
    *("canonicalize", *_OWNERSHIP, "canonicalize", "buffer-deallocation-simplification"),
    *("bufferization-lower-deallocations", "canonicalize"),
)
_UNOWNED = (needs.NOTHING_FREED, needs.NO_STORED_MEMREFS)
_FREEABLE = (*_UNOWNED, needs.NO_CYCLES, needs.OWN_RESULTS, needs.STRIDED)
DISTINCT = frozenset({Assumption.DISTINCT_ARGUMENTS})
"""What affine dependence analysis takes for granted, since it compares accesses to one value."""
ALLOCATES: dict[str, Any] = {"freeing": Freeing.LEFT_TO_OTHERS}


def drawn(
    name: str,
    weight: float,
    acts_on: tuple[Profile, ...],
    *options: str,
    after: tuple[str, ...] = (),
    also: tuple[Variant, ...] = (),
    **facts: Any,
) -> PassSpec:
    """Return the description of a pass that campaigns run on programs of the profiles `acts_on`.

    Each string of `options` is one way to run the pass, and they divide `weight` equally.
    """
    variants = [
        Variant(weight / (len(options) or 1), acts_on, one, after) for one in options or [""]
    ]
    return PassSpec(name, [*variants, *also], stays_at_home=True, **facts)


_by_dependences = partial(drawn, assumes=DISTINCT)


def _on_bufferized(weight: float, after: tuple[str, ...] = TO_BUFFERS) -> tuple[Variant, ...]:
    return (Variant(weight, _TENSOR, "", after),)


PASSES = (
    # Buffers
    drawn(
        "buffer-hoisting",
        2,
        _BUFFERS,
        also=_on_bufferized(0.4),
        requires=_UNOWNED,
        feeds_on="yielded-buffers",
        **ALLOCATES,
    ),
    drawn(
        "buffer-loop-hoisting",
        2.5,
        _BUFFERS,
        also=_on_bufferized(0.4),
        requires=_UNOWNED,
        **ALLOCATES,
    ),
    drawn("promote-buffers-to-stack", 2.5, _BUFFERS, "", "max-alloc-size-in-bytes=16"),
    drawn(
        "buffer-results-to-out-params",
        1,
        _BUFFERS,
        "",
        "hoist-static-allocs",
        requires=(needs.NOTHING_FREED, needs.OWN_RESULTS),
        feeds_on="returned-buffers",
    ),
    drawn(
        *_OWNERSHIP,
        2,
        _BUFFERS,
        "",
        "private-function-dynamic-ownership",
        requires=_FREEABLE,
        freeing=Freeing.ALL,
    ),
    drawn("buffer-deallocation-simplification", 1, _BUFFERS, after=_OWNERSHIP),
    drawn("bufferization-lower-deallocations", 1, _BUFFERS, after=_OWNERSHIP, lowering_order=-70),
    drawn(
        "buffer-deallocation-pipeline",
        1,
        _BUFFERS,
        also=_on_bufferized(0.6),
        parts=[_DEALLOCATION[:count] for count in range(2, len(_DEALLOCATION) + 1)],
        requires=_FREEABLE,
        freeing=Freeing.ALL,
    ),
    drawn("optimize-allocation-liveness", 1, _BUFFERS, feeds_on="deallocs"),
    drawn(
        "expand-realloc",
        0.4,
        _BUFFERS,
        lowering_order=-75,
        feeds_on="reallocs",
        leaks_with="emit-deallocs=(false|0)",
    ),
    drawn(
        "fold-memref-alias-ops",
        3,
        (*_BUFFERS, *_VECTOR),
        also=_on_bufferized(0.4),
        feeds_on="views vector-transfers",
    ),
    drawn("expand-strided-metadata", 1.5, _BUFFERS, lowering_order=-30, feeds_on="views"),
    drawn("normalize-memrefs", 1.5, (*_BUFFERS, *_AFFINE), feeds_on="layouts affine-loops"),
    drawn("flatten-memref", 1.5, (*_BUFFERS, *_VECTOR)),
    PassSpec("convert-bufferization-to-memref", lowering_order=-65),
    PassSpec("memref-expand", lowering_order=-35),
    # affine
    _by_dependences(
        "affine-loop-fusion",
        4,
        _AFFINE,
        "",
        "maximal",
        "mode=producer",
        "mode=sibling",
        also=_on_bufferized(0.5, _TO_AFFINE),
        **ALLOCATES,
    ),
    _by_dependences("affine-scalrep", 2, _AFFINE, also=_on_bufferized(0.3, _TO_AFFINE)),
    _by_dependences(
        "affine-loop-tile", 2, _AFFINE, "tile-size=2", "tile-size=3", "tile-sizes=2,3 separate"
    ),
    drawn(
        "affine-loop-unroll",
        1.5,
        _AFFINE,
        "unroll-factor=2",
        "unroll-factor=3 cleanup-unroll",
        "unroll-factor=-1",
    ),
    _by_dependences(
        "affine-loop-unroll-jam",
        1,
        _AFFINE,
        "unroll-jam-factor=2",
        "unroll-jam-factor=3",
        requires=[needs.INDEPENDENT_LOOPS],
    ),
    _by_dependences(
        "affine-super-vectorize",
        1,
        _AFFINE,
        "virtual-vector-size=4",
        "virtual-vector-size=2",
        requires=[needs.INDEPENDENT_LOOPS, needs.STRIDED],
    ),
    drawn("affine-loop-coalescing", 1, _AFFINE),
    drawn("affine-loop-normalize", 1, _AFFINE, "", "promote-single-iter"),
    _by_dependences("affine-loop-invariant-code-motion", 1.5, _AFFINE),
    _by_dependences("affine-parallelize", 2, _AFFINE, "", "parallel-reductions", "max-nested=1"),
    _by_dependences(
        "affine-data-copy-generate",
        1.5,
        _AFFINE,
        "generate-dma=false",
        "generate-dma=false fast-mem-space=0",
    ),
    drawn("affine-simplify-structures", 1, _AFFINE),
    drawn("affine-simplify-min-max", 0.7, _AFFINE, feeds_on="affine-arithmetic"),
    drawn("affine-raise-from-memref", 0.6, _AFFINE),
    drawn("affine-fold-memref-alias-ops", 0.7, _AFFINE, feeds_on="views"),
    drawn("affine-expand-index-ops", 0.4, _AFFINE, lowering_order=-20, feeds_on="index-digits"),
    drawn("affine-expand-index-ops-as-affine", 0.4, _AFFINE, feeds_on="index-digits"),
    drawn("lower-affine", 1.5, _AFFINE, lowering_order=-10),
    # scf
    drawn("scf-for-loop-peeling", 1.5, _ARITH, "", "peel-front", feeds_on="bounded-loops"),
    drawn("scf-for-loop-range-folding", 1, _ARITH, feeds_on="bounded-loops"),
    drawn("scf-for-loop-specialization", 0.6, _ARITH, feeds_on="bounded-loops"),
    drawn("scf-for-loop-canonicalization", 0.6, (*_ARITH, *_TENSOR), feeds_on="bounded-loops"),
    drawn("test-loop-unrolling", 0.3, _ARITH, "unroll-factor=3", feeds_on="bounded-loops"),
    drawn("test-scf-uplift-while-to-for", 0.3, _ARITH, feeds_on="bounded-loops"),
    drawn("scf-for-to-while", 0.8, (*_ARITH, *_BUFFERS), feeds_on="bounded-loops"),
    drawn("scf-parallel-loop-fusion", 1.5, _GPU, feeds_on="array-parallel"),
    drawn(
        "test-scf-parallel-loop-collapsing",
        0.4,
        _GPU,
        "collapsed-indices-0=0,1",
        requires=[needs.TWO_INDICES],
        feeds_on="array-parallel",
    ),
    drawn(
        "scf-parallel-loop-tiling",
        1.2,
        _GPU,
        "parallel-loop-tile-sizes=2,3",
        "parallel-loop-tile-sizes=4 no-min-max-bounds",
        feeds_on="array-parallel",
    ),
    drawn("scf-parallel-for-to-nested-fors", 0.4, _GPU, feeds_on="array-parallel"),
    drawn("scf-forall-to-for", 0.4, _PARALLEL, needs=lambda op: op.opdef.is_parallel),
    drawn(
        "scf-forall-to-parallel",
        0.4,
        _PARALLEL,
        needs=lambda op: op.opdef.is_parallel,
        lowering_order=30,
    ),
    drawn("loop-invariant-subset-hoisting", 1, _TENSOR, feeds_on="tensor-loops"),
    # arith and math
    drawn("int-range-optimizations", 3, _ARITH),
    drawn(
        "arith-int-range-narrowing",
        2,
        _ARITH,
        "int-bitwidths-supported=32",
        "int-bitwidths-supported=8,16,32",
    ),
    drawn("arith-unsigned-when-equivalent", 1, _ARITH),
    drawn("arith-expand", 1, _ARITH, "", "include-bf16", lowering_order=10),
    drawn(
        "arith-emulate-wide-int",
        0.7,
        _ARITH,
        "widest-int-supported=32",
        requires=[needs.NARROW_INTERFACE],
        feeds_on="narrow-interface",
    ),
    drawn(
        "arith-emulate-unsupported-floats",
        0.4,
        _ARITH,
        "source-types=f16,bf16 target-type=f32",
        feeds_on="half-floats",
    ),
    drawn(
        "math-expand-ops",
        1,
        _ARITH,
        feeds_on="exact-math inexact-math",
        requires=[needs.NO_FUSED_ROUNDING],
    ),
    drawn(
        "math-extend-to-supported-types",
        0.3,
        _ARITH,
        feeds_on="half-floats exact-math inexact-math",
    ),
    drawn(
        "convert-math-to-funcs",
        0.4,
        _ARITH,
        "convert-ctlz",
        lowering_order=-5,
        feeds_on="exact-math",
    ),
    drawn(
        "convert-math-to-llvm", 0.4, _ARITH, lowering_order=-4, feeds_on="exact-math inexact-math"
    ),
    drawn(
        "convert-complex-to-standard",
        2,
        _COMPLEX,
        *("", "complex-range=improved", "complex-range=basic"),
        lowering_order=-6,
    ),
    drawn(
        "convert-complex-to-llvm",
        0.25,
        _COMPLEX,
        after=("convert-complex-to-standard",),
        lowering_order=65,
    ),
    drawn("test-math-algebraic-simplification", 0.2, _ARITH, feeds_on="inexact-math"),
    *(
        drawn(f"convert-{dialect}-to-spirv", weight, homes, feeds_on=features, narrows_index=True)
        for dialect, weight, homes, features in (
            ("arith", 0.3, _ARITH, "spirv-target"),
            ("index", 0.3, _ARITH, "spirv-target index-dialect"),
            ("math", 0.1, _ARITH, "spirv-target exact-math"),
            ("vector", 0.1, _VECTOR, ""),
        )
    ),
    drawn("symbol-dce", 0.3, (Profile.CALLS,), feeds_on="uncalled-functions"),
    drawn(
        "duplicate-function-elimination",
        0.3,
        _ARITH,
        erases_public_symbols=True,
        feeds_on="twin-functions",
    ),
    # vector
    drawn(
        "convert-vector-to-scf",
        2,
        _VECTOR,
        "",
        "full-unroll",
        lowering_order=-40,
        other_lowering_options="full-unroll",
        feeds_on="vector-transfers",
    ),
    drawn(
        "lower-vector-mask",
        0.7,
        _VECTOR,
        lowering_order=-45,
        feeds_on="vector-masks vector-transfers",
    ),
    drawn(
        "lower-vector-multi-reduction",
        1,
        _VECTOR,
        "",
        "lowering-strategy=inner-reduction",
        lowering_order=-50,
        other_lowering_options="lowering-strategy=inner-reduction",
        feeds_on="vector-reductions",
    ),
    drawn(
        "lower-vector-to-from-elements-to-shuffle-tree", 0.4, _VECTOR, feeds_on="vector-elements"
    ),
    drawn(
        "convert-vector-to-llvm",
        2,
        _VECTOR,
        "",
        "vector-contract-lowering=outerproduct",
        "vector-transpose-lowering=shuffle1d",
        lowering_order=20,
        other_lowering_options="vector-contract-lowering=outerproduct",
        runs_other_patterns=True,
        requires=[needs.WHOLE_BYTES],
    ),
    *(
        drawn(f"test-vector-{name}", 0.2, _VECTOR)
        for name in (
            *("unrolling-patterns", "transfer-unrolling-patterns", "transferop-opt"),
            *("transfer-flatten-patterns", "to-vector-lowering", "emulate-masked-load-store"),
            *("extract-strided-slice-lowering", "break-down-reduction-patterns"),
        )
    ),
    # The only pass of every build that runs the patterns which flatten vectors.
    drawn(
        "xegpu-vector-linearize",
        0.6,
        _VECTOR,
        requires=[needs.LINEARIZABLE],
        feeds_on="vector-rows scf-for scf-if scf-while scf-index-switch",
    ),
    drawn(
        "test-emulate-narrow-int",
        0.5,
        _VECTOR,
        "arith-compute-bitwidth=1 memref-load-bitwidth=8",
        feeds_on="nibbles",
    ),
    # gpu and async
    drawn("gpu-kernel-outlining", 1, _GPU, feeds_on="gpu-launch"),
    drawn("gpu-launch-sink-index-computations", 0.6, _GPU, feeds_on="gpu-launch"),
    drawn("gpu-eliminate-barriers", 2, _GPU, feeds_on="gpu-barriers"),
    drawn("gpu-decompose-memrefs", 0.6, _GPU, feeds_on="gpu-launch"),
    drawn("gpu-map-parallel-loops", 0.1, _GPU, feeds_on="array-parallel"),
    drawn(
        "convert-parallel-loops-to-gpu",
        1.5,
        _GPU,
        after=("gpu-map-parallel-loops",),
        feeds_on="array-parallel",
    ),
    _by_dependences(
        "convert-affine-for-to-gpu",
        0.5,
        _AFFINE,
        "gpu-block-dims=1 gpu-thread-dims=0",
        requires=[needs.INDEPENDENT_LOOPS, needs.SIMPLE_BOUNDS],
    ),
    drawn("async-to-async-runtime", 0.3, _GPU, feeds_on="async-tasks"),
    *(
        drawn(f"async-runtime-{name}", 0.15, _GPU, after=after, feeds_on="async-tasks")
        for name, after in (
            ("ref-counting", _TO_COROUTINES),
            ("ref-counting-opt", (*_TO_COROUTINES, "async-runtime-ref-counting")),
        )
    ),
    drawn(
        "async-parallel-for",
        1.2,
        _GPU,
        "num-workers=2 min-task-size=1",
        "num-workers=3 min-task-size=2 async-dispatch=false",
        feeds_on="array-parallel",
    ),
)
