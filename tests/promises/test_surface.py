"""A program written against a release works in every later one."""

import inspect
import json
import subprocess
import sys
from importlib import metadata

import pytest
import typer.main

import scopefuzz as package
from scopefuzz.cli.app import app
from support import ROOT, scopefuzz

COMMANDS = (ROOT / "tests" / "promises" / "released" / "commands.txt").read_text().splitlines()
FUNCTION = """"func.func"() <{{function_type = (i8) -> i8, sym_name = "f"}}> ({{
^a(%x: i8):
  %y = "arith.{}"(%x, %x) : (i8, i8) -> i8
  "func.return"(%y) : (i8) -> () }}) : () -> ()"""


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.partition(":")[0])
def test_a_command_takes_what_it_took(line):
    path, _, released = line.partition(":")
    command = typer.main.get_command(app)
    for name in path.split():
        command = command.commands[name]
    arguments = [p.name.upper() for p in command.params if p.param_type_name == "argument"]
    flags = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
    assert [word for word in released.split() if word.isupper()] == arguments
    assert {word for word in released.split() if not word.isupper()} <= flags
    assert all(
        p.opts[0] in released or p.name.upper() in released for p in command.params if p.required
    )


def test_exit_statuses_and_the_keys_of_check(tmp_path, no_mlir):
    for name in ("addi", "subi"):
        (tmp_path / name).write_text(FUNCTION.format(name))
    same, other, missing = (
        scopefuzz("check", "addi", "--against", name, "--json", cwd=tmp_path, **no_mlir)
        for name in ("addi", "subi", "nothing")
    )
    assert (same.returncode, other.returncode, missing.returncode) == (0, 1, 2)
    assert json.loads(same.stdout).items() >= {"violations": [], "inconclusive": []}.items()
    assert json.loads(other.stdout)["violations"][0].keys() >= {"oracle", "kind", "pass", "message"}


def test_the_python_names():
    assert {"Program", "programs"} <= set(package.__all__)
    inspect.signature(package.programs).bind("cfg", without=["floats"], size=10)
    program = package.Program("text", "cfg", frozenset())
    assert (program.text, program.profile, program.features) == ("text", "cfg", frozenset())


def test_the_pytest_options(tmp_path):
    said = subprocess.check_output(
        [sys.executable, "-m", "pytest", "--help"], cwd=tmp_path, text=True
    )
    for name in (
        "--scopefuzz-corpus",
        "--scopefuzz-target",
        "scopefuzz_corpus",
        "scopefuzz_target",
    ):
        assert name in said


def test_the_version():
    assert scopefuzz("--version").stdout == f"scopefuzz {metadata.version('scopefuzz')}\n"
