"""Keeps a folder's findings during a campaign: matches failures to them and sets their status."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from scopefuzz.findings import identity
from scopefuzz.findings.finding import Finding, FindingStatus, Result
from scopefuzz.findings.hit import Hit, Priority
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.lineage import can_have_fixed, is_same_tool
from scopefuzz.findings.marks import KnownBug, apply_known
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target


class Match(NamedTuple):
    """The result of comparing an untriaged failure with the stored findings."""

    finding: Finding | None
    """The stored finding that the failure certainly or possibly repeats, if there is one."""
    priority: Priority | None
    """How urgent it is to triage the failure, or None if triage could add nothing."""


class Gain(Enum):
    """What a newly reduced failure adds to the stored findings."""

    FINDING = auto()
    """A bug that the store did not have, or one that has come back after a fix."""
    SMALL_REPRODUCER = auto()
    """The first small reproducer for a bug that had only large ones."""
    NOTHING_NEW = auto()
    """Nothing, or only another variant of a stored bug."""


@dataclass(frozen=True, slots=True)
class Rechecked:
    """The result of running a stored finding's reproducer on the campaign's toolchain."""

    result: Result
    signature: Signature | None = None
    """The failure's new signature, if it differs from the stored one."""
    cause: Cause | None = None
    """The cause, if the finding had none or now fails in another way."""
    generic: str = ""
    """The reproducer in generic form, for findings from old stores that lack it."""


class _Suspects(NamedTuple):
    """The stored findings that could explain failures with one signature."""

    named: Finding | None
    """The finding that the signature alone identifies."""
    triggers: list[tuple[frozenset[str], Finding]]
    large: Finding | None
    """A finding with the same symptom whose reproducer is too large to show which ops matter."""


class Findings:
    """The findings of an output folder, indexed by pass so that matching a failure stays cheap."""

    def __init__(
        self,
        target: Target,
        stored: Iterable[Finding] = (),
        known: Sequence[KnownBug] = (),
        campaign: int = 1,
    ) -> None:
        self._target, self._known, self._campaign = target, known, campaign
        self._by_id: dict[str, Finding] = {}
        self._by_place: dict[str, dict[str, Finding]] = {}
        self._suspects: dict[str, dict[Signature, _Suspects]] = {}
        self._unsaved: set[str] = set()
        for finding in stored:
            self._put(finding)
        self._were_fixed = {f.id for f in self.all() if f.status is FindingStatus.FIXED}

    def all(self) -> list[Finding]:
        """Return every finding, the oldest first."""
        return list(self._by_id.values())

    def take_unsaved(self) -> list[Finding]:
        """Return the findings that have changed since the last call, the oldest first."""
        unsaved, self._unsaved = self._unsaved, set()
        return [finding for id, finding in self._by_id.items() if id in unsaved]

    def _put(self, finding: Finding) -> None:
        """Add a finding, or note a change to one."""
        apply_known(self._known, [finding])
        places = {_place(f.signature) for f in (finding, self._by_id.get(finding.id, finding))}
        for place in places:
            self._suspects.pop(place, None)
            if place != _place(finding.signature):
                del self._by_place[place][finding.id]
        self._by_id[finding.id] = finding
        self._by_place.setdefault(_place(finding.signature), {})[finding.id] = finding
        self._unsaved.add(finding.id)

    def _in(self, place: str) -> Iterable[Finding]:
        return self._by_place.get(place, {}).values()

    def _failing(self, place: str) -> list[Finding]:
        """Return the findings in one pass that are not fixed.

        A fixed one must not explain failures, or its regression would go unnoticed.
        """
        return [finding for finding in self._in(place) if finding.status is not FindingStatus.FIXED]

    def causes(self, pass_names: Iterable[str]) -> dict[str, Cause]:
        """Return the causes of the unfixed findings in these passes, by finding id."""
        places = dict.fromkeys(map(identity.place_of, pass_names))
        return {f.id: f.cause for place in places for f in self._failing(place) if f.cause}

    def count(self, id: str, hit: Hit) -> None:
        """Count a failing program as one more occurrence of the finding with that id."""
        finding = self._by_id[id]
        finding.first_seen_s = min(finding.first_seen_s, hit.seen) if finding.hits else hit.seen
        finding.hits += 1
        self._unsaved.add(id)

    def match(self, hit: Hit) -> Match:
        """Return the stored finding that a failing program may repeat, and its triage priority."""
        signature = hit.signature
        cache = self._suspects.setdefault(_place(signature), {})
        if signature not in cache:
            cache[signature] = self._suspects_for(signature)
        named, triggers, large = cache[signature]
        if named and signature.blame and named.signature != signature:
            return Match(named, Priority.VARIANT)
        if named:
            return Match(named, Priority.SUSPECTED if named.is_large else None)
        for trigger, finding in triggers:
            if trigger <= hit.shape:
                return Match(finding, Priority.SUSPECTED)
        return Match(large, Priority.UNEXPLAINED)

    def _suspects_for(self, signature: Signature) -> _Suspects:
        failing, symptom = self._failing(_place(signature)), identity.symptom_of(signature)
        alike = [f for f in failing if identity.symptom_of(f.signature) == symptom]
        named = [f for f in alike if identity.share_a_name(f.signature, signature)]
        return _Suspects(
            min(named, key=lambda f: (f.signature != signature, f.ops), default=None),
            [
                (f.cause.trigger, f)
                for f in failing
                if f.cause and identity.may_be(f.cause, signature, f.cause.trigger)
            ],
            next((finding for finding in alike if finding.is_large), None),
        )

    def rechecked(self, id: str, rechecked: Rechecked) -> Finding | None:
        """Update a finding from a run on the current toolchain. Return it if its status changed.

        A finding that the toolchain cannot run keeps its status.
        """
        old, result, target = self._by_id[id], rechecked.result, self._target
        finding = replace(
            old,
            checked_on=target.fingerprint,
            signature=rechecked.signature or old.signature,
            cause=rechecked.cause or old.cause,
            note="" if result in (Result.PASSES, Result.FAILS) else f"it {result.value}",
            is_readable=result is not Result.UNPARSED,
            generic=old.generic or rechecked.generic,
        )
        if result is Result.PASSES and can_have_fixed(finding, target):
            finding.status = FindingStatus.FIXED
        elif result is Result.PASSES and old.status is not FindingStatus.FIXED:
            finding.note = f"it passes, but this is no later build of {finding.target}"
        elif result is Result.FAILS and old.status is FindingStatus.FIXED:
            self._bring_back(finding, is_regression=is_same_tool(finding, target))
        self._put(finding)
        return finding if finding.status is not old.status else None

    def _bring_back(self, finding: Finding, *, is_regression: bool) -> None:
        """Reopen a fixed finding: as regressed, or as known if this tool never had the fix."""
        finding.status = FindingStatus.REGRESSED if is_regression else FindingStatus.KNOWN
        finding.regressed_in = self._campaign if is_regression else finding.regressed_in

    def settle(self, hit: Hit, found: Finding) -> tuple[Finding, Gain]:
        """Store `found`, the finding that triage made of `hit`, or merge it into a stored one.

        Return the stored finding, and what the store has gained.
        """
        assert found.cause is not None
        failing = self._failing(_place(found.signature))
        same = [failing[at] for at in identity.same_bug(found.cause, [f.cause for f in failing])]
        twin = self._twin(found, same)
        finding = self._merged(twin, found) if twin else self._added(found, same)
        if finding == twin:  # The usual case, in which cached matches stay good.
            finding = twin
        else:
            self._put(finding)
        self.count(finding.id, hit)
        was_fixed = twin is not None and twin.status is FindingStatus.FIXED
        if was_fixed and finding.status is FindingStatus.REGRESSED:
            return finding, Gain.FINDING
        if not same:
            return finding, Gain.FINDING if twin is None or was_fixed else Gain.NOTHING_NEW
        is_first_small = not found.is_large and all(other.is_large for other in same)
        return finding, Gain.SMALL_REPRODUCER if is_first_small else Gain.NOTHING_NEW

    def _twin(self, found: Finding, same: list[Finding]) -> Finding | None:
        """Return the stored finding that `found` merely repeats, or None if it is worth keeping.

        `same` are the unfixed findings that are the same bug as `found`.
        """
        cause, same_ids = found.cause, {finding.id for finding in same}
        assert cause is not None

        def is_twin(old: Finding) -> bool:
            if old.cause and old.cause.pattern and cause.pattern not in ("", old.cause.pattern):
                return False
            if old.id in same_ids and old.signature == found.signature:
                return True
            # Two causes can share an id, which says less than a cause does.
            if found.id in old.ids:
                return not old.cause or bool(identity.same_bug(cause, [old.cause]))
            is_lost = not (old.cause or old.is_readable or old.status is FindingStatus.FIXED)
            return is_lost and identity.is_described_by(old.signature, old.shape, cause)

        return next(filter(is_twin, [*same, *self._in(_place(found.signature))]), None)

    def _merged(self, old: Finding, found: Finding) -> Finding:
        """Return the finding `old`, with the reproducer of `found` if that is the better one."""
        is_back, finding = old.status is FindingStatus.FIXED, replace(old)
        if is_back or found.ops < old.ops or not (old.is_readable and old.cause):
            finding = replace(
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
        finding.aliases = tuple(dict.fromkeys((*old.ids, found.id)))[1:]
        if is_back:
            is_regression = old.id in self._were_fixed and is_same_tool(old, self._target)
            self._bring_back(finding, is_regression=is_regression)
        return finding

    def _added(self, found: Finding, same: list[Finding]) -> Finding:
        assert found.cause is not None
        finding = replace(found, hits=0)
        neighbours = self._in(_place(found.signature))
        if found.id in self._by_id or any(found.id in other.ids for other in neighbours):
            finding.id = identity.id_of(found.signature, found.shape, found.cause.key)
        if finding.status is FindingStatus.REGRESSED:
            finding.regressed_in = self._campaign
        elif any(other.status is not FindingStatus.NEW for other in same):
            finding.status = FindingStatus.KNOWN
        return finding


def _place(signature: Signature) -> str:
    return identity.place_of(signature.pass_name)
