"""A module's runs in the interpreter, each made once, and set beside the runs of its successor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from scopecheck.engine.inputs import Call
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Run
from scopecheck.engine.threads import Schedule
from scopecheck.evidence import Execution
from scopecheck.ir import Module
from scopecheck.oracles.execution import disagreement, why_unusable

# A pass may make a program this much longer before it counts as an endless loop.
_FUEL_FACTOR = 50
_FUEL_MARGIN = 50_000


class Behaviour:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._runs: dict[tuple[str, int, Schedule], Run] = {}

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(self.module)

    def release(self) -> None:
        if self._runs:
            self._interpreter.release()

    def run(self, call: Call, fuel: int, schedule: Schedule) -> Run:
        key = (call.function, call.number, schedule)
        if key not in self._runs:
            self._runs[key] = self._interpreter.run(call, fuel, schedule)
        return self._runs[key]

    def expected(self, call: Call, fuel: int) -> Run:
        return self.run(call, fuel, _schedule_of(call))

    def compare(
        self, after: Behaviour, calls: Sequence[Call], fuel: int, *, every_schedule: bool
    ) -> Iterator[Execution]:
        for call in calls:
            first = _schedule_of(call)
            for schedule in (first, _opposite(first)):
                expected = self.run(call, fuel, schedule)
                if why_unusable(expected):
                    yield Execution(call, expected, None)
                    break
                actual = after.run(call, expected.steps * _FUEL_FACTOR + _FUEL_MARGIN, schedule)
                execution = Execution(call, expected, actual)
                if expected.parallel_depth and disagreement(execution):
                    other = self.run(call, fuel, _opposite(schedule))
                    execution = replace(execution, alternatives=(other,))
                yield execution
                if not (every_schedule and actual.parallel_depth):
                    break

    def compare_native(self, call: Call, threads: int, actual: Run, fuel: int) -> Execution:
        """A program may depend on the size of its team, so look again at the size that ran."""
        execution = Execution(call, self.expected(call, fuel), actual, threads)
        if not (execution.expected.parallel_depth and disagreement(execution)):
            return execution
        schedules = [Schedule(threads), Schedule(threads, contrary=True)]
        # Of a team within a team, the runtime decides the size.
        if execution.expected.parallel_depth > 1 or threads == 1:
            schedules += [Schedule(1), Schedule(2, contrary=True), Schedule()]
        expected, *alternatives = (self.run(call, fuel * 8, schedule) for schedule in schedules)
        return Execution(call, expected, actual, threads, tuple(alternatives))


def _schedule_of(call: Call) -> Schedule:
    return Schedule(contrary=call.number % 2 == 1)


def _opposite(schedule: Schedule) -> Schedule:
    return replace(schedule, contrary=not schedule.contrary)
