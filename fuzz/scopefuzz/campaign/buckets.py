"""Sorting hits into findings, and what each finding's status is tonight.

Reducing every hit would take the whole night. A hit counts toward a finding if it has that
finding's signature and, where the symptom is vague, every connection of its reduced program. Such a
guess can hide a second bug, so counted hits are still reduced now and then.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from scopecheck.evidence import Kind
from scopefuzz.campaign.records import LARGE_REPRODUCER, Hit, Triaged
from scopefuzz.campaign.settings import KnownBug
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.identity import is_same_bug
from scopefuzz.findings.lineage import can_have_fixed, is_same_tool
from scopefuzz.targets import Target
from scopefuzz.triage.bisection import Recheck, Result

_PATTERNS_KEPT = 40


@dataclass(eq=False)
class Bucket:
    finding: Finding
    was_fixed: bool = False
    """Before tonight."""
    counted: int = 0
    """The hits that `features` and `costs` are of."""
    features: Counter[str] = field(default_factory=Counter)
    costs: dict[str, float] = field(default_factory=dict)
    """Seconds lost, by pass."""

    def explains(self, hit: Hit) -> bool:
        """A finding that is fixed explains nothing, so that its return is confirmed."""
        finding = self.finding
        if finding.status is FindingStatus.FIXED:
            return False
        return (hit.signature.is_specific and hit.signature == finding.signature) or any(
            signature == hit.signature and (signature.is_specific or connections <= hit.connections)
            for signature, connections in finding.patterns
        )

    def may_explain(self, hit: Hit) -> bool:
        """A use after free crashes in another place each time, so its signature says little."""
        finding, ours = self.finding, self.finding.signature
        is_erratic = finding.oracle == "erase-before-use" or finding.rate < 1
        is_erratic |= len({signature for signature, _ in finding.patterns}) > 1
        return (
            is_erratic
            and finding.status is not FindingStatus.FIXED
            and (hit.signature.pass_name, hit.signature.kind) == (ours.pass_name, Kind.CRASH)
            and ours.kind is Kind.CRASH
            and any(links and links <= hit.connections for _, links in finding.patterns)
        )

    def count(self, hit: Hit) -> None:
        finding, name = self.finding, hit.signature.pass_name
        finding.first_seen_s = min(finding.first_seen_s, hit.seen) if finding.hits else hit.seen
        finding.hits += 1
        self.counted += 1
        self.features.update(hit.origin.get("features", ()))
        self.costs[name] = self.costs.get(name, 0) + hit.cost


class Buckets:
    def __init__(
        self, target: Target, stored: Iterable[Finding] = (), known: Sequence[KnownBug] = ()
    ) -> None:
        self.all = [Bucket(finding, finding.status is FindingStatus.FIXED) for finding in stored]
        self._target, self._known = target, known
        for bucket in self.all:
            self._apply_known(bucket.finding)

    def findings(self) -> list[Finding]:
        """News first, then the worst."""
        return sorted((bucket.finding for bucket in self.all), key=Finding.rank)

    def count(self, hit: Hit) -> Finding | None:
        """Give the finding that explains it, if there is one."""
        bucket = next((bucket for bucket in self.all if bucket.explains(hit)), None)
        bucket = bucket or next((bucket for bucket in self.all if bucket.may_explain(hit)), None)
        if bucket:
            bucket.count(hit)
        return bucket.finding if bucket else None

    def rechecked(self, id: str, recheck: Recheck) -> Finding | None:
        """Give the finding if its status has changed. One that cannot be tried keeps its own."""
        finding = next(bucket.finding for bucket in self.all if bucket.finding.id == id)
        before, result, target = finding.status, recheck.result, self._target
        finding.checked_on, finding.signature = (
            target.fingerprint,
            recheck.signature or finding.signature,
        )
        finding.note = "" if result in (Result.PASSES, Result.FAILS) else f"it {result.value}"
        finding.is_readable = result is not Result.UNPARSED
        finding.generic = finding.generic or recheck.generic
        if result is Result.PASSES and can_have_fixed(finding, target):
            finding.status = FindingStatus.FIXED
        elif result is Result.PASSES and before is not FindingStatus.FIXED:
            finding.note = f"it passes, but this is no later build of {finding.target}"
        elif result is Result.FAILS and before is FindingStatus.FIXED:
            finding.status = self._status_on_return(finding)
        return finding if finding.status is not before else None

    def _status_on_return(self, fixed: Finding) -> FindingStatus:
        """A tool that never had the fix has not lost it."""
        return FindingStatus.REGRESSED if is_same_tool(fixed, self._target) else FindingStatus.KNOWN

    def improves(self, found: Finding) -> bool:
        """Whether it makes a large reproducer much smaller."""
        bucket = self._bucket_of(found)
        return bucket is not None and bucket.finding.ops > max(LARGE_REPRODUCER, 1.5 * found.ops)

    def settle(self, triaged: Triaged, *, was_counted: bool) -> tuple[Finding, bool]:
        """The finding that a confirmed hit belongs to, and whether the store lacked it."""
        hit, found = triaged.hit, triaged.finding
        assert found is not None
        bucket = self._bucket_of(found)
        is_fresh = bucket is None or bucket.finding.status is FindingStatus.FIXED
        if bucket is None:
            bucket = Bucket(replace(found, hits=0))
            self.all.append(bucket)
        elif is_fresh or found.ops < bucket.finding.ops or not bucket.finding.is_readable:
            old = bucket.finding
            back = self._status_on_return(old) if bucket.was_fixed else FindingStatus.KNOWN
            bucket.finding = replace(
                found,
                id=old.id,
                status=back if is_fresh else old.status,
                hits=old.hits,
                first_seen_s=old.first_seen_s,
                patterns=old.patterns,
                known_as=old.known_as or found.known_as,
                link=old.link or found.link,
            )
        finding = bucket.finding
        self._apply_known(finding)
        if not (was_counted and finding.hits):
            bucket.count(hit)
        patterns = dict.fromkeys([(hit.signature, triaged.connections), *finding.patterns])
        finding.patterns = list(patterns)[:_PATTERNS_KEPT]
        return finding, is_fresh

    def _bucket_of(self, found: Finding) -> Bucket | None:
        """Where a reproducer passes, a failure that only resembles it is another bug."""
        same = [bucket for bucket in self.all if bucket.finding.id == found.id]
        alike = [
            bucket
            for bucket in self.all
            if bucket.finding.status is not FindingStatus.FIXED
            if is_same_bug(bucket.finding, found) or _cannot_be_told_apart(bucket.finding, found)
        ]
        return next(iter(same + alike), None)

    def _apply_known(self, finding: Finding) -> None:
        if bug := next((bug for bug in self._known if bug.covers(finding)), None):
            finding.known_as, finding.link = finding.known_as or "the settings", bug.link
            finding.status = (
                FindingStatus.KNOWN if finding.status is FindingStatus.NEW else finding.status
            )


def _cannot_be_told_apart(first: Finding, second: Finding) -> bool:
    """A race often resists reduction, and what is left of each program says nothing of it."""
    both_large = min(first.ops, second.ops) > LARGE_REPRODUCER
    return (
        both_large and first.is_native and second.is_native and first.signature == second.signature
    )
