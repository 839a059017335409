"""How long do default campaigns take to find each bug of tests/cases?

Usage: [--seed N] [--jobs N] [--time 15m] [--only run|score] [RELEASE...]

Campaigns are kept in benchmarks/results/rediscovery. One that has ended is not run again, and one
that was cut short goes on. All that are there are scored, the lowest seed first. A reduced finding
counts as a bug if it has that bug's pass, kind, symptom and trigger, and no release says otherwise
of its reproducer.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from scopefuzz.campaign import journal
from scopefuzz.findings.finding import LARGE_REPRODUCER, Result
from scopefuzz.findings.store import FILE_NAME, Store
from scopefuzz.targets import open_target
from scopefuzz.triage.builds import recheck

CASES = Path(__file__).parent.parent / "tests" / "cases" / "cases.tsv"
RESULTS = Path(__file__).parent / "results" / "rediscovery"
SECONDS_SCORED = 15 * 60
# For each bug: a pattern for the finding's symptom, and patterns that its reproducer must all have.
TRIGGERS = {
    "inline-byval-leaves-forall": (
        "threads share an alloca",
        "llvm.byval",
        "scf.(forall|parallel)",
    ),
    "mem2reg-default-value-in-loop": ("not dominate this use in a branch", "memref.alloca"),
    "mem2reg-erases-load-in-use": ("", r"\A(?!.*\.dbg\.)", r"load.*store.*load"),
    "omp-init-alloca-after-branch": ("init region of a privatizer", r"omp.parallel[^{]* private"),
    "omp-gpu-task-private": ("", "amdgcn", r"omp.task [^{]*private"),
    "canon-index-cast-narrow-roundtrip": ("a wrong value", "index_cast.*index_cast"),
    "canon-addi-nsw-constant-wrap": ("poison from arith.addi nsw", r"addi[^\n]*nsw.*addi[^\n]*nsw"),
    "canon-block-merge-escaping-arg": ("", r"\^bb\d+\(.*\^bb\d+\(", r"\A(?!.*index_cast)"),
    "canon-dead-counter-loop-hang": ("does not finish", r"cond_br|switch", r"add|sub"),
    "sccp-stale-fold-through-value": ("", r"addi", r"subi", r"\^bb\d+\(|scf.(for|while)"),
    "licm-rem-from-empty-loop": ("division by zero", "arith.rem", "scf.for"),
    "scf2omp-index-reduction": ("", r"scf.parallel[^\n]*-> [^\n]*index"),
    "rdv-constant-dead-branch": ("null operand", r"cond_br|switch", "constant"),
    "rdv-uncalled-private-loop": (
        "",
        r"(private|internal) @[^\n]*{\n.*scf.for\b",
        r"\A(?!.*call @f\d)",
    ),
    "mem2reg-debug-var-stored-reload": ("", "dbg.declare", "load", "store"),
    "sroa-gep-past-end": ("", "getelementptr", "array"),
    "inline-alloca-grows-stack-in-loop": ("alloca is put in a cycle", "memref.alloca", "call"),
    "inline-callee-only-unreachable": ("", r"llvm.func[^\n]*->[^^}]*llvm.unreachable", "llvm.call"),
    "omp-teams-reduction-deadlock": ("deadlocks", r"omp.teams[^{]* reduction", "distribute"),
    "omp-parallel-alloca-not-in-entry": (
        "from the body of omp.parallel",
        r"\A(?!.*amdgcn|.*nvptx)",
    ),
    "omp-task-firstprivate-copied-late": (
        "a wrong value",
        "firstprivate",
        r"omp.task [^{]*private",
    ),
    "omp-private-init-reads-late-value": ("dominate", r"omp.wsloop[^{]* private"),
    "omp-gpu-parallel-reduction": ("", "amdgcn", r"omp.parallel[^{]* reduction"),
}


def campaign(release, options):
    folder = RESULTS / f"mlir-{release}-seed-{options.seed}"
    if (folder / FILE_NAME).exists() and not journal.unfinished(folder):
        return
    flags = ["--resume"] if journal.unfinished(folder) else ["--time", options.time]
    flags += ["--jobs", options.jobs] if options.jobs else []
    command = ["run", "--target", f"mlir-{release}", "--seed", options.seed, "--no-corpus"]
    subprocess.run([sys.executable, "-m", "scopefuzz", *command, *flags, "--out", folder])


def candidates(case, findings):
    symptom, *patterns = TRIGGERS[case["name"]]
    return [
        finding
        for finding in sorted(findings, key=lambda finding: finding.first_seen_s)
        if (finding.signature.pass_name, finding.signature.kind) == (case["pipeline"], case["kind"])
        if symptom in finding.signature.text and finding.first_seen_s <= SECONDS_SCORED
        if finding.ops <= LARGE_REPRODUCER
        if all(re.search(pattern, finding.reproducer, re.DOTALL) for pattern in patterns)
    ]


def on_releases(case, finding, folder):
    """None if a release disagrees with the case. Otherwise, those that could not be asked."""
    cache = RESULTS / f"{folder.name}-{finding.id}-{finding.ops}.json"
    results = json.loads(cache.read_text()) if cache.exists() else {}
    silent = []
    for column, wanted in (("fails_on", Result.FAILS), ("clean_on", Result.PASSES)):
        for release in re.findall(r"\d+", case[column]):
            if release not in results:
                results[release] = recheck(open_target(f"mlir-{release}"), finding).result.name
                cache.write_text(json.dumps(results))
            if Result[results[release]] not in (Result.FAILS, Result.PASSES):
                silent.append(release)
            elif Result[results[release]] is not wanted:
                return None
    return silent


def score(folders):
    campaigns = []
    for folder in folders:
        with closing(Store(folder)) as store:
            campaigns.append((folder, store.campaigns()[0].settings, store.findings()))
    with CASES.open() as file:
        cases = [case for case in csv.DictReader(file, delimiter="\t") if case["name"] in TRIGGERS]
    found = 0
    for case in cases:
        tried = [
            (settings["seed"], finding.first_seen_s, release, finding, folder)
            for folder, settings, findings in campaigns
            if (release := settings["version"].partition(".")[0]) in case["fails_on"]
            for finding in candidates(case, findings)
        ]
        line = "MISSED"
        for seed, seconds, release, finding, folder in sorted(tried, key=lambda row: row[:2]):
            if (silent := on_releases(case, finding, folder)) is not None:
                unasked = f", no verdict on {' '.join(silent)}" if silent else ""
                line = f"{seconds:.0f} s ({release}, seed {seed}, {finding.id}{unasked})"
                found += 1
                break
        print(f"{case['name']:36} {line}", flush=True)
    print(f"{found} of {len(cases)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", default=["17", "20", "21", "22"])
    parser.add_argument("--seed", default="1")
    parser.add_argument("--jobs")
    parser.add_argument("--time", default="15m")
    parser.add_argument("--only", choices=["run", "score"])
    arguments = parser.parse_args()
    RESULTS.mkdir(parents=True, exist_ok=True)
    for number in arguments.releases if arguments.only != "score" else ():
        campaign(number, arguments)
    if arguments.only != "run":
        score(sorted(path.parent for path in RESULTS.glob(f"*/{FILE_NAME}")))
