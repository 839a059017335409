"""How often does the byval race show, before and after inlining? Usage: TARGET RUNS"""

import sys
from collections import Counter
from pathlib import Path

from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.native import jobs
from scopecheck.engine.runs import Ending
from scopefuzz.catalogue.steps import Step
from scopefuzz.checking.subject import Subject
from scopefuzz.targets import open_target
from scopefuzz.targets.target import Conditions

_CASE = Path(__file__).parent.parent / "tests/cases/inline-byval-leaves-forall.mlir"


def main(name: str, runs: int) -> None:
    target = open_target(name)
    before = target.read(_CASE.read_text(), _CASE.name)
    after = target.apply(Step.of("inline"), [before], Conditions(10))[0].module
    calls = [call for call in Subject(before, [0]).calls if call.function == "entry"]
    for label, module in (("before", before), ("after", after)):
        llvm = target.apply(
            Step.of("translate"), [target.lower([module])[0].module], Conditions(10)
        )[0].llvm
        counts = Counter[str]()
        for result in jobs.run_jobs([jobs.Job(llvm, calls)] * runs, target.libomp, 5):
            counts["race"] += Interpreter(module).run(calls[0], 10**5).ending is Ending.RACE
            counts["thread counts differ"] += len({str(run.memory) for *_, run in result.runs}) > 1
        print(label, dict(counts), "of", runs)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
