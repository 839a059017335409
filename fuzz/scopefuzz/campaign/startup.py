"""The check before a campaign that the target works and that the oracles would see a failure."""

from __future__ import annotations

from dataclasses import replace

from scopecheck.evidence import Outcome, Status
from scopecheck.ir.editing import clone_module
from scopecheck.ir.equivalence import equivalent
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.catalogue.passes import PASSES
from scopefuzz.catalogue.steps import TRANSLATE
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.generate import canary
from scopefuzz.sources.generated import INPUTS_PER_PROGRAM
from scopefuzz.targets import Target
from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions


def check_target(target: Target, *, natively: bool = True) -> list[str]:
    """Try the target on a small program, and return warnings about checks that cannot run.

    Raises UsageError if the target fails, changes nothing, or if an oracle misses a planted bug.
    """
    output = program = canary.program()
    checker = Checker(target, replace(SCREENING, time_scale=HANG_TIME_SCALE))
    steps = [spec.step() for spec in PASSES if spec.changes_canary and target.offers(spec.step())]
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
            Subject(program, range(INPUTS_PER_PROGRAM)), Outcome(Status.OUTPUT, broken(output))
        )
        if oracle not in {v.oracle for failure in report.failures for v in failure.violations}:
            raise UsageError(f"the {oracle} oracle misses a planted failure; scopefuzz is broken")
    if not target.offers(TRANSLATE):
        return ["No native runs, since there is no mlir-translate beside the tool."]
    if not natively:
        return []
    (report,) = checker.start([Subject(program, range(INPUTS_PER_PROGRAM))])
    checker.run_natively([report])
    return [] if report.ran_natively else [f"No native runs: {report.notes[0].reason}."]
