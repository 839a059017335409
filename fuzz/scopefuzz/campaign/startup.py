"""The check before a campaign: the target runs, does something, and a failure would be seen."""

from __future__ import annotations

from dataclasses import replace

from scopecheck.evidence import Outcome, Status
from scopecheck.ir.editing import clone_module
from scopecheck.ir.equivalence import equivalent
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.catalogue.passes import PASSES
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.generate import canary
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE
from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions

_INPUTS = range(3)


def check_target(target: Target) -> list[str]:
    """Raise UsageError if a night on it would prove nothing. Give what it cannot do."""
    output = program = canary.program()
    checker = Checker(target, replace(SCREENING, time_scale=HANG_TIME_SCALE))
    steps = [spec.name for spec in PASSES if spec.changes_canary and target.offers(spec.name)]
    for step in steps:
        # Two, since a batch takes another way through the tool than one program does.
        outcome, _ = target.apply(
            step, [program, clone_module(program)], Conditions(HANG_TIME_SCALE)
        )
        if outcome.status is not Status.OUTPUT or outcome.module is None:
            said = f"{outcome.status.value}: {first_error(outcome.diagnostics)}"
            raise UsageError(f"{target.name} fails {step} on the simplest program ({said})")
        if not equivalent(program, output := outcome.module):
            break
        if step == steps[-1]:
            raise UsageError(f"{target.name} does nothing: {steps[0]} leaves a program as it was")
    for oracle, broken in (
        ("execution", canary.with_other_result),
        ("dominance", canary.with_late_definition),
    ):
        report = checker.compare(
            Subject(program, _INPUTS), Outcome(Status.OUTPUT, broken(output)), ""
        )
        if oracle not in {v.oracle for failure in report.failures for v in failure.violations}:
            raise UsageError(f"the {oracle} oracle misses a planted failure; scopefuzz is broken")
    if not target.offers(TRANSLATE):
        return ["No native runs, since there is no mlir-translate beside the tool."]
    (report,) = checker.start([Subject(program, _INPUTS)])
    checker.run_natively([report])
    return [] if report.ran_natively else [f"No native runs: {report.notes[0].reason}."]
