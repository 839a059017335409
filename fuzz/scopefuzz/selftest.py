"""Plants bugs in the reference passes, to prove that the generator and the oracles see them."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from scopecheck import oracles
from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import ALL_FEATURES, Profile, can_generate
from scopefuzz.generate.program import Recipe
from scopefuzz.passes.faults import Fault, fault_named
from scopefuzz.sources.generated import INPUTS_PER_PROGRAM
from scopefuzz.targets import open_target

MOST_PROGRAMS = 4000
"""How many programs are tried before a fault counts as missed: far more than any fault needs."""
_LARGEST_BATCH = 64
"""The most programs in a batch. In a larger one, most would come after the fault is caught."""


@dataclass(frozen=True, slots=True)
class Catch:
    """The first program that showed a planted fault."""

    programs: int
    """The number of programs that were tried, this one included."""
    recipe: Recipe
    message: str
    """What the fault's oracle reported."""


def hunt_all(faults: Sequence[Fault], first_seed: int, jobs: int) -> Generator[Catch | None]:
    """Hunt the faults in `jobs` processes, and yield the results in the order of `faults`.

    An exception in a hunt is raised here, with the worker's traceback as its cause.
    """
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(min(jobs, len(faults)), context, _die_on_interrupt) as pool:
        try:
            # Workers inherit the blocked signal, so Ctrl-C cannot interrupt their imports.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                futures = [pool.submit(_hunt_named, fault.name, first_seed) for fault in faults]
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            for future in futures:
                yield future.result()
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _die_on_interrupt() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _hunt_named(name: str, first_seed: int) -> Catch | None:
    """Hunt a fault in a worker. A fault holds lambdas, so only its name can be pickled."""
    return hunt(fault_named(name), first_seed)


def hunt(fault: Fault, first_seed: int = 0) -> Catch | None:
    """Return the first generated program that shows the fault, or None if the fault is missed.

    A program counts only if the fault's own oracle fires, and no oracle fires without the fault.
    """
    faulty, sound = open_target(f"reference+{fault.name}"), open_target("reference")
    # A campaign runs a step a second time in some of its batches, and never a third time.
    is_repeated = fault.period > 1 or oracles.oracle_named(fault.oracle).compares_repeats
    effort, steps = Effort(repeats=int(is_repeated)), parse(fault.step)
    # The reference target lacks the profiles that it cannot lower, but its passes take them.
    profile = Profile(fault.profile)
    features = sound.features if can_generate(profile, sound.features) else ALL_FEATURES

    def subject(recipe: Recipe) -> Subject:
        first = recipe.seed * INPUTS_PER_PROGRAM
        usual = [(first + offset) % INPUT_COUNT for offset in range(INPUTS_PER_PROGRAM)]
        inputs = ALL_INPUTS if fault.needs_every_input else usual
        return Subject(fault.surround(recipe.build()), inputs)

    done = 0
    while done < MOST_PROGRAMS:
        start, count = first_seed + done, min(done + 1, _LARGEST_BATCH, MOST_PROGRAMS - done)
        recipes = [Recipe.draw(profile, seed, features) for seed in range(start, start + count)]
        reports = Checker(faulty, effort).check(list(map(subject, recipes)), steps)
        for number, (recipe, report) in enumerate(zip(recipes, reports, strict=True), done + 1):
            message = _message_for(fault, report)
            if message and not Checker(sound, effort).check([subject(recipe)], steps)[0].failures:
                return Catch(number, recipe, message)
        done += count
    return None


def _message_for(fault: Fault, report: Report) -> str:
    """Return the message with which the check reported the planted fault, or "" if it did not."""
    if fault.doubt:
        return next((d.reason for d in report.inconclusive if d.gap.doubt is fault.doubt), "")
    violations = (violation for failure in report.failures for violation in failure.violations)
    return next((v.message for v in violations if v.oracle == fault.oracle), "")
