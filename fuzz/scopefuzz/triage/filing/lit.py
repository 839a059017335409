"""Running tests under lit, to see that they fail where they should."""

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
_CPU_SECONDS = 600


def config_text() -> str:
    return resources.files(__package__).joinpath(CONFIG + ".txt").read_text(encoding="utf-8")


def run(target: ToolTarget, tests: Sequence[str]) -> list[bool]:
    """Whether each passes. One that lacks a tool counts as passing, since it shows nothing."""
    with tempfile.TemporaryDirectory(prefix="scopefuzz-") as name:
        folder = Path(name)
        (folder / CONFIG).write_text(config_text(), encoding="utf-8")
        for number, text in enumerate(tests):
            (folder / f"{number}.mlir").write_text(text, encoding="utf-8")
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
    return [codes[f"{number}.mlir"] != "FAIL" for number in range(len(tests))]
