"""Does `run --time 120s` find the founding bugs, seed by seed? Usage: [PROFILE...]

A campaign is interrupted as soon as it has shown all that is asked of it.
"""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from scopefuzz.findings.finding import Finding
from scopefuzz.findings.store import FILE_NAME, Store

BUGS: dict[str, Callable[[Finding], bool]] = {
    "185399": lambda f: f.symptom.text == "threads share an alloca" and "byval" in f.reproducer,
    "193708": lambda f: (
        f.symptom.pass_name == "mem2reg"
        and f.oracle == "dominance"
        and ".br' in" in f.message.replace("cond_", "").replace("switch", "br")
    ),
    "68877": lambda f: (
        (f.symptom.pass_name, f.symptom.kind) == ("mem2reg", "crash")
        and {"load", "store"} <= f.shape
        and "dbg" not in f.reproducer
    ),
    "171597": lambda f: (
        "init region of a privatizer" in f.symptom.text and "omp.parallel private" in f.shape
    ),
    "an address-space mismatch": lambda f: f.oracle == "address-space",
}
HUNTS = (
    ("mlir-22", "all", ("185399", "193708")),
    ("mlir-17", "all", ("68877",)),
    ("mlir-21", "openmp", ("171597",)),
    ("mlir-22", "device", ("an address-space mismatch",)),
)


def _found(folder: Path, bugs: tuple[str, ...]) -> dict[str, Finding]:
    if not (folder / "findings").exists() or not (folder / FILE_NAME).exists():
        return {}
    with closing(Store(folder)) as store:
        return {bug: f for f in reversed(store.findings()) for bug in bugs if BUGS[bug](f)}


def hunt(target: str, profile: str, bugs: tuple[str, ...], seed: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        options = ["--target", target, "--profile", profile, "--seed", str(seed), "--out", name]
        command = [sys.executable, "-m", "scopefuzz", "run", "--time", "120s", *options]
        started = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as campaign:
            while campaign.poll() is None and len(_found(Path(name), bugs)) < len(bugs):
                time.sleep(1)
            campaign.send_signal(signal.SIGINT)
        found = _found(Path(name), bugs)
    times = [
        f"{b} hit at {found[b].first_seen_s} s ({found[b].ops} ops)"
        if b in found
        else f"{b} MISSED"
        for b in bugs
    ]
    took = time.monotonic() - started
    return f"{target} {profile} seed {seed}: {', '.join(times)}; done after {took:.0f} s"


if __name__ == "__main__":
    for arguments in HUNTS:
        for number in range(1, 6) if not sys.argv[1:] or arguments[1] in sys.argv else ():
            print(hunt(*arguments, number), flush=True)
