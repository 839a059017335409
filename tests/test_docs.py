"""The pages that show a user's own pass, dialect and tests work as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, mlir, program_on_path, scopefuzz, summary_in

_BLOCK = re.compile(r"(?s)(?:`([\w./-]+\.\w+)`[^`]*)?```(\w+)\n(.*?)```")


def follow(page, folder):
    """A block that is not of commands is the file that was named just before it."""
    mlir()
    site, said = folder / "site", ""
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")])),
        "PIP_TARGET": str(site),
        "PIP_NO_BUILD_ISOLATION": "0",  # To pip, 0 means that the build is not isolated.
    }
    for name, language, text in _BLOCK.findall((ROOT / "docs" / page).read_text()):
        if language != "sh":
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        for command in text.splitlines() if language == "sh" else ():
            done = subprocess.run(
                command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
            )
            may_find_a_bug = command.startswith("scopefuzz run") and "Findings:" in done.stdout
            assert done.returncode in (0, may_find_a_bug), done.stdout + done.stderr
            said += done.stdout
    return said


@pytest.mark.slow
def test_the_page_on_suites(tmp_path):
    assert "a pass changed 1, and 1 of those got a full verdict" in follow("suites.md", tmp_path)
    assert summary_in(tmp_path / "reports/suite")["suite_figures"]["mutants"] > 0
    assert summary_in(tmp_path / "reports/mine")["passes"].keys() == {"affine-loop-unroll-jam"}


@pytest.mark.slow
def test_the_page_on_dialects(tmp_path):
    program_on_path("xdsl-opt")
    assert "No violation" in follow("dialects.md", tmp_path)
    summary = summary_in(tmp_path / "reports/mine")
    assert summary["passes"]["convert-spirv-to-llvm"]["changed"] > 25
    assert summary["findings"] == [] and summary["inconclusive"] < 5


@pytest.mark.slow
def test_the_page_on_python(tmp_path):
    assert "2 passed" in follow("python.md", tmp_path)


@pytest.mark.slow
def test_the_page_on_kernels(tmp_path):
    assert "No violation" in follow("kernels.md", tmp_path)


@pytest.mark.slow
def test_the_page_on_a_downstream_project_and_a_miscompile_there(tmp_path):
    tool = program_on_path("heir-opt")
    said = follow("downstream.md", tmp_path)
    assert "1 of those got a full verdict" in said and "from mod-arith-to-arith" in said
    test = tmp_path / "tests/fold.mlir"
    (tmp_path / "wrong.mlir").write_text(test.read_text().replace("constant 5", "constant 6"))
    done = scopefuzz("check", test, "--against", "wrong.mlir", "--target", tool, cwd=tmp_path)
    assert done.returncode == 1 and "with ops lowered by mod-arith-to-arith" in done.stdout
