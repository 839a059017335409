"""Does a short campaign find each public bug? Usage: wider|reported SEED [PATTERN OF ROW NAMES]

Each row gets up to two minutes of two workers, on the newest release that has the bug, with only
its pipeline given. The campaign stops once a finding has the pattern, the specific message or
else the very trigger of the row's own reproducer. Otherwise the findings of that kind are listed.
"""

import csv
import re
import sys
import tempfile
from pathlib import Path

from scopecheck.evidence import Kind
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.settings import Settings
from scopefuzz.catalogue.steps import parse
from scopefuzz.findings import identity
from scopefuzz.targets import open_target
from scopefuzz.triage import blame, reduction
from scopefuzz.triage.confirm import confirm, interim_effort
from scopefuzz.triage.reproduction import Sought

TESTS = Path(__file__).parent.parent / "tests"
SECONDS, WORKERS = 120, 2


def cause_of(target, row):
    module = target.read(row["path"].read_text(), row["name"])
    effort = interim_effort(Kind(row["kind"]), flaky=False)
    steps = parse(row["pipeline"])
    found = confirm(target, module, steps, Sought(Kind(row["kind"])), effort)
    return found and blame.find_cause(reduction.reduce(reduction.prepared(found), seconds=10))


def is_same(cause, other):
    """A distinctive symptom will do here, since the target is a release with no new bugs."""
    looks_alike = identity.look_of(cause.signature) == identity.look_of(other.signature)
    is_named = looks_alike and identity.is_distinctive(cause.signature)
    return is_named or identity.share_a_key(cause, other)


def hunt(release, pipeline, rows, seed):
    target = open_target(f"mlir-{release}")
    sought, findings = {row["name"]: cause_of(target, row) for row in rows}, []
    for name in [name for name, cause in sought.items() if not cause]:
        del sought[name]
        print(f"{name}: its own file shows nothing")
    if not sought:
        return
    with tempfile.TemporaryDirectory() as folder:
        steps = parse(pipeline)
        settings = Settings(Path(folder), seconds=SECONDS, seed=seed, pipeline=steps, jobs=WORKERS)
        campaign = Campaign(target, None, settings)

        def look(finding):
            findings.append(finding)
            for name in [n for n, cause in sought.items() if is_same(cause, finding.cause)]:
                print(f"{name}: found at {finding.first_seen_s:.0f} s: {sought.pop(name)}")
                print(finding.reproducer, flush=True)
            campaign.stop_requested = not sought

        campaign.on_finding = look
        campaign.run()
    for name, cause in sought.items():
        print(f"{name}: not matched: {cause}")
    kinds = {cause.signature.kind for cause in sought.values()}
    for finding in (finding for finding in findings if finding.signature.kind in kinds):
        print(
            f"  but at {finding.first_seen_s:.0f} s: {finding.cause}\n{finding.reproducer}",
            flush=True,
        )


def main(folder, seed, pattern=""):
    groups, folder = {}, TESTS / folder
    for row in csv.DictReader((folder / "cases.tsv").read_text().splitlines(), delimiter="\t"):
        if re.search(pattern, row["name"]):
            row["path"] = folder / f"{row['name']}.mlir"
            groups.setdefault((row["fails_on"].split(",")[-1], row["pipeline"]), []).append(row)
    for (release, pipeline), rows in groups.items():
        hunt(release, pipeline, rows, int(seed))


if __name__ == "__main__":
    main(*sys.argv[1:])
