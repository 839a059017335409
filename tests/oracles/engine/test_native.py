import pytest

from scopecheck import oracles
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.native import jobs
from scopecheck.engine.runs import Ending, Run
from scopecheck.evidence import Doubt, Evidence, Execution, Kind, NativeRuns, Outcome, Status
from scopecheck.ir.llvm_ir import LlvmModule
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from scopefuzz.targets import open_target
from scopefuzz.targets.target import Conditions
from support import CAREFUL, generated, ir, mlir

CALL = Call("f", 0, ("i32",), (20,))


def job(body, declarations=""):
    return jobs.Job(
        LlvmModule(f"{declarations}\ndefine i32 @f(i32 %x) {{\n{body}\n}}\n"), [CALL, CALL]
    )


def test_one_program_that_dies_costs_the_others_nothing():
    counter = job(
        "  %a = load i32, ptr @g\n  %b = add i32 %a, %x\n  store i32 %b, ptr @g\n  ret i32 %b",
        "@g = internal global i32 1",
    )
    batch = [
        job("  store volatile i32 0, ptr null\n  ret i32 0"),
        job("  br label %a\na:\n  br label %a"),
        job("  this is no instruction"),
        job(
            "  call void @__kmpc_no_such_function()\n  ret i32 0",
            "declare void @__kmpc_no_such_function()",
        ),
        counter,
    ]
    crash, hang, garbage, unresolved, fine = jobs.run_jobs(batch, "", 0.5)
    assert [(run.ending, run.detail) for *_, run in crash.runs] == [(Ending.SIGNAL, "SIGSEGV")]
    assert [run.ending for *_, run in hang.runs] == [Ending.ENDLESS]
    assert garbage.problem and not garbage.runs
    assert "__kmpc_no_such_function" in unresolved.problem
    assert [run.results for *_, run in fine.runs] == [[21], [21]]


def test_declared_functions_are_stubbed_and_logged():
    (result,) = jobs.run_jobs(
        [job("  %y = call i32 @ask(i32 %x, ptr null)\n  ret i32 %y", "declare i32 @ask(i32, ptr)")],
        "",
        5,
    )
    run = result.runs[0][2]
    assert (run.results, run.calls) == ([61], [("ask", 20)])


@pytest.mark.parametrize("release", [21, 22])
def test_a_toolchains_own_runner_can_stand_in_for_llvmlite_and_leaves_no_folder(
    release, tmp_path, monkeypatch
):
    target = mlir(release)
    for name in ("HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    (module,) = generated(target, "calls", 1, start=3)
    lowered = target.lower([module])[0].module
    llvm, calls = (
        target.apply(Step.of("translate"), [lowered], Conditions(10))[0].llvm,
        Subject(module, [0, 2]).calls,
    )
    code = target.object_code(lowered)
    ours, theirs = jobs.run_jobs([jobs.Job(llvm, calls), jobs.Job(llvm, calls, code)], "", 5)
    assert code and not theirs.problem and list(tmp_path.iterdir()) == []
    assert (
        [str((r.results, r.calls)) for *_, r in theirs.runs]
        == [str((r.results, r.calls)) for *_, r in ours.runs]
        != []
    )


TASK = "omp.task { omp.terminator }"
LOOP = "omp.loop_nest (%i) : i32 = (%one) to (%five) step (%one) {{ {}\nomp.yield }}"
COMPOSITE = (
    "omp.parallel { omp.distribute { omp.wsloop {"
    + LOOP.format("llvm.call @see(%i) : (i32) -> ()")
    + "} {omp.composite} } {omp.composite}\nomp.terminator } {omp.composite}"
)


def league(limit, body, release=22):
    return ir(
        f"""llvm.func @see(i32)
      llvm.func @main() {{
        %one = llvm.mlir.constant(1 : i32) : i32
        %five = llvm.mlir.constant(5 : i32) : i32
        omp.teams thread_limit(%{limit} : i32) {{ {body}
          omp.terminator }}
        llvm.return }}""",
        release,
    )


@pytest.mark.parametrize(
    ("limit", "body", "wrong"),
    [
        ("five", f"omp.distribute {{ {LOOP.format(TASK)} }}", Run(Ending.SIGNAL, "SIGSEGV")),
        ("one", COMPOSITE, Run(Ending.RETURNED)),
    ],
    ids=["task", "lone threads"],
)
def test_libomps_own_faults_are_not_blamed_on_translation(limit, body, wrong):
    """Which libomp a machine has, and whether it fails in this run, must not decide the test."""
    assert [verdict.gap.doubt for verdict in judged(league(limit, body), wrong)] == [
        Doubt.LIBOMP_FAULT
    ]


def judged(module, wrong):
    (call,) = Subject(module).calls
    executions = [Execution(call, Interpreter(module).run(call, 10**4), wrong, threads=2)]
    return oracles.judge(
        Evidence(module, Outcome(Status.OUTPUT), native=NativeRuns(module, executions))
    )


def test_programs_that_only_resemble_those_get_no_excuse():
    team = league("one", f"omp.parallel {{ {TASK}\nomp.terminator }}")
    unreached = league(
        "five",
        f"""%no = llvm.mlir.constant(false) : i1
        llvm.cond_br %no, ^task, ^end
        ^task: {TASK}
        llvm.br ^end
        ^end:""",
    )
    for module, wrong in (
        (team, Run(Ending.SIGNAL, "SIGSEGV")),
        (unreached, Run(Ending.SIGNAL, "SIGSEGV")),
        (league("five", COMPOSITE), Run(Ending.RETURNED)),
    ):
        assert [verdict.kind for verdict in judged(module, wrong)] == [Kind.WRONG_CODE]


ORPHANED_REDUCTION = """
omp.declare_reduction @last : i32 init { ^b(%a: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner { ^b(%a: i32, %b: i32): omp.yield(%b : i32) }
llvm.func @main(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %p : i32, !llvm.ptr
  omp.wsloop reduction(@last %p -> %own : !llvm.ptr) {
    omp.loop_nest (%i) : i32 = (%one) to (%one) inclusive step (%one) { omp.yield }
  }
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}"""


def test_the_order_of_a_reduction_is_open_even_where_no_thread_is_started():
    checker = Checker(open_target("reference"), CAREFUL)
    (report,) = checker.check([Subject(ir(ORPHANED_REDUCTION))], parse("translate"))
    assert (report.failures, report.compared) == ([], True)
