"""A campaign that tested less than it was asked to says so."""

import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from xml.etree import ElementTree

import pytest

from scopefuzz.campaign import schedule
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.settings import Settings
from scopefuzz.catalogue.steps import parse
from scopefuzz.errors import UsageError
from scopefuzz.targets import open_target, opt
from support import CASES, FAULTY, mlir, run, scopefuzz, statuses_in, summary_in, wrapped_opt

pytestmark = pytest.mark.slow

SUM = "func.func @marked(%a: i32) -> i32 {\n%r = arith.addi %a, %a : i32\nreturn %r : i32 }\n"
CLEAN = ("--target", "reference", "--profile", "memory", "--programs", 10, "--jobs", 1)


def junit_in(folder):
    return ElementTree.parse(folder / "junit.xml").getroot()


def inputs(folder, **texts):
    (folder / "in").mkdir()
    for name, text in texts.items():
        (folder / "in" / f"{name}.mlir").write_text(text)
    return "--inputs", folder / "in", "--pipeline", "cse", "--jobs", 1


def sleeper(folder):
    """It sleeps on the user's program, and so passes the check at the start."""
    return wrapped_opt(
        folder, f'case "$*$input" in *cse*marked*) touch {folder}/asleep; sleep 999;; esac'
    )


def test_a_failed_start_replaces_the_green_report_of_the_night_before(tmp_path):
    assert run(tmp_path, *CLEAN).returncode == 0
    assert junit_in(tmp_path).get("errors") == "0" and "skipped" not in junit_in(tmp_path).attrib
    assert run(tmp_path, "--target", "no-such-opt").returncode == 2
    assert "no-such-opt" in junit_in(tmp_path).find(".//error").get("message")
    assert scopefuzz("report", tmp_path).returncode == 0
    assert junit_in(tmp_path).get("errors") == "1"
    assert run(tmp_path, *CLEAN).returncode == 0
    assert junit_in(tmp_path).get("errors") == "0"


def test_a_campaign_that_is_all_inconclusive_fails(tmp_path):
    dead = "%dead = arith.muli %a, %a : i32\nreturn"
    unknown = SUM.replace("arith.addi %a, %a : i32", "spirv.BitReverse %a : i32").replace(
        "return", dead
    )
    done = run(tmp_path / "out", "--target", mlir().name, *inputs(tmp_path, a=unknown))
    assert (done.returncode, junit_in(tmp_path / "out").get("errors")) == (2, "1")


def test_sigterm_before_any_check_fails(tmp_path):
    options = (
        "run",
        "--out",
        tmp_path / "out",
        "--target",
        sleeper(tmp_path),
        *inputs(tmp_path, a=SUM),
    )
    with subprocess.Popen(
        [sys.executable, "-m", "scopefuzz", *map(str, options)], cwd=tmp_path
    ) as campaign:
        while not (tmp_path / "asleep").exists() and campaign.poll() is None:
            time.sleep(0.05)
        campaign.send_signal(signal.SIGTERM)
    assert (campaign.returncode, junit_in(tmp_path / "out").get("errors")) == (2, "1")


def test_a_tool_that_sleeps_is_left_when_the_time_is_up(tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "_GRACE_SECONDS", 0)
    monkeypatch.setattr(schedule, "_DEADLINE_SECONDS", 0.5)
    monkeypatch.setattr(opt, "_MIN_IDLE_SECONDS", 900)  # Or the sleep may end as a hang first.
    folder = inputs(tmp_path, a=SUM)[1]
    settings = Settings(
        out=tmp_path / "out", inputs=folder, pipeline=parse("cse"), seconds=1, jobs=1
    )
    with pytest.raises(UsageError, match="no check"):
        Campaign(open_target(str(sleeper(tmp_path))), None, settings).run()
    assert any(
        "dropped, long after the time was up" in note for note in summary_in(settings.out)["notes"]
    )


def test_files_that_there_was_no_time_for_are_counted(tmp_path, monkeypatch):
    """The clock is replaced by one that takes a second for each check."""
    monkeypatch.setattr(Campaign, "_elapsed", property(lambda campaign: campaign._tally.checks))
    folder = inputs(tmp_path, **{f"f{n:02}": SUM.replace("marked", f"f{n}") for n in range(40)})[1]
    settings = Settings(tmp_path / "out", inputs=folder, pipeline=parse("cse"), seconds=12)
    (note,) = Campaign(mlir(), None, settings).run()["notes"]
    assert note.startswith("24 of 40 programs were not checked") and "f16.mlir and those" in note


def test_a_rejected_file_is_named(tmp_path):
    files = inputs(tmp_path, broken="func.func @f() { oops }", **{f"f{n}": SUM for n in range(12)})
    done = run(tmp_path / "out", "--target", mlir().name, *files)
    (rejected,) = summary_in(tmp_path / "out")["rejected_files"]
    assert "broken.mlir" in rejected and "broken.mlir" in done.stdout


def test_a_damaged_record_gets_one_message_and_is_kept(tmp_path):
    assert run(tmp_path, *FAULTY, "--programs", 60, "--no-reduce").returncode == 1
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as store:
        with store:
            store.execute("UPDATE findings SET record = '{\"id\": 3}'")
        for done in (run(tmp_path, *CLEAN), scopefuzz("report", tmp_path)):
            assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
            assert "damaged record" in done.stderr
        assert set(store.execute("SELECT record FROM findings")) == {('{"id": 3}',)}


def test_a_release_from_before_a_bug_has_not_fixed_it(tmp_path):
    loop = ("--inputs", CASES / "mem2reg-default-value-in-loop.mlir", "--pipeline", "mem2reg")
    story = []
    for release in (22, 17, 22):
        status = run(tmp_path, "--target", mlir(release).name, "--no-reduce", *loop).returncode
        story.append((status, *statuses_in(tmp_path).values()))
    assert story == [(1, "new"), (0, "known"), (0, "known")]
