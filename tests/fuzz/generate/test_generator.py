from itertools import cycle

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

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
from scopefuzz.generate.core.features import ALL_FEATURES, BASIC, MIDDLE, Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target
from support import RELEASES, generated, ir, llvm_main, mlir, recipes, scopefuzz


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


def test_main_accepts_a_target_region_that_computes_the_bounds_of_its_only_loop():
    module = ir("""llvm.func @main() { omp.target { omp.teams {
      %one = llvm.mlir.constant(1 : i32) : i32
      omp.distribute { omp.loop_nest (%i) : i32 = (%one) to (%one) step (%one) { omp.yield } }
      omp.terminator } omp.terminator } llvm.return }""")
    llvm_main().respell(module.op.walk())
    assert rejected(llvm_main(), [module]) == []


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


@pytest.mark.parametrize("profile", list(Profile))
@settings(max_examples=10)
@given(data=st.data())
def test_the_strategy_gives_programs_that_run(profile, data):
    program = data.draw(package.programs(profile, without=["floats"]))
    subject = Subject(read_module(program.text), [0])
    assert program.profile == profile and "floats" not in program.features
    assert Behaviour(subject.module).expected(subject.calls[0], 10**6).ending is Ending.RETURNED


@pytest.mark.parametrize(("target", "profiles"), [(None, Profile), ("reference", BASIC)])
def test_our_own_properties_draw_from_each_profile_that_the_target_has(target, profiles):
    seen = set()

    def completes_the_set(recipe):
        seen.add(recipe.profile)
        return seen.issuperset(profiles)

    drawn = recipes(open_target(target).features if target else ALL_FEATURES)
    find(drawn, completes_the_set, settings=settings(max_examples=2000, phases=[Phase.generate]))
    assert seen == set(profiles)


class SmallEnough(BaseException):
    """Ends a search. Hypothesis would go on to lower choices that make the program no smaller."""


def test_a_failure_of_our_own_properties_shrinks():
    failing = []

    def fails(recipe):
        has_slice = any(op.name == "tensor.extract_slice" for op in recipe.module.op.walk())
        has_slice &= bool(failing) or recipe.module.op_count() > 30  # Leaves something to shrink.
        if has_slice:
            failing.append(recipe)
            if recipe.module.op_count() <= 12:
                raise SmallEnough
        return has_slice

    phases, drawn = [Phase.generate, Phase.shrink], (*BASIC, Profile.TENSOR)
    with pytest.raises(SmallEnough):
        find(recipes(profiles=drawn), fails, settings=settings(max_examples=1000, phases=phases))
    assert repr(failing[-1]).startswith("// tensor: ")


def test_a_failing_example_shrinks_and_prints_as_mlir():
    found = find(
        package.programs("memory", size=10),
        lambda program: "alloca" in program.text,
        settings=settings(max_examples=50, phases=[Phase.generate, Phase.shrink]),
    )
    assert repr(found).startswith('"builtin.module"')
    assert read_module(found.text).op_count() < 40


def test_the_strategy_names_what_it_does_not_know():
    with pytest.raises(ValueError, match="flaots"):
        package.programs(without=["flaots"])
