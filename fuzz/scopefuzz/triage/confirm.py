"""Confirms a failure by running its program alone, and narrows it to the step at fault."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scopecheck.dialects import transform
from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.evidence import Kind
from scopecheck.ir import Module
from scopefuzz.catalogue.passes import CANONICALIZER
from scopefuzz.catalogue.steps import Pass, Pipeline, Step
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import KERNEL_STEPS, THOROUGH, Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.finding import Result
from scopefuzz.targets import Target
from scopefuzz.targets.target import Conditions
from scopefuzz.triage.builds import result_on
from scopefuzz.triage.case import Case
from scopefuzz.triage.reproduction import Likeness, Sought, reproduce, shown_in

FIRST_FUEL = 400_000
"""The interpreter's step limit in a first attempt to confirm a failure.

It is low because most failures show in short runs, while other arguments may run for very long.
"""


def confirm(
    target: Target,
    module: Module,
    pipeline: Pipeline,
    sought: Sought,
    effort: Effort = THOROUGH,
    inputs: Sequence[int] = ALL_INPUTS,
) -> Case | None:
    """Run a program alone, and return the Case of the sought failure, or None if it has none.

    If the failing step also fails by itself on its own input, the case keeps only those two.
    """
    target, tries = target.admitting([module]), [(sought, effort)]
    if effort.fuel > FIRST_FUEL:
        tries.insert(0, (sought.in_one_run, replace(effort, fuel=FIRST_FUEL)))
    reports = (reproduce(target, module, pipeline, *one, inputs).report for one in tries)
    found = next(filter(None, (shown_in(report, sought) for report in reports)), None)
    if found is None:
        return None
    failure, violation = found
    whole = Case(target, module, pipeline, failure, violation)
    if pipeline == (failure.step,):
        return replace(whole, module=failure.input)
    # The arguments of a lowered function may no longer be ones that can be made up.
    return confirm(target, failure.input, (failure.step,), sought, effort, inputs) or whole


def interim_effort(kind: Kind, *, flaky: bool = False) -> Effort:
    """Return the check settings for the middle of triage: thorough runs, but short time limits.

    With `flaky`, the compiler is run often enough to measure how often it fails.
    """
    fuel = THOROUGH.fuel if kind is Kind.WRONG_CODE else 0
    time_scale = 1 if kind is Kind.HANG else 2
    repeats = THOROUGH.repeats * flaky
    return Effort(fuel, repeats, careful=True, time_scale=time_scale, kernel_steps=KERNEL_STEPS)


def again(
    case: Case, module: Module, pipeline: Pipeline, inputs: Sequence[int] = ALL_INPUTS
) -> Case | None:
    """Return the Case of `module` and `pipeline` if they fail as `case` does, or else None."""
    sought = case.sought.loosened(Likeness.CONSEQUENCE)
    effort = interim_effort(case.violation.kind, flaky=case.is_flaky)
    found = confirm(case.target, module, pipeline, sought, effort, inputs)
    return found and replace(found, moves=case.moves)


def with_simpler_step(case: Case) -> Case:
    """Return the case with the simplest step that fails in the same way.

    That may be the canonicalizer, a part of the pass, or the pass with no options. The nesting
    stays, since a pass may do something else, or not run at all, on another op.
    """
    for pipeline in _simpler_pipelines(case):
        if all(map(case.target.offers, pipeline)):
            quick = Checker(case.target).check([Subject(case.module, case.inputs)], pipeline)[0]
            found = shown_in(quick, case.sought)
            if found and found[0].step == pipeline[-1]:
                return again(case, found[0].input, pipeline[-1:], case.inputs) or case
    return case


def with_shorter_schedule(case: Case) -> Case | None:
    """Return the failure of the first step of a schedule that gives invalid IR, if it is not last.

    The transform interpreter verifies nothing between steps, so the later ones fail in many ways.
    """
    modules = (
        transform.beginnings(case.module) if case.failure.step.name == transform.INTERPRETER else ()
    )
    sought, effort = Sought(Kind.INVALID_IR).in_one_run, interim_effort(Kind.INVALID_IR)
    cases = (confirm(case.target, module, case.pipeline, sought, effort) for module in modules)
    return next(filter(None, cases), None)


def _simpler_pipelines(case: Case) -> list[Pipeline]:
    step = case.pipeline[-1]
    if len(case.pipeline) > 1:
        return []
    options: list[Pipeline] = [(Step.of(step.name),)]
    if isinstance(step, Pass):
        parts = [(CANONICALIZER,), *case.target.catalogue[step].parts]
        if len(step.members) == 1:
            parts.append((step.name,))
        options = [tuple(map(step.in_its_place, part)) for part in parts]
    return [option for option in dict.fromkeys(options) if option != case.pipeline]


def is_steady(case: Case) -> bool:
    """Whether the case fails in every one of many runs. Confirming stops after a few failures."""
    if case.is_flaky or case.violation.is_native:
        return False
    step, evidence = case.failure.step, case.failure.evidence
    runs = THOROUGH.repeats if case.violation.kind in (Kind.CRASH, Kind.INVALID_IR) else 0
    outcomes = (case.target.apply(step, [evidence.before], Conditions(2))[0] for _ in range(runs))
    return all(outcome.status is evidence.outcome.status for outcome in outcomes)


def result_elsewhere(case: Case, build: Target) -> Result:
    """Return whether another build passes the case, in enough runs for a flaky failure to show."""
    effort = replace(interim_effort(case.violation.kind), time_scale=THOROUGH.time_scale)
    sought = Sought.of(case.violation, case.failure.rate)
    return result_on(build, case.target, case.module, case.pipeline, sought, effort)


def passes_on(build: Target | None, case: Case) -> bool:
    return build is not None and result_elsewhere(case, build) is Result.PASSES
