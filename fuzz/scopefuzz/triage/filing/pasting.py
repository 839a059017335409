"""Turns a test's commands into ones that a reader can paste, and runs them as the reader would."""

from __future__ import annotations

import os
import re
import signal
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scopecheck import process
from scopecheck.oracles.diagnostics import stack_of
from scopefuzz.findings.markup import block
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.filing.regression import LINES_SHOWN, Regression

INPUT = "input.mlir"
_SUBSTITUTIONS = {
    "%%": "%",
    "%s": INPUT,
    "%t": "output",
    "%mlir_c_runner_utils": '"$(ls "$LIB"/libmlir_c_runner_utils.so* | head -n 1)"',
    "%libomp": '"$LIB/libomp.so"',
}


def for_a_shell(command: str, target: ToolTarget) -> str:
    """Return a lit command with files in the place of lit's names, and one stage a line."""
    plain = re.sub("|".join(_SUBSTITUTIONS), lambda match: _SUBSTITUTIONS[match[0]], command)
    plain = re.sub(r" \| (?=env |timeout |mlir-)", " |\n  ", plain)
    if "$LIB" not in plain or not (runner := target.toolchain.runner()):
        return plain
    libraries = f'LIB=$(dirname "$(realpath "$(command -v {runner.name})")")/../lib\n'
    return libraries + plain.replace(" mlir-runner ", f" {runner.name} ")


def run(command: str, target: ToolTarget, name: str, text: str) -> process.Completed:
    """Run a shell command with the target's tools, in a folder that holds `text` as `name`."""
    toolchain = target.toolchain
    with tempfile.TemporaryDirectory(prefix="scopefuzz-") as folder:
        Path(folder, name).write_text(text, encoding="utf-8")
        Path(folder, "mlir-opt").symlink_to(toolchain.opt)
        places = [folder, str(toolchain.opt.resolve().parent), os.environ["PATH"]]
        environment = {"PATH": os.pathsep.join(places), "LLVM_DISABLE_SYMBOLIZATION": "1"}
        environment["JITDUMPDIR"] = folder
        script = ["sh", "-c", f'cd "$0"\n{command}', folder]
        done = process.run(script, environment=environment).of_its_command()
    return replace(done, stderr=done.stderr.replace(f"{folder}/", ""))  # Flang gives full paths.


def run_test(test: Regression, command: str, target: ToolTarget) -> process.Completed:
    """Run one of lit's commands on a test's program."""
    return run(for_a_shell(command, target), target, INPUT, test.program)


def _cut(lines: list[str]) -> str:
    return "\n".join(lines[:LINES_SHOWN] + ["..."] * (len(lines) > LINES_SHOWN))


def shown(done: process.Completed, language: str = "") -> Iterator[str]:
    """Yield Markdown for what a command printed, and for how it ended if it failed."""
    if done.stdout.strip():
        yield block(_cut(done.stdout.splitlines()), language)
    said, _, dump = done.stderr.partition("PLEASE submit a bug report")
    if said.strip():
        yield block(_cut(said.splitlines()))
    if stack := stack_of(dump):
        yield "It crashes, with these functions on the stack, the innermost first:"
        yield block(_cut(stack))
    elif done.exceeded:
        yield "It does not finish."
    elif done.status < 0:
        yield f"It is ended by {signal.Signals(-done.status).name}."
