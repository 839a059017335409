"""Do the interpreter and native code agree? Usage: TARGET COUNT [FIRST_SEED [PROFILE ...]]"""

import sys
from collections import Counter
from itertools import cycle

from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target
from scopefuzz.triage.confirm import confirm, interim_effort
from scopefuzz.triage.reproduction import Sought

_BATCH = 100
_INPUTS = 3
_WORK = (
    "arith.",
    "memref.store",
    "llvm.store",
    "llvm.add",
    "llvm.sub",
    "llvm.mul",
    "llvm.and",
    "llvm.or",
    "llvm.xor",
)


def main(name: str, count: int, first: int, profiles: list[Profile]) -> None:
    target, tally = open_target(name), Counter[str]()
    for start, profile in zip(range(first, first + count, _BATCH), cycle(profiles)):
        seeds = range(start, start + _BATCH)
        modules = [target.generate(Recipe.draw(profile, seed, target.features)) for seed in seeds]
        subjects = [
            Subject(m, range(s % 30, s % 30 + _INPUTS)) for m, s in zip(modules, seeds, strict=True)
        ]
        for subject in subjects:
            interpreter = Interpreter(subject.module)
            runs = [interpreter.run(call, 10**6) for call in subject.calls]
            tally["ill-defined"] += any(
                run.ending is not Ending.RETURNED or run.guessed for run in runs
            )
            for label, ops in (
                ("work", subject.module.op.walk()),
                (
                    "work that ran",
                    [
                        op
                        for block in set().union(*(run.entered for run in runs))
                        for op in block.ops
                    ],
                ),
            ):
                tally[label] += sum(
                    op.name.startswith(_WORK) and not op.opdef.is_constant for op in ops
                )
        for seed, report in zip(
            seeds, Checker(target, Effort(native=True)).check(subjects, ()), strict=True
        ):
            tally[f"{profile} programs"] += 1
            tally[f"{profile} programs not run"] += not report.ran_natively
            tally.update(f"not run: {note.gap.summary[:80]}" for note in report.notes[:1])
            for failure in report.failures:
                effort = interim_effort(failure.violations[0].kind, flaky=False)
                blamed = confirm(
                    target, failure.input, parse("translate"), Sought().in_one_run, effort
                )
                step = blamed.failure.step if blamed else "nothing, when run alone"
                tally[f"disagreements blamed on {step}"] += 1
                print(profile, seed, step, blamed and blamed.violation.message, flush=True)
    print(dict(sorted(tally.items())))


if __name__ == "__main__":
    chosen = list(map(Profile, sys.argv[4:])) or list(Profile)[:4]
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0, chosen)
