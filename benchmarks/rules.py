"""What does each feedback rule add? Usage: SECONDS SEED...

For each seed, a default campaign on MLIR 22 with one worker runs with all rules, and one without
each rule. Two run at a time, so that load on the machine hits them alike.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.campaigns import ROOT, figures, mean_of, row
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.settings import Settings
from scopefuzz.sources.generator import Rule
from scopefuzz.targets import open_target


def campaign(seconds, seed, rules):
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(
            Path(folder), seconds=seconds, seed=seed, corpus=ROOT / "corpus", rules=rules
        )
        return figures(Campaign(open_target("mlir-22"), None, settings).run())


def main(seconds, *seeds):
    ways = {"all rules": frozenset(Rule)}
    ways |= {f"without {rule}": frozenset(Rule) - {rule} for rule in Rule}
    with ProcessPoolExecutor(2) as pool:
        runs = {
            (label, seed): pool.submit(campaign, float(seconds), int(seed), rules)
            for seed in seeds
            for label, rules in ways.items()
        }
        for (label, seed), run in runs.items():
            print(row(f"{label}, {seed}", run.result()), flush=True)
    for label in ways:
        print(row(f"{label}, mean", mean_of([runs[label, seed].result() for seed in seeds])))


if __name__ == "__main__":
    main(*sys.argv[1:])
