import shlex
import sqlite3
import subprocess

import pytest

from scopecheck.ir import print_module, read_module
from scopefuzz.targets.target import Rejection
from support import CASES, FAULTY, ir, mlir, run, scopefuzz, summary_in, wrapped_opt

pytestmark = pytest.mark.slow


def test_with_no_mlir_it_runs_the_reference_and_says_how_to_get_one(tmp_path, no_mlir):
    done = run(tmp_path, "--programs", 60, "--seed", 0, **no_mlir)
    summary = summary_in(tmp_path)
    assert (
        done.returncode,
        summary["format"],
        summary["target"],
        summary["programs"],
        summary["findings"],
    ) == (0, 1, "reference", 60, [])
    assert "scopefuzz toolchain install" in done.stderr
    assert summary["checks"] >= 60 and summary["inconclusive"] == 0 and summary["cpu_seconds"] > 0


def test_many_hits_are_one_reduced_finding_that_is_known_the_next_time(tmp_path):
    folder = tmp_path / "a folder"
    assert run(folder, *FAULTY, "--programs", 120).returncode == 1
    (finding,) = summary_in(folder)["findings"]
    assert (finding["oracle"], finding["kind"], finding["pass"], finding["status"]) == (
        "dominance",
        "invalid-ir",
        "mem2reg",
        "new",
    )
    assert finding["hits"] > 5 and finding["ops"] <= 12
    assert (folder / finding["reproducer"]).exists()
    assert scopefuzz(*shlex.split(finding["command"])[1:]).returncode == 1
    made = scopefuzz("gen", "--finding", finding["id"], "--store", folder, "--out", tmp_path / "g")
    again = (tmp_path / "g" / f"{finding['id']}.mlir", "--target", "reference+193708")
    assert made.returncode == 0
    assert "dominance" in scopefuzz("check", *again, "--pipeline", "mem2reg").stdout

    assert run(folder, *FAULTY, "--programs", 120).returncode == 0
    assert [(f["id"], f["status"]) for f in summary_in(folder)["findings"]] == [
        (finding["id"], "known")
    ]
    assert "dominate" in scopefuzz("reduce", finding["id"], "--out", tmp_path).stderr


@pytest.mark.parametrize(("baseline", "status"), [("reference", 1), ("reference+193708", 3)])
def test_only_what_the_baseline_lacks_is_new(tmp_path, baseline, status):
    mlir()
    assert run(tmp_path, *FAULTY, "--programs", 40, "--baseline", baseline).returncode == status
    assert bool(summary_in(tmp_path)["differing_from_baseline"]) == (status == 1)


def test_a_users_files_and_a_command_that_needs_only_upstream_tools(tmp_path):
    mlir()
    (tmp_path / "in").mkdir()
    parts = [
        (CASES / f"{name}.mlir").read_text()
        for name in ("sroa-gep-past-end", "mem2reg-default-value-in-loop")
    ]
    (tmp_path / "in" / "two in one.mlir").write_text("// -----\n".join(parts))
    done = run(
        tmp_path, "--target", "mlir-22", "--inputs", tmp_path / "in", "--pipeline", "mem2reg"
    )
    (finding,) = summary_in(tmp_path)["findings"]
    assert (done.returncode, summary_in(tmp_path)["programs"]) == (1, 2)
    assert (
        "does not dominate"
        in subprocess.run(finding["command"], shell=True, capture_output=True, text=True).stderr
    )


def test_a_target_that_rejects_its_programs_is_an_error(tmp_path):
    tool = wrapped_opt(
        tmp_path,
        'case "$input" in *\'"main"\'*) echo "<stdin>:3:1: error: no" >&2; exit 1;; esac',
    )
    done = run(
        tmp_path, "--target", tool, "--profile", "cfg", "--pipeline", "cse", "--programs", 10
    )
    assert (done.returncode, "rejected 10 of 10 programs" in done.stderr) == (2, True)
    assert (tmp_path / "rejected.mlir").read_text().startswith('"builtin.module"')
    assert summary_in(tmp_path)["rejected_by_feature"]


def test_a_target_that_refuses_everything_is_an_error(tmp_path):
    tool = wrapped_opt(
        tmp_path,
        'case "$*" in *cse*) case "$input" in *main*) echo "error: not yet implemented" >&2; exit 1;; esac;; esac',
    )
    done = run(tmp_path, "--target", tool, "--profile", "cfg", "--pipeline", "cse", "--programs", 4)
    assert (done.returncode, "no check reached a verdict" in done.stderr) == (2, True)


def test_a_tool_that_changes_during_the_run_is_an_error(tmp_path):
    tool = wrapped_opt(
        tmp_path, 'case "$*" in *cse*) case "$input" in *main*) touch "$0";; esac;; esac'
    )
    done = run(
        tmp_path, "--target", tool, "--profile", "cfg", "--pipeline", "cse", "--programs", 10
    )
    assert (done.returncode, "replaced" in done.stderr) == (2, True)


def test_a_profile_that_the_target_cannot_take_is_an_error(tmp_path):
    mlir(17)
    done = run(tmp_path, "--target", "mlir-17", "--profile", "openmp")
    assert (done.returncode, "cannot take the profile 'openmp'" in done.stderr) == (2, True)


def test_a_store_from_a_newer_release_is_left_alone(tmp_path):
    sqlite3.connect(tmp_path / "store.sqlite").execute(
        "PRAGMA user_version = 99"
    ).connection.close()
    done = run(tmp_path, *FAULTY, "--programs", 1)
    assert (done.returncode, "needs a newer scopefuzz" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("first_lines", "complaint"),
    [
        (
            'case "$*" in *pass-pipeline*op-stats*) exit 1;; *pass-pipeline*) set -- --mlir-print-op-generic --split-input-file;; esac',
            "does nothing",
        ),
        (
            'case "$*" in *mem2reg*) case "$input" in *func*) kill -SEGV $$;; esac;; esac',
            "fails mem2reg on the simplest program (crash",
        ),
    ],
)
def test_a_target_that_does_nothing_useful_is_an_error(tmp_path, first_lines, complaint):
    done = run(tmp_path, "--target", wrapped_opt(tmp_path, first_lines), "--profile", "cfg")
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr


def test_the_baseline_judges_a_program_whose_custom_syntax_mlir_cannot_parse(tmp_path):
    module = ir((CASES / "mem2reg-default-value-in-loop.mlir").read_text())
    switch = """"func.func"() <{function_type = (i64) -> (), sym_name = "switch"}> ({
    ^entry(%x: i64):
      "cf.switch"(%x)[^end, ^end] <{case_operand_segments = array<i32: 0>,
        case_values = dense<-9223372036854775808> : vector<1xi64>,
        operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> ()
    ^end:
      "func.return"() : () -> () }) : () -> ()"""
    text = print_module(module).replace("({", "({\n" + switch, 1)
    with pytest.raises(Rejection):
        mlir().read(mlir().write(read_module(text)), "custom")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "both.mlir").write_text(text)
    options = ("--inputs", tmp_path / "in", "--pipeline", "mem2reg", "--baseline", "reference")
    assert run(tmp_path, "--target", mlir().name, *options).returncode == 1


def test_a_pipeline_that_never_changes_a_program_is_an_error(tmp_path):
    mlir()
    done = run(tmp_path, "--profile", "cfg", "--pipeline", "strip-debuginfo", "--programs", 200)
    assert (done.returncode, "no pass changed any" in done.stderr) == (2, True)
    assert 'errors="1"' in (tmp_path / "junit.xml").read_text()
