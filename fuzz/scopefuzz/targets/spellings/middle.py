"""The constructs of affine, memref, vector, tensor, math and gpu that some release lacks."""

from __future__ import annotations

from functools import partial

from scopecheck.dialects.transform import HANDLE, UNPACK_PARTS
from scopecheck.ir import Op, Value, attributes
from scopefuzz.generate.schedule.writer import handle_of
from scopefuzz.targets.spellings.construct import Construct
from scopefuzz.targets.spellings.newer import add_empty_groups


def _as_list(name: str, op: Op) -> None:
    op.set(name, str(list(attributes.integers(op.get(name)))))


def _condition_as_attribute(op: Op) -> None:
    op.attributes, op.properties = {**op.attributes, **op.properties}, {}


def _modes_as_strings(op: Op) -> None:
    for name in filter(op.has, ("nan_mode", "rounding_mode")):
        op.set(name, f'"{op.get(name).partition("<")[2][:-1]}"')


def _with_packed_sizes(op: Op) -> None:
    add_empty_groups(op, 3)


def _with_a_copy(op: Op) -> None:
    op.results = [*op.results, Value(handle_of("linalg.copy"), op)]


_HANDLE = '%h = "builtin.unrealized_conversion_cast"() : () -> {}\n'
_UNPACK = handle_of("linalg.unpack")
_UNPACK_PARTS = ", ".join(map(handle_of, UNPACK_PARTS))
_WITH_MODES = "maximum minimum clamp argmax reduce_max reduce_min max_pool2d rescale"
_MEMREF = (
    '%m = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xi32>\n'
)
_REAL = '%f = "arith.sitofp"(%n) : (i32) -> f32\n'

CONSTRUCTS = (
    Construct(
        "affine.for",
        ("affine-loops", "affine-for"),
        '"affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, step = 1 : index,'
        " operandSegmentSizes = array<i32: 0, 0, 0>, upperBoundMap = affine_map<() -> (2)>}>"
        ' ({ ^b(%k: index): "affine.yield"() : () -> () }) : () -> ()',
    ),
    Construct(
        "affine.if",
        ("affine-if",),
        '"affine.if"(%i) <{condition = affine_set<(d0) : (d0 >= 0)>}>'
        ' ({ "affine.yield"() : () -> () }, {}) : (index) -> ()',
        ("affine.if",),
        [_condition_as_attribute],
    ),
    Construct(
        "affine.delinearize_index",
        ("index-digits",),
        '%0:2 = "affine.delinearize_index"(%i) <{static_basis = array<i64: 2>}>'
        " : (index) -> (index, index)",
    ),
    Construct(
        "the numbers of atomic kinds",
        ("reduction-kinds",),
        '%0 = "affine.parallel"() <{lowerBoundsGroups = dense<1> : tensor<1xi32>,'
        " lowerBoundsMap = affine_map<() -> (0)>, reductions = [13], steps = [1],"
        " upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (2)>}>"
        ' ({ ^b(%k: index): "affine.yield"(%n) : (i32) -> () }) : () -> i32',
    ),
    Construct(
        "expand_shape",
        (
            *("views", "tensors", "kernels", "array-loops", "array-parallel", "gpu-launch"),
            *("async-tasks", "schedules"),
        ),
        _MEMREF + '%0 = "memref.expand_shape"(%m) <{reassociation = [[0, 1]],'
        " static_output_shape = array<i64: 1, 2>}> : (memref<2xi32>) -> memref<1x2xi32>",
    ),
    Construct(
        "the modes of tosa",
        ("tosa",),
        '%0 = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>\n'
        '%1 = "tosa.maximum"(%0, %0) <{nan_mode = #tosa.nan_mode<IGNORE>}>'
        " : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>",
        tuple(f"tosa.{name}" for name in _WITH_MODES.split()),
        [_modes_as_strings],
    ),
    Construct(
        "transform.structured.fuse",
        ("transform-fusion",),
        _HANDLE.format(HANDLE) + '%0:2 = "transform.structured.fuse"(%h) <{operandSegmentSizes ='
        " array<i32: 1, 0, 0>, static_tile_sizes = array<i64: 2>}>"
        f" : ({HANDLE}) -> ({HANDLE}, {HANDLE})",
        ("transform.structured.fuse",),
        [_with_packed_sizes],
    ),
    Construct(
        "transform.structured.lower_unpack",
        ("transform-packing",),
        _HANDLE.format(_UNPACK) + '%0:4 = "transform.structured.lower_unpack"(%h)'
        f" : ({_UNPACK}) -> ({_UNPACK_PARTS})",
        ("transform.structured.lower_unpack",),
        [_with_a_copy],
    ),
    Construct(
        "arith.maximumf",
        ("float-extrema",),
        _REAL + '%0 = "arith.maximumf"(%f, %f) : (f32, f32) -> f32',
    ),
    Construct("math.acosh", ("inexact-math",), _REAL + '%0 = "math.acosh"(%f) : (f32) -> f32'),
    Construct(
        "vector.deinterleave",
        ("vector-shapes", "tensor-transfers"),
        '%0:2 = "vector.deinterleave"(%v) : (vector<2xi32>) -> (vector<1xi32>, vector<1xi32>)',
    ),
    Construct(
        "vector.to_elements",
        ("vector-elements",),
        '%0:2 = "vector.to_elements"(%v) : (vector<2xi32>) -> (i32, i32)',
    ),
    Construct(
        "vector.shuffle",
        ("vector-shapes",),
        '%0 = "vector.shuffle"(%v, %v) <{mask = array<i64: 3>}>'
        " : (vector<2xi32>, vector<2xi32>) -> vector<1xi32>",
        ("vector.shuffle",),
        [partial(_as_list, "mask")],
    ),
    Construct(
        "vector.constant_mask",
        ("vector-shapes",),
        '%0 = "vector.constant_mask"() <{mask_dim_sizes = array<i64: 1>}> : () -> vector<2xi1>',
        ("vector.constant_mask",),
        [partial(_as_list, "mask_dim_sizes")],
    ),
    Construct(
        "vector.multi_reduction",
        ("vector-reductions",),
        '%0 = "vector.multi_reduction"(%v, %n) <{kind = #vector.kind<add>,'
        " reduction_dims = array<i64: 0>}> : (vector<2xi32>, i32) -> i32",
        ("vector.multi_reduction",),
        [partial(_as_list, "reduction_dims")],
    ),
)
