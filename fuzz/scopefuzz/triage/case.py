"""A failure that has been confirmed alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.engine.inputs.selection import ALL_INPUTS, FROM_CONSTANTS, Call, entry_points
from scopecheck.evidence import Execution, Kind, Violation
from scopecheck.ir import Module
from scopefuzz.catalogue.passes import CANONICALIZER, spec_of
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import SCREENING, THOROUGH, Effort
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.targets.fortran import writer
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, is_flang, pass_name
from scopefuzz.triage.builds import THREADED_ATTEMPTS, Result, result_on

DEFINED_FUEL = 30_000
FIRST_FUEL = 400_000
"""Most failures show on short runs, and some other input may burn all the fuel that there is."""
_READERS = re.compile(r"::(verify|print)")

Wanted = Callable[[Violation], bool]


@dataclass(frozen=True)
class Case:
    target: Target
    module: Module
    pipeline: Pipeline
    failure: Failure
    violation: Violation
    source: str = ""
    """The text that `module` was read from, if it is still that."""
    moves: bool = False
    """Two runs of the same program have failed in different ways."""

    @property
    def is_flaky(self) -> bool:
        return self.failure.rate < 1 or self.violation.oracle == "determinism"

    @property
    def signature(self) -> Signature:
        return Signature.of(self.failure.step, self.violation)

    @property
    def execution(self) -> Execution | None:
        """The run that shows it. A shared alloca may be seen by its race as well."""
        return self.violation.execution or execution_of(self.failure)

    @property
    def inputs(self) -> list[int]:
        """The numbers of those that it takes to show it."""
        return list(numbers_for(self.execution.call, self.module)) if self.execution else []

    @property
    def fuel(self) -> int:
        """No more than it needs, since many programs like it loop for ever and burn all of it."""
        if self.execution is None:
            return 0
        needed = 4 * self.execution.expected.steps
        return max(min(needed * INPUT_COUNT, SCREENING.fuel), needed, DEFINED_FUEL)

    def in_fortran(self, *, is_main: bool = True) -> str:
        """A whole program that makes the call that fails. Raises Inexpressible."""
        arguments = self.execution.call.arguments if self.execution else ()
        return writer.program(self.module, arguments, is_main=is_main)

    def resembles(self, other: Violation) -> bool:
        """A use after free shows differently from one run to the next."""
        ours = self.violation
        loose = ours.kind is Kind.CRASH and (
            self.is_flaky or self.moves or self.failure.evidence.needs_poisoned_heap
        )
        loose |= _comes_after_the_pass(ours) and _comes_after_the_pass(other)
        loose |= _is_within(ours, other) or _is_within(other, ours)
        loose |= other.symptom.cause in ours.symptom.alternatives
        # Without the invalid output at hand, only the verifier's first complaint is seen.
        loose |= ours.kind is Kind.INVALID_IR and any(
            other.symptom == seen.symptom for seen in self.failure.violations
        )
        if self.moves and ours.kind is Kind.INVALID_IR and other.kind is Kind.CRASH:
            return True
        return other.kind is ours.kind and (loose or other.symptom == ours.symptom)

    def is_shown_by(self, other: Violation) -> bool:
        """With more inputs, a wrong value may first show as a trap that follows from it."""
        return self.resembles(other) or self.violation.symptom.cause in other.symptom.alternatives


def _is_within(crash: Violation, other: Violation) -> bool:
    """A wild pointer may survive one more call, depending on where memory happens to lie."""
    ours, theirs = crash.symptom.frames[1:], other.symptom.frames
    return bool(ours) and ours == theirs[: len(ours)]


def _comes_after_the_pass(violation: Violation) -> bool:
    """Corrupt output kills the verifier or the printer, wherever one of them first touches it."""
    return violation.kind is Kind.CRASH and any(map(_READERS.search, violation.symptom.frames))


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
    """Run alone, and keep only the step at fault and the IR before it if those still fail."""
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


def interim_effort(kind: Kind, *, comes_and_goes: bool) -> Effort:
    """For a failure on its way to a finding: careful, but with no waiting and no detours."""
    fuel = THOROUGH.fuel if kind is Kind.WRONG_CODE else 0
    time_scale = 1 if kind is Kind.HANG else 2
    return Effort(fuel, THOROUGH.repeats * comes_and_goes, careful=True, time_scale=time_scale)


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
    """One run is enough for most. If it `may_vary` and that run passes, many more follow."""
    effort = interim_effort(kind, comes_and_goes=False)
    found = confirm(target, module, pipeline, wanted, effort, inputs)
    if found or not may_vary:
        return found
    return confirm(
        target, module, pipeline, wanted, interim_effort(kind, comes_and_goes=True), inputs
    )


def again(
    case: Case, module: Module, pipeline: Pipeline, inputs: Sequence[int] = ALL_INPUTS
) -> Case | None:
    """The same failure, on another program or pipeline."""
    kind = case.violation.kind
    if case.is_flaky:
        effort = interim_effort(kind, comes_and_goes=True)
        found = confirm(case.target, module, pipeline, case.is_shown_by, effort, inputs)
    else:
        arguments = (case.target, module, pipeline, case.is_shown_by, kind)
        found = confirm_quickly(*arguments, may_vary=kind is Kind.CRASH, inputs=inputs)
    return found and replace(found, moves=case.moves)


def with_simpler_step(case: Case) -> Case:
    """Blame the smallest part of the step that fails alike."""
    step = case.pipeline[-1]
    if len(case.pipeline) > 1 or step in (TRANSLATE, CANONICALIZER):
        return case
    options = [] if is_flang(step) else [(CANONICALIZER,), *spec_of(step).parts]
    if step != pass_name(step):
        options.append((pass_name(step),))
    for option in options:
        if all(map(case.target.offers, option)):
            quick = Checker(case.target).check([Subject(case.module, case.inputs)], option)[0]
            found = matching(quick, case.resembles)
            if found and found[0].step == option[-1]:
                return again(case, found[0].input, option[-1:], case.inputs) or case
    return case


def is_new(case: Case, baseline: Target | None) -> bool:
    """Whether the baseline passes, often enough that a failure which comes and goes would show."""
    if baseline is None:
        return True
    is_threaded = case.violation.is_native and any(
        op.opdef.has_clauses for op in case.module.op.walk()
    )
    attempts = THREADED_ATTEMPTS if is_threaded else 3 if case.is_flaky else 1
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


def execution_of(failure: Failure) -> Execution | None:
    return next(filter(None, (violation.execution for violation in failure.violations)), None)


def numbers_for(call: Call, module: Module) -> tuple[int, ...]:
    """Those that make a subject of the module have the call."""
    further = () if call.function in entry_points(module) else (FROM_CONSTANTS,)
    return min(call.number, FROM_CONSTANTS), *further
