"""Checks per CPU second, children included, with the pipeline mem2reg.

All four ways get the same programs and take turns, so that load on the machine hits them alike.
scopefuzz's figures are those of a campaign's own worker, less its inconclusive checks.
"""

import argparse
import gc
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from scopecheck import oracles, process
from scopecheck.evidence import Evidence, Outcome, Status
from scopecheck.ir import print_module, read_module
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.plan import PROGRAMS_PER_BATCH
from scopefuzz.campaign.records import Batch
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.work import Searcher
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.features import Profile
from scopefuzz.generate.program import DEFAULT_SIZE, Recipe
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Request
from scopefuzz.targets import open_target
from scopefuzz.targets.target import Conditions

STEP = "mem2reg"
PROFILES = [Profile.CFG, Profile.MEMORY, Profile.CALLS]
ROUNDS = 6
ALONE_PER_ROUND = 32
SCALING_SECONDS = 30


def cpu_seconds_of(work):
    before = process.cpu_seconds_used()
    result = work()
    return process.cpu_seconds_used() - before, result


def one_process_each(target, texts):
    command = [target.toolchain.opt, f"--pass-pipeline=builtin.module({STEP})"]
    return len(texts), sum(process.run(command, text).cpu_seconds for text in texts)


def batched(target, modules):
    """Only programs that pass, in one process, and only that process's time."""
    outcomes = target.apply(STEP, modules, Conditions())
    texts = [print_module(m) for m, o in zip(modules, outcomes, strict=True) if o.module]
    flags = [f"--pass-pipeline=builtin.module(builtin.module({STEP}))"]
    return len(texts), target.opt.run(flags, "".join(texts), len(texts)).cpu_seconds


def checked(worker, batch):
    source = Generator.of(worker.target)
    seconds, result = cpu_seconds_of(lambda: worker.check(batch, source))
    return result.tally.checks - result.tally.inconclusive, seconds


def four_ways(target, profiles):
    worker = Searcher(target)
    checks, seconds, sizes = Counter(), Counter(), []
    gc.freeze()
    for number in range(-1, ROUNDS * len(profiles)):
        profile = profiles[number % len(profiles)]
        seeds = range((number + 1) * PROGRAMS_PER_BATCH, (number + 2) * PROGRAMS_PER_BATCH)
        batch = Batch(((STEP,),), Request(seeds.start, len(seeds), profile))
        figures = {"c": checked(worker, batch)}  # First, so that no cache has seen the programs.
        figures["d"] = checked(worker, replace(batch, native=True))
        modules = [target.generate(Recipe.draw(profile, s, target.features)) for s in seeds]
        figures["a"] = one_process_each(target, list(map(print_module, modules[:ALONE_PER_ROUND])))
        figures["b"] = batched(target, modules)
        sizes += [module.op_count() for module in modules]
        del modules
        gc.collect()
        for way, (count, spent) in figures.items() if number >= 0 else ():  # One to warm up.
            checks[way] += count
            seconds[way] += spent
    print(f"{len(sizes)} programs of {', '.join(profiles)}; median {statistics.median(sizes)} ops")
    rates = {way: checks[way] / seconds[way] for way in "abcd"}
    for way, rate in rates.items():
        print(f"({way}) {rate:7.1f} checks a CPU second, {rate / rates['a']:5.1f} times (a)")


def cost_by_size(target, size, count):
    """Of reading a program and its output, all oracles, and the interpreter on both."""
    recipes = [Recipe.draw(Profile.MEMORY, seed, target.features) for seed in range(count)]
    modules = [target.generate(replace(recipe, size=size)) for recipe in recipes]
    outcomes = zip(modules, target.apply(STEP, modules, Conditions(time_scale=10)), strict=True)
    pairs = [(print_module(m), print_module(o.module)) for m, o in outcomes if o.module]

    def work():
        for before, after in ([read_module(text) for text in pair] for pair in pairs):
            subject = Subject(before, range(3))
            runs = subject.behaviour(before).compare(
                subject.behaviour(after), subject.calls, 10**6, Effort(10**7)
            )
            oracles.judge(Evidence(before, Outcome(Status.OUTPUT, after), executions=list(runs)))

    gc.disable()
    seconds = cpu_seconds_of(work)[0]
    gc.enable()
    return statistics.mean(module.op_count() for module in modules), seconds / len(pairs)


def size_scaling(target):
    small, large = cost_by_size(target, DEFAULT_SIZE, 500), cost_by_size(target, 1040, 100)
    print(f"{large[0] / small[0]:.1f} times the ops cost {large[1] / small[1]:.1f} times as much")


def worker_scaling(target):
    rates = []
    for jobs in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            settings = Settings(
                Path(folder), "cfg", (STEP,), SCALING_SECONDS, jobs=jobs, reduce=False
            )
            campaign = Campaign(target, None, settings)
            started = time.monotonic()
            result = campaign.run()
            rates.append(result["checks"] / (time.monotonic() - started))
    print(f"two workers check {rates[1] / rates[0]:.2f} times as much in a second as one")


def beside(commit, target):
    """Each tree runs its own copy of this benchmark, at the same time, so that load hits both."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        runs = [
            subprocess.Popen(
                [sys.executable, "-m", "benchmarks.throughput", target, *PROFILES],
                cwd=root,
                env={**os.environ, "PYTHONPATH": f"{root}/fuzz:{root}/oracles"},
                stdout=subprocess.PIPE,
                text=True,
            )
            for root in (Path.cwd(), folder)
        ]
        outputs = [run.communicate()[0] for run in runs]
    print(f"This tree:\n{outputs[0]}{commit}:\n{outputs[1]}", end="")
    ours, theirs = (dict(re.findall(r"(?m)^\((\w)\) +([\d.]+)", text)) for text in outputs)
    for way in "cd":
        print(f"({way}) is {float(ours[way]) / float(theirs[way]):.2f} times that of {commit}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", default="mlir-22")
    parser.add_argument("profiles", nargs="*", type=Profile, help="leaves out the scaling")
    parser.add_argument("--beside", metavar="COMMIT", help="compare with that commit")
    options = parser.parse_args()
    if options.beside:
        beside(options.beside, options.target)
    else:
        tool = open_target(options.target)
        four_ways(tool, options.profiles or PROFILES)
        if not options.profiles:
            size_scaling(tool)
            worker_scaling(tool)
