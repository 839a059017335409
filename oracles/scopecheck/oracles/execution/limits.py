"""Finds what a check left unexamined though all runs agree, such as changed ops that never ran."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scopecheck.engine.inputs.externals import RESULT
from scopecheck.engine.runs import Fact, Near, Poison, Scalar, Undef
from scopecheck.evidence import Doubt, Execution, Gap
from scopecheck.ir import Op
from scopecheck.ir.symbols import describe
from scopecheck.ir.types import Type
from scopecheck.oracles.execution.refinement import result_type


def of(agreeing: Sequence[Execution], must_run: Sequence[Op]) -> Iterator[Gap]:
    if any(Fact.ROUNDING_IS_OPEN in execution.expected.facts for execution in agreeing):
        yield Gap(Doubt.OPEN_ROUNDING)
    else:
        yield from _open_results(agreeing)
    if must_run and agreeing:
        runs = (run for e in agreeing for run in (e.expected, e.actual) if run)
        entered = {block for run in runs for block in run.entered}
        missed = [op for op in must_run if op.parent not in entered]
        if op := min(missed, key=lambda op: op.opdef.is_terminator, default=None):
            yield Gap.of(Doubt.UNREACHED, describe(op))


def _allows_anything(value: Scalar, type: Type | None) -> bool:
    if isinstance(value, Undef) and not isinstance(value, Near):
        return not ~value.mask & ((1 << (type.width if type else 8)) - 1)
    return isinstance(value, Poison)


def _open_results(agreeing: Sequence[Execution]) -> Iterator[Gap]:
    """Yield a reason for an inconclusive check for each function whose result is always undef."""
    fixed: dict[tuple[str, int], bool] = {}
    for execution in agreeing:
        call = execution.call
        runs = (run for run in (execution.expected, execution.actual) if run)
        was_read = all(any(key.startswith(RESULT) for key in run.shown or ()) for run in runs)
        for index, value in enumerate(execution.expected.results):
            is_fixed = type(value) is int or (was_read and value == Undef(0))
            is_fixed = is_fixed or not _allows_anything(value, result_type(call, index))
            fixed[call.function, index] = fixed.get((call.function, index), False) or is_fixed
    for function in dict.fromkeys(name for (name, _), is_fixed in fixed.items() if not is_fixed):
        yield Gap.of(Doubt.OPEN_RESULT, f"a result of @{function}")
