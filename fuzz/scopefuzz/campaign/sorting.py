"""Where hits come in: each is counted toward a finding, or waits its turn for triage."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

from scopecheck.evidence import Kind
from scopefuzz.campaign.buckets import Bucket, Buckets, Gain
from scopefuzz.campaign.queue import Line, Priority, Queue
from scopefuzz.campaign.records import Hit, Tally, Triaged
from scopefuzz.findings import identity
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Signature


class HitSorter:
    def __init__(
        self, buckets: Buckets, tally: Tally, left_alone: Set[Signature] = frozenset()
    ) -> None:
        """`left_alone` are the signatures that a campaign which this one repeats has met."""
        self.queue, self._buckets, self._tally = Queue(), buckets, tally
        self._left_alone = left_alone
        self._crashed = {s.pass_name for s in left_alone if s.kind is Kind.CRASH}

    def receive(self, hit: Hit, *, is_back: bool = False) -> None:
        bucket, priority = self._buckets.judge(hit)
        if priority is None or self._is_left_alone(hit.signature):
            self._count(hit, bucket)
            return
        if bucket and identity.share_a_name(bucket.finding.signature, hit.signature):
            bucket.count(hit)
            hit = replace(hit, is_counted=True)
        if dropped := self.queue.add(hit, priority, is_back=is_back):
            self._presume(dropped)

    def _is_left_alone(self, signature: Signature) -> bool:
        """On the same programs, a use after free shows in another place each time."""
        is_erratic = signature.kind in (Kind.CRASH, Kind.INVALID_IR)
        return signature in self._left_alone or (
            is_erratic and signature.pass_name in self._crashed
        )

    def _presume(self, hit: Hit) -> None:
        """It gets no turn, so it counts toward the first finding whose trigger it has."""
        self._count(hit, self._buckets.judge(hit)[0])

    def _count(self, hit: Hit, bucket: Bucket | None) -> None:
        if bucket:
            bucket.count(hit)
        elif not hit.is_counted:
            self._tally.untriaged += 1

    def close(self) -> None:
        for hit in self.queue.take_all():
            self._presume(hit)

    def settle(self, line: Line, triaged: Triaged) -> Finding | None:
        """Give the finding, if it is new to the store or has come back."""
        finding, gain, tally = None, Gain.NOTHING_NEW, self._tally
        for hit, id in triaged.explained:
            self._buckets.with_id(id).count(hit)
        if triaged.hit and triaged.finding:
            finding, gain = self._buckets.settle(triaged.hit, triaged.finding)
        tally.unconfirmed += bool(triaged.hit and not triaged.finding)
        line.has_finding |= bool(triaged.finding or triaged.explained)
        self.queue.finish(line, is_fruitful=gain is not Gain.NOTHING_NEW)
        tally.triage_seconds += triaged.cpu_seconds
        if gain is Gain.NOTHING_NEW:
            tally.known_seconds += triaged.cpu_seconds
        if line.priority is Priority.VARIANT:
            tally.variant_seconds += triaged.cpu_seconds
        elif gain is Gain.NOTHING_NEW:
            tally.fruitless_seconds += triaged.cpu_seconds
        for hit in (*triaged.left, *(self.queue.take_all() if finding else ())):
            self.receive(hit, is_back=True)
        return finding if gain is Gain.FINDING else None
