"""Turns a confirmed failure into lit tests and the draft of a bug report, which is never sent."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scopecheck.fortran import listing
from scopefuzz.catalogue.steps import FLANG, FlangRun
from scopefuzz.errors import UsageError
from scopefuzz.findings.corpus import OnMain, Record
from scopefuzz.findings.finding import Result
from scopefuzz.findings.shape import shape_of
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.builds import Row, bisect
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import account, directives, lit, proof
from scopefuzz.triage.filing.draft import Draft
from scopefuzz.triage.filing.fortran import failing_listing, fortran_test
from scopefuzz.triage.filing.fortran_test import FortranTest
from scopefuzz.triage.filing.regression import Regression, comment, for_upstream, purpose_in
from scopefuzz.triage.filing.telling import on_telling_data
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
    about: str = ""
    """The user's own account of what goes wrong."""
    fortran: Case | None = None
    """A failing Fortran program that shows the same bug."""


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
    case, target = on_telling_data(case), _real_tool(case)
    name = filing.name or descriptive_name(case)
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(f"'{name}' will not do as a name: use letters, digits and dashes")
    first = filing.corpus / case.failure.step.name.replace(",", "+") / f"{name}.mlir"
    if first.exists():
        raise UsageError(f"{first} exists already; remove it or choose another --name")
    known, text = Sought.of(case.violation, case.failure.rate), directives.program_text(case)
    rows = bisect([*releases, *([filing.main] if filing.main else [])], text, case.pipeline, known)
    on_main = rows.pop() if filing.main else None
    record = _record(case, rows, on_main, filing)
    purpose = filing.about or account.what_happens(case)
    in_fortran = filing.fortran or case
    fortran = fortran_test(in_fortran, target)
    if isinstance(case.failure.step, FlangRun):
        if fortran is None and not listing.is_listing(case.module):
            message = case.violation.message
            raise UsageError(f"no test with Flang alone shows this failure: {message}")
        proven, files = [], {first: f"{record.comment()}\n{comment(purpose)}\n{text}"}
    else:
        proven = proof.prove(case, target, proof.builds_with_the_fix(target, rows, on_main))
        files = {}
    tests = [replace(one.test, purpose=filing.about or one.test.purpose) for one in proven]
    paths = (first, _running_twin(first))
    files |= {p: _for_corpus(test, rows, record) for p, test in zip(paths, tests, strict=False)}
    fixed_on = {path: one.passes_on for path, one in zip(paths, proven, strict=False)}
    if fortran:
        path = _fortran_twin(first)
        files[path], fixed_on[path] = fortran.text(_marks(fortran, releases)), None
    files |= {filing.drafts / path.name: for_upstream(files[path]) for path in fixed_on}

    shown = in_fortran if listing.is_listing(in_fortran.module) else fortran
    last = tests[-1] if tests else None
    draft = Draft(case, target, record, last.purpose if last else purpose, last, shown, filing.main)
    files[filing.drafts / f"{name}.md"] = draft.text()
    if fortran:
        files[path.with_name(lit.FORTRAN_CONFIG)] = lit.config_text(lit.FORTRAN_CONFIG)
    if not (filing.corpus / lit.CONFIG).exists():
        files[filing.corpus / lit.CONFIG] = lit.config_text()
    return Filed(fixed_on, _written(files))


def draft_again(case: Case, path: Path, filing: Filing) -> list[Path]:
    """Write the draft for a test of a corpus, from the test as it now is and from its record."""
    target, twin = _real_tool(case), _fortran_twin(path)
    texts = {one: read_text(one) for one in (path, _running_twin(path), twin) if one.exists()}
    record, purpose = Record.read(texts[path], path), purpose_in(texts[path])
    test = Regression.read(texts.get(_running_twin(path), texts[path]))
    shown = filing.fortran or (case if listing.is_listing(case.module) else None)
    if not shown and twin in texts:
        shown = failing_listing(twin, texts[twin], target)
    purpose = purpose or account.what_happens(case)
    draft = Draft(
        case, target, record, purpose, test if test.commands else None, shown, filing.main
    )
    files = {
        filing.drafts / p.name: for_upstream(text) for p, text in texts.items() if "RUN:" in text
    }
    return _written(files | {filing.drafts / f"{path.stem}.md": draft.text()})


def _real_tool(case: Case) -> ToolTarget:
    if not isinstance(case.target, ToolTarget):
        raise UsageError("a lit test needs a real tool, and this failure is the reference target's")
    return case.target


def _running_twin(test: Path) -> Path:
    return test.with_stem(f"{test.stem}-run")


def _fortran_twin(test: Path) -> Path:
    return test.parent.parent / FLANG.name / f"{test.stem}.f90"


def _written(files: dict[Path, str]) -> list[Path]:
    for path, contents in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(contents, encoding="utf-8")
    return list(files)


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


def _for_corpus(test: Regression, rows: Sequence[Row], record: Record) -> str:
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
    return test.text(record.comment() + "".join(lines))
