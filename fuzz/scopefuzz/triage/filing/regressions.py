"""The lit tests for a failure. Each is tried under lit, and kept only if it fails there."""

from __future__ import annotations

import math
import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scopecheck.evidence import Kind
from scopecheck.ir import Module
from scopecheck.ir.symbols import is_declaration, is_public
from scopefuzz.catalogue.lowering import fewest_steps
from scopefuzz.errors import UsageError
from scopefuzz.generate import driver
from scopefuzz.targets import pipelines
from scopefuzz.targets.opt import POISONED_HEAP, portable
from scopefuzz.targets.pipelines import TRANSLATE, pass_name
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.targets.translate import TO_LLVM_IR
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import directives, lit

_MISS_CHANCE = 0.01
_TRIALS = 16
_TRIALS_OF_A_CRASH = 48
"""On a clean heap a use after free may crash five times in six, which can look like always."""
_MAX_REPEATS = 60
_TIMEOUT = "timeout 10"
_POISON = "env " + " ".join(f"{name}={value}" for name, value in POISONED_HEAP.items())


@dataclass(frozen=True, slots=True)
class Regression:
    purpose: str
    commands: tuple[str, ...]
    checks: tuple[str, ...]
    program: str
    repeats: int = 1

    def text(self, record: str = "") -> str:
        """With a `record` it is the corpus's copy, which also says what it needs."""
        needs = [
            t
            for t in ("mlir-translate", "mlir-runner", "mlir_c_runner_utils", "libomp")
            if t in self.commands[0]
        ]
        record += f"// REQUIRES: {', '.join(needs)}\n" if record and needs else ""
        flaky = "The failure comes and goes, so the test repeats. " if self.repeats > 1 else ""
        runs = "".join(f"// RUN: {command}\n" for command in self.commands * self.repeats)
        purpose = textwrap.fill(
            directives.defused(flaky + self.purpose),
            100,
            initial_indent="// ",
            subsequent_indent="// ",
        )
        checks = "".join(f"// {directives.defused_pattern(check)}\n" for check in self.checks)
        return "\n".join(filter(None, [record, runs, purpose + "\n", checks + self.program]))


def _opt(target: ToolTarget, steps: Sequence[str]) -> str:
    passes = ",".join(map(target.opt.anchored, steps))
    return shlex.join(["mlir-opt", *target.arguments, pipelines.flag(passes)]).replace("%", "%%")


def _stages(case: Case, target: ToolTarget) -> list[str]:
    steps = [step for step in case.pipeline if step != TRANSLATE]
    stages = [_opt(target, steps)] if steps else []
    if TRANSLATE in case.pipeline:
        stages += [_lowering(target, [case.module])] if target.lowering_for(case.module) else []
        stages.append(" ".join(["mlir-translate", *portable(target.arguments), TO_LLVM_IR]))
    return stages


def _lowering(target: ToolTarget, modules: Sequence[Module]) -> str:
    steps = list(filter(target.offers, fewest_steps(modules)))
    return _opt(target, steps) + " --verify-each=false"


def _command(stages: Sequence[str], prefix: str = "") -> str:
    return " | ".join([f"{prefix} {stages[0]} %s".strip(), *stages[1:]])


def _label(module: Module) -> str:
    """A symbol that any correct output has."""
    public = (
        name
        for name, op in module.symbols().items()
        if op.opdef.is_function and is_public(op) and not is_declaration(op)
    )
    return next((f"CHECK: @{name}" for name in public), "CHECK: {{[mM]odule}}")


def _must_succeed(case: Case, target: ToolTarget) -> Iterator[Regression]:
    stages, program, kind = (
        _stages(case, target),
        directives.program_text(case),
        case.violation.kind,
    )
    # A device module keeps none of the host's functions.
    label = "CHECK: ModuleID" if TRANSLATE in case.pipeline else _label(case.module)
    if case.violation.oracle == "determinism":
        twice = (*(f"{_command(stages)} > %t.{n}" for n in "12"), "diff %t.1 %t.2")
        yield Regression("The output must be the same on every run.", twice, (), program)
        return
    goal = {Kind.HANG: "finish", Kind.CRASH: "not crash"}.get(kind, "give valid IR")
    commands = [_command(stages, p) for p in ((_TIMEOUT,) if kind is Kind.HANG else ("", _POISON))]
    if kind is Kind.INVALID_IR and TRANSLATE not in case.pipeline:
        # The verifier skips unreachable blocks, but the parser does not.
        commands.append(_command([*stages, shlex.join(["mlir-opt", *target.arguments])]))
    purpose = f"This must {goal}. The failure: {case.violation.message}"
    for command in commands:
        yield Regression(purpose, (f"{command} | FileCheck %s",), (label,), program)


def _structural(case: Case, target: ToolTarget) -> Iterator[Regression]:
    if checks := case.violation.checks:
        command = _command(_stages(case, target)) + " | FileCheck %s"
        yield Regression(
            f"The failure: {case.violation.message}",
            (command,),
            checks,
            directives.program_text(case),
        )


def _runnable(case: Case, target: ToolTarget) -> Iterator[Regression]:
    executions = [v.execution for v in reversed(case.failure.violations) if v.execution]
    if not executions or not target.toolchain.runner():
        return
    execution = executions[0]
    try:
        module, lines = driver.with_driver(
            case.module, execution, lambda text: target.read(text, "the test's driver")
        )
    except driver.Inexpressible:
        return
    steps = [step for step in case.pipeline if step != TRANSLATE]
    stages = [_opt(target, steps)] if steps else []
    if steps or target.lowering_for(module):
        stages.append(
            _lowering(target, list(filter(None, (module, case.failure.evidence.outcome.module))))
        )
    runner = f"{_TIMEOUT} mlir-runner -e {driver.ENTRY} --entry-point-result=void"
    runner += " --shared-libs=%mlir_c_runner_utils"
    if execution.expected.parallel_depth:
        threads = execution.threads or 4
        settings = (
            f"OMP_NUM_THREADS={threads} OMP_NUM_TEAMS={min(threads, 4)} KMP_TEAMS_THREAD_LIMIT=32"
        )
        settings += f" OMP_TEAMS_THREAD_LIMIT={threads} OMP_MAX_ACTIVE_LEVELS=8"
        runner = f"env {settings} {runner},%libomp"
    checks = (
        f"CHECK: {lines[0]}",
        *(f"CHECK-NEXT: {line}" for line in lines[1:]),
        "CHECK-NOT: {{[0-9]+}}",
    )

    def test(before_running: list[str]) -> Regression:
        command = _command([*before_running, runner]) + " | FileCheck %s --match-full-lines"
        return Regression(
            f"The failure: {case.violation.message}",
            (command,),
            checks,
            directives.defused_program(target.write(module)),
        )

    # Without the step at fault the test must pass, or it fails for some other reason.
    has_control = bool(steps) and pass_name(case.failure.step) not in (*target.lowering, TRANSLATE)
    if not has_control or lit.run(target, [test(stages[1:]).text()])[0]:
        yield test(stages)


def _not_this_output(case: Case, target: ToolTarget) -> Iterator[Regression]:
    """Poison shows in no run, so a test can only say that the output is not the wrong one."""
    outcome = case.failure.evidence.outcome
    if outcome.module is None:
        return
    wrong = map(str.strip, directives.without_comments(target.write(outcome.module)).splitlines())
    lines = [
        re.sub(r"\{\{|\[\[", lambda m: "{{" + re.escape(m[0]) + "}}", line)
        for line in wrong
        if line and line[0] not in "#!"
    ]
    command = _command(_stages(case, target))
    commands = (f"{command} > %t", "not FileCheck %s --check-prefix=WRONG < %t")
    purpose = f"The output must not be the one below, where, {case.violation.message}"
    yield Regression(
        purpose, commands, tuple(f"WRONG: {line}" for line in lines), directives.program_text(case)
    )


def _first_that_fails(
    target: ToolTarget, candidates: Iterator[Regression], trials: int = 1
) -> Regression | None:
    """The first that fails every time, or else the likeliest to, repeated until a miss is rare."""
    best: tuple[float, Regression] | None = None
    for candidate in candidates:
        outcomes = lit.run(target, [candidate.text()] * trials)
        rate = outcomes.count(False) / len(outcomes)
        if rate == 1:
            return candidate
        if rate > (best[0] if best else 0):
            best = rate, candidate
    if best is None:
        return None
    # The rate is from few trials, so go by the lower end of what it may be.
    low = max(best[0] - 2 * math.sqrt(best[0] * (1 - best[0]) / trials), best[0] / 3)
    repeats = math.ceil(math.log(_MISS_CHANCE) / math.log(1 - low))
    return replace(best[1], repeats=min(repeats, _MAX_REPEATS))


def make(case: Case, target: ToolTarget) -> list[Regression]:
    """One test, or for wrong code a structural one and then one that runs."""
    violation, stalls = case.violation, case.violation.stalls
    if violation.kind is Kind.WRONG_CODE:
        threaded = any(
            v.execution and v.execution.expected.parallel_depth for v in case.failure.violations
        )
        trials = _TRIALS_OF_A_CRASH if case.is_flaky else 1
        runs = max(trials, _TRIALS if threaded and not stalls else 1)
        tests = [
            _first_that_fails(target, _structural(case, target), trials),
            _first_that_fails(target, _runnable(case, target), runs),
        ]
        if not any(tests):
            tests = [_first_that_fails(target, _not_this_output(case, target), trials)]
    elif violation.checks:
        tests = [_first_that_fails(target, _structural(case, target))]
    else:
        trials = 1 if stalls else _TRIALS_OF_A_CRASH if violation.kind is Kind.CRASH else _TRIALS
        tests = [_first_that_fails(target, _must_succeed(case, target), trials)]
    if not any(tests):
        raise UsageError(
            f"no test with upstream tools alone shows this failure: {violation.message}"
        )
    return [test for test in tests if test]
