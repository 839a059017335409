"""Turns a confirmed failure into lit tests and the draft of a bug report, which is never sent."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scopecheck.fortran import listing
from scopefuzz.catalogue.steps import FLANG, FlangRun
from scopefuzz.errors import UsageError
from scopefuzz.findings.corpus import OnMain, Record
from scopefuzz.findings.finding import Result
from scopefuzz.findings.shape import shape_of
from scopefuzz.targets import Target
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.blame import rewrite_at_fault
from scopefuzz.triage.builds import Row, bisect
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import directives, lit, proof
from scopefuzz.triage.filing.draft import Draft
from scopefuzz.triage.filing.fortran import fortran_test
from scopefuzz.triage.filing.fortran_test import FortranTest
from scopefuzz.triage.filing.regression import Regression
from scopefuzz.triage.reproduction import Sought

_NAME_WORDS = 7
"""The most words in a file name that is made from a symptom, so that paths stay readable."""
_ON_MAIN = {Result.FAILS: OnMain.FAILS, Result.PASSES: OnMain.FIXED, Result.REFUSES: OnMain.FIXED}
_FILLER = re.compile("an?|the|is|in|of|op|to|from|be|n|mlir|llvm|arith|omp")


@dataclass(frozen=True, slots=True)
class Filing:
    corpus: Path
    drafts: Path
    name: str = ""
    upstream: str = ""
    main: Target | None = None
    """A build of LLVM's main branch, on which the failure is also tried."""
    title: str = ""


def descriptive_name(case: Case) -> str:
    violation = case.violation
    symptom = violation.symptom.headline
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", symptom).lower())
    if not violation.symptom.is_specific:
        words = words[:4] + re.findall(r"[a-z]+", " ".join(sorted(shape_of(case.module))))
    return "-".join(
        list(dict.fromkeys(word for word in words if not _FILLER.fullmatch(word)))[:_NAME_WORDS]
    )


@dataclass(frozen=True, slots=True)
class Filed:
    tests: dict[Path, ToolTarget | None]
    """The corpus tests that were written, each with the newest build that passes it, if any."""
    written: list[Path]


def file(case: Case, releases: Sequence[ToolTarget], filing: Filing) -> Filed:
    target, violation = case.target, case.violation
    if not isinstance(target, ToolTarget):
        raise UsageError("a lit test needs a real tool, and this failure is the reference target's")
    name = filing.name or descriptive_name(case)
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(f"'{name}' will not do as a name: use letters, digits and dashes")
    folder = filing.corpus / case.failure.step.name.replace(",", "+")
    if (folder / f"{name}.mlir").exists():
        raise UsageError(f"{folder / name}.mlir exists already; remove it or choose another --name")
    known, text = Sought.of(violation, case.failure.rate), directives.program_text(case)
    rows = bisect([*releases, *([filing.main] if filing.main else [])], text, case.pipeline, known)
    on_main = rows.pop() if filing.main else None
    fortran = fortran_test(case, target)
    if isinstance(case.failure.step, FlangRun):
        if fortran is None and not listing.is_listing(case.module):
            raise UsageError(f"no test with Flang alone shows this failure: {violation.message}")
        record = _record(case, rows, on_main, filing).comment()
        proven, files = [], {folder / f"{name}.mlir": f"{record}\n{text}"}
    else:
        proven, files = (
            proof.prove(case, target, proof.builds_with_the_fix(target, rows, on_main)),
            {},
        )
    tests = dict(zip((folder / f"{name}.mlir", folder / f"{name}-run.mlir"), proven, strict=False))

    rewrite, shown = rewrite_at_fault(case), [one.test for one in proven]
    draft = Draft(case, target, shown, rewrite, rows, on_main, filing.upstream, fortran)
    files[filing.drafts / f"{name}.md"] = draft.text()
    for path, test in zip(tests, shown, strict=True):
        files[path] = _for_corpus(case, test, rows, on_main, filing)
        files[filing.drafts / path.name] = test.text()
    fixed_on = {path: one.passes_on for path, one in tests.items()}
    if fortran:
        path = filing.corpus / FLANG.name / f"{name}.f90"
        files[path] = fortran.text(_marks(fortran, releases))
        files[filing.drafts / path.name] = fortran.text()
        files[path.with_name(lit.FORTRAN_CONFIG)] = lit.config_text(lit.FORTRAN_CONFIG)
        fixed_on[path] = None
    if not (filing.corpus / lit.CONFIG).exists():
        files[filing.corpus / lit.CONFIG] = lit.config_text()
    for path, contents in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(contents, encoding="utf-8")
    return Filed(fixed_on, list(files))


def _marks(test: FortranTest, releases: Sequence[ToolTarget]) -> str:
    failing = [
        f"mlir-{release.release}"
        for release in releases
        if release.flang and not lit.run(release, [test.text()], are_fortran=True)[0]
    ]
    return f"! REQUIRES: {FLANG}\n" + f"! XFAIL: {', '.join(failing)}\n" * bool(failing)


def _record(case: Case, rows: Sequence[Row], on_main: Row | None, filing: Filing) -> Record:
    by_result: dict[Result, list[int]] = {Result.FAILS: [], Result.PASSES: [], Result.DIFFERS: []}
    for row in rows:
        by_result.get(row.result, by_result[Result.DIFFERS]).append(row.target.release or 0)
    violation = case.violation
    fails, clean, other = map(tuple, by_result.values())
    return Record(
        case.pipeline,
        violation.kind,
        violation.oracle,
        directives.defused(violation.symptom.key),
        fails,
        clean,
        other,
        filing.upstream,
        _ON_MAIN.get(on_main.result if on_main else Result.UNPARSED, OnMain.UNTRIED),
        directives.defused(filing.title),
    )


def _for_corpus(
    case: Case, test: Regression, rows: Sequence[Row], on_main: Row | None, filing: Filing
) -> str:
    """Return the text of a corpus test, with its record and its marks for each release.

    It is XFAIL on releases where it fails for this bug, and UNSUPPORTED where it cannot show the
    bug.
    """
    expected, skipped = [], []
    for row in rows:
        assert isinstance(row.target, ToolTarget)
        passes, release = lit.run(row.target, [test.text()])[0], row.target.release or 0
        if row.result is Result.FAILS and not passes:
            expected.append(f"mlir-{release}")
        elif row.result is Result.FAILS or not passes:
            skipped.append(f"mlir-{release}")
    marks = {"XFAIL": expected, "UNSUPPORTED": skipped}
    lines = (f"// {mark}: {', '.join(releases)}\n" for mark, releases in marks.items() if releases)
    return test.text(_record(case, rows, on_main, filing).comment() + "".join(lines))
