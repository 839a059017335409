"""Which hits triage takes, and when."""

import math
from dataclasses import replace

import pytest

from records import VAGUE, finding, hit
from scopecheck.evidence import Kind
from scopefuzz.campaign.queue import Queue
from scopefuzz.campaign.schedule import Schedule
from scopefuzz.campaign.statistics import Tally
from scopefuzz.findings.hit import Priority
from scopefuzz.findings.signature import Signature
from scopefuzz.findings.status import Findings
from scopefuzz.targets import open_target

NAMED = Signature(
    "mem2reg", Kind.INVALID_IR, "a message", is_specific=True, blame="a located cause"
)
ANY = max(Priority)


def queue_with(*stored, filed=()):
    findings, released = Findings(open_target("reference"), stored), []
    queue = Queue(
        findings.match, lambda one, match: released.append((one, match.finding)), filed.__contains__
    )
    return queue, findings, released


def test_a_hit_that_only_has_the_message_of_a_finding_is_examined():
    message = replace(NAMED, blame="")
    queue, _, released = queue_with(finding(signature=message))
    queue.add(hit("xyz", message))
    assert (released, queue.start(ANY).priority) == ([], Priority.UNEXPLAINED)


def test_a_hit_that_the_release_passes_does_not_wait_among_the_hits_of_its_bugs():
    queue, _, released = queue_with(finding())
    local = replace(hit("abc", ops=99), is_local=True)
    for one in (*[hit("abc")] * 12, local):
        queue.add(one)
    assert (released, queue.start(Priority.UNEXPLAINED).under_way) == ([], [local])


def test_with_no_time_to_reduce_a_symptom_that_has_only_been_a_known_bug_is_left():
    queue, _, _ = queue_with()
    queue.add(hit("a"))
    queue.finish(queue.start(ANY, only_unseen=True), [], has_added=False)
    queue.add(hit("a"))
    assert (queue.start(ANY, only_unseen=True), queue.unseen) == (None, 0)
    assert queue.start(ANY)


def test_a_symptom_that_the_corpus_lacks_goes_before_a_more_common_one_that_it_has():
    queue, _, _ = queue_with(filed=[NAMED])
    for one in (*[hit("a", NAMED)] * 5, rare := hit("b")):
        queue.add(one)
    assert queue.start(ANY).under_way == [rare]


def test_none_of_the_users_programs_is_dropped_or_made_to_wait():
    queue, _, released = queue_with(finding())
    for line in range(40):
        queue.add(replace(hit("abc"), origin={"file": "a.mlir", "line": line}))
    assert queue.unseen == 40
    while group := queue.start(Priority.UNEXPLAINED):
        queue.finish(group, group.under_way[1:], has_added=False)
    assert (released, queue.unseen, list(queue.hits())) == ([], 0, [])


def test_a_hit_whose_cause_the_oracle_has_located_is_not_queued():
    queue, findings, released = queue_with(finding(signature=NAMED))
    queue.add(one := hit("xyz", NAMED))
    assert (released, queue.start(ANY)) == ([(one, findings.all()[0])], None)


def test_what_no_finding_can_explain_goes_first_and_variants_last():
    in_task, in_teams = (replace(VAGUE, text=text, blame="allocas") for text in ("task", "teams"))
    queue, _, _ = queue_with(finding(), finding("other", signature=in_task))
    for one in (hit("q", in_teams), hit("abc"), hit("ac")):
        queue.add(one)
    assert queue.start(Priority.UNEXPLAINED).priority is Priority.UNEXPLAINED
    assert queue.start(Priority.UNEXPLAINED) is None
    assert [queue.start(ANY).priority for _ in range(2)] == list(Priority)[-2:]


def test_a_variant_goes_before_a_symptom_that_has_added_nothing():
    in_task, in_teams = (replace(VAGUE, text=text, blame="allocas") for text in ("task", "teams"))
    queue, _, _ = queue_with(finding(signature=in_task))
    queue.add(hit("a"))
    queue.finish(queue.start(ANY), [], has_added=False)
    queue.add(hit("a"))
    queue.add(hit("a", in_teams))
    assert queue.start(ANY).priority is Priority.VARIANT


def test_a_group_that_adds_nothing_waits_for_twice_as_many_hits():
    queue, _, _ = queue_with(finding())
    attempts = []
    for number in range(1, 41):
        queue.add(hit("abc"))
        while group := queue.start(ANY):
            attempts.append(number)
            queue.finish(group, group.under_way[1:], has_added=False)
    assert attempts == [1, 2, 4, 8, 16, 32]


def test_a_new_finding_takes_the_hits_that_wait_and_each_leaves_the_queue_once():
    queue, findings, released = queue_with()
    hits = [hit("a", NAMED, ops) for ops in range(50, 30, -1)]
    for one in hits:
        queue.add(one)
    group = queue.start(ANY)
    first, *rest = group.under_way
    queue.add(late := hit("a", NAMED))
    findings.settle(first, finding(signature=NAMED))
    queue.finish(group, rest, has_added=True)
    assert (first.ops, list(queue.hits())) == (31, [])
    assert sorted(id(one) for one, _ in released) == sorted(map(id, [*hits[:-1], late]))


def test_the_small_programs_of_one_profile_do_not_crowd_out_those_of_another():
    queue, _, _ = queue_with()
    queue.add(rare := replace(hit("a", ops=200), origin={"profile": "cfg"}))
    for ops in range(30, 5, -1):
        queue.add(replace(hit("a", ops=ops), origin={"profile": "tosa"}))
    *small, last = queue.start(ANY).under_way
    assert (last, [one.ops for one in small]) == (rare, list(range(6, 17)))


def test_waiting_hits_move_when_a_finding_gives_them_a_suspect():
    queue, findings, _ = queue_with()
    queue.add(hit("abc"))
    findings.settle(hit("ab"), finding())
    queue.reconsider("mem2reg")
    assert queue.start(Priority.UNEXPLAINED) is None
    assert queue.start(ANY).priority is Priority.SUSPECTED


@pytest.mark.parametrize(
    ("elapsed", "searched", "triaged", "has_batches", "worst"),
    [
        (10, 0, 10, True, ANY),
        (1800, 1500, 300, True, ANY),
        (1800, 1300, 500, True, None),
        (1800, 1300, 500, False, ANY),
        (3600, 1300, 2300, True, Priority.UNEXPLAINED),
    ],
)
def test_triage_has_one_cap(elapsed, searched, triaged, has_batches, worst):
    tally = Tally(cpu_seconds=searched, triage_seconds=triaged)
    assert Schedule(3600, True, 1).worst_priority(elapsed, tally, has_batches=has_batches) is worst


@pytest.mark.parametrize(("triaged", "worst"), [(10, Priority.UNEXPLAINED), (900, None)])
def test_the_cap_holds_without_reduction_too(triaged, worst):
    tally = Tally(cpu_seconds=1000, triage_seconds=triaged)
    assert Schedule(3600, False, 1).worst_priority(60, tally, has_batches=True) is worst


def test_reductions_are_limited_only_by_a_campaigns_own_limit():
    timed, untimed = Schedule(100, True, 1), Schedule(math.inf, True, 1)
    assert [timed.reduction_seconds(now) for now in (50, 110, 130)] == [20, 20, 0]
    assert untimed.reduction_seconds(10**6) == math.inf
