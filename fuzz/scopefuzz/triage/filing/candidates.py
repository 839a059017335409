"""Writes the candidate lit tests for a failure. Each checks for the right behaviour."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace

from scopecheck.evidence import Execution, Kind, Status
from scopecheck.ir import Module
from scopecheck.ir.attributes import reference
from scopecheck.ir.opdef import OPDEFS
from scopecheck.ir.symbols import is_declaration, is_public
from scopecheck.oracles import oracle_named
from scopecheck.oracles.diagnostics import first_error
from scopecheck.oracles.execution import LEAK
from scopefuzz.catalogue.steps import TRANSLATE, passes_of
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate import driver
from scopefuzz.generate.driver.body import Inexpressible
from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.targets.translate import TO_LLVM_IR
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import directives, lit, pasting
from scopefuzz.triage.filing.account import what_happens
from scopefuzz.triage.filing.regression import (
    POISON,
    Regression,
    joined,
    lowering_stage,
    lowering_steps,
    opt_stage,
    stages_of,
)

_TIMEOUT = "timeout 10"
_MISSING_SYMBOLS = "Symbols not found"
_OUTLINE = r"^define|alloca |@__kmpc_[a-z0-9_]+|@__tgt_[a-z0-9_]+|@free|@malloc"


def _checked(case: Case, command: str, purpose: str, checks: Iterable[str]) -> Regression:
    program = directives.program_text(case)
    return Regression(purpose, (f"{command} | FileCheck %s",), tuple(checks), program)


def _literal(text: str) -> str:
    return re.sub(r"\{\{|\[\[", lambda match: "{{" + re.escape(match[0]) + "}}", text)


def _lines(target: ToolTarget, module: Module) -> list[str]:
    lines = map(str.strip, directives.without_comments(target.write(module)).splitlines())
    return [line for line in lines if line and line[0] not in "#!"]


def _label(module: Module) -> str:
    """Return a CHECK line for a symbol that every correct output of the module has."""
    public = (
        name
        for name, op in module.symbols().items()
        if op.opdef.is_function and is_public(op) and not is_declaration(op)
    )
    plain = (name for name in public if not re.search(r"\{\{|\[\[", name))  # FileCheck's syntax.
    return next((f"CHECK: {reference(name)}" for name in plain), "CHECK: {{[mM]odule}}")


def _transforms(case: Case, target: ToolTarget) -> bool:
    """Whether the failing pass is an optimization, for which changing nothing is correct."""
    return case.failure.step.name not in [step.name for step in (*target.lowering, TRANSLATE)]


def must_succeed(case: Case, target: ToolTarget) -> Iterator[Regression]:
    stages, kind = stages_of(case, target), case.violation.kind
    if oracle_named(case.violation.oracle).compares_repeats:
        twice = (*(f"{joined(stages)} > %t.{n}" for n in "12"), "diff %t.1 %t.2")
        purpose, program = (
            "The output must be the same on every run.",
            directives.program_text(case),
        )
        yield Regression(purpose, twice, (), program)
        return
    # A device module keeps none of the host's functions.
    label = "CHECK: ModuleID" if TRANSLATE in case.pipeline else _label(case.module)
    commands = [joined(stages, p) for p in ((_TIMEOUT,) if kind is Kind.HANG else ("", POISON))]
    if kind is Kind.INVALID_IR and TRANSLATE not in case.pipeline:
        # The verifier skips unreachable blocks, but the parser does not.
        commands.append(joined([*stages, shlex.join(["mlir-opt", *target.arguments])]))
    for command in commands:
        yield _checked(case, command, what_happens(case), [label])


def structural(case: Case, target: ToolTarget) -> Iterator[Regression]:
    if checks := case.violation.checks:
        yield _checked(case, joined(stages_of(case, target)), what_happens(case), checks)


def runnable(case: Case, target: ToolTarget) -> Iterator[Regression]:
    """Yield a test that executes the miscompiled program with mlir-runner and checks its output.

    It makes the call that failed, since another call might show a second bug. Only a race may use
    another.
    """
    llvm, own = case.failure.evidence.outcome.llvm, case.execution
    if not (own and target.toolchain.runner()) or (llvm and llvm.is_for_device):
        return  # The runner would fail on code for a device, fixed or not.
    for violation in reversed(case.failure.violations):
        if (run := violation.execution) and (run.call == own.call or run.expected.parallel_depth):
            yield from _running(replace(case, violation=violation), target, run)
            return


def _running(case: Case, target: ToolTarget, execution: Execution) -> Iterator[Regression]:
    if not (found := _with_controls(case, target, execution)):
        return
    test, controls = found
    if _MISSING_SYMBOLS in pasting.run_test(test, test.shows, target).stderr:
        return  # It needs a library that the runner lacks, and so fails on a fixed build too.
    is_sound = not controls or all(lit.run(target, [control.text() for control in controls]))
    if is_sound or _prints_the_wrong_result(case, target, execution):
        yield test


def _prints_the_wrong_result(case: Case, target: ToolTarget, execution: Execution) -> bool:
    """Whether the program prints the oracle's wrong result, both with its pass and without it.

    The lowering then has the same bug, as with a fold, and one fix will make the test pass.
    """
    if not execution.actual:
        return False
    swapped = replace(execution, expected=execution.actual, actual=execution.expected)
    if not (found := _with_controls(case, target, swapped)):
        return False
    test, controls = found
    return all(lit.run(target, [one.text() for one in (test, *controls)]))


def _with_controls(
    case: Case, target: ToolTarget, execution: Execution
) -> tuple[Regression, list[Regression]] | None:
    """Return a test that expects `execution.expected`, and tests that must pass for it to count."""
    try:
        module, lines = driver.with_driver(
            case.module,
            execution,
            lambda text: target.read(text, "the test's driver"),
            counts_heap=case.violation.symptom == LEAK,
        )
    except Inexpressible:
        return None
    steps = passes_of(case.pipeline)
    modules = list(filter(None, (module, case.failure.evidence.outcome.module)))
    is_lowered = not (steps or target.lowering_for(module))
    stages = [opt_stage(target, steps)] if steps else []
    stages += [] if is_lowered else [lowering_stage(target, modules)]
    runner = f"{_TIMEOUT} mlir-runner -e {driver.ENTRY} --entry-point-result=void"
    runner += " --shared-libs=%mlir_c_runner_utils"
    if execution.expected.parallel_depth or (execution.actual and execution.actual.parallel_depth):
        threads = execution.threads or 4
        settings = (
            f"OMP_NUM_THREADS={threads} OMP_NUM_TEAMS={min(threads, 4)} KMP_TEAMS_THREAD_LIMIT=32"
        )
        settings += f" OMP_TEAMS_THREAD_LIMIT={threads} OMP_MAX_ACTIVE_LEVELS=8"
        runner = f"env {settings} {runner},%libomp"
    elif any(op.opdef.has_clauses for op in module.op.walk()):
        runner += ",%libomp"
    checks = (
        "CHECK-NOT: {{[0-9]+}}",
        f"CHECK: {lines[0]}",
        *(f"CHECK-NEXT: {line}" for line in lines[1:]),
        "CHECK-NOT: {{[0-9]+}}",
    )

    def test(before_running: list[str]) -> Regression:
        command = joined([*before_running, runner])
        return Regression(
            what_happens(case),
            (f"{command} | FileCheck %s --match-full-lines",),
            checks,
            directives.defused_program(target.write(module)),
            () if is_lowered else lowering_steps(target, modules),
        )

    # Without the step at fault the test must pass, and with it there must be a program to run.
    # Otherwise it fails for some other reason.
    controls = [test(stages[1:])] if steps and _transforms(case, target) else []
    if steps:
        translates = target.offers(TRANSLATE) and TRANSLATE not in case.pipeline
        reader = f"mlir-translate {TO_LLVM_IR}" if translates else "mlir-opt"
        controls.append(replace(test(stages), commands=(joined([*stages, reader]),)))
    return test(stages), controls


def about_the_culprit(case: Case, target: ToolTarget) -> Iterator[Regression]:
    """Yield FileCheck tests for the op at fault, where running the program would show nothing.

    That is the case for poison and for a trap whose result is unused. The tests check that the pass
    does not create the op, or that the op stays inside the op that guards it.
    """
    output, culprit = case.failure.evidence.outcome.module, case.violation.symptom.culprit
    if not (output and culprit):
        return
    name, *flags = culprit.split()
    if not OPDEFS[name].is_pure:
        return  # An access only suffers from what went wrong before, and a fix may keep it.

    def forms(module: Module) -> list[str]:
        found = (line[line.index(name) :] for line in _lines(target, module) if f"{name} " in line)
        flagged = (_literal(form) for form in found if all(flag in form for flag in flags))
        # Only the name of an integer constant says what the value is.
        return [re.sub(r"%(?!c-?\d)[\w#]+", "%{{[^ ,]+}}", form) for form in flagged]

    old, label = forms(case.module), _label(case.module)
    made = [f"CHECK-NOT: {form}" for form in dict.fromkeys(forms(output)) if form not in old]
    guards = (
        holder.name
        for op in case.module.op.walk()
        if op.name == name
        for holder in op.ancestors()
        if not holder.opdef.is_isolated
    )
    options = [[label, *made]] if made else []
    options += [[label, f"CHECK-NOT: {name}", f"CHECK: {guard}"] for guard in dict.fromkeys(guards)]
    untouched = joined([shlex.join(["mlir-opt", *target.arguments])])
    for checks in options:
        control = _checked(case, untouched, "", checks)
        if not _transforms(case, target) or lit.run(target, [control.text()])[0]:
            yield _checked(case, joined(stages_of(case, target)), what_happens(case), checks)


def _exactly(case: Case, target: ToolTarget, lines: list[str], why: str) -> Regression:
    checks = [f"CHECK: {_literal(lines[0])}", *(f"CHECK-NEXT: {_literal(x)}" for x in lines[1:])]
    return _checked(case, joined(stages_of(case, target)), f"{what_happens(case)} {why}", checks)


def as_fixed(case: Case, target: ToolTarget, fixed: ToolTarget) -> Iterator[Regression]:
    """Yield a test that expects what the build `fixed` does: its exact output, or its refusal."""
    module = fixed.read(directives.program_text(case), "the reproducer")
    fixed = fixed.admitting([module])
    (report,) = Checker(fixed, Effort(0, time_scale=HANG_TIME_SCALE)).check(
        [Subject(module, [])], case.pipeline
    )
    if report.completed and TRANSLATE not in case.pipeline:
        why = f"The test expects the output of {fixed.version}, which has the fix."
        yield _exactly(case, target, _lines(fixed, report.current.module), why)
    elif len(case.pipeline) == len(stages := stages_of(case, target)) == 1:
        (outcome,) = fixed.apply(case.pipeline[0], [module], Conditions(HANG_TIME_SCALE))
        error = first_error(outcome.diagnostics)
        if error and outcome.status in (Status.REFUSED, Status.ERROR):
            command = joined(stages, _TIMEOUT if case.violation.stalls else "")
            yield Regression(
                f"{what_happens(case)} {fixed.version} refuses the input.",
                (f"not {command} 2>&1 | FileCheck %s",),
                (f"CHECK: error: {_literal(error)}", "CHECK-NOT: Stack dump"),
                directives.program_text(case),
            )


def unchanged(case: Case, target: ToolTarget) -> Iterator[Regression]:
    """Yield the test of last resort, which expects the pass to leave the program unchanged.

    That is usually the right result, since a reduced program holds little besides the ops that the
    pass wrongly rewrites.
    """
    if _transforms(case, target):
        why = "The pass should leave this program as it is."
        yield _exactly(case, target, _lines(target, case.module), why)


def translated_otherwise(case: Case, target: ToolTarget) -> Iterator[Regression]:
    """Yield the last resort for translated code that cannot be run, or not run so as to fail.

    That is device code and most races. Their fixes move an alloca or change the calls of the
    runtime, so the test expects the order of those to differ from today's.
    """
    if llvm := case.failure.evidence.outcome.llvm:
        outline = " ".join(" ".join(re.findall(_OUTLINE, llvm.text, re.MULTILINE)).split())
        command = f"{joined(stages_of(case, target))} | grep -oE '{_OUTLINE}' | paste -s -d ' '"
        purpose = f"{what_happens(case)} A fix changes the allocas or the calls of the runtime."
        yield _checked(case, command, purpose, [f"CHECK-NOT: {outline}{{{{$}}}}"])
