"""Can one coordinator feed many workers? Usage: [--workers 200] [--findings 1000] [--seconds 90]

A real campaign on MLIR 22 is recorded first. Its findings are copied, each with another cause,
until the store has enough. Then a campaign on that store runs on a local Dask cluster whose workers
do no work: each sleeps for as long as a recorded task took, and returns that task's result. The
scheduler and the workers live in other processes, so the CPU time shown is the coordinator's alone.
"""

import argparse
import asyncio
import itertools
import logging
import multiprocessing
import pickle
import random
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import dask
import distributed

from benchmarks.campaigns import ROOT
from scopefuzz.campaign import cluster
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.pool import LocalPool
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.tasks import SearchTask
from scopefuzz.findings.identity import Cause, is_distinctive
from scopefuzz.findings.store import Store
from scopefuzz.targets import open_target

WARM_UP_SECONDS = 15


def kind_of(task):
    return "search" if isinstance(task, SearchTask) else "triage"


def record(target, folder, seconds):
    """Leave a store in `folder`, and the results of its campaign's tasks in a file beside it."""
    results = defaultdict(list)

    class Recorder(LocalPool):
        def submit(self, task, then):
            def note(done):
                results[kind_of(task)].append(pickle.dumps(done))
                then(done)

            super().submit(task, note)

    campaign = Campaign(target, None, Settings(folder, seconds=seconds, corpus=ROOT / "corpus"))
    campaign._new_pool = lambda tools: Recorder(tools, 2)
    campaign.run()
    (folder / "results.pickle").write_bytes(pickle.dumps(results))


def enlarge(source, folder, count):
    with closing(Store(source)) as store:
        real, settings = store.findings(), store.campaigns()[-1].settings
    findings = list(real)
    for number, finding in zip(range(count - len(real)), itertools.cycle(real)):
        old, mark = finding.cause.signature, f"op{number}"
        signature = replace(
            old,
            text=f"{mark} {old.text}" if is_distinctive(old) else old.text,
            blame=old.blame and mark,
            culprit=old.culprit and mark,
        )
        cause = Cause(signature, frozenset({mark}), finding.cause.pattern and mark)
        findings.append(replace(finding, id=f"{number:010}", signature=signature, cause=cause))
    with closing(Store(folder)) as store:
        store.checkpoint(store.begin_campaign(settings), {}, {}, findings, {}, {})


@cache
def recorded(path):
    return pickle.loads(Path(path).read_bytes())


def drawn_again(programs, bars):
    """Offer recorded programs to the sample as a worker offers new ones, each with a new rank."""
    for program in programs:
        if (rank := random.random()) < bars.get(program.step.name, 0):
            yield replace(program, rank=rank, text=f"// {rank}\n{program.text}")


def replay(path, task, key, pickled_tools):
    """Stands in for a worker's `perform`."""
    worker = distributed.get_worker()
    if pickled_tools:
        worker.tools_key = key
    if getattr(worker, "tools_key", None) != key:
        return None
    done = pickle.loads(random.choice(recorded(path)[kind_of(task)]))
    if kind_of(task) == "triage":  # Its positions must be those of this task's hits.
        explained = {at: id for at, id in done.result.explained.items() if at < len(task.hits)}
        examined = None if 0 in explained else 0
        done = replace(done, result=replace(done.result, explained=explained, examined=examined))
    else:
        done.result.passed = list(drawn_again(done.result.passed, task.bars))
    time.sleep(done.cpu_seconds)
    return done


def serve(address, count, folder, results=None):
    """Run a scheduler, whose address is sent through a pipe, or `count` workers."""

    async def scheduler():
        async with distributed.Scheduler(host="127.0.0.1", port=0, dashboard_address=None) as one:
            address.send(one.address)
            await one.finished()

    async def workers():
        from benchmarks import coordinator

        coordinator.recorded(results)  # Or every worker's thread would load a copy of its own.
        options = {"nthreads": 1, "memory_limit": 0, "local_directory": folder}
        options |= {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        started = [await distributed.Worker(address, **options) for _ in range(count)]
        await started[0].finished()

    quiet = {"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "5s"}
    quiet |= {
        "distributed.admin.system-monitor.interval": "1h",
        "distributed.admin.tick.limit": "1h",
    }
    with dask.config.set(quiet):
        logging.disable()
        asyncio.run(workers() if count else scheduler())


def simulate(target, recording, folder, options):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    servers = [context.Process(target=serve, args=(theirs, 0, folder), daemon=True)]
    servers[0].start()
    address = ours.recv()
    of_workers = (address, options.workers, folder, str(recording / "results.pickle"))
    servers.append(context.Process(target=serve, args=of_workers, daemon=True))
    servers[1].start()
    try:
        with distributed.Client(address) as client:
            client.wait_for_workers(options.workers)
        measure(target, recording, folder, address, options)
    finally:
        for server in servers:
            server.kill()


def measure(target, recording, folder, address, options):
    from benchmarks import coordinator  # Workers must find `replay` by its module's name.

    cluster.perform = partial(coordinator.replay, str(recording / "results.pickle"))
    settings = Settings(folder, seconds=options.seconds, corpus=ROOT / "corpus", scheduler=address)
    campaign, samples = Campaign(target, None, settings), []

    def sample(_):
        tally = campaign._tally
        if WARM_UP_SECONDS < campaign._elapsed < options.seconds:
            work = tally.cpu_seconds + tally.triage_seconds
            samples.append((time.monotonic(), time.process_time(), work, tally.tasks))

    campaign.on_progress = sample
    summary = campaign.run()
    seconds, own, work, tasks = (b - a for a, b in zip(samples[0], samples[-1], strict=True))
    print(
        f"{options.workers} workers and {len(summary['findings'])} findings:"
        f" {tasks / seconds:.0f} tasks a second,"
        f" workers busy {work / seconds / options.workers:.0%},"
        f" the coordinator {own / seconds:.0%} of a core, or {own / work:.2%} of a worker's time"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=200)
    parser.add_argument("--findings", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=90)
    parser.add_argument("--recording", type=Path, help="a folder in which it is kept for next time")
    arguments = parser.parse_args()
    tool = open_target("mlir-22")
    with tempfile.TemporaryDirectory() as scratch:
        kept = (arguments.recording or Path(scratch, "recording")).absolute()
        if not (kept / "results.pickle").exists():
            record(tool, kept, 120)
        enlarge(kept, Path(scratch), arguments.findings)
        simulate(tool, kept, Path(scratch), arguments)
