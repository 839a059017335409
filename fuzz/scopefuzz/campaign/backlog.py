"""The hits that wait to be confirmed and reduced, and which of them goes next."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Set

from scopecheck.evidence import Kind
from scopefuzz.campaign.records import LARGE_REPRODUCER, Hit, Triaged
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Signature
from scopefuzz.targets.pipelines import TRANSLATE

_WAITING_PER_SIGNATURE = 8
_PROMISING_SECONDS = 1.0
_TURNS_OF_WRONG_CODE = 2
"""It is the worst kind."""
_RETRIES = 2
_GIVE_UP_AFTER = 4
"""Hits of one signature that did not fail alone."""
# A vague wrong result can be any of many bugs. Hazards and hangs seldom are.
_RETRY_PENALTY = {Kind.WRONG_CODE: 0.25, Kind.HANG: 2.0, Kind.HAZARD: 3.0}


class Backlog:
    def __init__(self, left_alone: Set[Signature] = frozenset()) -> None:
        self.unconfirmed: Counter[Signature] = Counter()
        self.explained: set[Signature] = set()
        """Those that have led to a finding."""
        self._left_alone = left_alone
        self._crashed = {
            signature.pass_name for signature in left_alone if signature.kind is Kind.CRASH
        }
        self._overflow = 0
        self._retries: Counter[str] = Counter()
        self._waiting: dict[Signature, list[Hit]] = {}
        self._spot_checks: dict[Signature, Hit] = {}
        self._unfinished: list[Hit] = []
        self._in_vain: defaultdict[Signature, float] = defaultdict(float)
        """Seconds of triage since the signature last gave something new."""
        self._in_vain_by_pass: defaultdict[tuple[str, Kind], float] = defaultdict(float)
        self._spent_by_pass: defaultdict[tuple[str, Kind], float] = defaultdict(float)
        self._seen: Counter[Signature] = Counter()
        self._busy: dict[Signature, tuple[Hit, bool]] = {}

    def __len__(self) -> int:
        return self._overflow + sum(map(len, self._waiting.values()))

    def hits(self) -> list[Hit]:
        """All that would be lost with the process."""
        under_way = [hit for hit, _ in self._busy.values()]
        return [
            *under_way,
            *self._unfinished,
            *(h for hits in self._waiting.values() for h in hits),
        ]

    def add(self, hit: Hit) -> None:
        waiting = self._waiting.setdefault(hit.signature, [])
        waiting.append(hit)
        self._seen[hit.signature] += 1
        if len(waiting) > _WAITING_PER_SIGNATURE:
            waiting.remove(max(waiting[1:], key=lambda other: other.ops))
            self._overflow += 1

    def add_counted(self, hit: Hit, finding: Finding) -> None:
        """Another program may reduce further than the one behind a large reproducer did."""
        self.explained.add(hit.signature)
        is_queued = any(other.signature == hit.signature for other in self._unfinished)
        if (
            finding.ops > LARGE_REPRODUCER
            and self._retries[finding.id] < _RETRIES
            and not is_queued
        ):
            self._retries[finding.id] += 1
            self._unfinished.append(hit)
        elif not any(hit.signature.is_specific and hit.signature == s for s, _ in finding.patterns):
            self._spot_checks[hit.signature] = hit

    def next_unexplained(self) -> Hit | None:
        """The smallest hit of a signature that has no finding yet."""
        due = [s for s in self._due(self._waiting) if s not in self.explained]
        return self._take(min(due, key=self._turn, default=None))

    def next_promising(self, *, is_tight: bool) -> Hit | None:
        """The same, or more wrong code, whose few signatures stand for many bugs."""

        def is_promising(signature: Signature) -> bool:
            if signature not in self.explained:
                return not (is_tight and self.spent_in_vain(signature))
            return signature.kind is Kind.WRONG_CODE and self._may_vary(signature)

        due = filter(is_promising, self._due(self._waiting))
        return self._take(min(due, key=self._turn, default=None))

    def next_unfinished(self) -> Hit | None:
        hit = next((h for h in self._unfinished if self._due({h.signature: h})), None)
        if hit:
            self._unfinished.remove(hit)
            self._busy[hit.signature] = (hit, True)
        return hit

    def next_variant(self, *, only_promising: bool) -> Hit | None:
        """A hit that no finding explains, of the signature on which least was spent in vain."""
        due = [s for s in self._due(self._waiting) if not only_promising or self._may_vary(s)]
        return self._take(min(due, key=self._wasted_effort, default=None))

    def next_spot_check(self) -> Hit | None:
        signature = min(self._due(self._spot_checks), key=self._wasted_effort, default=None)
        if signature is None:
            return None
        self._busy[signature] = (self._spot_checks.pop(signature), True)
        return self._busy[signature][0]

    def spent_in_vain(self, signature: Signature) -> float:
        """On all failures of its kind in its pass."""
        return self._in_vain_by_pass[signature.pass_name, signature.kind]

    def was_counted(self, hit: Hit) -> bool:
        return self._busy[hit.signature][1]

    def settle(self, triaged: Triaged, *, fruitful: bool) -> list[Hit]:
        """Give back the signature's other hits, which the finding may now explain."""
        signature = triaged.hit.signature
        del self._busy[signature]
        self._spent_by_pass[signature.pass_name, signature.kind] += triaged.cpu_seconds
        self._in_vain[signature] = 0 if fruitful else self._in_vain[signature] + triaged.cpu_seconds
        self._in_vain_by_pass[signature.pass_name, signature.kind] += triaged.cpu_seconds * (
            not fruitful
        )
        if triaged.finding is None:
            self.unconfirmed[signature] += 1
            return []
        self.explained.add(signature)
        self._spot_checks.pop(signature, None)
        self._unfinished += [triaged.rest] if triaged.rest else []
        return self._waiting.pop(signature, [])

    def _due(self, hits: dict[Signature, list[Hit]] | dict[Signature, Hit]) -> list[Signature]:
        return [
            signature
            for signature in hits
            if hits[signature]
            and signature not in self._busy
            and not self._is_left_alone(signature)
            if signature in self.explained or self.unconfirmed[signature] < _GIVE_UP_AFTER
        ]

    def _is_left_alone(self, signature: Signature) -> bool:
        """On the same programs, a use after free shows in another place each time."""
        is_erratic = signature.kind in (Kind.CRASH, Kind.INVALID_IR)
        return signature in self._left_alone or (
            is_erratic and signature.pass_name in self._crashed
        )

    def _turn(self, signature: Signature) -> tuple[int, float, int, int]:
        """Passes and kinds take turns, so that one with many bugs keeps no other waiting."""
        spent = self._spent_by_pass[signature.pass_name, signature.kind]
        spent /= _TURNS_OF_WRONG_CODE if signature.kind is Kind.WRONG_CODE else 1
        return self.unconfirmed[signature], spent, _slowness(signature), -self._seen[signature]

    def _may_vary(self, signature: Signature) -> bool:
        return self._wasted_effort(signature)[0] < _PROMISING_SECONDS

    def _wasted_effort(self, signature: Signature) -> tuple[float, int]:
        seconds = self._in_vain[signature] + self.spent_in_vain(signature) / 4
        return seconds * _RETRY_PENALTY.get(signature.kind, 1.0), _slowness(signature)

    def _take(self, signature: Signature | None) -> Hit | None:
        if signature is None:
            return None
        waiting = self._waiting[signature]
        hit = min(waiting, key=lambda other: other.ops)
        waiting.remove(hit)
        self._busy[signature] = (hit, False)
        return hit


def _slowness(signature: Signature) -> int:
    """What is quick to reduce goes first. Dying or running natively takes a process."""
    if signature.kind is Kind.WRONG_CODE:
        return 3 if signature.pass_name == TRANSLATE else 0
    return {Kind.INVALID_IR: 1, Kind.CRASH: 2, Kind.HAZARD: 4, Kind.HANG: 5}[signature.kind]
