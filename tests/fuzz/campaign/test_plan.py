from collections import Counter

import pytest

from scopefuzz.campaign.plan import Plan
from scopefuzz.campaign.records import Tally
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.steering import Steering
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import DEFAULT_SIZE
from support import ROOT, mlir


def batches(profiles, count, seconds_taken=lambda profile: 1, seconds=1):
    settings, tally = Settings(ROOT, profiles), Tally()
    plan, steering = Plan(mlir(), settings.source(mlir()), settings), Steering([], tally)
    for _ in range(count):
        batch = plan.next_batch(steering, seconds)
        plan.finish(batch)
        profile = batch.request.profile
        tally.profile_milliseconds[profile] += 1000 * seconds_taken(profile)
        yield batch


def test_a_profile_whose_batches_take_longer_than_expected_gets_fewer():
    def ratio(seconds):
        drawn = batches("cfg,openmp", 100, lambda p: seconds if p is Profile.OPENMP else 1)
        counts = Counter(batch.request.profile for batch in drawn)
        return counts[Profile.OPENMP] / counts[Profile.CFG]

    assert ratio(4) == pytest.approx(ratio(1) / 4, rel=0.1)


@pytest.mark.parametrize(("profile", "native"), [("openmp", 2), ("memory", 2), ("device", 0)])
def test_one_batch_in_twelve_runs_natively_if_any_can(profile, native):
    assert sum(batch.native for batch in batches(profile, 24)) == native


def test_programs_of_the_usual_size_go_through_many_pipelines_that_repeat_no_pass():
    *_, batch = batches("cfg", 5)
    assert (len(set(batch.pipelines)), batch.request.size) == (12, DEFAULT_SIZE)
    assert all(len(set(steps)) == len(steps) for steps in batch.pipelines)


def test_each_profile_soon_has_a_batch_whose_steps_run_twice():
    twice = [batch.request.profile for batch in batches("cfg,memory", 12) if batch.repeats]
    assert sorted(twice) == [Profile.CFG, Profile.MEMORY]


def outputs(batch):
    """Pipelines that begin alike share those steps."""
    starts = {own[:end] for own in batch.pipelines for end in range(1, len(own) + 1)}
    return batch.request.count * len(starts) * (1 + batch.repeats)


@pytest.mark.parametrize(("profile", "fewest", "most"), [("cfg", 900, 1200), ("device", 300, 700)])
def test_a_batch_stays_small_enough_for_memory_however_much_time_it_has(profile, fewest, most):
    _, *drawn = batches(profile, 8, seconds=1000)
    assert any(batch.repeats for batch in drawn)
    assert all(fewest < outputs(batch) <= most for batch in drawn if not batch.native)


def test_a_batch_leaves_room_for_its_native_runs():
    (batch,) = (batch for batch in batches("cfg", 8, seconds=1000) if batch.native)
    assert outputs(batch) < 1000
