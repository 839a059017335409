"""A campaign gives one finding for each cause."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from support import CASES, ROOT, mlir, run, scopefuzz, summary_in

pytestmark = pytest.mark.slow


def test_misplaced_allocas_of_one_cause_are_one_finding_with_variants(tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("task-body-alloca", "teams-body-alloca", "distribute-bounds"):
        shutil.copy(ROOT / f"corpus/translate/{name}-outside-entry-block.mlir", tmp_path / "in")
    run(tmp_path, "--target", mlir().name, "--inputs", tmp_path / "in", "--pipeline", "translate")
    found = {
        "distribute" in f["cause"]: len(f["variants"]) for f in summary_in(tmp_path)["findings"]
    }
    assert found == {False: 1, True: 0}


def test_faults_planted_at_once_in_one_pass_give_one_finding_each(tmp_path):
    target = "reference+byval-in-function-entry+byval-not-copied"
    scopefuzz(
        "gen",
        "--target",
        "reference",
        "--profile",
        "calls",
        "--count",
        40,
        "--out",
        tmp_path / "in",
    )
    scopefuzz(
        "gen",
        "--target",
        "reference",
        "--profile",
        "parallel",
        "--count",
        80,
        "--out",
        tmp_path / "in",
    )
    run(
        tmp_path,
        "--target",
        target,
        "--inputs",
        tmp_path / "in",
        "--pipeline",
        "inline",
        "--jobs",
        1,
    )
    found = summary_in(tmp_path)["findings"]
    assert sorted(f["cause"].partition(",")[0] for f in found) == [
        "a wrong value",
        "threads share an alloca",
    ]
    assert all(f["hits"] > 1 for f in found)


def test_every_pipeline_gets_a_turn_first_and_the_report_names_those_that_got_none(tmp_path):
    options = ("--target", "reference", "--baseline", "reference+193708", "--seed", 1, "--jobs", 1)
    done = run(tmp_path / "short", *options, "--programs", 1)
    idle = summary_in(tmp_path / "short")["pipelines_not_run"]
    assert "translate" in idle and "mem2reg" not in idle
    assert "never ran" in done.stdout and "Baseline: reference+193708" in done.stdout
    for name in ("report.html", "summary.md"):
        text = (tmp_path / "short" / name).read_text()
        assert "never ran: translate" in text and "baseline reference+193708" in text
    run(tmp_path / "longer", *options, "--programs", 24)
    assert summary_in(tmp_path / "longer")["pipelines_not_run"] == []


def test_the_wheel_knows_the_corpus(tmp_path):
    mlir()
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert (tmp_path / "site/scopefuzz/corpus/mem2reg").is_dir()
    loop = ("--inputs", CASES / "mem2reg-default-value-in-loop.mlir", "--pipeline", "mem2reg")
    installed = {"cwd": tmp_path, "PYTHONPATH": str(tmp_path / "site")}
    told = scopefuzz("run", *loop, "--out", "a", **installed)
    assert (told.returncode, "this is llvm-project 193708, fixed on main" in told.stdout) == (
        0,
        True,
    )
    assert scopefuzz("run", *loop, "--out", "b", "--no-corpus", **installed).returncode == 1


@pytest.mark.parametrize(
    ("name", "step", "upstream"),
    [
        ("licm-rem-from-empty-loop", "loop-invariant-code-motion", "188263"),
        ("sccp-stale-fold-through-value", "sccp", "137509"),
        ("canon-index-cast-narrow-roundtrip", "inline", "90296"),
    ],
)
def test_another_program_with_a_bug_of_the_corpus_is_known(tmp_path, name, step, upstream):
    options = ("--target", mlir().name, "--inputs", CASES / f"{name}.mlir", "--pipeline", step)
    assert scopefuzz("run", *options, "--out", "o", cwd=tmp_path).returncode == 0
    assert [f["link"].rpartition("/")[2] for f in summary_in(tmp_path / "o")["findings"]] == [
        upstream
    ]


@pytest.mark.slow
def test_a_bug_of_the_corpus_is_known_whatever_symptom_its_record_has(tmp_path):
    (tmp_path / "task.mlir").write_text("""llvm.func @main(%p: !llvm.ptr, %v: vector<2xi64>) {
      omp.task { llvm.store %v, %p : vector<2xi64>, !llvm.ptr
                 omp.terminator }
      llvm.return }""")
    options = ("--target", mlir().name, "--inputs", "task.mlir", "--pipeline", "translate")
    assert scopefuzz("run", *options, "--out", "o", cwd=tmp_path).returncode == 0
    (finding,) = summary_in(tmp_path / "o")["findings"]
    assert finding["known_as"].endswith("task-with-vector-is-misaligned.mlir")
