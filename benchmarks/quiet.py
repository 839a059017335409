"""Is a compiler that changes no meaning left in peace? Usage: TARGET COUNT [FIRST_SEED]

Every output is run and judged, even one that equals its input, which a campaign would skip.
"""

import gc
import sys
from collections import Counter
from itertools import cycle

from scopecheck import oracles
from scopecheck.evidence import Evidence, Status, Violation
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.running.interpreted import with_interpreted_runs
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target

_BATCH = 100
_INPUTS = 3
_STEPS = {"no pass": "", "cse": "cse"}


def main(name: str, count: int, first: int) -> None:
    target, tally = open_target(name), Counter[tuple[str, str]]()
    gc.disable()  # Once a batch is enough.
    for start, profile in zip(range(first, first + count, _BATCH), cycle(Profile)):
        gc.collect()
        seeds = range(start, start + _BATCH)
        modules = [target.generate(Recipe.draw(profile, seed, target.features)) for seed in seeds]
        outcomes = [
            target.opt.apply(step, modules, SCREENING.conditions) for step in _STEPS.values()
        ]
        for seed, module, *outputs in zip(seeds, modules, *outcomes, strict=True):
            subject = Subject(module, range(seed % 30, seed % 30 + _INPUTS))
            before = Behaviour(module)
            for label, outcome in zip(_STEPS, outputs, strict=True):
                evidence = Evidence(module, outcome)
                if outcome.status is Status.OUTPUT and outcome.module:
                    after = Behaviour(outcome.module)
                    evidence = with_interpreted_runs(evidence, subject, before, after, SCREENING)
                tally[label, "programs"] += 1
                tally[label, "programs that ran"] += any(e.actual for e in evidence.executions)
                for result in oracles.judge(evidence):
                    if isinstance(result, Violation):
                        print(f"{label}, {profile} {seed}: {result.message}", flush=True)
                        tally[label, "violations"] += 1
                    else:
                        tally[label, f"inconclusive: {result.gap.summary}"] += 1
    for label in _STEPS:
        tally[label, "violations"] += 0
    for (label, what), number in sorted(tally.items()):
        print(f"{label}: {number} {what}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0)
