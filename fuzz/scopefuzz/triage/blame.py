"""Finding the cause of a failure in a pass that applies rewrite patterns.

The tool lists the patterns that it tries, and can be told to skip all after the first N. The
smallest N at which the program fails gives the one rewrite at fault. If it fails with none, the
fault lies before them, and what shows then is nearer to it than a later crash is.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cache

from scopecheck.evidence import Kind
from scopecheck.ir import Module
from scopefuzz.catalogue.passes import spec_of
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.finding import LARGE_REPRODUCER
from scopefuzz.findings.identity import Cause, names_a_bug
from scopefuzz.findings.shape import CONSTANT_CONDITION, shape_of, trigger_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets.pipelines import gives_llvm, pass_name
from scopefuzz.triage.case import Case
from scopefuzz.triage.reduce.triggers import with_hidden_conditions


@dataclass(frozen=True, slots=True)
class Rewrite:
    pattern: str
    before: Module
    """The program as it is just before."""


def _check(case: Case, module: Module, step: str, most: int | None = None) -> Report:
    effort = Effort(case.fuel, time_scale=2, most_patterns=most)
    return Checker(case.target, effort).check([Subject(module, case.inputs)], (step,))[0]


def _fails(report: Report) -> bool:
    return any(failure.ends_the_check for failure in report.failures)


def origin_of(case: Case) -> Rewrite | Signature | None:
    """The rewrite at fault, or else the failure that shows with no pattern applied."""
    step, module = case.failure.step, case.failure.input
    if case.violation.kind in (Kind.HANG, Kind.HAZARD) or case.violation.is_native:
        return None
    tried = case.target.patterns_tried(step, module)

    @cache
    def after(count: int) -> Report:
        return _check(case, module, step, count)

    if not tried:
        return None
    if _fails(after(0)):
        return Signature.of(step, after(0).failures[0].violations[0])
    count = bisect_left(range(len(tried) + 1), True, 1, key=lambda n: _fails(after(n)))
    # A conversion that is cut short refuses its input, which says nothing.
    if count > len(tried) or not after(count - 1).completed:
        return None
    before = after(count - 1).current.module
    return None if _only_enables(case, before) else Rewrite(tried[count - 1], before)


def _only_enables(case: Case, before: Module) -> bool:
    """Folds go on after the last pattern, which may have done no more than set one off."""
    step = spec_of(pass_name(case.failure.step)).one_rewrite
    if not step or not case.target.offers(step):
        return False
    once = _check(case, before, step)
    return (
        once.completed
        and not _fails(once)
        and _fails(_check(case, once.current.module, case.failure.step, 0))
    )


def rewrite_at_fault(case: Case) -> Rewrite | None:
    origin = origin_of(case)
    return origin if isinstance(origin, Rewrite) else None


def cause_of(case: Case, origin: Rewrite | Signature | None) -> Cause:
    is_reduced = case.module.op_count() <= LARGE_REPRODUCER
    trigger = trigger_of(case.module, case.violation.kind)
    cause = Cause(case.signature, trigger, is_reduced=is_reduced, varies=case.is_flaky)
    if isinstance(origin, Rewrite):
        return replace(cause, pattern=origin.pattern)
    if origin and case.violation.kind is Kind.CRASH and origin.kind is not Kind.CRASH:
        return replace(cause, signature=origin, follows=(case.signature,))
    return cause


def find_cause(case: Case) -> Cause:
    """A verifier's message that names a bug needs no pattern beside it."""
    if names_a_bug(case.signature) and case.violation.kind is not Kind.CRASH:
        return cause_of(case, None)
    cause = cause_of(case, origin_of(case))
    kind = case.violation.kind
    is_open = kind is not Kind.WRONG_CODE and not names_a_bug(cause.signature)
    is_open &= not gives_llvm(case.failure.step)
    hidden = with_hidden_conditions(case.module) if is_open else None
    if hidden is None:
        return cause
    # A condition may be constant only so that the program ends, or be known without being one.
    (report,) = Checker(case.target, Effort(0)).check([Subject(hidden, [])], case.pipeline)
    if _fails(report):
        return replace(cause, trigger=trigger_of(hidden, kind) & shape_of(case.module))
    needs_one = report.completed and not cause.pattern and not case.is_flaky
    return replace(cause, trigger=frozenset({CONSTANT_CONDITION})) if needs_one else cause
