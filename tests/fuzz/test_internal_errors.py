"""A bug of our own, or of a plugin, is never taken for a verdict."""

from xml.etree import ElementTree

import pytest

import scopefuzz as package
from scopecheck import oracles
from scopecheck.evidence import Oracle
from scopecheck.ir import print_module, read_module
from scopefuzz.campaign.search import search
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking import checker
from scopefuzz.findings import store
from scopefuzz.findings.status import Known
from scopefuzz.generate.core.features import Profile
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Batch, Request
from scopefuzz.targets import open_target
from scopefuzz.triage import reduction
from scopefuzz.triage.investigation import Investigation
from scopefuzz.triage.recognition import Tools
from support import CASES, mlir, run, scopefuzz, summary_in

WITH_TYPO = """func.func @f(%x: i32) -> i32 {
  %dead = arith.addi %x, %x : i32
  %r = "my.twice"(%x) : (i32) -> i32
  return %r : i32
}"""


@pytest.fixture
def plugin(tmp_path):
    """The environment in which the meaning of `my.twice` has a typo."""
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    (tmp_path / "mine-1.dist-info/entry_points.txt").write_text(
        "[scopefuzz.ops]\nmine = mine:OPS\n"
    )
    (tmp_path / "mine.py").write_text(
        "import scopefuzz\nOPS = [scopefuzz.CustomOp('my.twice', lambda attributes, x: x.doubled)]"
    )
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.mlir").write_text(WITH_TYPO)
    return {"PYTHONPATH": str(tmp_path)}


def test_check_exits_with_2_and_shows_the_program_and_the_traceback(tmp_path, plugin):
    options = ("--pipeline", "canonicalize", "--target", mlir().name)
    done = scopefuzz("check", tmp_path / "in/a.mlir", *options, **plugin)
    assert (done.returncode, done.stdout) == (2, "")
    for words in ('"my.twice"(', 'mine.py", line 2', "internal error: AttributeError"):
        assert words in done.stderr


@pytest.mark.slow
def test_a_campaign_goes_on_and_is_not_green(tmp_path, plugin):
    (tmp_path / "in/b.mlir").write_text((CASES / "canon-addi-nsw-constant-wrap.mlir").read_text())
    options = ("--inputs", tmp_path / "in", "--pipeline", "canonicalize", "--target", mlir().name)
    out = tmp_path / "out"
    done = run(out, *options, **plugin)
    assert (done.returncode, "1 internal error" in done.stderr) == (2, True)
    assert scopefuzz("report", out).returncode == 0
    summary = summary_in(out)
    (error,) = summary["internal_errors"]
    assert (len(summary["findings"]), "mine.py" in error["traceback"]) == (1, True)
    assert "my.twice" in {
        op.name for op in read_module((out / error["file"]).read_text()).op.walk()
    }
    assert ElementTree.parse(out / "junit.xml").getroot().get("errors") == "1"
    assert "The campaign failed" in (out / "summary.md").read_text()


def test_the_python_call_raises(monkeypatch):
    monkeypatch.setitem(oracles.ORACLES, "race", Oracle("race", lambda evidence: evidence.typo))
    with pytest.raises(package.InternalError) as raised:
        package.check(WITH_TYPO, pipeline="canonicalize", target=mlir().name)
    assert isinstance(raised.value.__cause__, AttributeError) and "my.twice" in raised.value.program


def searched(pipeline, name="reference"):
    target = open_target(name)
    return search(
        target, Batch((parse(pipeline),), Request(0, 40, Profile.MEMORY)), Generator.of(target)
    )


@pytest.mark.parametrize(
    ("stage", "step"), [("apply_step", "mem2reg"), ("apply_translation", "translate")]
)
@pytest.mark.parametrize("needs_a_batch", [False, True])
def test_an_error_in_a_batch_costs_one_program(monkeypatch, stage, step, needs_a_batch):
    real, doomed = getattr(checker, stage), []

    def faulty(*arguments):
        modules = next(one for one in arguments if isinstance(one, list))
        doomed.extend([] if doomed else [print_module(modules[0 if needs_a_batch else 7])])
        if len(modules) > 1 if needs_a_batch else doomed[0] in map(print_module, modules):
            raise KeyError("typo")
        return real(*arguments)

    monkeypatch.setattr(checker, stage, faulty)
    result = searched(step)
    assert [(one.program, one.step) for one in result.incidents] == [(doomed[0], step)]
    assert result.tally.judged >= 39


def test_an_error_in_the_reducer_leaves_the_finding_unreduced(monkeypatch):
    hit = searched("mem2reg", "reference+193708").hits[0]
    monkeypatch.setattr(reduction.Search, "run", lambda search: search.typo)
    triaged = Investigation(Tools(open_target("reference+193708")), Known(), 20, False).run([hit])
    assert [one.program for one in triaged.incidents] == [hit.text]
    assert triaged.finding.ops == hit.ops


def test_a_bug_in_a_migration_is_not_called_a_damaged_record(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MIGRATIONS", [lambda database: database.typo])
    with pytest.raises(AttributeError):
        store.Store(tmp_path)
