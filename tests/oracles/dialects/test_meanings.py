"""Each op that has a meaning does in the interpreter what it does as native code."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from middle_samples import MAKERS, reports_of, sample_program
from scopecheck.dialects import arith
from scopecheck.dialects.linalg import windows
from scopecheck.dialects.math import MATH_TO_LLVM
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.native import jobs
from scopecheck.engine.runs import Ending
from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.engine.values.mathematics import INEXACT
from scopecheck.evidence import Doubt
from scopecheck.ir.opdef import defined_ops
from scopecheck.oracles.execution.refinement import difference
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.apply import apply_translation
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import Profile, with_needs
from scopefuzz.generate.program import Recipe
from support import CAREFUL, generated, ir, llvm_main, mlir

pytestmark = pytest.mark.slow

TYPES = ("i8", "i8", "i64", "i64", "f32", "f32", "f64")
# Each sample makes %r, of the type before the bar, from these.
HEAD = """(%a: i8, %b: i8, %p: i64, %q: i64, %x: f32, %y: f32, %z: f64)"""
PRELUDE = """%i = arith.index_cast %p : i64 to index
%j = arith.index_cast %q : i64 to index
%c = arith.cmpi slt, %a, %b : i8
%one = llvm.mlir.constant(1 : i64) : i64
%v = vector.broadcast %a : i8 to vector<2xi8>
%w = vector.insert %b, %v[1] : i8 into vector<2xi8>
%slot = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
%other = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
llvm.store %a, %slot : i8, !llvm.ptr
llvm.store %b, %other : i8, !llvm.ptr
"""
LOAD = "\n%r = llvm.load %slot : !llvm.ptr -> i8"
PAIR = "!llvm.struct<(i8, i1)>"
CASTS = {
    **dict.fromkeys(("extsi", "extui"), ("%a", "i8", "i64")),
    "trunci": ("%p", "i64", "i8"),
    **dict.fromkeys(("sitofp", "uitofp"), ("%p", "i64", "f32")),
    **dict.fromkeys(("fptosi", "fptoui"), ("%x", "f32", "i64")),
    "extf": ("%x", "f32", "f64"),
    "truncf": ("%z", "f64", "f32"),
    "bitcast": ("%p", "i64", "f64"),
}


def twins(name):
    return [f"arith.{name}", *[f"llvm.{n}" for n in [arith.ARITH_TO_LLVM.get(name)] if n]]


def generic(name, operands, types, result, properties=""):
    return f'{result}|%r = "{name}"({operands}) {properties} : ({types}) -> {result}'


def samples():
    for name in arith.INTEGER_OPERATIONS:
        yield from (generic(op, "%a, %b", "i8, i8", "i8") for op in twins(name))
        yield f"index|%r = index.{name[:-1]} %i, %j"
    floats = [op for name in ("addf", "subf", "mulf", "divf", "remf") for op in twins(name)]
    floats += ["arith.maximumf", "arith.minimumf", "llvm.frem", "llvm.intr.maximum"]
    yield from (generic(op, "%x, %y", "f32, f32", "f32") for op in [*floats, "llvm.intr.minimum"])
    yield from (generic(op, "%x", "f32", "f32") for op in twins("negf"))
    yield from (generic(op, "%c, %a, %b", "i1, i8, i8", "i8") for op in twins("select"))
    yield from (generic(op, *cast) for name, cast in CASTS.items() for op in twins(name))
    for name, operands, types, count in (
        ("cmpi", "%a, %b", "i8, i8", 10),
        ("cmpf", "%x, %y", "f32, f32", 16),
    ):
        for number in range(count):
            predicate = f"<{{predicate = {number} : i64}}>"
            yield from (generic(op, operands, types, "i1", predicate) for op in twins(name))
    for kind in ("add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"):
        yield generic(f"llvm.intr.vector.reduce.{kind}", "%w", "vector<2xi8>", "i8")
    for name, twin in MATH_TO_LLVM.items():
        if name in INEXACT:
            continue
        count, is_integer = {"fma": 3, "copysign": 2}.get(name, 1), name.startswith(("ct", "absi"))
        operands, type = (["%a"], "i8") if is_integer else (["%x", "%y", "%x"][:count], "f32")
        flag = {"absi": "is_int_min_poison", "ctlz": "is_zero_poison", "cttz": "is_zero_poison"}
        stated = f"<{{{flag[name]} = false}}>" if name in flag else ""
        yield generic(
            f"llvm.intr.{twin}", ", ".join(operands), ", ".join([type] * count), type, stated
        )
    for twin in (twin for name, twin in MATH_TO_LLVM.items() if name in INEXACT and name != "powf"):
        yield generic(f"llvm.intr.{twin}", "%x", "f32", "f32")
    yield from (f"i1|%r = index.cmp {name}(%i, %j)" for name in INTEGER_PREDICATES)
    yield from (
        f"index|%r = {op} %a : i8 to index"
        for op in ("index.casts", "index.castu", "arith.index_castui")
    )
    yield from (f"i8|%l, %r = arith.{op}_extended %a, %b : i8" for op in ("mulsi", "mului"))
    yield from [
        "i1|%l, %r = arith.addui_extended %a, %b : i8, i1",
        "index|%r = index.constant -3",
        "i1|%r = index.bool.constant true",
        f'i1|%s = "llvm.intr.uadd.with.overflow"(%a, %b) : (i8, i8) -> {PAIR}\n%r = llvm.extractvalue %s[1] : {PAIR}',
        f"i8|%u = llvm.mlir.undef : {PAIR}\n%s = llvm.insertvalue %b, %u[0] : {PAIR}\n%r = llvm.extractvalue %s[0] : {PAIR}",
        "i8|%u = llvm.mlir.poison : i8\n%k = ub.poison : i8\n%s = arith.select %c, %a, %u : i8\n%r = arith.select %c, %s, %k : i8",
        "i8|%r = llvm.freeze %a : i8",
        *(f"i8|%r = llvm.intr.{name}(%a, %b) : (i8, i8) -> i8" for name in ("scmp", "ucmp")),
        "i8|llvm.fence seq_cst" + LOAD,
        "i8|%k = llvm.and %a, %b : i8\n%s = llvm.cmpxchg %slot, %k, %b monotonic monotonic : !llvm.ptr, i8" + LOAD,
        "i8|%r = llvm.intr.expect %a, %b : i8",
        "vector<2xi8>|%r = llvm.shufflevector %v, %w [3, 0] : vector<2xi8>",
        "vector<2xi8>|%r = vector.shuffle %v, %w [3, 0] : vector<2xi8>, vector<2xi8>",
        "vector<2xi8>|%r = vector.from_elements %b, %a : vector<2xi8>",
        "i64|%s = llvm.inttoptr %p : i64 to !llvm.ptr\n%r = llvm.ptrtoint %s : !llvm.ptr to i64",
        "i64|%r = builtin.unrealized_conversion_cast %i : index to i64",
        'i8|"llvm.intr.memcpy.inline"(%slot, %other) <{isVolatile = false, len = 1 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()' + LOAD,
        'i8|"llvm.intr.memset.inline"(%slot, %b) <{isVolatile = false, len = 1 : i64}> : (!llvm.ptr, i8) -> ()' + LOAD,
        "i8|%s = llvm.intr.stacksave : !llvm.ptr\nllvm.intr.stackrestore %s : !llvm.ptr" + LOAD,
        "i8|llvm.intr.assume %c : i1" + LOAD,
        "i8|cf.cond_br %c, ^no, ^yes\n^no: ub.unreachable\n^yes:" + LOAD,
        """i8|%m = memref.alloc() : memref<2xi8>
        %n = memref.alloca() : memref<2xi8>
        affine.for %k = 0 to 2 { memref.store %b, %m[%k] : memref<2xi8> }
        memref.copy %m, %n : memref<2xi8> to memref<2xi8>
        memref.dealloc %m : memref<2xi8>
        %d = memref.cast %n : memref<2xi8> to memref<?xi8>
        %0 = index.constant 0
        %1 = index.constant 1
        %size = memref.dim %d, %0 : memref<?xi8>
        %last = index.sub %size, %1
        %r = memref.load %d[%last] : memref<?xi8>""",
        "i8|omp.atomic.write %slot = %b : !llvm.ptr, i8" + LOAD,
        "i8|omp.atomic.read %slot = %other : !llvm.ptr, !llvm.ptr, i8" + LOAD,
        "i8|omp.atomic.capture { omp.atomic.read %slot = %other : !llvm.ptr, !llvm.ptr, i8\nomp.atomic.write %other = %a : !llvm.ptr, i8 }" + LOAD,
        "i8|omp.master { llvm.store %b, %slot : i8, !llvm.ptr\nomp.terminator }\nomp.taskyield" + LOAD,
    ]  # fmt: skip


NOT_RUN = {
    "cf.assert": "its lowering calls puts and abort, which native runs stub",
    "math.isinf": "release 22 does not lower it to llvm",
    "llvm.intr.ssa.copy": "no back end compiles it",
    **dict.fromkeys(("llvm.intr.dbg.label", "affine.prefetch", "memref.prefetch", "bufferization.dealloc_tensor"), "it does nothing"),
    **dict.fromkeys(
        ("bufferization.to_memref", "gpu.module_end", "linalg.elemwise_binary", "linalg.elemwise_unary", "linalg.matmul_transpose_a", "linalg.matmul_transpose_b"),
        "release 22 has dropped it",
    ),
    **{f"linalg.{name}": "test_windows.py compares it with its generic form" for name in windows.NAMES},
    **dict.fromkeys(("tensor.pack", "tensor.unpack"), "release 22 has them in linalg"),
    **dict.fromkeys((*(name for name in defined_ops() if name.startswith("test.")), "memref.dma_start", "memref.dma_wait"), "it has no lowering"),
    **dict.fromkeys(("tensor.bitcast", "tosa.identity", "llvm.intr.experimental.noalias.scope.decl"), "test_pairs.py has it"),
    "tosa.apply_scale": "test_tosa.py compares it with the rescale that it is made from",
    **dict.fromkeys(("gpu.all_reduce", "gpu.shuffle", "gpu.yield"), "only devices run it"),
    "llvm.ptrtoaddr": "only main's translation writes it",
    "arith.subui_extended": "only main has it, whose fold it is compared with below",
    "omp.scan": "no version translates it",
    **dict.fromkeys(("omp.taskloop.context", "omp.taskloop.wrapper"), "only main translates it, as test_main.py has it do"),
    "memref.memory_space_cast": "only devices have other spaces",
    **dict.fromkeys(
        ("llvm.mlir.null", "omp.reduction", "vector.splat", "vector.extractelement", "vector.insertelement"),
        "release 22 no longer has it",
    ),
}  # fmt: skip


@cache
def program():
    parts = (sample.split("|") for sample in samples())
    module = ir(
        "\n".join(
            f"func.func @f{n}{HEAD} -> {type} {{\n{PRELUDE}{body}\nreturn %r : {type}\n}}"
            for n, (type, body) in enumerate(parts)
        )
    )
    (evidence,) = apply_translation(mlir(), [module], Effort(time_scale=10))
    return module, evidence.outcome.llvm


def integers(width):
    half = 1 << (width - 1)
    return st.sampled_from([0, 1, 3, half - 1, half, 2 * half - 1]) | st.integers(0, 2 * half - 1)


@settings(max_examples=15)
@given(st.tuples(*map(integers, (8, 8, 64, 64)), *(st.floats(width=w) for w in (32, 32, 64))))
def test_samples_agree_on_any_arguments(arguments):
    module, llvm = program()
    interpreter = Interpreter(module)
    calls = [Call(name, 0, TYPES, arguments) for name in module.symbols()]
    expected = {call.function: interpreter.run(call, 1000) for call in calls}
    assert [run.detail for run in expected.values() if run.ending is Ending.UNSUPPORTED] == []
    defined = [call for call in calls if expected[call.function].ending is Ending.RETURNED]
    (result,) = jobs.run_jobs([jobs.Job(llvm, defined)], mlir().libomp, 5)
    assert (result.problem, len(result.runs) >= len(defined) > 100) == ("", True)
    for _, call, run in result.runs:
        found = difference(call, expected[call.function], run)
        assert found is None, (list(samples())[int(call.function[1:])], found)


def test_a_subtraction_with_a_borrow_agrees_with_the_fold_of_main():
    text = "\n".join(
        f"""func.func @f{a}_{b}() -> (i8, i1) {{
        %a = arith.constant {a} : i8
        %b = arith.constant {b} : i8
        %r:2 = arith.subui_extended %a, %b : i8, i1
        return %r#0, %r#1 : i8, i1 }}"""
        for a, b in ((1, 3), (3, 1), (3, 3), (200, 100), (100, 200))
    )
    subject = Subject(llvm_main().read(text, "borrows"))
    (report,) = Checker(llvm_main(), CAREFUL).check([subject], parse("canonicalize"))
    assert report.compared and not (report.failures or report.inconclusive)


def test_samples_with_tensors_agree_with_native_code():
    subject = Subject(sample_program(), range(4))
    (report,) = Checker(mlir(), CAREFUL).check([subject], parse("translate"))
    assert [v.message for failure in report.failures for v in failure.violations] == []
    assert report.ran_natively and {d.gap.doubt for d in report.inconclusive} <= {Doubt.OPEN_RESULT}


@pytest.mark.parametrize("passes", MAKERS)
def test_what_passes_make_of_generated_programs_does_the_same(passes):
    reports = reports_of(passes)
    assert [
        v.message for r in reports for f in r.failures for v in f.violations if v.execution
    ] == []
    assert sum(report.compared for report in reports) > 35


def test_each_op_with_a_meaning_is_in_a_sample_or_in_generated_programs():
    """Those are compared with native code where the reference passes are tested, and in campaigns."""
    modules = [program()[0], *(m for profile in Profile for m in generated(mlir(), profile, 250))]
    functions = with_needs("tosa") | {"floats"}
    modules += [Recipe(Profile.TOSA, seed, functions).build() for seed in range(200)]
    made = (report.subject.modules for passes in MAKERS for report in reports_of(passes))
    modules += [sample_program(), *(module for group in made for module in group)]
    seen = {op.name for module in modules for op in module.op.walk()}
    assert {name for name, op in defined_ops().items() if op.run} - seen <= NOT_RUN.keys()
