"""`check` says how much it judged, and takes what mlir-opt takes."""

import json
import resource
import signal
import subprocess
import sys

import pytest

from support import CASES, ROOT, mlir, scopefuzz, wrapped_opt

pytestmark = pytest.mark.slow

LOOP = CASES / "mem2reg-default-value-in-loop.mlir"
TWICE = """func.func @f(%a: {0}) -> {0} {{
  %x = arith.{1} %a, %a : {0}
  %y = arith.{1} %a, %a : {0}
  %r = arith.{1} %x, %y : {0}
  return %r : {0}
}}
"""
SUM = TWICE.format("i32", "addi")
NEVER = """%never = arith.cmpi ne, %x, %x : i32
  scf.if %never { %dead = arith.muli %x, %x : i32 }
"""
COMMAND = [sys.executable, "-m", "scopefuzz"]


@pytest.fixture(autouse=True)
def _needs_mlir():
    mlir()


def saved(folder, text, name="a.mlir"):
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize(
    ("text", "pipeline", "verdict", "first_line"),
    [
        (SUM, "cse", "clean", "No violation."),
        (TWICE.format("f16", "mulf"), "cse", "clean", "No violation."),
        (
            SUM.replace("arith.addi %x, %y : i32", "spirv.BitReverse %x : i32"),
            "cse",
            "unjudged",
            "llvm.intr.bitreverse",
        ),
        (SUM.replace("  return", NEVER + "  return"), "cse", "partial", "no input reached"),
        (SUM, "llvm.func(cse)", "unjudged", "there is no 'llvm.func'"),
    ],
    ids=["integers", "half floats", "unknown op", "unreached", "nested under nothing"],
)
def test_only_strict_turns_a_partial_verdict_into_a_status(
    tmp_path, text, pipeline, verdict, first_line
):
    command = ("check", saved(tmp_path, text), "--pipeline", pipeline)
    plain, strict = scopefuzz(*command), scopefuzz(*command, "--strict", "--json")
    statuses = {"clean": (0, 0), "partial": (0, 3), "unjudged": (3, 3)}
    assert (plain.returncode, strict.returncode) == statuses[verdict]
    assert json.loads(strict.stdout)["verdict"] == verdict
    assert first_line in plain.stdout.splitlines()[0]
    assert ("No violation" in plain.stdout) == (verdict == "clean")


@pytest.mark.parametrize("action", ["echo 'lorem ipsum'; exit 0", "exit 0", "exit 7"])
def test_a_tool_that_gives_no_answer_is_a_wrong_set_up(tmp_path, action):
    tool = wrapped_opt(tmp_path, f'case "$*$input" in *cse*marked*) {action};; esac')
    path = saved(tmp_path, SUM.replace("@f", "@marked"))
    done = scopefuzz("check", path, "--pipeline", "cse", "--target", tool)
    assert (done.returncode, done.stdout) == (2, "")
    assert "does not behave like a compiler" in done.stderr


@pytest.mark.parametrize(("said", "shown"), [("no licence", "no licence"), ("", "no message")])
def test_an_unlisted_error_is_never_empty(tmp_path, said, shown):
    action = f"printf '{said}' >&2; exit 1"
    tool = wrapped_opt(tmp_path, f'case "$*$input" in *cse*marked*) {action};; esac')
    path = saved(tmp_path, SUM.replace("@f", "@marked"))
    done = scopefuzz("check", path, "--pipeline", "cse", "--target", tool)
    assert done.stdout.startswith("unjudged") and shown in done.stdout


def test_signed_results_are_printed_as_signed(tmp_path):
    text = "func.func @f() -> i32 {{\n%r = arith.constant {} : i32\nreturn %r : i32 }}"
    before, after = (saved(tmp_path, text.format(n), f"{n}.mlir") for n in (-5, -6))
    said = scopefuzz("check", before, "--against", after).stdout
    assert "-5" in said and "-6" in said and "4294967" not in said


def checked(path, **how):
    command = [*COMMAND, "check", path, "--pipeline", "mem2reg", "--json"]
    done = subprocess.run(command, capture_output=True, timeout=300, **how)
    return done.returncode, done.stdout, done.stderr


def test_every_form_of_a_file_gives_one_report(tmp_path):
    plain = checked(LOOP)
    assert plain[0] == 1
    subprocess.run(
        [mlir().toolchain.opt, "--emit-bytecode", LOOP, "-o", tmp_path / "a.mlirbc"], check=True
    )
    (tmp_path / "latin.mlir").write_bytes(b"// caf\xe9\n" + LOOP.read_bytes())
    assert checked(tmp_path / "a.mlirbc") == plain
    assert checked(tmp_path / "latin.mlir") == plain
    assert checked("-", input=LOOP.read_bytes()) == plain
    assert (
        checked(LOOP, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)))
        == plain
    )


@pytest.mark.parametrize("path", ["-", "/dev/stdin"])
def test_a_pipe_has_the_size_limit_of_a_file(path):
    status, _, said = checked(path, input=b"// " + b"x" * 33 * 2**20)
    assert (status, b"32 MiB" in said) == (2, True)


@pytest.mark.parametrize("name", ["tasks", "nested-parallel"])
def test_an_endless_input_runs_out_and_is_named(name):
    path = ROOT / "tests" / "endless" / f"{name}.mlir"
    result = json.loads(scopefuzz("check", path, "--pipeline", "canonicalize", "--json").stdout)
    assert result["violations"] == []
    reasons = [doubt["reason"] for doubt in result["inconclusive"]] + result["notes"]
    assert any("does not finish" in reason and "@main(" in reason for reason in reasons), reasons


def test_ctrl_c_while_the_command_loads_gives_no_traceback():
    code = """if True:
        import os, signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        from scopefuzz.cli import main
        sys.addaudithook(
            lambda event, what: event == "import" and what[0] == "typer"
            and os.kill(os.getpid(), signal.SIGINT))
        main()"""
    done = subprocess.run([sys.executable, "-c", code, "run"], capture_output=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, b"")
