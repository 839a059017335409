import pytest

from scopecheck.evidence import Evidence, Outcome, Status
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.oracles import address_space
from support import ir, violations_of

PRIVATE = "ptr addrspace(5)"
MODULE = """module attributes {{dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>}} {{
llvm.func @f(%n: i32, %a: !llvm.ptr, %b: !llvm.ptr<5>) {{ {} llvm.return }} }}"""
ALLOCA = "%p = llvm.alloca %n x i32 : (i32) -> !llvm.ptr"


def in_llvm(*lines):
    body = "".join(
        f"  {line}\n" for line in (f"%p = alloca {{ {PRIVATE} }}, addrspace(5)", *lines, "ret void")
    )
    text = f'target datalayout = "e-A5"\ndeclare void @sink(ptr)\ndefine void @f(ptr %q) {{\n{body}}}\n'
    evidence = Evidence(ir(MODULE.format("")), Outcome(Status.OUTPUT, llvm=LlvmModule(text)))
    return [str(violation.symptom) for violation in address_space.judge(evidence)]


@pytest.mark.parametrize(
    ("lines", "symptom"),
    [
        ([f"call void @sink({PRIVATE} %p)"], "a call passes"),
        (["%x = alloca i32, align 4"], "an alloca is not"),
        (
            [f"store {PRIVATE} %p, ptr %q, align 8", "%x = load ptr, ptr %q, align 8"],
            "a pointer is stored",
        ),
        (
            [
                f"%g = getelementptr {{ i32, {PRIVATE} }}, ptr %q, i32 0, i32 1",
                "%x = load ptr, ptr %g, align 8",
            ],
            "a pointer is stored",
        ),
        ([f"%c = addrspacecast {PRIVATE} %p to ptr", "call void @sink(ptr %c)"], None),
        ([f"store {PRIVATE} %p, ptr %q, align 8", f"%x = load {PRIVATE}, ptr %q, align 8"], None),
    ],
)
def test_what_the_llvm_verifier_lets_through(lines, symptom):
    assert [found.startswith(symptom) for found in in_llvm(*lines)] == ([True] if symptom else [])


def test_in_mlir_only_new_mismatches_count():
    right, wrong = MODULE.format(ALLOCA + "<5>\n"), MODULE.format(ALLOCA + "\n")
    assert [violation.oracle for violation in violations_of(right, wrong)] == ["address-space"]
    assert violations_of(wrong, wrong) == violations_of(right, right) == []


def test_in_mlir_a_pointer_may_not_change_space_through_memory():
    store = (
        "llvm.store %b, %a : !llvm.ptr<5>, !llvm.ptr\n%x = llvm.load %a : !llvm.ptr -> !llvm.ptr"
    )
    (violation,) = violations_of(MODULE.format(store + "<5>\n"), MODULE.format(store + "\n"))
    assert str(violation.symptom).startswith("a pointer is stored")


def test_an_unused_alloca_that_the_input_has_in_another_space_is_no_finding():
    before = ir(f"llvm.func @f(%n: i32) {{ {ALLOCA}<5>\nllvm.return }}")
    text = "define void @f(i32 %n) {\n  %1 = alloca i32, i32 %n, align 4, addrspace(5)\n  ret void\n}\n"
    outcome = Outcome(Status.OUTPUT, llvm=LlvmModule(text))
    assert list(address_space.judge(Evidence(before, outcome))) == []


@pytest.mark.parametrize(("type", "fires"), [("i32", False), ("i64", True)])
def test_the_copy_of_a_byval_argument_is_in_the_space_of_the_argument(type, fires):
    byval = MODULE.replace("%a: !llvm.ptr", "%a: !llvm.ptr {{llvm.byval = i32}}")
    after = byval.format(ALLOCA.replace("x i32", f"x {type}"))
    assert bool(violations_of(byval.format(""), after)) is fires


@pytest.mark.parametrize(("space", "fires"), [(1, False), (3, True)])
def test_a_buffer_on_the_stack_is_lowered_in_the_space_that_its_type_names(space, fires):
    before = "llvm.func @f(%n: i32) { %m = memref.alloca() : memref<8xi32, 1>\nllvm.return }"
    after = f"llvm.func @f(%n: i32) {{ {ALLOCA}<{space}>\nllvm.return }}"
    assert bool(violations_of(before, after)) is fires
