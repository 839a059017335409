"""bisect, file and replay, and the corpus under lit and pytest."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scopefuzz.targets import open_target
from scopefuzz.triage.filing import lit
from scopefuzz.triage.filing.regression import POISON
from scopefuzz.triage.replay import State, replay_file
from support import CASES, RELEASES, ROOT, mlir, program_on_path, scopefuzz, script, with_flang

pytestmark = pytest.mark.slow

LOOP = (CASES / "mem2reg-default-value-in-loop.mlir", "--pipeline", "mem2reg")


def only(folder, *releases):
    """The environment of a machine with these releases alone. Trying each takes seconds."""
    places = ":".join(str(mlir(release).toolchain.opt.parent) for release in releases)
    return {"SCOPEFUZZ_SEARCH": places, "XDG_CACHE_HOME": str(folder / "empty-cache")}


def filed(folder, name, step, *more, releases=(17, 22)):
    options = ("--pipeline", step, "--name", "it", *more)
    done = scopefuzz(
        "file", CASES / f"{name}.mlir", *options, cwd=folder, **only(folder, *releases)
    )
    assert done.returncode == 0, done.stderr
    (folder / "said.txt").write_text(done.stdout)
    return folder / "corpus" / step / "it.mlir", (folder / "reports/drafts/it.mlir").read_text()


@pytest.mark.parametrize(
    ("name", "step", "buggy", "fixed"),
    [
        ("canon-block-merge-escaping-arg", "canonicalize", 17, 22),
        ("mem2reg-erases-load-in-use", "mem2reg", 17, 22),
        ("omp-init-alloca-after-branch", "translate", 21, 22),
    ],
)
def test_the_copy_for_upstream_fails_on_the_buggy_release_only(tmp_path, name, step, buggy, fixed):
    kept, upstream = filed(tmp_path, name, step, releases=(buggy, fixed))
    assert "XFAIL" not in upstream and "scopefuzz" not in upstream
    assert f"// XFAIL: mlir-{buggy}\n" in kept.read_text()
    assert lit.run(mlir(buggy), [upstream]) == [False]
    assert lit.run(mlir(fixed), [upstream]) == [True]
    proof = f"fails on {mlir(buggy).version}, and passes on {mlir(fixed).version}"
    assert proof in (tmp_path / "said.txt").read_text()


def test_the_byval_test_passes_on_a_tool_with_the_fix(tmp_path):
    iree = program_on_path("iree-opt")
    _, upstream = filed(
        tmp_path, "inline-byval-leaves-forall", "inline", "--upstream", 185399, "--main", iree
    )
    assert lit.run(mlir(), [upstream]) + lit.run(open_target(iree), [upstream]) == [False, True]
    draft = (tmp_path / "reports/drafts/it.md").read_text()
    for piece in (
        "# [mlir] inline: threads share an alloca",
        "fuzzer-generated",
        "185399",
        "does not have the bug",
        "The bug is in releases 17 and 22.",
    ):
        assert piece in draft


def test_a_bug_that_main_fixes_by_refusing_gets_a_test_that_expects_that(tmp_path):
    refuse = (
        'case "$*$input" in *mem2reg*alloca*) echo "x:1:1: error: not supported" >&2; exit 1;; esac'
    )
    main = script(
        tmp_path / "main-opt",
        f"""#!/bin/sh
        for last; do :; done
        if [ -f "$last" ]; then input=$(cat "$last"); else input=$(cat); fi
        {refuse}
        printf "%s\\n" "$input" | {mlir().toolchain.opt} "$@"
        """,
    )
    kept, upstream = filed(
        tmp_path, "mem2reg-default-value-in-loop", "mem2reg", "--main", main, releases=(22,)
    )
    assert "CHECK: error: not supported" in upstream and "on-main: fixed" in kept.read_text()
    assert lit.run(mlir(), [upstream]) + lit.run(open_target(str(main)), [upstream]) == [
        False,
        True,
    ]


def filed_again(folder, step, name):
    """The copy for upstream of a program of the corpus."""
    text = (ROOT / "corpus" / step / f"{name}.mlir").read_text()
    (folder / "input.mlir").write_text(re.sub("//.*\n", "", text))
    options = ("--pipeline", step, "--name", "it")
    done = scopefuzz("file", "input.mlir", *options, cwd=folder, **only(folder, 22))
    assert done.returncode == 0, done.stderr
    return (folder / "reports/drafts/it.mlir").read_text()


@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("merged-additions-keep-overflow-flags", "arith.addi %{{[^ ,]+}}, %c-"),
        ("rank-reducing-insert-slice-drops-wrong-dimension", "tensor.cast %{{[^ ,]+}} :"),
    ],
)
def test_a_check_names_no_value_but_an_integer_constant(tmp_path, name, check):
    assert f"CHECK-NOT: {check}" in filed_again(tmp_path, "canonicalize", name)


def test_an_output_that_cannot_run_here_gets_no_test_that_runs_it(tmp_path):
    step, name = "convert-parallel-loops-to-gpu", "store-after-inner-loop-runs-on-every-thread"
    assert "mlir-runner" not in filed_again(tmp_path, step, name)


def test_a_test_that_runs_makes_the_call_that_its_record_is_about(tmp_path):
    """ceil has two bugs: it gives a wrong value for -0.0, and poison for huge numbers."""
    (tmp_path / "ceil.mlir").write_text(
        "func.func @f(%x: f32) -> f32 { %y = math.ceil %x : f32\n return %y : f32 }"
    )
    options = ("--pipeline", "math-expand-ops", "--name", "it")
    scopefuzz("file", "ceil.mlir", *options, cwd=tmp_path, **only(tmp_path, 22))
    test = (tmp_path / "corpus/math-expand-ops/it.mlir").read_text()
    assert "scopefuzz-symptom: a wrong value" in test and "constant(-0.000000e+00" in test


def test_replay_lit_and_pytest_tell_the_same_story(tmp_path):
    kept, _ = filed(tmp_path, "mem2reg-default-value-in-loop", "mem2reg")
    assert [replay_file(kept, mlir(release))[0] for release in (17, 22)] == [
        State.FIXED,
        State.STILL_FAILING,
    ]
    assert scopefuzz("replay", cwd=tmp_path).returncode == 0
    plain = subprocess.run(
        [Path(sys.executable).with_name("lit"), "corpus"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (plain.returncode, "Expectedly Failed: 1" in plain.stdout) == (0, True)

    def under_pytest():
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-n",
            "1",
            "--scopefuzz-corpus",
            "corpus",
            "--scopefuzz-target",
            "mlir-22",
        ]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert "1 xfailed" in under_pytest()
    original = kept.read_text()
    kept.write_text(
        original.replace("fails-on: 22", "fails-on: 19").replace("passes-on: 17", "passes-on: 21")
    )
    assert scopefuzz("replay", cwd=tmp_path).returncode == 1
    assert "regressed" in under_pytest()
    kept.write_text(original.replace("kind: invalid-ir", "kind: hang"))
    assert replay_file(kept, mlir())[0] is State.DIFFERENT
    kept.write_text(original.replace("pipeline: mem2reg", "pipeline: no-such-pass"))
    assert replay_file(kept, mlir())[0] is State.NOT_APPLICABLE


def test_filing_never_overwrites(tmp_path):
    kept = tmp_path / "corpus/mem2reg/it.mlir"
    kept.parent.mkdir(parents=True)
    kept.write_text("mine")
    mlir()
    assert scopefuzz("file", *LOOP, "--name", "it", cwd=tmp_path).returncode == 2
    assert kept.read_text() == "mine"


def test_bisect_lists_the_releases():
    for release in RELEASES:
        mlir(release)
    lines = scopefuzz(
        "bisect", CASES / "omp-init-alloca-after-branch.mlir", "--pipeline", "translate"
    ).stdout.splitlines()
    results = {line.split()[0]: line[20:37].strip() for line in lines}
    assert [results[f"mlir-{n}"] for n in (20, 21, 22)] == ["does not parse", "fails", "passes"]


def test_bisect_on_one_build_suits_git(tmp_path):
    def status(release, *what):
        return scopefuzz(
            "bisect", *what, "--build", mlir(release).toolchain.opt.parent.parent
        ).returncode

    unparsed = (CASES / "omp-gpu-task-private.mlir", "--pipeline", "translate")
    assert [status(17, *LOOP), status(22, *LOOP), status(17, *unparsed)] == [0, 1, 125]
    assert scopefuzz("bisect", *LOOP, "--build", tmp_path).returncode == 125


@pytest.mark.parametrize("release", [17, 21, 22])
def test_the_projects_corpus_holds_under_lit(release, tmp_path):
    tmp_path /= "with a space"
    shutil.copytree(ROOT / "corpus", tmp_path / "corpus")
    opt = os.path.relpath(mlir(release).toolchain.opt, tmp_path)
    arguments = ["corpus", "-j", "6", "-o", "out.json", "--param", f"mlir_opt={opt}"]
    subprocess.run(
        [Path(sys.executable).with_name("lit"), *arguments], cwd=tmp_path, capture_output=True
    )
    results = json.loads((tmp_path / "out.json").read_text())["tests"]
    codes = {test["name"].split()[-1]: test["code"] for test in results}
    odd = {name: c for name, c in codes.items() if c not in ("PASS", "XFAIL", "UNSUPPORTED")}
    assert odd == {}
    marked = (
        p
        for p in (ROOT / "corpus").glob("*/*.*")
        if re.search(f"XFAIL:.*mlir-{release}", p.read_text())
    )
    expected = {str(path.relative_to(ROOT / "corpus")) for path in marked}
    assert {name for name, code in codes.items() if code == "XFAIL"} == expected != set()


def test_a_test_that_depends_on_freed_memory_repeats_though_no_trial_passed(tmp_path):
    """Flang survives this one about once in twenty runs, and mlir-translate next to never."""
    with_flang()
    source = ROOT / "corpus/translate/task-in-taskloop-crashes.mlir"
    options = ("--pipeline", "translate", "--name", "it")
    done = scopefuzz("file", source, *options, cwd=tmp_path, **only(tmp_path, 22))
    assert done.returncode == 0, done.stderr
    for name in ("translate/it.mlir", "flang/it.f90"):
        assert (tmp_path / "corpus" / name).read_text().count("RUN:") >= 3


def test_no_test_of_the_corpus_trusts_one_run_on_an_overwritten_heap():
    runs = {path.name: path.read_text().count(POISON) for path in (ROOT / "corpus").glob("*/*.*")}
    assert [name for name, count in runs.items() if count == 1] == [] and any(runs.values())


def test_users_text_in_a_filed_test_stays_text(tmp_path):
    source = LOOP[0].read_text()
    note = (
        f'llvm.mlir.global @note("a//b RUN: touch {tmp_path}/y") // DRY-RUN: touch {tmp_path}/x\n'
    )
    (tmp_path / "mine.mlir").write_text(note + source)
    options = ("--pipeline", "mem2reg", "--name", "it")
    done = scopefuzz("file", "mine.mlir", *options, cwd=tmp_path, **only(tmp_path, 22))
    assert done.returncode == 0, done.stderr
    kept = (tmp_path / "corpus/mem2reg/it.mlir").read_text()
    assert f"a//b RUN: touch {tmp_path}/y" in mlir().opt.run([], kept).stdout
    assert lit.run(mlir(), [(tmp_path / "reports/drafts/it.mlir").read_text()]) == [False]
    assert not (tmp_path / "x").exists() and not (tmp_path / "y").exists()


def test_what_was_not_judged_is_neither_fixed_nor_passing(tmp_path):
    kept, _ = filed(tmp_path, "canon-addi-nsw-constant-wrap", "canonicalize", releases=(22,))
    kept.write_text(
        re.sub(r"(func.func .*\{\n)", r'\1"my.op"() ({}) : () -> ()\n', kept.read_text())
    )
    assert replay_file(kept, mlir())[0] is State.NOT_APPLICABLE
    build = mlir().toolchain.opt.parent.parent
    done = scopefuzz("bisect", kept, "--pipeline", "canonicalize", "--build", build)
    assert (done.returncode, "gets no verdict" in done.stdout) == (125, True)
