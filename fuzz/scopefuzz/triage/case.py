"""A failure that has been confirmed alone, and its way to a small reproducer."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scopecheck.engine.inputs import FROM_CONSTANTS, INPUT_COUNT, calls_for, entry_points
from scopecheck.engine.runs import Ending, Run
from scopecheck.evidence import Execution, Kind, Outcome, Status, Violation
from scopecheck.ir import Module
from scopecheck.ir.symbols import defined_functions, public_scopes, symbol_name
from scopecheck.oracles.diagnostics import first_error, generalize, read_crash
from scopecheck.oracles.execution import why_unusable
from scopefuzz.catalogue.passes import CANONICALIZER, spec_of
from scopefuzz.check.behaviour import Behaviour
from scopefuzz.check.checker import Checker, Report
from scopefuzz.check.effort import SCREENING, THOROUGH, Effort
from scopefuzz.check.judge import Failure
from scopefuzz.check.subject import Subject
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline, pass_name
from scopefuzz.targets.target import Conditions
from scopefuzz.triage.bisection import THREADED_ATTEMPTS, Result, result_on
from scopefuzz.triage.reduce.search import Search

_BATCH_SIZES = {Kind.CRASH: 12, Kind.HANG: 12, Kind.INVALID_IR: 24}
_BATCH_SIZE = 40
_SMALL_PROGRAM = 40
"""Up to this many ops, a candidate is run on every input and not only on the one that failed."""
_MAX_REPEATS = 8
_RUNS_OF_A_RACE = 12
"""Of each candidate on real threads. A run costs far less than compiling it does."""
_HANG_REDUCTION_SCALE = 0.3
"""The limits on time while a hang is reduced. They shrink with the program, too."""
_DEFINED_FUEL = 30_000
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
        return self.violation.execution or _execution_of(self.failure)

    @property
    def inputs(self) -> list[int]:
        """The numbers of those that it takes to show it."""
        if self.execution is None:
            return []
        call = self.execution.call
        further = [] if call.function in entry_points(self.module) else [FROM_CONSTANTS]
        return [min(call.number, FROM_CONSTANTS), *further]

    @property
    def fuel(self) -> int:
        """No more than it needs, since many programs like it loop for ever and burn all of it."""
        if self.execution is None:
            return 0
        needed = 4 * self.execution.expected.steps
        return max(min(needed * INPUT_COUNT, SCREENING.fuel), needed, _DEFINED_FUEL)

    def resembles(self, other: Violation) -> bool:
        """A use after free shows differently from one run to the next."""
        ours = self.violation
        loose = ours.kind is Kind.CRASH and (
            self.is_flaky or self.moves or self.failure.evidence.needs_poisoned_heap
        )
        loose |= _comes_after_the_pass(ours) and _comes_after_the_pass(other)
        loose |= other.symptom.cause in ours.symptom.alternatives
        if self.moves and ours.kind is Kind.INVALID_IR and other.kind is Kind.CRASH:
            return True
        return other.kind is ours.kind and (loose or other.symptom == ours.symptom)


def _comes_after_the_pass(violation: Violation) -> bool:
    """Corrupt output kills the verifier or the printer, wherever one of them first touches it."""
    return violation.kind is Kind.CRASH and any(map(_READERS.search, violation.symptom.frames))


def _matching(report: Report, wanted: Wanted) -> tuple[Failure, Violation] | None:
    pairs = ((failure, v) for failure in report.failures for v in failure.violations)
    return next((pair for pair in pairs if wanted(pair[1])), None)


def confirm(
    target: Target, module: Module, pipeline: Pipeline, wanted: Wanted, effort: Effort = THOROUGH
) -> Case | None:
    """Run alone, and keep only the step at fault and the IR before it if those still fail."""
    found = _matching(Checker(target, effort).check([Subject(module)], pipeline)[0], wanted)
    if found is None:
        return None
    failure, violation = found
    whole = Case(target, module, pipeline, failure, violation)
    if pipeline == (failure.step,):
        return replace(whole, module=failure.input)
    # The arguments of a lowered function may no longer be ones that can be made up.
    return confirm(target, failure.input, (failure.step,), wanted, effort) or whole


def interim_effort(kind: Kind, *, comes_and_goes: bool) -> Effort:
    """For a failure on its way to a finding: careful, but with no waiting and no detours."""
    fuel = THOROUGH.fuel if kind is Kind.WRONG_CODE else 0
    return Effort(fuel, THOROUGH.repeats * comes_and_goes, careful=True, time_scale=2)


def confirm_quickly(
    target: Target,
    module: Module,
    pipeline: Pipeline,
    wanted: Wanted,
    kind: Kind,
    *,
    may_vary: bool,
) -> Case | None:
    """One run is enough for most. If it `may_vary` and that run passes, many more follow."""
    effort = interim_effort(kind, comes_and_goes=False)
    found = confirm(target, module, pipeline, wanted, effort)
    if found or not may_vary:
        return found
    return confirm(target, module, pipeline, wanted, interim_effort(kind, comes_and_goes=True))


def again(case: Case, module: Module, pipeline: Pipeline) -> Case | None:
    """The same failure, on another program or pipeline."""
    kind = case.violation.kind
    if case.is_flaky:
        effort = interim_effort(kind, comes_and_goes=True)
        found = confirm(case.target, module, pipeline, case.resembles, effort)
    else:
        arguments = (case.target, module, pipeline, case.resembles, kind)
        found = confirm_quickly(*arguments, may_vary=kind is Kind.CRASH)
    return found and replace(found, moves=case.moves)


def with_simpler_step(case: Case) -> Case:
    """Blame the smallest part of the step that fails alike."""
    step = case.pipeline[-1]
    if len(case.pipeline) > 1 or step in (TRANSLATE, CANONICALIZER):
        return case
    options = [(CANONICALIZER,), *spec_of(step).parts]
    if step != pass_name(step):
        options.append((pass_name(step),))
    for option in options:
        if all(map(case.target.offers, option)):
            quick = Checker(case.target).check([Subject(case.module)], option)[0]
            found = _matching(quick, case.resembles)
            if found and found[0].step == option[-1]:
                return again(case, found[0].input, option[-1:]) or case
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


def _ill_defined(module: Module, *, only_endless: bool) -> set[tuple[str, bool]]:
    """The functions that do not simply return on some input, and whether each is an entry point."""
    behaviour, entries = Behaviour(module), entry_points(module)
    inputs = range(INPUT_COUNT if module.op_count() <= _SMALL_PROGRAM else 3)

    def is_bad(run: Run) -> bool:
        return run.ending is Ending.ENDLESS if only_endless else bool(why_unusable(run))

    return {
        (name, name in entries)
        for prefix, scope in public_scopes(module).items()
        for function in defined_functions(scope)
        if (name := prefix + symbol_name(function))
        if any(
            is_bad(behaviour.expected(c, _DEFINED_FUEL)) for c in calls_for(function, inputs, name)
        )
    }


def _execution_of(failure: Failure) -> Execution | None:
    return next(filter(None, (violation.execution for violation in failure.violations)), None)


def _test(case: Case, baseline: Target | None) -> Callable[[Sequence[Module]], list[bool]]:
    violation = case.violation
    repeats = min(round(2 / case.failure.rate), _MAX_REPEATS) if case.is_flaky else 0
    time_scale = _HANG_REDUCTION_SCALE if violation.stalls else 1
    # Each candidate that kills the tool costs a process, and the first is enough to go on from.
    until_death = violation.kind in (Kind.CRASH, Kind.HANG) and not repeats
    effort = Effort(case.fuel, repeats, time_scale=time_scale, until_death=until_death)
    checker, execution, failing = Checker(case.target, effort), case.execution, case.inputs
    failing *= (
        _RUNS_OF_A_RACE if execution and execution.threads > 1 and not violation.stalls else 1
    )
    # Any reproducer must go on ending, and one of wrong code must stay well defined.
    only_endless = violation.kind is not Kind.WRONG_CODE
    excused = _ill_defined(case.module, only_endless=only_endless)

    def inputs(module: Module) -> Sequence[int]:
        is_cheap = failing and not case.violation.is_native and module.op_count() <= _SMALL_PROGRAM
        return [*failing, *range(INPUT_COUNT)] if is_cheap else failing

    def holds(report: Report) -> bool:
        module, found = report.subject.module, _matching(report, case.resembles)
        if found is None or found[0].step != case.failure.step:
            return False
        # A shared alloca that was seen to race must go on racing, or it would prove less.
        if execution and not _execution_of(found[0]):
            return False
        if not _ill_defined(module, only_endless=only_endless) <= excused:
            return False
        arguments = (case.target, module, case.pipeline, found[1], checker.effort, inputs(module))
        return (
            baseline is None
            or result_on(baseline, *arguments, varies=case.is_flaky) is Result.PASSES
        )

    def test(modules: Sequence[Module]) -> list[bool]:
        subjects = [Subject(module, inputs(module)) for module in modules]
        reports = checker.check(subjects, case.pipeline)
        while reports[-1].steps and reports[-1].steps[-1][1] is Status.UNTRIED:
            reports.pop()
        return list(map(holds, reports))

    return test


def _with_its_habits(case: Case) -> Case:
    """A use after free changes with the heap: it moves, or comes and goes."""
    kind, failure = case.violation.kind, case.failure
    if kind not in (Kind.CRASH, Kind.INVALID_IR) or case.is_flaky:
        return case
    conditions = Conditions(2, poison_heap=kind is Kind.CRASH)
    (second,) = case.target.apply(failure.step, [failure.evidence.before], conditions)
    first = failure.evidence.outcome
    if second.status is first.status and _said(second) == _said(first):
        return case
    moving = replace(case, moves=True)
    effort = interim_effort(kind, comes_and_goes=True)
    measured = confirm(case.target, case.module, case.pipeline, moving.resembles, effort)
    return replace(measured or case, moves=True)


def _said(outcome: Outcome) -> object:
    said = outcome.diagnostics
    return read_crash(said) if outcome.status is Status.CRASH else generalize(first_error(said))


def reduce(
    case: Case,
    *,
    seconds: float,
    baseline: Target | None = None,
    on_progress: Callable[[Case], object] = lambda case: None,
) -> Case:
    """The smallest program found in time that fails alone."""
    deadline = time.monotonic() + seconds
    case = with_simpler_step(case)
    case = _with_its_habits(case)
    milestones: list[Module] = []

    def note(module: Module) -> None:
        milestones.append(module)
        on_progress(replace(case, module=module, source=""))

    size = _BATCH_SIZES.get(case.violation.kind, _BATCH_SIZE)
    Search(case.module, _test(case, baseline), size, deadline, note).run()
    # The search is hasty, so a slow run may have passed for a hang, or luck for a failure.
    # The smallest gets a second try, since a crash may now and then show in another place.
    for module in (*milestones[-1:], *milestones[::-1][:: 1 + len(milestones) // 4]):
        if smaller := again(case, module, case.pipeline):
            return with_simpler_step(smaller)
    return case
