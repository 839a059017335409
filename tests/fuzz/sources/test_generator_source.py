"""Which batches the generator's source makes."""

from collections import Counter

import pytest

from scopefuzz.campaign.settings import Settings
from scopefuzz.catalogue.steps import parse
from scopefuzz.generate.core.features import Profile
from scopefuzz.sources.generator import Rule
from scopefuzz.sources.source import Feedback, Timing
from support import ROOT, mlir


def batches(profiles, count, seconds_taken=lambda profile: 1, seconds=1, **settings):
    source = Settings(ROOT, profiles, **settings).source(mlir())
    for _ in range(count):
        batch = source.next_batch(seconds)
        slow = [Timing(step, 10, 10) for step in parse("inline") if (step,) in batch.pipelines]
        source.learn(batch, Feedback(seconds_taken(batch.request.profile), slow))
        yield batch


def test_a_profile_whose_batches_take_longer_gets_fewer():
    def ratio(seconds):
        drawn = batches("cfg,openmp", 100, lambda p: seconds if p is Profile.OPENMP else 1)
        counts = Counter(batch.request.profile for batch in drawn)
        return counts[Profile.OPENMP] / counts[Profile.CFG]

    assert ratio(4) == pytest.approx(ratio(1) / 4, rel=0.15)


def test_batches_that_are_under_way_count_too():
    source = Settings(ROOT, "cfg,memory,calls").source(mlir())
    counts = Counter(source.next_batch(1).request.profile for _ in range(60))
    assert len(counts) == 3 and min(counts.values()) > 10


def test_a_slow_pipeline_is_drawn_less_but_not_never():
    def batches_with_it(rules):
        drawn = batches("calls", 200, weights={parse("inline"): 1, parse("cse"): 1}, rules=rules)
        return sum(parse("inline") in batch.pipelines for batch in drawn)

    assert 1 < batches_with_it(frozenset(Rule)) < batches_with_it(frozenset()) / 2


def test_a_pipeline_on_which_a_baseline_always_agrees_is_drawn_less():
    def batches_with_it(agreeing):
        weights = {parse("inline"): 1, parse("cse"): 20}
        source, count = Settings(ROOT, "calls", weights=weights).source(mlir()), 0
        for _ in range(200):
            batch = source.next_batch(1)
            source.learn(batch, Feedback(1, agreeing=agreeing & {*batch.pipelines}))
            count += parse("inline") in batch.pipelines
        return count

    assert 1 < batches_with_it({parse("inline")}) < batches_with_it(set()) / 2


def test_every_pipeline_has_a_batch_before_any_is_drawn():
    source = Settings(ROOT).source(mlir())
    first = [steps for _ in range(30) for steps in source.next_batch(1).pipelines]
    assert len(source.pipelines) > 100 and set(first[: len(source.pipelines)]) == set(
        source.pipelines
    )


@pytest.mark.parametrize(("profile", "native"), [("openmp", 2), ("memory", 2), ("device", 0)])
def test_one_batch_in_twelve_runs_natively_if_any_can(profile, native):
    assert sum(batch.native for batch in batches(profile, 24)) == native


def test_programs_go_through_many_pipelines_that_repeat_no_step():
    *_, batch = batches("cfg", 5)
    assert 8 <= len(set(batch.pipelines)) == len(batch.pipelines) <= 12
    assert all(len(set(steps)) == len(steps) for steps in batch.pipelines)


def test_each_profile_soon_has_a_batch_whose_steps_run_twice():
    twice = [batch.request.profile for batch in batches("cfg,memory", 12) if batch.repeats]
    assert sorted(twice) == [Profile.CFG, Profile.MEMORY]


def outputs(batch):
    """Pipelines that begin alike share those steps."""
    starts = {own[:end] for own in batch.pipelines for end in range(1, len(own) + 1)}
    return batch.request.count * len(starts) * (1 + batch.repeats)


@pytest.mark.parametrize(("profile", "fewest", "most"), [("cfg", 600, 1200), ("device", 150, 700)])
def test_a_batch_stays_small_enough_for_memory_however_much_time_it_has(profile, fewest, most):
    _, *drawn = batches(profile, 8, seconds=1000)
    assert any(batch.repeats for batch in drawn)
    assert all(fewest < outputs(batch) <= most for batch in drawn if not batch.native)


def test_a_batch_leaves_room_for_its_native_runs():
    (batch,) = (batch for batch in batches("cfg", 8, seconds=1000) if batch.native)
    assert outputs(batch) < 1000


def test_no_pass_shares_a_batch_with_one_whose_precondition_starves_it():
    for batch in batches("arith,vector,affine", 150):
        if batch.pipelines[1:]:
            kept_out = frozenset().union(*batch.request.avoided)
            alone = (mlir().catalogue.unwanted_features(own) for own in batch.pipelines)
            wanted = [mlir().catalogue.wanted_features(own) for own in batch.pipelines]
            assert all(kept_out & one <= own for one, own in zip(wanted, alone, strict=True))
