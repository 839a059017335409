import json
import subprocess
import sys

import pytest

from support import CASES, ROOT, mlir, scopefuzz

pytestmark = pytest.mark.slow

LOOP = CASES / "mem2reg-default-value-in-loop.mlir"
ADD = "func.func @f(%a: i8, %b: i8) -> i8 {{\n  %r = arith.{} %a, %b : i8\n  return %r : i8\n}}\n"


def check(*arguments, **environment):
    done = scopefuzz("check", *arguments, "--json", **environment)
    return done.returncode, json.loads(done.stdout) if done.stdout else done.stderr


@pytest.fixture(autouse=True)
def _needs_mlir():
    mlir()


def test_the_report_names_oracle_kind_and_the_first_pass_at_fault():
    status, report = check(LOOP, "--target", "mlir-22", "--pipeline", "func.func(sccp,mem2reg),cse")
    first = report["violations"][0]
    assert (status, first["oracle"], first["kind"], first["pass"], report["inconclusive"]) == (
        1,
        "dominance",
        "invalid-ir",
        "mem2reg",
        [],
    )
    assert "ub.poison" in first["message"]


def test_a_file_as_windows_saves_it_gives_the_same_report(tmp_path):
    path = tmp_path / "it's $HOME (1).mlir"
    path.write_bytes(
        b"\xef\xbb\xbf" + LOOP.read_bytes().replace(b"\n", b"\r\n").replace(b"  ", b"\t")
    )
    assert check(path, "--pipeline", "mem2reg") == check(LOOP, "--pipeline", "mem2reg")


@pytest.mark.parametrize(("op", "status"), [("addi", 0), ("subi", 1)])
def test_a_pair_that_another_compiler_made(tmp_path, op, status):
    (tmp_path / "a.mlir").write_text(ADD.format("addi"))
    (tmp_path / "b.mlir").write_text(ADD.format(op).replace("%a, %b :", "%b, %a :"))
    assert check(tmp_path / "a.mlir", "--against", tmp_path / "b.mlir")[0] == status


def test_an_invalid_second_half_of_a_pair_is_a_violation(tmp_path):
    flags = ["--mem2reg", "--verify-each=false", "--mlir-print-op-generic"]
    (tmp_path / "after.mlir").write_text(mlir().opt.run(flags, LOOP.read_text()).stdout)
    status, report = check(LOOP, "--against", tmp_path / "after.mlir")
    assert (status, report["violations"][0]["oracle"]) == (1, "dominance")


@pytest.mark.parametrize(("baseline", "status"), [(17, 1), (21, 0)])
def test_against_a_baseline(baseline, status):
    assert (
        check(
            LOOP, "--target", "mlir-22", "--pipeline", "mem2reg", "--baseline", mlir(baseline).name
        )[0]
        == status
    )


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        (None, [], "cannot read"),
        (b"", [], "holds no IR"),
        ("func.func @f()".encode("utf-16"), [], "is not UTF-8"),
        (b"// ok\n// -----\nfunc.func @f() { oops }", [], "a.mlir:3:"),
        (
            b'"builtin.module"() ({' * 200 + b"^a: " + b"}) : () -> ()" * 200,
            [],
            "nested more than 100 deep",
        ),
        (b'"a.b"(%x) : (i1) -> ()', ["--target", "reference"], "nothing defines operand #0"),
        (b"module {}", ["--pipeline", "mem3reg"], "cannot run 'mem3reg'"),
        (b"module {}", ["--pipeline", "cse(("], "do not balance"),
        (b"module {}", ["--target", "no-such-opt"], "no target 'no-such-opt'"),
        (b"module {}", ["--target", "/bin/true"], "does not behave like mlir-opt"),
        (b"module {}", ["--target", "reference+nothing"], "no planted fault"),
        (
            b"module {}",
            ["--target", "reference", "--pipeline", "cse"],
            "it has: mem2reg, inline, translate",
        ),
    ],
)
def test_a_wrong_call_gets_one_message(tmp_path, contents, options, message):
    if contents is not None:
        (tmp_path / "a.mlir").write_bytes(contents)
    status, said = check(tmp_path / "a.mlir", *options)
    assert (status, len(said.splitlines()), message in said) == (2, 1, True), said


def test_custom_syntax_needs_a_tool(no_mlir):
    status, said = check(LOOP, "--target", "reference", **no_mlir)
    assert (status, "custom syntax needs an mlir-opt" in said) == (2, True)


def test_toolchains_are_listed(no_mlir):
    assert "mlir-22" in scopefuzz("toolchain", "list").stdout
    assert "No MLIR found" in scopefuzz("toolchain", "list", **no_mlir).stdout


def test_the_wheel_works_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, ROOT],
        check=True,
    )
    code = "import scopefuzz.triage.filing.lit as lit, scopecheck; assert lit.config_text(); print(scopecheck.__file__)"
    assert subprocess.check_output(
        [sys.executable, "-c", code], env={"PYTHONPATH": str(site)}, text=True
    ).startswith(str(site))
    done = scopefuzz(
        "run", "--target", "reference", "--programs", 12, cwd=tmp_path, PYTHONPATH=str(site)
    )
    assert done.returncode == 0, done.stderr


def test_it_says_how_often_it_repeated_each_step(tmp_path):
    (path := tmp_path / "add.mlir").write_text(ADD.format("addi"))
    assert "repeated 3 times" in scopefuzz("check", path, "--pipeline", "cse").stderr
    assert check(path, "--pipeline", "cse", "--thorough")[1]["repeats"] == 43
