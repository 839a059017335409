"""Does `check` call a wrong program clean? Usage: TARGET PAIRS SEED [FOLDER_OF_LIT_TESTS]

Each program gets small changes, one at a time. Both programs of a pair are compiled and run on
random arguments that `check` does not use. A pair that differs there and that `check --against`
calls clean is a silent miss. The only arguments excused are those on which the original is
undefined, and the only results those that it leaves undefined. A run that is out of time shows no
difference, since a loop that does nothing may rightly be long.
"""

import gc
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import prod
from pathlib import Path

from scopecheck.engine.inputs.arguments import Argument, Buffer, bytes_of
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.inputs.selection import calls_of
from scopecheck.engine.native import jobs
from scopecheck.engine.runs import Ending, Run
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, print_module
from scopecheck.ir.editing import clone_module
from scopecheck.ir.floats import round_float
from scopecheck.ir.opdef import defined_ops
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type
from scopecheck.oracles.execution import why_unusable
from scopecheck.oracles.execution.refinement import difference
from scopefuzz import mutate
from scopefuzz.checking.apply import apply_translation
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import QUICK, SCREENING
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import Verdict, verdict_of
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.choices import SeededChoices
from scopefuzz.generate.core.features import GRAPHS, SPECIAL, Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.mutate.runnable import programs_of
from scopefuzz.mutate.site import MutationContext
from scopefuzz.sources.text import chunks
from scopefuzz.targets import Target, open_target

_CHANGES = ("operand", "constant", "number", "predicate", "flag", "op", "order", "removal")
_PROFILES = [p for p in Profile if p not in (Profile.DEVICE, Profile.GPU, *GRAPHS, *SPECIAL)]
"""The profiles whose programs run natively on scalars and buffers."""
_BATCH, _MUTANTS, _INPUTS = 20, 8, 40
_LONG_RUNS = 4
_FIRST_NUMBER = 100_000
_FUEL, _SECONDS = 10_000, 0.05


def _number(type: Type, rng: random.Random, style: int) -> float:
    if type.sort is Sort.FLOAT:
        reals = (rng.randint(-9, 9), rng.gauss(0, 3), rng.gauss(0, 1) * 10 ** rng.randint(-9, 9))
        return round_float(float(reals[style]), type)
    whole = (rng.randint(0, 5), rng.randint(-40, 40), rng.getrandbits(rng.randint(0, type.width)))
    return whole[style] % (1 << type.width)


def _redrawn(usual: Argument, text: str, rng: random.Random, style: int, size: int) -> Argument:
    """Return a random argument of the same kind as `usual`."""
    type = parse_type(text)
    if isinstance(usual, tuple):
        return tuple(_redrawn(lane, type.scalar.text, rng, style, size) for lane in usual)
    if not isinstance(usual, Buffer):
        return _number(type, rng, style)
    scalar = type.element.scalar if type.members else parse_type("i32")
    shape = usual.shape and tuple(
        rng.choice((size, size, rng.randint(1, 6))) if n == DYNAMIC else n for n in type.shape
    )
    length = len(usual.contents) * prod(shape or ()) // (prod(usual.shape or ()) or 1)
    numbers = (_number(scalar, rng, style) for _ in range(length // len(bytes_of(0, scalar))))
    return replace(usual, contents=b"".join(bytes_of(n, scalar) for n in numbers), shape=shape)


def _defined_calls(module: Module, rng: random.Random) -> dict[Call, Run]:
    """Return random calls on which the module is not known to be undefined, with their runs."""
    found, behaviour, long = {}, Behaviour(module), 0
    for usual in (call for calls in calls_of(module, [0]).values() for call in calls):
        for number in range(_INPUTS if usual.suits_native_code else 0):
            given = zip(usual.arguments, usual.types, strict=True)
            drawn = [_redrawn(*one, rng, number % 3, 1 + number % 5) for one in given]
            call = replace(usual, number=_FIRST_NUMBER + number, arguments=tuple(drawn))
            run = behaviour.expected(call, _FUEL)
            is_defined = run.ending is Ending.RETURNED and not why_unusable(run)
            if is_defined or run.ending is Ending.UNSUPPORTED:
                found[call] = run
            elif run.ending is Ending.ENDLESS and (long := long + 1) > _LONG_RUNS:
                break
    return found


def _native(target: Target, work: dict[Module, Sequence[Call]]) -> dict[Module, dict[Call, Run]]:
    translated = apply_translation(target, list(work), SCREENING)
    planned = {
        module: jobs.Job(evidence.outcome.llvm, work[module], thread_counts=(3,))
        for module, evidence in zip(work, translated, strict=True)
        if evidence and evidence.outcome.status is Status.OUTPUT and evidence.outcome.llvm
    }
    results = jobs.run_jobs(list(planned.values()), target.libomp, _SECONDS)
    pairs = zip(planned, results, strict=True)
    return {module: {call: run for _, call, run in result.runs} for module, result in pairs}


def _mutants(target: Target, module: Module, seed: int) -> dict[Module, str]:
    context = MutationContext(choices := SeededChoices(seed), target.features)
    made = {print_module(module): (module, "")}
    for name in (choices.pick(_CHANGES) for _ in range(_MUTANTS)):
        if mutate.apply(name, mutant := clone_module(module), context):
            made.setdefault(print_module(mutant), (mutant, name))
    return {mutant: name for mutant, name in made.values() if name}


def _verdict(target: Target, module: Module, mutant: Module) -> Verdict:
    """Return the verdict of `check --against`. A few of its inputs settle most pairs quickly."""
    for subject, effort in ((Subject(module, range(3)), SCREENING), (Subject(module), QUICK)):
        checker = Checker(target, replace(effort, native=False))
        report = checker.compare(subject, Outcome(Status.OUTPUT, mutant))
        if report.failures:
            break
    return verdict_of([report], report.failures, report.inconclusive)


def _generated(target: Target, seed: int) -> Iterator[tuple[str, Module]]:
    for number in count(seed * 10**6):
        profile = _PROFILES[number // _BATCH % len(_PROFILES)]
        # Arrays of i4 hold garbage in native code, unless an emulation pass has run.
        recipe = Recipe.draw(profile, number, target.features - {"nibbles"})
        yield f"{profile} {number}", target.generate(recipe)


def _written(target: Target, folder: Path, rng: random.Random) -> Iterator[tuple[str, Module]]:
    """Yield the functions of the lit tests under a folder, at most a few of each chunk."""
    paths = sorted(folder.rglob("*.mlir"))
    tests = [(path, one) for path in paths for one in chunks(path.read_text(errors="replace"))]
    for path, chunk in rng.sample(tests, len(tests)):
        try:
            programs = list(programs_of(target.read_plainly(chunk.text, str(path))).items())
        except UsageError:
            continue
        for name, module in rng.sample(programs, min(len(programs), _BATCH)):
            if all(op.name in defined_ops() for op in module.op.walk()):
                yield f"{path}:{chunk.line} @{name}", module


def _pairs(
    target: Target, batch: dict[Module, str], rng: random.Random, tally: Counter[str]
) -> Iterator[tuple[Module, Module, str]]:
    """Yield each program with each mutant that differs from it natively, and the difference."""
    defined = {module: runs for module in batch if (runs := _defined_calls(module, rng))}
    right = _native(target, {module: list(runs) for module, runs in defined.items()})
    returning = {
        module: [call for call, run in runs.items() if run.ending is Ending.RETURNED]
        for module, runs in right.items()
    }
    origins = {
        mutant: (module, change)
        for module in filter(returning.get, returning)
        for mutant, change in _mutants(target, module, rng.getrandbits(32)).items()
    }
    valid = target.verified(list(origins)) if origins else []
    for mutant, runs in _native(target, {m: returning[origins[m][0]] for m in valid}).items():
        module, change = origins[mutant]
        tally["pairs that ran natively"] += bool(runs)
        for call, run in runs.items():
            allowed = defined[module][call]
            has_ended = run.ending not in (Ending.UNSUPPORTED, Ending.ENDLESS)
            found = has_ended and difference(call, right[module][call], run)
            if found and (allowed.ending is Ending.UNSUPPORTED or difference(call, allowed, run)):
                yield module, mutant, f"{batch[module]}, {change}: for {call}, {found.story}"
                break


def main(name: str, wanted: int, seed: int, folder: Path | None) -> None:
    target, rng, tally = open_target(name), random.Random(seed), Counter[str]()
    programs = _written(target, folder, rng) if folder else _generated(target, seed)
    verdicts = Counter(dict.fromkeys(Verdict, 0))
    gc.disable()  # Once a batch is enough.
    while verdicts.total() < wanted:
        gc.collect()
        if not (batch := {module: place for _, (place, module) in zip(range(_BATCH), programs)}):  # noqa: B905
            break
        for module, mutant, story in _pairs(target, batch, rng, tally):
            verdicts[verdict := _verdict(target, module, mutant)] += 1
            if verdict is Verdict.CLEAN:
                texts = "// -----\n".join(map(target.write, (module, mutant)))
                print(f"// A silent miss: {story}\n{texts}", flush=True)
    print(f"{verdicts.total()} of {tally.total()} pairs differ natively.")
    print(", ".join(f"{verdict}: {number}" for verdict, number in verdicts.items()))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), next(map(Path, sys.argv[4:]), None))
