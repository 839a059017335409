from itertools import cycle

import pytest
from hypothesis import find, given, settings

import scopefuzz as package
from benchmarks.generator import TRAITS, rejected
from scopecheck.engine.inputs.selection import calls_for, entry_points
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending
from scopecheck.engine.threads.ordering import Schedule
from scopecheck.ir import read_module
from scopecheck.oracles.execution.refinement import difference
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import MIDDLE, Profile
from scopefuzz.generate.program import Recipe
from support import RELEASES, generated, llvm_main, mlir, scopefuzz


@pytest.mark.parametrize("release", RELEASES)
def test_each_release_verifies_what_is_generated_for_it(release):
    target = mlir(release)
    profiles = [profile for profile in Profile if release > 17 or profile is not Profile.OPENMP]
    assert (
        rejected(
            target, [module for profile in profiles for module in generated(target, profile, 50)]
        )
        == []
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tool", "features"),
    [
        (mlir, "affine-loops affine-parallel carried-values index"),
        (llvm_main, "views dynamic-shapes"),
    ],
)
def test_rare_forms_verify_too(tool, features):
    wanted = frozenset({"standard-dialects", "declarations", "heap-buffers", *features.split()})
    modules = [tool().generate(Recipe(Profile.BUFFERS, seed, wanted)) for seed in range(600)]
    assert rejected(tool(), modules) == []


@pytest.mark.parametrize("profile", list(Profile))
def test_programs_are_defined_and_give_one_result_under_every_schedule(profile):
    for seed in range(80):
        module = Recipe.draw(profile, seed).build()
        interpreter = Interpreter(module)
        for call in calls_for(entry_points(module)["main"], [seed % 30, seed % 30 + 1]):
            first, *others = (
                interpreter.run(call, 10**6, s)
                for s in (Schedule(), Schedule(1), Schedule(4, contrary=True))
            )
            assert (first.ending, first.guessed) == (Ending.RETURNED, False), (seed, first.detail)
            # Those profiles leave buffers to the passes that free them.
            assert first.heap_blocks == 0 or profile in MIDDLE, seed
            first.volatile = None  # Each thread of a team makes its own accesses.
            assert [difference(call, first, other) for other in others] == [None, None], seed


def test_no_task_touches_the_private_copy_of_a_reduction():
    tasks = 0
    for seed in range(400):
        for op in Recipe.draw(Profile.OPENMP, seed).build().op.walk():
            if count := str(op.properties.get("reduction_syms", "")).count("@"):
                copies = op.regions[0].blocks[0].arguments[-count:]
                for task in (o for o in op.walk() if o is not op and o.opdef.is_task):
                    tasks += 1
                    assert not any(v in copies for o in task.walk() for v in o.operands), seed
    assert tasks > 5


def test_every_construct_turns_up():
    missing = set(TRAITS)
    for seed, profile in zip(range(6000), cycle(Profile)):
        ops = Recipe.draw(profile, seed).build().op.walk()
        missing = {name for name in missing if not any(map(TRAITS[name], ops))}
        if not missing:
            break
    assert missing == set()


def test_a_seed_gives_the_same_programs_in_any_process(tmp_path):
    for name, hash_seed in (("a", "1"), ("b", "2")):
        scopefuzz(
            "gen",
            "--count",
            60,
            "--seed",
            7,
            "--target",
            "reference",
            "--out",
            tmp_path / name,
            PYTHONHASHSEED=hash_seed,
        )
    first, second = (
        [path.read_text() for path in sorted((tmp_path / name).iterdir())] for name in "ab"
    )
    assert first == second
    assert len(set(first)) == 60


@given(package.programs(without=["floats"]))
def test_the_strategy_gives_programs_that_run(program):
    subject = Subject(read_module(program.text), [0])
    assert "floats" not in program.features
    assert Behaviour(subject.module).expected(subject.calls[0], 10**6).ending is Ending.RETURNED


def test_a_failing_example_shrinks_and_prints_as_mlir():
    found = find(
        package.programs("memory", size=10),
        lambda program: "alloca" in program.text,
        settings=settings(max_examples=50),
    )
    assert repr(found).startswith('"builtin.module"')
    assert read_module(found.text).op_count() < 40


def test_the_strategy_names_what_it_does_not_know():
    with pytest.raises(ValueError, match="flaots"):
        package.programs(without=["flaots"])
