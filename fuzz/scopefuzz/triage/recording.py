"""Checks a reduced failure one last time, and builds the Finding that is stored for it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.evidence import Kind, Status
from scopecheck.fortran import listing
from scopecheck.fortran.listing import Source
from scopecheck.ir import print_module
from scopecheck.oracles.execution import counted
from scopefuzz.catalogue.steps import FLANG, FlangRun
from scopefuzz.checking import linking
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.findings.exhibit import Exhibit, exhibit_of, thread_rows
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import Cause, id_of
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import FIRST_FUEL, confirm, interim_effort
from scopefuzz.triage.reproduction import Likeness


def as_finding(
    case: Case, cause: Cause, *, memcheck: bool = False, quickly: bool = False
) -> Finding | None:
    """Return the Finding for a case, or None if it does not fail again with long time limits.

    The reproducer is in custom syntax if it still fails when parsed from that, and otherwise
    generic. `quickly` keeps the usual time limits and skips the run on real threads, for a bug that
    is known.
    """
    target, kind = case.target, case.violation.kind
    effort = replace(interim_effort(kind, flaky=case.is_flaky or kind is Kind.CRASH), diagnose=True)
    if not quickly:
        effort = replace(effort, time_scale=THOROUGH.time_scale, memcheck=memcheck, fresh=True)
    sought, generic = case.sought.loosened(Likeness.CONSEQUENCE), print_module(case.module)
    tries = [(target.write(case.module), sought), (generic, sought)]
    if kind in (Kind.CRASH, Kind.HANG):  # A wild read can give either, as memory happens to lie.
        tries.append(
            (generic, replace(sought, kind=Kind.CRASH, flakiness=None).loosened(Likeness.FAILURE))
        )
    for text, sought in tries:
        with suppress(UsageError):
            module = target.read(text, "the reproducer")
            if checked := confirm(target, module, case.pipeline, sought, effort):
                return _finding(checked, cause, text, _exhibit(checked, on_threads=not quickly))
    return None


def _finding(case: Case, cause: Cause, text: str, exhibit: Exhibit) -> Finding:
    target, violation = case.target, case.violation
    signature, shape = Signature.of(case.failure.step, violation), shape_of(case.module)
    return Finding(
        id=id_of(signature, shape),
        oracle=violation.oracle,
        signature=signature,
        shape=shape,
        pipeline=case.pipeline,
        message=violation.message + _pass_of_flang(case),
        reproducer=case.in_fortran() if listing.is_listing(case.module) else text,
        ops=case.module.op_count(),
        target=target.name,
        tool_arguments=target.arguments,
        rate=case.failure.rate,
        needs_poisoned_heap=case.failure.evidence.needs_poisoned_heap,
        checked_on=target.fingerprint,
        made_on=target.fingerprint,
        exhibit=exhibit,
        generic=print_module(case.module),
        release=target.release,
        is_native=violation.is_native,
        cause=replace(cause, varies=cause.varies or case.is_flaky),
    )


def _pass_of_flang(case: Case) -> str:
    """Return words for the pass at fault, if a generated program is right until it is optimized."""
    step = case.failure.step
    if not (isinstance(step, FlangRun) and step.level != FLANG.level and case.execution):
        return ""
    program = listing.of(Source(case.in_fortran(is_main=False), ".f90"))
    linked = linking.evidence_of(case.target, step, program, interim_effort(Kind.WRONG_CODE)).linked
    return f"; it goes wrong in {linked.blamed}" if linked and linked.blamed else ""


def _exhibit(case: Case, *, on_threads: bool) -> Exhibit:
    evidence, before = case.failure.evidence, ""
    outcome = evidence.outcome
    output = outcome.llvm.text if outcome.llvm else ""
    if outcome.module and outcome.status is Status.OUTPUT:
        output = case.target.write(outcome.module)
    elif outcome.module:  # Invalid IR has only the generic form.
        before, output = print_module(evidence.before), print_module(outcome.module)
    exhibit = exhibit_of(evidence, case.violation, case.execution, before, output)
    if evidence.via_fortran and not listing.is_listing(case.module):
        exhibit["fortran"] = case.in_fortran()
    if on_threads and case.violation.kind is Kind.WRONG_CODE and outcome.module:
        subject = Subject(evidence.before)
        effort = interim_effort(Kind.WRONG_CODE)
        steps = case.execution.expected.steps if case.execution else 0
        fuel = min(max(FIRST_FUEL, 2 * steps * INPUT_COUNT), effort.fuel)
        natively = Checker(case.target, replace(effort, fuel=fuel))
        witness = natively.native_witness(
            subject, subject.behaviour(subject.module), outcome.module
        )
        exhibit["threads"] = thread_rows(counted(replace(evidence, native=witness)))
    return exhibit
