import random
from collections import Counter
from dataclasses import replace

import pytest
from scopefuzz.campaign.backlog import Backlog

from scopecheck.evidence import Kind
from scopefuzz.campaign.buckets import Buckets
from scopefuzz.campaign.budget import Snapshot
from scopefuzz.campaign.drawing import PipelinePool
from scopefuzz.campaign.records import Batch, BatchResult, Hit, Tally, Triaged, pair_key
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.steering import Steering
from scopefuzz.campaign.work import Searcher
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.signature import Signature
from scopefuzz.generate.features import Profile
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Request
from scopefuzz.targets import open_target
from scopefuzz.triage.bisection import Recheck, Result

REFERENCE = open_target("reference")
VAGUE = Signature("mem2reg", Kind.WRONG_CODE, "a wrong value", is_specific=False)
FINDING = Finding("id", "execution", VAGUE, frozenset("ab"), ("mem2reg",), "", "", 4, "reference")


def hit(connections, features=(), cost=0.0, signature=VAGUE):
    origin = {"features": features}
    return Hit(signature, "execution", "mem2reg", "", 50, frozenset(connections), origin, cost, 1.0)


def settle(buckets, finding):
    first = hit({"a > b", "c"}, ["casts"], signature=finding.signature)
    return buckets.settle(Triaged(first, finding, frozenset({"a > b"}), 0), was_counted=False)[0]


def with_one(finding=FINDING):
    buckets = Buckets(REFERENCE)
    settle(buckets, finding)
    return buckets


def test_a_vague_hit_counts_toward_a_finding_only_if_it_has_its_connections():
    buckets = with_one()
    assert buckets.count(hit({"a > b", "d"})).hits == 2
    assert buckets.count(hit({"b > a"})) is None


def test_only_an_erratic_crash_explains_a_crash_in_another_place():
    crash = replace(FINDING, signature=Signature("mem2reg", Kind.CRASH, "in f", is_specific=True))
    elsewhere = hit({"a > b"}, signature=replace(crash.signature, text="in g"))
    assert with_one(crash).count(elsewhere) is None
    assert with_one(replace(crash, rate=0.5)).count(elsewhere)


def test_a_failure_that_resembles_a_fixed_finding_is_another_bug():
    buckets = with_one()
    buckets.rechecked("id", Recheck(Result.PASSES))
    assert buckets.count(hit({"a > b"})) is None
    settle(buckets, replace(FINDING, id="other", shape=frozenset("abc")))
    assert [(f.id, f.status) for f in buckets.findings()] == [("other", "new"), ("id", "fixed")]


def test_a_finding_that_cannot_be_tried_is_not_fixed():
    buckets = Buckets(REFERENCE, [replace(FINDING, status=FindingStatus.KNOWN)])
    assert buckets.rechecked("id", Recheck(Result.UNPARSED)) is None
    assert [(f.status, f.note) for f in buckets.findings()] == [("known", "it does not parse")]


def test_the_features_of_a_full_bucket_are_drawn_less_but_not_never():
    buckets, tally = with_one(), Tally(cpu_seconds=100, steps=Counter(mem2reg=100))
    tally.pairs.update({pair_key("casts", "mem2reg"): 60, pair_key("slots", "mem2reg"): 100})
    steering = Steering(buckets.all, tally)
    assert steering.triggers(["mem2reg"], Profile.MEMORY) == ()
    for number in range(20):
        buckets.count(hit({"a > b"}, ["casts", "slots", ("floats", "shifts")[number % 2]], cost=1))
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


def test_races_that_resist_reduction_are_one_finding():
    large = replace(FINDING, ops=60, is_native=True)
    other = replace(large, id="other", shape=frozenset("xyz"))
    for first, second, count in [
        (large, other, 1),
        (large, replace(other, ops=9), 2),
        (replace(large, is_native=False), other, 2),
    ]:
        buckets = with_one(first)
        settle(buckets, second)
        assert len(buckets.findings()) == count


def test_a_symptom_with_no_finding_goes_before_more_work_on_a_large_reproducer(tmp_path):
    backlog, old = Backlog(), hit("a")
    fresh = hit("b", signature=replace(VAGUE, text="a leak"))
    backlog.add(old)
    backlog.settle(
        Triaged(backlog.next_unexplained(), FINDING, old.connections, 9, old), fruitful=False
    )
    backlog.add(fresh)
    tally = Tally(cpu_seconds=900, triage_seconds=100, vain_seconds=55)
    snapshot = Snapshot(Settings(tmp_path, seconds=3600), 1000, False, tally, 0)
    assert snapshot.next_hit(backlog) is fresh


def test_a_repeated_night_leaves_alone_a_crash_that_has_only_moved():
    crash = Signature("mem2reg", Kind.CRASH, "crash in f", is_specific=True)
    backlog = Backlog({crash})
    backlog.add(hit("a", signature=replace(crash, text="crash in g")))
    assert backlog.next_unexplained() is None
    elsewhere = hit("a", signature=replace(crash, pass_name="sroa"))
    backlog.add(elsewhere)
    assert backlog.next_unexplained() is elsewhere


def test_passes_take_turns_in_triage_and_the_commonest_symptom_goes_first():
    rare, common = (Signature("translate", Kind.HAZARD, text, is_specific=False) for text in "ab")
    invalid = [Signature("cse", Kind.INVALID_IR, text, is_specific=True) for text in "xy"]
    backlog, order = Backlog(), []
    for signature in (*invalid, rare, common, common):
        backlog.add(hit("a", signature=signature))
    while taken := backlog.next_unexplained():
        order.append(taken.signature)
        backlog.settle(Triaged(taken, FINDING, frozenset(), 5), fruitful=True)
    assert order == [invalid[0], common, invalid[1], rare]


@pytest.mark.parametrize(
    ("kind", "text", "shape", "count"),
    [
        (Kind.INVALID_IR, "a wrong value in a branch", "xy", 1),
        (Kind.INVALID_IR, "another", "ab", 2),
        (Kind.WRONG_CODE, "a wrong value", "abc", 1),
        (Kind.WRONG_CODE, "a wrong value", "xy", 2),
    ],
)
def test_a_finding_that_cannot_be_read_is_matched_by_its_stored_symptom(kind, text, shape, count):
    stored = replace(FINDING, signature=replace(VAGUE, kind=kind), status=FindingStatus.KNOWN)
    buckets = Buckets(REFERENCE, [stored])
    buckets.rechecked("id", Recheck(Result.UNPARSED))
    signature = replace(stored.signature, text=text)
    settle(buckets, replace(FINDING, id="other", signature=signature, shape=frozenset(shape)))
    assert len(buckets.findings()) == count
