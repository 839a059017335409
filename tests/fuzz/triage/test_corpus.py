import shlex

import pytest
from markdown_it import MarkdownIt

from scopecheck.evidence import Kind
from scopefuzz.catalogue.steps import parse
from scopefuzz.findings.corpus import OnMain, Record
from scopefuzz.findings.finding import Result
from scopefuzz.report import listing
from scopefuzz.triage.filing import lit
from scopefuzz.triage.replay import State, state_of
from support import ROOT, llvm_main, program_on_path, scopefuzz


def test_the_list_in_the_docs_is_the_one_that_the_records_give():
    assert (ROOT / "docs/bugs.md").read_text() == listing.page(ROOT / "corpus", ROOT / "docs")


def test_the_corpus_has_the_config_that_file_writes():
    assert (ROOT / "corpus" / lit.CONFIG).read_text() == lit.config_text()


def write(path, **fields):
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        Record(parse("cse"), fields.pop("kind", Kind.CRASH), "crash", **fields).comment()
    )


def test_files_with_one_title_are_one_bug_which_main_has_if_one_of_them_fails(tmp_path):
    write(tmp_path / "a.mlir", title="One", on_main=OnMain.FIXED, fails_on=(22,))
    write(tmp_path / "b.mlir", title="One", on_main=OnMain.FAILS, fails_on=(21, 22))
    write(tmp_path / "c.mlir", kind=Kind.WRONG_CODE)
    write(tmp_path / "c-run.mlir", kind=Kind.WRONG_CODE)
    write(tmp_path / "d.mlir", kind=Kind.WRONG_CODE, effect="leak")
    said = scopefuzz("bugs", ".", cwd=tmp_path).stdout
    assert "3 root causes in 1 pass, 1 of them wrong code. Main has 1 root cause in" in said
    assert "| cse | [One](a.mlir) ([2](b.mlir)) | crash | 21, 22 | has it |" in said


def test_a_known_limit_is_listed_apart_and_not_counted(tmp_path):
    write(tmp_path / "a.mlir", title="One")
    write(tmp_path / "b.mlir", title="Two", limit="Its documents say so")
    bugs, limits = scopefuzz("bugs", ".", cwd=tmp_path).stdout.split("## Known limits")
    assert "1 root cause in 1 pass" in bugs and "Two" not in bugs
    assert "[Two](b.mlir)" in limits and "| Its documents say so |" in limits


@pytest.mark.parametrize(
    ("on_main", "release", "state"),
    [
        (OnMain.FAILS, 24, State.STILL_FAILING),
        (OnMain.FAILS, 22, State.REGRESSED),
        (OnMain.FIXED, 24, State.REGRESSED),
    ],
)
def test_a_bug_that_came_in_on_main_has_not_regressed_there(on_main, release, state):
    record = Record(parse("cse"), Kind.CRASH, "crash", passes_on=(21, 22), on_main=on_main)
    assert state_of(record, Result.FAILS, release) is state


def test_a_title_and_a_path_stay_text(tmp_path):
    title = "a | b <i> [c](d) *e* `f`"
    write(tmp_path / "a (1)" / "x.mlir", title=title)
    html = MarkdownIt().enable("table").render(listing.page(tmp_path, tmp_path))
    assert '<a href="a%20%281%29/x.mlir">a | b &lt;i&gt; [c](d) *e* `f`</a>' in html


@pytest.mark.parametrize("has_a_file", [False, True])
def test_a_folder_with_no_record_is_an_error(tmp_path, has_a_file):
    if has_a_file:
        (tmp_path / "a.mlir").write_text("module {}\n")
    done = scopefuzz("bugs", tmp_path)
    assert (done.returncode, str(tmp_path) in done.stderr) == (2, True)


def test_drafts_are_kept_for_the_bugs_that_have_no_report_and_no_known_fix():
    drafts = {path.stem for path in (ROOT / "reports/drafts").glob("*.md")} - {"README"}
    for bug in listing.bugs_in(ROOT / "corpus"):
        own = drafts & {path.stem for path in bug.records}
        is_unreported = {record.upstream for record in bug.records.values()} == {"none"}
        is_open = bug.on_main is not OnMain.FIXED and not bug.limits
        assert bool(own) == (is_unreported and is_open), bug.title
        drafts -= own
    assert drafts == set()


@pytest.mark.slow
def test_the_tests_of_what_main_has_fixed_pass_there():
    """A few fixes came after the library that is at hand. There iree-opt runs the pass at fault."""
    newer = f"RUN: {shlex.quote(str(program_on_path('iree-opt')))}"
    texts = {
        path.name: path.read_text().replace("RUN: mlir-opt", newer)
        if "iree-opt" in record.upstream_note
        else path.read_text()
        for bug in listing.bugs_in(ROOT / "corpus")
        for path, record in bug.records.items()
        if record.on_main is OnMain.FIXED
    }
    passed = dict(zip(texts, lit.run(llvm_main(), list(texts.values())), strict=True))
    assert [name for name in passed if not passed[name]] == [] and len(passed) > 15
