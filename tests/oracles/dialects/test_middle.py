"""The dialects between a front end and LLVM: rules that native runs cannot show."""

import pytest

from scopecheck.engine.inputs.call import Call
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending
from scopecheck.engine.threads.ordering import Schedule
from scopecheck.ir.floats import round_float
from scopecheck.ir.types import parse_type, stated_strides
from support import compare, fired, ir, reasons

CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(5))


def function(body, type="index"):
    return f"func.func @f(%x: index) -> {type} {{\n{CONSTANTS}{body}\nreturn %r : {type}\n}}"


def runs(body):
    interpreter, call = Interpreter(ir(function(body))), Call("f", 0, ("index",), (7,))
    return [interpreter.run(call, 10_000, Schedule(contrary=c)) for c in (False, True)]


LAUNCH = """%m = memref.alloca() : memref<2x2xindex>
gpu.launch blocks(%b, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
    threads(%t, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1)
    workgroup(%w: memref<2xindex, 3>) {{
  %own = arith.addi %t, %x : index
  memref.store %own, %w[%t] : memref<2xindex, 3>
  {}
  %other = arith.subi %c1, %t : index
  %v = memref.load %w[%other] : memref<2xindex, 3>
  memref.store %v, %m[%b, %t] : memref<2x2xindex>
  gpu.terminator
}}
%r = memref.load %m[%c1, %c0] : memref<2x2xindex>"""
DIVERGENT = "%first = arith.cmpi eq, %t, %c0 : index\nscf.if %first { gpu.barrier }"
TASK = """%m = memref.alloca() : memref<index>
%token = async.execute {{
  memref.store %x, %m[] : memref<index>
  async.yield
}}
{}
%r = memref.load %m[] : memref<index>
async.await %token : !async.token"""
VIEW = """%m = memref.alloca() : memref<4xindex>
memref.store %x, %m[%c3] : memref<4xindex>
%v = memref.subview %m[1] [2] [2] : memref<4xindex> to memref<2xindex, strided<[2], offset: 1>>
%r = memref.load %v[{}] : memref<2xindex, strided<[2], offset: 1>>"""

SCAN = """%v = vector.from_elements %x, %c1, %c2 : vector<3xindex>
%start = vector.broadcast %c4 : index to vector<index>
%all, %last = vector.scan <add>, %v, %start {{inclusive = {}, reduction_dim = 0}}
  : vector<3xindex>, vector<index>
%r = vector.extract %all[2] : index from vector<3xindex>"""
LINEAR = """%one = llvm.mlir.constant(1 : i32) : i32
%four = llvm.mlir.constant(4 : i32) : i32
%back = llvm.mlir.constant(-3 : i32) : i32
%big = llvm.mlir.constant(4294967300 : i64) : i64
%p = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
llvm.store %big, %p : i64, !llvm.ptr
omp.simd linear(%p = %back : !llvm.ptr) {
  omp.loop_nest (%i) : i32 = (%one) to (%four) step (%one) {
    %old = llvm.load %p : !llvm.ptr -> i64
    %step = llvm.sext %back : i32 to i64
    %new = llvm.add %old, %step : i64
    llvm.store %new, %p : i64, !llvm.ptr
    omp.yield }
} {linear_var_types = [i64]}
%v = llvm.load %p : !llvm.ptr -> i64
%r = arith.index_cast %v : i64 to index"""


@pytest.mark.parametrize(
    ("body", "result"),
    [
        (SCAN.format("true"), 7 + 1 + 2),
        (SCAN.format("false"), 4 + 7 + 1),
        (LINEAR, 4294967300 - 3 * 3),
        (LAUNCH.format("gpu.barrier"), 8),
        (TASK.format("async.await %token : !async.token"), 7),
        (VIEW.format("%c1"), 7),
    ],
)
def test_gives_one_result_in_either_order(body, result):
    assert [run.results for run in runs(body)] == [[result]] * 2


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        (LAUNCH.format(""), Ending.RACE),
        (LAUNCH.format(DIVERGENT), Ending.RACE),
        (TASK.format(""), Ending.RACE),
        (VIEW.format("%c2"), Ending.UNDEFINED),
    ],
)
def test_ends_badly_in_either_order(body, ending):
    assert [run.ending for run in runs(body)] == [ending] * 2


def real(operation):
    start = "%n = arith.remui %x, %c4 : index\n%i = arith.index_cast %n : index to i32\n"
    return function(start + "%a = arith.sitofp %i : i32 to f32\n" + operation, "f32")


def test_an_inexact_function_may_be_computed_in_another_way_but_not_be_another():
    exp = real("%r = math.exp %a : f32")
    scaled = "%k = arith.constant {} : f32\n%b = arith.mulf %a, %k : f32\n%r = math.exp2 %b : f32"
    assert fired(compare(exp, real(scaled.format(1.442695)))) == set()
    assert fired(compare(exp, real(scaled.format(1.44)))) == {"execution"}


@pytest.mark.parametrize(
    ("value", "rounded"), [(257.0, 256.0), (259.0, 260.0), (3.4e38, float("inf")), (2.0**-134, 0.0)]
)
def test_bf16_rounds_to_even(value, rounded):
    assert round_float(value, parse_type("bf16")) == rounded


def test_an_atomic_kind_that_releases_number_differently_decides_nothing():
    body = """%m = memref.alloca() : memref<i32>
    %i = arith.index_cast %x : index to i32
    memref.store %i, %m[] : memref<i32>
    %r = memref.atomic_rmw {} %i, %m[] : (i32, memref<i32>) -> i32"""
    report = compare(*(function(body.format(kind), "i32") for kind in ("andi", "addi")))
    assert "which releases number differently" in reasons(report)[0]


def test_ops_with_no_meaning_are_judged_after_both_sides_are_lowered():
    body = "%i = arith.index_cast %x : index to i32\n%r = spirv.Bitwise{} %i, %i : i32"
    both, either, none = (function(body.format(n), "i32") for n in ("And", "Or", "Xor"))
    alike, wrong = compare(both, either), compare(both, none)
    assert (fired(alike), reasons(alike)) == (set(), [])
    assert "convert-spirv-to-llvm" in alike.lowered_by
    assert "with ops lowered by convert-spirv" in wrong.failures[0].violations[0].message


@pytest.mark.parametrize(("lane", "value"), [(0, 7), (1, 4)])
def test_a_lane_that_is_masked_off_comes_from_the_pass_through(lane, value):
    body = f"""%on = vector.create_mask %c1 : vector<2xi1>
    %own = vector.broadcast %x : index to vector<2xindex>
    %other = vector.broadcast %c4 : index to vector<2xindex>
    %v = vector.mask %on, %other {{ vector.yield %own : vector<2xindex> }} : vector<2xi1> -> vector<2xindex>
    %r = vector.extract %v[{lane}] : index from vector<2xindex>"""
    assert [run.results for run in runs(body)] == [[value]] * 2


@pytest.mark.parametrize(
    ("map", "strides"),
    [
        ("(d0, d1) -> (d0 * 4 + d1 + 1)", ([4, 1], 1)),
        ("(d0)[s0, s1] -> (d0 * s1 + s0)", ([None], None)),
        ("(d0, d1) -> (d1, d0)", None),
        ("(d0) -> (d0 floordiv 2)", None),
    ],
)
def test_a_layout_that_is_a_linear_map_has_strides(map, strides):
    assert stated_strides(f"affine_map<{map}>") == strides
