import random
from collections import Counter

import pytest

from records import finding, hit
from scopecheck.ir.equivalence import equivalent
from scopefuzz.campaign.buckets import Buckets
from scopefuzz.campaign.drawing import PipelinePool
from scopefuzz.campaign.records import Batch, BatchResult, Change, Tally, pair_key
from scopefuzz.campaign.steering import Steering
from scopefuzz.campaign.work import Searcher
from scopefuzz.catalogue.passes import spec_of
from scopefuzz.generate.core.features import Profile
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Request
from scopefuzz.targets import open_target
from scopefuzz.targets.pipelines import pass_name
from scopefuzz.targets.target import Conditions
from support import generated, mlir


def test_the_features_of_a_full_bucket_are_drawn_less_but_not_never():
    buckets, tally = (
        Buckets(open_target("reference"), [finding()]),
        Tally(cpu_seconds=100, steps=Counter(mem2reg=100)),
    )
    tally.pairs.update({pair_key("casts", "mem2reg"): 60, pair_key("slots", "mem2reg"): 100})
    steering = Steering(buckets.all, tally)
    assert steering.triggers(["mem2reg"], Profile.MEMORY) == ()
    for number in range(20):
        buckets.all[0].count(
            hit("ab", ["casts", "slots", ("floats", "shifts")[number % 2]], cost=1)
        )
    avoided = steering.triggers(["mem2reg"], Profile.MEMORY)
    assert (avoided, steering.triggers(["inline"], Profile.MEMORY)) == (({"casts"},), ())

    reference = open_target("reference")
    batch = Batch((("inline",),), Request(0, 200, Profile.MEMORY, avoided, size=1))
    pairs = Searcher(reference).check(batch, Generator.of(reference)).tally.pairs
    assert 0 < pairs[pair_key("casts", "inline")] < pairs[pair_key("selects", "inline")] / 4


def test_a_pass_whose_time_goes_to_known_bugs_is_drawn_less_but_not_never():
    steering, dice, drawn = Steering([], Tally()), random.Random(0), Counter()
    catalogue = PipelinePool(open_target("reference"), {("mem2reg",): 1, ("inline",): 1})
    for _ in range(400):
        (step,) = catalogue.draw(dice, Profile.CFG, steering)
        hits = [hit((), cost=0.9)] if step == "mem2reg" else []
        steering.learn(Batch(()), BatchResult(hits=hits, timings=[(step, 10, 1.0)]), hits)
        drawn[step] += 1
    assert 20 < drawn["mem2reg"] < drawn["inline"] / 2


def test_pairs_that_change_programs_and_were_tried_least_are_favoured():
    rare, usual, idle = (pair_key(name, "cse") for name in ("rare", "usual", "idle"))
    tally = Tally(
        pairs=Counter({rare: 50, usual: 900, idle: 50}),
        changed_pairs=Counter({rare: 40, usual: 800}),
    )
    steering, dice = Steering([], tally), random.Random(0)
    names = ["rare", "usual", "idle"]
    drawn = Counter(f for _ in range(100) for f in steering.favoured(dice, "cse", names))
    assert drawn["rare"] > 4 * max(drawn["usual"], drawn["idle"])


def test_a_pass_that_keeps_doing_new_things_gets_more_time_and_so_do_the_features_at_work():
    steering, dice, drawn = Steering([], Tally()), random.Random(0), Counter()
    catalogue = PipelinePool(open_target("reference"), {("mem2reg",): 1, ("inline",): 1})
    for number in range(400):
        (step,) = catalogue.draw(dice, Profile.CFG, steering)
        change = Change(step, frozenset({str(number * (step == "inline"))}), ["casts"])
        steering.learn(Batch(()), BatchResult(timings=[(step, 10, 1.0)], changes=[change]), [])
        drawn[step] += 1
    assert drawn["inline"] > 2 * drawn["mem2reg"] > 40
    assert steering.favoured(dice, "inline", ["casts", "floats"]) == {"casts"}


def tally_of(*pipelines, profile=Profile.MEMORY):
    reference = open_target("reference")
    batch = Batch(pipelines, Request(0, 20, profile))
    return Searcher(reference).check(batch, Generator.of(reference)).tally


def test_a_step_that_pipelines_share_is_run_and_counted_once():
    alone, shared = tally_of(("mem2reg", "inline")), tally_of(("mem2reg",), ("mem2reg", "inline"))
    assert shared.changes == alone.changes
    assert shared.useful == alone.useful > 10


def test_a_pipeline_whose_steps_another_has_run_has_had_its_turn():
    tally = tally_of(("inline", "mem2reg", "simplify"), ("inline", "mem2reg"))
    assert tally.pipelines["inline,mem2reg"]


def test_a_program_that_a_pass_has_nothing_to_do_on_is_not_sent():
    alone, shared = tally_of(("inline",)), tally_of(("inline",), ("mem2reg",))
    assert alone.changes["inline"] == shared.changes["inline"]
    assert shared.steps["inline"] < alone.steps["inline"] == 20


def test_an_output_that_was_seen_before_is_no_useful_check():
    once, twice = tally_of(("mem2reg",)), tally_of(("mem2reg", "mem2reg"))
    assert (twice.useful, twice.steps.total()) == (once.useful, 40)


@pytest.mark.parametrize(
    "step",
    [
        *("inline{default-pipeline=}", "lift-cf-to-scf", "control-flow-sink", "convert-scf-to-cf"),
        *("scf-forall-to-for", "scf-forall-to-parallel", "mem2reg", "sroa"),
    ],
)
def test_the_real_pass_leaves_alone_what_it_is_said_to_have_nothing_to_do_on(step):
    needs = spec_of(pass_name(step)).needs
    modules = [one for profile in ("cfg", "memory") for one in generated(mlir(), profile, 60)]
    idle = [module for module in modules if not any(map(needs, module.op.walk()))]
    assert 1 < len(idle) < len(modules) or "forall" in step
    for module, outcome in zip(idle, mlir().apply(step, idle, Conditions()), strict=True):
        assert equivalent(module, outcome.module)
