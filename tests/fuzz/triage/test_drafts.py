"""What `file` writes for each kind of failure: a test that states what is right, and a report."""

import os
import re
import subprocess

import pytest

from scopefuzz.triage.filing import lit
from support import CASES, ROOT, mlir, scopefuzz

pytestmark = pytest.mark.slow

SROA = (ROOT / "corpus/sroa/array-of-odd-width-crashes.mlir").read_text()
LEAK = (ROOT / "corpus/translate/taskloop-leaks-its-context.mlir").read_text()
VECTORS = """func.func @main(%v: vector<2xindex>) -> vector<2xindex> {
  %narrow = arith.index_cast %v : vector<2xindex> to vector<2xi8>
  %wide = arith.index_cast %narrow : vector<2xi8> to vector<2xindex>
  return %wide : vector<2xindex> }"""
LANES = """func.func @main(%v: vector<2xi64>) -> vector<2xi64> {
  %x = vector.extract %v[1] : i64 from vector<2xi64>
  %i = arith.index_cast %x : i64 to index
  %narrow = arith.index_cast %i : index to i8
  %wide = arith.index_cast %narrow : i8 to index
  %y = arith.index_cast %wide : index to i64
  %r = vector.insert %y, %v[0] : i64 into vector<2xi64>
  return %r : vector<2xi64> }"""
ZEROS = """func.func private @observe_i32_i8(i32)
func.func @main(%m: memref<3x3xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 3 { affine.for %j = 0 to 3 { affine.store %zero, %m[%i, %j] : memref<3x3xi32> } }
  affine.for %i = 0 to 3 {
    %v = affine.load %m[%i, %i] : memref<3x3xi32>
    func.call @observe_i32_i8(%v) : (i32) -> () }
  return }"""


def text_of(name):
    return (CASES / f"{name}.mlir").read_text()


def filed(folder, text, step):
    """The test for upstream, the draft's title, and its sections by name."""
    (folder / "in.mlir").write_text(text)
    only_22 = {"SCOPEFUZZ_SEARCH": str(mlir().toolchain.opt.parent), "XDG_CACHE_HOME": str(folder)}
    done = scopefuzz("file", "in.mlir", "--pipeline", step, "--name", "it", cwd=folder, **only_22)
    assert done.returncode == 0, done.stderr
    head, *rest = re.split(r"(?m)^## (.*)\n", (folder / "reports/drafts/it.md").read_text())
    test = (folder / "reports/drafts/it.mlir").read_text()
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    assert "not FileCheck" not in test and lit.run(mlir(), [test]) == [False]
    assert "CHECK" not in sections["Expected"]
    return test, head.splitlines()[0], sections


def pasted(folder, sections):
    def code(name):
        return re.search(r"(?s)```\w*\n(.*?)```", sections[name])[1]

    (folder / "input.mlir").write_text(code("Input"))
    path = f"{mlir().toolchain.opt.parent}:{os.environ['PATH']}"
    environment = {"PATH": path, "HOME": str(folder), "LLVM_DISABLE_SYMBOLIZATION": "1"}
    command = ["sh", "-c", code("Command")]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def passes_with(test, old, new):
    """On a compiler that does `new` where the test asks for `old`."""
    assert old in test
    return lit.run(mlir(), [test.replace(old, new)]) == [True]


def test_poison_gets_a_test_that_passes_once_the_flag_is_dropped(tmp_path):
    test, title, sections = filed(tmp_path, text_of("canon-addi-nsw-constant-wrap"), "canonicalize")
    assert title.startswith("# [mlir] canonicalize: poison from arith.addi nsw")
    assert title.endswith("(AddIAddConstant)") and "poison" not in sections["Expected"]
    assert pasted(tmp_path, sections).stdout.strip() in sections["Actual"]
    assert passes_with(test, "%s |", "%s | sed 's/ overflow<nsw>//' |")
    assert passes_with(test, "(canonicalize)", "(cse)")


def test_a_hoisted_trap_gets_a_test_that_the_op_stays_in_its_loop(tmp_path):
    step = "loop-invariant-code-motion"
    test, title, _ = filed(tmp_path, text_of("licm-rem-from-empty-loop"), step)
    assert f"{step}: division by zero at arith.rem" in title
    assert passes_with(test, f"({step})", "(cse)")


def test_a_crash_has_its_function_in_the_title_and_its_stack(tmp_path):
    _, title, sections = filed(tmp_path, SROA, "sroa")
    assert title.startswith("# [mlir] sroa crashes in mlir::")
    assert "GEPOp::canRewire" in sections["Actual"] and "/usr" not in sections["Actual"]
    assert "Stack dump" in pasted(tmp_path, sections).stderr


def test_a_leak_gets_a_test_that_counts_heap_blocks(tmp_path):
    test, _, sections = filed(tmp_path, LEAK, "translate")
    assert "heap_blocks" in test
    assert pasted(tmp_path, sections).stdout.split()[-2:] == ["1", "0"]
    assert sections["Expected"].split()[-3:] == ["0", "0", "```"]
    assert passes_with(
        re.sub("(?s)omp.loop_nest.*?omp.yield\\s*}", "omp.terminator", test),
        "omp.taskloop",
        "omp.task",
    )


@pytest.mark.parametrize("program", [VECTORS, VECTORS.replace("<2x", "<2x3x"), LANES])
def test_vector_arguments_and_results_get_a_test_that_runs(tmp_path, program):
    test, _, _ = filed(tmp_path, program, "canonicalize")
    assert "mlir-runner" in test and passes_with(test, "(canonicalize)", "(cse)")


def test_a_test_of_the_corpus_that_runs_can_be_filed_again(tmp_path):
    text = (ROOT / "corpus/convert-scf-to-cf/index-switch-selector-is-truncated.mlir").read_text()
    test, _, _ = filed(tmp_path, text, "convert-scf-to-cf")
    assert text.count("@test_main") == test.count("@test_main") == 1


def test_a_program_of_zeros_is_filed_with_other_data_and_plain_names(tmp_path):
    test, _, sections = filed(tmp_path, ZEROS, "affine-loop-fusion")
    assert "@observe(" in test and "arith.constant 2 : i32" in test
    right, wrong = (sections[name].split("```")[1].split() for name in ("Expected", "Actual"))
    assert "2" in right and right != wrong == pasted(tmp_path, sections).stdout.split()
    assert "That is what it prints without `affine-loop-fusion`" in sections["Expected"]


def test_a_wrong_fold_that_the_lowering_has_too_gets_a_test_that_runs(tmp_path):
    text = (ROOT / "corpus/canonicalize/two-negations-are-folded-away.mlir").read_text()
    test, _, sections = filed(tmp_path, text, "canonicalize")
    assert "mlir-runner" in test and "129" in sections["Expected"]
    assert "128" in pasted(tmp_path, sections).stdout.split()


def test_a_program_that_needs_the_offloading_library_is_not_run(tmp_path):
    text = (ROOT / "corpus/translate/gap-after-last-member-must-be-present.mlir").read_text()
    assert "mlir-runner" not in filed(tmp_path, text, "translate")[0]


def test_a_race_in_device_code_gets_a_structural_test(tmp_path):
    text = (ROOT / "corpus/translate/wsloop-on-gpu-has-no-barrier.mlir").read_text()
    test, title, sections = filed(tmp_path, text, "translate")
    assert title.startswith("# [mlir][OpenMP]") and "mlir-runner" not in test
    assert pasted(tmp_path, sections).returncode == 0


def test_a_test_of_the_corpus_is_drafted_again_from_its_record(tmp_path):
    mlir()
    path = ROOT / "corpus/affine-loop-tile/tiling-ignores-memref-store.mlir"
    assert scopefuzz("file", path, cwd=tmp_path).returncode == 0
    draft = (tmp_path / "reports/drafts" / f"{path.stem}.md").read_text()
    assert draft.startswith("# [mlir] affine-loop-tile: tiling ignores a dependence through")
    assert "The bug is in releases 17, 19, 20, 21 and 22." in draft and "commit" in draft
    assert not (tmp_path / "corpus").exists()


def test_a_draft_is_not_written_again_without_its_fortran(tmp_path):
    mlir(21)
    path = ROOT / "corpus/translate/threads-share-a-tasks-dependences.mlir"
    done = scopefuzz("file", path, "--target", "mlir-21", cwd=tmp_path)
    assert (done.returncode, "needs a flang" in done.stderr) == (2, True)
    assert not (tmp_path / "reports").exists()


def test_no_draft_of_the_project_has_a_placeholder_or_the_words_of_the_tool():
    drafts = {path.name: path.read_text() for path in ROOT.glob("reports/drafts/[a-z]*.md")}
    vague = re.compile(r"\A.*[ #(](N|_)\b|interpreted|out of fuel|oracle|/tmp/")
    assert drafts and [name for name, text in drafts.items() if vague.search(text)] == []


def test_no_test_of_the_project_says_only_what_is_wrong():
    files = [*ROOT.glob("corpus/*/*.mlir"), *ROOT.glob("reports/drafts/*")]
    assert [path.name for path in files if "not FileCheck" in path.read_text()] == []
