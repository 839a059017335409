"""The figures of a campaign, under the keys of summary.json."""

from __future__ import annotations

from scopefuzz.campaign.journal import Progress, State
from scopefuzz.campaign.records import Tally
from scopefuzz.serial import Json
from scopefuzz.sources.source import Source
from scopefuzz.sources.suite import Suite

_TIMELINE_POINTS = 120


def _point(progress: Progress) -> Json:
    tally = progress.tally
    return {
        "s": round(progress.elapsed, 1),
        "checks": tally.checks,
        "cpu_seconds": round(progress.own_seconds + tally.cpu_seconds + tally.triage_seconds, 2),
        "known_bug_cpu_seconds": round(tally.known_seconds, 2),
    }


def extend_timeline(progress: Progress, resident_bytes: int) -> None:
    """Points get further apart as the campaign grows, so there are never many."""
    timeline, point = progress.timeline, _point(progress)
    megabytes = resident_bytes >> 20
    if timeline[1:] and timeline[-1]["s"] - timeline[-2]["s"] < point["s"] / _TIMELINE_POINTS:
        megabytes = max(megabytes, timeline.pop()["worker_megabytes"])
    timeline.append({**point, "worker_megabytes": megabytes})


def totals(progress: Progress) -> Json:
    tally, now = progress.tally, _point(progress)
    coverage: dict[str, Json] = {}
    for key, tried in sorted(tally.pairs.items()):
        feature, name = key.split(" ", 1)
        coverage.setdefault(name, {})[feature] = [tried, tally.changed_pairs[key]]
    return {
        "programs": tally.programs,
        "checks": tally.checks,
        "useful_checks": tally.useful,
        "inconclusive": tally.inconclusive,
        "cpu_seconds": now["cpu_seconds"],
        "triage_cpu_seconds": round(tally.triage_seconds, 2),
        "known_bug_cpu_seconds": now["known_bug_cpu_seconds"],
        "wall_seconds": now["s"],
        "interrupted": progress.state is not State.FINISHED,
        "inconclusive_by_reason": dict(tally.reasons.most_common()),
        "lost_tasks": dict(tally.lost_tasks.most_common()),
        "passes": {
            name: {
                "runs": n,
                "changed": tally.changes[name],
                "sampled": tally.sampled[name],
                "own_work": tally.own_work[name],
            }
            for name, n in tally.steps.most_common()
        },
        "search_seconds_by_profile": {
            name: round(n / 1000, 1) for name, n in tally.profile_milliseconds.most_common()
        },
        "native_runs": {name: tally.native[name] for name in ("wanted", "ran")},
        "device_programs_not_executed": tally.native["device"],
        "rejected": tally.rejected,
        "rejected_files": sorted(tally.rejected_files),
        "rejected_by_feature": dict(tally.rejected_features.most_common()),
        "refused_by_feature": dict(tally.refused_features.most_common()),
        "hits_unconfirmed": tally.unconfirmed,
        "hits_also_on_baseline": tally.also_on_baseline,
        "timeline": progress.timeline,
        "coverage": coverage,
    }


def of_suite(source: Source, tally: Tally) -> Json | None:
    if not isinstance(source, Suite):
        return None
    patterns: dict[str, dict[str, list[str]]] = {}
    for key, fired in sorted(tally.patterns.items()):
        name, pattern = key.split(" ", 1)
        lists = patterns.setdefault(name, {"fired": [], "never_fired": []})
        lists["fired" if fired else "never_fired"].append(pattern)
    in_doubt = +tally.tests_in_doubt
    return {
        "chunks": len(source.tests),
        "chunks_changed": len(tally.tests_changed),
        "chunks_with_verdict": len(tally.tests_changed) - len(in_doubt),
        "chunks_in_doubt": sorted(in_doubt),
        "functions_changed": tally.tests_changed.total(),
        "functions_with_verdict": tally.tests_changed.total() - in_doubt.total(),
        "skipped": sorted([*(f"{s.place}: {s.reason}" for s in source.skipped), *tally.skipped]),
        "mutants": tally.mutants,
        "seeds": tally.seeds,
        "patterns": patterns,
    }
