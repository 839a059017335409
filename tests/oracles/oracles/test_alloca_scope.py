import pytest

from scopecheck.evidence import Evidence, Kind, Outcome, Status
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.oracles import alloca_scope
from support import ir, violations_of

ALLOCA = "%m = memref.alloca() : memref<i32>\n"
WRITE = "memref.store %v, %m[] : memref<i32>\n"
READ = "%x = memref.load %m[] : memref<i32>\n"
FOR = "scf.for %i = %n to %n step %n {{ {} }}\n"
FORALL = "scf.forall (%i) in (4) {{ {} }}\n"
CYCLE = "cf.br ^a\n^a:\n{}cf.cond_br %c, ^a, ^b\n^b:\n"
WSLOOP = "omp.wsloop {{ omp.loop_nest (%i) : i32 = (%v) to (%v) step (%v) {{ {} omp.yield }} }}\n"
TEAM = "omp.parallel {{ {} omp.terminator }}\n"


def function(body):
    return f"func.func @f(%v: i32, %n: index, %c: i1) {{\n{body}return\n}}"


def symptoms(before, after):
    return [
        str(violation.symptom) for violation in violations_of(function(before), function(after))
    ]


@pytest.mark.parametrize(
    "region", [FORALL, TEAM, "scf.parallel (%i) = (%n) to (%n) step (%n) {{ {} }}\n"]
)
def test_an_alloca_that_leaves_a_parallel_region_is_shared(region):
    assert symptoms(region.format(ALLOCA + WRITE), ALLOCA + region.format(WRITE)) == [
        "threads share an alloca"
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(
            FOR.format(ALLOCA + WRITE), ALLOCA + FOR.format(WRITE), id="from a sequential loop"
        ),
        pytest.param(
            TEAM.format(WSLOOP.format(ALLOCA + WRITE)),
            TEAM.format(ALLOCA + WSLOOP.format(WRITE)),
            id="to its parallel",
        ),
        pytest.param(FORALL.format(ALLOCA + WRITE), ALLOCA + FOR.format(WRITE), id="serialized"),
        pytest.param(FORALL.format(ALLOCA + WRITE), ALLOCA + WRITE, id="dissolved"),
        pytest.param(
            FORALL.format(ALLOCA + WRITE),
            ALLOCA + FORALL.replace("4", "1").format(WRITE),
            id="one trip",
        ),
        pytest.param(
            FORALL.format(ALLOCA + READ), ALLOCA + FORALL.format(READ), id="never written"
        ),
        pytest.param(
            ALLOCA + FORALL.format(WRITE + READ), ALLOCA + FORALL.format(WRITE), id="shared before"
        ),
    ],
)
def test_legal_hoisting_is_quiet(before, after):
    assert symptoms(before, after) == []


@pytest.mark.parametrize("name", ["memmove", "memcpy"])
def test_a_write_that_also_reads_its_alloca_is_judged_like_any_other(name):
    alloca = "%p = llvm.alloca %v x i64 : (i32) -> !llvm.ptr\n"
    write = f'"llvm.intr.{name}"(%p, %p, %v) <{{isVolatile = false}}>'
    write += " : (!llvm.ptr, !llvm.ptr, i32) -> ()\n"
    shared = alloca + TEAM.format(write)
    assert symptoms(shared, ALLOCA + shared) == []
    assert symptoms(TEAM.format(alloca + write), shared) == ["threads share an alloca"]


@pytest.mark.parametrize(
    "after",
    [
        CYCLE.format(ALLOCA),
        CYCLE.format(f"scf.if %c {{ {ALLOCA} }}\n"),
        f"scf.while : () -> () {{ {ALLOCA} scf.condition(%c) }} do {{ scf.yield }}\n",
    ],
)
def test_an_alloca_put_in_a_cycle_grows_the_stack(after):
    assert symptoms(ALLOCA + CYCLE.format(""), after) == ["an alloca is put in a cycle"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(FOR.format(ALLOCA), CYCLE.format(ALLOCA), id="lowering scf.for"),
        pytest.param(CYCLE.format(ALLOCA + WRITE), CYCLE.format(ALLOCA), id="in a cycle before"),
        pytest.param(ALLOCA, CYCLE.format(f"memref.alloca_scope {{ {ALLOCA} }}\n"), id="scoped"),
        pytest.param(
            ALLOCA,
            CYCLE.format(
                f"%s = llvm.intr.stacksave : !llvm.ptr\n{ALLOCA}llvm.intr.stackrestore %s : !llvm.ptr\n"
            ),
            id="restored",
        ),
        pytest.param(ALLOCA, f"return\n^dead:\n{ALLOCA}cf.br ^dead\n^b:\n", id="unreachable"),
    ],
)
def test_exempt_cycles_are_quiet(before, after):
    assert symptoms(before, after) == []


STATIC = "%k = llvm.mlir.constant(1 : i32) : i32\n%p = llvm.alloca %k x i16 : (i32) -> !llvm.ptr\n"
LATE = "define void @f() {{\n  ret void\n}}\ndefine void @outlined() {{\n  br label %b\nb:\n  {}\n  ret void\n}}\n"


def placement(body, llvm):
    before = ir(f"llvm.func @f(%v: i32) {{\n{body}llvm.return }}")
    return list(alloca_scope.judge(Evidence(before, Outcome(Status.OUTPUT, llvm=LlvmModule(llvm)))))


@pytest.mark.parametrize(
    ("body", "late", "origin"),
    [
        (TEAM.format(STATIC), "%1 = alloca i16, align 2", "the body of omp.parallel"),
        ("", "%p.stride = alloca i32, align 4", "lowering (%p.stride)"),
        (TEAM.format(WSLOOP.format(STATIC)), "%1 = alloca i16, align 2", None),
        (
            TEAM.format(f"omp.single {{ {STATIC} omp.terminator }}\n"),
            "%1 = alloca i16, align 2",
            None,
        ),
        (TEAM.format(f"llvm.br ^later\n^later:\n{STATIC}"), "%1 = alloca i16, align 2", None),
        (
            TEAM.format("%p = llvm.alloca %v x i16 : (i32) -> !llvm.ptr\n"),
            "%1 = alloca i16, i32 %v, align 2",
            None,
        ),
    ],
)
def test_static_allocas_belong_in_the_entry_block(body, late, origin):
    found = placement(body, LATE.format(late))
    assert [(v.kind, origin in str(v.symptom)) for v in found] == (
        [(Kind.HAZARD, True)] if origin else []
    )


def test_an_alloca_is_not_blamed_on_a_recipe_that_nothing_names():
    recipe = (
        "omp.private {type = private} @idle : i32 init {\n^bb0(%a: !llvm.ptr, %b: !llvm.ptr):\n"
        f"{STATIC}omp.yield(%b : !llvm.ptr) }}\n"
    )
    output = Outcome(Status.OUTPUT, llvm=LlvmModule(LATE.format("%1 = alloca i16, align 2")))
    for clause, count in [("", 0), ("private(@idle %v -> %w : !llvm.ptr)", 1)]:
        team = f"omp.parallel {clause} {{ omp.terminator }}"
        before = ir(f"{recipe}llvm.func @f(%v: !llvm.ptr) {{\n{team}\nllvm.return }}")
        symptoms = [str(v.symptom) for v in alloca_scope.judge(Evidence(before, output))]
        assert sum(symptom.endswith(", on omp.parallel") for symptom in symptoms) == count


def test_an_alloca_of_several_elements_has_a_symptom_of_its_own():
    (single,) = placement(TEAM.format(STATIC), LATE.format("%1 = alloca i16, align 2"))
    (several,) = placement(
        TEAM.format(STATIC.replace("(1 :", "(2 :")), LATE.format("%1 = alloca i16, i32 2, align 2")
    )
    assert str(several.symptom) == str(single.symptom) + ", of several elements"


def test_an_alloca_must_be_outlined_with_its_region():
    left = "define void @f() {\n  %1 = alloca i16, align 2\n  ret void\n}\n"
    assert [str(v.symptom) for v in placement(TEAM.format(STATIC), left)] == [
        "an alloca is not outlined"
    ]
    dead = (
        "define void @f() {\n  ret void\ndead:\n  %1 = alloca i16, align 2\n  br label %dead\n}\n"
    )
    assert placement(TEAM.format(STATIC), dead) == []
    assert placement(STATIC + TEAM.format(""), left) == []
