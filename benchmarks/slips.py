"""Is a new slip ever taken for a known bug? Usage: [--seed N] [--slips 10] [--no-stock]

A wrapper around MLIR 22 runs the four passes of tests/faults as a part of `canonicalize`, so their
slips show in a pass that has known bugs. A folder gets campaigns with no slip. Then a copy of it
gets one more campaign for each slip, with no change at all, and with only a rebuilt plugin. A hit
or a finding is the slip's if its program passes without the slip. It needs g++ and libmlir-22-dev.
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks.campaigns import ROOT
from benchmarks.faults import FAULTS, build_plugin
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.settings import Settings
from scopefuzz.catalogue.steps import parse
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import Result
from scopefuzz.findings.store import Store
from scopefuzz.targets import open_target
from scopefuzz.triage.builds import examine, recheck
from scopefuzz.triage.reproduction import Sought

PASSES = ("my-forward", "my-hoist", "my-unroll", "my-peephole")
WRAPPER = """#!/bin/bash
read -r passes < {folder}/passes
exec {opt} --load-pass-plugin={folder}/faults.so "${{@//(canonicalize/($passes,canonicalize}}"
"""


def wrapper_in(folder, plugin, opt):
    folder.mkdir()
    shutil.copy(plugin, folder)
    (folder / "mlir-opt").write_text(WRAPPER.format(folder=folder, opt=opt))
    (folder / "mlir-opt").chmod(0o755)
    switch(folder, None)
    return str(folder / "mlir-opt")


def switch(folder, slip):
    passes = (f"{name}{{fault={slip[1]}}}" if slip and slip[0] == name else name for name in PASSES)
    (folder / "passes").write_text(",".join(passes) + "\n")


class Watched(Campaign):
    """A campaign that remembers each hit, and the finding that it was counted toward."""

    def _begin(self, *arguments):
        super()._begin(*arguments)
        self.hits, add, count = {}, self._queue.add, self._findings.count

        def adding(hit):
            self.hits[hit] = None
            add(hit)

        def counting(id, hit):
            self.hits[hit] = id
            count(id, hit)

        self._queue.add, self._findings.count = adding, counting


def night(tool, out, stock, options, seed, **more):
    known = {"corpus": ROOT / "corpus", "stock": stock}
    settings = Settings(
        out, pipeline=parse("canonicalize"), seed=seed, jobs=options.jobs, **known, **more
    )
    campaign = Watched(open_target(tool), None, settings)
    return campaign, campaign.run()


def judge(campaign, summary, sound):
    with closing(Store(campaign.settings.out)) as store:
        bugs = bugs_of(store.findings(), {})
    status = {id: bug.finding.status.value for bug in bugs for id in bug.ids}
    hits = Counter(
        status.get(id, "not examined")
        for hit, id in campaign.hits.items()
        if examine(sound, hit.text, (hit.step,), Sought(hit.signature.kind)).result is Result.PASSES
    )
    own = [bug for bug in bugs if recheck(sound, bug.finding).result is Result.PASSES]
    findings = Counter(bug.finding.status.value for bug in own)
    others = Counter(bug.finding.status.value for bug in bugs if bug not in own)
    return (
        f"the slip's hits {dict(hits)}, its findings {dict(findings)}, others {dict(others)},"
        f" sample {summary['sample']}"
    )


def main():
    parser = argparse.ArgumentParser()
    for name, default in (("seed", 1), ("slips", 10), ("jobs", 2), ("seconds", 30)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--no-stock", action="store_true", help="As if 22 were not installed.")
    options, release = parser.parse_args(), open_target("mlir-22")
    stock, seed = None if options.no_stock else release, options.seed
    slips = random.Random(seed).sample(
        [(p, n) for p in PASSES for n in (1, 2, 3, 4)], options.slips
    )
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        build_plugin(top)
        tool, sound = (
            wrapper_in(top / one, top / "faults.so", release.toolchain.opt) for one in "ab"
        )
        first = (tool, top / "first", stock, options, seed)
        night(*first, seconds=2 * options.seconds)
        tests = tuple(FAULTS / "test" / f"{name}.mlir" for name in PASSES)
        night(*first, seconds=options.seconds, tests=tests)
        for number, slip in enumerate(["no change", "rebuilt", *slips], 1):
            if slip == "rebuilt":
                (top / "a" / "faults.so").touch()
            elif slip != "no change":
                switch(top / "a", slip)
            out = shutil.copytree(top / "first", top / str(number))
            done = night(tool, out, stock, options, seed + number, seconds=options.seconds)
            print(f"{slip}: {judge(*done, open_target(sound))}", flush=True)


if __name__ == "__main__":
    main()
