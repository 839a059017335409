"""Regression, the text of a lit test, and the shell commands that such tests are made of."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from scopecheck.dialects.transform import ERASER, INTERPRETER, schedule_of, without_schedule
from scopecheck.ir import Module
from scopefuzz.catalogue.lowering import fewest_steps
from scopefuzz.catalogue.steps import TRANSLATE, Pass, passes_of
from scopefuzz.targets.opt import POISONED_HEAP, pipeline_flag, portable
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.targets.translate import TO_LLVM_IR
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import directives

LINES_SHOWN = 120
"""The most lines of a stack or an output in a draft or a test, so that both stay readable."""
POISON = "env " + " ".join(f"{name}={value}" for name, value in POISONED_HEAP.items())
_OPTIONAL_TOOLS = ("mlir-translate", "mlir-runner", "mlir_c_runner_utils", "libomp")


@dataclass(frozen=True, slots=True)
class Regression:
    purpose: str
    commands: tuple[str, ...]
    checks: tuple[str, ...]
    program: str
    shows: str
    """The test's first command without FileCheck, which shows the failure to a reader."""
    steps: tuple[Pass, ...] = ()
    """The lowering passes that the test runs, besides the passes of the failure."""
    prints: tuple[str, ...] = ()
    """The lines that the program must print, if the test executes it."""
    repeats: int = 1

    @property
    def needs(self) -> list[str]:
        return [tool for tool in _OPTIONAL_TOOLS if tool in self.commands[0]]

    def text(self, record: str = "") -> str:
        """Return the test file.

        With a corpus `record`, it also gets a REQUIRES line for its tools.
        """
        record += f"// REQUIRES: {', '.join(self.needs)}\n" if record and self.needs else ""
        flaky = "The failure may come and go, so the test repeats. " if self.repeats > 1 else ""
        runs = "".join(f"// RUN: {command}\n" for command in self.commands * self.repeats)
        purpose = textwrap.fill(
            directives.defused(flaky + self.purpose),
            100,
            initial_indent="// ",
            subsequent_indent="// ",
        )
        checks = "".join(f"// {directives.defused_pattern(check)}\n" for check in self.checks)
        return "\n".join(filter(None, [record, runs, purpose + "\n", checks + self.program]))


def opt_stage(target: ToolTarget, steps: Sequence[Pass]) -> str:
    passes = target.anchored(*steps)
    return shlex.join(["mlir-opt", *target.arguments, pipeline_flag(passes)]).replace("%", "%%")


def lowering_steps(target: ToolTarget, modules: Sequence[Module]) -> tuple[Pass, ...]:
    steps = [
        step for step in fewest_steps(map(without_schedule, modules)) if step.name != INTERPRETER
    ]
    erasing = [Pass(ERASER)] if any(map(schedule_of, modules)) else []
    return tuple(filter(target.offers, (*erasing, *steps)))


def lowering_stage(target: ToolTarget, modules: Sequence[Module]) -> str:
    return opt_stage(target, lowering_steps(target, modules)) + " --verify-each=false"


def stages_of(case: Case, target: ToolTarget) -> list[str]:
    """Return the mlir-opt and mlir-translate commands that run the case's pipeline, in order."""
    steps = passes_of(case.pipeline)
    stages = [opt_stage(target, steps)] if steps else []
    if TRANSLATE in case.pipeline:
        needs_lowering = target.lowering_for(case.module)
        stages += [lowering_stage(target, [case.module])] if needs_lowering else []
        stages.append(" ".join(["mlir-translate", *portable(target.arguments), TO_LLVM_IR]))
    return stages


def joined(stages: Sequence[str], prefix: str = "") -> str:
    return " | ".join([f"{prefix} {stages[0]} %s".strip(), *stages[1:]])
