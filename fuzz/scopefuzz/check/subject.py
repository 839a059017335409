"""A program under test."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.engine.inputs import INPUT_COUNT, calls_for, entry_points
from scopecheck.evidence import Doubt, Gap
from scopecheck.ir import Module
from scopecheck.ir.editing import dismantle
from scopecheck.ir.equivalence import equivalent
from scopefuzz.check.behaviour import Behaviour
from scopefuzz.check.effort import Effort


class Subject:
    """A program with the calls that it is run with, and all that it has been turned into."""

    def __init__(self, module: Module, inputs: Sequence[int] = range(INPUT_COUNT)) -> None:
        self.module = module
        functions = [calls_for(function, inputs) for function in entry_points(module)]
        self.calls = [call for calls in functions for call in calls]
        self.inputs_each = max(map(len, functions), default=1) or 1
        self.not_executed = [] if functions and all(functions) else [Gap(Doubt.UNCALLABLE)]
        self.ran_natively: set[Behaviour] = set()
        self.modules = [module]
        """All that was made of it."""
        self._behaviours = [Behaviour(module)]

    def fuel_each(self, effort: Effort) -> int:
        return effort.fuel // self.inputs_each

    def release(self) -> None:
        """Free all of it at once. Nothing that refers to its IR may be used afterwards."""
        for behaviour in self._behaviours:
            behaviour.release()
        for module in self.modules:
            dismantle(module.op)

    def behaviour(self, module: Module) -> Behaviour:
        """Output that has been seen before is not run again."""
        if module is self.module:
            return self._behaviours[0]
        self.modules.append(module)
        for known in self._behaviours:
            if known.module is module or equivalent(known.module, module):
                return known
        self._behaviours.append(Behaviour(module))
        return self._behaviours[-1]
