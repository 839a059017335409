import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from functools import partial
from types import SimpleNamespace

import distributed
import psutil
import pytest

from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.pool import LocalPool
from scopefuzz.campaign.settings import Settings
from scopefuzz.catalogue.steps import parse
from scopefuzz.errors import UsageError
from scopefuzz.findings.store import Store
from scopefuzz.targets import open_target
from support import FAULTY, run, statuses_in, summary_in

pytestmark = pytest.mark.slow


@contextmanager
def running(folder, *arguments):
    """A campaign, from the moment when it has shown a finding."""
    command = [sys.executable, "-m", "scopefuzz", "run", "--out", folder, *FAULTY, *arguments]
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as campaign:
        try:
            while not list(folder.glob("findings/*.mlir")) and campaign.poll() is None:
                time.sleep(0.05)
            yield campaign
        except BaseException:
            campaign.kill()
            raise


def survivors(family):
    _, alive = psutil.wait_procs(family, timeout=15)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_campaign_leaves_no_process_and_can_be_resumed(tmp_path, how):
    with running(tmp_path, "--programs", 900) as campaign:
        family = campaign.children(recursive=True)
        campaign.send_signal(how)
    assert survivors(family) == []
    if how != signal.SIGKILL:
        assert summary_in(tmp_path)["interrupted"] and summary_in(tmp_path)["programs"] < 900
        assert "has not run to its end" in (tmp_path / "report.html").read_text()
    if how == signal.SIGINT:
        assert run(tmp_path, "--resume", "--seed", 2).returncode == 2
        return
    assert run(tmp_path, "--resume").returncode == 1
    summary = summary_in(tmp_path)
    assert (summary["campaign"], summary["programs"], summary["interrupted"]) == (1, 900, False)
    assert list(statuses_in(tmp_path).values()) == ["new"]


def test_news_that_a_killed_campaign_never_reported_is_still_news(tmp_path):
    with running(tmp_path, "--time", "10m") as campaign:
        campaign.kill()
    assert run(tmp_path, *FAULTY, "--programs", 1).returncode == 1
    assert run(tmp_path, *FAULTY, "--programs", 1).returncode == 0


def test_a_killed_worker_and_a_second_campaign_cost_nothing(tmp_path):
    with running(tmp_path, "--programs", 1000) as campaign:
        (worker,) = (c for c in campaign.children() if "spawn_main" in " ".join(c.cmdline()))
        campaign.suspend()
        worker.kill()
        second = run(tmp_path, *FAULTY, "--programs", 1)
        campaign.resume()
    assert (second.returncode, "another campaign is running" in second.stderr) == (2, True)
    summary = summary_in(tmp_path)
    assert (summary["campaign"], summary["programs"], summary["lost_tasks"]) == (1, 1000, {})


def ending_of(function, *arguments):
    """Of a task whose `run` calls the function. The tools become its last argument."""
    results, task = [], SimpleNamespace(run=partial(function, *arguments))
    with closing(LocalPool(tools=3, count=1)) as pool:
        pool.submit(task, results.append)
        while pool.busy:
            pool.wait(timeout=1)
    (done,) = results
    return done


def test_a_task_that_always_kills_its_worker_is_given_up():
    assert "its worker failed 4 times" in ending_of(os._exit).lost


def test_a_task_that_the_machine_fails_is_lost():
    done = ending_of(os.mkdir, "/no such folder/a")
    assert ("No such file" in done.lost, done.incident) == (True, None)


def test_any_other_exception_of_a_task_is_an_internal_error():
    done = ending_of(len)
    assert (done.lost, done.incident.traceback.count("TypeError")) == ("", 1)


def test_a_full_disk_leaves_the_store_whole(tmp_path, monkeypatch):
    """A limit on pages gives SQLite's own error for a full disk."""
    connect, opened = sqlite3.connect, []
    monkeypatch.setattr(
        sqlite3, "connect", lambda *a, **k: opened.append(connect(*a, **k)) or opened[-1]
    )
    settings = Settings(tmp_path, "memory", parse("mem2reg"), programs=900, seed=1)
    campaign = Campaign(open_target("reference+193708"), None, settings)

    def fill(finding):
        opened[0].execute("PRAGMA max_page_count = 1")
        campaign.settings.weights.update({parse(f"padding{n}"): 1 for n in range(20_000)})

    campaign.on_finding = fill
    with pytest.raises(UsageError, match="disk is full"):
        campaign.run()
    with closing(Store(tmp_path)) as store:
        assert len(store.findings()) == 1
    assert run(tmp_path, "--resume").returncode == 1
    assert summary_in(tmp_path)["programs"] == 900


def test_a_dask_cluster_runs_the_batches_and_may_lose_a_worker(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        running(tmp_path, "--programs", 1000, "--scheduler", cluster.scheduler_address) as campaign,
    ):
        assert not [c for c in campaign.children() if "spawn_main" in " ".join(c.cmdline())]
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert campaign.wait() == 1
    summary = summary_in(tmp_path)
    assert (summary["programs"], summary["lost_tasks"], len(summary["findings"])) == (1000, {}, 1)


def test_an_address_that_is_none_is_an_error(tmp_path):
    done = run(tmp_path, *FAULTY, "--scheduler", "nonsense://")
    assert (done.returncode, "cannot reach the Dask scheduler" in done.stderr) == (2, True)
