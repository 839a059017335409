"""Keeping known bugs from eating the night: what leads to them is drawn less, but never to zero."""

from __future__ import annotations

from collections.abc import Sequence

from scopefuzz.campaign.buckets import Bucket
from scopefuzz.campaign.work import Tally
from scopefuzz.generate.features import LLVM, STANDARD
from scopefuzz.targets.pipelines import Pipeline, pass_name

_FULL_BUCKET = 4
_TOLERATED_SHARE = 0.004
"""Of the campaign's CPU time, for one known bug."""
_IN_NEARLY_ALL_HITS = 0.9
_RAREST_FEATURES = 2
_LEAST_WEIGHT = 0.1


def triggers(
    buckets: Sequence[Bucket], tally: Tally, pipelines: Sequence[Pipeline]
) -> tuple[frozenset[str], ...]:
    """For each costly bug in these passes, the rarest of the features that its hits share."""
    passes = {pass_name(step) for pipeline in pipelines for step in pipeline} | {"translate"}
    found = []
    for bucket in buckets:
        hits, cost = bucket.finding.hits, sum(bucket.costs.values())
        if (
            hits >= _FULL_BUCKET
            and cost > _TOLERATED_SHARE * tally.cpu_seconds
            and passes & bucket.costs.keys()
        ):
            shared = [
                name for name, n in bucket.features.items() if n >= _IN_NEARLY_ALL_HITS * hits
            ]
            shared = sorted(
                set(shared) - {LLVM, STANDARD}, key=lambda name: (tally.features[name], name)
            )
            found += [frozenset(shared[:_RAREST_FEATURES])] if shared else []
    return tuple(found)


def damping(buckets: Sequence[Bucket], tally: Tally, name: str) -> float:
    """A factor for the weight of a pass, which falls as its time goes to known bugs."""
    wasted = sum(bucket.costs[name] for bucket in buckets)
    share = wasted / (tally.step_seconds[name] + 1)
    return max(_LEAST_WEIGHT, 1 - 2 * share)
