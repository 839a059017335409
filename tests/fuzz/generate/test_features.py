"""Which programs get a feature: by default, with `--with`, and on a target that lacks it."""

import pytest

from scopecheck.engine.runs import Fact
from scopecheck.oracles.execution.limits import has_open_floats
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.generate.core import tables
from scopefuzz.generate.core.features import (
    ALL_FEATURES,
    FEATURES,
    LLVM,
    STANDARD,
    Profile,
    features_of,
)
from scopefuzz.generate.program import Recipe
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Request
from scopefuzz.targets import open_target
from support import mlir, scopefuzz

REFERENCE = open_target("reference")


def test_each_feature_follows_those_that_it_needs_and_some_profile_has_it():
    earlier, offered = {STANDARD, LLVM}, {name for p in Profile for name in features_of(p)}
    for feature in FEATURES:
        assert earlier.issuperset(feature.needs) and feature.name in offered, feature
        earlier.add(feature.name)


def test_no_statement_needs_a_feature_that_no_profile_draws():
    everything = frozenset({name for row in tables._ALL for name in row.features})
    assert everything <= ALL_FEATURES


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        ("cfg", "affine-for"),
        ("cfg", "rare-values"),
        ("cfg", "frozen-values"),
        ("memory", "stated-alignments"),
        ("memory", "overlapping-moves"),
        ("memory", "backward-pointers"),
        ("openmp", "omp-relays"),
        ("openmp", "omp-teams-sizes"),
    ],
)
def test_a_default_campaign_draws_it_for_some_programs(profile, name):
    drawn = [name in Recipe.draw(Profile(profile), seed).features for seed in range(1000)]
    assert 30 < sum(drawn) < 300


def test_a_target_that_cannot_take_a_feature_loses_it():
    assert {"affine-for", "frozen-values", "omp-relays"} <= mlir(19).features - mlir(17).features
    assert "affine-for" not in REFERENCE.features


def features_drawn(profile, name, **request):
    source = Generator.of(REFERENCE, profile, added={name})
    programs = source.load(REFERENCE, Request(0, 20, **request))
    return [set(program.origin["features"]) for program in programs]


@pytest.mark.parametrize(
    ("profile", "name"), [("openmp", "omp-relays"), ("cfg", "floats"), ("cfg", LLVM)]
)
def test_with_puts_a_feature_in_every_program_even_if_a_pass_would_avoid_it(profile, name):
    drawn = features_drawn(profile, name, avoided=(frozenset({name}),))
    assert [name in features for features in drawn] == [True] * 20


def test_with_leaves_out_only_the_programs_that_lack_the_dialect():
    drawn = features_drawn("cfg", "frozen-values")
    assert {("frozen-values" in one, LLVM in one) for one in drawn} == {
        (True, True),
        (False, False),
    }


def test_with_nvptx_gives_no_program_for_the_other_device():
    assert not any("amdgpu" in features for features in features_drawn("device", "nvptx"))


@pytest.mark.parametrize(
    ("profile", "wish", "words"),
    [
        ("cfg", {"added": {"affine-for"}}, "the target lacks.*: affine-for"),
        ("cfg", {"added": {"omp-relays"}}, "none of the profiles cfg"),
        ("cfg", {"added": {"loops"}, "excluded": {"branches"}}, "leaves out: branches"),
    ],
)
def test_with_refuses_a_feature_that_no_program_could_have(profile, wish, words):
    with pytest.raises(UsageError, match=words):
        Generator.of(REFERENCE, profile, **wish)


def test_gen_honours_with(tmp_path):
    options = ["--target", "reference", "--count", 12, "--with", "rare-values", "--out", tmp_path]
    scopefuzz("gen", *options)
    assert ["rare-values" in path.read_text() for path in tmp_path.iterdir()] == [True] * 12


def test_inexact_functions_get_operands_on_which_their_results_can_be_compared():
    allowed, left_open, compared = ALL_FEATURES - {"half-floats"}, 0, 0
    for seed in range(60):
        module = Recipe.draw(Profile.ARITH, seed, allowed, {"inexact-math"}).build()
        run = Behaviour(module).expected(Subject(module, [2]).calls[0], 50_000)
        left_open += has_open_floats(run)
        compared += Fact.INEXACT in run.facts
    assert compared > 20 and left_open < compared / 10
