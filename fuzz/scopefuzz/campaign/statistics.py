"""Tally, the counters of a campaign, and how checks are counted in it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields

from scopecheck.evidence import Doubt, Status
from scopefuzz.checking.report import Report
from scopefuzz.checking.verdict import was_judged
from scopefuzz.findings.finding import Result
from scopefuzz.findings.hit import is_written_by_user
from scopefuzz.serial import Json


@dataclass(slots=True)
class Tally:
    """The counts of one batch or of a whole campaign. The store keeps them under these names."""

    programs: int = 0
    checks: int = 0
    """The pairs of a program and a pipeline that were run."""
    judged: int = 0
    """The number of checks in which some pass gave an output for the oracles to judge."""
    failed: int = 0
    """The checks in which an oracle found a violation."""
    useful: int = 0
    """The number of pass runs that gave a new program, on which every oracle gave a verdict."""
    inconclusive: int = 0
    """The checks with no violation in which some oracle gave no verdict."""
    without_verdict: int = 0
    """The number of inconclusive checks in which no output was run and compared with its input."""
    rejected: int = 0
    """The programs that the target did not take."""
    mutants: int = 0
    cpu_seconds: float = 0.0
    """The workers' CPU time on batches."""
    triage_seconds: float = 0.0
    """The workers' CPU time on triage."""
    known_seconds: float = 0.0
    """The CPU time spent on known bugs: on checks that hit one again, and on triaging those."""
    tasks: int = 0
    compared: int = 0
    """The pairs of a program and a pipeline that both the target and the baseline ran."""
    differing: int = 0
    """Those of them on which the two gave different outputs. Only these are checked."""
    also_on_baseline: int = 0
    """The violations that were dropped because the baseline compiler fails too."""
    unconfirmed: int = 0
    """The failures from a batch that did not happen again when their program ran alone."""
    untriaged: int = 0
    """The failures that triage never examined, whatever they resemble."""
    on_baseline: Counter[str] = field(default_factory=Counter)
    """The violations that were tried on the baseline compiler, by the value of its `Result`."""
    sample: Counter[str] = field(default_factory=Counter)
    """The programs of the sample that were run again, as "passed", "failed" or "unjudged"."""
    pipelines: Counter[str] = field(default_factory=Counter)
    """The number of checks of each pipeline. A check also counts for its first pass alone."""
    reasons: Counter[str] = field(default_factory=Counter)
    """The inconclusive checks, by their first reason."""
    lost_tasks: Counter[str] = field(default_factory=Counter)
    """The tasks that gave no result, by the error that ended them."""
    broken: Counter[str] = field(default_factory=Counter)
    """How often the tool gave neither output nor an error, keyed by what it did instead."""
    rejected_files: Counter[str] = field(default_factory=Counter)
    """The user's programs that the target rejected, by the error message with the file's name."""
    rejected_features: Counter[str] = field(default_factory=Counter)
    refused_features: Counter[str] = field(default_factory=Counter)
    steps: Counter[str] = field(default_factory=Counter)
    """The programs that each pass was given."""
    changes: Counter[str] = field(default_factory=Counter)
    """The programs that each pass changed."""
    sampled: Counter[str] = field(default_factory=Counter)
    """For each pass, how many of its outputs were examined for changes beyond constant folding."""
    own_work: Counter[str] = field(default_factory=Counter)
    """For each pass, how many of the examined outputs had changes beyond constant folding."""
    profile_milliseconds: Counter[str] = field(default_factory=Counter)
    """The CPU time of batches, by the profile of their programs."""
    pairs: Counter[str] = field(default_factory=Counter)
    """For each key "FEATURE PASS", how many programs with that generator feature the pass got."""
    changed_pairs: Counter[str] = field(default_factory=Counter)
    """For each key "FEATURE PASS", how many programs with that feature the pass changed."""
    patterns: Counter[str] = field(default_factory=Counter)
    """For each key "PASS PATTERN", how often that rewrite pattern fired on the lit tests."""
    skipped: Counter[str] = field(default_factory=Counter)
    """The tests of a suite that the target cannot read, each with the reason."""
    tests_changed: Counter[str] = field(default_factory=Counter)
    """For each lit test, by file and line, the checks in which a pass changed the unmutated test.
    """
    tests_in_doubt: Counter[str] = field(default_factory=Counter)
    """For each lit test, the checks in which a pass changed it and some oracle gave no verdict."""
    tests_checked: Counter[str] = field(default_factory=Counter)
    """For each of the user's programs, by file and line, its checks."""
    doubts: Counter[str] = field(default_factory=Counter)
    """The inconclusive checks of the user's programs. A key is the place, a newline and the reason.
    """
    native: Counter[str] = field(default_factory=Counter)
    """Counts of programs: "wanted" to run natively, "ran", and "device" code that was not run."""

    def add(self, other: Tally) -> None:
        for name in (item.name for item in fields(other)):
            if isinstance(theirs := getattr(other, name), Counter):
                getattr(self, name).update(theirs)
            else:
                setattr(self, name, getattr(self, name) + theirs)

    def count_check(self, report: Report, origin: Json) -> None:
        self.checks += 1
        self.failed += bool(report.failures)
        self.useful += report.useful_steps
        self.judged += was_judged(report)
        gaps = [doubt.gap for doubt in (*report.inconclusive, *report.notes)]
        self.native["device"] += report.device_code_ran is False
        self.broken.update(gap.summary for gap in gaps if gap.doubt is Doubt.BROKEN_TOOL)
        # A gap in the further native run leaves the pipeline's own verdict standing.
        if report.inconclusive and not (report.failures or report.compared):
            self.without_verdict += 1
        if gaps and not report.failures:
            self.inconclusive += 1
            self.reasons[gaps[0].summary] += 1
        if is_written_by_user(origin):
            self._count_test(report, "{file}:{line}".format_map(origin))
        for step, status, changed in report.steps:
            self.steps[step.name] += 1
            self.changes[step.name] += changed and status is Status.OUTPUT
            if status is Status.REFUSED:
                self.refused_features.update(origin.get("features", ()))

    def _count_test(self, report: Report, place: str) -> None:
        self.tests_checked[place] += 1
        if any(result.changed for result in report.steps):
            has_verdict = report.failures or (report.compared and not report.inconclusive)
            self.tests_changed[place] += 1
            self.tests_in_doubt[place] += not has_verdict
            if not has_verdict:
                reason = next((doubt.reason for doubt in report.inconclusive), "nothing was run")
                self.doubts[f"{place}\n{reason}"] += 1

    def count_agreement(self, origin: Json) -> None:
        """Count a program for which the baseline's output is the target's."""
        self.compared += 1
        if is_written_by_user(origin):
            self.tests_checked["{file}:{line}".format_map(origin)] += 1

    def count_on_baseline(self, result: Result) -> None:
        self.on_baseline[result.value] += 1
        self.also_on_baseline += result.is_verdict and result is not Result.PASSES

    @property
    def unjudged_by_baseline(self) -> Counter[str]:
        return Counter(
            {said: n for said, n in self.on_baseline.items() if not Result(said).is_verdict}
        )

    def count_pairs(self, checks: Iterable[tuple[Report, Sequence[str]]]) -> None:
        """Count, for each generator feature and pass, the programs tried and those changed."""
        features: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
        for report, own in checks:
            for step, status, changed in report.steps:
                features[step.name, changed and status is Status.OUTPUT] += own
        for (name, changed), drawn in features.items():
            counts = {f"{feature} {name}": n for feature, n in Counter(drawn).items()}
            self.pairs.update(counts)
            if changed:
                self.changed_pairs.update(counts)
