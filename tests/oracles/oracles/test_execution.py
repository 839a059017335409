from dataclasses import replace

import pytest

from scopecheck.engine.native import builtins, harness, jobs
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from scopefuzz.targets.target import Conditions
from support import case, compare, fired, ir, mlir, reasons

ZERO = "%z = arith.constant 0 : i8\n"


def function(body):
    return f"func.func private @see(i8)\nfunc.func @f(%a: i8, %b: i8, %m: memref<2xi8>) -> i8 {{\n{body}\nreturn %r : i8 }}"


def see(*names):
    return "".join(f"func.call @see({name}) : (i8) -> ()\n" for name in names)


ADD = "%r = arith.addi %a, %b : i8\n"
NSW = "%r = arith.addi %a, %b overflow<nsw> : i8\n"
STORE = "%i = arith.constant 1 : index\nmemref.store %a, %m[%i] : memref<2xi8>\n"


@pytest.mark.parametrize(
    ("before", "after", "story"),
    [
        (ADD, "%r = arith.subi %a, %b : i8", "result 0 is"),
        (ADD, NSW, "poison (from arith.addi nsw)"),
        (ADD, ADD + "%q = arith.divui %a, %b : i8", "division by zero"),
        (ADD, ADD + "cf.br ^a\n^a: cf.br ^a\n^b:", "does not finish"),
        (STORE + ADD, ADD, "byte 1 of argument 2"),
        (see("%a", "%b") + ADD, see("%b", "%a") + ADD, "it calls @see("),
        (see("%a") + ADD, ADD, "does not call @see("),
    ],
)
def test_a_difference_is_a_violation(before, after, story):
    (failure,) = compare(function(before), function(after)).failures
    assert story in failure.violations[0].message
    assert failure.violations[0].message.startswith("for @f(")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(NSW, ADD, id="poison may become anything"),
        pytest.param(ADD, "%r = arith.addi %b, %a : i8", id="the same"),
        pytest.param(ADD + "%q = arith.divui %a, %b : i8", ADD, id="a trap may go"),
    ],
)
def test_a_refinement_is_quiet(before, after):
    report = compare(function(before), function(after))
    assert (fired(report), reasons(report)) == (set(), [])


def test_a_result_that_is_never_defined_is_not_called_equal():
    unwritten = "%s = memref.alloca() : memref<i8>\n%r = memref.load %s[] : memref<i8>"
    report = compare(function(unwritten), function(ADD))
    assert fired(report) == set()
    assert reasons(report) == ["a result of @f is undefined or an address, so it was not compared"]


def test_an_undefined_input_is_inconclusive():
    report = compare(function(ZERO + "%r = arith.divui %a, %z : i8"), function(ADD))
    assert fired(report) == set()
    assert "the input has undefined behaviour" in reasons(report)


def test_a_race_that_the_input_has_is_inconclusive():
    racy = f"scf.forall (%t) in (2) {{ {STORE} }}\n"
    report = compare(function(racy + ADD), function(racy + NSW))
    assert fired(report) == set()
    assert "the input has a race" in reasons(report)


def test_a_new_race_is_a_violation():
    assert "race" in fired(
        compare(function(STORE + ADD), function(f"scf.forall (%t) in (2) {{ {STORE} }}\n" + ADD))
    )


def test_threads_may_call_in_any_order():
    loop = (
        "scf.forall (%t) in (3) {{ %x = arith.index_cast %t : index to i8\n%k = arith.constant 2 : i8\n%y = arith.{} : i8\n"
        + see("%y")
        + "}}\n"
        + ADD
    )
    assert (
        fired(compare(function(loop.format("ori %x, %x")), function(loop.format("subi %k, %x"))))
        == set()
    )
    assert fired(
        compare(function(loop.format("ori %x, %x")), function(loop.format("addi %k, %x")))
    ) == {"execution"}


def test_a_reduction_whose_order_matters_is_inconclusive():
    loop = """%0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %3 = arith.constant 3 : index
    %r = scf.parallel (%i) = (%0) to (%3) step (%1) init (%a) -> i8 {
      %x = arith.index_cast %i : index to i8
      scf.reduce(%x : i8) { ^b(%p: i8, %q: i8): scf.reduce.return %q : i8 } }"""
    assert fired(compare(function(loop), function(ZERO + "%r = arith.ori %z, %z : i8"))) == set()


def native_results(module):
    target, subject = mlir(), Subject(module, [0])
    llvm = target.apply(Step.of("translate"), [target.lower([module])[0].module], Conditions(10))[
        0
    ].llvm
    (result,) = jobs.run_jobs(
        [jobs.Job(llvm, [call for call in subject.calls if call.function == "entry"])],
        target.libomp,
        20,
    )
    return {threads: (run.ending, run.memory) for threads, _, run in result.runs}


def test_forced_preemption_shows_a_race_on_real_threads(monkeypatch):
    """The kernel may ignore a yield, so a barrier stands in: there the others always run."""
    name, call = "__scopefuzz_yield", "call i32 @__scopefuzz_libc_sched_yield()"
    assert call in builtins.BUILT_IN[name]
    in_step = builtins.BUILT_IN[name].replace(call, "call void @GOMP_barrier()")
    monkeypatch.setitem(builtins.BUILT_IN, name, in_step + "\ndeclare void @GOMP_barrier()")
    monkeypatch.setattr(harness, "YIELDS", 10**6)  # Every thread must reach every barrier.
    before = case("inline-byval-leaves-forall")
    after = mlir().apply(Step.of("inline"), [before], Conditions(10))[0].module
    right, racy = native_results(before), native_results(after)
    assert right == dict.fromkeys(jobs.THREAD_COUNTS, racy[1])
    assert {ending.name for ending, _ in racy.values()} == {"RETURNED"}
    assert [threads for threads in racy if racy[threads] != racy[1]] == [2, 4, 8]


def test_a_bug_in_lowering_is_blamed_on_its_step():
    narrowed = """func.func @main() -> i8 {
      %i = arith.constant 4294967296 : index
      %r = scf.index_switch %i -> i8 case 0 { %a = arith.constant 1 : i8
        scf.yield %a : i8 } default { %b = arith.constant 2 : i8
        scf.yield %b : i8 }
      return %r : i8 }"""
    report = Checker(mlir(), replace(THOROUGH, repeats=0)).check(
        [Subject(ir(narrowed))], parse("mem2reg")
    )[0]
    assert [failure.step.name for failure in report.failures] == ["convert-scf-to-cf"]


@pytest.mark.parametrize(
    "step",
    [
        "convert-func-to-llvm{use-bare-ptr-memref-call-conv}",
        "convert-func-to-llvm{index-bitwidth=32}",
        "convert-arith-to-llvm{index-bitwidth=32}",
    ],
)
def test_other_calling_conventions_raise_no_alarm(step):
    module = ir("""func.func @f(%m: memref<2xi8>, %i: index, %v: i8) -> (index, memref<2xi8>) {
      %0 = arith.constant 0 : index
      memref.store %v, %m[%0] : memref<2xi8>
      %j = arith.muli %i, %i : index
      return %j, %m : index, memref<2xi8> }""")
    assert (
        fired(
            Checker(mlir(), replace(THOROUGH, repeats=0)).check([Subject(module)], parse(step))[0]
        )
        == set()
    )


def test_a_variadic_call_is_logged_alike_by_both_engines():
    module = ir("""llvm.func @log(i32, ...)
    llvm.func @f(%a: i32, %b: i64) { llvm.call @log(%a, %b) vararg(!llvm.func<void (i32, ...)>) : (i32, i64) -> ()
      llvm.return }""")
    (report,) = Checker(mlir()).check([Subject(module, [0])], parse("translate"))
    assert (report.ran_natively, fired(report)) == (True, set())
