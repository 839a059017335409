"""Runs Flang on a user's Fortran, and on generated programs that are written as Fortran."""

from __future__ import annotations

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from scopecheck import process
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module
from scopecheck.ir.llvm_ir import LlvmModule
from scopefuzz.catalogue.steps import FlangRun
from scopefuzz.errors import UsageError
from scopefuzz.targets import outcomes
from scopefuzz.targets.fortran import writer
from scopefuzz.targets.fortran.variables import Inexpressible
from scopefuzz.targets.opt import POISONED_HEAP, QUICK_CRASHES
from scopefuzz.targets.target import Conditions

OPENMP = ("-fopenmp", "-fopenmp-version=51")
_CPU_SECONDS = 4
_INVALID = re.compile(
    r"(?m)^error: (verification of lowering to FIR failed|Lowering to LLVM IR failed"
    r"|failed to create the LLVM module)\n"
)
"""Matches Flang's last message after one of its verifiers has rejected its own IR."""


@dataclass(frozen=True)
class Flang:
    path: Path

    def _compile(self, flags: list[str], text: str, conditions: Conditions) -> process.Completed:
        command = [str(self.path), "-fc1", *OPENMP, "-w", "-emit-llvm", *flags, "-"]
        limits = process.Limits(_CPU_SECONDS * conditions.time_scale)
        variables = QUICK_CRASHES | POISONED_HEAP
        return process.run(command, text, limits, variables, int(not conditions.is_fresh))

    def apply(self, step: FlangRun, module: Module, conditions: Conditions) -> Outcome:
        try:
            text = writer.subroutine(module)
        except Inexpressible as error:
            return Outcome(Status.REFUSED, diagnostics=f"error: {error}")
        flags = [step.level, "-x", "f95", "-o", "-"]
        completed = self._compile(flags, text, conditions)
        if completed.ok:
            return Outcome(Status.OUTPUT, llvm=LlvmModule(completed.stdout))
        if "not yet implemented" in completed.stderr:  # It ends by aborting.
            return Outcome(Status.REFUSED, diagnostics=completed.stderr)
        outcome = outcomes.failure(completed, completed.stderr)
        said, closings = _INVALID.subn("", outcome.diagnostics)
        is_invalid = outcome.status is Status.ERROR and closings
        return replace(outcome, status=Status.INVALID, diagnostics=said) if is_invalid else outcome

    def to_mlir(self, text: str, source: str) -> str:
        """Return the MLIR that Flang makes of Fortran `text` just before translating it to LLVM IR.

        Modules and include files are sought in the folder of the file `source`.
        """
        language = "f95-cpp-input" if source.endswith(".F90") else "f95"
        with tempfile.TemporaryDirectory(prefix="scopefuzz-") as folder:
            flags = ["-x", language, "-save-temps=obj", "-module-dir", folder]
            flags += ["-I", str(Path(source).absolute().parent), "-o", f"{folder}/output.ll"]
            completed = self._compile(flags, text, Conditions(time_scale=15))
            # It is there also if translation then fails, which is for a check to show.
            for emitted in Path(folder).glob("*-llvmir.mlir"):
                return emitted.read_text(encoding="utf-8")
        errors = re.findall(
            r"(?m)(?:(:\d+:\d+): )?error: (?!Semantic errors|Could not)(.*)", completed.stderr
        )
        place, reason = errors[0] if errors else ("", "it died")
        raise UsageError(f"{source}{place}: Flang rejects it: {reason}")
