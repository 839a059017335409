"""Nothing that was not judged is green, and no input harms the user's files or machine."""

import json
import signal
import subprocess
import sys
import tracemalloc
from xml.etree import ElementTree

import pytest

import scopefuzz as package
from scopecheck import process
from scopefuzz import cli
from scopefuzz.catalogue.steps import parse
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Result
from scopefuzz.sources.run_lines import confined
from scopefuzz.sources.text import chunks
from scopefuzz.triage.builds import read_for
from support import (
    CASES,
    FAULTY,
    NIGHTS,
    compare,
    fired,
    llvm_main,
    mlir,
    reasons,
    run,
    scopefuzz,
    summary_in,
    wrapped_opt,
)

slow = pytest.mark.slow

DENSE = """func.func @dense(%x: tensor<64x128xf32>, %w: tensor<128x64xf32>, %b: tensor<64x64xf32>)
    -> tensor<64x64xf32> {{
  %y = linalg.matmul ins(%x, %w : tensor<64x128xf32>, tensor<128x64xf32>)
       outs(%b : tensor<64x64xf32>) -> tensor<64x64xf32>
  %zero = arith.constant dense<0.0> : tensor<64x64xf32>
  %relu = arith.maximumf %y, %zero : tensor<64x64xf32>
  return {} : tensor<64x64xf32> }}
"""
UNKNOWN = """func.func @unknown(%a: i32) -> i32 {
  %dead = arith.muli %a, %a : i32
  %r = spirv.BitReverse %a : i32
  return %r : i32 }
"""
TWICE = (NIGHTS / "writes-a-file/plain.mlir").read_text()


def is_green(folder):
    junit = ElementTree.parse(folder / "junit.xml").getroot()
    headline = (folder / "summary.md").read_text().partition("\n")[0]
    assert (junit.get("errors") == "0") == ("The campaign" not in headline)
    return junit.get("errors") == "0"


@slow
def test_a_dense_layer_that_lost_its_relu_is_not_green(tmp_path):
    for name, result in (("before", "%relu"), ("after", "%y")):
        (tmp_path / name).write_text(DENSE.format(result))
    options = ("check", "before", "--against", "after", "--target", mlir().name)
    assert scopefuzz(*options, cwd=tmp_path).returncode == 1


@slow
@pytest.mark.parametrize("text", [UNKNOWN, UNKNOWN + TWICE], ids=["alone", "beside another"])
def test_a_changed_function_that_cannot_be_run_is_unjudged_unless_structural(tmp_path, text):
    (tmp_path / "a.mlir").write_text(text)
    options = ("check", tmp_path / "a.mlir", "--pipeline", "cse", "--target", mlir().name)
    usual, structural = scopefuzz(*options), scopefuzz(*options, "--structural", "--strict")
    assert (usual.returncode, usual.stdout.partition(":")[0]) == (3, "unjudged")
    assert (structural.returncode, structural.stdout) == (0, "No violation.\n")
    assert not package.check(text, pipeline="cse", target=mlir().name)
    assert (
        package.check(text, pipeline="cse", target=mlir().name, structural=True).verdict == "clean"
    )


@slow
def test_a_function_that_the_pass_left_alone_needs_no_run():
    untouched = UNKNOWN.replace("%dead = arith.muli %a, %a : i32", "")
    assert package.check(untouched + TWICE, pipeline="cse", target=mlir().name)


@slow
def test_structural_checks_still_find_invalid_ir():
    text = (CASES / "mem2reg-default-value-in-loop.mlir").read_text()
    result = package.check(text, pipeline="mem2reg", target=mlir().name, structural=True)
    assert result.verdict == "violated"


@slow
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_campaign_that_is_stopped_stays_red_after_mark_and_report(tmp_path, stop):
    run(tmp_path, *FAULTY, "--programs", 60)
    id = summary_in(tmp_path)["findings"][0]["id"]
    options = ("run", "--out", tmp_path, "--target", "reference", "--time", "5m", "--jobs", 1)
    with subprocess.Popen([sys.executable, "-m", "scopefuzz", *map(str, options)]) as campaign:
        while campaign.poll() is None:
            scopefuzz("report", tmp_path)
            if (summary := summary_in(tmp_path))["campaign"] == 2 and summary["checks"]:
                campaign.send_signal(stop)
                break
    assert (campaign.returncode, is_green(tmp_path)) == (3 if stop == 15 else -stop, False)
    for command in (("mark", id, "ignored", "--out", tmp_path), ("report", tmp_path)):
        assert (scopefuzz(*command).returncode, is_green(tmp_path)) == (0, False)


@slow
@pytest.mark.parametrize(("skipped", "status"), [(1, 0), (2, 3)])
@pytest.mark.parametrize(
    "text", [TWICE.replace("-cse", "-no-such-pass"), TWICE.replace("arith.muli", "no.such_op")]
)
def test_a_suite_that_is_mostly_skipped_is_not_green(tmp_path, text, skipped, status):
    (tmp_path / "suite").mkdir()
    for number, one in enumerate([TWICE, *[text] * skipped]):
        (tmp_path / f"suite/{number}.mlir").write_text(one)
    done = run(tmp_path / "o", "--target", mlir().name, "--suite", tmp_path / "suite", "--jobs", 1)
    assert scopefuzz("report", tmp_path / "o").returncode == 0
    assert (done.returncode, is_green(tmp_path / "o")) == (status, not status)


@slow
def test_a_baseline_that_gives_no_verdict_is_a_wrong_set_up(tmp_path):
    lacking = wrapped_opt(tmp_path, 'case "$*" in *mem2reg*) echo "error: no" >&2; exit 1;; esac')
    options = ("--target", mlir().name, "--baseline", lacking, "--pipeline", "mem2reg")
    loop = CASES / "mem2reg-default-value-in-loop.mlir"
    for done in (run(tmp_path, *options, "--inputs", loop), scopefuzz("check", loop, *options)):
        assert (done.returncode, "no verdict" in done.stderr) == (2, True)
    assert not is_green(tmp_path)


@slow
def test_a_tests_options_write_nothing_in_the_users_folder(tmp_path):
    (home := tmp_path / "home").mkdir()
    (temporary := tmp_path / "tmp").mkdir()
    (home / "notes.txt").write_text("mine")
    options = (
        "--suite",
        NIGHTS / "writes-a-file",
        "--target",
        mlir().name,
        "--out",
        tmp_path / "o",
    )
    assert scopefuzz("run", *options, cwd=home, TMPDIR=str(temporary)).returncode == 0
    assert summary_in(tmp_path / "o")["passes"]["snapshot-op-locations"]["runs"] == 2
    assert {path.name: path.read_text() for path in home.iterdir()} == {"notes.txt": "mine"}
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("value", ["/a/b", "../b", "a/../../b", '"/a b"', "a,/b", "~/b", ".."])
def test_an_option_that_leads_out_of_the_scratch_folder_is_refused(value):
    with pytest.raises(UsageError, match="outside the scratch folder"):
        confined(parse(f"func.func(snapshot{{filename={value}}})"))


@pytest.mark.parametrize("value", ["a/b", "%t", "a..b", "1,2"])
def test_other_options_are_kept(value):
    assert confined(pipeline := parse(f"snapshot{{filename={value}}}")) == pipeline


@slow
def test_a_pass_can_still_read_a_file_that_its_options_name(tmp_path):
    reads = 'case "$*" in *cse*) grep -q ours lib/a.txt || exit 1; set -- --mlir-print-op-generic;; esac'
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.txt").write_text("ours")
    (tmp_path / "a.mlir").write_text(TWICE)
    options = ("--target", wrapped_opt(tmp_path, reads), "--pipeline", "cse{file=lib/a.txt}")
    assert scopefuzz("check", "a.mlir", *options, cwd=tmp_path).returncode == 0


def test_a_child_finds_nothing_of_the_last_one():
    assert process.run(["sh", "-c", 'mkdir a; touch a/b "$TMPDIR/c"; ls']).stdout == "a\nc\n"
    assert process.run(["ls"]).stdout == ""


def peak_bytes(action):
    tracemalloc.start()
    try:
        return action(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("size", ["4096x4096", "1000000x1000000"])
def test_one_element_of_a_large_splat_is_read_without_making_the_others(size):
    before = (NIGHTS / "large-splat.mlir").read_text().replace("4096x4096", size)
    report, peak = peak_bytes(lambda: compare(before, before.replace("dense<3>", "dense<4>")))
    assert (fired(report), peak < 4096 * 4096) == ({"execution"}, True)


def test_so_is_one_of_a_large_global():
    before = """memref.global "private" constant @g : memref<2048x2048xf32> = dense<3.0>
    func.func @f() -> f32 {
      %i = arith.constant 2047 : index
      %g = memref.get_global @g : memref<2048x2048xf32>
      %v = memref.load %g[%i, %i] : memref<2048x2048xf32>
      return %v : f32 }"""
    for value, oracles in (("3.0", set()), ("4.0", {"execution"})):
        after = f"func.func @f() -> f32 {{ %v = arith.constant {value} : f32\nreturn %v : f32 }}"
        report = compare(before, after)
        assert (fired(report), report.compared) == (oracles, True)


@pytest.mark.parametrize(
    ("type", "use", "reason"),
    [
        ("tensor<4096x4096xi32>", "%t", "the interpreter's limit"),
        ("tensor<4096x4096xi32>", "%sum", "all 16777216 elements"),
        ("vector<4096x4096xi32>", "%t", "the interpreter's limit"),
    ],
)
def test_work_on_all_of_a_large_splat_is_inconclusive(type, use, reason):
    text = f"""func.func @f() -> {type} {{
      %t = arith.constant dense<3> : {type}
      {f"%sum = arith.addi %t, %t : {type}" if use == "%sum" else ""}
      return {use} : {type} }}"""
    report = compare(text, text.replace("dense<3>", "dense<4>"))
    assert (report.compared, reason in reasons(report)[0]) == (False, True)


def test_running_out_of_memory_is_an_error_and_no_violation(monkeypatch, capsys):
    monkeypatch.setattr("scopefuzz.cli.app.app", lambda **_: bytearray(2**62))
    with pytest.raises(SystemExit) as stopped:
        cli.main()
    assert (stopped.value.code, capsys.readouterr().err) == (2, "scopefuzz: error: out of memory\n")


def test_splitting_a_file_takes_memory_in_proportion_to_its_size():
    text = f"// -----\n{TWICE}" * 20_000
    found, peak = peak_bytes(lambda: chunks(text))
    assert (found[-1].line, peak < 5 * len(text)) == (19_999 * 8 + 2, True)


def test_an_error_in_a_later_chunk_has_the_line_of_the_file():
    with pytest.raises(UsageError, match=r"^a\.mlir:10:"):
        chunks(f"{TWICE}// -----\n\noops")[1].read(mlir().read, "a.mlir")


@slow
@pytest.mark.parametrize("pipeline", ["cse", "canonicalize,translate"])
def test_21_gets_a_verdict_on_dialects_that_spell_an_attribute_alike(pipeline):
    options = ("--pipeline", pipeline, "--target", mlir(21).name, "--strict")
    assert scopefuzz("check", NIGHTS / "mixed-dialects.mlir", *options).returncode == 0


@slow
def test_and_a_failure_beside_them_is_not_dropped(tmp_path):
    lines = (NIGHTS / "mixed-dialects.mlir").read_text().splitlines()[1:3]
    text = (NIGHTS / "quoted-name.mlir").read_text().replace("index)", "index, %x: f32)", 1)
    (tmp_path / "a.mlir").write_text(text.replace("  return", "\n".join([*lines, "return"])))
    options = ("--target", mlir(21).name, "--inputs", tmp_path / "a.mlir")
    assert run(tmp_path / "o", *options, "--pipeline", "canonicalize").returncode == 1


@slow
@pytest.mark.parametrize("name", ["f<int>", 'a \\"b\\"', "[[x]] {{y}}"])
def test_a_function_with_a_quoted_name_is_filed(tmp_path, name):
    text = (NIGHTS / "quoted-name.mlir").read_text().replace("f<int>", name)
    (tmp_path / "a.mlir").write_text(text)
    options = ("--pipeline", "canonicalize", "--target", mlir(21).name, "--name", "q")
    done = scopefuzz("file", "a.mlir", *options, "--main", llvm_main().name, cwd=tmp_path)
    assert (done.returncode, "and passes on" in done.stdout) == (0, True)


@pytest.mark.parametrize("depth", [101, 3000, 200_000])
def test_nesting_past_the_limit_names_the_limit(depth):
    text = "func.func @f(%c: i1) {\n" + "scf.if %c {\n" * depth + "}\n" * depth + "return }"
    with pytest.raises(UsageError, match="nested more than 100 deep"):
        mlir().read(text, "deep.mlir")


@pytest.mark.parametrize(
    ("text", "pipeline", "result"),
    [
        (TWICE, "my-pass", Result.LACKING),
        (TWICE, "flang", Result.LACKING),
        ("ours.op 3", "cse", Result.LACKING),
        ("func.func oops", "cse", Result.UNPARSED),
    ],
)
def test_main_is_not_said_to_fail_at_parsing_what_it_only_lacks(text, pipeline, result):
    assert read_for(llvm_main(), text, parse(pipeline)) is result


@slow
def test_a_chunk_with_no_verdict_has_its_reason_beside_it(tmp_path):
    (tmp_path / "a.mlir").write_text(f"{TWICE}// -----\n{UNKNOWN}")
    run(tmp_path, "--target", mlir().name, "--inputs", tmp_path / "a.mlir", "--pipeline", "cse")
    ((place, reason),) = summary_in(tmp_path)["unjudged_chunks"].items()
    assert place.endswith("a.mlir:9") and "llvm.intr.bitreverse" in reason
    assert f"{place}</td><td>" in (tmp_path / "report.html").read_text()
    assert json.loads(scopefuzz("findings", tmp_path, "--json").stdout) == []
