"""Running mlir-translate on batches."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scopecheck import process
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, Region, print_module
from scopecheck.llvmir.model import LlvmModule
from scopefuzz.generate.symbols import function_op
from scopefuzz.targets import outcomes
from scopefuzz.targets.batches import SPLIT
from scopefuzz.targets.opt import POISONED_HEAP, QUICK_CRASHES, Opt, portable
from scopefuzz.targets.target import Conditions

TO_LLVM_IR = "--mlir-to-llvmir"
_TAG = re.compile(r"\ndeclare void @__scopefuzz_program_(\d+)\(\)\n")
_HEADER = re.compile(r"^(?=; ModuleID = )", re.MULTILINE)
_STARTS_PER_PROGRAM = 2
"""Each chunk of a split file loads the dialects again."""


def _tagged(module: Module, number: int) -> str:
    """A chunk that fails prints nothing, so each output must say whose it is."""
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
            text,
            self._opt.limits(len(text), count * _STARTS_PER_PROGRAM, conditions.patience),
            {**QUICK_CRASHES, **(POISONED_HEAP if conditions.poison_heap else {})},
        )

    def apply(self, modules: Sequence[Module], conditions: Conditions) -> list[Outcome]:
        done: dict[int, Outcome] = {}
        texts = [_tagged(module, n) for n, module in enumerate(modules)] if modules[1:] else []
        pending = list(range(len(texts)))
        while len(pending) > 1:
            text = SPLIT.join(texts[number] for number in pending)
            completed = self._run(["--split-input-file"], text, len(pending), conditions)
            finished = completed.status in (0, 1) and not completed.exceeded
            # If the process died, the last output may be cut short.
            for output in _HEADER.split(completed.stdout)[: None if finished else -1]:
                if tag := _TAG.search(output):
                    llvm = LlvmModule(_TAG.sub("", output).replace(SPLIT, ""))
                    done[int(tag[1])] = Outcome(Status.OUTPUT, llvm=llvm)
            pending = [] if finished else [n for n in pending if n > max(done, default=-1)]
            # Output is buffered, so the culprit is one of the next few.
            while pending:
                number = pending.pop(0)
                done[number] = self._alone(modules[number], conditions)
                if (
                    done[number].status in (Status.CRASH, Status.TIMEOUT)
                    or done[number].exit_status < 0
                ):
                    break
        return [done.get(n) or self._alone(module, conditions) for n, module in enumerate(modules)]

    def _alone(self, module: Module, conditions: Conditions) -> Outcome:
        text = print_module(module)
        completed = self._run([], text, 1, conditions)
        if completed.ok and "error: " not in completed.stderr:
            return Outcome(Status.OUTPUT, llvm=LlvmModule(completed.stdout))
        outcome = outcomes.failure(completed, completed.stderr)
        if outcome.status is not Status.ERROR:
            return outcome
        if "error: " not in completed.stderr and completed.stderr.strip():
            return replace(outcome, status=Status.INVALID)  # LLVM's verifier has no such prefix.
        return outcome if self._opt.run([], text).ok else replace(outcome, status=Status.REJECTED)
