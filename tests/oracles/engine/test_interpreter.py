import math

import pytest

from scopecheck.engine.inputs.selection import calls_for, entry_points
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending, Poison, Undef
from scopecheck.engine.threads.ordering import Schedule
from support import ir

PRELUDE = """
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
"""
ONE = "%one = llvm.mlir.constant(1 : i64) : i64\n"
SLOT = ONE + "%p = llvm.alloca %one x i32 : (i64) -> !llvm.ptr\n"


def run(body, type="i32", schedule=Schedule(), symbols=""):  # noqa: B008
    module = ir(
        f"{PRELUDE}{symbols} func.func @main() -> {type} {{\n{body}\nreturn %r : {type}\n}}"
    )
    return Interpreter(module).run(
        calls_for(entry_points(module)["main"], [0])[0], 100_000, schedule
    )


def binary(op, a, b, type="i8", flags=""):
    return run(
        f"%a = arith.constant {a} : {type}\n%b = arith.constant {b} : {type}\n%r = {op} %a, %b {flags} : {type}",
        type,
    )


@pytest.mark.parametrize(
    ("op", "a", "b", "expected"),
    [
        ("arith.divsi", -7, 2, -3),
        ("arith.remsi", -7, 2, -1),
        ("arith.floordivsi", -7, 2, -4),
        ("arith.ceildivsi", 7, -2, -3),
        ("arith.ceildivui", -1, 2, 128),
        ("arith.shrsi", -128, 7, -1),
        ("arith.muli", 16, 17, 16),
        ("llvm.lshr", -128, 7, 1),
    ],
)
def test_integer_arithmetic(op, a, b, expected):
    assert binary(op, a, b).results == [expected % 256]


@pytest.mark.parametrize(
    ("op", "a", "b", "flags"),
    [
        ("arith.addi", 127, 1, "overflow<nsw>"),
        ("llvm.sub", 0, 1, "overflow<nuw>"),
        ("arith.shli", 1, 8, ""),
    ],
)
def test_poison(op, a, b, flags):
    assert isinstance(binary(op, a, b, flags=flags).results[0], Poison)


@pytest.mark.parametrize(("op", "a", "b"), [("arith.remui", 1, 0), ("arith.divsi", -128, -1)])
def test_division_can_be_undefined(op, a, b):
    assert binary(op, a, b).ending is Ending.UNDEFINED


def test_floats_round_to_their_width():
    assert binary("arith.addf", "16777216.0", "1.0", "f32").results == [16777216.0]
    assert binary("arith.divf", "-1.0", "0.0", "f32").results == [-math.inf]
    wide = 2**60 + 2**36 + 1
    assert run(
        f"%a = arith.constant {wide} : i64\n%r = arith.sitofp %a : i64 to f32", "f32"
    ).results == [2.0**60 + 2.0**37]


def test_a_narrow_store_fixes_only_its_own_bits():
    body = (
        SLOT
        + "%b = llvm.mlir.constant(7 : i8) : i8\nllvm.store %b, %p : i8, !llvm.ptr\n%w = llvm.load %p : !llvm.ptr -> i32\n"
    )
    (whole,) = run(body + "%r = llvm.or %w, %w : i32").results
    assert isinstance(whole, Undef)
    assert (whole.sample & 0xFF, whole.mask) == (7, 0xFFFFFF00)
    assert run(body + "%r = llvm.trunc %w : i32 to i8", "i8").results == [7]


def test_the_bits_of_a_nan_survive_a_round_trip():
    body = "%a = arith.constant 0x7FA00001 : i32\n%f = arith.bitcast %a : i32 to f32\n%r = arith.bitcast %f : f32 to i32"
    assert run(body).results == [0x7FA00001]


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (
            SLOT
            + "%q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8\n%r = llvm.load %q : !llvm.ptr -> i32",
            "out of bounds",
        ),
        (
            SLOT
            + "llvm.intr.lifetime.end %p : !llvm.ptr\n%r = arith.constant 0 : i32\nllvm.store %r, %p : i32, !llvm.ptr",
            "outside its lifetime",
        ),
        (
            ONE
            + "%p = llvm.call @malloc(%one) : (i64) -> !llvm.ptr\nllvm.call @free(%p) : (!llvm.ptr) -> ()\nllvm.call @free(%p) : (!llvm.ptr) -> ()\n%r = arith.constant 0 : i32",
            "a double free",
        ),
        (
            "%m = memref.alloca_scope -> memref<i32> { %a = memref.alloca() : memref<i32>\nmemref.alloca_scope.return %a : memref<i32> }\n%r = memref.load %m[] : memref<i32>",
            "scope has ended",
        ),
        (
            "%m = memref.alloca() : memref<i1>\n%c = memref.load %m[] : memref<i1>\nscf.if %c { }\n%r = arith.constant 0 : i32",
            "poison from unwritten memory",
        ),
    ],
)
def test_undefined_behaviour_is_noticed(body, detail):
    result = run(body)
    assert (result.ending, detail in result.detail) == (Ending.UNDEFINED, True)


def test_an_unknown_op_matters_only_where_it_is_reached():
    body = "%c = arith.constant {}\n%r = arith.constant 4 : i32\nscf.if %c {{ %x = arith.constant 1.0 : f32\n%y = math.isnormal %x : f32 }}"
    assert run(body.format("false")).results == [4]
    assert run(body.format("true")).detail == "the interpreter does not know 'math.isnormal'"


def test_an_endless_loop_runs_out_of_fuel():
    assert run("%r = arith.constant 0 : i32\ncf.br ^a\n^a: cf.br ^a\n^b:").ending is Ending.ENDLESS


BUMP = "%v = llvm.load %p : !llvm.ptr -> i32\n%w = llvm.add %v, %k : i32\nllvm.store %w, %p : i32, !llvm.ptr\n"
COUNTER = (
    SLOT
    + "%k = llvm.mlir.constant(1 : i32) : i32\nllvm.store %k, %p : i32, !llvm.ptr\n{}\n%r = llvm.load %p : !llvm.ptr -> i32"
)
END = "omp.terminator }\n"


@pytest.mark.parametrize("schedule", [Schedule(), Schedule(contrary=True)])
@pytest.mark.parametrize(
    ("construct", "expected"),
    [
        (f"scf.forall (%i) in (2) {{ {BUMP} }}", Ending.RACE),
        (f"scf.forall (%i) in (1) {{ {BUMP} }}", 2),
        (f"omp.parallel {{ {BUMP} {END}", Ending.RACE),
        (f"omp.parallel {{ omp.critical {{ {BUMP} {END} {END}", 4),
        (f"omp.parallel {{ omp.critical {{ {END} {BUMP} omp.critical {{ {END} {END}", Ending.RACE),
        (f"omp.parallel {{ omp.single {{ {BUMP} {END} omp.masked {{ {BUMP} {END} {END}", 3),
        (
            f"omp.parallel {{ omp.single nowait {{ {BUMP} {END} %x = llvm.load %p : !llvm.ptr -> i32\n{END}",
            Ending.RACE,
        ),
        (f"omp.task {{ {BUMP} {END}", Ending.RACE),
        (f"omp.task {{ {BUMP} {END} omp.taskwait", 2),
        (f"omp.taskgroup {{ omp.task {{ omp.task {{ {BUMP} {END} {END} {END}", 2),
        (
            f"omp.task depend(taskdependinout -> %p : !llvm.ptr) {{ {BUMP} {END}" * 2
            + "omp.taskwait",
            3,
        ),
        (f"omp.task {{ {BUMP} {END}" * 2 + "omp.taskwait", Ending.RACE),
        (
            f"%z = llvm.sub %k, %k : i32\nomp.parallel num_threads(%z : i32) {{ {END}",
            Ending.UNDEFINED,
        ),
        (f"omp.parallel {{ omp.masked {{ omp.barrier\n{END} {END}", Ending.UNSUPPORTED),
    ],
)
def test_threads_and_their_order(construct, expected, schedule):
    result = run(COUNTER.format(construct), schedule=schedule)
    if construct.startswith("omp.task {") and "wait" not in construct and schedule.contrary:
        expected = Ending.UNDEFINED  # It runs after its variable is gone.
    assert (result.results[0] if result.ending is Ending.RETURNED else result.ending) == expected


def test_a_race_names_both_threads_and_the_alloca():
    detail = run(COUNTER.format(f"scf.forall (%i) in (2) {{ {BUMP} }}")).detail
    for piece in ("iteration 0 writes", "iteration 1 reads", "'llvm.alloca' in @main"):
        assert piece in detail


def test_a_late_task_has_the_copy_from_when_it_was_made():
    privatizer = """omp.private {type = firstprivate} @copy : i32 copy {
    ^b(%from: !llvm.ptr, %to: !llvm.ptr):
      %v = llvm.load %from : !llvm.ptr -> i32
      llvm.store %v, %to : i32, !llvm.ptr
      omp.yield(%to : !llvm.ptr) }"""
    task = f"""%seen = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
    omp.task private(@copy %p -> %mine : !llvm.ptr) {{
      %x = llvm.load %mine : !llvm.ptr -> i32
      llvm.store %x, %seen : i32, !llvm.ptr
    {END} {BUMP} omp.taskwait
    %y = llvm.load %seen : !llvm.ptr -> i32
    llvm.store %y, %p : i32, !llvm.ptr"""
    assert run(
        COUNTER.format(task), schedule=Schedule(contrary=True), symbols=privatizer
    ).results == [1]
