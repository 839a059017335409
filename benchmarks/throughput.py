"""Checks per CPU second, children included.

All ways get the same programs and take turns, so that load on the machine hits them alike.
scopefuzz's figures are those of a campaign's own worker, less its inconclusive checks.
"""

import argparse
import gc
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from scopecheck import oracles, process
from scopecheck.evidence import Evidence, Outcome, Status
from scopecheck.ir import print_module, read_module
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.search import search
from scopefuzz.campaign.settings import Settings
from scopefuzz.catalogue.steps import TRANSLATE, Step, parse
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import DEFAULT_SIZE, Recipe
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Batch, Request
from scopefuzz.targets import open_target
from scopefuzz.targets.target import Conditions

STEP = Step.of("mem2reg")
PROFILES = [Profile.CFG, Profile.MEMORY, Profile.CALLS]
SHARED = tuple((step,) for step in parse("mem2reg,canonicalize,cse,sccp,inline,sroa"))
PROGRAMS_PER_BATCH = 256
OPENMP_PER_ROUND = 32
ROUNDS = 3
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


def checked(target, batch):
    source = Generator.of(target)
    seconds, result = cpu_seconds_of(lambda: search(target, batch, source))
    return result.tally.steps.total() - result.tally.inconclusive, seconds


def four_ways(target, profiles):
    checks, seconds, sizes = Counter(), Counter(), []
    gc.freeze()
    for number in range(-1, ROUNDS * len(profiles)):
        profile = profiles[number % len(profiles)]
        seeds = range((number + 1) * PROGRAMS_PER_BATCH, (number + 2) * PROGRAMS_PER_BATCH)
        batch = Batch(((STEP,),), Request(seeds.start, len(seeds), profile))
        figures = {"c": checked(target, batch)}  # First, so that no cache has seen the programs.
        figures["d"] = checked(target, replace(batch, pipelines=SHARED))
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


def openmp(target):
    """The runner compiles and links each program, but does not even run it."""
    checks, seconds = Counter(), Counter()
    for number in range(-1, 2 * ROUNDS):
        request = Request((number + 1) * OPENMP_PER_ROUND, OPENMP_PER_ROUND, Profile.OPENMP)
        modules = [one.module for one in Generator.of(target).load(target, request)]
        figures = {"f": checked(target, Batch(((TRANSLATE,),), request))}
        before = process.children_cpu_seconds()
        for module in modules:
            target.apply(TRANSLATE, [module], Conditions(is_fresh=True))
            target.object_code(module)
        figures["e"] = len(modules), process.children_cpu_seconds() - before
        for way, (count, spent) in figures.items() if number >= 0 else ():
            checks[way] += count
            seconds[way] += spent
    e, f = (checks[way] / seconds[way] for way in "ef")
    print(f"(e) {e:7.1f} checks a CPU second\n(f) {f:7.1f}, {f / e:5.1f} times (e)")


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", default="mlir-22")
    parser.add_argument("profiles", nargs="*", type=Profile, help="leaves out the scaling")
    options = parser.parse_args()
    tool = open_target(options.target)
    four_ways(tool, options.profiles or PROFILES)
    if not options.profiles:
        openmp(tool)
        size_scaling(tool)
        worker_scaling(tool)
