"""Reduces a confirmed failure: decides for the reducer which smaller programs still fail."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.engine.inputs.selection import FROM_CONSTANTS, calls_for, entry_points
from scopecheck.engine.runs import Ending, Run
from scopecheck.evidence import Kind, Outcome, Status
from scopecheck.fortran import listing
from scopecheck.ir import Module
from scopecheck.ir.symbols import defined_functions, public_scopes, signature, symbol_name
from scopecheck.oracles.diagnostics import first_error, generalize, read_crash
from scopecheck.oracles.execution import why_unusable
from scopefuzz.catalogue.steps import FlangRun
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import KERNEL_STEPS, Effort
from scopefuzz.checking.linking import is_accepted
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.finding import Result
from scopefuzz.sources.generated import INPUTS_PER_PROGRAM
from scopefuzz.targets import Target
from scopefuzz.targets.target import Conditions
from scopefuzz.triage.builds import result_on
from scopefuzz.triage.case import DEFINED_FUEL, Case
from scopefuzz.triage.confirm import again, confirm, interim_effort, with_simpler_step
from scopefuzz.triage.reduce.search import Search
from scopefuzz.triage.reproduction import Flakiness, Sought, shown_in

_BATCH_OPS = 200
"""The total ops of the candidates in one run of the tool.

Processing this many takes about as long as starting the tool.
"""
_SMALL_PROGRAM = 40
"""The most ops at which a candidate is cheap enough to run on every input, and not just a few."""
_MAX_REPEATS = 8
"""The most further runs of each candidate for a flaky failure, since each costs a whole batch."""
_LEAST_FUEL = 500
"""The interpreter steps that a candidate always gets, as an edit can lengthen a tiny run."""
_RUNS_OF_A_RACE = 24
"""How often each candidate for a race runs natively. A run costs far less than compiling."""
_HANG_TIME_SCALE = 0.3
"""The factor on time limits while a hang is reduced.

It is low because every candidate that still hangs waits out the whole limit.
"""


def _runs(
    module: Module, fuel: int, most: int = INPUT_COUNT
) -> dict[tuple[str, bool], Iterator[Run]]:
    """Return lazily the interpreted runs of each function, keyed by (name, is an entry point)."""
    behaviour, entries = Behaviour(module), entry_points(module)
    inputs = range(
        min(most, INPUT_COUNT if module.op_count() <= _SMALL_PROGRAM else INPUTS_PER_PROGRAM)
    )
    return {
        (name, name in entries): (
            behaviour.expected(c, fuel) for c in calls_for(function, inputs, name)
        )
        for prefix, scope in public_scopes(module).items()
        for function in defined_functions(scope)
        if (name := prefix + symbol_name(function))
    }


class _Soundness:
    """The test that a reduced program is still a fair input for its pass.

    It must terminate and meet the pass's preconditions. For a miscompile it must also stay free of
    undefined behaviour. Fortran must stay such that the second compiler takes it.
    """

    def __init__(self, case: Case) -> None:
        spec = case.target.catalogue[case.failure.step]
        self._required = [one for one in spec.requires if one.holds(case.module)]
        is_listing = listing.is_listing(case.module)
        others = case.target.second_compilers if is_listing else ()
        self._compilers = [one for one in others if is_accepted(one, case.module)][:1]
        self._is_wrong_code = case.violation.kind is Kind.WRONG_CODE
        runs = {key: list(some) for key, some in _runs(case.module, DEFINED_FUEL).items()}
        self._excused = {key for key in runs if any(map(self._is_bad, runs[key]))}
        steps = (run.steps for key in runs.keys() - self._excused for run in runs[key])
        self._fuel = min(4 * max(steps, default=0) + _LEAST_FUEL, DEFINED_FUEL)

    def _is_bad(self, run: Run) -> bool:
        return bool(why_unusable(run)) if self._is_wrong_code else run.ending is Ending.ENDLESS

    def holds(self, module: Module, inputs: int = INPUT_COUNT) -> bool:
        if not all(requirement.holds(module) for requirement in self._required):
            return False
        if not all(is_accepted(compiler, module) for compiler in self._compilers):
            return False
        runs = _runs(module, self._fuel, inputs)
        return not any(any(map(self._is_bad, runs[key])) for key in runs.keys() - self._excused)


def _argument_types(module: Module) -> tuple[tuple[str, ...], ...]:
    return tuple(signature(function)[0] for function in entry_points(module).values())


class _Test:
    """The reducer's interestingness test: whether candidate programs fail as a given case does."""

    def __init__(self, case: Case, baseline: Target | None) -> None:
        self._case, self._baseline, self._sought = case, baseline, case.sought
        violation, execution = case.violation, case.execution
        threads = execution.threads if execution else 0
        self._runs = _RUNS_OF_A_RACE if threads > 1 and not violation.stalls else 1
        repeats = min(round(2 / case.failure.rate), _MAX_REPEATS) if case.is_flaky else 0
        # Each program that kills the tool costs a process, and one is enough to go on from.
        kills = violation.kind in (Kind.CRASH, Kind.HANG)
        # A crash that moves with the heap may miss a run, and with it a step of the search.
        further = len(Flakiness.SEEN.value) - 1 if kills and (case.moves or case.is_flaky) else 0
        self.fruitless_searches = 1 + max(repeats * kills, further)
        """How many whole searches may find nothing before reduction stops.

        For a flaky crash, searching again is cheaper than running each candidate repeatedly.
        """
        self._one_schedule = bool(
            execution and execution.expected.is_scheduled and not violation.is_native
        )
        self._effort = Effort(
            case.fuel,
            repeats * (not kills),
            threads=threads,
            time_scale=_HANG_TIME_SCALE if violation.stalls else 1,
            until_death=kills,
            other_schedules=0 if self._one_schedule else None,
            kernel_steps=KERNEL_STEPS if execution and execution.is_of_kernel else math.inf,
        )
        self._showing = {_argument_types(case.module): case.inputs}
        """For each list of argument types, the numbers of the argument sets that fail."""
        self._soundness = _Soundness(case)

    def _inputs(self, module: Module) -> Sequence[int]:
        case = self._case
        if known := self._showing.get(_argument_types(module)):
            return known * self._runs
        is_cheap = case.inputs and not case.violation.is_native
        if is_cheap and module.op_count() <= _SMALL_PROGRAM:
            return [*case.inputs, *range(INPUTS_PER_PROGRAM if self._one_schedule else INPUT_COUNT)]
        return case.inputs * self._runs

    def _holds(self, report: Report) -> bool:
        case, module = self._case, report.subject.module
        found = shown_in(report, self._sought)
        if found is None or found[0].step != case.failure.step:
            return False
        if case.execution:
            # A shared alloca that was seen to race must go on racing, or it would prove less.
            if (execution := found[0].execution) is None:
                return False
            if not {*execution.breaks} <= {*case.execution.breaks}:
                return False
            number = min(execution.call.number, FROM_CONSTANTS)
            self._showing.setdefault(_argument_types(module), [number, *case.inputs[1:]])
        if not self._soundness.holds(module, inputs=1):
            return False
        if self._baseline is None:
            return True
        sought = Sought.of(found[1]).in_one_run
        arguments = (module, case.pipeline, sought, self._effort, self._inputs(module))
        return result_on(self._baseline, case.target, *arguments) is Result.PASSES

    def is_sound(self, module: Module) -> bool:
        """Whether a failing candidate is still a valid test on all arguments and thread schedules.

        This is costly, so it is asked only of the candidate that the reducer is about to keep.
        """
        if not self._one_schedule:
            return self._soundness.holds(module)
        return self._soundness.holds(module, INPUTS_PER_PROGRAM) and all(
            self.fail([module], one_schedule=False)
        )

    def fail(self, modules: Sequence[Module], *, one_schedule: bool = True) -> list[bool]:
        if listing.is_listing(modules[0]) and not self._soundness.holds(modules[0]):
            return [False]  # That is much quicker to tell.
        subjects = [Subject(module, self._inputs(module)) for module in modules]
        effort = self._effort if one_schedule else replace(self._effort, other_schedules=None)
        reports = Checker(self._case.target, effort).check(subjects, self._case.pipeline)
        while reports[-1].steps and reports[-1].steps[-1][1] is Status.UNTRIED:
            reports.pop()
        return list(map(self._holds, reports))


def _with_variation(case: Case) -> Case:
    """Return the case marked with whether its crash or invalid output differs between runs."""
    kind, failure = case.violation.kind, case.failure
    if kind not in (Kind.CRASH, Kind.INVALID_IR) or case.is_flaky:
        return case
    conditions = Conditions(2, poison_heap=kind is Kind.CRASH)
    (second,) = case.target.apply(failure.step, [failure.evidence.before], conditions)
    first = failure.evidence.outcome
    if second.status is first.status and _said(second) == _said(first):
        return case
    moving = replace(case, moves=True)
    effort = interim_effort(kind, flaky=True)
    measured = confirm(case.target, case.module, case.pipeline, moving.sought, effort)
    return replace(measured or case, moves=True)


def _said(outcome: Outcome) -> object:
    said = outcome.diagnostics
    return read_crash(said) if outcome.status is Status.CRASH else generalize(first_error(said))


def prepared(case: Case) -> Case:
    """Return the case ready for `reduce`: with its simplest failing step and its flakiness."""
    return _with_variation(with_simpler_step(case))


def reduce(
    case: Case,
    *,
    seconds: float,
    baseline: Target | None = None,
    on_progress: Callable[[Case], object] = lambda case: None,
) -> Case:
    """Return the smallest case found within `seconds` that fails as `case` does.

    The case should come from `prepared`. With a `baseline`, every candidate must pass on that.
    """
    deadline = time.monotonic() + seconds
    milestones: list[Module] = []

    def note(module: Module) -> None:
        milestones.append(module)
        on_progress(replace(case, module=module, source=""))

    test = _Test(case, baseline)
    size = (
        1 if isinstance(case.failure.step, FlangRun) else _BATCH_OPS
    )  # It takes one program at a time.
    best, tries = case.module, test.fruitless_searches
    while tries:
        found = Search(best, test.fail, size, deadline, note, test.is_sound).run()
        best, tries = found, tries - (found is best or not case.is_flaky)
    is_done = time.monotonic() < deadline
    if milestones and listing.is_listing(best):
        milestones.append(best := listing.reindented(best))
    # In the search a slow run may have passed for a hang, or luck for a failure.
    # The smallest gets a second try, since a crash may now and then show in another place.
    for module in (*milestones[-1:], *milestones[::-1][:: 1 + len(milestones) // 4]):
        if smaller := again(case, module, case.pipeline):
            return replace(with_simpler_step(smaller), is_minimal=module is best and is_done)
    return replace(case, is_minimal=not milestones and is_done)
