"""Proof that the generator and the oracles can see each kind of bug: hunt a planted one."""

from __future__ import annotations

import pickle
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopefuzz.campaign.pool import LocalPool, Lost, Task
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.passes.faults import Fault, fault_named
from scopefuzz.sources.generated import INPUTS_PER_PROGRAM
from scopefuzz.targets import open_target

MOST_PROGRAMS = 2000
_FIRST_BATCH, _LARGEST_BATCH = 2, 64


@dataclass(frozen=True, slots=True)
class Catch:
    programs: int
    """How many it took."""
    recipe: Recipe
    message: str


def hunt_all(faults: Sequence[Fault], first_seed: int, jobs: int) -> Iterator[Catch | None]:
    """In the order given."""
    hunter = pickle.dumps(_Hunter(first_seed))
    tasks = [Task(hunter, "hunt", (fault.name,)) for fault in faults]
    results: dict[Task, Catch | Lost | None] = {}
    with closing(LocalPool(min(jobs, len(tasks)))) as pool:
        for task in tasks:
            pool.submit(task)
        for task in tasks:
            while task not in results:
                results.update(pool.finished(timeout=1))
            if isinstance(result := results[task], Lost):
                raise UsageError(f"the hunt for {task.arguments[0]} failed: {result.reason}")
            yield result


@dataclass(frozen=True)
class _Hunter:
    """A fault holds functions, so it goes to a worker by name."""

    first_seed: int

    def hunt(self, name: str) -> Catch | None:
        return hunt(fault_named(name), self.first_seed)


def hunt(fault: Fault, first_seed: int = 0) -> Catch | None:
    """It counts only if the fault's own oracle fires, and nothing does without the fault."""
    faulty, sound = open_target(f"reference+{fault.name}"), open_target("reference")
    repeats = 2 if fault.oracle == "determinism" else fault.period - 1
    effort, steps = Effort(repeats=repeats), (fault.step,)
    features, done = sound.features | {fault.feature}, 0

    def subject(recipe: Recipe) -> Subject:
        inputs = ALL_INPUTS if fault.needs_every_input else range(INPUTS_PER_PROGRAM)
        return Subject(fault.surround(recipe.build()), inputs)

    while done < MOST_PROGRAMS:
        start = first_seed + done
        seeds = range(start, start + min(done or _FIRST_BATCH, _LARGEST_BATCH))
        recipes = [Recipe.draw(Profile(fault.profile), seed, features) for seed in seeds]
        reports = Checker(faulty, effort).check(list(map(subject, recipes)), steps)
        for number, (recipe, report) in enumerate(zip(recipes, reports, strict=True), done + 1):
            message = _said_of(fault, report)
            if message and not Checker(sound, effort).check([subject(recipe)], steps)[0].failures:
                return Catch(number, recipe, message)
        done += len(recipes)
    return None


def _said_of(fault: Fault, report: Report) -> str:
    if fault.doubt:
        return next((d.reason for d in report.inconclusive if d.gap.doubt is fault.doubt), "")
    violations = (violation for failure in report.failures for violation in failure.violations)
    return next((v.message for v in violations if v.oracle == fault.oracle), "")
