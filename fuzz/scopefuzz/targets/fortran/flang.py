"""Runs Flang on a user's Fortran, on FIR, and on generated programs written as Fortran."""

from __future__ import annotations

import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from scopecheck import process, scratch
from scopecheck.evidence import Outcome, Status
from scopecheck.fortran import listing
from scopecheck.fortran.listing import Source
from scopecheck.ir import Module
from scopecheck.ir.llvm_ir import LlvmModule
from scopefuzz.catalogue.fir import HLFIR_TO_FIR
from scopefuzz.catalogue.steps import FlangRun
from scopefuzz.errors import UsageError
from scopefuzz.targets import outcomes
from scopefuzz.targets.fortran import writer
from scopefuzz.targets.fortran.compilers import COMPILING, Compiler, first_error, saved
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
_LOCATION = re.compile(r'(?<=error: )loc\(".*?":\d+:\d+\): ')
"""Matches the place in the scratch folder that Flang puts before a verifier's message."""
_DUMP = re.compile(r"(?m)^// -----// IR Dump \w+ \S+ \(([\w-]*)\).*\n")
_DUMPING = ("-mlir-disable-threading", "-mlir-print-op-generic")


def outcome_of(completed: process.Completed) -> Outcome:
    """Return the outcome of a run of Flang, or of its driver, that has failed."""
    said = completed.stderr
    if "not yet implemented" in said:  # It ends by aborting.
        reason = said[said.index("not yet implemented") :]
        return Outcome(Status.REFUSED, diagnostics=f"error: {reason}")
    killed = re.search(r"unable to execute command: (.*?)(?: \(core dumped\))?\n", said)
    for number in (n for n in signal.Signals if killed and signal.strsignal(n) == killed[1]):
        completed = replace(completed, status=-number)
    outcome = outcomes.failure(completed, re.sub("error: Semantic errors in .*\n", "", said))
    rest, closings = _INVALID.subn("", outcome.diagnostics)
    rest = _LOCATION.sub("", rest)
    is_invalid = outcome.status is Status.ERROR and closings
    return replace(outcome, status=Status.INVALID, diagnostics=rest) if is_invalid else outcome


def for_mlir(*options: str) -> list[str]:
    return [word for option in options for word in ("-mmlir", option)]


@dataclass(frozen=True)
class Flang(Compiler):
    title: str = "Flang"

    @property
    def name(self) -> str:
        return self.title

    def flags_for(self, source: Source) -> list[str]:
        return [*OPENMP, *source.flags]

    @property
    def variants(self) -> Sequence[Sequence[str]]:
        return [("-O0", "-finit-global-zero", "-fwrapv")]

    @property
    def _variables(self) -> dict[str, str]:
        return QUICK_CRASHES | POISONED_HEAP

    def _front_end(self, flags: Sequence[str], text: str, conditions: Conditions) -> Outcome:
        command = [str(self.path), "-fc1", *OPENMP, "-w", "-emit-llvm", *flags, "-o", "-", "-"]
        limits = process.Limits(_CPU_SECONDS * conditions.time_scale)
        done = process.run(command, text, limits, self._variables, int(not conditions.is_fresh))
        return Outcome(Status.OUTPUT, llvm=LlvmModule(done.stdout)) if done.ok else outcome_of(done)

    def apply(self, step: FlangRun, module: Module, conditions: Conditions) -> Outcome:
        try:
            text = writer.subroutine(module)
        except Inexpressible as error:
            return Outcome(Status.REFUSED, diagnostics=f"error: {error}")
        return self._front_end([step.level, "-x", "f95"], text, conditions)

    def lower(self, fir: str, conditions: Conditions) -> Outcome:
        """Return the LLVM IR that Flang makes of HLFIR or FIR, with no optimization.

        Flang would begin by inlining elementals, which is sound only on HLFIR that no pass has
        touched. So the fir-opt beside it first turns HLFIR into FIR.
        """
        if "hlfir." in fir:
            opt = self.path.resolve().with_name("fir-opt")
            command = [str(opt), "--mlir-print-op-generic", *(f"--{name}" for name in HLFIR_TO_FIR)]
            if not (opt.is_file() and (done := process.run(command, fir, COMPILING)).ok):
                return Outcome(Status.REFUSED, diagnostics="error: fir-opt gives no FIR")
            fir = done.stdout
        return self._front_end(["-x", "mlir"], fir, conditions)

    def to_llvm(self, source: Source, time_scale: float) -> LlvmModule | None:
        """Return the unoptimized LLVM IR of a program, with debug information if that works."""
        for debugging in (["-g"], []):
            options = [*debugging, "-O0", "-S", "-emit-llvm", "-o", "-"]
            if (done := self.compile(source, options, time_scale)).ok:
                return LlvmModule(done.stdout)
        return None

    def to_mlir(self, source: Source) -> str | process.Completed:
        """Return the MLIR that Flang would translate to LLVM IR, or else its failed run."""
        with scratch.kept() as folder:
            options = ["-S", "-emit-llvm", "-save-temps=obj", "-o", f"{folder}/output.ll"]
            done = self.compile(source, options)
            # It is there also if translation then fails, which is for a check to show.
            for emitted in folder.glob("*-llvmir.mlir"):
                return emitted.read_text(encoding="utf-8")
        return done

    def dumps(
        self, source: Source, *options: str
    ) -> tuple[list[tuple[str, str]], process.Completed]:
        """Return each pass's name with the MLIR that `options` have Flang print around it."""
        done = self.compile(source, ["-S", "-emit-llvm", *for_mlir(*_DUMPING), *options])
        _, *parts = _DUMP.split(done.stderr)
        texts = (
            re.split(r"(?m)^(?:error|warning|loc\(|PLEASE|LLVM ERROR)", t)[0] for t in parts[1::2]
        )
        return list(zip(parts[::2], texts, strict=True)), done

    def symbols(self, source: Source) -> str:
        """Return Flang's table of a program's symbols, or "" if it rejects the program."""
        flags = [flag for flag in source.flags if re.match("-[IDUf]|-cpp", flag)]
        command = [str(self.path), "-fc1", *OPENMP, *flags, "-w", "-fdebug-dump-symbols"]
        done = process.run([*command, saved(source)], limits=COMPILING)
        return done.stdout if done.ok else ""


@cache
def passes_of(flang: Flang) -> frozenset[str]:
    """Return the names of the passes that `Flang.lower` runs."""
    command = [str(flang.path), "-fc1", *OPENMP, "-emit-llvm", "-x", "mlir", "-o", "-", "-"]
    options = for_mlir("-mlir-disable-threading", "-mlir-print-ir-before-all")
    said = process.run([*command, *options], "func.func @f() { return }").stderr
    return frozenset(_DUMP.findall(said)) - {"inline-elementals"}


def rejection(program: Module, completed: process.Completed) -> str:
    """Return Flang's first error about a listing, after its line and column in the user's file."""
    place = re.search(r"(?m)^(?:\./)?test\.\w+:(\d+):(\d+): error: ", completed.stderr)
    line = listing.lines_of(program).get(int(place[1])) if place else None
    is_own = line and not listing.field(line.statement, listing.ORIGIN)
    where = f":{line.place.split()[1]}:{place[2]}" if line and place and is_own else ""
    return f"{where}: error: {first_error(completed)}" + (
        f" ({line.place})" if line and not is_own else ""
    )


def rejected(source: str, diagnostics: str) -> UsageError:
    """Return the error for the user's file `source`, given Flang's `rejection` of it."""
    return UsageError(source + diagnostics.replace(": error: ", ": Flang rejects it: ", 1))
