"""Subject, a program under test together with the calls that exercise it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.inputs.selection import ALL_INPUTS, FROM_CONSTANTS, calls_of
from scopecheck.evidence import Doubt, Gap
from scopecheck.ir import Module
from scopecheck.ir.editing import dismantle
from scopecheck.ir.equivalence import equivalent
from scopecheck.ir.opdef import defined_ops
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.effort import Effort


class Subject:
    """A program under test, the calls that it is run with, and every module made from it."""

    def __init__(self, module: Module, inputs: Sequence[int] = ALL_INPUTS) -> None:
        self.module, self.inputs = module, inputs
        self.is_thorough = FROM_CONSTANTS in inputs
        """Whether the program is run with all argument sets, as `scopefuzz check` does.

        A clean verdict then also requires that every op which a pass changed was executed.
        """
        self.opaque_ops = {op.name for op in module.op.walk()} - defined_ops().keys()
        self.unregistered: frozenset[str] = frozenset()
        self.ran_natively: set[Behaviour] = set()
        self.modules = [module]
        """The original module and all modules made from it, which `release` frees."""
        self._behaviours = [Behaviour(module)]
        self._behaviour_of = {module: self._behaviours[0]}

    def call_with(self, unregistered: frozenset[str]) -> None:
        """Choose the calls with which the program's functions are run.

        The `unregistered` ops are treated as calls of external functions. This must happen before
        the program's first run.
        """
        self.unregistered = unregistered

    @cached_property
    def _calls_by_function(self) -> dict[str, list[Call]]:
        """The calls are made when first needed, as a pass leaves most programs as they are."""
        return calls_of(self.module, self.inputs, self.unregistered)

    @cached_property
    def calls(self) -> list[Call]:
        return [call for calls in self._calls_by_function.values() for call in calls]

    @cached_property
    def inputs_each(self) -> int:
        return min(max(map(len, self._calls_by_function.values()), default=1) or 1, INPUT_COUNT)

    @cached_property
    def not_executed(self) -> list[Gap]:
        functions = self._calls_by_function
        gaps = [Gap.of(Doubt.UNCALLABLE, name) for name in functions if not functions[name]]
        return gaps if functions else [Gap(Doubt.NO_ENTRY_POINT)]

    def loses_a_call(self, before: Module, after: Module) -> bool:
        """Whether `after` has fewer unregistered ops of some name than `before`.

        Test passes rewrite such ops by name, so their loss is not proof of a dropped call.
        """
        ours, theirs = (
            Counter(op.name for op in module.op.walk() if op.name in self.unregistered)
            if self.unregistered
            else Counter()
            for module in (before, after)
        )
        return bool(ours - theirs)

    @property
    def forms_seen(self) -> int:
        return len(self._behaviours)

    def fuel_each(self, effort: Effort) -> int:
        return effort.fuel // self.inputs_each

    def release(self) -> None:
        """Free all IR of this subject. No op, value or module of it may be used afterwards."""
        for behaviour in self._behaviours:
            behaviour.release()
        for module in self.modules:
            dismantle(module.op)

    def behaviour(self, module: Module) -> Behaviour:
        """Return the cache of runs for `module`, which equivalent modules of this subject share."""
        if module not in self._behaviour_of:
            self.modules.append(module)
            new = Behaviour(module)
            alike = (known for known in self._behaviours if known.op_count == new.op_count)
            found = next((known for known in alike if equivalent(known.module, module)), new)
            self._behaviours += [new] if found is new else []
            self._behaviour_of[module] = found
        return self._behaviour_of[module]
