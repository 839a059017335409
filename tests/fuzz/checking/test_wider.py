"""Real bugs in the passes between a front end and LLVM: seen where they are, and only there."""

import csv
from dataclasses import replace

import pytest

from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from support import ROOT, ir, mlir

pytestmark = pytest.mark.slow

WIDER = ROOT / "tests" / "wider"
ROWS = list(csv.DictReader((WIDER / "cases.tsv").read_text().splitlines(), delimiter="\t"))


def each(column):
    return [
        pytest.param(row, int(release), id=f"{row['name']}-{release}")
        for row in ROWS
        for release in row[column].split(",")
        if release != "-"
    ]


def checked(row, release):
    subject = Subject(ir((WIDER / f"{row['name']}.mlir").read_text(), release))
    checker = Checker(mlir(release), replace(THOROUGH, repeats=0, native=False, diagnose=False))
    return checker.check_alone(subject, parse(row["pipeline"]))


@pytest.mark.parametrize(("row", "release"), each("fails_on"))
def test_fails(row, release):
    report = checked(row, release)
    kinds = {violation.kind for failure in report.failures for violation in failure.violations}
    assert row["kind"] in kinds, report.inconclusive


@pytest.mark.parametrize(("row", "release"), each("clean_on"))
def test_is_clean(row, release):
    report = checked(row, release)
    assert (report.failures, report.inconclusive) == ([], [])
