import pytest

from scopecheck.inputs import Call
from scopecheck.ir.openmp import has_task_in_league
from scopecheck.llvmir import native
from scopecheck.llvmir.model import LlvmModule
from scopecheck.runs import Ending
from scopefuzz.checking import Checker, Subject
from scopefuzz.targets.target import Conditions
from support import fired, generated, ir, mlir, reasons

CALL = Call("f", 0, ("i32",), (20,))


def job(body, declarations=""):
    return native.Job(
        LlvmModule(f"{declarations}\ndefine i32 @f(i32 %x) {{\n{body}\n}}\n"), [CALL, CALL]
    )


def test_one_program_that_dies_costs_the_others_nothing():
    counter = job(
        "  %a = load i32, ptr @g\n  %b = add i32 %a, %x\n  store i32 %b, ptr @g\n  ret i32 %b",
        "@g = internal global i32 1",
    )
    jobs = [
        job("  store volatile i32 0, ptr null\n  ret i32 0"),
        job("  br label %a\na:\n  br label %a"),
        job("  this is no instruction"),
        job(
            "  call void @__kmpc_no_such_function()\n  ret i32 0",
            "declare void @__kmpc_no_such_function()",
        ),
        counter,
    ]
    crash, hang, garbage, unresolved, fine = native.run_jobs(jobs, "", 0.5)
    assert [(run.ending, run.detail) for *_, run in crash.runs] == [(Ending.SIGNAL, "SIGSEGV")]
    assert [run.ending for *_, run in hang.runs] == [Ending.ENDLESS]
    assert garbage.problem and not garbage.runs
    assert "__kmpc_no_such_function" in unresolved.problem
    assert [run.results for *_, run in fine.runs] == [[21], [21]]


def test_declared_functions_are_stubbed_and_logged():
    (result,) = native.run_jobs(
        [job("  %y = call i32 @ask(i32 %x, ptr null)\n  ret i32 %y", "declare i32 @ask(i32, ptr)")],
        "",
        5,
    )
    run = result.runs[0][2]
    assert (run.results, run.calls) == ([61], [("ask", 20)])


def test_a_toolchains_own_runner_can_stand_in_for_llvmlite():
    target = mlir(21)
    (module,) = generated(target, "calls", 1, start=3)
    lowered = target.lower([module])[0].module
    llvm, calls = (
        target.apply("translate", [lowered], Conditions(10))[0].llvm,
        Subject(module, [0, 2]).calls,
    )
    code = target.object_code(lowered)
    ours, theirs = native.run_jobs([native.Job(llvm, calls), native.Job(llvm, calls, code)], "", 5)
    assert code and not theirs.problem
    assert (
        [str((r.results, r.calls)) for *_, r in theirs.runs]
        == [str((r.results, r.calls)) for *_, r in ours.runs]
        != []
    )


@pytest.mark.parametrize(
    ("around", "is_doubted"), [("omp.distribute", True), ("omp.parallel", False)]
)
def test_libomps_own_crash_on_a_task_in_teams_is_not_blamed_on_translation(around, is_doubted):
    body = "omp.task { omp.terminator }"
    if is_doubted:
        body = f"omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {{ {body}\nomp.yield }}"
    module = ir(f"""llvm.func @main() {{
      %one = llvm.mlir.constant(1 : i32) : i32
      %n = llvm.mlir.constant(3 : i32) : i32
      omp.teams thread_limit(%n : i32) {{
        {around} {{ {body}\n{"" if is_doubted else "omp.terminator"} }}
        omp.terminator }}
      llvm.return }}""")
    (report,) = Checker(mlir()).check([Subject(module)], ("translate",))
    assert "execution" not in fired(report)
    assert has_task_in_league(module) == is_doubted
    assert any("libomp itself" in reason for reason in reasons(report)) == is_doubted
