"""Real translations, run in the engine: quiet as they are, and caught with a fault planted."""

from dataclasses import replace

import pytest

from mistranslation import Mistranslating
from scopecheck.evidence import Doubt, Kind
from scopecheck.ir import print_module
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core import devices
from scopefuzz.targets import toolchains
from support import fired, generated, ir, mlir, reasons

pytestmark = pytest.mark.slow

FRAME = """
omp.private {{type = private}} @own : i32
omp.declare_reduction @sum : i32 init {{
^bb0(%a: i32):
  %0 = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%0 : i32)
}} combiner {{
^bb0(%a: i32, %b: i32):
  %0 = llvm.add %a, %b : i32
  omp.yield(%0 : i32)
}}
llvm.func @show(i32)
llvm.func @omp_fulfill_event(i64)
llvm.func @main(%p: !llvm.ptr, %q: !llvm.ptr) -> i32 {{
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %c5 = llvm.mlir.constant(5 : i32) : i32
  llvm.store %c0, %p : i32, !llvm.ptr
  {}
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}}"""
END = " omp.terminator }"
WRITE = "llvm.store %c5, %p : i32, !llvm.ptr"
READ = " %seen = llvm.load volatile %p : !llvm.ptr -> i32"
NEST = "omp.loop_nest (%i) : i32 = (%c0) to ({}) step (%c1) {{ {} omp.yield }}"
ADD = "%old = llvm.load {0} : !llvm.ptr -> i32 %new = llvm.add %old, %i : i32 llvm.store %new, {0} : i32, !llvm.ptr"
MIX = (
    "%old = llvm.load %p : !llvm.ptr -> i32 %big = llvm.mul %old, %c5 : i32"
    " %new = llvm.add %big, %i : i32 llvm.store %new, %p : i32, !llvm.ptr"
)
SHOW = "%now = llvm.load %s : !llvm.ptr -> i32 llvm.call @show(%now) : (i32) -> ()"


def team(body, clauses=""):
    return f"omp.parallel {clauses} {{ {body} {END}"


PRIVATE = team("llvm.store %c5, %x : i32, !llvm.ptr", "private(@own %p -> %x : !llvm.ptr)")
FAULTS = {
    "barrier dropped": team(f"omp.masked {{ {WRITE} {END} omp.barrier {READ}"),
    "barrier of a loop dropped": team(f"omp.wsloop {{ {NEST.format('%c1', WRITE)} }} {READ}"),
    "barrier of single dropped": team(f"omp.single {{ {WRITE} {END} {READ}"),
    "barrier of sections dropped": team(
        f"omp.sections {{ omp.section {{ {WRITE} {END} {END} {READ}"
    ),
    "private copy shared": PRIVATE,
}
MEANINGS = {
    "ordered": (
        team(
            "omp.wsloop ordered(0) schedule(dynamic) {"
            + NEST.format("%c5", f"omp.ordered.region {{ {MIX} {END}")
            + "}"
        ),
        194,
    ),
    "reduction": (
        team(
            f"omp.wsloop reduction(@sum %p -> %s : !llvm.ptr) {{ {NEST.format('%c5', ADD.format('%s'))} }}"
        ),
        10,
    ),
    "detach": (
        team(
            f"omp.single {{ omp.task detach(%q : !llvm.ptr) {{ {WRITE} {END}"
            " %e = llvm.load %q : !llvm.ptr -> i64 llvm.call @omp_fulfill_event(%e) : (i64) -> ()"
            f" omp.taskwait llvm.store %c0, %q : i32, !llvm.ptr {END}"
        ),
        5,
    ),
    "cancel": (
        team(
            f"omp.masked {{ {WRITE} {END} omp.cancel cancellation_construct_type(parallel) omp.barrier"
        ),
        5,
    ),
}


def program(body, device=None):
    module = ir(FRAME.format(body))
    if device:
        device.mark(module, host_function="")
    return module


def translated(target, module, effort=Effort(), inputs=range(3)):  # noqa: B008
    return Checker(target, effort).check([Subject(module, inputs)], parse("translate"))[0]


def wrong(report):
    found = (v for failure in report.failures for v in failure.violations)
    return [violation for violation in found if violation.kind is not Kind.HAZARD]


@pytest.mark.parametrize("device", [None, devices.NVPTX, devices.AMDGPU], ids=["host", "nv", "amd"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_on_each_input(fault, device):
    module = program(FAULTS[fault], device)
    sound = wrong(translated(mlir(), module))
    if device and "loop" in fault:  # Release 22 really drops it there.
        assert [violation.oracle for violation in sound] == ["race"]
    elif device is devices.AMDGPU and "sections" in fault:
        assert sound[0].kind is Kind.INVALID_IR
        return
    else:
        assert sound == []
    faulty = Mistranslating(mlir(), fault)
    reports = Checker(faulty).check(
        [Subject(module, [n % 32]) for n in range(100)], parse("translate")
    )
    assert all(fired(report) & {"race", "execution"} for report in reports)


@pytest.mark.parametrize("device", [devices.NVPTX, devices.AMDGPU], ids=["nv", "amd"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("private copy in shared memory", "writes the memory of @moved0"),
        ("shared variable in private memory", "the private memory of another thread"),
    ],
)
def test_a_misused_address_space_is_caught_on_each_input(fault, words, device):
    module = program(PRIVATE if "copy" in fault else team(READ), device)
    assert wrong(translated(mlir(), module)) == []
    subjects = [Subject(module, [n % 32]) for n in range(100)]
    reports = Checker(Mistranslating(mlir(), fault)).check(subjects, parse("translate"))
    assert all(any(words in v.message for v in wrong(report)) for report in reports)


@pytest.mark.parametrize("name", MEANINGS)
def test_the_dialect_the_model_and_libomp_give_the_value_worked_out_by_hand(name):
    body, value = MEANINGS[name]
    subject = Subject(program(body), range(2))
    runs = [Behaviour(subject.module).expected(call, 10**5) for call in subject.calls]
    assert [run.results for run in runs] == [[value]] * 2
    report = translated(mlir(), subject.module, Effort(native=True, careful=True, time_scale=4))
    assert (wrong(report), reasons(report), report.ran_natively) == ([], [], True)


@pytest.mark.parametrize(
    ("kind", "shown"), [("inclusive", [0, 1, 3, 6, 10]), ("exclusive", [0, 0, 1, 3, 6])]
)
def test_a_scan_gives_each_iteration_its_running_sum(kind, shown):
    phases = [ADD.format("%s"), f" omp.scan {kind}(%s : !llvm.ptr) ", SHOW]
    nest = NEST.format("%c5", "".join(phases[:: 1 if kind == "inclusive" else -1]))
    subject = Subject(
        program(team(f"omp.wsloop reduction(mod: inscan, @sum %p -> %s : !llvm.ptr) {{ {nest} }}")),
        [0, 1],
    )
    for call in subject.calls:
        run = Behaviour(subject.module).expected(call, 10**5)
        assert (run.results, [value for _, value in run.calls]) == ([10], shown)


@pytest.mark.parametrize("release", [19, 20, 21, 22])
def test_nearly_all_device_programs_that_translate_are_executed(release):
    subjects = [Subject(module, range(2)) for module in generated(mlir(release), "device", 40)]
    reports = Checker(mlir(release)).check(subjects, parse("translate"))
    ran = [report.device_code_ran for report in reports if report.completed]
    assert len(ran) > 15
    assert ran.count(True) >= 0.9 * len(ran)


def test_a_kernel_runs_with_the_variables_that_are_mapped_to_it():
    mapped = "%m = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr"
    inside = "%k = llvm.mlir.constant(5 : i32) : i32 llvm.store %k, %x : i32, !llvm.ptr"
    module = ir(
        FRAME.format(f"{mapped} omp.target map_entries(%m -> %x : !llvm.ptr) {{ {inside} {END}")
    )
    devices.AMDGPU.mark(module, host_function="main")
    report = translated(mlir(), module)
    assert (wrong(report), reasons(report), report.device_code_ran) == ([], [], True)

    class Forgetful(Mistranslating):
        def apply(self, step, modules, conditions):
            changed = [ir(print_module(m).replace("5 : i32", "6 : i32")) for m in modules]
            return super().apply(step, changed, conditions)

    (violation,) = wrong(translated(Forgetful(mlir(), ""), module))
    assert "result 0 is 6 instead of 5" in violation.message


def test_a_native_failure_that_the_model_does_not_share_takes_two_libomps(monkeypatch):
    class WrongOnThreads(Mistranslating):
        """It puts an invalid instruction before the code of @main, which only a CPU sees."""

        def apply(self, step, modules, conditions):
            (outcome,) = super().apply(step, modules, conditions)
            text = outcome.llvm.text.replace(
                "define i32 @main(ptr %0, ptr %1)",
                "define i32 @main(ptr %0, ptr %1) prologue i16 2831",
            )
            return [replace(outcome, llvm=replace(outcome.llvm, text=text))]

    target, module = WrongOnThreads(mlir(), ""), program(FAULTS["barrier dropped"])
    assert toolchains.another_libomp(target.libomp)
    (violation,) = wrong(translated(target, module, Effort(native=True)))
    assert violation.is_native
    monkeypatch.setattr(toolchains, "another_libomp", lambda first: None)
    report = translated(target, module, Effort(native=True))
    assert wrong(report) == []
    assert [doubt.gap.doubt for doubt in report.inconclusive] == [Doubt.ONE_LIBOMP]
