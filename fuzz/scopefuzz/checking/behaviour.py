"""Runs modules in the interpreter, and compares the runs of a pass's input and output."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from scopecheck.engine.inputs.call import Call
from scopecheck.engine.inputs.selection import FROM_CONSTANTS, MIXES
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.machine import IMPORTED
from scopecheck.engine.runs import Ending, Pace, Run
from scopecheck.engine.threads.ordering import Schedule
from scopecheck.evidence import Execution
from scopecheck.ir import Module
from scopecheck.oracles.execution import disagreement, why_unreliable, why_unusable
from scopecheck.oracles.execution.limits import unless_only_long
from scopefuzz.checking.effort import Effort

# A pass may make a program this much longer before it counts as an endless loop.
_FUEL_FACTOR = 50
"""The factor by which a pass may lengthen a run before its output counts as never ending."""
_FUEL_MARGIN = 50_000
"""The further interpreter steps that any output may take, however short the input's run."""
_SHARE_FOR_MIXES = 1 / 40
_RANDOM_SCHEDULES = 8
"""How many random thread schedules the original program gets before a pass is blamed.

If one of them gives the same result as the pass's output, the difference is no bug.
"""


class Behaviour:
    """A module together with its runs in the interpreter, each of which is made only once."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._is_translation = module.op.has(IMPORTED)
        self._runs: dict[tuple[str, int, Schedule], tuple[Run, int]] = {}
        """Each run that was made, with the fuel that it had."""

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(self.module)

    @cached_property
    def op_count(self) -> int:
        return self.module.op_count()

    def release(self) -> None:
        """Free the interpreter's compiled code. Cached runs are kept, and new runs still work."""
        if self._runs:
            self._interpreter.release()

    def run(self, call: Call, fuel: int, schedule: Schedule, pace: Pace = Pace.WHOLE) -> Run:
        key = (call.function, call.number, schedule)
        known, had = self._runs.get(key, (None, 0))
        if known is None or (known.ending is Ending.ENDLESS and had < fuel):
            run = self._interpreter.run(call, fuel, schedule, pace)
            self._runs[key] = run, fuel if pace is Pace.WHOLE else run.steps
        return self._runs[key][0]

    def skimmed(self, call: Call, fuel: int) -> Run:
        return self._interpreter.run(call, fuel, _schedule_of(call), Pace.SKIMMING)

    def expected(self, call: Call, fuel: int) -> Run:
        return self.run(call, fuel, _schedule_of(call), Pace.IMPATIENT)

    def compare(
        self,
        after: Behaviour,
        calls: Sequence[Call],
        fuel: int,
        effort: Effort,
        *,
        sizes_vary: bool = False,
    ) -> Iterator[Execution]:
        """Yield this module's run and the run of `after`, side by side, for each of `calls`.

        `fuel` limits the interpreter's steps in one run of this module, and `effort.budget` the
        steps of all runs. `sizes_vary` says that `after` may use teams with other numbers of
        threads.
        """
        budget, judged_steps, all_steps = effort.budget, Counter[str](), Counter[str]()
        pace = Pace.IMPATIENT if effort.spare_fuel or effort.careful else Pace.WHOLE
        wrong, tried = dict[str, Run](), Counter[object]()
        for call in calls:
            # A function that is known to be wrong needs no further inputs, nor more endless runs.
            if (seen := wrong.get(call.function)) and (
                call.number >= FROM_CONSTANTS or seen.ending is Ending.ENDLESS
            ):
                continue
            is_enough = judged_steps[call.function] > effort.enough_steps
            if is_enough and tried[call.function, call.kind] >= effort.calls_of_a_kind:
                continue
            if call.number in MIXES and all_steps[call.function] > effort.fuel * _SHARE_FOR_MIXES:
                continue
            if budget < 0 or (call.is_plain and all_steps[call.function] > effort.kernel_steps):
                yield Execution(call, Run(Ending.ENDLESS), None)
                continue
            usual = _schedule_of(call)
            # A third gives reductions the method that the other two leave out.
            third = [Schedule(rotation=1)] if after._is_translation and call.number < 2 else []
            for schedule in (usual, _opposite(usual), *third):
                expected = self.run(call, fuel, schedule, pace)
                budget -= expected.steps
                all_steps[call.function] += expected.steps
                if why_unusable(expected):
                    yield Execution(call, expected, None)
                    break
                actual = after.run(call, expected.steps * _FUEL_FACTOR + _FUEL_MARGIN, schedule)
                actual = unless_only_long(self.module, call, actual)
                budget -= actual.steps
                all_steps[call.function] += actual.steps
                tried[call.function, call.kind] += 1
                judged_steps[call.function] += expected.steps + actual.steps
                execution = Execution(call, expected, actual)
                if disagreement(execution):
                    others = [_opposite(schedule)] if expected.is_scheduled else []
                    if others and (
                        sizes_vary or (after._is_translation and expected.parallel_depth > 1)
                    ):
                        others += _other_sizes(schedule.team_size)
                    if others and not seen and (after._is_translation or _returned(actual)):
                        others += _other_orders(schedule, expected)
                    others = others[: effort.other_schedules]
                    alternatives = tuple(self.run(call, fuel, other) for other in others)
                    if after._is_translation:
                        alternatives = tuple(map(_without_volatile, alternatives))
                    execution = replace(execution, alternatives=alternatives)
                    if not (why_unreliable(execution) or execution.breaks):
                        seen = wrong[call.function] = actual
                yield execution
                if not (effort.careful and actual.is_scheduled):
                    break

    def compare_native(self, runs: Sequence[tuple[int, Call, Run]], fuel: int) -> list[Execution]:
        """Pair each native run, given as (threads, call, run), with this module's interpreted run.

        A result may rightly depend on the number of threads. So where the two differ, the module is
        interpreted again with the number that the native run had.
        """
        executions, wrong = [], set()
        looked_at: dict[tuple[int, Call], Execution] = {}
        for threads, call, actual in runs:
            execution = Execution(call, self.expected(call, fuel), actual, threads)
            is_suspect = execution.expected.is_scheduled and disagreement(execution)
            if is_suspect and (threads, call) in looked_at:
                execution = replace(looked_at[threads, call], actual=actual)
            elif is_suspect:
                schedule = Schedule(threads)
                expected, others = self.run(call, fuel * 8, schedule), [_opposite(schedule)]
                # Of a team within a team, the runtime decides the size.
                if expected.parallel_depth > 1 or threads == 1:
                    others += [Schedule(1), Schedule(2, contrary=True), Schedule()]
                if expected.parallel_depth > 1:
                    others.append(Schedule(threads, most_threads=1))
                if (call.function, threads) not in wrong:
                    others += _other_orders(schedule, expected)
                rest = (_without_volatile(self.run(call, fuel * 8, s)) for s in others)
                execution = Execution(call, expected, actual, threads, tuple(rest))
                looked_at[threads, call] = execution
                if disagreement(execution) and not why_unreliable(execution):
                    wrong.add((call.function, threads))
            executions.append(execution)
        # What else the input may do matters only where something is to be excused.
        differing = {e.call.function for e in executions if disagreement(e)}
        return [
            e if e.call.function in differing else replace(e, alternatives=()) for e in executions
        ]


def _returned(run: Run) -> bool:
    return run.ending is Ending.RETURNED


def _without_volatile(run: Run) -> Run:
    """Return the run without its volatile accesses, which translated code does not record."""
    return replace(run, volatile=None)


def _other_sizes(usual: int) -> list[Schedule]:
    return [Schedule(1), Schedule(2, contrary=True), Schedule(usual, most_threads=1)]


def _other_orders(schedule: Schedule, run: Run) -> list[Schedule]:
    """Return schedules in which each thread in turn runs first, and some random schedules."""
    rotations = [schedule._replace(rotation=n) for n in range(1, run.largest_team)]
    return rotations + [schedule._replace(seed=n + 1) for n in range(_RANDOM_SCHEDULES)]


def _schedule_of(call: Call) -> Schedule:
    return Schedule(contrary=call.number % 2 == 1)


def _opposite(schedule: Schedule) -> Schedule:
    return schedule._replace(contrary=not schedule.contrary)
