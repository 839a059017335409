"""Real bugs: each is reported on the releases that have it, and nothing on those that do not."""

import csv
from dataclasses import replace

import pytest

from scopecheck.ir import Module
from scopecheck.ir.editing import clone_op
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from support import CASES, case, mlir

pytestmark = pytest.mark.slow

ROWS = list(csv.DictReader((CASES / "cases.tsv").read_text().splitlines(), delimiter="\t"))
ORDERED_BY_ADDRESS = {("mem2reg", 17)}
"""These passes visit ops in the order of their addresses, so a case crashes in half of all runs."""
COPIES = 100
"""Each copy lies at other addresses, so a single run meets both orders."""


def ends(releases):
    """The oldest and the newest stand for those between."""
    listed = [int(release) for release in releases.split(",") if release != "-"]
    return sorted({*listed[:1], *listed[-1:]})


def program(row, release):
    module = case(row["name"], release)
    if row["kind"] != "crash" or (row["pipeline"], release) not in ORDERED_BY_ADDRESS:
        return module
    return Module(Module.of(clone_op(module.op) for _ in range(COPIES)).op, module.preamble)


def kinds(row, release, effort):
    subject = Subject(program(row, release))
    report = Checker(mlir(release), effort).check_alone(subject, parse(row["pipeline"]))
    return {violation.kind for failure in report.failures for violation in failure.violations}


def each(column):
    return [
        pytest.param(row, release, id=f"{row['name']}-{release}")
        for row in ROWS
        for release in ends(row[column])
    ]


@pytest.mark.parametrize(("row", "release"), each("fails_on"))
def test_fails(row, release):
    assert row["kind"] in kinds(row, release, replace(THOROUGH, repeats=0, time_scale=4))


@pytest.mark.parametrize(("row", "release"), each("clean_on"))
def test_is_clean(row, release):
    assert kinds(row, release, replace(THOROUGH, repeats=3)) == set()


def test_the_users_thread_count_does_not_hide_a_bug(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    (row,) = (row for row in ROWS if row["name"] == "omp-teams-reduction-deadlock")
    assert row["kind"] in kinds(row, 21, replace(THOROUGH, repeats=0, time_scale=4))
