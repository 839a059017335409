"""Writes a failure as a Fortran lit test that needs only Flang."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from scopecheck.evidence import Kind
from scopecheck.fortran import listing
from scopecheck.ir import attributes
from scopecheck.ir.types import parse_type
from scopefuzz.catalogue.steps import FLANG, TRANSLATE, FlangRun
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.sources.fortran import listing_of
from scopefuzz.targets.fortran.flang import OPENMP
from scopefuzz.targets.fortran.plain import as_in_fortran
from scopefuzz.targets.fortran.variables import Inexpressible
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import confirm
from scopefuzz.triage.filing import listings, lit
from scopefuzz.triage.filing.fortran_test import INPUT, FortranTest
from scopefuzz.triage.filing.regression import POISON
from scopefuzz.triage.filing.repeats import repeats_for, trials_of_a_run
from scopefuzz.triage.reproduction import Sought

_CHECK = "FileCheck %s --match-full-lines"
_THREADS = (
    "OMP_NUM_THREADS={0} OMP_NUM_TEAMS=2 OMP_TEAMS_THREAD_LIMIT={0} KMP_TEAMS_THREAD_LIMIT=32"
)


def _through_flang(case: Case) -> Case | None:
    """Return the case as a failure of Flang, if Flang fails alike on the program as Fortran."""
    if isinstance(case.failure.step, FlangRun):
        return case
    if case.failure.step != TRANSLATE or not case.target.offers(FLANG):
        return None
    module = as_in_fortran(case.module, case.execution.call.arguments if case.execution else ())
    effort = replace(THOROUGH, time_scale=2, diagnose=False)
    return confirm(case.target, module, (FLANG,), Sought(case.violation.kind).in_one_run, effort)


def failing_listing(path: Path, text: str, target: ToolTarget) -> Case | None:
    """Return the failure of Flang on the program of a Fortran test, without the test's comments."""
    target.required_flang(str(path))
    with tempfile.TemporaryDirectory(prefix="scopefuzz-") as folder:
        bare = Path(folder, path.name)
        bare.write_text(re.sub(r"(?m)^! .*\n", "", text), encoding="utf-8")
        return confirm(target, listing_of(bare, target), (FLANG,), Sought())


def _printed(case: Case) -> list[str] | None:
    """Return the sorted lines that the failing call should print, or None if they can vary."""
    if case.execution is None:
        return []
    call, lines = case.execution.call, []
    for name, *values in case.execution.expected.calls or ():
        if not all(isinstance(value, int) for value in values):
            return None
        types = map(parse_type, (call.declared or {})[name])
        lines.append(" ".join([name, *map(attributes.literal, values, types)]))
    return sorted(lines)


def _candidates(case: Case) -> Iterator[FortranTest]:
    assert isinstance(case.failure.step, FlangRun)
    flang = " ".join(["flang", *OPENMP, case.failure.step.level])
    lines = _printed(case)
    for is_main in () if lines is None else (True, False):
        program = case.in_fortran(is_main=is_main)
        if case.violation.kind is not Kind.WRONG_CODE:
            for prefix in ("timeout 60", f"{POISON} timeout 60"):
                command, runs = (f"{prefix} {flang} -c {file}" for file in (INPUT, "%s -o %t"))
                yield FortranTest(program, command, runs, f"{flang} -fsyntax-only %s")
            continue
        for threads in dict.fromkeys(((case.execution and case.execution.threads) or 4, 1)):
            run = f"env {_THREADS.format(threads)} timeout 10"
            command = f"{flang} {INPUT} -o test && {run} ./test"
            runs = f"{flang} %s -o %t && {run} %t > %t.out && "
            runs += f"env LC_ALL=C sort %t.out | {_CHECK}" if lines else "test ! -s %t.out"
            yield FortranTest(program, command, runs, f"{flang} %s -o %t", tuple(lines or ()))


def fortran_test(case: Case, target: ToolTarget) -> FortranTest | None:
    """Return the Fortran test that fails most reliably for a case, or None if none fails.

    If it does not fail every time, its RUN line is repeated until a pass by luck is rare.
    """
    best, most = None, 0
    with suppress(Inexpressible):
        if not (shown := _through_flang(case)):
            return None
        trials = trials_of_a_run(shown)
        for test in (listings.candidates if listing.is_listing(case.module) else _candidates)(
            shown
        ):
            # It must not fail for want of a linker, or because the program is not Fortran.
            control = replace(test, runs=test.control, prints=(), checks=()).text()
            is_sound, *passes = lit.run(
                target, [control, *[test.text()] * trials], are_fortran=True
            )
            if is_sound and passes.count(False) > most:
                most = passes.count(False)
                best = replace(test, repeats=repeats_for(shown, test.runs, most, trials))
            if most == trials:
                break
    return best
