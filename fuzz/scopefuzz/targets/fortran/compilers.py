"""Builds executables from Fortran with any compiler, and runs them."""

from __future__ import annotations

import re
import secrets
import shutil
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scopecheck import process, scratch
from scopecheck.engine.runs import Ending
from scopecheck.fortran.listing import Source
from scopecheck.fortran.transcripts import Transcript
from scopecheck.process import Completed, Limit, Limits

THREADS = {"OMP_NUM_TEAMS": "2", "KMP_TEAMS_THREAD_LIMIT": "32"}
"""The settings that give the host's teams several threads, besides those for a number of them."""
_ENVIRONMENT = {
    **THREADS,
    "OMP_DYNAMIC": "false",
    "OMP_THREAD_LIMIT": "32",
    "KMP_BLOCKTIME": "200us",
    "KMP_AFFINITY": "disabled",
    "KMP_WARNINGS": "0",
    "GOMP_SPINCOUNT": "1000",
    "FORT_FMT_RECL": "1000000",  # Flang would break list-directed output into short lines.
}
_STACKS = {False: "8192", True: '"$(ulimit -H -s)"'}
_LAST_WORDS = re.compile(r"(?m)^.*(?:ERROR STOP|runtime error).*")
_OF_FLANG_ALONE = re.compile(r"-fopenmp-(?:version|targets)=.*|-m(?:llvm|mlir)|-Xflang")
_GNU_FLAGS = ("-ffree-line-length-none", "-fallow-argument-mismatch", "-fno-backtrace")
_GNU_CHECKS = ("-fcheck=bounds,do,mem,pointer", "-ftrapv")
_GNU_GARBAGE = ("-finit-integer=-858993460", "-finit-real=nan", "-finit-logical=true")
COMPILING = Limits(cpu_seconds=15)


def on_threads(count: int) -> dict[str, str]:
    return {"OMP_NUM_THREADS": str(count), "OMP_TEAMS_THREAD_LIMIT": str(count)}


@dataclass(frozen=True, slots=True)
class Executable:
    path: Path
    compiler: str
    has_large_stack: bool = False
    nests: bool = False
    """Whether a parallel region within another gets threads of its own."""

    def _start(self, words: Sequence[str], threads: int, limits: Limits, stdin: str) -> Completed:
        script = f'ulimit -S -s {_STACKS[self.has_large_stack]}; exec "$@"'
        variables = _ENVIRONMENT | on_threads(threads)
        variables["OMP_STACKSIZE"] = "128M" if self.has_large_stack else "8M"
        variables["OMP_MAX_ACTIVE_LEVELS"] = "8" if self.nests else "1"
        return process.run(["/bin/sh", "-c", script, "sh", *words], stdin, limits, variables)

    def run(self, threads: int, limits: Limits, stdin: str = "") -> Transcript:
        done = self._start([str(self.path)], threads, limits, stdin)
        last_words = _LAST_WORDS.search(done.stderr)
        said, ending = last_words[0].strip() if last_words else "", Ending.RETURNED
        if done.exceeded:
            ending = Ending.ENDLESS
            said = "" if done.exceeded is Limit.TIME else f"at the limit on {done.exceeded.value}"
        elif "ERROR STOP" in said and done.status >= 0:
            ending = Ending.ABORTED
        elif done.status < 0 or (said and done.status):
            ending, said = Ending.SIGNAL, said or process.signal_name(done.status)
        return Transcript(self.compiler, threads, done.stdout, ending, done.status, said)

    def memcheck(self, threads: int, limits: Limits) -> str | None:
        """Return valgrind's first complaint or "", or None if it cannot run the program."""
        if (valgrind := shutil.which("valgrind")) is None:
            return None
        done = self._start(
            [valgrind, "-q", "--fair-sched=yes", str(self.path)], threads, limits, ""
        )
        found = re.search(
            r"(?m)^==\d+== (.*(?:uninitialised|Invalid (?:read|write)).*)", done.stderr
        )
        return found[1] if found else "" if done.status >= 0 and not done.exceeded else None


def saved(source: Source) -> str:
    """Put a program into the folder in which the next child runs, and return its name there."""
    file = scratch.folder() / f"test{source.suffix}"
    file.write_text(source.text, encoding="utf-8", errors="surrogateescape")
    return file.name


def ends_by_stack(transcript: Transcript) -> bool:
    return transcript.status == -signal.SIGSEGV


@dataclass(frozen=True)
class Compiler:
    """A Fortran compiler that takes the usual flags."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    def flags_for(self, source: Source) -> list[str]:
        """Return the user's flags without those for Flang alone, and with OpenMP switched on."""
        flags, given = ["-fopenmp", *_GNU_FLAGS], iter(source.flags)
        for flag in given:
            if not _OF_FLANG_ALONE.fullmatch(flag):
                flags.append(flag)
            elif "=" not in flag:
                next(given, None)
        # Flang takes the preprocessor's directives whatever the suffix.
        return flags + ["-cpp"] * bool(re.search(r"(?m)^#", source.text))

    @property
    def variants(self) -> Sequence[Sequence[str]]:
        """The options for builds that should all give a valid program's result."""
        return [
            ("-O0", *_GNU_CHECKS, *_GNU_GARBAGE),
            ("-O2", "-ffast-math", "-fno-finite-math-only"),
        ]

    def compile(self, source: Source, options: Sequence[str], time_scale: float = 1) -> Completed:
        command = [str(self.path), *self.flags_for(source), "-w", *options, saved(source)]
        limits = replace(COMPILING, cpu_seconds=COMPILING.cpu_seconds * time_scale)
        return process.run(command, "", limits, self._variables)

    @property
    def _variables(self) -> dict[str, str]:
        return {"LC_ALL": "C"}

    def build(
        self, source: Source, options: Sequence[str], folder: Path, time_scale: float = 1
    ) -> Executable | Completed:
        """Return the executable that the compiler makes in `folder`, or else its failed run."""
        path = folder / secrets.token_hex(4)
        done = self.compile(source, [*options, "-o", str(path)], time_scale)
        return Executable(path, self.name) if done.ok and path.exists() else done


def first_error(completed: Completed) -> str:
    """Return the first thing that a compiler or its linker holds against a program."""
    pattern = (
        r"undefined reference to \S+|(?<=rror: )(?!Semantic errors|Could not (?:parse|scan)).*"
    )
    found = re.search(pattern, completed.stderr)
    return found[0] if found else f"it ends with {process.signal_name(completed.status)}"
