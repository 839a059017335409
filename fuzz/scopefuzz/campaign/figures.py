"""Turns a campaign's counts into the entries of summary.json."""

from __future__ import annotations

from scopefuzz.campaign.journal import Progress, State
from scopefuzz.campaign.statistics import Tally
from scopefuzz.catalogue.steps import spell
from scopefuzz.serial import Json, to_json
from scopefuzz.sources.source import Source

_TIMELINE_POINTS = 120
"""The timeline's resolution: two points are at least 1/N of the elapsed time apart.

That keeps the timeline short however long the campaign is.
"""


def _point(progress: Progress) -> Json:
    tally = progress.tally
    return {
        "s": round(progress.elapsed, 1),
        "checks": tally.checks,
        "cpu_seconds": round(progress.own_seconds + tally.cpu_seconds + tally.triage_seconds, 2),
        "known_bug_cpu_seconds": round(tally.known_seconds, 2),
    }


def extend_timeline(progress: Progress, resident_bytes: int) -> None:
    """Add the current counts to the timeline, replacing the last point if it is too recent."""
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
        "compared_with_baseline": tally.compared,
        "differing_from_baseline": tally.differing,
        "hits_also_on_baseline": tally.also_on_baseline,
        "hits_unjudged_by_baseline": tally.unjudged_by_baseline.total(),
        "sample": {name: tally.sample[name] for name in ("passed", "failed", "unjudged")},
        "unjudged_chunks": dict(key.split("\n", 1) for key in sorted(tally.doubts)),
        "timeline": progress.timeline,
        "coverage": coverage,
        "internal_errors": [to_json(error) for error in progress.internal_errors.values()],
    }


def internal_error(progress: Progress) -> str:
    """Return the error message for a campaign that met internal errors, or "" if it met none."""
    errors = list(progress.internal_errors.values())
    if not errors:
        return ""
    count = sum(error.count for error in errors)
    return (
        f"{count} internal error{'s' if count > 1 else ''} of scopefuzz or a plugin kept checks"
        f" from running. The first is in {errors[0].file}: {errors[0].message}"
    )


def of_source(source: Source, tally: Tally) -> Json:
    """Return the entries of summary.json on planned pipelines, and on the lit suite if one ran."""
    own: Json = {"lost_features": [], "lost_passes": [], "suite_figures": None, **source.figures()}
    return {
        **own,
        "suite_figures": own["suite_figures"] and _of_suite(own["suite_figures"], tally),
        "planned_passes": sorted({step.name for steps in source.pipelines for step in steps}),
        "pipelines_not_run": [
            text for text in map(spell, source.pipelines) if not tally.pipelines[text]
        ],
    }


def _of_suite(suite: Json, tally: Tally) -> Json:
    patterns: dict[str, dict[str, list[str]]] = {}
    for key, fired in sorted(tally.patterns.items()):
        name, pattern = key.split(" ", 1)
        lists = patterns.setdefault(name, {"fired": [], "never_fired": []})
        lists["fired" if fired else "never_fired"].append(pattern)
    in_doubt = +tally.tests_in_doubt
    return {
        **suite,
        "chunks_changed": len(tally.tests_changed),
        "chunks_with_verdict": len(tally.tests_changed) - len(in_doubt),
        "chunks_in_doubt": sorted(in_doubt),
        "functions_changed": tally.tests_changed.total(),
        "functions_with_verdict": tally.tests_changed.total() - in_doubt.total(),
        "skipped": sorted([*suite["skipped"], *tally.skipped]),
        "mutants": tally.mutants,
        "patterns": patterns,
    }
