"""Confirms a failure by running its program alone, and narrows it to the step at fault."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import Module
from scopefuzz.catalogue.passes import CANONICALIZER
from scopefuzz.catalogue.steps import Pass, Pipeline, Step
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH, Effort
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.finding import Result
from scopefuzz.targets import Target
from scopefuzz.triage.builds import FLAKY_ATTEMPTS, THREADED_ATTEMPTS, result_on
from scopefuzz.triage.case import Case

FIRST_FUEL = 400_000
"""The interpreter's step limit in a first attempt to confirm a failure.

It is low because most failures show in short runs, while other arguments may run for very long.
"""

Wanted = Callable[[Violation], bool]
"""A test of whether a violation is the one that is being looked for."""


def matching(report: Report, wanted: Wanted) -> tuple[Failure, Violation] | None:
    pairs = ((failure, v) for failure in report.failures for v in failure.violations)
    return next((pair for pair in pairs if wanted(pair[1])), None)


def confirm(
    target: Target,
    module: Module,
    pipeline: Pipeline,
    wanted: Wanted,
    effort: Effort = THOROUGH,
    inputs: Sequence[int] = ALL_INPUTS,
) -> Case | None:
    """Run a program alone, and return the Case of its `wanted` violation, or None if it has none.

    If the failing step also fails by itself on its own input, the case keeps only those two.
    """
    target = target.admitting([module])
    for fuel in sorted({min(effort.fuel, FIRST_FUEL), effort.fuel}):
        checker = Checker(target, replace(effort, fuel=fuel))
        if found := matching(checker.check([Subject(module, inputs)], pipeline)[0], wanted):
            break
    if found is None:
        return None
    failure, violation = found
    whole = Case(target, module, pipeline, failure, violation)
    if pipeline == (failure.step,):
        return replace(whole, module=failure.input)
    # The arguments of a lowered function may no longer be ones that can be made up.
    return confirm(target, failure.input, (failure.step,), wanted, effort, inputs) or whole


def interim_effort(kind: Kind, *, flaky: bool) -> Effort:
    """Return the check settings for the middle of triage: thorough runs, but short time limits."""
    fuel = THOROUGH.fuel if kind is Kind.WRONG_CODE else 0
    time_scale = 1 if kind is Kind.HANG else 2
    return Effort(fuel, THOROUGH.repeats * flaky, careful=True, time_scale=time_scale)


def confirm_quickly(
    target: Target,
    module: Module,
    pipeline: Pipeline,
    wanted: Wanted,
    kind: Kind,
    *,
    may_vary: bool,
    inputs: Sequence[int] = ALL_INPUTS,
) -> Case | None:
    """Confirm a failure with one run of the compiler, and return its Case or None.

    If that run passes and the failure `may_vary` between runs, the compiler is run many more times.
    """
    effort = interim_effort(kind, flaky=False)
    found = confirm(target, module, pipeline, wanted, effort, inputs)
    if found or not may_vary:
        return found
    return confirm(target, module, pipeline, wanted, interim_effort(kind, flaky=True), inputs)


def again(
    case: Case, module: Module, pipeline: Pipeline, inputs: Sequence[int] = ALL_INPUTS
) -> Case | None:
    """Return the Case of `module` and `pipeline` if they fail as `case` does, or else None."""
    kind = case.violation.kind
    if case.is_flaky:
        effort = interim_effort(kind, flaky=True)
        found = confirm(case.target, module, pipeline, case.is_shown_by, effort, inputs)
    else:
        arguments = (case.target, module, pipeline, case.is_shown_by, kind)
        found = confirm_quickly(*arguments, may_vary=kind is Kind.CRASH, inputs=inputs)
    return found and replace(found, moves=case.moves)


def with_simpler_step(case: Case) -> Case:
    """Return the case with the simplest step that fails in the same way.

    That may be the canonicalizer, a part of the pass, or the pass with no options. The nesting
    stays, since a pass may do something else, or not run at all, on another op.
    """
    for pipeline in _simpler_pipelines(case):
        if all(map(case.target.offers, pipeline)):
            quick = Checker(case.target).check([Subject(case.module, case.inputs)], pipeline)[0]
            found = matching(quick, case.resembles)
            if found and found[0].step == pipeline[-1]:
                return again(case, found[0].input, pipeline[-1:], case.inputs) or case
    return case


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


def is_new(case: Case, baseline: Target | None) -> bool:
    """Whether the baseline compiler passes the case, in enough runs for a flaky failure to show.

    With no baseline, every case is new.
    """
    if baseline is None:
        return True
    is_threaded = case.violation.is_native and any(
        op.opdef.has_clauses for op in case.module.op.walk()
    )
    attempts = THREADED_ATTEMPTS if is_threaded else FLAKY_ATTEMPTS if case.is_flaky else 1
    effort = replace(
        THOROUGH,
        diagnose=False,
        # Only wrong code has a reproducer that is sure to end.
        fuel=THOROUGH.fuel if case.violation.kind is Kind.WRONG_CODE else 0,
        repeats=THOROUGH.repeats if case.is_flaky or case.violation.kind is Kind.CRASH else 0,
    )
    arguments = (case.target, case.module, case.pipeline, case.violation, effort)
    return all(
        result_on(baseline, *arguments, varies=case.is_flaky) is Result.PASSES
        for _ in range(attempts)
    )
