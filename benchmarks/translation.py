"""The engine on translated OpenMP. Usage: TARGET agreement|device|faults COUNT FIRST_SEED

agreement: does the model of the runtime give the verdict that libomp gives?
device:    how many device programs that translate are executed?
faults:    in how many of the generated programs that have its construct is a planted fault caught?
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from scopecheck.evidence import Kind, Status
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.shape import shape_of
from scopefuzz.generate.core.features import TRANSLATED, Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from mistranslation import ON_THE_INPUT, ON_THE_OUTPUT, Mistranslating

_BATCH = 100
_BY_RUNNING = ("execution", "race", "ownership")


def batches(target, profile, count, first):
    for start in range(first, first + count, _BATCH):
        seeds = range(start, min(start + _BATCH, first + count))
        yield {n: target.generate(Recipe.draw(profile, n, target.features)) for n in seeds}


def checked(target, modules, effort):
    return Checker(target, effort).check(
        [Subject(m, range(3)) for m in modules], parse("translate")
    )


def shown(report):
    return [v for f in report.failures for v in f.violations if v.oracle in _BY_RUNNING]


def was_translated(report):
    return [status for _, status, _ in report.steps] == [Status.OUTPUT]


def agreement(target, count, first):
    groups = defaultdict(list)
    for modules in batches(target, Profile.OPENMP, count, first):
        reports = checked(target, modules.values(), Effort(native=True))
        for seed, report in zip(modules, reports, strict=True):
            model, native = (
                next((str(v.symptom) for v in shown(report) if v.is_native is side), "right")
                for side in (False, True)
            )
            doubts = sorted({doubt.gap.summary for doubt in report.inconclusive})
            shape = shape_of(report.subject.module)
            suspects = [x for x in ("omp.task depend", "omp.taskloop", "omp.teams") if x in shape]
            outcome = f"model: {model}; libomp: {native}; {'; '.join(doubts)}"
            outcome += f" with {suspects}" * (model != "right" or native != "right" or bool(doubts))
            groups[outcome if was_translated(report) else "not translated"].append(seed)
            report.subject.release()
    for outcome, seeds in sorted(groups.items(), key=lambda item: -len(item[1])):
        print(len(seeds), outcome, seeds[:4])


def device(target, count, first):
    tally = Counter()
    for modules in batches(target, Profile.DEVICE, count, first):
        for report in filter(was_translated, checked(target, modules.values(), Effort())):
            tally["translated"] += 1
            tally["executed"] += bool(report.device_code_ran)
            tally.update({str(v.symptom) for v in shown(report)})
            tally.update({doubt.gap.summary for doubt in report.inconclusive})
    print(*(f"{n} {what}" for what, n in tally.most_common()), sep="\n")


def faults(target, count, first):
    for profile in TRANSLATED:
        tally = Counter()
        for modules in batches(target, profile, count, first):
            reports = checked(target, modules.values(), Effort())
            sound = [
                report.subject.module
                for report in reports
                if was_translated(report) and not target.lowering_for(report.subject.module)
                if all(v.kind is Kind.HAZARD for f in report.failures for v in f.violations)
            ]
            for fault in [*ON_THE_INPUT, *(ON_THE_OUTPUT if profile is Profile.DEVICE else ())]:
                faulty = Mistranslating(target, fault)
                for at, report in enumerate(checked(faulty, sound, Effort())):
                    tally[fault, "has it"] += at in faulty.struck
                    tally[fault, "caught"] += at in faulty.struck and bool(shown(report))
        for fault in dict.fromkeys(name for name, _ in tally):
            print(f"{profile}, {fault}: {tally[fault, 'caught']} of {tally[fault, 'has it']}")


if __name__ == "__main__":
    name, what, count, first = sys.argv[1:]
    {"agreement": agreement, "device": device, "faults": faults}[what](
        open_target(name), int(count), int(first)
    )
