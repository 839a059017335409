"""LLVM's main, through a library, and tools that are not built on mlir-opt."""

import pytest

from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import Profile, features_of
from scopefuzz.sources.pipelines import Candidates
from scopefuzz.targets import open_target
from scopefuzz.triage.filing import lit
from support import (
    CAREFUL,
    CASES,
    ROOT,
    generated,
    llvm_main,
    mlir,
    program_on_path,
    run,
    scopefuzz,
    script,
    summary_in,
)


def test_main_is_fetched_only_when_asked(no_mlir):
    done = scopefuzz("check", CASES / "sroa-gep-past-end.mlir", "--target", "mlir-main", **no_mlir)
    assert done.returncode == 2 and "toolchain install main" in done.stderr


@pytest.mark.slow
def test_main_has_the_passes_and_the_profiles_of_22():
    ours, theirs = (set(Candidates.of(target, {}).lost_passes) for target in (llvm_main(), mlir()))
    assert {name for name in ours - theirs if not name.startswith("test-")} <= {"flang"}
    assert llvm_main().lowering == mlir().lowering
    # Main has another way to map a descriptor's data.
    lost = mlir().features - llvm_main().features - set(features_of(Profile.FORTRAN))
    assert lost == {"omp-descriptors"}
    assert "omp-attach-maps" in llvm_main().features - mlir().features
    modules = [m for profile in Profile for m in generated(llvm_main(), profile, 25)]
    assert llvm_main().verified(modules) == modules


@pytest.mark.slow
def test_what_main_translates_is_run():
    modules = generated(llvm_main(), "openmp", 60)
    reports = Checker(llvm_main()).check([Subject(m, [0]) for m in modules], parse("translate"))
    agreeing = [r.subject.module for r in reports if r.compared and not r.inconclusive]
    names = {op.name for module in agreeing for op in module.op.walk()}
    assert len(agreeing) > 30 and {"omp.taskloop.context", "omp.task", "omp.target"} <= names


@pytest.mark.slow
def test_bisect_and_the_report_say_that_193708_is_fixed_on_main(tmp_path):
    llvm_main()
    file = CASES / "mem2reg-default-value-in-loop.mlir"
    rows = [
        row.split()
        for row in scopefuzz("bisect", file, "--pipeline", "mem2reg").stdout.splitlines()
    ]
    assert {row[0]: row[2] for row in rows}.items() >= {
        (mlir().name, "fails"),
        ("mlir-main", "passes"),
    }
    run(tmp_path, "--inputs", file, "--pipeline", "mem2reg", "--target", mlir().name)
    assert [finding["on_main"] for finding in summary_in(tmp_path)["findings"]] == ["passes"]
    assert "on main it passes" in (tmp_path / "report.html").read_text()


def test_a_library_works_by_its_path_and_another_file_is_refused(tmp_path):
    (tmp_path / "my lib.so").symlink_to(llvm_main().toolchain.opt.parents[1] / "lib" / "libMLIR.so")
    (tmp_path / "empty.so").write_text("")
    options = ("check", CASES / "sroa-gep-past-end.mlir", "--pipeline", "cse", "--target")
    assert scopefuzz(*options, tmp_path / "my lib.so", XDG_CACHE_HOME=str(tmp_path)).returncode == 0
    refused = scopefuzz(*options, tmp_path / "empty.so", XDG_CACHE_HOME=str(tmp_path))
    assert refused.returncode == 2 and "file too short" in refused.stderr


def test_a_translator_may_stand_anywhere(tmp_path):
    tool = script(tmp_path / "my-opt", f'#!/bin/sh\nexec {mlir().toolchain.opt} "$@"\n')
    options = (
        "check",
        CASES / "omp-teams-reduction-deadlock.mlir",
        "--pipeline",
        "cse,translate",
        "--target",
        tool,
    )
    assert "needs --translator" in scopefuzz(*options).stderr
    assert "is not a program" in scopefuzz(*options, "--translator", tmp_path / "none").stderr
    assert open_target(str(tool), translator=mlir().toolchain.tool("mlir-translate")).offers(
        Step.of("translate")
    )


@pytest.mark.slow
def test_a_campaign_on_xdsl(tmp_path):
    options = ("--target", program_on_path("xdsl-opt"), "--pipeline", "cse", "--no-reduce")
    text = "func.func @f(%a: i32) -> i32 { %0 = arith.muli %a, %a : i32\n%1 = arith.muli %a, %a : i32\n%r = arith.addi %0, %1 : i32\nreturn %r : i32 }"
    (tmp_path / "two.mlir").write_text(f"{text}\n// -----\n{text.replace('muli', 'subi')}\n")
    assert run(tmp_path / "out", *options, "--inputs", tmp_path / "two.mlir").returncode == 0
    summary = summary_in(tmp_path / "out")
    assert (summary["passes"]["cse"]["changed"], summary["inconclusive"]) == (2, 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stack", "byval"])
def test_on_main_the_inputs_own_allocas_are_left_to_the_front_end_to_share(name):
    text = (ROOT / f"tests/main/{name}-seen-by-workers.mlir").read_text()
    subject = Subject(llvm_main().read(text, "the test"), [0])
    (report,) = Checker(llvm_main()).check([subject], parse("translate"))
    assert report.compared
    assert not [v for f in report.failures for v in f.violations if "private memory" in v.message]


@pytest.mark.slow
def test_a_library_runs_programs_for_lit():
    test = (ROOT / "corpus/sccp/fold-to-a-value-goes-stale.mlir").read_text()
    assert lit.run(llvm_main(), [test, test.replace("CHECK: 1", "CHECK: 9")]) == [True, False]


def test_an_access_out_of_bounds_in_the_input_is_not_blamed_on_its_lowering():
    text = """func.func @f(%count: index, %tag: memref<1xi32>) {
      affine.dma_wait %tag[17], %count : memref<1xi32>
      return }"""
    subject = Subject(llvm_main().read(text, "the test"), [0])
    (report,) = Checker(llvm_main(), CAREFUL).check([subject], parse("lower-affine"))
    assert report.failures == []


@pytest.mark.parametrize("name", ["value-reduced-by-reference", "thread-local-argument"])
def test_what_llvm_rejects_in_an_ill_formed_input_is_not_blamed_on_translation(name):
    text = (ROOT / f"tests/main/{name}.mlir").read_text()
    subject = Subject(llvm_main().read(text, "the test"), [0])
    (report,) = Checker(llvm_main()).check([subject], parse("translate"))
    assert report.failures == [] and "no front end" in report.inconclusive[0].reason
