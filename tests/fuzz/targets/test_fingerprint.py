"""A toolchain has changed if anything that it runs or loads has."""

import os
import subprocess
import sys

import pytest

from scopefuzz.targets import open_target
from support import mlir, program_on_path, script

pytestmark = pytest.mark.slow


def rebuild(path):
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 1))


def library(path):
    path.with_suffix(".c").write_text("int unused;")
    command = [program_on_path("cc"), "-shared", "-fPIC", path.with_suffix(".c"), "-o", path]
    subprocess.run(command, check=True)
    return path


@pytest.mark.parametrize(
    "lines",
    [
        'exec OPT "--load-pass-plugin=$(echo HERE/p).so" "$@"',
        'LD_PRELOAD=$(ls HERE/*.so) exec OPT "$@"',
        'exec "HERE/in ner" "$@"',
        f'PYTHONPATH=HERE {sys.executable} -c "import own"; exec OPT "$@"',
    ],
    ids=["plugin", "library", "script", "python"],
)
def test_what_a_wrapper_runs_is_part_of_the_toolchain(tmp_path, lines):
    real = str(mlir().toolchain.opt)
    inner = script(tmp_path / "in ner", f'#!/bin/sh\nexec {real} "$@"\n')
    parts = [library(tmp_path / "p.so"), inner, script(tmp_path / "own.py", "")]
    lines = lines.replace("OPT", real).replace("HERE", str(tmp_path))
    tool = str(script(tmp_path / "tool", f"#!/bin/sh\n{lines}\n"))
    first = open_target(tool)
    assert (first.fingerprint, first.has_changed()) == (open_target(tool).fingerprint, False)
    for part in parts:
        rebuild(part)
    assert first.has_changed() and first.fingerprint != open_target(tool).fingerprint


def test_so_are_the_variables_and_files_that_it_reads_though_it_may_write_those(
    tmp_path, monkeypatch
):
    text = f'#!/bin/sh\n. "$(dirname "$0")/flags"\nexec {mlir().toolchain.opt} $MORE "$@"\n'
    tool, flags = str(script(tmp_path / "tool", text)), tmp_path / "flags"
    flags.touch()
    first = open_target(tool)
    seen = {first.fingerprint}
    rebuild(flags)
    seen.add(open_target(tool).fingerprint)
    monkeypatch.setenv("MORE", "--verify-each")
    assert (len({*seen, open_target(tool).fingerprint}), first.has_changed()) == (3, False)


def test_so_is_a_plugin_that_is_named_by_a_relative_path(tmp_path, monkeypatch):
    plugin = library(tmp_path / "p.so")
    monkeypatch.chdir(tmp_path)
    target = open_target(mlir().name, ["--load-pass-plugin=./p.so"])
    assert not target.has_changed()
    rebuild(plugin)
    assert target.has_changed()
