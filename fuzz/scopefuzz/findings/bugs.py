"""Groups stored findings into bugs, one for each root cause, as reports show them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from scopecheck.evidence import Kind
from scopecheck.symptoms import wording
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.marks import THE_SETTINGS, Mark, State

_LEADING = (FindingStatus.REGRESSED, FindingStatus.KNOWN, FindingStatus.NEW, FindingStatus.FIXED)


@dataclass(frozen=True, slots=True)
class Bug:
    """The stored findings that have one root cause, and what a person has decided about them."""

    finding: Finding
    """The finding that represents the bug in reports, with the hit counts of all added up."""
    variants: Sequence[Finding]
    """The bug's other findings."""
    mark: Mark | None
    duplicates: Mapping[str, Mark]
    """The marks of the findings that a person has declared duplicates, by finding id."""

    @property
    def ids(self) -> list[str]:
        return [id for record in (self.finding, *self.variants) for id in record.ids]

    @property
    def state(self) -> State:
        """The bug's state, such as open or reported.

        A regression reopens it, unless it is ignored.
        """
        finding, mark = self.finding, self.mark
        if finding.status is FindingStatus.FIXED:
            return State.FIXED
        if mark and (mark.state is State.IGNORED or mark.campaign >= finding.regressed_in):
            return mark.state
        if not finding.known_as or finding.regressed_in:
            return State.OPEN
        if finding.known_as == THE_SETTINGS:
            return State.REPORTED if finding.link else State.IGNORED
        return State.FILED

    @property
    def cause(self) -> str:
        return str(self.finding.cause or wording(self.finding.signature.text))

    def rank(self) -> tuple[bool, bool, int, int, float]:
        """Return the sort key for reports: regressions, then open bugs, by status and severity."""
        finding = self.finding
        return (
            finding.status is not FindingStatus.REGRESSED,
            self.state is not State.OPEN,
            list(FindingStatus).index(finding.status),
            list(Kind).index(finding.signature.kind),
            finding.first_seen_s,
        )


def bugs_of(records: Sequence[Finding], marks: Mapping[str, Mark]) -> list[Bug]:
    """Group findings, given oldest first, into bugs in report order.

    Findings are one bug if their links or a person's marks join them. Fixed findings are never
    grouped with ones that still fail.
    """
    owners = {id: record.id for record in records for id in record.ids}
    links = [(record.id, record.same_as) for record in records]
    links += [(id, mark.reference) for id, mark in marks.items() if mark.state is State.DUPLICATE]
    joined = {record.id: {record.id} for record in records}
    for first, second in links:
        if first in owners and second in owners:
            whole = joined[owners[first]] | joined[owners[second]]
            joined |= dict.fromkeys(whole, whole)
    groups: dict[tuple[str, bool], list[Finding]] = {}
    for record in records:
        is_fixed = record.status is FindingStatus.FIXED
        groups.setdefault((min(joined[record.id]), is_fixed), []).append(record)
    return sorted((_bug(group, marks) for group in groups.values()), key=Bug.rank)


def _bug(records: list[Finding], marks: Mapping[str, Mark]) -> Bug:
    """Return the Bug for a group of findings that have one root cause.

    The oldest finding with a small reproducer represents the bug, so that its id stays the same. A
    finding that has regressed takes precedence.
    """
    own = {r.id: marks[id] for r in records for id in r.ids if id in marks}
    duplicates = {id: mark for id, mark in own.items() if mark.state is State.DUPLICATE}
    originals = {mark.reference for mark in duplicates.values()}

    def precedence(record: Finding) -> tuple[bool, ...]:
        has_regressed = record.status is FindingStatus.REGRESSED
        is_original = not originals.isdisjoint(record.ids)
        return not has_regressed, record.id in duplicates, not is_original, record.is_large

    first, *rest = ordered = sorted(records, key=precedence)
    known = next((record for record in ordered if record.known_as), first)
    mark = next((own[r.id] for r in ordered if r.id in own.keys() - duplicates.keys()), None)
    reported = mark.reference if mark and mark.state is State.REPORTED else ""
    leader = replace(
        first,
        status=min((record.status for record in records), key=_LEADING.index),
        hits=sum(record.hits for record in records),
        first_seen_s=min((r.first_seen_s for r in records if r.hits), default=first.first_seen_s),
        regressed_in=max(record.regressed_in for record in records),
        known_as=known.known_as,
        upstream=known.upstream,
        link=reported or known.link or first.link,
    )
    return Bug(leader, rest, mark, duplicates)


def bug_with(id: str, bugs: Sequence[Bug]) -> Bug | None:
    return next((bug for bug in bugs if id in bug.ids), None)
