"""Running a program like mlir-opt on batches.

Each program is a module within one outer module, which costs a fraction of `--split-input-file`.
A pass that prints a line comes first for each, so the count of those lines names the program that
crashed, hung or failed. Without that pass, the batch is halved until the program stands alone.
"""

from __future__ import annotations

import re
import shutil
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path

from scopecheck import process
from scopecheck.diagnostics import first_error, generalize
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, ParseError, print_module, read_module, read_modules
from scopecheck.ir.printer import print_op
from scopefuzz.errors import UsageError
from scopefuzz.targets import outcomes
from scopefuzz.targets.target import Conditions

GENERIC = "--mlir-print-op-generic"
POISONED_HEAP = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
"""glibc then overwrites memory as it is freed, which its per-thread cache would skip."""
QUICK_CRASHES = {"LLVM_DISABLE_SYMBOLIZATION": "1", "LLVM_DISABLE_CRASH_REPORT": "1"}

_MARKER_PASS = "print-op-stats"
_MARKER = re.compile(r"Operations encountered:\n-+\n(?: +\S+ +, \d+\n)*")
_LAST = '"builtin.module"() ({ ^bb0: }) : () -> ()\n'
"""An empty module ends each batch, so that a failure in printing is not pinned on the last one."""
_UNVERIFIED = "--verify-each=false"
_SMALLEST_WINDOW = 16
_MIN_START_SECONDS = 0.04
# Limits, in units of what the tool takes to start. A typical pass takes a thirtieth of that.
_STARTS_PER_RUN = 8
_STARTS_PER_PROGRAM = 0.15
_CHARACTERS_PER_START = 100_000
_VALGRIND_SLOWDOWN = 60


class Opt:
    def __init__(self, path: Path, arguments: Sequence[str]) -> None:
        self.command = [str(path), *arguments]
        self.start_seconds = 1.0
        try:
            probe = self.run([GENERIC, f"--pass-pipeline=builtin.module({_MARKER_PASS})"], "")
            self._has_marker = bool(_MARKER.search(probe.stderr))
            probe = probe if probe.ok else self.run([GENERIC], "")
        except OSError as error:
            raise UsageError(f"cannot run {path}: {error.strerror}") from error
        if not probe.ok or '"builtin.module"' not in probe.stdout:
            reason = first_error(probe.stderr) or "it does not print an empty module"
            raise UsageError(f"{path} does not behave like mlir-opt: {reason}")
        # The first start may have had to read the libraries from disk.
        warm = min(probe.cpu_seconds, self.run([], "").cpu_seconds)
        self.start_seconds = max(warm, _MIN_START_SECONDS)
        self._anchored: dict[str, str] = {}
        self._from_verifier: dict[str, bool] = {}

    def limits(self, characters: int, programs: int = 1, patience: float = 1) -> process.Limits:
        starts = (
            _STARTS_PER_RUN + programs * _STARTS_PER_PROGRAM + characters / _CHARACTERS_PER_START
        )
        return process.Limits(self.start_seconds * starts * patience)

    def run(
        self,
        flags: Sequence[str],
        text: str,
        programs: int = 1,
        conditions: Conditions | None = None,
    ) -> process.Completed:
        conditions = conditions or Conditions(patience=20, poison_heap=False)
        return process.run(
            [*self.command, "--mlir-disable-threading", *flags],
            text,
            self.limits(len(text), programs, conditions.patience),
            {**QUICK_CRASHES, **(POISONED_HEAP if conditions.poison_heap else {})},
        )

    def anchored(self, step: str) -> str:
        """`step` with the nesting that it needs to run on a module."""
        if step not in self._anchored:
            error = ""
            for option in (step, f"func.func({step})", f"llvm.func({step})", f"any({step})"):
                probe = self.run([f"--pass-pipeline=builtin.module({option})"], "")
                if probe.ok:
                    self._anchored[step] = option
                    break
                error = error or first_error(probe.stderr).rpartition("error: ")[2]
                if not re.search("restricted to|unable to schedule", probe.stderr):
                    break
            if step not in self._anchored:
                raise UsageError(f"{Path(self.command[0]).name} cannot run '{step}': {error}")
        return self._anchored[step]

    def apply(
        self, passes: str, modules: Sequence[Module], conditions: Conditions, *, verify: bool = True
    ) -> list[Outcome]:
        flags = [GENERIC, *([] if verify else [_UNVERIFIED])]
        results: list[Outcome] = []
        # Aliases stand at the top of a file, so only programs that share them share a batch.
        for _, group in groupby(modules, lambda module: module.preamble):
            results += self._batch(passes, list(group), flags, conditions)
        return results

    def _batch(
        self, passes: str, modules: list[Module], flags: list[str], conditions: Conditions
    ) -> list[Outcome]:
        if len(modules) == 1:
            return [self._alone(passes, modules[0], flags, conditions)]
        texts = {module: print_op(module.op) for module in modules}
        done: dict[Module, Outcome] = {}
        pending, window = list(texts), len(texts)
        while pending:
            chunk, pending = pending[:window], pending[window:]
            found = self._together(passes, chunk, texts, flags, conditions)
            if found is None and len(chunk) == 1:
                found = {chunk[0]: self._alone(passes, chunk[0], flags, conditions)}
            done.update(found or {})
            if found is None:
                pending, window = chunk + pending, len(chunk) // 2
            elif len(found) < len(chunk):
                # Those before the culprit have passed but their output is lost, so they go last.
                last = max(map(chunk.index, found))
                pending = chunk[last + 1 :] + pending + [m for m in chunk[:last] if m not in found]
                window = max(_SMALLEST_WINDOW, 4 * last)
            else:
                window *= 2
        return [done[module] for module in modules]

    def _together(
        self,
        passes: str,
        chunk: list[Module],
        texts: dict[Module, str],
        flags: list[str],
        conditions: Conditions,
    ) -> dict[Module, Outcome] | None:
        """Every outcome, or only the culprits', or None if it is not known who failed."""
        preamble = chunk[0].preamble
        pieces = [
            preamble + '"builtin.module"() ({\n',
            *(texts[m] for m in chunk),
            _LAST + "}) : () -> ()\n",
        ]
        marker = f"{_MARKER_PASS}," if self._has_marker else ""
        pipeline = f"--pass-pipeline=builtin.module(builtin.module({marker}{passes}))"
        no_aliases = [] if preamble else ["--mlir-print-local-scope"]
        completed = self.run(
            [*flags, *no_aliases, pipeline], "".join(pieces), len(chunk), conditions
        )
        said = _MARKER.split(completed.stderr)[1:]
        if completed.ok:
            return _all_successes(chunk, completed, said)
        if said:
            # Newer releases go on to the next module after an error.
            gentle = replace(completed, status=1, exceeded=None)
            errors = [(m, text) for m, text in zip(chunk, said, strict=False) if "error: " in text]
            failed = {module: outcomes.failure(gentle, text) for module, text in errors}
            if completed != gentle and len(said) <= len(chunk):
                failed[chunk[len(said) - 1]] = outcomes.failure(completed, said[-1])
            if not failed:
                return None
            return {m: self._attribute(found, passes, m, conditions) for m, found in failed.items()}
        if line := re.match(r"<stdin>:(\d+):\d+: error", completed.stderr):
            starts = list(accumulate(piece.count("\n") for piece in pieces))
            culprit = chunk[min(max(bisect_right(starts, int(line[1]) - 1) - 1, 0), len(chunk) - 1)]
            if self._has_marker and completed.status == 1:
                return {culprit: Outcome(Status.REJECTED, diagnostics=completed.stderr)}
        return None

    def _alone(
        self, passes: str, module: Module, flags: list[str], conditions: Conditions
    ) -> Outcome:
        text = print_module(module)
        no_aliases = [] if module.preamble else ["--mlir-print-local-scope"]
        completed = self.run([*flags, *no_aliases, _pipeline(passes)], text, 1, conditions)
        if completed.ok:
            try:
                return _success(read_module(completed.stdout), completed, completed.stderr)
            except ParseError as error:
                return Outcome(
                    Status.ERROR, diagnostics=f"error: the output cannot be read: {error}"
                )
        outcome = outcomes.failure(completed, completed.stderr)
        if outcome.status is not Status.TIMEOUT and not (plain := self.run([GENERIC], text)).ok:
            return Outcome(Status.REJECTED, diagnostics=plain.stderr)
        return self._attribute(outcome, passes, module, conditions)

    def _attribute(
        self, outcome: Outcome, passes: str, module: Module, conditions: Conditions
    ) -> Outcome:
        """An error is the verifier's if it goes away when the verifier is off."""
        if outcome.status not in (Status.ERROR, Status.REFUSED):
            return outcome
        error, output = generalize(first_error(outcome.diagnostics)), None
        if conditions.explain or error not in self._from_verifier:
            rerun = self.run(
                [GENERIC, _UNVERIFIED, _pipeline(passes)], print_module(module), 1, conditions
            )
            self._from_verifier[error] = bool(error) and error != generalize(
                first_error(rerun.stderr)
            )
            try:
                output = read_module(rerun.stdout) if rerun.ok else None
            except ParseError:
                output = None
        return (
            replace(outcome, status=Status.INVALID, module=output)
            if self._from_verifier[error]
            else outcome
        )

    def memcheck(self, passes: str, module: Module) -> str:
        valgrind = shutil.which("valgrind")
        if valgrind is None:
            return ""
        options = [
            "-q",
            "--exit-on-first-error=yes",
            "--error-exitcode=1",
            "--undef-value-errors=no",
            "--vgdb=no",
        ]
        command = [valgrind, *options, *self.command, "--mlir-disable-threading", _pipeline(passes)]
        limits = self.limits(0, patience=_VALGRIND_SLOWDOWN)
        return process.run(command, print_module(module), limits, QUICK_CRASHES).stderr


def _pipeline(passes: str) -> str:
    return f"--pass-pipeline=builtin.module({passes})"


def _all_successes(
    chunk: list[Module], completed: process.Completed, said: list[str]
) -> dict[Module, Outcome] | None:
    try:
        outputs = read_modules(completed.stdout)
    except ParseError:
        return None
    if len(outputs) != len(chunk) + 1 or (not said and "error: " in completed.stderr):
        return None
    rows = zip(chunk, outputs, said or [""] * len(chunk), strict=False)
    return {module: _success(output, completed, text) for module, output, text in rows}


def _success(output: Module, completed: process.Completed, diagnostics: str) -> Outcome:
    """A pass may print an error and carry on, which is as good as a refusal."""
    if "error: " in diagnostics:
        return outcomes.failure(completed, diagnostics)
    return Outcome(Status.OUTPUT, output)
