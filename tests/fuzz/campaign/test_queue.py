"""Which hits get a turn, when, and what comes of it."""

from dataclasses import replace

import pytest

from records import VAGUE, finding, hit
from scopecheck.evidence import Kind
from scopefuzz.campaign.buckets import Buckets, Gain
from scopefuzz.campaign.budget import Budget
from scopefuzz.campaign.queue import Line, Priority
from scopefuzz.campaign.records import Rechecked, Tally, Triaged
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.sorting import HitSorter
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import open_target
from scopefuzz.triage.builds import Recheck, Result

REFERENCE = open_target("reference")
NAMED = Signature("mem2reg", Kind.INVALID_IR, "a message", is_specific=True)


def sorter_with(*findings, left_alone=frozenset()):
    buckets, tally = Buckets(REFERENCE, [replace(f, hits=0) for f in findings]), Tally()
    return HitSorter(buckets, tally, left_alone), buckets, tally


def statuses(buckets):
    return [(bug.finding.id, bug.finding.status) for bug in bugs_of(buckets.findings(), {})]


def test_a_hit_whose_symptom_names_a_finding_is_counted_and_gets_no_turn():
    sorter, buckets, _ = sorter_with(finding(signature=NAMED))
    sorter.receive(hit("xyz", signature=NAMED))
    assert (buckets.findings()[0].hits, list(sorter.queue.due())) == (1, [])


def test_what_no_finding_can_explain_goes_first_and_variants_last():
    in_task, in_teams = (replace(VAGUE, text=text, blame="allocas") for text in ("task", "teams"))
    sorter, _, _ = sorter_with(finding(), finding("other", signature=in_task))
    for one in (hit("q", signature=in_teams), hit("abc"), hit("ac")):
        sorter.receive(one)
    assert [line.priority for line in sorter.queue.due()] == list(Priority)


def test_a_line_that_gives_nothing_new_waits_for_twice_as_many_hits():
    sorter, buckets, _ = sorter_with(finding())
    turns = []
    for number in range(1, 41):
        sorter.receive(hit("abc"))
        for line in sorter.queue.due():
            turns.append(number)
            sorter.settle(line, Triaged([(one, "id") for one in sorter.queue.start(line)], []))
    sorter.close()
    assert (turns, buckets.findings()[0].hits) == ([1, 2, 4, 8, 16, 32], 40)


def test_a_new_finding_explains_the_hits_that_wait():
    sorter, buckets, tally = sorter_with()
    for ops in range(30, 50):
        sorter.receive(hit("a", signature=NAMED, ops=ops))
    (line,) = sorter.queue.due()
    first, *rest = sorter.queue.start(line)
    assert first.ops == 30
    assert sorter.settle(line, Triaged([], rest, first, finding(signature=NAMED)))
    assert (buckets.findings()[0].hits + tally.untriaged, len(sorter.queue)) == (20, 0)


def test_a_repeated_night_leaves_alone_a_crash_that_has_only_moved():
    crash = Signature("mem2reg", Kind.CRASH, "crash in f", is_specific=True)
    sorter, _, _ = sorter_with(left_alone={crash})
    sorter.receive(hit("a", signature=replace(crash, text="crash in g")))
    assert not sorter.queue
    sorter.receive(hit("a", signature=replace(crash, pass_name="sroa")))
    assert len(sorter.queue) == 1


@pytest.mark.parametrize(
    ("elapsed", "spent", "fruitless", "allowed"),
    [
        (1800, 0, 0, "UNEXPLAINED SUSPECTED VARIANT"),
        (1800, 500, 400, "UNEXPLAINED SUSPECTED VARIANT"),
        (1800, 600, 100, "UNEXPLAINED"),
        (1800, 1500, 25, "UNEXPLAINED SUSPECTED VARIANT"),
        (1800, 1900, 0, ""),
        (3600, 4000, 0, "UNEXPLAINED"),
    ],
)
def test_new_symptoms_get_up_to_half_of_the_time_and_fruitless_turns_little(
    tmp_path, elapsed, spent, fruitless, allowed
):
    tally = Tally(triage_seconds=spent, fruitless_seconds=fruitless, variant_seconds=fruitless)
    budget = Budget(Settings(tmp_path, seconds=3600), 2, elapsed, tally, False)
    assert [p.name for p in Priority if budget.allows(Line(p, [hit("a")]))] == allowed.split()


def test_variants_have_a_share_that_fruitless_turns_do_not_use_up(tmp_path):
    in_task, in_teams = (replace(VAGUE, text=text, blame="allocas") for text in ("task", "teams"))
    sorter, _, tally = sorter_with(finding(signature=in_task))
    tally.triage_seconds, tally.fruitless_seconds = 600, 100
    budget = Budget(Settings(tmp_path, seconds=3600), 2, 1800, tally, False)
    sorter.receive(hit("a", signature=in_teams))
    (line,) = sorter.queue.due()
    assert budget.allows(line)
    (first,) = sorter.queue.start(line)
    sorter.settle(line, Triaged([], [], first, finding(signature=in_teams), cpu_seconds=80))
    assert not budget.allows(Line(Priority.VARIANT, [first]))
    assert tally.fruitless_seconds == 100


def test_a_very_large_hit_waits_a_while_for_a_smaller(tmp_path):
    line = Line(Priority.UNEXPLAINED, [hit("a", ops=400)])
    budgets = (Budget(Settings(tmp_path, seconds=900), 2, now, Tally(), False) for now in (5, 200))
    assert [budget.allows(line) for budget in budgets] == [False, True]


def test_a_second_reproducer_of_a_bug_adds_an_alias_and_replaces_a_larger_one():
    _, buckets, _ = sorter_with(finding(ops=9, status=FindingStatus.KNOWN))
    kept, gain = buckets.settle(hit("abc"), finding("other", "abc", ops=7))
    assert (kept.ids, kept.ops, kept.status, gain) == (
        ("id", "other"),
        7,
        "known",
        Gain.NOTHING_NEW,
    )


def test_two_causes_whose_reproducers_have_one_id_stay_two_findings():
    in_arith, in_llvm = (replace(VAGUE, culprit=f"a trap of {name}") for name in ("arith", "llvm"))
    _, buckets, _ = sorter_with(finding(signature=in_arith))
    added, gain = buckets.settle(hit("ab"), finding(signature=in_llvm))
    assert (gain, len(statuses(buckets)), added.id == "id") == (Gain.FINDING, 2, False)


def test_a_failure_that_only_resembles_a_fixed_finding_is_another_bug():
    _, buckets, _ = sorter_with(finding())
    buckets.rechecked("id", Rechecked(Recheck(Result.PASSES)))
    assert buckets.judge(hit("ab")) == (None, Priority.UNEXPLAINED)
    buckets.settle(hit("abc"), finding("other", "abc"))
    assert statuses(buckets) == [("other", "new"), ("id", "fixed")]


def test_a_finding_that_cannot_be_tried_is_not_fixed():
    _, buckets, _ = sorter_with(finding(status=FindingStatus.KNOWN))
    assert buckets.rechecked("id", Rechecked(Recheck(Result.UNPARSED))) is None
    assert [(f.status, f.note) for f in buckets.findings()] == [("known", "it does not parse")]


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
    stored = finding(signature=replace(VAGUE, kind=kind), status=FindingStatus.KNOWN, cause=None)
    _, buckets, _ = sorter_with(stored)
    buckets.rechecked("id", Rechecked(Recheck(Result.UNPARSED)))
    signature = replace(stored.signature, text=text)
    buckets.settle(hit(shape, signature=signature), finding("other", shape, signature))
    assert len(statuses(buckets)) == count
