"""Ops of the dialects between a front end and LLVM that the generator does not write."""

from functools import cache

from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from support import ir, mlir

T, F, M = "tensor<2x2xi32>", "tensor<2x2xf32>", "memref<2x2xi32>"
CUBE = "tensor<2x2x2xi32>"
PRELUDE = f"""%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%five = arith.constant 5 : i32
%odd = arith.ori %a, %five : i32
%small = arith.andi %odd, %five : i32
%t = tensor.from_elements %a, %b, %odd, %five : {T}
%u = tensor.from_elements %five, %small, %small, %five : {T}
%cube = tensor.from_elements %a, %b, %odd, %five, %b, %five, %a, %odd : {CUBE}
%bits = arith.andi %t, %u : {T}
%some = arith.addi %bits, %u : {T}
%f = arith.sitofp %some : {T} to {F}
%x = arith.sitofp %a : i32 to f32
%m = memref.alloca() : {M}
bufferization.materialize_in_destination %t in writable %m : ({T}, {M}) -> ()
"""
TRANSPOSED = (
    "indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>,"
    " affine_map<(m, n, k) -> (m, n)>]"
)


def _cell(op, type=T):
    return f"{type[-4:-1]}|%v = {op}\n%r = tensor.extract %v[%c1, %c0] : {type}"


def _linalg(name, operands, types, output="%u", type=T):
    return _cell(f"linalg.{name} ins({operands} : {types}) outs({output} : {type}) -> {type}", type)


def samples():
    """Each makes %r, of the type before the bar."""
    unary = "abs ceil exp floor log negf reciprocal round rsqrt sqrt square tanh"
    yield from (_linalg(name, "%f", F, "%f", F) for name in unary.split())
    yield _linalg("powf", "%f, %f", f"{F}, {F}", "%f", F)
    binary = ("div", "div_unsigned", f"contract {TRANSPOSED}")
    binary += ("elementwise kind=#linalg.elementwise_kind<sub>",)
    yield from (_linalg(name, "%t, %u", f"{T}, {T}") for name in binary)
    yield _linalg("batch_matvec", "%cube, %t", f"{CUBE}, {T}")
    yield _linalg("batch_vecmat", "%t, %cube", f"{T}, {CUBE}")
    yield _linalg("batch_reduce_matmul", "%cube, %cube", f"{CUBE}, {CUBE}")
    chosen = _linalg("select", "%k, %t, %u", f"tensor<2x2xi1>, {T}, {T}")
    yield chosen.replace("|", f"|%k = arith.cmpi slt, %t, %u : {T}\n")
    yield _cell(f"linalg.map {{arith.subi}} ins(%t, %u : {T}, {T}) outs(%u : {T})")
    yield _cell(f"bufferization.alloc_tensor() copy(%t) : {T}")
    yield _cell(f"bufferization.to_tensor %m restrict : {M} to {T}")
    yield from (f"i1|%r = math.{name} %x : f32" for name in ("isnan", "isfinite"))
    tame = "%y = arith.sitofp %small : i32 to f32\n%e = arith.constant 8.0 : f32\n%z = arith.divf %y, %e : f32"
    for name in ("tan %z", "asin %z", "acos %z", "atan2 %z, %e", "erf %z", "erfc %z"):
        yield f"f32|{tame}\n%r = math.{name} : f32"
    for name in ("tan", "asin", "acos"):
        yield f"f32|{tame}\n%r = llvm.intr.{name}(%z) : (f32) -> f32"
    yield f"f32|{tame}\n%r = llvm.intr.atan2(%z, %e) : (f32, f32) -> f32"
    tiles = "outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]"
    yield f"""i32|%e = tensor.empty() : tensor<1x2x2xi32>
    %p = linalg.pack %t {tiles} into %e : {T} -> tensor<1x2x2xi32>
    %n = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %u : tensor<1x2x2xi32> -> {T}
    %r = tensor.extract %n[%c1, %c0] : {T}"""
    yield from [
        """f32|%k = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
        %y = complex.im %k : complex<f32>
        %z = complex.create %x, %y : complex<f32>
        %w = complex.re %z : complex<f32>
        %r = arith.subf %w, %y : f32""",
        f"""i32|%shape = memref.alloca() : memref<1xindex>
        %four = arith.constant 4 : index
        memref.store %four, %shape[%c0] : memref<1xindex>
        %k = memref.assume_alignment %m, 4 : {M}
        %n = memref.reshape %k(%shape) : ({M}, memref<1xindex>) -> memref<4xi32>
        %r = memref.load %n[%c1] : memref<4xi32>""",
        f"""i32|%up = arith.constant 1 : i32
        acc.loop control(%i : i32) = (%small : i32) to (%five : i32) step (%up : i32) {{
          memref.store %i, %m[%c0, %c0] : {M}
          acc.yield
        }} attributes {{inclusiveUpperbound = array<i1: true>, seq = [#acc.device_type<none>]}}
        %r = memref.load %m[%c0, %c0] : {M}""",
        "i32|vector.print %a : i32\n%r = arith.addi %a, %b : i32",
        "index|%r = index.sizeof",
        f"index|%r = memref.rank %m : {M}",
        f"index|%r = tensor.rank %t : {T}",
        f"i32|%n = bufferization.clone %m : {M} to {M}\n%r = memref.load %n[%c1, %c0] : {M}",
        f"i32|%n = bufferization.to_buffer %t : {T} to {M}\n%r = memref.load %n[%c1, %c0] : {M}",
        f"""i32|%shape = arith.constant dense<4> : tensor<1xi32>
        %n = tensor.reshape %t(%shape) : ({T}, tensor<1xi32>) -> tensor<4xi32>
        %r = tensor.extract %n[%c1] : tensor<4xi32>""",
        """f32|%v = vector.broadcast %x : f32 to vector<2xf32>
        %w = vector.fma %v, %v, %v : vector<2xf32>
        %r = vector.extract %w[1] : f32 from vector<2xf32>""",
    ]


@cache
def sample_program():
    parts = (sample.split("|") for sample in samples())
    return ir(
        "\n".join(
            f"func.func @f{n}(%a: i32, %b: i32) -> {type} {{\n{PRELUDE}{body}\nreturn %r : {type}\n}}"
            for n, (type, body) in enumerate(parts)
        )
    )


# Passes that make other ops, with the features that they make them from.
MAKERS = {
    "convert-math-to-llvm,convert-arith-to-llvm": (
        "arith",
        "exact-math inexact-math float-extrema floats",
    ),
    "convert-vector-to-llvm": ("vector", "vector-reductions vector-accesses"),
    "convert-vector-to-scf": ("vector", "vector-transfers"),
    "ownership-based-buffer-deallocation,bufferization-lower-deallocations": (
        "buffers",
        "yielded-buffers",
    ),
    "gpu-kernel-outlining": ("gpu", "gpu-launch"),
    "async-parallel-for{num-workers=2 min-task-size=1},async-to-async-runtime": (
        "gpu",
        "array-parallel",
    ),
    "async-to-async-runtime,async-runtime-ref-counting": ("gpu", "async-tasks"),
}
_REFUSED = {
    "deallocs",
    "reallocs",
    "layouts",
    "nested-buffers",
    "memref-atomics",
    "branches",
    "counted-loops",
}


@cache
def reports_of(passes):
    target, (profile, names) = mlir(), MAKERS[passes]
    wanted = frozenset(names.split())
    # convert-vector-to-llvm has a bug in transfers: mask-is-made-for-the-wrong-dimension.
    allowed = target.features - _REFUSED - ({"vector-transfers"} - wanted)
    drawn = (Recipe.draw(Profile(profile), seed, allowed, wanted) for seed in range(60))
    modules = [
        target.generate(Recipe(r.profile, r.seed, r.features, stressed=wanted)) for r in drawn
    ]
    return Checker(target).check([Subject(m, range(2)) for m in modules], parse(passes))
