"""The CPU seconds that it takes to find each slip of the passes in tests/faults.

    python -m benchmarks.faults run|vet|sound|speed SEED [--only PATTERN] [--seconds 40]

`run` gives each slip a campaign on its pass's lit test, and `vet` has the sound plugin as its
baseline. The time runs from the start of the command to a reduced finding that the sound plugin
passes. `sound` runs the campaign on each pass with no slip. `speed` compares `vet` on a harmless
patch with one process of each build for each program. All need g++ and libmlir-22-dev.
"""

import argparse
import csv
import json
import math
import re
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.campaigns import ROOT
from scopefuzz.findings.finding import Result
from scopefuzz.findings.store import Store
from scopefuzz.sources.text import SPLIT_MARKER
from scopefuzz.targets import open_target
from scopefuzz.triage.builds import recheck

FAULTS = ROOT / "tests" / "faults"
FOUND = re.compile(r"(new|known) \S+ in ")


def build_plugin(folder):
    said = subprocess.check_output(["llvm-config-22", "--cxxflags"], text=True)
    command = ["g++", "-fPIC", "-shared", *said.split(), *sorted(FAULTS.glob("*.cpp"))]
    subprocess.run([*command, "-o", folder / "faults.so"], check=True)
    return folder / "faults.so"


def tree_seconds(process):
    """The CPU time of a process and of all below it, whether they have ended or not."""
    total = 0
    for one in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(one.cpu_times()[:4])
    return total


def command(verb, name, slip, out, options, length):
    load = f"--load-pass-plugin={options.plugin}"
    words = [sys.executable, "-u", "-m", "scopefuzz", verb, "--target=mlir-22", "--jobs=1"]
    words += [f"--tool-arg={load}", f"--tool-arg=--slip={slip}", f"--seed={options.seed}"]
    words += [f"--baseline-arg={load}"] * (verb == "vet")
    source = f"--pipeline={name}" if options.no_tests else f"--suite={FAULTS}/test/{name}.mlir"
    return [*words, source, f"--out={out}", f"--time={length}"]


def seconds_to_find(verb, name, slip, out, options):
    """The CPU time until the first finding, or infinity if there is none in the time allowed."""
    words, log = command(verb, name, slip, out, options, "1h"), out.with_suffix(".log")
    with log.open("w") as file, psutil.Popen(words, stdout=file, cwd=out.parent) as process:
        while (spent := tree_seconds(process)) < options.seconds and not FOUND.search(
            log.read_text()
        ):
            with suppress(psutil.TimeoutExpired):
                sys.exit(f"it ended with status {process.wait(0.1)}:\n{log.read_text()}")
        process.send_signal(signal.SIGINT)
    return spent if spent < options.seconds else math.inf


def findings_in(out):
    with closing(Store(out)) as store:
        return store.findings()


def find_each(slips, top, options):
    sound, times = open_target("mlir-22", [f"--load-pass-plugin={options.plugin}"]), []
    for name, slip in slips:
        spent = seconds_to_find(options.mode, name, slip, out := top / f"{name}-{slip}", options)
        found = findings_in(out)[:1]
        is_own = found and recheck(sound, found[0], quickly=True).result is Result.PASSES
        times.append(spent if is_own else math.inf)
        what = f"{found[0].ops} ops, {found[0].origin.get('mutations', '')}" if found else ""
        print(f"{name} {slip}: {times[-1]:.1f} s {what}", flush=True)
    count = sum(map(math.isfinite, times))
    print(f"found {count} of {len(times)}, median {statistics.median(times):.1f} CPU seconds")


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_to_the_end(verb, name, slip, top, options):
    words, began = (
        command(verb, name, slip, top / name, options, options.seconds),
        children_seconds(),
    )
    subprocess.run(words, capture_output=True, cwd=top)
    summary = json.loads((top / name / "summary.json").read_text())
    return summary, max(summary["cpu_seconds"], children_seconds() - began)


def sound(name, top, options):
    summary, _ = run_to_the_end("run", name, 0, top, options)
    count = len(summary["findings"])
    print(
        f"{name}: {count} findings in {summary['programs']} programs {summary['error']}", flush=True
    )


def speed(name, top, options):
    """A slip number that no pass has makes a patch that changes nothing."""
    summary, spent = run_to_the_end("vet", name, 99, top, options)
    ours = summary["compared_with_baseline"] / spent
    words = [open_target("mlir-22").toolchain.opt, f"--load-pass-plugin={options.plugin}"]
    words.append(f"--pass-pipeline=builtin.module({name})")
    texts = (FAULTS / "test" / f"{name}.mlir").read_text().split(SPLIT_MARKER) * 10
    began = children_seconds()
    for text in texts * 2:
        subprocess.run(words, input=text, text=True, capture_output=True, check=True)
    theirs = len(texts) / (children_seconds() - began)
    print(f"{name}: {ours:.0f} programs a CPU second, {ours / theirs:.1f} times {theirs:.1f}")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("mode", choices=["run", "vet", "sound", "speed"])
    parser.add_argument("seed", type=int)
    parser.add_argument("--only", default="", help="A pattern for slips, such as 'hoist [12]'.")
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--plugin", type=Path, help="The plugin, if it is already built.")
    parser.add_argument("--no-tests", action="store_true", help="Give it no lit test.")
    parser.add_argument("--keep", type=Path, help="A folder in which the results are kept.")
    options = parser.parse_args()
    with (FAULTS / "faults.tsv").open() as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    slips = [(name, n) for name, n, _ in rows if re.search(options.only, f"{name} {n}")]
    with tempfile.TemporaryDirectory() as temporary:
        (top := (options.keep or Path(temporary)).absolute()).mkdir(exist_ok=True)
        options.plugin = (options.plugin or build_plugin(top)).absolute()
        if options.mode in ("run", "vet"):
            find_each(slips, top, options)
        else:
            for name in dict(slips):
                {"sound": sound, "speed": speed}[options.mode](name, top, options)


if __name__ == "__main__":
    main()
