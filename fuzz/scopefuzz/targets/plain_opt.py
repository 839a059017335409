"""Runs a tool that reads and prints MLIR but is not built on mlir-opt, such as xdsl-opt.

The tool gets only flags that its help lists, under its own names for them. Its failures are
reworded to look like mlir-opt's.
"""

from __future__ import annotations

import re
import signal
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from scopecheck import process
from scopecheck.dialects.builtin import MODULE
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, ParseError, print_module
from scopefuzz.errors import UsageError
from scopefuzz.targets.batches import SPLIT
from scopefuzz.targets.opt import GENERIC, Opt, read_printed
from scopefuzz.targets.target import Conditions

_SPLIT_FLAG = "--split-input-file"
_PIPELINE = "--pass-pipeline"
_OTHER_NAMES = {GENERIC: "--print-op-generic", _PIPELINE: "--passes"}
_OTHER_NAMES["--verify-each=false"] = "--disable-verify"
_EXCEPTION = re.compile(r"(?m)^(?:\w+\.)*(\w*(?:Error|Exception))\b:? *(.*)")
_ON_PURPOSE = ("Parse", "Verify", "Diagnostic", "Argument", "Pass")
"""The prefixes of the exceptions with which a Python tool reports errors. Others are crashes."""
_HELP_SECONDS = 30


def open_tool(path: Path, arguments: Sequence[str]) -> Opt:
    try:
        return Opt(path, arguments)
    except UsageError as error:
        try:
            limits = process.Limits(_HELP_SECONDS, idle_seconds=_HELP_SECONDS / 6)
            said = process.run([path, "--help"], "", limits).stdout
            if "--mlir-disable-threading" not in said and "--" in said:
                return PlainOpt(path, arguments, said)
        except (UsageError, OSError):
            pass
        raise error from None


class PlainOpt(Opt):
    def __init__(self, path: Path, arguments: Sequence[str], help: str) -> None:
        self._words = frozenset(re.findall(r"[\w-]+", help))
        super().__init__(path, arguments)

    def passes_among(self, names: Sequence[str]) -> frozenset[str]:
        return self._words.intersection(names)

    def run(
        self,
        flags: Sequence[str],
        text: str,
        programs: int = 1,
        conditions: Conditions | None = None,
        longest_chunk: int = 0,
    ) -> process.Completed:
        """Run the tool like `Opt.run`, restarting it after each chunk of the input that fails."""
        text = text or print_module(Module.of([]))
        chunks = text.split(SPLIT) if _SPLIT_FLAG in flags else [text]
        outputs, said = list[str](), ""
        while True:
            rest = chunks[len(outputs) :] if _SPLIT_FLAG in self._words else [chunks[len(outputs)]]
            scale = conditions.time_scale if conditions else 20
            limits = self.limits(len(text), len(rest), scale)
            done = process.run([*self.command, *self._spelled(flags)], SPLIT.join(rest), limits)
            *whole, last = re.split(r"(?m)^// -----\n", done.stdout)
            outputs += [*whole, last * done.ok]
            if not done.ok:
                line = 1 + sum(chunk.count("\n") + 1 for chunk in chunks[: len(outputs) - 1])
                done = _as_from_mlir(done, line)
                said += done.stderr
            if len(outputs) >= len(chunks) or (done.ok and len(rest) > 1):
                status = done.status or int(bool(said))
                return replace(done, status=status, stdout=SPLIT.join(outputs), stderr=said)

    def _spelled(self, flags: Sequence[str]) -> Iterator[str]:
        for flag in flags:
            name, _, value = flag.partition("=")
            if name == _PIPELINE:
                passes = value.removeprefix(f"{MODULE}(").removesuffix(")")
                own = name if name in self._words else _OTHER_NAMES[name]
                yield from [f"{own}={value if own == name else passes}"] * bool(passes)
            else:
                yield from [n for n in (flag, _OTHER_NAMES.get(flag, "")) if n in self._words][:1]

    def _batch(
        self, passes: str, modules: list[Module], flags: list[str], conditions: Conditions
    ) -> list[Outcome]:
        """Run the passes on each module as its own input chunk, as they may skip nested modules."""
        texts = list(map(print_module, modules))
        together = [*flags, _SPLIT_FLAG, f"{_PIPELINE}={MODULE}({passes})"]
        printed = self.run(together, SPLIT.join(texts), len(texts), conditions).stdout.split(SPLIT)
        outcomes = []
        for module, text in zip(modules, printed + [""] * len(modules), strict=False):
            try:
                outcomes.append(Outcome(Status.OUTPUT, read_printed(text)))
            except ParseError:
                outcomes.append(self._alone(passes, module, flags, conditions))
        return outcomes


def _as_from_mlir(done: process.Completed, line: int) -> process.Completed:
    *_, (kind, message) = [("", done.stderr.strip()), *_EXCEPTION.findall(done.stderr)]
    if kind == "NotImplementedError":
        message = f"not yet implemented: {message}"
    elif kind and not kind.startswith(_ON_PURPOSE):
        return replace(done, status=-signal.SIGABRT)
    message = (message or done.stderr).strip().rpartition("\n")[2].strip()
    status = 1 if 0 < done.status <= 128 else done.status
    return replace(done, status=status, stderr=f"<stdin>:{line}:1: error: {message}\n")
