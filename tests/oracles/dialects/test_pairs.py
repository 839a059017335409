"""For each of some ops, a rewrite that is right and one that is wrong."""

import pytest

from support import compare, fired, reasons


def of_complex(body):
    return f"""func.func @f(%x: i8, %y: i8) -> (f32, f32) {{
      %seven = arith.constant 7 : i8
      %one = arith.constant 1 : i8
      %low = arith.andi %x, %seven : i8
      %odd = arith.ori %low, %one : i8
      %p = arith.sitofp %odd : i8 to f32
      %q = arith.constant 2.5 : f32
      %a = complex.create %p, %q : complex<f32>
      %b = complex.constant [0.5 : f32, -3.0 : f32] : complex<f32>
      %r = complex.{body} : complex<f32>
      %re = complex.re %r : complex<f32>
      %im = complex.im %r : complex<f32>
      return %re, %im : f32, f32 }}"""


def of_softmax(dimension, into="%t"):
    return f"""func.func @f(%u: tensor<2x2xf32>) -> tensor<2x2xf32> {{
      %t = arith.constant dense<[[1.0, 2.0], [0.5, -1.0]]> : tensor<2x2xf32>
      %r = linalg.softmax dimension({dimension}) ins(%t : tensor<2x2xf32>)
        outs({into} : tensor<2x2xf32>) -> tensor<2x2xf32>
      return %r : tensor<2x2xf32> }}"""


def of_transfer(middle):
    return f"""func.func @f(%from: memref<4xi32>) -> i32 {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %to = memref.alloca() : memref<2xi32, 1>
      %tag = memref.alloca() : memref<1xi32>
      memref.dma_start %from[%c1], %to[%c0], %c2, %tag[%c0]
        : memref<4xi32>, memref<2xi32, 1>, memref<1xi32>
      {middle}
      return %r : i32 }}"""


def of_tiles(sizes):
    """A nest of 3 by 3 whose result shows the order of its iterations."""
    made = ", ".join(f"%made{n}" for n in range(4))
    tile = f"omp.tile ({made}) <- (%outer, %inner) sizes({sizes} : i32, i32)" if sizes else ""
    return f"""llvm.func @f(%p: !llvm.ptr) {{
      %1 = llvm.mlir.constant(1 : i32) : i32
      %2 = llvm.mlir.constant(2 : i32) : i32
      %3 = llvm.mlir.constant(3 : i32) : i32
      %outer = omp.new_cli
      %inner = omp.new_cli
      omp.canonical_loop(%outer) %i : i32 in range(%3) {{
        omp.canonical_loop(%inner) %j : i32 in range(%3) {{
          %old = llvm.load %p : !llvm.ptr -> i32
          %scaled = llvm.mul %old, %3 : i32
          %new = llvm.add %scaled, %j : i32
          llvm.store %new, %p : i32, !llvm.ptr
          omp.terminator }}
        omp.terminator }}
      {" ".join(f"%made{n} = omp.new_cli" for n in range(4))}
      {tile}
      llvm.return }}"""


def of_sum(*terms):
    return f"""func.func @f() -> tensor<f32> {{
      %t = arith.constant dense<{list(terms)}> : tensor<3xf32>
      %zero = arith.constant dense<0.0> : tensor<f32>
      %r = linalg.reduce {{ arith.addf }} ins(%t : tensor<3xf32>) outs(%zero : tensor<f32>)
        dimensions = [0]
      return %r : tensor<f32> }}"""


def of_gather(offsets, mask):
    return f"""llvm.func @f(%p: !llvm.ptr, %rest: vector<2xi32>) -> vector<2xi32> {{
      %i = llvm.mlir.constant(dense<{offsets}> : vector<2xi32>) : vector<2xi32>
      %m = llvm.mlir.constant(dense<{mask}> : vector<2xi1>) : vector<2xi1>
      %at = llvm.getelementptr %p[%i] : (!llvm.ptr, vector<2xi32>) -> vector<2x!llvm.ptr>, i32
      %r = llvm.intr.masked.gather %at, %m, %rest {{alignment = 4 : i32}}
        : (vector<2x!llvm.ptr>, vector<2xi1>, vector<2xi32>) -> vector<2xi32>
      llvm.return %r : vector<2xi32> }}"""


WAIT, LOAD = (
    "memref.dma_wait %tag[%c0], %c2 : memref<1xi32>\n",
    "%r = memref.load %to[%c1] : memref<2xi32, 1>\n",
)


def of_freeing(index, frees=1, order=1):
    terms = ", ".join(["%v", "%x"][::order])
    return f"""func.func @f(%m: memref<2xi32>, %x: i32) -> i32 {{
      %i = arith.constant {index} : index
      %v = memref.load %m[%i] : memref<2xi32>
      %r = arith.addi {terms} : i32
      {"memref.dealloc %m : memref<2xi32>" * frees}
      return %r : i32 }}"""


def of_token(middle):
    return f"""func.func @f(%x: i32, %y: i32) -> i32 {{
      %value = async.runtime.create : !async.value<i32>
      {middle}
      async.runtime.await %value : !async.value<i32>
      %r = async.runtime.load %value : !async.value<i32>
      return %r : i32 }}"""


STORE = "async.runtime.store {}, %value : !async.value<i32>\n"
AVAILABLE = "async.runtime.set_available %value : !async.value<i32>\n"


def of_scopes(place, promise="", anew=False):
    scope = '[#llvm.alias_scope<id = "a", domain = <id = "d">>]'
    marks = [f"{{{kind}_scopes = {scope}}}" * bool(promise) for kind in ("alias", "noalias")]
    return f"""llvm.func @f(%x: i32) -> i32 {{
      %one = llvm.mlir.constant(1 : i32) : i32
      %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      %q = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      llvm.store %x, %q : i32, !llvm.ptr
      llvm.store %x, %p {marks[0]} : i32, !llvm.ptr
      {f"llvm.intr.experimental.noalias.scope.decl {scope[1:-1]}" * anew}
      %r = llvm.load {place} {marks[1]} : !llvm.ptr -> i32
      llvm.return %r : i32 }}"""


def of_tensors(body):
    return f"""func.func @f(%t: tensor<2xi32>, %u: tensor<2xi32>) -> tensor<2xi32> {{
      {body.replace("T", "tensor<2xi32>")}
      return %r : tensor<2xi32> }}"""


SAME = "%r = tosa.identity {} : (T) -> T"
THERE_AND_BACK = (
    "%s = tensor.bitcast {} : T to tensor<2xui32>\n%r = tensor.bitcast %s : tensor<2xui32> to T"
)
PAIRS = {
    "casts": (
        of_tensors(SAME.format("%t")),
        *(of_tensors(THERE_AND_BACK.format(v)) for v in ("%t", "%u")),
    ),
    "a scope begins anew": (
        of_scopes("%p"),
        of_scopes("%p", "apart", anew=True),
        of_scopes("%p", "apart"),
    ),
    "complex sum": (of_complex("add %a, %b"), of_complex("add %b, %a"), of_complex("sub %a, %b")),
    "complex product": (
        of_complex("mul %a, %b"),
        of_complex("mul %b, %a"),
        of_complex("div %a, %b"),
    ),
    "terms that cancel": (
        of_sum(900.0, -900.0, 0.001),
        of_sum(0.001, 900.0, -900.0),
        of_sum(900.0, -900.0, 0.01),
    ),
    "gather": (
        of_gather([3, 1], "[true, false]"),
        of_gather([3, -9], "[true, false]"),
        of_gather([1, 3], "[true, false]"),
    ),
    "tiles": (of_tiles(""), of_tiles("%1, %2"), of_tiles("%2, %2")),
    "softmax": (of_softmax(1), of_softmax(1, "%u"), of_softmax(0)),
    "transfer": (
        of_transfer(WAIT + LOAD),
        of_transfer(WAIT + "%r = memref.load %from[%c2] : memref<4xi32>"),
        of_transfer(LOAD + WAIT),
    ),
    "freed argument": (of_freeing(0), of_freeing(0, order=-1), of_freeing(1)),
    "argument freed twice": (of_freeing(0), of_freeing(0, order=-1), of_freeing(0, frees=2)),
    "async value": (
        of_token(STORE.format("%x") + AVAILABLE),
        of_token(STORE.format("%y") + STORE.format("%x") + AVAILABLE),
        of_token(STORE.format("%x")),
    ),
    "alias scopes": (of_scopes("%p"), of_scopes("%q", "apart"), of_scopes("%p", "apart")),
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_right_rewrite_is_clean_and_the_wrong_one_is_blamed(name):
    before, right, wrong = PAIRS[name]
    report = compare(before, right)
    assert (fired(report), reasons(report)) == (set(), [])
    assert fired(compare(before, wrong))


def test_the_softmax_of_an_empty_row_is_empty():
    text = """func.func @f(%t: tensor<2x0xf32>) -> tensor<2x0xf32> {
      %r = linalg.softmax dimension(1) ins(%t : tensor<2x0xf32>) outs(%t : tensor<2x0xf32>)
        -> tensor<2x0xf32>
      return %r : tensor<2x0xf32> }"""
    report = compare(text, text.replace("return %r", "return %t"))
    assert report.compared and not fired(report)
