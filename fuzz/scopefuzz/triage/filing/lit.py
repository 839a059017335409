"""Runs tests under lit, to check that they fail and pass where they should."""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from scopecheck import process
from scopefuzz.errors import UsageError
from scopefuzz.targets.tool import ToolTarget

CONFIG = "lit.cfg.py"
FORTRAN_CONFIG = "lit.local.cfg"
_CPU_SECONDS = 600
"""The limit on one run of lit, which may compile and run a test some fifty times."""


def config_text(name: str = CONFIG) -> str:
    return resources.files(__package__).joinpath(name + ".txt").read_text(encoding="utf-8")


def run(target: ToolTarget, tests: Sequence[str], *, are_fortran: bool = False) -> list[bool]:
    """Run each test's text under lit, and return whether each passes.

    A test that lacks a tool counts as passing, since it shows no bug.
    """
    with tempfile.TemporaryDirectory(prefix="scopefuzz-") as name:
        folder = Path(name)
        (folder / CONFIG).write_text(config_text(), encoding="utf-8")
        names = [f"{number}.{'f90' if are_fortran else 'mlir'}" for number in range(len(tests))]
        if are_fortran:
            (folder / FORTRAN_CONFIG).write_text(config_text(FORTRAN_CONFIG), encoding="utf-8")
        for file, text in zip(names, tests, strict=True):
            (folder / file).write_text(text, encoding="utf-8")
        results = folder / "results.json"
        arguments = [name, "-q", "-o", str(results), "--param", f"mlir_opt={target.toolchain.opt}"]
        command = [sys.executable, "-c", "from lit.main import main; main()", *arguments]
        completed = process.run(
            command, limits=process.Limits(_CPU_SECONDS, resident_bytes=8 * 2**30)
        )
        if not results.exists():
            raise UsageError(f"lit did not run: {completed.stderr.strip()[-300:]}")
        codes = {
            test["name"].split()[-1]: test["code"]
            for test in json.loads(results.read_text())["tests"]
        }
    return [codes[file] != "FAIL" for file in names]
