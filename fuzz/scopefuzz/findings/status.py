"""Keeps a folder's findings during a campaign: matches failures to them and sets their status.

A new finding is linked to at most one stored finding, and a link is never changed. So a newcomer
can neither split a bug nor join two, and no mark comes to cover other findings than it did.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from scopecheck.evidence import Kind
from scopefuzz.findings import identity
from scopefuzz.findings.finding import Build, FailingInput, Finding, FindingStatus, Result
from scopefuzz.findings.hit import Hit, Priority
from scopefuzz.findings.identity import Cause, Key
from scopefuzz.findings.lineage import can_have_fixed, is_same_tool
from scopefuzz.findings.marks import KnownBug, apply_known
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target

_INPUTS_KEPT = 20
"""The most failing programs of the user's that one finding keeps. The newest are kept."""


class Match(NamedTuple):
    """The result of comparing an untriaged failure with the stored findings."""

    finding: Finding | None
    """The stored finding that the failure certainly or possibly repeats, if there is one."""
    priority: Priority | None
    """How urgent it is to triage the failure, or None if it is certain to repeat `finding`."""


class Gain(Enum):
    """What a newly reduced failure adds to the stored findings."""

    FINDING = auto()
    """A bug that the store did not have, or one that has come back after a fix."""
    SMALL_REPRODUCER = auto()
    """The first small reproducer for a bug that had only a large one."""
    NOTHING_NEW = auto()
    """Nothing, or only another variant of a stored bug."""


@dataclass(frozen=True, slots=True)
class Rechecked:
    """The result of running a stored finding's reproducer on the campaign's toolchain."""

    result: Result
    signature: Signature | None = None
    """The failure's signature on this toolchain, if it fails."""
    cause: Cause | None = None
    generic: str = ""
    """The reproducer in generic form, for findings from old stores that lack it."""


@dataclass(frozen=True, slots=True)
class Known:
    """What triage is told of the unfixed findings in some passes, each by finding id."""

    causes: Mapping[str, Cause] = field(default_factory=dict)
    passed_on: Mapping[str, Build | None] = field(default_factory=dict)
    unreduced: Mapping[str, Hit] = field(default_factory=dict)
    """The reproducers that are too large to show a trigger."""
    filed: Mapping[str, str] = field(default_factory=dict)
    """For each corpus file that a finding is known as, that finding's id."""
    made_here: frozenset[str] = frozenset()
    """The ids of the findings that were made on the campaign's own toolchain."""

    def that_may_explain(self, hit: Hit) -> Mapping[str, Cause]:
        """Return the causes that a hit may have: if a build passed it, only bugs that it lacked."""
        causes = self.causes.items()
        return {id: c for id, c in causes if hit.passed_on in (None, self.passed_on.get(id))}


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
        self._by_key: dict[Key, set[str]] = {}
        self._alike: dict[str, dict[Signature, list[Finding]]] = {}
        """For each pass and signature, the findings that a failure with it may repeat."""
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
            self._alike.pop(place, None)
            if place != _place(finding.signature):
                del self._by_place[place][finding.id]
        self._by_id[finding.id] = finding
        self._by_place.setdefault(_place(finding.signature), {})[finding.id] = finding
        for key in finding.keys:
            self._by_key.setdefault(key, set()).add(finding.id)
        self._unsaved.add(finding.id)

    def _in(self, place: str) -> Iterable[Finding]:
        return self._by_place.get(place, {}).values()

    def _failing(self, place: str) -> list[Finding]:
        """Return the findings in one pass that are not fixed.

        A fixed one must not explain failures, or its regression would go unnoticed.
        """
        return [finding for finding in self._in(place) if finding.status is not FindingStatus.FIXED]

    def known_in(self, pass_names: Iterable[str], signature: Signature) -> Known:
        """Return the unfixed findings of these passes, and any others that look like a failure."""
        places, look = {*map(identity.place_of, pass_names)}, identity.look_of(signature)
        may_be_shared = not look.place or look.kind is Kind.HANG
        failing = [
            finding
            for place in (self._by_place if may_be_shared else sorted(places))
            for finding in self._failing(place)
            if place in places or identity.look_of(finding.signature)[1:] == look[1:]
        ]
        return Known(
            {f.id: f.cause for f in failing if f.cause},
            {f.id: f.passed_on for f in failing},
            {f.id: Hit.of_finding(f) for f in failing if f.is_large and f.generic},
            {f.known_as: f.id for f in failing if not f.is_large},
            frozenset(f.id for f in failing if f.made_on == self._target.fingerprint),
        )

    def count(self, id: str, hit: Hit) -> None:
        """Count a failing program that was shown to have the finding with that id as its cause."""
        finding = self._by_id[id]
        finding.first_seen_s = min(finding.first_seen_s, hit.seen) if finding.hits else hit.seen
        finding.hits += 1
        if hit.is_users or (hit.passed_on and not finding.inputs):
            others = (kept for kept in finding.inputs if kept.origin != hit.origin)
            finding.inputs = (*others, FailingInput(hit.origin, hit.text))[-_INPUTS_KEPT:]
        self._unsaved.add(id)

    def match(self, hit: Hit) -> Match:
        """Return the stored finding that a failing program may repeat, and its triage priority."""
        if hit.passed_on or hit.is_users:
            return Match(None, Priority.REGRESSION if hit.passed_on else Priority.USERS)
        signature = hit.signature
        alike = [
            f for f in self._alike_to(signature) if f.cause and f.cause.is_local == hit.is_local
        ]
        if signature.blame and alike:
            found = min(alike, key=lambda f: (f.signature != signature, f.ops))
            if found.signature != signature:
                return Match(found, Priority.VARIANT)
            return Match(found, Priority.SUSPECTED if found.is_large else None)
        for finding in alike:
            if finding.cause and identity.may_be(finding.cause, signature, hit.shape):
                return Match(finding, Priority.SUSPECTED)
        return Match(None, Priority.UNEXPLAINED)

    def _alike_to(self, signature: Signature) -> list[Finding]:
        cache = self._alike.setdefault(_place(signature), {})
        if signature not in cache:
            cache[signature] = [
                f
                for f in self._failing(_place(signature))
                if f.cause
                if (signature.blame and signature.blame == f.signature.blame)
                or identity.may_be(f.cause, signature, f.cause.trigger)
            ]
        return cache[signature]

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
            is_readable=result not in (Result.UNPARSED, Result.LACKING),
            generic=old.generic or rechecked.generic,
            passed_on=Build.of(target) if result is Result.PASSES else old.passed_on,
        )
        if result is Result.PASSES and can_have_fixed(finding, target):
            finding.status = FindingStatus.FIXED
        elif result is Result.PASSES and old.status is not FindingStatus.FIXED:
            finding.note = f"it passes, but this is no later build of {finding.target}"
        elif result is Result.FAILS and old.status is FindingStatus.FIXED:
            self._bring_back(finding, is_regression=is_same_tool(finding, target))
        if not old.cause and not old.same_as and (same := self._same_as(finding)):
            finding.same_as = same.id  # An early release stored it without a cause.
        self._put(finding)
        return finding if finding.status is not old.status else None

    def _bring_back(self, finding: Finding, *, is_regression: bool) -> None:
        """Reopen a fixed finding: as regressed, or as known if this tool never had the fix."""
        finding.status = FindingStatus.REGRESSED if is_regression else FindingStatus.KNOWN
        if is_regression:
            finding.regressed_in, finding.failed_on = self._campaign, Build.of(self._target)

    def settle(self, hit: Hit, found: Finding) -> tuple[Finding, Gain]:
        """Store `found`, the finding that triage made of `hit`, or merge it into a stored one.

        Return the stored finding, and what the store has gained.
        """
        same = self._same_as(found)
        twin = self._twin(found, same)
        finding = self._merged(twin, found) if twin else self._added(found, same)
        self._put(finding)
        self.count(finding.id, hit)
        was_fixed = twin is not None and twin.status is FindingStatus.FIXED
        if was_fixed and finding.status is FindingStatus.REGRESSED:
            return finding, Gain.FINDING
        if not same:
            return finding, Gain.FINDING if twin is None or was_fixed else Gain.NOTHING_NEW
        is_first_small = same.is_large and not found.is_large
        return finding, Gain.SMALL_REPRODUCER if is_first_small else Gain.NOTHING_NEW

    def _same_as(self, found: Finding) -> Finding | None:
        """Return the unfixed finding that is the same bug as `found`, by a key or as triage showed.

        A bug that a build had cannot be the cause of a failure which that build lacked.
        """
        ids = sorted({id for key in found.keys for id in self._by_key.get(key, ())})
        same = [other for id in ids if (other := self._by_id[id]).keys & found.keys]
        same += [self._by_id[found.same_as]] if found.same_as else []
        failing = (other for other in same if other.status is not FindingStatus.FIXED)
        possible = (other for other in failing if found.passed_on in (None, other.passed_on))
        return min(possible, key=lambda other: other.signature != found.signature, default=None)

    def _twin(self, found: Finding, same: Finding | None) -> Finding | None:
        """Return the stored finding that `found` merely repeats, or None if it is worth keeping."""
        cause = found.cause
        assert cause is not None
        if same and same.cause and same.signature == found.signature:
            ours, theirs = cause.trigger, same.cause.trigger
            is_nested = ours <= theirs or theirs <= ours or same.is_large or found.is_large
            is_repeat = is_nested and same.id == found.same_as
            is_repeat |= identity.share_a_key(same.cause, cause)
            return same if is_repeat else None

        def is_twin(old: Finding) -> bool:
            if old.status is FindingStatus.FIXED and old.cause:
                return found.id in old.ids and identity.share_a_key(old.cause, cause)
            if old.cause or found.passed_on:
                return False
            is_lost = not (old.is_readable or old.status is FindingStatus.FIXED)
            is_described = identity.is_described_by(old.signature, old.shape, cause)
            return found.id in old.ids or (is_lost and is_described)

        return next(filter(is_twin, self._in(_place(found.signature))), None)

    def _merged(self, old: Finding, found: Finding) -> Finding:
        """Return the finding `old`, with the reproducer of `found` if that is the better one."""
        is_back, finding = old.status is FindingStatus.FIXED, replace(old)
        is_simpler = _size(found) < _size(old)
        if is_back or is_simpler or not (old.is_readable and old.cause):
            finding = replace(
                found,
                id=old.id,
                same_as=old.same_as,
                status=old.status,
                hits=old.hits,
                inputs=old.inputs,
                first_seen_s=old.first_seen_s,
                regressed_in=old.regressed_in,
                passed_on=found.passed_on or old.passed_on,
                failed_on=old.failed_on,
                known_as=old.known_as or found.known_as,
                corpus_title=old.corpus_title or found.corpus_title,
                upstream=old.upstream or found.upstream,
                link=old.link or found.link,
            )
        finding.aliases = old.aliases + (() if self._is_taken(found) else (found.id,))
        if is_back:
            is_regression = old.id in self._were_fixed and is_same_tool(old, self._target)
            self._bring_back(finding, is_regression=is_regression or bool(found.passed_on))
        return finding

    def _added(self, found: Finding, same: Finding | None) -> Finding:
        assert found.cause is not None
        finding, more = replace(found, hits=0, same_as=same.id if same else ""), found.cause.key
        while self._is_taken(finding):
            finding.id = identity.id_of(found.signature, found.shape, more)
            more += finding.id
        if finding.status is FindingStatus.REGRESSED:
            self._bring_back(finding, is_regression=True)
        elif same and same.status is not FindingStatus.NEW:
            finding.status = FindingStatus.KNOWN
        return finding

    def _is_taken(self, finding: Finding) -> bool:
        """Whether a stored finding has this one's id, which says less than a cause does."""
        neighbours = self._in(_place(finding.signature))
        return finding.id in self._by_id or any(finding.id in other.ids for other in neighbours)


def _size(finding: Finding) -> tuple[bool, int, int]:
    return finding.is_large, len(finding.cause.trigger if finding.cause else ()), finding.ops


def _place(signature: Signature) -> str:
    return identity.place_of(signature.pass_name)
