"""What users stored opens whole in every later release."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from scopefuzz.campaign.settings import KnownBug, SettingsFile
from scopefuzz.catalogue.steps import parse
from scopefuzz.findings import corpus
from scopefuzz.findings.bugs import bug_with, bugs_of
from scopefuzz.findings.store import Store
from scopefuzz.serial import to_json
from scopefuzz.triage.replay import State, replay_file
from support import FAULTY, ROOT, mlir, run, scopefuzz, statuses_in, summary_in

RELEASED = ROOT / "tests" / "promises" / "released"


def restore(folder, name):
    """Give the records of its findings, as they were written."""
    with closing(sqlite3.connect(folder / "store.sqlite")) as old:
        old.executescript((RELEASED / name).read_text())
        return [json.loads(text) for (text,) in old.execute("SELECT record FROM findings")]


@pytest.mark.parametrize("has_tools", [False, True])
def test_a_store_of_format_1_opens_whole(tmp_path, no_mlir, has_tools):
    environment = {} if has_tools and mlir() else no_mlir
    (record,) = restore(tmp_path, "store-1.sql")
    assert scopefuzz("report", tmp_path, **environment).returncode == 0
    written = (tmp_path / "findings" / f"{record['id']}.mlir").read_text()
    assert written.endswith(record["reproducer"])
    assert run(tmp_path, *FAULTY, "--programs", 40, **environment).returncode == 0
    assert (statuses_in(tmp_path), summary_in(tmp_path)["campaign"]) == ({record["id"]: "known"}, 2)
    assert scopefuzz("reduce", record["id"], "--out", tmp_path, **no_mlir).returncode == 0


def test_a_store_of_format_2_keeps_every_field_of_every_finding(tmp_path):
    records = restore(tmp_path, "store-2.sql")
    with closing(Store(tmp_path)) as store:
        findings = store.findings()
    for old, finding in zip(records, findings, strict=True):
        new = json.loads(json.dumps(to_json(finding)))
        assert new["signature"]["text"] == old.pop("symptom")["text"]
        del old["patterns"]  # A cache for sorting hits.
        assert {key: new[key] for key in old} == old
    assert [f.signature.kind for f in findings if f.is_native] == ["wrong-code"]
    (crash,) = (f.signature for f in findings if f.signature.frames)
    assert (len(crash.frames), crash.frames[0]) == (2, "mlir::LLVM::isCompatibleOuterType")


@pytest.mark.slow
def test_its_findings_get_their_causes_and_keep_their_ids_in_the_next_campaign(tmp_path):
    records = restore(tmp_path, "store-2.sql")
    options = ("--target", mlir().name, "--pipeline", "cse", "--profile", "cfg", "--programs", 4)
    assert run(tmp_path, *options).returncode == 0
    fixed_in_22 = "init region of a privatizer"
    assert statuses_in(tmp_path) == {
        r["id"]: "fixed" if fixed_in_22 in r["message"] else "known" for r in records
    }
    with closing(Store(tmp_path)) as store:
        assert all(f.cause or f.status == "fixed" for f in store.findings())


def test_its_summary_is_written_again_with_every_key_and_value(tmp_path):
    restore(tmp_path, "store-2.sql")
    assert scopefuzz("report", tmp_path).returncode == 0
    old, new = json.loads((RELEASED / "summary-1.json").read_text()), summary_in(tmp_path)
    for before, now in zip(old.pop("findings"), new["findings"], strict=True):
        assert {key: now[key] for key in before} == before
    for key in ("cpu_seconds", "wall_seconds", "timeline"):  # They ran on after it was written.
        assert type(old.pop(key)) is type(new[key])
    assert {key: new[key] for key in old} == old


def test_a_campaign_that_was_cut_short_goes_on_and_has_every_key_of_the_summary(tmp_path, no_mlir):
    (record,) = restore(tmp_path, "store-2-interrupted.sql")
    assert run(tmp_path, "--resume", "--programs", 200, "--jobs", 1, **no_mlir).returncode == 1
    old, new = json.loads((RELEASED / "summary-1.json").read_text()), summary_in(tmp_path)
    assert (new["campaign"], new["programs"], new["interrupted"]) == (1, 200, False)
    assert statuses_in(tmp_path) == {record["id"]: "new"}
    assert old.keys() <= new.keys() and old["findings"][0].keys() <= new["findings"][0].keys()


def test_a_store_of_format_3_keeps_its_ids_and_takes_marks(tmp_path, no_mlir):
    records = restore(tmp_path, "store-3.sql")
    assert scopefuzz("mark", "e8f21e1a34", "ignored", "--out", tmp_path, **no_mlir).returncode == 0
    states = {f["id"]: f["state"] for f in summary_in(tmp_path)["findings"]}
    assert states == {"e8f21e1a34": "ignored", "59ffa83862": "open"}
    for record in records:
        assert (
            (tmp_path / f"findings/{record['id']}.mlir").read_text().endswith(record["reproducer"])
        )


@pytest.mark.parametrize(
    ("first", "second", "is_one_bug"),
    [
        ({"trigger": ["a", "b"]}, {"trigger": ["a"]}, True),
        ({"trigger": ["a", "affine step"]}, {"trigger": ["a"]}, False),
        ({"trigger": ["a"], "pattern": "P"}, {"trigger": ["b"], "pattern": "P"}, True),
        ({"text": "'affine.load' op is bad"}, {"text": "'affine.store' op is bad"}, True),
        ({"text": "'affine.load' op is bad"}, {"text": "'affine.apply' op is bad"}, False),
    ],
)
def test_a_mark_of_format_4_covers_what_that_release_grouped(tmp_path, first, second, is_one_bug):
    (record,) = (r for r in restore(tmp_path, "store-4.sql") if r["id"] == "3503be063a")
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as old, old:
        for id, fields in ((record["id"], first), ("other", second)):
            signature = {**record["signature"], "culprit": "", "is_specific": "text" in fields}
            cause = {**record["cause"], **fields, "signature": {**signature, **fields}}
            text = json.dumps({**record, "id": id, "cause": cause})
            old.execute("INSERT OR REPLACE INTO findings VALUES (?, 1, 1, ?)", (id, text))
    with closing(Store(tmp_path)) as store:
        bug = bug_with("other", bugs_of(store.findings(), store.marks()))
    assert bug.state == ("ignored" if is_one_bug else "open")


def test_a_store_of_format_4_keeps_its_ids_and_marks(tmp_path, no_mlir):
    restore(tmp_path, "store-4.sql")
    listed = json.loads(scopefuzz("findings", tmp_path, "--json", **no_mlir).stdout)
    assert {f["id"]: (f["state"], [v["id"] for v in f["variants"]]) for f in listed} == {
        "e8f21e1a34": ("reported", ["3dac6ff245"]),
        "3503be063a": ("ignored", []),
        "59ffa83862": ("open", []),
    }
    shown = scopefuzz("show", "e8f21e1a34", "--out", tmp_path, **no_mlir).stdout
    assert "pull/193708" in shown and "in review" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "pipeline", "released_id"),
    [
        ("mem2reg-default-value-in-loop", "mem2reg", "e8f21e1a34"),
        ("licm-rem-from-empty-loop", "loop-invariant-code-motion", "3503be063a"),
        ("canon-index-cast-narrow-roundtrip", "canonicalize", "59ffa83862"),
    ],
)
def test_a_bug_gets_the_id_that_it_has_in_that_store(tmp_path, case, pipeline, released_id):
    inputs = tmp_path / "inputs"
    inputs.mkdir()
    shutil.copy(ROOT / "tests" / "cases" / f"{case}.mlir", inputs)
    options = ("--target", mlir().name, "--inputs", inputs, "--pipeline", pipeline, "--jobs", 1)
    assert run(tmp_path / "out", *options).returncode == 1
    assert statuses_in(tmp_path / "out") == {released_id: "new"}


def test_a_corpus_file_reads_and_is_written_alike():
    path = RELEASED / "corpus-record-1.mlir"
    record = corpus.Record.read(path.read_text(), path)
    assert (record.pipeline, record.kind, record.upstream) == (
        parse("mem2reg"),
        "invalid-ir",
        "193708",
    )
    assert (record.fails_on, record.passes_on) == ((19, 20, 21, 22), (17,))
    assert path.read_text().startswith(record.comment())
    assert replay_file(path, mlir())[0] is State.STILL_FAILING


def test_a_settings_file():
    link = "https://github.com/llvm/llvm-project/pull/193708"
    assert SettingsFile.read(RELEASED / "settings-1.toml") == SettingsFile(
        ("mlir-20", "mlir-21"),
        {parse("mem2reg"): 3, parse("inline,canonicalize"): 1},
        (KnownBug(link, pass_name="mem2reg", message="does not dominate"),),
        RELEASED / "corpus",
    )
