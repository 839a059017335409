"""The GitHub actions, and the workflows that the docs give for them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import CASES, ROOT, mlir, program_on_path

ACTIONS = ROOT / ".github" / "actions"
BUILD = """mkdir -p build
cp my-opt.sh build/my-opt
chmod +x build/my-opt"""


def git(tree, *words):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    subprocess.run(["git", *identity, *words], cwd=tree, check=True, capture_output=True)


def commit(tree, files):
    for name, text in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
    git(tree, "init")
    git(tree, "add", *files)
    git(tree, "commit", "-m", "A change")


def act(name, tree, **inputs):
    """Return the exit status of an action's script, and what it adds to the job's summary."""
    (summary := tree.parent / "summary").write_text("")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    job = {"PATH": path, "RUNNER_TEMP": str(tree.parent), "GITHUB_STEP_SUMMARY": str(summary)}
    given = {"BUILD": BUILD, "TARGET": "build/my-opt", "LENGTH": "1s", **inputs}
    script = ACTIONS / name / f"{name}.sh"
    done = subprocess.run(script, cwd=tree, env=os.environ | job | given, capture_output=True)
    return done.returncode, summary.read_text() + done.stdout.decode() + done.stderr.decode()


def tool(mem2reg):
    """Return the source of a tool whose mem2reg is this pass of MLIR 22."""
    return f'#!/bin/bash\nexec {mlir().toolchain.opt} "${{@//mem2reg/{mem2reg}}}"\n'


def lit_test():
    program = (CASES / "mem2reg-default-value-in-loop.mlir").read_text()
    return f"// RUN: my-opt %s -mem2reg\n{program}"


def test_the_workflows_and_the_scripts_pass_their_linters(tmp_path):
    shutil.copytree(ROOT / ".github", tmp_path / ".github")
    git(tmp_path, "init")
    for page in ("vetting", "nightly"):
        (workflow,) = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / f"docs/{page}.md").read_text())
        local = re.sub(r"OWNER/scopefuzz(.*)@main", r".\1", workflow)
        (tmp_path / f".github/workflows/{page}-example.yml").write_text(local)
    scripts = sorted(ACTIONS.rglob("*.sh"))
    for words in ([program_on_path("actionlint")], [program_on_path("shellcheck"), *scripts]):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, "")


def test_each_target_has_a_store_of_its_own():
    lines = (ACTIONS / "nightly" / "action.yml").read_text().splitlines()
    keys = [line for line in lines if "store-" in line]
    assert keys and all("inputs.target" in key for key in keys)


@pytest.mark.slow
def test_a_pull_request_fails_for_a_bug_and_not_for_changing_nothing(tmp_path):
    tree = tmp_path / "my tree"
    commit(tree, {"my-opt.sh": tool("canonicalize")})
    assert act("vet", tree)[0] == 2
    commit(tree, {"my-opt.sh": tool("mem2reg"), "test/loop.mlir": lit_test()})
    status, said = act("vet", tree)
    assert status == 1 and "### scopefuzz: This patch breaks" in said, said
    commit(tree, {"test/loop.mlir": lit_test() + "// A comment.\n"})
    status, said = act("vet", tree)
    assert status == 0 and "### scopefuzz: Nothing was tested" in said and "::warning" in said


@pytest.mark.slow
def test_a_night_builds_the_tree_and_sees_what_the_day_broke(tmp_path):
    tree, inputs = tmp_path / "my tree", {"SUITE": "test", "FAIL_ON": "regressed"}
    commit(tree, {"my-opt.sh": tool("canonicalize"), "test/loop.mlir": lit_test()})
    status, said = act("nightly", tree, **inputs)
    assert status == 0, said
    commit(tree, {"my-opt.sh": tool("mem2reg")})
    status, said = act("nightly", tree, **inputs)
    assert status == 1 and "## Regressed" in said, said
