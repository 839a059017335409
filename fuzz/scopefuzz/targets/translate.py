"""Runs mlir-translate on batches of programs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scopecheck import process
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, Region, print_module
from scopecheck.ir.llvm_ir import LlvmModule
from scopefuzz.generate.core.symbols import function_op
from scopefuzz.targets import outcomes
from scopefuzz.targets.batches import SPLIT, chunks_with_errors
from scopefuzz.targets.opt import POISONED_HEAP, QUICK_CRASHES, Opt, portable
from scopefuzz.targets.target import Conditions

TO_LLVM_IR = "--mlir-to-llvmir"
_TAG = re.compile(r"\ndeclare void @__scopefuzz_program_(\d+)\(\)\n")
_HEADER = re.compile(r"^(?=; ModuleID = )", re.MULTILINE)
_MARKER = re.compile(r"(?m)^.*: error: .*\n\?scopefuzz (\d+)\n\^\n")
"""Matches the parse error of a marker: a deliberately invalid chunk before each program.

The errors that follow a marker's belong to that program.
"""
_STARTS_PER_PROGRAM = 2
"""The factor on each program's time allowance, as each chunk loads the dialects again."""


def _tagged(module: Module, number: int) -> str:
    """Return the module's text with a declaration added that shows its `number` in the LLVM IR.

    A program that fails prints nothing, so outputs cannot be matched to inputs by position.
    """
    tag = module.body.append(function_op(f"__scopefuzz_program_{number}", True, (), (), Region()))
    text = print_module(module)
    tag.detach()
    return text


class Translator:
    def __init__(self, path: Path, opt: Opt) -> None:
        self.command, self._opt = [str(path), *portable(opt.command[1:]), TO_LLVM_IR], opt

    def _run(
        self, flags: list[str], text: str, count: int, conditions: Conditions
    ) -> process.Completed:
        # Offloaded regions are named after the input file, and some releases refuse a pipe.
        return process.run(
            [*self.command, *flags, process.STDIN],
            self._opt.readable(text),
            self._opt.limits(len(text), count * _STARTS_PER_PROGRAM, conditions.time_scale),
            {**QUICK_CRASHES, **(POISONED_HEAP if conditions.poison_heap else {})},
            fixed_words=int(not conditions.is_fresh),
        )

    def apply(self, modules: Sequence[Module], conditions: Conditions) -> list[Outcome]:
        done: dict[int, Outcome] = {}
        pending = {n: _tagged(module, n) for n, module in enumerate(modules)} if modules[1:] else {}
        while len(pending) > 1 and (found := self._together(pending, conditions)):
            done |= found
            if conditions.until_death and any(map(outcomes.is_death, found.values())):
                return [done.get(n, Outcome(Status.UNTRIED)) for n in range(len(modules))]
            pending = {number: text for number, text in pending.items() if number not in found}
        done = self._with_rejections(modules, done)
        alone = {
            number: self._alone(module, conditions)
            for number, module in enumerate(modules)
            if number not in done or _may_be_the_batchs_fault(done[number])
        }
        done |= self._with_rejections(modules, alone)
        return [done[number] for number in range(len(modules))]

    def _together(self, texts: dict[int, str], conditions: Conditions) -> dict[int, Outcome]:
        """Translate all texts in one process, and return the outcomes that this run settles."""
        chunks = (chunk for n, text in texts.items() for chunk in (f"?scopefuzz {n}\n", text))
        completed = self._run(["--split-input-file"], SPLIT.join(chunks), len(texts), conditions)
        died, parts = outcomes.died(completed), _MARKER.split(completed.stderr)
        said = dict(zip(map(int, parts[1::2]), parts[2::2], strict=True))
        found = {}
        # If the process died, the last output may be cut short, and later ones were in a buffer.
        for output in _HEADER.split(completed.stdout)[: -1 if died else None]:
            if tag := _TAG.search(output):
                llvm = LlvmModule(_TAG.sub("", output).replace(SPLIT, ""))
                found[int(tag[1])] = Outcome(Status.OUTPUT, llvm=llvm)
        flushed = max(found, default=-1) if died else max(texts)
        for number, text in said.items():
            if died and number == max(said):
                found[number] = _failure(completed, text)
            elif "error: " in text or (text.strip() and number not in found and number <= flushed):
                found[number] = _failure(replace(completed, status=1, exceeded=None), text)
        return found

    def _alone(self, module: Module, conditions: Conditions) -> Outcome:
        completed = self._run([], print_module(module), 1, conditions)
        if completed.ok and "error: " not in completed.stderr:
            if not _HEADER.search(completed.stdout):
                return outcomes.broken("mlir-translate printed no LLVM IR")
            return Outcome(Status.OUTPUT, llvm=LlvmModule(completed.stdout))
        return _failure(completed, completed.stderr)

    def _with_rejections(
        self, modules: Sequence[Module], answers: dict[int, Outcome]
    ) -> dict[int, Outcome]:
        """Return the outcomes, with an error marked REJECTED if mlir-opt rejects that input too."""
        doubted = [n for n, outcome in answers.items() if outcome.status is Status.ERROR]
        if not doubted:
            return answers
        texts = [print_module(modules[number]) for number in doubted]
        said = self._opt.run(["--split-input-file"], SPLIT.join(texts), len(texts)).stderr
        rejected = (doubted[index] for index in chunks_with_errors(said, texts))
        return answers | {n: replace(answers[n], status=Status.REJECTED) for n in rejected}


def _may_be_the_batchs_fault(outcome: Outcome) -> bool:
    """Whether a failure in a batch must be retried alone before it is believed.

    A batch has one time limit for all, and MLIR 19 and 20 refuse offloaded regions in a split file.
    """
    has_error = outcome.status is Status.CRASH and "error: " in outcome.diagnostics
    return has_error or outcome.status in (Status.TIMEOUT, Status.ERROR)


def _failure(completed: process.Completed, diagnostics: str) -> Outcome:
    outcome = outcomes.failure(completed, diagnostics)
    # LLVM's verifier has no such prefix.
    is_invalid = (
        outcome.status is Status.ERROR and diagnostics.strip() and "error: " not in diagnostics
    )
    return replace(outcome, status=Status.INVALID) if is_invalid else outcome
