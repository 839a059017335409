"""Failing Fortran in reduction, in filing and in a campaign."""

import shutil

import pytest

from scopefuzz.triage.filing import lit
from support import ROOT, flang_that, mlir, run, scopefuzz, summary_in, with_flang

pytestmark = pytest.mark.slow
FOLDER = ROOT / "tests" / "fortran"


def test_a_crash_is_reduced_as_fortran_that_gfortran_still_takes(tmp_path):
    with_flang()
    padded = (FOLDER / "frontend-crash.f90").read_text().replace(":: n", ":: n, k ! unused")
    (tmp_path / "a.f90").write_text(padded)
    done = scopefuzz("reduce", tmp_path / "a.f90")
    assert done.stdout.splitlines()[2:4] == ["  logical :: ok", "  integer :: n"], done
    (tmp_path / "bad.f90").write_text("i = 'a'\nend\n")
    assert "bad.f90:1:1: Flang rejects it" in scopefuzz("reduce", tmp_path / "bad.f90").stderr
    assert "print" not in done.stdout and "From 12 lines to " in done.stderr


def test_a_filed_program_has_a_test_a_draft_and_is_known_from_then_on(tmp_path):
    with_flang()
    source = FOLDER / "inner-index-after-do.f90"
    assert scopefuzz("file", source, "--name", "index", cwd=tmp_path).returncode == 0
    draft = (tmp_path / "reports/drafts/index.md").read_text()
    runs = " input.f90 && OMP_NUM_THREADS=1 ./a.out\n```\n\n```\n"
    assert f"-O0{runs}-50 -50\n" in draft and f"gfortran -fopenmp{runs}5 -50\n" in draft
    test = (tmp_path / "reports/drafts/index.f90").read_text()
    mended = test.replace("num_threads(1)", "num_threads(1) private(col)").replace(
        "= col\n", "= 5\n"
    )
    assert lit.run(mlir(), [test, mended], are_fortran=True) == [False, True]
    assert "known: " in scopefuzz("check", source, cwd=tmp_path).stdout


def test_a_suite_is_taken_as_it_is_and_a_baseline_leaves_only_what_changed(tmp_path):
    suite = tmp_path / "suite"
    for folder in ("lib", "tests"):
        (suite / folder).mkdir(parents=True)
    (suite / "lib/m.f95").write_text("module m\ninteger :: n = 41\nend module\n")
    (suite / "tests/uses.f90").write_text("use m\nprint *, n\nend\n")
    (suite / "tests/invalid.f90").write_text("i = 'a'\nend\n")
    (suite / "tests/helper.c").write_text("int f(void);\n")
    shutil.copy(FOLDER / "frontend-crash.f90", suite / "tests")
    options = ("--inputs", suite, "--target", flang_that(tmp_path, "s/= 41/= 42/"), "--jobs", 1)
    done = run(tmp_path / "out", *options, "--baseline", with_flang().name)
    summary = summary_in(tmp_path / "out")
    (finding,) = summary["findings"]
    assert (done.returncode, summary["hits_also_on_baseline"]) == (1, 1), done
    assert finding["inputs"][0]["origin"]["file"].endswith("uses.f90")
    assert {place.split("/")[-1] for place in summary["unjudged_chunks"]} == {
        "invalid.f90:1",
        "m.f95:1",
    }
    again = scopefuzz(*finding["command"].split()[1:])
    assert finding["reproducer"].endswith(".f90") and "prints '42'" in again.stdout, again
