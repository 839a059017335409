"""Kill a campaign at random moments, and resume it each time. Usage: [TARGET] [KILLS]

The first kill comes just after the first finding, and the time to that scales the others.
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from scopefuzz.findings.store import Store

_MARK = "SCOPEFUZZ_KILLS"


def left_behind(folder):
    """Every descendant has the mark in its environment, whoever its parent is by now."""
    processes = psutil.process_iter(["environ"])
    return [p for p in processes if (p.info["environ"] or {}).get(_MARK) == folder]


def main(target="mlir-22", kills="20"):
    rng, shown, lost, left, scale = random.Random(0), set(), set(), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        options = ["--target", target, "--time", "1h", "--resume", "--no-corpus", "--out", folder]
        # A pass with many bugs that reduce quickly, so that there is something to lose.
        options += ["--pipeline", "remove-dead-values"]
        for _ in range(int(kills)):
            with subprocess.Popen(
                [sys.executable, "-um", "scopefuzz", "run", "--jobs", "1", *options],
                stdout=subprocess.PIPE,
                text=True,
                env={**psutil.Process().environ(), _MARK: folder},
            ) as campaign:
                began, first = time.monotonic(), ""
                if scale:
                    time.sleep(rng.uniform(0, 1.5 * scale))
                else:
                    first = next(line for line in campaign.stdout if "findings/" in line)
                    scale = time.monotonic() - began
                campaign.kill()
                shown.update(re.findall(r"findings/(\w+)\.mlir", first + campaign.stdout.read()))
            time.sleep(0.5)
            left += len(left_behind(folder))
            with closing(Store(Path(folder))) as store:
                lost |= shown - {finding.id for finding in store.findings()}
                campaigns = len(store.campaigns())
    print(f"{kills} kills of {campaigns} campaign: {len(shown)} findings shown, {len(lost)} lost")
    print(f"{left} processes left behind")


if __name__ == "__main__":
    main(*sys.argv[1:])
