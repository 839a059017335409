import math
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending
from scopecheck.evidence import Kind, Symptom
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.identity import look_of
from scopefuzz.targets import open_target
from scopefuzz.triage import recording, reduction
from scopefuzz.triage.blame import find_cause
from scopefuzz.triage.confirm import FIRST_FUEL, confirm, interim_effort
from scopefuzz.triage.reproduction import Sought
from support import CAREFUL, case, generated, ir, mlir, run, scopefuzz, summary_in, wrapped_opt

pytestmark = pytest.mark.slow


def reduce(found, seconds):
    return reduction.reduce(reduction.prepared(found), seconds=seconds)


def confirmed(target, module, pipeline):
    return confirm(target, module, pipeline, Sought().in_one_run, CAREFUL)


@pytest.mark.parametrize(
    ("fault", "profile", "pipeline", "most"),
    [
        ("default-beside-alloca", "memory", parse("inline,mem2reg"), 12),
        ("byval-in-function-entry", "parallel", parse("inline"), 12),
        ("recipe-allocas-in-place", "openmp", parse("translate"), 16),
    ],
)
def test_a_generated_failure_shrinks_to_the_step_at_fault_and_a_few_ops(
    fault, profile, pipeline, most
):
    target = open_target(f"reference+{fault}")
    reports = Checker(target).check(
        [Subject(module, [0]) for module in generated(target, profile, 60)], pipeline
    )
    large = confirmed(
        target, next(report.subject.module for report in reports if report.failures), pipeline
    )
    small = reduce(large, seconds=120)
    assert small.pipeline == pipeline[-1:]
    assert small.module.op_count() <= most < large.module.op_count()
    # Where allocas of two origins share a type, only reduction shows which was misplaced.
    was = large.violation.symptom
    assert (
        look_of(small.signature) == look_of(large.signature)
        or small.violation.symptom.cause in was.alternatives
    )


def test_a_wrong_result_stays_well_defined():
    small = reduce(
        confirmed(mlir(), case("licm-rem-from-empty-loop"), parse("loop-invariant-code-motion")),
        seconds=120,
    )
    (report,) = Checker(mlir()).check([Subject(small.module)], parse("loop-invariant-code-motion"))
    assert {
        execution.expected.ending.name for execution in report.failures[0].evidence.executions
    } == {"RETURNED"}
    assert small.module.op_count() <= 8


def test_a_bug_of_the_canonicalizer_is_not_blamed_on_the_inliner():
    small = reduce(
        confirmed(mlir(), case("canon-index-cast-narrow-roundtrip"), parse("inline")), seconds=120
    )
    assert small.pipeline == parse("canonicalize")


def test_a_pass_that_runs_only_when_nested_keeps_its_finding(tmp_path):
    """Like some passes of iree-opt, this one crashes on any module unless it is nested."""
    tool = wrapped_opt(
        tmp_path,
        'case "$*$input" in *"module(sccp"*|*"func.func(sccp"*marked*) kill -SEGV $$;; esac',
    )
    (tmp_path / "a.mlir").write_text("func.func @marked() { return }")
    run(
        tmp_path, "--target", tool, "--inputs", tmp_path / "a.mlir", "--pipeline", "func.func(sccp)"
    )
    summary = summary_in(tmp_path)
    assert [one["pipeline"] for one in summary["findings"]] == ["func.func(sccp)"]
    assert summary["lost_tasks"] == {}


def test_the_canonicalizer_takes_the_blame_under_the_same_nesting():
    step = "func.func(canonicalize{top-down=false})"
    found = confirmed(mlir(), case("canon-index-cast-narrow-roundtrip"), parse(step))
    assert reduction.prepared(found).pipeline == parse("func.func(canonicalize)")


def test_a_slow_run_does_not_become_a_hang(tmp_path):
    """The tool takes two to three times the usual limit, and then ends."""
    spin = f'case "$*$input" in *cse*tardy*) {sys.executable} -c "import time\nwhile time.process_time() < $(cat "$0.seconds"): pass";; esac'
    tool = wrapped_opt(tmp_path, spin)
    target, module = open_target(str(tool)), ir("llvm.func @tardy()")
    (tmp_path / "wrapped-opt.seconds").write_text(str(2.5 * target.opt.limits(0).cpu_seconds))
    hasty = confirm(target, module, parse("cse"), Sought().in_one_run, SCREENING)
    assert hasty.violation.kind is Kind.HANG
    assert recording.as_finding(hasty, find_cause(hasty)) is None


def test_an_interrupt_keeps_the_best_so_far(tmp_path):
    """The tool interrupts the reducer, in its first run after the reducer has shown progress."""
    said = tmp_path / "said"
    interrupt = f"grep -qs 'ops left' {said} && mkdir {said}.once && kill -INT $PPID"
    crash = 'case "$*" in *cse*) case "$input" in *bug*) kill -SEGV $$;; esac;; esac'
    tool = wrapped_opt(tmp_path, f"{interrupt}\n{crash}")
    ballast = "".join(
        f"llvm.func @f{n}(%a: i32) -> i32 {{ llvm.return %a : i32 }}\n" for n in range(50)
    )
    (tmp_path / "in.mlir").write_text("llvm.func @bug()\n" + ballast)
    options = ["--pipeline", "cse", "--target", tool, "-o", tmp_path / "out.mlir"]
    with said.open("w") as stderr:
        subprocess.run(
            [sys.executable, "-m", "scopefuzz", "reduce", tmp_path / "in.mlir", *options],
            stderr=stderr,
            env={**os.environ, "FORCE_COLOR": "1", "TERM": "xterm"},
            # A shell starts a background job with SIGINT ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    assert "best so far" in said.read_text()
    kept = (tmp_path / "out.mlir").read_text()
    assert "@bug" in kept and kept.count("llvm.func") < 51


def test_a_mix_of_dialects_and_a_device_go_unless_the_bug_needs_them(tmp_path):
    (
        tmp_path / "mixed.mlir"
    ).write_text("""module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
      llvm.func @stop() -> i8 { llvm.unreachable }
      func.func private @use(i8)
      func.func @main() { %0 = llvm.call @stop() : () -> i8
        func.call @use(%0) : (i8) -> ()
        return } }""")
    for release, needs_the_mix in ((17, False), (22, True)):
        options = ("--pipeline", "inline", "--target", mlir(release).name)
        reduced = scopefuzz("reduce", tmp_path / "mixed.mlir", *options).stdout
        assert "llvm.unreachable" in reduced and "amdgcn" not in reduced
        assert ("func.func" in reduced) == needs_the_mix


def test_a_crash_on_corrupt_output_may_move_from_the_verifier_to_the_printer():
    crash = confirmed(mlir(), case("mem2reg-debug-var-stored-reload"), parse("mem2reg"))

    def in_frame(name):
        return replace(crash.violation, symptom=Symptom("crash", (f"mlir::{name}",)))

    assert crash.sought.is_shown_by(in_frame("AsmPrinter::Impl::printType"))
    assert not crash.sought.is_shown_by(in_frame("Operation::fold"))


def test_a_program_that_ends_is_not_reduced_to_one_that_does_not(tmp_path):
    loop = ir("""func.func @main(%n: i8) -> i8 {
        %one = arith.constant 1 : i8
        cf.br ^loop(%n : i8)
      ^loop(%i: i8):
        %next = arith.addi %i, %one : i8
        %done = arith.cmpi eq, %next, %one : i8
        cf.cond_br %done, ^end, ^loop(%next : i8)
      ^end:
        %r = arith.muli %i, %i : i8
        return %r : i8 }""")
    has_a_back_edge = r"""awk '/^ *\^bb/ {sub(/[(:].*/, "", $1); seen[$1] = 1; next}
        /"cf\./ {for (b in seen) if (index($0, b "]") || index($0, b ",")) found = 1}
        END {exit !found}'"""
    crash = f'printf %s "$input" | {has_a_back_edge} && kill -SEGV $$'
    tool = wrapped_opt(tmp_path, f'case "$*" in *cse*) {crash};; esac')
    small = reduce(confirmed(open_target(str(tool)), loop, parse("cse")), seconds=120).module
    assert small.op_count() < loop.op_count()
    endings = {Interpreter(small).run(call, 10**5).ending for call in Subject(small).calls}
    assert Ending.ENDLESS not in endings


@pytest.mark.parametrize("construct", ["omp.task", "omp.wsloop"])
def test_a_bug_that_all_constructs_share_is_shown_on_a_parallel_region(construct):
    use = "llvm.call @use(%own) : (!llvm.ptr) -> ()"
    loop = f"omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {{ {use}\nomp.yield }}"
    module = ir(f"""module attributes {{llvm.target_triple = "amdgcn-amd-amdhsa",
        llvm.data_layout = "e-A5", dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>}} {{
      omp.private {{type = private}} @p : i32
      llvm.func @use(!llvm.ptr)
      llvm.func @main(%x: !llvm.ptr, %n: i32) {{
        {construct} private(@p %x -> %own : !llvm.ptr) {{
          {loop if construct == "omp.wsloop" else use + " omp.terminator"} }}
        llvm.return }} }}""")
    faulty = open_target("reference+private-without-cast")
    small = reduce(confirmed(faulty, module, parse("translate")), seconds=120).module
    assert [op.name for op in small.op.walk() if op.opdef.has_clauses] == ["omp.parallel"]


def test_a_failure_that_only_a_long_run_shows_is_confirmed():
    module = ir("""
    func.func @main() -> i32 {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %many = arith.constant 150000 : i32
      %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      llvm.store %zero, %slot : i32, !llvm.ptr
      scf.for %n = %zero to %many step %one : i32 {
        %seen = llvm.load %slot : !llvm.ptr -> i32
        %next = arith.addi %seen, %one : i32
        llvm.store %next, %slot : i32, !llvm.ptr
      }
      %sum = llvm.load %slot : !llvm.ptr -> i32
      return %sum : i32
    }""")
    target = open_target("reference+loop-forgets-stores")
    effort = interim_effort(Kind.WRONG_CODE, flaky=False)
    found = confirm(target, module, parse("mem2reg"), Sought().in_one_run, effort)
    assert found.execution.is_of_kernel
    interpreted = replace(effort, kernel_steps=math.inf)
    found = confirm(target, module, parse("mem2reg"), Sought().in_one_run, interpreted)
    assert found.execution.expected.steps > FIRST_FUEL
