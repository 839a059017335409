"""The programs of a breeder's batches: lit tests, mutants and generated programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.engine.inputs.selection import FIRST_SITUATION, PICKS
from scopecheck.ir import Module, Op, print_module, read_module
from scopecheck.ir.printer import print_op
from scopecheck.oracles.verifier import ill_formed_ops
from scopefuzz.catalogue.steps import Pass, Pipeline, passes_of
from scopefuzz.checking.changes import touched_ops
from scopefuzz.checking.effort import FOR_MUTANTS, FOR_TESTS, Effort
from scopefuzz.generate.core.choices import Choices, SeededChoices
from scopefuzz.generate.core.features import Profile
from scopefuzz.mutate import focus_on, mutant_of
from scopefuzz.mutate.site import MutationContext
from scopefuzz.mutate.slicing import slice_around
from scopefuzz.sources.breeding.novelty import Watch
from scopefuzz.sources.lit import Test
from scopefuzz.sources.source import (
    Batch,
    Change,
    Feedback,
    Input,
    Observation,
    Programs,
    Request,
    Seed,
    Skipped,
    Unreadable,
    changes_by,
)
from scopefuzz.targets import Target

_LARGEST_MUTANT = 250
_LARGEST_SEED = 60
"""The most ops of a seed. In a larger one, a change seldom meets what the pass rewrites."""
_OPS_PER_MUTANT = 30
"""The mean size of the mutants that a batch has time for. Of larger ones, it makes fewer."""
_SLICES = 4
_CALLS_TIMES_OPS = 200
_FEWEST_CALLS = 5


@dataclass(frozen=True)
class _Watched(Programs):
    """Programs that become seeds if a pass does something new to them."""

    observes_unjudged = 48

    watch: Watch

    def _may_be_a_seed(self, change: Change) -> bool:
        """What keeps a program from a verdict would keep its mutants from one too."""
        is_fortran = change.program.origin.get("profile") == Profile.FORTRAN
        most = _LARGEST_MUTANT if change.differs else _LARGEST_SEED
        return not (change.is_in_doubt or is_fortran) and change.program.module.op_count() <= most

    def observe(self, target: Target, seen: Observation, feedback: Feedback) -> None:
        changes = [change for change in seen.changes if self._may_be_a_seed(change)]
        found = self.watch.novelties(target, seen.step, changes, feedback)
        for change, own in zip(changes, found, strict=True):
            program = change.program
            if own or change.differs:
                text = print_module(program.module)
                feedback.seeds.append(
                    Seed(text, program.origin, seen.pipeline, frozenset(own), change.differs)
                )


@dataclass(frozen=True)
class Generated(_Watched):
    """The programs of a generator."""

    is_generated = True

    inner: Programs

    def load(self, target: Target, request: Request) -> Iterable[Input | Unreadable | Skipped]:
        return self.inner.load(target, request)

    def effort(self, batch: Batch, pipeline: Pipeline) -> Effort:
        return self.inner.effort(batch, pipeline)

    def observe(self, target: Target, seen: Observation, feedback: Feedback) -> None:
        self.inner.observe(target, seen, feedback)
        super().observe(target, seen, feedback)


@dataclass(frozen=True)
class Written(_Watched):
    """The programs of a batch of lit tests, unmutated."""

    base_effort = FOR_TESTS

    tests: Sequence[Test]

    def load(self, target: Target, request: Request) -> Iterator[Input | Skipped]:
        for test in self.tests:
            yield from test.programs(target)

    def _may_be_a_seed(self, change: Change) -> bool:
        """Every test is a parent, and the report counts the patterns that fire on each."""
        return True

    def observe(self, target: Target, seen: Observation, feedback: Feedback) -> None:
        for change in seen.changes:
            feedback.rewritten.update(op.name for op in _rewritten(change.before, change.after))
        super().observe(target, seen, feedback)


@dataclass(frozen=True)
class Mutants(_Watched):
    """The programs of a batch of mutants, made from lit tests and from seeds."""

    tests: Sequence[Test]
    seeds: Sequence[Seed]
    salt: int
    """A number that differs between campaigns, added to a mutant's number to give its seed."""
    features: frozenset[str]
    """The generator features that inserted code may use."""

    def effort(self, batch: Batch, pipeline: Pipeline) -> Effort:
        return FOR_MUTANTS

    def load(self, target: Target, request: Request) -> Iterator[Input]:
        written = (program for test in self.tests for program in test.programs(target))
        seeds = [Input(read_module(seed.text), seed.origin) for seed in self.seeds]
        tests = [program for program in written if isinstance(program, Input)]
        foci = _foci(target, request.mutated_for, [*tests, *seeds])
        slices = _foci(target, request.mutated_for, _slices(target, request, foci))
        seeds, foci = [*seeds, *slices], foci | slices
        donors = [one.module for one in (*tests, *seeds)]
        context = MutationContext(SeededChoices(0), self.features, donors, target.respell)
        sizes = {module: module.op_count() for module in donors}
        faults = {module: len(ill_formed_ops(module)) for module in donors}
        made: dict[str, Input] = {}
        ops_left = _OPS_PER_MUTANT * request.count
        for number in request.numbers if donors else ():
            choices = SeededChoices(self.salt + number)
            # A small seed's mutants are quicker to judge, and a change in it counts for more.
            is_test = tests and (not seeds or choices.chance(0.5))
            drawn = [choices.pick(tests)] if is_test else [choices.pick(seeds) for _ in range(3)]
            parent = min(drawn, key=lambda one: sizes[one.module])
            old, focus = parent.module, foci.get(parent, set())
            module, names = mutant_of(old, replace(context, choices=choices, focus=focus))
            is_small = (size := module.op_count()) <= max(_LARGEST_MUTANT, sizes[old])
            if names and is_small and len(ill_formed_ops(module)) <= faults[old]:
                history = [*parent.origin.get("mutations", ()), *names]
                module.printed = print_op(module.op)
                origin = {**parent.origin, "mutations": history}
                made[module.printed] = Input(module, origin, _inputs(choices, size))
            if (ops_left := ops_left - size) < 0:
                break
        valid = set(target.verified([one.module for one in made.values()]) if made else ())
        return (one for one in made.values() if one.module in valid)


def _inputs(choices: Choices, size: int) -> list[int]:
    """Return some argument sets of each kind for a mutant of `size` ops, fewer if it is large."""
    count = min(max(_CALLS_TIMES_OPS // size, _FEWEST_CALLS), INPUT_COUNT)
    first = choices.below(INPUT_COUNT)
    usual = [(first + k) % INPUT_COUNT for k in range(count)]
    picks = [choices.pick(PICKS) for _ in range(_FEWEST_CALLS)]
    return [*usual, *picks, *(FIRST_SITUATION + first + k for k in range(count // 4))]


def _rewritten(before: Module, after: Module) -> list[Op]:
    own = set(before.op.walk())
    return [op for op in touched_ops(before, after) if op in own]


def _slices(target: Target, request: Request, foci: Mapping[Input, Set[Op]]) -> list[Input]:
    """Return small valid parts of the generated programs, each around an op that is rewritten."""
    choices = SeededChoices(request.first)
    parts = {
        slice_around(seed.module, op): {
            **seed.origin,
            "mutations": [*seed.origin.get("mutations", ()), "slice"],
        }
        for seed, focus in foci.items()
        if "profile" in seed.origin
        for op in choices.shuffled(_code_among(seed.module, focus))[:_SLICES]
    }
    small = target.verified([part for part in parts if part.op_count() <= _OPS_PER_MUTANT])
    return [Input(part, parts[part]) for part in small]


def _code_among(module: Module, ops: Set[Op]) -> list[Op]:
    return [op for op in module.op.walk()[1:] if op in ops and not op.has("sym_name")]


def _foci(target: Target, pipeline: Pipeline, programs: Sequence[Input]) -> dict[Input, set[Op]]:
    """Return, for each program that the pipeline rewrites, the ops at stake and those near them."""
    passes = passes_of(pipeline)
    changes = changes_by(target, Pass.together(passes), programs) if passes else []
    return {one.program: focus_on(_rewritten(one.before, one.after)) for one in changes}
