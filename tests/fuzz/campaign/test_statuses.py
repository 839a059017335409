"""One folder over several campaigns."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from scopecheck.evidence import Kind
from scopefuzz.campaign.journal import Journal, Progress, State
from scopefuzz.catalogue.steps import parse
from scopefuzz.findings.finding import Finding, Result
from scopefuzz.findings.signature import Signature
from scopefuzz.findings.store import Store
from scopefuzz.serial import to_json
from scopefuzz.sources.source import Batch
from scopefuzz.targets import open_target
from scopefuzz.triage.builds import recheck
from support import (
    CASES,
    ROOT,
    mlir,
    run,
    scopefuzz,
    statuses_in,
    summary_in,
    wrapped_opt,
)

pytestmark = pytest.mark.slow

PRIVATIZERS = ("--inputs", CASES / "omp-init-alloca-after-branch.mlir", "--pipeline", "translate")


def test_171597_is_new_on_21_fixed_on_22_and_regressed_back_on_21(tmp_path):
    mlir(21), mlir(22)
    story = []
    for release in (21, 21, 22, 22, 21, 21):
        status = run(tmp_path, "--target", f"mlir-{release}", *PRIVATIZERS).returncode
        story.append((status, *statuses_in(tmp_path).values()))
    assert story == [
        (1, "new"),
        (0, "known"),
        (0, "fixed"),
        (0, "fixed"),
        (1, "regressed"),
        (0, "known"),
    ]


def test_the_same_seed_on_the_same_toolchain_repeats_the_campaign(tmp_path):
    mlir()
    options = ("--target", "mlir-22", "--profile", "memory", "--pipeline", "mem2reg", "--seed", 3)
    assert run(tmp_path, *options, "--programs", 300).returncode == 1
    first = summary_in(tmp_path)
    assert run(tmp_path, *options, "--programs", 300).returncode == 0
    second = summary_in(tmp_path)
    assert (second["repeats_campaign"], second["programs"]) == (1, 300)
    assert second["passes"]["mem2reg"]["runs"] == first["passes"]["mem2reg"]["runs"]
    assert set(statuses_in(tmp_path).values()) == {"known"}


def test_a_repeated_campaign_leaves_alone_a_crash_that_has_only_moved(tmp_path):
    crash, description = Signature("mem2reg", Kind.CRASH, "crash in f", True), {"inputs": None}
    with closing(Store(tmp_path)) as store:
        first = Journal(store, description, resume=False)
        first.progress = Progress(State.FINISHED, signatures={crash})
        store.checkpoint(first.number, {}, to_json(first.progress), [], {0: Batch(())}, {})
        second = Journal(store, description, resume=False)
    assert second.has_met(replace(crash, text="crash in g"))
    assert not second.has_met(replace(crash, pass_name="sroa"))


def test_a_bug_whose_frames_change_with_the_toolchain_stays_known(tmp_path):
    crash = 'case "$*$input" in *sccp*addi*) echo "Stack dump:\n#0 0x1 mlir::{}()" >&2; kill -SEGV $$;; esac'
    inputs = ("--inputs", CASES / "canon-addi-nsw-constant-wrap.mlir", "--pipeline", "sccp")
    story = []
    for frame in ("oldName", "muchNewerName"):
        tool = wrapped_opt(tmp_path, crash.format(frame))
        status = run(tmp_path / "out", "--target", tool, "--no-reduce", *inputs).returncode
        story.append((status, *statuses_in(tmp_path / "out").values()))
    assert story == [(1, "new"), (0, "known")]


def test_a_flaky_finding_is_not_fixed_by_a_few_good_runs(tmp_path):
    counter = tmp_path / "runs"
    tool = wrapped_opt(
        tmp_path,
        f'case "$*" in *cse*) echo >> {counter}; [ $(wc -l < {counter}) = 12 ] && kill -SEGV $$;; esac',
    )
    signature = Signature("cse", Kind.CRASH, "crash", is_specific=False)
    flaky = Finding(
        "id", "crash", signature, frozenset(), parse("cse"), "", "llvm.func @f()", 1, "", rate=0.1
    )
    assert recheck(open_target(str(tool)), flaky).result is Result.FAILS
    assert recheck(mlir(), replace(flaky, rate=1)).result is Result.PASSES
    assert recheck(mlir(), replace(flaky, reproducer="no.such_op")).result is Result.LACKING
    assert recheck(mlir(), replace(flaky, reproducer="llvm.func oops")).result is Result.UNPARSED


def test_the_corpus_says_what_is_known_and_what_has_regressed(tmp_path):
    mlir()
    name = "default-value-does-not-dominate-loop-entry.mlir"
    (tmp_path / "corpus").mkdir()
    filed = shutil.copy(ROOT / "corpus" / "mem2reg" / name, tmp_path / "corpus")
    options = ("--inputs", CASES / "mem2reg-default-value-in-loop.mlir", "--pipeline", "mem2reg")
    assert scopefuzz("run", *options, "--out", "a", cwd=tmp_path).returncode == 0
    (finding,) = summary_in(tmp_path / "a")["findings"]
    assert (finding["status"], finding["known_as"]) == ("known", f"corpus/{name}")
    assert finding["link"].endswith("/193708")

    text = (tmp_path / "corpus" / name).read_text()
    with open(filed, "w") as file:
        file.write(text.replace(" 21 22\n", "\n", 1).replace("passes-on: 17", "passes-on: 17 21"))
    assert scopefuzz("run", *options, "--out", "b", cwd=tmp_path).returncode == 1
    assert list(statuses_in(tmp_path / "b").values()) == ["regressed"]


def test_the_settings_file_gives_targets_pipelines_and_known_bugs(tmp_path):
    text = """# Ours.
    targets = ["reference+193708", "reference"]
    [pipelines]
    "inline, mem2reg" = 2
    [[known]]
    pass = "mem2reg"
    message = "does not dominate"
    link = "https://example.org/1"
    """
    (tmp_path / "scopefuzz.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    done = scopefuzz(
        "run", "--programs", 60, "--profile", "memory", "--seed", 1, "--out", "o", cwd=tmp_path
    )
    faulty, sound = (
        summary_in(tmp_path / "o" / name) for name in ("reference+193708", "reference")
    )
    assert (done.returncode, sound["findings"], set(sound["passes"])) == (
        0,
        [],
        {"inline", "mem2reg"},
    )
    assert {(f["status"], f["link"]) for f in faulty["findings"]} == {
        ("known", "https://example.org/1")
    }
