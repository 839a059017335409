"""The records of a campaign: which hits they explain, and what the status of each is tonight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from scopefuzz.campaign.queue import Priority
from scopefuzz.campaign.records import Hit, Rechecked
from scopefuzz.findings import identity
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.lineage import can_have_fixed, is_same_tool
from scopefuzz.findings.marks import KnownBug, apply_known
from scopefuzz.targets import Target
from scopefuzz.triage.builds import Result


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

    def count(self, hit: Hit) -> None:
        finding, name = self.finding, hit.signature.pass_name
        if hit.is_counted:
            return
        finding.first_seen_s = min(finding.first_seen_s, hit.seen) if finding.hits else hit.seen
        finding.hits += 1
        self.counted += 1
        self.features.update(hit.origin.get("features", ()))
        self.costs[name] = self.costs.get(name, 0) + hit.cost


class Gain(Enum):
    """What a reduced hit adds to the store."""

    FINDING = auto()
    """A cause that it lacked, or one that has come back."""
    SMALL_REPRODUCER = auto()
    NOTHING_NEW = auto()
    """At most a variant."""


class Buckets:
    def __init__(
        self,
        target: Target,
        stored: Iterable[Finding] = (),
        known: Sequence[KnownBug] = (),
        campaign: int = 1,
    ) -> None:
        self.all = [Bucket(finding, finding.status is FindingStatus.FIXED) for finding in stored]
        self._target, self._known, self._campaign = target, known, campaign
        apply_known(known, self.findings())

    def findings(self) -> list[Finding]:
        """Oldest first."""
        return [bucket.finding for bucket in self.all]

    def _failing(self) -> list[Bucket]:
        """One that is fixed explains nothing, so that its return is confirmed."""
        return [bucket for bucket in self.all if bucket.finding.status is not FindingStatus.FIXED]

    def with_id(self, id: str) -> Bucket:
        return next(bucket for bucket in self.all if bucket.finding.id == id)

    def causes(self) -> dict[str, Cause]:
        """By the finding's id."""
        findings = (bucket.finding for bucket in self._failing())
        return {f.id: f.cause for f in findings if f.cause}

    def judge(self, hit: Hit) -> tuple[Bucket | None, Priority | None]:
        """The finding that it is or may be a hit of, and what triage could add, if anything."""
        signature, failing = hit.signature, self._failing()
        named = [b for b in failing if identity.share_a_name(b.finding.signature, signature)]
        if named:
            best = min(named, key=lambda b: (b.finding.signature != signature, b.finding.ops))
            if signature.blame and best.finding.signature != signature:
                return best, Priority.VARIANT
            return best, Priority.SUSPECTED if best.finding.is_large else None
        for bucket in failing:
            cause = bucket.finding.cause
            if (
                cause
                and identity.may_be(cause, signature, hit.shape)
                and cause.trigger <= hit.shape
            ):
                return bucket, Priority.SUSPECTED
        large = (bucket for bucket in failing if bucket.finding.is_large)
        symptom = identity.symptom_of(signature)
        alike = next(
            (b for b in large if identity.symptom_of(b.finding.signature) == symptom), None
        )
        return alike, Priority.SUSPECTED if alike and hit.is_counted else Priority.UNEXPLAINED

    def rechecked(self, id: str, rechecked: Rechecked) -> Finding | None:
        """Give the finding if its status has changed. One that cannot be tried keeps its own."""
        finding, recheck = self.with_id(id).finding, rechecked.recheck
        before, result, target = finding.status, recheck.result, self._target
        finding.checked_on = target.fingerprint
        finding.signature = recheck.signature or finding.signature
        finding.cause = rechecked.cause or finding.cause
        finding.note = "" if result in (Result.PASSES, Result.FAILS) else f"it {result.value}"
        finding.is_readable = result is not Result.UNPARSED
        finding.generic = finding.generic or recheck.generic
        if result is Result.PASSES and can_have_fixed(finding, target):
            finding.status = FindingStatus.FIXED
        elif result is Result.PASSES and before is not FindingStatus.FIXED:
            finding.note = f"it passes, but this is no later build of {finding.target}"
        elif result is Result.FAILS and before is FindingStatus.FIXED:
            self._bring_back(finding, is_regression=is_same_tool(finding, target))
        return finding if finding.status is not before else None

    def _bring_back(self, finding: Finding, *, is_regression: bool) -> None:
        """A tool that never had the fix has not lost it."""
        finding.status = FindingStatus.REGRESSED if is_regression else FindingStatus.KNOWN
        finding.regressed_in = self._campaign if is_regression else finding.regressed_in

    def settle(self, hit: Hit, found: Finding) -> tuple[Finding, Gain]:
        """Keep what is new in a reduced hit."""
        assert found.cause is not None
        failing = self._failing()
        positions = identity.same_bug(found.cause, [bucket.finding.cause for bucket in failing])
        same = [failing[at] for at in positions]
        bucket = self._twin(found, same)
        gain = Gain.NOTHING_NEW if same or bucket in failing else Gain.FINDING
        if same and not found.is_large and all(other.finding.is_large for other in same):
            gain = Gain.SMALL_REPRODUCER
        if bucket:
            self._update(bucket, found)
        else:
            bucket = self._add(found, [other.finding for other in same])
        apply_known(self._known, [bucket.finding])
        bucket.count(replace(hit, is_counted=hit.is_counted and bool(bucket.finding.hits)))
        has_returned = bucket not in failing and bucket.finding.status is FindingStatus.REGRESSED
        return bucket.finding, Gain.FINDING if has_returned else gain

    def _twin(self, found: Finding, same: list[Bucket]) -> Bucket | None:
        """The record that it would only repeat. One that merely resembles a fixed one is new."""
        cause = found.cause
        assert cause is not None

        def is_twin(bucket: Bucket) -> bool:
            old = bucket.finding
            if old.cause and old.cause.pattern and cause.pattern not in ("", old.cause.pattern):
                return False
            if bucket in same and old.signature == found.signature:
                return True
            # Two causes can share an id, which says less than a cause does.
            if found.id in old.ids:
                return not old.cause or bool(identity.same_bug(cause, [old.cause]))
            is_lost = not (old.cause or old.is_readable or old.status is FindingStatus.FIXED)
            return is_lost and identity.is_described_by(old.signature, old.shape, cause)

        return next(filter(is_twin, [*same, *self.all]), None)

    def _update(self, bucket: Bucket, found: Finding) -> None:
        old = bucket.finding
        is_back = old.status is FindingStatus.FIXED
        if is_back or found.ops < old.ops or not (old.is_readable and old.cause):
            bucket.finding = replace(
                found,
                id=old.id,
                status=old.status,
                hits=old.hits,
                first_seen_s=old.first_seen_s,
                regressed_in=old.regressed_in,
                known_as=old.known_as or found.known_as,
                upstream=old.upstream or found.upstream,
                link=old.link or found.link,
            )
        bucket.finding.aliases = tuple(dict.fromkeys((*old.ids, found.id)))[1:]
        if is_back:
            is_regression = bucket.was_fixed and is_same_tool(old, self._target)
            self._bring_back(bucket.finding, is_regression=is_regression)

    def _add(self, found: Finding, same: list[Finding]) -> Bucket:
        finding = replace(found, hits=0)
        if any(found.id in other.ids for other in self.findings()):
            finding.id = identity.id_of(found.signature, found.shape, str(found.cause))
        if finding.status is FindingStatus.REGRESSED:
            finding.regressed_in = self._campaign
        elif any(other.status is not FindingStatus.NEW for other in same):
            finding.status = FindingStatus.KNOWN
        self.all.append(Bucket(finding))
        return self.all[-1]
