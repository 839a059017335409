"""Compiles a pass's input and its output, and runs their functions in the native child."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial
from math import prod

from scopecheck.dialects.math import maths_in
from scopecheck.dialects.transform import without_schedule
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.native import arrays, jobs
from scopecheck.engine.runs import Run
from scopecheck.evidence import Doubt, Status
from scopecheck.ir import Module, print_module, read_module
from scopecheck.ir.editing import clone_module
from scopecheck.ir.floats import epsilon
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.ir.symbols import NESTING
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.catalogue.steps import TRANSLATE
from scopefuzz.checking.apply import apply_translation
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.running import outlining
from scopefuzz.targets import Target

_SECONDS = 1.0
"""The time limit of one run, before `Effort.time_scale`."""
_MOST_LANES = 1 << 13
_THREADS = 4
_ULPS, _ULPS_OF_APPROXIMATIONS = 16, 2048
_FAST_MATH = re.compile(r"fastmath<(?!none)")
_NONZERO_LITERAL = re.compile(r"(?<![\w.])(?=[0.]*[1-9])\d+\.\d*(?:[eE][-+]?\d+)?")
_PASSED_FLOATS = "the floats that are printed or passed to declared functions"


class Unusable(Exception):
    """A function cannot be judged natively, for the reason in the message."""


class Pair:
    """One module of a pass's input and of its output, which can be compiled and run."""

    def __init__(
        self,
        target: Target,
        effort: Effort,
        scopes: Sequence[Module | None],
        unregistered: Set[str],
    ) -> None:
        self._target, self._effort, self.scopes = target, effort, scopes
        self._modules = [without_schedule(_alone(one)) for one in self.scopes if one]
        self._stubs = {
            name: types
            for module in self._modules
            for name, types in outlining.call_in_place_of(unregistered, module).items()
        }
        self._compiled: dict[bool, list[LlvmModule]] = {}
        if len(self._modules) < 2 or not self._target.offers(TRANSLATE):
            raise Unusable(
                "the target has no mlir-translate" if self._modules[1:] else "it is gone"
            )
        if any(
            _is_huge_vector(v.type) for m in self._modules for op in m.op.walk() for v in op.results
        ):
            raise Unusable(f"vectors of more than {_MOST_LANES} lanes take too long to compile")
        text, ops = print_module(self._modules[0]), self._modules[0].op.walk()
        maths = list(map(maths_in, self._modules))
        self.has_same_maths = maths[0] == maths[1]
        self.takes_any_float = not (maths[0] or _FAST_MATH.search(text))
        self.rounds_freely = not self.takes_any_float or any(
            op.opdef.dialect.rounds_freely or op.opdef.is_parallel for op in ops
        )
        self.seconds = _SECONDS * max(self._effort.time_scale / 2, 1)
        self.has_half_floats = "f16" in text
        self.has_tensors = "tensor<" in text
        self.ulps = _ULPS_OF_APPROXIMATIONS if maths[0] - maths[1] else _ULPS

    def runs(
        self,
        work: Sequence[tuple[int, Sequence[Call], Sequence[int]]],
        required: int,
        *,
        otherwise: bool = False,
    ) -> list[list[Run]]:
        """Return the runs for each (side, calls, fills).

        They stop at a crash, and after the first `required` of them if they are slow.
        """
        llvm, planned = self._llvm(otherwise), []
        for side, calls, fills in work:
            name, declared = calls[0].function, {**(calls[0].declared or {}), **self._stubs}
            name = name.rpartition(NESTING)[2]
            plain = [replace(call, function=name, declared=declared) for call in calls]
            planned.append(jobs.Job(llvm[side], plain, b"", (_THREADS,), fills, required))
        results = jobs.run_jobs(planned, self._target.libomp, self.seconds)
        for problem in filter(None, (result.problem for result in results)):
            raise Unusable(problem.splitlines()[0])
        found = [[run for _, _, run in result.runs] for result in results]
        return [[_with_floats_apart(self._in_any_order(run)) for run in runs] for runs in found]

    def _in_any_order(self, run: Run) -> Run:
        """Return the run with what unregistered ops got in `shown`, where order does not count."""
        if not self._stubs or run.calls is None:
            return run
        shown: dict[str, list[tuple[object, ...]]] = {name: [] for name in self._stubs}
        for event in (event for event in run.calls if event[0] in shown):
            shown[event[0]].append(event)
        return replace(run, calls=[e for e in run.calls if e[0] not in shown], shown=shown)

    def _llvm(self, otherwise: bool) -> list[LlvmModule]:
        if otherwise not in self._compiled:
            once = Effort(time_scale=max(self._effort.time_scale, 4))
            applied = apply_translation(self._target, self._modules, once, otherwise=otherwise)
            outcomes = (one.outcome for one in applied if one)
            found = [one.llvm for one in outcomes if one.status is Status.OUTPUT and one.llvm]
            self._compiled[otherwise] = found
        if len(self._compiled[otherwise]) < 2:
            raise Unusable(Doubt.NOT_LOWERED.value)
        return self._compiled[otherwise]


def widened(module: Module) -> Module | None:
    """Return the module with f32 for each half float, unless it has such floats as bits."""
    text = print_module(module)
    has_bits = re.search(r"0x|bitcast|dense_resource", text)
    return None if has_bits else read_module(re.sub(r"(?<![a-wyz_])b?f16\b", "f32", text))


def with_moved_constants(module: Module, ulps: float) -> Module | None:
    """Return a copy with each float literal moved up or down, or None if it has none to move."""
    copy, rng, has_moved = clone_module(module), random.Random(0), False

    def moved(step: float, literal: re.Match[str]) -> str:
        return f"{float(literal[0]) * (1 + step * rng.uniform(-2, 2)):.17e}"

    for op in copy.op.walk():
        scalar = parse_type(op.result.type).scalar if op.opdef.is_constant else None
        if (
            scalar
            and scalar.sort is Sort.FLOAT
            and _NONZERO_LITERAL.search(text := op.get("value"))
        ):
            op.set("value", _NONZERO_LITERAL.sub(partial(moved, ulps * epsilon(scalar)), text))
            has_moved = True
    return copy if has_moved else None


def _is_huge_vector(text: str) -> bool:
    return text.startswith("vector") and prod(parse_type(text).shape) > _MOST_LANES


def _alone(scope: Module) -> Module:
    """Return a copy of a module without the modules that are nested in it."""
    copy = clone_module(scope)
    for op in [op for op in copy.body.ops if op.opdef.is_module]:
        op.detach()
    return copy


def _with_floats_apart(run: Run) -> Run:
    """Return the run with the floats of its calls in an array, where they can have slack."""
    floats = [value for event in run.calls or () for value in event if isinstance(value, float)]
    if not floats or run.arrays is None or run.parallel_depth:
        return run
    calls = [tuple(0.0 if isinstance(v, float) else v for v in event) for event in run.calls or ()]
    passed = arrays.floats_as_array(floats, parse_type("f32"))
    return replace(run, calls=calls, arrays={**run.arrays, _PASSED_FLOATS: passed})
