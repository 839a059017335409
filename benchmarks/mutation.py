"""Does mutation find planted faults that a suite's tests miss? Usage: SEED [SECONDS]

Each fault of a reference pass is planted alone, and gets the file of tests/suite for its pass. One
that the tests show as they are written is left out, and so is one that needs special surroundings.
"""

import sys
import tempfile
import time
from pathlib import Path

from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.settings import Settings
from scopefuzz.passes.faults import FAULTS, surroundings
from scopefuzz.targets import open_target

_SUITE = Path(__file__).parent.parent / "tests" / "suite"


def first_finding(name, step, seed, seconds):
    with tempfile.TemporaryDirectory() as folder:
        suite, found = _SUITE / f"{step}.mlir", []
        settings = Settings(Path(folder), seconds=seconds, seed=seed, suite=suite, reduce=False)
        campaign = Campaign(open_target(name), None, settings)

        def stop(finding):
            found.append(finding)
            campaign.stop_requested = True

        campaign.on_finding = stop
        campaign.run()
        return found[0] if found else None


def main(seed, seconds="120"):
    tried = caught = 0
    for fault in FAULTS:
        is_plain = fault.surround is surroundings.unchanged and fault.period == 1
        if not (is_plain and (_SUITE / f"{fault.step}.mlir").exists()):
            continue
        # A suite's steps run once, and a pass that always hangs fails the check at the start.
        if fault.oracle in ("determinism", "hang") or fault.profile in ("openmp", "device"):
            continue
        began = time.monotonic()
        finding = first_finding(f"reference+{fault.name}", fault.step, int(seed), float(seconds))
        if finding and "mutations" not in finding.origin:
            continue
        tried, caught = tried + 1, caught + bool(finding)
        how = (
            f"{finding.oracle}, by {', '.join(finding.origin['mutations'])}"
            if finding
            else "missed"
        )
        print(f"{fault.name:28} {time.monotonic() - began:4.0f} s  {how}", flush=True)
    print(f"{caught} of {tried}")


if __name__ == "__main__":
    main(*sys.argv[1:])
