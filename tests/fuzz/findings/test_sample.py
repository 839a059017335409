import math
from contextlib import closing
from dataclasses import replace

from scopefuzz.catalogue.steps import Step
from scopefuzz.findings import sample
from scopefuzz.findings.finding import Build
from scopefuzz.findings.sample import Passed, Sample
from scopefuzz.findings.store import Store

OLD = Build("mlir-22", "22.1.8", "old")


def passed(name, rank):
    return Passed(Step.of(name), f"text {rank}", (0,), {}, "", frozenset(), OLD, "1", rank)


def test_a_full_sample_takes_room_from_its_largest_pass_and_keeps_the_lowest_ranks(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_IN_ALL", 6)
    kept = Sample()
    kept.add(passed("cse", rank) for rank in (9, 1, 8, 2, 7, 3, 6))
    assert (kept.bar("cse"), kept.bar("sroa")) == (8, math.inf)
    kept.add(passed("sroa", rank) for rank in (50, 60))
    ranks = sorted(one.rank for one in kept.take_unsaved().values() if one)
    assert ranks == [1, 2, 3, 6, 50, 60]


def test_the_store_gives_back_what_another_toolchain_passed(tmp_path):
    old, new = passed("cse", 1), replace(passed("cse", 2), build=Build("", "", "new"))
    with closing(Store(tmp_path)) as store:
        kept = store.sample()
        kept.add([old, new, passed("sroa", 3)])
        kept.remove(passed("sroa", 3).key)
        store.save_sample(kept)
        assert (list(store.passed_elsewhere("new")), len(store.sample())) == ([[old]], 2)
