"""No known bug hides a new one."""

import json
import shutil

import pytest

from support import CASES, NIGHTS, ROOT, compare, mlir, run, scopefuzz, summary_in

pytestmark = pytest.mark.slow

CAST = """func.func @f{0}(%wide: index) -> index {{
  %half = arith.index_cast %wide : index to i{0}
  %back = arith.index_cast %half : i{0} to index
  return %back : index }}
"""


def campaign(folder, *options, **environment):
    """Run a campaign that knows the shipped corpus, and return its status and its findings."""
    done = scopefuzz("run", "--out", "o", "--jobs", 1, *options, cwd=folder, **environment)
    return done.returncode, summary_in(folder / "o")["findings"]


def test_each_function_of_a_file_gives_its_own_finding(tmp_path):
    options = ("--inputs", NIGHTS / "two-bugs", "--pipeline", "canonicalize")
    assert run(tmp_path, "--target", mlir().name, *options).returncode == 1
    found = summary_in(tmp_path)["findings"]
    assert sorted(one["origin"]["function"] for one in found) == ["f", "g"]


def test_check_judges_each_function_and_says_which_violations_are_known(tmp_path):
    options = (NIGHTS / "two-bugs/two.mlir", "--pipeline", "canonicalize", "--target", mlir().name)
    told = scopefuzz("check", *options, "--json", cwd=tmp_path)
    links = {(v["message"][:6], v["link"][-6:]) for v in json.loads(told.stdout)["violations"]}
    assert (told.returncode, links) == (1, {("for @f", "/90296"), ("for @g", "216042")})
    assert "known: A narrowing round trip" in scopefuzz("check", *options, cwd=tmp_path).stdout
    assert "known" not in scopefuzz("check", *options, "--no-corpus", cwd=tmp_path).stdout


def test_so_is_each_function_of_an_output_that_the_user_gives():
    before = CAST.format(8) + CAST.format(16)
    report = compare(before, before.replace("return %back", "return %wide"))
    assert {v.execution.call.function for v in report.failures[0].violations} == {"f8", "f16"}


def test_check_knows_a_bug_whose_record_has_a_shorter_symptom(tmp_path):
    source = CASES / "mem2reg-default-value-in-loop.mlir"
    options = ("--pipeline", "mem2reg", "--target", mlir().name)
    assert "llvm-project 193708" in scopefuzz("check", source, *options, cwd=tmp_path).stdout


@pytest.mark.parametrize("has_stock", [True, False])
def test_a_new_bug_with_the_message_of_a_known_one_is_new(tmp_path, no_mlir, has_stock):
    variables = {"REAL_OPT": str(mlir(21).toolchain.opt), **({} if has_stock else no_mlir)}
    options = ("--pipeline", "mem2reg", "--target", NIGHTS / "patched/mlir-opt")
    diamond = NIGHTS / "same-message/diamond.mlir"
    status, (found,) = campaign(tmp_path, "--inputs", diamond, *options, **variables)
    assert (status, found["status"], found["known_as"]) == (1, "new", "")
    assert "llvm.cond_br" not in (tmp_path / "o" / found["reproducer"]).read_text()
    (kept,) = found["inputs"]
    assert '"diamond"' in (tmp_path / "o" / kept["program"]).read_text()
    told = scopefuzz("check", diamond, *options, cwd=tmp_path, **variables)
    assert (told.returncode, "known" in told.stdout) == (1, False)


def test_the_known_bug_in_the_same_folder_does_not_hide_it_either(tmp_path, no_mlir):
    options = ("--pipeline", "mem2reg", "--target", NIGHTS / "patched/mlir-opt", "--no-reduce")
    variables = {"REAL_OPT": str(mlir(21).toolchain.opt), **no_mlir}
    for file in (
        ROOT / "corpus/mem2reg/index-is-passed-by-llvm-branch.mlir",
        NIGHTS / "same-message",
    ):
        status, found = campaign(tmp_path, "--inputs", file, *options, **variables)
    assert (status, [(one["status"], one["hits"]) for one in found]) == (
        1,
        [("new", 1), ("known", 0)],
    )


def test_a_race_on_the_host_is_no_bug_of_gpus(tmp_path):
    """The program has all the ops that trigger the GPU's bugs, and its own is not in the corpus."""
    (tmp_path / "corpus").mkdir()
    shutil.copy(ROOT / "corpus/translate/wsloop-on-gpu-has-no-barrier.mlir", tmp_path / "corpus")
    options = ("--target", mlir().name, "--pipeline", "translate", "--inputs")
    run(tmp_path / "o", *options, tmp_path / "corpus")
    host = ROOT / "corpus/translate/threads-share-a-tasks-dependences.mlir"
    assert run(tmp_path / "o", *options, host).returncode == 1
    found = [one for one in summary_in(tmp_path / "o")["findings"] if one["kind"] == "wrong-code"]
    assert {(one["status"], "device code" in one["cause"], one["hits"]) for one in found} == {
        ("new", False, 1),
        ("known", True, 0),
    }


def test_every_failing_program_of_the_user_is_examined_and_kept(tmp_path):
    (tmp_path / "casts.mlir").write_text("// -----\n".join(map(CAST.format, range(2, 18))))
    options = ("--target", mlir().name, "--inputs", "casts.mlir", "--pipeline", "canonicalize")
    status, (found,) = campaign(tmp_path, *options)
    assert (status, found["status"], found["hits"]) == (0, "known", 16)
    assert {kept["origin"]["line"] for kept in found["inputs"]} == set(range(1, 80, 5))


def test_a_hit_that_was_not_examined_counts_toward_no_finding(tmp_path):
    options = ("--target", "reference+193708", "--profile", "memory", "--pipeline", "mem2reg")
    run(tmp_path, *options, "--programs", 60, "--seed", 1, "--jobs", 1)
    run(tmp_path, *options, "--programs", 60, "--seed", 2, "--jobs", 1, "--no-reduce")
    summary = summary_in(tmp_path)
    assert (summary["findings"][0]["hits"], summary["hits_untriaged"] > 0) == (0, True)


def test_a_twin_in_a_corpus_record_makes_another_form_of_its_bug_known(tmp_path):
    options = (
        "--target",
        mlir().name,
        "--pipeline",
        "canonicalize",
        "--inputs",
        NIGHTS / "two-bugs",
    )
    run(tmp_path / "first", *options)
    causes = {
        f["origin"]["function"]: f["cause"] for f in summary_in(tmp_path / "first")["findings"]
    }
    (tmp_path / "corpus").mkdir()
    filed = (CASES / "canon-addi-nsw-constant-wrap.mlir").read_text()
    record = "format: 1", "pipeline: canonicalize", "kind: wrong-code", "oracle: execution"
    lines = (*record, "symptom: a wrong value", "title: Ours", f"twin: {causes['g']}")
    (tmp_path / "corpus/a.mlir").write_text("".join(f"// scopefuzz-{x}\n" for x in lines) + filed)
    _, found = campaign(tmp_path, *options)
    ours = [one["origin"]["function"] for one in found if one["known_as"] == "corpus/a.mlir"]
    assert ours == ["g"]


def test_a_hang_in_a_fold_is_one_bug_in_every_pass(tmp_path):
    (tmp_path / "a.mlir").write_text("""func.func @f() {
      %none = arith.constant dense<false> : vector<4xi1>
      vector.mask %none { vector.yield } : vector<4xi1>
      return }""")
    options = ("--target", mlir().name, "--inputs", "a.mlir", "--no-reduce", "--pipeline")
    _, (first,) = campaign(tmp_path, *options, "expand-realloc")
    status, found = campaign(tmp_path, *options, "buffer-deallocation-pipeline")
    assert (status, [one["id"] for one in found]) == (0, [first["id"]])
