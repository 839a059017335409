"""findings, show and mark, on the store that a943032 wrote."""

import json
import sqlite3
from contextlib import closing

import pytest

from support import FAULTY, ROOT, run, scopefuzz, summary_in

URL = "https://github.com/llvm/llvm-project/issues/1"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "reports/a night").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "reports/a night/store.sqlite")) as old:
        old.executescript((ROOT / "tests/promises/released/store-2.sql").read_text())
    return tmp_path


def listed(folder, *filters):
    done = scopefuzz("findings", "--json", *filters, cwd=folder)
    assert done.returncode == 0, done.stderr
    return {entry["id"]: entry for entry in json.loads(done.stdout)}


def test_a_finding_is_open_and_listed_first_until_it_is_marked(folder):
    first, second, *rest = before = listed(folder)
    assert {entry["state"] for entry in before.values()} == {"open"}
    assert scopefuzz("mark", first, "reported", URL, "--note", "<b>", cwd=folder).returncode == 0
    after = listed(folder)
    assert list(after) == [second, *rest, first]
    assert (after[first]["state"], after[first]["link"]) == ("reported", URL)
    assert after[first]["status"] == before[first]["status"]
    assert "Marked reported: &lt;b&gt;" in (folder / "reports/a night/report.html").read_text()
    shown = scopefuzz("show", first, cwd=folder).stdout
    assert f"state: reported {URL}" in shown and "note: <b>" in shown and "func" in shown
    scopefuzz("mark", first, "open", cwd=folder)
    assert list(listed(folder, "--state", "open")) == list(before)


def test_a_duplicate_becomes_a_variant_whose_id_still_works(folder):
    first, second, *rest = before = listed(folder)
    assert scopefuzz("mark", first, "duplicate-of", second, cwd=folder).returncode == 0
    after = listed(folder)
    assert (set(after), after[second]["aliases"]) == ({second, *rest}, [first])
    assert after[second]["hits"] == before[first]["hits"] + before[second]["hits"]
    assert before[first]["message"] in scopefuzz("show", first, cwd=folder).stdout
    assert (
        "one finding already" in scopefuzz("mark", second, "duplicate-of", first, cwd=folder).stderr
    )
    scopefuzz("mark", first, "open", cwd=folder)
    assert listed(folder) == before


def test_filters(folder):
    every = listed(folder)
    crashes = [id for id, entry in every.items() if entry["kind"] == "crash"]
    assert list(listed(folder, "--kind", "crash")) == crashes != list(every)
    assert list(listed(folder, "--pass", "mem2reg", "--match", "sigsegv DBG")) == crashes
    assert "0 of" in scopefuzz("findings", "--pass", "cse", cwd=folder).stdout


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("mark nothing ignored", "no finding 'nothing'"),
        ("mark ID duplicate-of nothing", "no finding 'nothing'"),
        ("mark ID duplicate-of ID", "one finding already"),
        ("mark ID reported", "takes the report's address"),
        ("mark ID reported javascript:x", "takes the report's address"),
        ("mark ID ignored why", "--note"),
        ("show nothing", "no finding 'nothing'"),
        ("findings --out elsewhere", "holds no campaign"),
    ],
)
def test_a_wrong_call_says_why_and_marks_nothing(folder, words, complaint):
    before = listed(folder)
    done = scopefuzz(*words.replace("ID", next(iter(before))).split(), cwd=folder)
    assert (done.returncode, complaint in done.stderr, listed(folder)) == (2, True, before)


def test_the_report_and_the_list_honour_the_settings(folder):
    first = next(id for id, entry in listed(folder).items() if entry["status"] == "new")
    (folder / "scopefuzz.toml").write_text(f'[[known]]\nid = "{first}"\nlink = "{URL}"\n')
    scopefuzz("report", "reports", cwd=folder)
    summary = summary_in(folder / "reports/a night")
    (entry,) = (one for one in summary["findings"] if one["id"] == first)
    assert (entry["status"], entry["link"], listed(folder)[first]["state"]) == (
        "known",
        URL,
        "reported",
    )
    assert summary["statuses"]["known"] == sum(f["status"] == "known" for f in summary["findings"])


@pytest.mark.slow
def test_what_nobody_handled_is_still_open_the_next_night_and_a_mark_outlives_it(tmp_path):
    def night():
        done = run(tmp_path, *FAULTY, "--programs", 40)
        (entry,) = summary_in(tmp_path)["findings"]
        return done.returncode, entry["status"], entry["state"], "Still open" in done.stdout

    story = [night(), night()]
    scopefuzz("mark", summary_in(tmp_path)["findings"][0]["id"], "ignored", "--out", tmp_path)
    assert [*story, night()] == [
        (1, "new", "open", False),
        (0, "known", "open", True),
        (0, "known", "ignored", False),
    ]
