"""Does a campaign give one finding for each of ten faults? Usage: SEED TIME [JOBS]

The faults are the five founding ones, and five that the seed draws from those that default
campaigns can reach. A finding's cause is the one fault on which, alone, its reproducer fails.
"""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import Result
from scopefuzz.findings.store import Store
from scopefuzz.passes.faults import FAULTS
from scopefuzz.targets import open_target
from scopefuzz.triage.builds import recheck


def drawn(seed):
    founding = [fault for fault in FAULTS if fault.upstream]
    reachable = [
        fault
        for fault in FAULTS
        if not (fault.upstream or fault.aid or fault.period > 1 or fault.step == "simplify")
    ]
    return founding + random.Random(seed).sample(reachable, 5)


def blamed(finding, faults):
    if recheck(open_target("reference"), finding).result is Result.FAILS:
        return set()  # It needs no fault.
    own = (fault.name for fault in faults if fault.step == finding.signature.pass_name)
    results = {name: recheck(open_target(f"reference+{name}"), finding).result for name in own}
    return {name for name, result in results.items() if result is Result.FAILS}


def main(seed, time, jobs="2"):
    faults = drawn(int(seed))
    target = "+".join(["reference", *(fault.name for fault in faults)])
    print(target, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        options = ["--target", target, "--seed", seed, "--time", time, "--jobs", jobs]
        command = [sys.executable, "-m", "scopefuzz", "run", *options, "--out", folder]
        subprocess.run(command, stdout=subprocess.DEVNULL)
        with closing(Store(Path(folder))) as store:
            bugs = bugs_of(store.findings(), {})
    counts = Counter()
    for bug in bugs:
        names = set().union(*(blamed(record, faults) for record in (bug.finding, *bug.variants)))
        counts.update(names)
        print(f"{bug.finding.ops:3} ops  {bug.cause}  <-  {', '.join(sorted(names))}", flush=True)
    print(f"{len(bugs)} findings, for {len(counts)} of {len(faults)} faults")


if __name__ == "__main__":
    main(*sys.argv[1:])
