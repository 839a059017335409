"""A program that passed on the last toolchain and fails on this one proves a regression."""

from xml.etree import ElementTree

import pytest

from support import NIGHTS, llvm_main, mlir, run, scopefuzz, script, summary_in, wrapped_opt

pytestmark = pytest.mark.slow

MEMORY = ("--profile", "memory", "--pipeline", "mem2reg", "--jobs", 1)
WIDE_CAST = """func.func @wide(%wide: index, %a: i64) -> i64 {
  %same = arith.index_cast %wide : index to i64
  %r = arith.maxsi %same, %a : i64
  return %r : i64 }
"""


def statuses(folder):
    return [one["status"] for one in summary_in(folder)["findings"]]


@pytest.fixture
def wrapper(tmp_path):
    """A script that never changes, around one that can make a slip in canonicalize."""
    real = mlir().toolchain.opt

    def build(slip):
        edit = f'case "$*" in *canonicalize*) {real} "$@" | sed "{slip}"; exit;; esac' * bool(slip)
        script(tmp_path / "inner", f'#!/bin/sh\n{edit}\nexec {real} "$@"\n')

    build("")
    return script(tmp_path / "mlir-opt", '#!/bin/sh\nexec "$(dirname "$0")/inner" "$@"\n'), build


def test_the_sample_shows_a_regression_that_the_search_has_no_time_for(tmp_path):
    assert run(tmp_path, "--target", "reference", *MEMORY, "--programs", 80).returncode == 0
    done = run(tmp_path, "--target", "reference+193708", *MEMORY, "--programs", 1, "--seed", 7)
    summary = summary_in(tmp_path)
    assert (done.returncode, set(statuses(tmp_path))) == (1, {"regressed"})
    assert summary["sample"]["failed"] > 0 and summary["sample"]["passed"] > 40
    first = summary["findings"][0]
    assert (first["passed_on"]["name"], first["failed_on"]["name"]) == (
        "reference",
        "reference+193708",
    )
    for name in ("report.html", "summary.md"):
        text = (tmp_path / name).read_text()
        assert "regressed between reference (" in text and "and reference+193708 (" in text
    again = run(tmp_path, "--target", "reference+193708", *MEMORY, "--programs", 1, "--seed", 7)
    assert (again.returncode, set(statuses(tmp_path))) == (0, {"known"})


@pytest.mark.parametrize("first", ["reference", "mlir-22"])
def test_what_another_tool_or_a_later_release_passed_proves_no_regression(tmp_path, first):
    mlir(21), mlir(22)
    for target in (first, "mlir-21"):
        run(tmp_path, "--target", target, *MEMORY, "--programs", 60, "--seed", 1, "--no-reduce")
    assert sum(summary_in(tmp_path)["sample"].values()) == 0
    assert "regressed" not in statuses(tmp_path)


def test_what_a_release_passed_is_run_again_on_main(tmp_path):
    mlir(22), llvm_main()
    for target in ("mlir-22", "mlir-main"):
        run(tmp_path, "--target", target, *MEMORY, "--programs", 20, "--seed", 1, "--no-reduce")
    assert summary_in(tmp_path)["sample"]["passed"] > 0


def test_behind_a_wrapper_a_slip_that_resembles_a_known_bug_regresses_and_is_fixed(
    tmp_path, wrapper, no_mlir
):
    tool, build = wrapper
    (tmp_path / "in").mkdir()
    (tmp_path / "in/two.mlir").write_text((NIGHTS / "two-bugs/two.mlir").read_text())
    (tmp_path / "in/wide.mlir").write_text(WIDE_CAST)
    options = ("--target", tool, "--inputs", tmp_path / "in", "--pipeline", "canonicalize")
    story = []
    for slip in ("", "", "s/index_cast\\\\b/index_castui/; s/maxsi/minsi/", ""):
        build(slip)
        done = run(tmp_path / "o", *options, "--jobs", 1, "--fail-on", "regressed", **no_mlir)
        junit = ElementTree.parse(tmp_path / "o/junit.xml").getroot()
        story.append((done.returncode, junit.get("failures"), *statuses(tmp_path / "o")))
    assert story == [
        (0, "0", "new", "new"),
        (0, "0", "known", "known"),
        (1, "1", "regressed", "known", "known"),
        (0, "0", "known", "known", "fixed"),
    ]


def test_a_crash_with_no_stack_regresses_though_a_known_one_has_its_trigger(tmp_path, no_mlir):
    (tmp_path / "in").mkdir()
    for name in ("old", "new"):
        (tmp_path / f"in/{name}.mlir").write_text(WIDE_CAST.replace("@wide", f"@{name}"))
    options = ("--inputs", tmp_path / "in", "--pipeline", "sccp", "--no-reduce", "--jobs", 1)
    for names in ('*sccp*\\"old*', "*sccp*maxsi*"):
        tool = wrapped_opt(tmp_path, f'case "$*$input" in {names}) kill -SEGV $$;; esac')
        done = run(tmp_path / "o", "--target", tool, *options, **no_mlir)
    first, *_, last = summary_in(tmp_path / "o")["findings"]
    assert (done.returncode, first["status"], last["status"]) == (1, "regressed", "known")
    assert first["origin"]["file"].endswith("new.mlir")


def test_a_rebuild_that_changes_nothing_regresses_nothing(tmp_path, wrapper):
    tool, build = wrapper
    options = ("--target", tool, *MEMORY, "--programs", 60, "--fail-on", "regressed")
    assert run(tmp_path / "o", *options, "--seed", 1, "--no-reduce").returncode == 0
    build("")
    assert run(tmp_path / "o", *options, "--seed", 2, "--no-reduce").returncode == 0
    sample = summary_in(tmp_path / "o")["sample"]
    assert sample["passed"] > 20 and "regressed" not in statuses(tmp_path / "o")
    assert scopefuzz("report", tmp_path / "o").returncode == 0
    assert ElementTree.parse(tmp_path / "o/junit.xml").getroot().get("failures") == "0"
