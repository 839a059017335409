"""Runs mlir-opt, or a tool built on it, on batches of programs.

A crash or hang on one program costs the other programs of its batch little time.
"""

from __future__ import annotations

import copy
import math
import re
import shutil
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from scopecheck import process
from scopecheck.dialects.builtin import MODULE
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, ParseError, print_module, read_module
from scopecheck.ir.opdef import defined_ops
from scopecheck.ir.printer import print_op
from scopecheck.oracles.diagnostics import first_error, generalize, stack_of
from scopefuzz.errors import UsageError
from scopefuzz.targets import batches, mnemonics, outcomes
from scopefuzz.targets.paths import lend_files_named_in
from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions

GENERIC = "--mlir-print-op-generic"
LOCAL_SCOPE = "--mlir-print-local-scope"
UNREGISTERED = "--allow-unregistered-dialect"
POISONED_HEAP = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
"""The environment that makes glibc overwrite freed memory, so that a use after free crashes.

The per-thread cache is switched off because memory that goes there is not overwritten.
"""
QUICK_CRASHES = {"LLVM_DISABLE_SYMBOLIZATION": "1", "LLVM_DISABLE_CRASH_REPORT": "1"}

_ONE_THREAD = "--mlir-disable-threading"
_UNVERIFIED = "--verify-each=false"
_PATTERN_COUNTER = "--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count={}"
_FOUND_FAULT = re.compile(r"(?m)^<stdin>:\d+:\d+: error: ")
_LARGEST_GROUP = 64
_VERIFIED_TOGETHER = 8
"""How many programs share a chunk when they are only verified. If it fails, each gets its own."""
_UNGROUPED = 4
"""The largest batch in which each program gets its own chunk of the tool's split input file.

Larger batches put several programs in a chunk, and must rerun them if one fails.
"""
_MIN_START_SECONDS = 0.04
# Limits, in units of what the tool takes to start. A typical pass takes a thirtieth of that.
_STARTS_PER_RUN = 8
_STARTS_PER_PROGRAM = 0.15
_CHARACTERS_PER_START = 100_000
_VALGRIND_SLOWDOWN = 60
_PATIENT_SCALE = 20
"""The factor on time limits for runs that only probe the tool, or parse and print."""
# How long a tool may sleep. One that works on another machine does so whenever it runs.
_FIRST_IDLE_SECONDS = 5.0
_MIN_IDLE_SECONDS = 2.0
_CONFIRMED_IDLE_SCALE = 4


def pipeline_flag(passes: str) -> str:
    """Return the flag that has a tool run `passes` on a module."""
    return f"--pass-pipeline={MODULE}({passes})"


def portable(arguments: Iterable[str]) -> list[str]:
    """Return those of mlir-opt's `arguments` that other MLIR tools take too, so no plugin flags."""
    return [flag for flag in arguments if flag.lstrip("-") == UNREGISTERED.lstrip("-")]


class Opt:
    """A program that behaves like mlir-opt, with time limits scaled to its start-up time."""

    def __init__(self, path: Path, arguments: Sequence[str]) -> None:
        self.command = [str(path), *arguments]
        self.start_seconds, self._idle_seconds = 1.0, _FIRST_IDLE_SECONDS
        fresh = Conditions(_PATIENT_SCALE, poison_heap=False, is_fresh=True)
        try:
            passes, sample = batches.trial()
            probe = self.run([GENERIC, pipeline_flag(passes)], sample, 1, fresh)
            self._has_marker = probe.ok and batches.markers_work(probe.stderr)
            probe = probe if probe.ok or probe.exceeded else self.run([GENERIC], "", 1, fresh)
        except OSError as error:
            raise UsageError(f"cannot run {path}: {error.strerror}") from error
        if not probe.ok or f'"{MODULE}"' not in probe.stdout:
            reason = first_error(probe.stderr) or "it does not print an empty module"
            raise UsageError(f"{path} does not behave like mlir-opt: {reason}")
        # The first start may have had to read the libraries from disk.
        began = time.monotonic()
        warm = min(probe.cpu_seconds, self.run([], "", 1, fresh).cpu_seconds)
        asleep = time.monotonic() - began - warm
        self._idle_seconds = max(_MIN_IDLE_SECONDS, asleep * _STARTS_PER_RUN)
        self.start_seconds = max(warm, _MIN_START_SECONDS)
        self._last_accepted = ""
        self._anchored: dict[str, str] = {}
        self._from_verifier: dict[str, bool] = {}
        self._failure_rates: dict[str, float] = {}

    def with_flag(self, flag: str) -> Opt:
        """Return a copy of this tool that adds `flag` to every run, and shares its caches."""
        other = copy.copy(self)
        other.command = [*self.command, flag]
        return other

    def limits(self, characters: int, programs: int = 1, time_scale: float = 1) -> process.Limits:
        starts = (
            _STARTS_PER_RUN + programs * _STARTS_PER_PROGRAM + characters / _CHARACTERS_PER_START
        )
        idle = self._idle_seconds * (_CONFIRMED_IDLE_SCALE if time_scale >= HANG_TIME_SCALE else 1)
        return process.Limits(self.start_seconds * starts * time_scale, idle_seconds=idle)

    def run(
        self,
        flags: Sequence[str],
        text: str,
        programs: int = 1,
        conditions: Conditions | None = None,
        longest_chunk: int = 0,
    ) -> process.Completed:
        """Run the tool with `flags` on `text`, which holds this many `programs`, under limits.

        If `longest_chunk`, a size in characters, is given, the tool is stopped as hanging once it
        has printed no progress marker for longer than such a chunk should take.
        """
        conditions = conditions or Conditions(_PATIENT_SCALE, poison_heap=False)
        limits = self.limits(len(text), programs, conditions.time_scale)
        if longest_chunk and self._has_marker:
            silence = self.limits(longest_chunk, 1, conditions.time_scale).cpu_seconds / 2
            limits = replace(limits, cpu_seconds=limits.cpu_seconds * 4, silent_seconds=silence)
        if conditions.most_patterns is not None:
            flags = [*flags, _PATTERN_COUNTER.format(conditions.most_patterns)]
        text = self.readable(text)
        lend_files_named_in(flags)
        return process.run(
            [*self.command, _ONE_THREAD, *flags],
            text,
            limits,
            {**QUICK_CRASHES, **(POISONED_HEAP if conditions.poison_heap else {})},
            fixed_words=int(not conditions.is_fresh),
        )

    def readable(self, text: str) -> str:
        """Return IR in a spelling that the tool can parse."""
        needs_help = mnemonics.are_ambiguous(text) and self._confuses_attributes
        return mnemonics.told_apart(text) if needs_help else text

    @cached_property
    def _confuses_attributes(self) -> bool:
        limits = self.limits(0, time_scale=_PATIENT_SCALE)
        printed = process.run([*self.command, GENERIC], mnemonics.SAMPLE, limits)
        return printed.ok and not mnemonics.are_ambiguous(printed.stdout)

    def passes_among(self, names: Sequence[str]) -> frozenset[str]:
        """Return the flags that the tool's `--help` lists, which include its pass names.

        A wrapped MLIR library has no such list, and answers with those of `names` that it knows.
        """
        return frozenset(
            re.findall(r"(?m)^ +--(\S+) ", self.run(["--help"], " ".join(names)).stdout)
        )

    def verified(self, modules: Sequence[Module]) -> list[Module]:
        """Return the modules that pass the tool's verifier, without any that crash it."""
        plain = [module for module in modules if not module.preamble]
        step = _VERIFIED_TOGETHER
        groups = [plain[start : start + step] for start in range(0, len(plain) - 1, step)]
        texts = ["".join(m.printed or print_op(m.op) for m in group) for group in groups]
        valid = {module for at in self._accepted(texts, step) for module in groups[at]}
        rest = [module for module in modules if module not in valid]
        valid.update(rest[at] for at in self._accepted(list(map(print_module, rest)), 1))
        return [module for module in modules if module in valid]

    def _accepted(self, texts: Sequence[str], programs_each: int) -> list[int]:
        """Return the positions of the texts that the tool parses and verifies."""
        if not texts:
            return []
        count = 2 * len(texts) * programs_each
        done = self.run(["--split-input-file"], batches.SPLIT.join(texts), count)
        rejected = batches.chunks_with_errors(done.stderr, texts)
        if done.ok or (done.status == 1 and rejected):
            return [at for at in range(len(texts)) if at not in rejected]
        half = len(texts) // 2
        later = self._accepted(texts[half:], programs_each) if half else []
        return self._accepted(texts[:half], programs_each) + [half + at for at in later]

    def anchored(self, step: str) -> str:
        """Return the pass `step` with the nesting that it needs to run on a module.

        Raises UsageError if the tool cannot run it.
        """
        if step not in self._anchored:
            error = ""
            anchors = [*(name for name, op in defined_ops().items() if op.is_function), "any"]
            for option in (step, *(f"{anchor}({step})" for anchor in anchors)):
                probe = self.run([pipeline_flag(option)], "")
                is_misplaced = re.search("restricted to|unable to schedule", probe.stderr)
                # A pass that finds fault with the empty module has at least been run.
                if probe.ok or (_FOUND_FAULT.search(probe.stderr) and not is_misplaced):
                    self._anchored[step] = option
                    break
                error = error or first_error(probe.stderr).rpartition("error: ")[2]
                if not is_misplaced:
                    break
            if step not in self._anchored:
                raise UsageError(f"{Path(self.command[0]).name} cannot run '{step}': {error}")
        return self._anchored[step]

    def anchors(self, step: str) -> list[str]:
        """Return the names of the ops that the pass `step` is nested on, outermost first."""
        return re.findall(r"([\w.]+) ?\(", self.anchored(step).partition("{")[0])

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
        texts = {module: module.printed or print_op(module.op) for module in modules}
        done: dict[Module, Outcome] = {}
        pending, suspects = list(texts), list[Module]()
        # A group of n costs 1/n of a chunk for each program, and n times the rate in lost output.
        rate = self._failure_rates.get(passes, 0.01)
        size = min(round((rate + 1e-6) ** -0.5), _LARGEST_GROUP)
        while pending or suspects:
            step = size if len(pending) > _UNGROUPED else 1
            groups = [[module] for module in suspects]
            groups += [pending[start : start + step] for start in range(0, len(pending), step)]
            found, unexplained = self._together(passes, groups, texts, flags, conditions)
            done.update(found)
            if conditions.until_death and any(map(outcomes.is_death, found.values())):
                break
            suspects = [module for group in unexplained if group[1:] for module in group]
            for (module,) in (group for group in unexplained if not group[1:]):
                done[module] = self._alone(passes, module, flags, conditions)
            pending = [m for group in groups for m in group if m not in done and m not in suspects]
        failures = sum(outcome.status is not Status.OUTPUT for outcome in done.values())
        self._failure_rates[passes] = (rate + failures / len(done)) / 2 if done else rate
        return [done.get(module) or Outcome(Status.UNTRIED) for module in modules]

    def _together(
        self,
        passes: str,
        groups: list[list[Module]],
        texts: dict[Module, str],
        flags: list[str],
        conditions: Conditions,
    ) -> tuple[dict[Module, Outcome], list[list[Module]]]:
        """Run the passes on all groups of programs in one process.

        Return the outcomes that this settles, and the groups that failed with no program to blame.
        """
        preamble = groups[0][0].preamble
        marked = self._has_marker
        chunks = [
            batches.chunk(n, preamble, [texts[m] for m in g], marked=marked)
            for n, g in enumerate(groups)
        ]
        flags = [*flags, "--split-input-file", *([] if preamble else [LOCAL_SCOPE])]
        completed = self.run(
            [*flags, pipeline_flag(batches.pipeline(passes, marked=marked))],
            batches.SPLIT.join(chunks),
            sum(map(len, groups)),
            conditions,
            max(map(len, chunks)),
        )
        answers = batches.answers(
            chunks, completed.stdout, completed.stderr, as_text=conditions.as_text
        )
        died = outcomes.died(completed)
        gentle = replace(completed, status=1, exceeded=None)
        last = max((n for n, a in enumerate(answers) if a.begun or a.outputs), default=-1)
        unheard = not self._has_marker and "error: " in completed.stderr
        found: dict[Module, Outcome] = {}
        unexplained = []
        for number, (group, answer) in enumerate(zip(groups, answers, strict=True)):
            said = list(zip(group, answer.said, strict=False))
            failed = {m: outcomes.failure(gentle, text) for m, text in said if "error: " in text}
            if died and number == last and said and not answer.ended:
                failed[said[-1][0]] = outcomes.failure(completed, said[-1][1])
            if answer.outputs and len(answer.outputs) == len(group) and not unheard:
                # A pass may print an error and carry on, which is as good as a refusal.
                found |= dict(zip(group, answer.outputs, strict=True))
                warned = (pair for pair in said if "warning: " in pair[1])
                found |= {m: replace(found[m], diagnostics=text) for m, text in warned} | failed
            elif failed:
                found |= {m: self._attribute(o, passes, m, conditions) for m, o in failed.items()}
            elif answer.rejection and self._has_marker and len(group) == 1:
                found[group[0]] = Outcome(Status.REJECTED, diagnostics=answer.rejection)
            elif not died or answer.rejection:
                unexplained.append(group)
        # Output that was still in a buffer when the tool died is lost through no fault of its own.
        if died and not (last >= 0 and answers[last].said and not answers[last].ended):
            near = groups[max(last, 0) : last + 2]
            unexplained += [g for g in near if g[0] not in found and g not in unexplained]
        return found, unexplained or ([] if found else groups[:1])

    def _alone(
        self, passes: str, module: Module, flags: list[str], conditions: Conditions
    ) -> Outcome:
        text = print_module(module)
        no_aliases = [] if module.preamble else [LOCAL_SCOPE]
        completed = self.run([*flags, *no_aliases, pipeline_flag(passes)], text, 1, conditions)
        if completed.ok:
            try:
                output = read_printed(_without_chatter(completed.stdout))
                return _success(output, completed, completed.stderr)
            except ParseError as error:
                return outcomes.broken(f"its output cannot be read: {error.problem}")
        outcome = outcomes.failure(completed, completed.stderr)
        if outcome.status not in (Status.TIMEOUT, Status.BROKEN) and text != self._last_accepted:
            if not (plain := self.run([GENERIC], text)).ok:
                return Outcome(Status.REJECTED, diagnostics=plain.stderr)
            self._last_accepted = text
        return self._attribute(outcome, passes, module, conditions)

    def _attribute(
        self, outcome: Outcome, passes: str, module: Module, conditions: Conditions
    ) -> Outcome:
        """Return the outcome, marked INVALID if its error goes away without the verifier."""
        if outcome.status not in (Status.ERROR, Status.REFUSED):
            return outcome
        error, output = generalize(first_error(outcome.diagnostics)), None
        if conditions.explain or error not in self._from_verifier:
            rerun = self.run(
                [GENERIC, _UNVERIFIED, pipeline_flag(passes)], print_module(module), 1, conditions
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

    def stuck_in(self, passes: str, module: Module) -> list[str]:
        """Return the functions that two runs of a hanging tool are both in, innermost first.

        LLVM prints its stack when the kernel ends it for using up its CPU time or its memory.
        Now and then it prints none, and that run is repeated.
        """
        text = self.readable(print_module(module))
        limits = self.limits(len(text), time_scale=_PATIENT_SCALE)
        seconds = math.ceil(self.limits(len(text)).cpu_seconds)
        script = f'ulimit -S -t {seconds}; ulimit -v {limits.resident_bytes >> 10}; exec "$@"'
        command = ["/bin/sh", "-c", script, "sh", *self.command, _ONE_THREAD, pipeline_flag(passes)]
        runs = (process.run(command, text, limits, QUICK_CRASHES | POISONED_HEAP) for _ in range(5))
        stacks = filter(None, (stack_of(run.stderr) for run in runs))
        first, second = next(stacks, []), next(stacks, [])
        return [name for name in first if name in second]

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
        command = [
            valgrind,
            *options,
            *self.command,
            _ONE_THREAD,
            pipeline_flag(passes),
        ]
        limits = self.limits(0, time_scale=_VALGRIND_SLOWDOWN)
        text = self.readable(print_module(module))
        return process.run(command, text, limits, QUICK_CRASHES).stderr


def read_printed(text: str) -> Module:
    """Parse a tool's output.

    Raises ParseError if it is empty, since a tool always prints a module.
    """
    if f'"{MODULE}"' not in text:
        raise ParseError(text, 0, "it is not MLIR" if text.strip() else "it printed nothing")
    return read_module(text)


def _without_chatter(text: str) -> str:
    """Return a tool's output without what a pass printed before it, as an analysis does."""
    starts = [match.start() for match in re.finditer(rf'(?m)(^[#!].*\n)*^"{MODULE}"', text)]
    return text[starts[-1] :] if starts else text


def _success(output: Module, completed: process.Completed, diagnostics: str) -> Outcome:
    """Return the outcome of a run that gave output.

    A pass that printed an error counts as failed.
    """
    if "error: " in diagnostics:
        return outcomes.failure(completed, diagnostics)
    return Outcome(Status.OUTPUT, output, diagnostics=diagnostics)
