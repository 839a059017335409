from scopecheck.evidence import Kind
from scopefuzz.campaign import steering
from scopefuzz.campaign.buckets import Buckets
from scopefuzz.campaign.work import Hit, Tally, Triaged
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Symptom

VAGUE = Symptom("canonicalize", Kind.WRONG_CODE, "a wrong value", telling=False)


def hit(connections, features=(), cost=0.0):
    return Hit(
        VAGUE,
        "execution",
        "canonicalize",
        "",
        50,
        frozenset(connections),
        {"features": features},
        cost,
    )


def with_one_finding():
    buckets = Buckets(())
    buckets.add(hit({"a > b", "c"}, ["casts"]), 1.0)
    finding = Finding("id", "execution", VAGUE, frozenset("ab"), ("canonicalize",), "", "", 4, "t")
    buckets.settle(
        Triaged(
            buckets.next_hit(only_first_of_kind=False, spot_check=False),
            finding,
            frozenset({"a > b"}),
            0,
        )
    )
    return buckets


def test_a_vague_hit_counts_toward_a_finding_only_if_it_has_its_connections():
    buckets = with_one_finding()
    buckets.add(hit({"a > b", "d"}), 2.0)
    buckets.add(hit({"b > a"}), 3.0)
    assert [(finding.hits, finding.first_seen_s) for finding in buckets.seen()] == [(2, 1.0)]
    assert buckets.next_hit(only_first_of_kind=False, spot_check=False).connections == {"b > a"}


def test_what_leads_to_a_costly_known_bug_is_drawn_less_but_not_never():
    buckets, tally = with_one_finding(), Tally(cpu_seconds=100)
    assert steering.triggers(buckets.all, tally, [("canonicalize",)]) == ()
    for number in range(20):
        buckets.add(hit({"a > b"}, ["casts", f"noise-{number % 3}"], cost=1.0), 2.0)
    assert steering.triggers(buckets.all, tally, [("canonicalize",)]) == (frozenset({"casts"}),)
    assert steering.triggers(buckets.all, tally, [("mem2reg",)]) == ()
    assert (
        0
        < steering.damping(buckets.all, tally, "canonicalize")
        < steering.damping(buckets.all, tally, "mem2reg")
    )
