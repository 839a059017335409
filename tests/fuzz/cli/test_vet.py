"""`vet`, and campaigns on a user's pass, with the plugin of tests/faults."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from benchmarks.faults import FAULTS, build_plugin
from support import ROOT, missing, mlir, program_on_path, run, scopefuzz, summary_in

slow = pytest.mark.slow


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """The flag that loads the plugin."""
    mlir()
    program_on_path("g++")
    if not (mlir().toolchain.opt.parents[1] / "include/llvm/ADT").exists():
        missing("the headers of LLVM 22")
    return f"--load-pass-plugin={build_plugin(tmp_path_factory.mktemp('plugin'))}"


def with_slip(load, slip):
    return ("--target", "mlir-22", f"--tool-arg={load}", f"--tool-arg=--slip={slip}", "--jobs", 1)


def vet(folder, *options, cwd=None):
    done = scopefuzz("vet", "--out", folder, "--seed", 1, *options, cwd=cwd)
    comment = folder / "comment.md"
    return done, comment.read_text() if comment.exists() else ""


def test_a_patch_that_breaks_a_program_fails_and_its_fix_passes(tmp_path):
    options = ("--pipeline", "mem2reg", "--profile", "memory", "--programs", 60, "--jobs", 1)
    done, comment = vet(
        tmp_path, "--target", "reference+193708", "--baseline", "reference", *options
    )
    assert done.returncode == 1 and "that the baseline gets right" in comment, done
    assert "```mlir" in comment and "invalid-ir in mem2reg" in comment
    done, comment = vet(
        tmp_path, "--target", "reference", "--baseline", "reference+193708", *options
    )
    assert done.returncode == 0 and re.search(r"No bug found\n\n.* for [1-9]", comment), done


def test_one_build_given_twice_tests_nothing_and_no_baseline_is_an_error(tmp_path):
    done, comment = vet(tmp_path, "--target", "reference", "--baseline", "reference")
    assert done.returncode == 3 and "Nothing was tested" in comment
    done, _ = vet(tmp_path, "--target", "reference")
    assert done.returncode == 2 and "--baseline" in done.stderr


def vet_of_22(folder, step, body):
    """Vet release 22 against 21, on one test with this body."""
    function = f"func.func @main(%x: i64) {{\n{body}\nreturn\n}}"
    (folder / "test.mlir").write_text(f"// RUN: mlir-opt %s -{step}\n{function}")
    builds = ("--target", mlir().name, "--baseline", mlir(21).name)
    return vet(folder / "out", *builds, "--suite", folder / "test.mlir", "--programs", 1)


@slow
def test_a_failure_is_reduced_to_what_the_baseline_can_judge(tmp_path):
    """Release 21 spells lifetime markers in another way, and so cannot parse the whole test."""
    body = """%slot = llvm.alloca %x x i32 : (i64) -> !llvm.ptr
    llvm.intr.lifetime.start %slot : !llvm.ptr
    %all = arith.constant dense<1> : tensor<2xi32>
    %r = scf.forall (%i) in (2) shared_outs(%out = %all) -> tensor<2xi32> {
      %one = arith.constant dense<0> : tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
      }
    }"""
    done, comment = vet_of_22(tmp_path, "sccp", body)
    assert done.returncode == 1 and "This patch breaks a program" in comment, done
    assert "lifetime" not in comment and "older bug" not in comment


@slow
def test_a_bug_that_the_baseline_has_on_other_programs_is_not_called_the_patchs(tmp_path):
    body = """%float = arith.uitofp %x : i64 to f32
    %zero = arith.constant 0.0 : f32
    %never = arith.cmpf false, %float, %zero : f32
    %true = arith.constant true
    %always = arith.xori %never, %true : i1"""
    done, comment = vet_of_22(tmp_path, "canonicalize", body)
    assert done.returncode == 1 and "This patch exposes an older bug" in comment, done


@slow
@pytest.mark.parametrize("slip", ["forward 1", "hoist 3", "pointers 2"])
def test_a_campaign_finds_a_slip_that_the_lit_test_lacks_and_reports_only_it(tmp_path, load, slip):
    name, number = f"my-{slip}".split()
    options = (*with_slip(load, number), "--suite", FAULTS / f"test/{name}.mlir", "--seed", 1)
    assert run(tmp_path / "bred", *options, "--programs", 700, "--no-reduce").returncode == 1
    assert {finding["pass"] for finding in summary_in(tmp_path / "bred")["findings"]} == {name}


@slow
def test_sound_passes_are_left_in_peace(tmp_path, load):
    options = ("--suite", FAULTS / "test", "--programs", 1200, "--seed", 1)
    done = run(tmp_path, *with_slip(load, 0), *options)
    assert done.returncode == 0 and summary_in(tmp_path)["useful_checks"] > 200, done


@slow
def test_a_pass_with_no_description_and_no_test_teaches_the_generator(tmp_path, load):
    options = ("--pipeline", "my-forward", "--programs", 600, "--seed", 2, "--no-reduce")
    assert run(tmp_path, *with_slip(load, 1), *options).returncode == 1
    summary = summary_in(tmp_path)
    assert summary["native_runs"]["wanted"] == 0
    assert "mutations" in summary["findings"][0]["origin"]


@slow
def test_a_patch_that_changes_no_output_is_status_3(tmp_path, load):
    options = (
        "--suite",
        FAULTS / "test/my-forward.mlir",
        "--programs",
        200,
        f"--baseline-arg={load}",
    )
    done, comment = vet(tmp_path / "vet", *with_slip(load, 99), *options)
    assert done.returncode == 3 and "for 0 of" in comment, done
    # Without flags of its own, the baseline is the same build.
    same = (*with_slip(load, 1), "--baseline", "mlir-22", *options[:2], "--seed", 1, "--no-reduce")
    assert run(tmp_path / "run", *same, "--programs", 100).returncode == 3
    assert run(tmp_path / "run", *same, options[-1], "--programs", 700).returncode == 1


@slow
def test_a_diff_on_standard_input_chooses_the_tests_and_a_new_pass_is_vetted(tmp_path, load):
    shutil.copytree(FAULTS / "test", tmp_path / "test")
    (tmp_path / "Select.cpp").write_text('getArgument() const final { return "my-select"; }')
    words = [sys.executable, "-m", "scopefuzz", "vet", *map(str, with_slip(load, 4))]
    words += ["--baseline-arg=", "--diff", "-", "--programs", "150", "--seed", "1"]
    diff = "--- /dev/null\r\n+++ b/Select.cpp\r\n@@ -0,0 +1 @@\r\n+new\r\n"
    done = subprocess.run(words, input=diff, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "The baseline has no pass my-select" in done.stdout, done
    assert summary_in(tmp_path / "reports/vet")["planned_passes"] == ["my-select"]


@slow
def test_the_page_on_your_pass(tmp_path, load):
    shutil.copytree(FAULTS / "test", tmp_path / "test")
    (tmp_path / "build").mkdir()
    for name in ("MyPasses", "Old"):
        shutil.copy(load.partition("=")[2], tmp_path / f"build/{name}.so")
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/your-pass.md").read_text())
    search, show, file, replay, vetting = map(shlex.split, "".join(blocks).splitlines())
    length = ("--time", "1h", "--programs", 600, "--seed", 1, "--jobs", 1)
    assert scopefuzz(*search[1:], "--tool-arg=--slip=3", *length, cwd=tmp_path).returncode == 1
    id = summary_in(tmp_path / "reports/run")["findings"][0]["id"]
    shown, filed = (scopefuzz(w[1], id, *w[3:], cwd=tmp_path) for w in (show, file))
    assert "my-forward" in shown.stdout and filed.returncode == 0, filed
    assert (tmp_path / "corpus/my-forward/store-is-read-in-a-region.mlir").exists()
    assert "fixed" in scopefuzz(*replay[1:], cwd=tmp_path).stdout
    done = scopefuzz(*vetting[1:], "--baseline-arg=--slip=3", *length, cwd=tmp_path)
    assert done.returncode == 0 and "No bug found" in done.stdout, done
