"""Judges each function of a user's program alone, so that one failure does not hide the next."""

from __future__ import annotations

from scopefuzz.catalogue import fir
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.mutate.runnable import programs_of


def by_function(checker: Checker, whole: Report, pipeline: Pipeline) -> dict[str, Report]:
    """Return the reports that replace that of a whole program, by function name.

    A program is split if a pass has failed on it or refused it, unless it is whole Fortran. Its own
    report is kept under the name "" if it is not split, or has a failure that no function has.
    """
    is_stopped = (whole.failures or whole.is_over) and not (whole.rejection or whole.incidents)
    is_stopped = is_stopped and fir.MAIN_PROGRAM not in whole.subject.module.symbols()
    programs = programs_of(whole.subject.module) if is_stopped else {}
    if len(programs) < 2:
        return {"": whole}
    subjects = [Subject(module, whole.subject.inputs) for module in programs.values()]
    reports = dict(zip(programs, checker.check(subjects, pipeline), strict=True))
    if any(report.rejection for report in reports.values()):
        return {"": whole}
    shown = set().union(*map(_symptoms, reports.values()))
    return reports if _symptoms(whole) <= shown else {"": whole, **reports}


def _symptoms(report: Report) -> set[tuple[str, str]]:
    return {(f.step.name, v.symptom.key) for f in report.failures for v in f.violations}
