"""Memory orders, fast-math flags, launch sizes and the order of calls, each way round."""

import math

import pytest

from scopecheck.engine.inputs.search import searched_calls
from scopefuzz.checking.subject import Subject
from support import compare, fired, ir, reasons


def handover(store, load, fences=("", "")):
    """Return a program in which one thread publishes a value, and another waits and reads it."""
    return f"""
    llvm.func @omp_get_thread_num() -> i32
    llvm.func @f(%x: i32) -> i32 {{
      %zero = llvm.mlir.constant(0 : i32) : i32
      %one = llvm.mlir.constant(1 : i32) : i32
      %two = llvm.mlir.constant(2 : i32) : i32
      %flag = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      %data = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      %copy = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      llvm.store %zero, %flag : i32, !llvm.ptr
      omp.parallel num_threads(%two : i32) {{
        %id = llvm.call @omp_get_thread_num() : () -> i32
        %first = llvm.icmp "eq" %id, %zero : i32
        llvm.cond_br %first, ^give, ^wait
      ^give:
        llvm.store %x, %data : i32, !llvm.ptr
        {fences[0]}
        llvm.store %one, %flag atomic {store} {{alignment = 4 : i64}} : i32, !llvm.ptr
        omp.terminator
      ^wait:
        %seen = llvm.load %flag atomic {load} {{alignment = 4 : i64}} : !llvm.ptr -> i32
        %set = llvm.icmp "eq" %seen, %one : i32
        llvm.cond_br %set, ^take, ^wait
      ^take:
        {fences[1]}
        %v = llvm.load %data : !llvm.ptr -> i32
        llvm.store %v, %copy : i32, !llvm.ptr
        omp.terminator
      }}
      %r = llvm.load %copy : !llvm.ptr -> i32
      llvm.return %r : i32
    }}"""


FENCES = ("llvm.fence release", "llvm.fence acquire")


@pytest.mark.parametrize("orders", [("seq_cst", "seq_cst"), ("monotonic", "monotonic", FENCES)])
def test_a_handover_is_no_race(orders):
    report = compare(handover("release", "acquire"), handover(*orders))
    assert (fired(report), reasons(report)) == (set(), [])


@pytest.mark.parametrize(
    "orders",
    [("monotonic", "acquire"), ("release", "monotonic"), ("monotonic", "monotonic", FENCES[::-1])],
)
def test_a_handover_that_lost_an_order_is_a_race(orders):
    assert fired(compare(handover("release", "acquire"), handover(*orders))) == {"race"}


def floats(body):
    return f"""func.func @f(%a: f32, %b: f32, %c: f32) -> f32 {{
      %zero = arith.constant 0.0 : f32
      {body}
      return %r : f32
    }}"""


def twice(op, flags, first="%a, %b", second="%c"):
    return f"%s = arith.{op} {first} {flags} : f32\n%r = arith.{op} %s, {second} {flags} : f32"


ITSELF = "%r = arith.select %t, %a, %a : f32"
FLOAT_REWRITES = [
    (twice("addf", "{}"), twice("addf", "{}", "%b, %c", "%a"), "reassoc"),
    ("%r = arith.addf %a, %zero {} : f32", f"%t = arith.constant true\n{ITSELF}", "nsz"),
    ("%r = arith.subf %a, %a {} : f32", "%r = arith.constant 0.0 : f32", "nnan,ninf"),
]


@pytest.mark.parametrize(("before", "after", "flags"), FLOAT_REWRITES)
def test_a_rewrite_of_floats_needs_its_flags(before, after, flags):
    for given, oracles in ((f"fastmath<{flags}>", set()), ("", {"execution"})):
        pair = (floats(body.replace("{}", given)) for body in (before, after))
        assert fired(compare(*pair)) == oracles


def test_a_flag_that_the_output_gains_can_make_poison():
    before, after = (floats(f"%r = arith.addf %a, %b {f} : f32") for f in ("", "fastmath<nnan>"))
    (failure,) = compare(before, after).failures
    assert failure.violations[0].message.startswith("only with floats that are not finite, for @f(")


def launch(stated):
    return f"""module attributes {{gpu.container_module}} {{
      gpu.module @m {{
        gpu.func @k(%m: memref<4xindex>) kernel {stated} {{
          %i = gpu.thread_id x
          memref.store %i, %m[%i] : memref<4xindex>
          gpu.return
        }}
      }}
      func.func @f(%m: memref<4xindex>) {{
        %c1 = arith.constant 1 : index
        %c4 = arith.constant 4 : index
        gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
          args(%m : memref<4xindex>)
        return
      }}
    }}"""


@pytest.mark.parametrize(("size", "oracles"), [(4, set()), (2, {"execution"})])
def test_a_kernel_may_state_only_the_size_that_it_is_launched_with(size, oracles):
    stated = f"attributes {{known_block_size = array<i32: {size}, 1, 1>}}"
    assert fired(compare(launch(""), launch(stated))) == oracles


def calling(loop, first, second):
    return f"""func.func private @open(index)
    func.func private @close(index)
    func.func @f() {{
      {loop} {{
        func.call @{first}(%i) : (index) -> ()
        func.call @{second}(%i) : (index) -> ()
      }}
      return
    }}"""


@pytest.mark.parametrize(
    ("order", "oracles"), [(("open", "close"), set()), (("close", "open"), {"execution"})]
)
def test_the_calls_of_one_thread_keep_their_order(order, oracles):
    before = calling("scf.forall (%i) in (3)", "open", "close")
    assert fired(compare(before, calling("affine.for %i = 0 to 3", *order))) == oracles


def test_a_huge_parallel_loop_takes_no_fuel_from_later_calls():
    def loop(step):
        return f"""func.func @f(%from: index, %to: index, %n: index) {{
          %c4 = arith.constant 4 : index
          scf.parallel (%i) = (%from) to (%to) step ({step}) {{ scf.reduce }}
          return
        }}"""

    assert fired(compare(loop("%c4"), loop("%n"))) == {"execution"}


def summing(order, last="arith.addf"):
    return f"""func.func @f(%v: vector<4xf32>) -> f32 {{
      %e = math.exp %v : vector<4xf32>
      %w = vector.shuffle %e, %e {order} : vector<4xf32>, vector<4xf32>
      %s = vector.reduction <add>, %w : vector<4xf32> into f32
      %x = vector.extract %v[0] : f32 from vector<4xf32>
      %r = {last} %s, %x : f32
      return %r : f32
    }}"""


def test_the_error_of_an_inexact_float_is_carried_through_later_ops():
    before = summing([0, 1, 2, 3])
    report = compare(before, summing([3, 1, 0, 2]))
    assert (fired(report), reasons(report)) == (set(), [])
    for after in (summing([0, 1, 2, 2]), summing([0, 1, 2, 3], "arith.subf")):
        assert fired(compare(before, after)) == {"execution"}


def test_arguments_are_searched_for_if_no_usual_ones_are_defined():
    def slicing(first):
        return f"""func.func @f(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<13x1xi32> {{
          %x = tensor.cast %a : tensor<?x?xi32> to tensor<13x?xi32>
          %y = tensor.cast %b : tensor<?x?xi32> to tensor<?x11xi32>
          %z = tensor.cast %a : tensor<?x?xi32> to tensor<?x3xi32>
          %r = tensor.extract_slice %x[0, {first}][13, 1][1, 1] : tensor<13x?xi32> to tensor<13x1xi32>
          return %r : tensor<13x1xi32>
        }}"""

    assert fired(compare(slicing(0), slicing(1))) == {"execution"}


def test_a_size_is_searched_for_that_holds_the_programs_offsets():
    def inserting(column):
        return f"""func.func @f(%a: tensor<?xi32>, %b: tensor<?x?xi32>, %n: index) -> tensor<?x?xi32> {{
          %r = tensor.insert_slice %a into %b[0, {column}][%n, 1][1, 1] : tensor<?xi32> into tensor<?x?xi32>
          return %r : tensor<?x?xi32>
        }}"""

    assert fired(compare(inserting(100), inserting(101))) == {"execution"}


def test_sizes_are_searched_for_that_reach_the_changed_code():
    def guarded(op):
        return f"""func.func @f(%a: memref<?xi32>, %x: i32) {{
          %zero = arith.constant 0 : index
          %n = memref.dim %a, %zero : memref<?xi32>
          affine.if affine_set<()[s] : (s - 200 >= 0)>()[%n] {{
            %y = arith.{op} : i32
            memref.store %y, %a[%zero] : memref<?xi32>
          }}
          return
        }}"""

    right = guarded("addi %x, %x")
    assert fired(compare(right, guarded("muli %x, %x"))) == {"execution"}
    report = compare(
        right, guarded("addi %x, %x").replace("%y = ", "%z = arith.subi %x, %x : i32\n%y = ")
    )
    assert (fired(report), reasons(report)) == (set(), [])


def test_two_searches_never_give_one_number_to_different_arguments():
    """Runs are cached by number, and each step of a pipeline has its own search."""
    arguments = {}
    for size in (20, 30):
        module = ir(f"func.func @f(%n: index) {{ %c = arith.constant {size} : index return }}")
        usual = Subject(module).calls
        for call in searched_calls(
            module, usual, lambda call: math.inf if call.arguments[0] > 4 else 0
        ):
            assert arguments.setdefault(call.number, call.arguments) == call.arguments
    assert len(arguments) > 2


@pytest.mark.parametrize("value", ["true", "false"])
def test_a_lost_store_is_seen_whatever_the_garbage_that_takes_its_place(value):
    def storing(store):
        return f"""llvm.func @f(%unused: i32) -> i1 {{
          %one = llvm.mlir.constant(1 : i32) : i32
          %slot = llvm.alloca %one x i1 : (i32) -> !llvm.ptr
          %value = llvm.mlir.constant({value}) : i1
          {store}
          %r = llvm.load %slot : !llvm.ptr -> i1
          llvm.return %r : i1
        }}"""

    report = compare(storing("llvm.store %value, %slot : i1, !llvm.ptr"), storing(""))
    assert fired(report) == {"execution"}


def test_a_reduction_by_value_with_a_recipe_for_references_gets_no_verdict():
    def reducing(mode):
        return f"""omp.declare_reduction @sum : !llvm.ptr alloc {{
          %one = llvm.mlir.constant(1 : i32) : i32
          %copy = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
          omp.yield(%copy : !llvm.ptr)
        }} init {{
        ^bb0(%original: !llvm.ptr, %copy: !llvm.ptr):
          %zero = llvm.mlir.constant(0 : i32) : i32
          llvm.store %zero, %copy : i32, !llvm.ptr
          omp.yield(%copy : !llvm.ptr)
        }} combiner {{
        ^bb0(%total: !llvm.ptr, %part: !llvm.ptr):
          omp.yield(%total : !llvm.ptr)
        }}
        llvm.func @f(%p: !llvm.ptr) {{
          omp.parallel reduction({mode} @sum %p -> %own : !llvm.ptr) {{ omp.terminator }}
          llvm.return
        }}"""

    report = compare(reducing("byref"), reducing(""))
    assert not fired(report) and "do not fit the clause" in reasons(report)[0]


def test_a_source_with_its_unit_dimension_elsewhere_does_not_fit_a_slice():
    def inserting(value):
        return f"""func.func @f(%t: tensor<2x2xi32>) -> tensor<2x2xi32> {{
          %one = arith.constant 1 : index
          %two = arith.constant 2 : index
          %column = arith.constant dense<{value}> : tensor<2x1xi32>
          %open = tensor.cast %column : tensor<2x1xi32> to tensor<?x?xi32>
          %r = tensor.insert_slice %open into %t[0, 0][%one, %two][1, 1] : tensor<?x?xi32> into tensor<2x2xi32>
          return %r : tensor<2x2xi32>
        }}"""

    report = compare(inserting(1), inserting(2))
    assert (fired(report), reasons(report)) == (set(), ["the input has undefined behaviour"])


@pytest.mark.parametrize("nan", ["0x7E00", "0xFE00"])
def test_the_sign_of_a_nan_may_be_copied_in_a_wider_type(nan):
    head = f"func.func @f(%x: f16) -> f16 {{ %nan = arith.constant {nan} : f16"
    narrow = "%r = math.copysign %x, %nan : f16"
    wide = """%size = arith.extf %x : f16 to f32
      %sign = arith.extf %nan : f16 to f32
      %both = math.copysign %size, %sign : f32
      %r = arith.truncf %both : f32 to f16"""
    assert not fired(compare(*(f"{head}\n{body}\nreturn %r : f16 }}" for body in (narrow, wide))))


def test_an_atomic_op_takes_a_memref_too():
    def writing(name):
        return f"""func.func @f(%m: memref<i32>, %a: i32, %b: i32) {{
          omp.atomic.write %m = %{name} : memref<i32>, i32
          return
        }}"""

    assert fired(compare(writing("a"), writing("b"))) == {"execution"}


def test_iterations_that_insert_the_same_element_are_a_race_of_the_input():
    def inserting(name):
        return f"""func.func @f(%t: tensor<2xi32>, %a: tensor<1xi32>, %b: tensor<1xi32>) -> tensor<2xi32> {{
          %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2xi32> {{
            scf.forall.in_parallel {{
              tensor.parallel_insert_slice {name} into %o[0][1][1] : tensor<1xi32> into tensor<2xi32>
            }}
          }}
          return %r : tensor<2xi32>
        }}"""

    report = compare(inserting("%a"), inserting("%b"))
    assert not fired(report) and "the input has a race" in reasons(report)
