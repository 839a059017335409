"""Adding what came of a batch's checks to its tally."""

from __future__ import annotations

from collections import Counter, defaultdict

from scopecheck.evidence import Doubt, Status
from scopecheck.ir import print_module
from scopefuzz.campaign.records import BatchResult, Tally, pair_key
from scopefuzz.checking.checker import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import was_judged
from scopefuzz.serial import Json
from scopefuzz.targets.pipelines import pass_name


def count(report: Report, origin: Json, result: BatchResult, *, is_first: bool) -> None:
    tally, features = result.tally, origin.get("features", ())
    tally.checks += 1
    tally.failed += bool(report.failures)
    tally.useful += report.useful_steps
    tally.judged += was_judged(report)
    gaps = [doubt.gap for doubt in (*report.inconclusive, *report.notes)]
    tally.native["device"] += report.device_code_ran is False
    tally.broken.update(gap.summary for gap in gaps if gap.doubt is Doubt.BROKEN_TOOL)
    # A gap in the further native run leaves the pipeline's own verdict standing.
    if report.inconclusive and not (report.failures or report.compared):
        tally.without_verdict += 1
    if gaps and not report.failures:
        tally.inconclusive += 1
        tally.reasons[gaps[0].summary] += 1
    if "line" in origin and "mutations" not in origin and any(s[2] for s in report.steps):
        place = "{file}:{line}".format_map(origin)
        tally.tests_changed[place] += 1
        tally.tests_in_doubt[place] += not (
            report.failures or (report.compared and not report.inconclusive)
        )
    if report.rejection and is_first:
        tally.rejected += 1
        tally.rejected_features.update(features)
        result.rejection = (print_module(report.subject.module), report.rejection)
    for step, status, changed in report.steps:
        tally.steps[pass_name(step)] += 1
        tally.changes[pass_name(step)] += changed and status is Status.OUTPUT
        if status is Status.REFUSED:
            tally.refused_features.update(features)


def count_pairs(tally: Tally, reports: list[Report], origins: dict[Subject, Json]) -> None:
    features: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    for report in reports:
        for step, status, changed in report.steps:
            key = (pass_name(step), changed and status is Status.OUTPUT)
            features[key] += origins[report.subject].get("features", ())
    for (name, changed), drawn in features.items():
        counts = {pair_key(feature, name): n for feature, n in Counter(drawn).items()}
        tally.pairs.update(counts)
        tally.changed_pairs.update(counts if changed else ())
