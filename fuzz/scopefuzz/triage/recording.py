"""The last word on a reduced failure, and the record that is kept of it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.evidence import Kind, Status
from scopecheck.ir import print_module
from scopecheck.oracles.execution import counted
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.findings.exhibit import Exhibit, exhibit_of, thread_rows
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import id_of
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.triage.blame import find_cause
from scopefuzz.triage.case import FIRST_FUEL, Case, confirm, interim_effort


def as_finding(case: Case, *, memcheck: bool = False) -> Finding | None:
    """None unless it fails alone with the limits on time at their highest.

    The reproducer is in the target's own syntax, provided that it still fails when read back.
    """
    target, kind = case.target, case.violation.kind
    effort = interim_effort(kind, comes_and_goes=case.is_flaky or kind is Kind.CRASH)
    effort = replace(
        effort, time_scale=THOROUGH.time_scale, diagnose=True, memcheck=memcheck, fresh=True
    )
    for text in (target.write(case.module), print_module(case.module)):
        with suppress(UsageError):
            module = target.read(text, "the reproducer")
            if checked := confirm(target, module, case.pipeline, case.is_shown_by, effort):
                return _finding(checked, text)
    return None


def _finding(case: Case, text: str) -> Finding:
    target, violation = case.target, case.violation
    signature, shape = Signature.of(case.failure.step, violation), shape_of(case.module)
    return Finding(
        id=id_of(signature, shape),
        oracle=violation.oracle,
        signature=signature,
        shape=shape,
        pipeline=case.pipeline,
        message=violation.message,
        reproducer=text,
        ops=case.module.op_count(),
        target=target.name,
        tool_arguments=target.arguments,
        rate=case.failure.rate,
        needs_poisoned_heap=case.failure.evidence.needs_poisoned_heap,
        checked_on=target.fingerprint,
        exhibit=_exhibit(case),
        generic=print_module(case.module),
        release=target.release,
        is_native=violation.is_native,
        cause=find_cause(case),
    )


def _exhibit(case: Case) -> Exhibit:
    evidence, before = case.failure.evidence, ""
    outcome = evidence.outcome
    output = outcome.llvm.text if outcome.llvm else ""
    if outcome.module and outcome.status is Status.OUTPUT:
        output = case.target.write(outcome.module)
    elif outcome.module:  # Invalid IR has only the generic form.
        before, output = print_module(evidence.before), print_module(outcome.module)
    exhibit = exhibit_of(evidence, case.violation, before, output)
    if evidence.via_fortran:
        exhibit["fortran"] = case.in_fortran()
    if case.violation.kind is Kind.WRONG_CODE and outcome.module:
        subject = Subject(evidence.before)
        effort = interim_effort(Kind.WRONG_CODE, comes_and_goes=False)
        steps = case.execution.expected.steps if case.execution else 0
        fuel = min(max(FIRST_FUEL, 2 * steps * INPUT_COUNT), effort.fuel)
        natively = Checker(case.target, replace(effort, fuel=fuel))
        witness = natively.native_witness(
            subject, subject.behaviour(subject.module), outcome.module
        )
        exhibit["threads"] = thread_rows(counted(replace(evidence, native=witness)))
    return exhibit
