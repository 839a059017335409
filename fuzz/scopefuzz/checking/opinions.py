"""Adds to the check of a Fortran file what the other way of checking it can tell."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from scopecheck.evidence import Doubt, Kind
from scopecheck.ir import Module
from scopefuzz.catalogue.steps import FLANG, TRANSLATE
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError


def with_second_opinion(checker: Checker, program: Module, reports: list[Report]) -> list[Report]:
    """Return the reports on a listing or on its MLIR, with those of further checks.

    If the executables fail, the translation of Flang's MLIR may show where. If a pass is one that
    Flang itself runs to give the input a meaning, the executables can vouch for that meaning.
    """
    if any(f.step == FLANG for report in reports for f in report.failures):
        return reports + _of_translation(checker, program)
    doubts = [
        (r, one) for r in reports for one in r.inconclusive if one.gap.doubt is Doubt.OWN_LOWERING
    ]
    if not doubts or any(report.failures for report in reports):
        return reports
    for report, doubt in doubts:
        report.inconclusive.remove(doubt)
    return [*reports, checker.check_alone(Subject(program), (FLANG,))]


def _of_translation(checker: Checker, program: Module) -> list[Report]:
    target, quickly = checker.target, replace(checker.effort, repeats=0, fuel=SCREENING.fuel)
    with suppress(UsageError):
        target.require(TRANSLATE)
        module = target.read(target.from_fortran(program, (TRANSLATE,), ""), "")
        subject = Subject(module, range(1))
        subject.calls = [call for call in subject.calls if call.function == "main"]
        report = Checker(target.admitting([module]), quickly).check_alone(subject, (TRANSLATE,))
        # A legal but misplaced alloca is no part of the user's failure.
        kept = (
            replace(f, violations=tuple(v for v in f.violations if v.kind is not Kind.HAZARD))
            for f in report.failures
        )
        failures = [failure for failure in kept if failure.violations]
        return [Report(subject, report.current, failures=failures)]
    return []
