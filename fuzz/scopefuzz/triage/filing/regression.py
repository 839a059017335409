"""Regression, the text of a lit test, and the shell commands that such tests are made of."""

from __future__ import annotations

import re
import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from scopecheck import process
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
_FLAKY = "The failure may come and go, so the test repeats."
_CHECKING = re.compile(r"^not |( 2>&1)? \| (grep|FileCheck) .*")
_DIRECTIVE = re.compile(r"// *(scopefuzz-[\w-]+|[A-Z][-A-Z\d]+):")
_OF_THE_CORPUS = re.compile(r"(?m)^(//|!) *(scopefuzz-[\w-]+|XFAIL|UNSUPPORTED|REQUIRES):.*\n")


@dataclass(frozen=True, slots=True)
class Regression:
    purpose: str
    commands: tuple[str, ...]
    checks: tuple[str, ...]
    program: str
    steps: tuple[Pass, ...] = ()
    """The lowering passes that the test runs, besides the passes of the failure."""
    repeats: int = 1

    @classmethod
    def read(cls, text: str) -> Regression:
        """Return the test that a file of a corpus holds."""
        runs = re.findall(r"(?m)^\s*// RUN: (.*)", text)
        commands = tuple(dict.fromkeys(runs))
        checks = tuple(re.findall(r"(?m)^\s*// (CHECK.*)", text))
        program = directives.without_comments(text).strip() + "\n"
        repeats = len(runs) // len(commands) if runs else 1
        return cls(purpose_in(text), commands, checks, program, repeats=repeats)

    @property
    def shows(self) -> str:
        """The test's commands without FileCheck, which show the failure to a reader."""
        return "\n".join(_CHECKING.sub("", command) for command in self.commands)

    @property
    def prints(self) -> list[str]:
        """The lines that the program must print, if the test executes it."""
        checks = (check.partition(": ") for check in self.checks if "mlir-runner" in self.needs)
        return [line for directive, _, line in checks if directive != "CHECK-NOT"]

    @property
    def without_the_pass(self) -> str:
        """The command that only lowers and runs the program, or "" if there is no other stage."""
        stages = self.shows.split(" | ")
        return joined(stages[1:]) if stages[2:] else ""

    def is_met_by(self, done: process.Completed) -> bool:
        """Whether a run of `shows` succeeded, and printed the right lines if those are known."""
        patterns = (re.escape(line).replace(re.escape("{{.*}}"), ".*") for line in self.prints)
        is_right = not self.prints or re.fullmatch("\n".join(patterns), done.stdout.strip())
        return done.ok and bool(is_right)

    @property
    def needs(self) -> list[str]:
        return [tool for tool in _OPTIONAL_TOOLS if tool in self.commands[0]]

    def text(self, record: str = "") -> str:
        """Return the test file.

        With a corpus `record`, it also gets a REQUIRES line for its tools.
        """
        record += f"// REQUIRES: {', '.join(self.needs)}\n" if record and self.needs else ""
        runs = "".join(f"// RUN: {command}\n" for command in self.commands * self.repeats)
        purpose = comment(f"{_FLAKY} {self.purpose}" if self.repeats > 1 else self.purpose)
        checks = "".join(f"// {directives.defused_pattern(check)}\n" for check in self.checks)
        return "\n".join(filter(None, [record, runs, purpose, checks + self.program]))


def comment(purpose: str) -> str:
    words = directives.defused(purpose)
    return textwrap.fill(words, 100, initial_indent="// ", subsequent_indent="// ") + "\n"


def purpose_in(text: str) -> str:
    """Return the prose of the comments that a test starts with."""
    head = takewhile(lambda line: not line or line.startswith("//"), text.splitlines())
    lines = (line.removeprefix("//") for line in head if not _DIRECTIVE.match(line))
    return " ".join(" ".join(lines).split()).replace(_FLAKY, "").strip()


def for_upstream(text: str) -> str:
    """Return a test of a corpus as it would be added to LLVM, with no record and no marks."""
    return _OF_THE_CORPUS.sub("", text).lstrip()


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
