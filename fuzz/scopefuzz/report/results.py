"""Results, the data for reports: a folder's findings, its last campaign and the earlier ones."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scopefuzz.errors import UsageError
from scopefuzz.findings.bugs import Bug, bugs_of
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.marks import KnownBug, State, apply_known
from scopefuzz.findings.store import Store, StoredCampaign
from scopefuzz.serial import Json

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_CUT_SHORT = "The campaign has not run to its end. 'scopefuzz run --resume' goes on."


def printable(text: str) -> str:
    """Return `text` with the control characters that XML forbids replaced by U+FFFD."""
    return _UNPRINTABLE.sub("\ufffd", text)


def is_web_link(text: str) -> bool:
    return bool(re.fullmatch(r"https?://[^\s<>]+", text))


def web_link(finding: Finding) -> str:
    """Return the finding's link if it is an http or https URL, and otherwise ""."""
    return finding.link if is_web_link(finding.link) else ""


def title(finding: Finding) -> str:
    return f"{finding.signature.kind} in {finding.signature.pass_name}"


@dataclass(frozen=True, slots=True)
class Results:
    campaigns: list[StoredCampaign]
    summary: Json
    bugs: list[Bug]
    first_campaigns: dict[str, int]
    failed_start: str = ""
    """The error that kept a campaign after the last stored one from starting, or ""."""

    @classmethod
    def read(cls, store: Store, known: Sequence[KnownBug] = ()) -> Results:
        campaigns = store.campaigns()
        if not campaigns:
            raise UsageError("the store holds no campaign")
        bugs = cls.bugs_in(store, known)
        return cls(campaigns, campaigns[-1].summary, bugs, store.first_campaigns())

    @staticmethod
    def bugs_in(store: Store, known: Sequence[KnownBug]) -> list[Bug]:
        """Return the stored bugs, marked with the settings' current list of `known` bugs."""
        records = store.findings()
        apply_known(known, records)
        return bugs_of(records, store.marks())

    @property
    def findings(self) -> list[Finding]:
        return [bug.finding for bug in self.bugs]

    @property
    def open(self) -> list[Bug]:
        return [bug for bug in self.bugs if bug.state is State.OPEN]

    @property
    def last(self) -> StoredCampaign:
        return self.campaigns[-1]

    @property
    def subject(self) -> str:
        settings = self.last.settings
        against = " against the baseline {baseline}" if settings.get("baseline") else ""
        return ("{target} ({version})" + against + ", seed {seed}").format_map(settings)

    @property
    def error(self) -> str:
        is_empty = self.summary.get("checks") == 0 and "no check was done"
        return str(self.failed_start or self.summary.get("error") or is_empty or "")

    @property
    def shortfall(self) -> str:
        """The reason why the last campaign cannot say that nothing is new, or "" if it can."""
        is_cut = self.summary.get("interrupted")
        return self.error or (
            _CUT_SHORT if is_cut else " ".join(self.summary.get("incomplete", ()))
        )

    @property
    def failures(self) -> list[Finding]:
        """The findings that make the campaign fail."""
        least = FindingStatus(self.summary.get("fail_on", FindingStatus.NEW))
        return [finding for finding in self.findings if finding.status.is_at_least(least)]

    @property
    def regressions(self) -> list[str]:
        """For each two builds between which findings have regressed, a sentence that names them."""
        pairs = Counter(
            (f.passed_on, f.failed_on) for f in self.having(FindingStatus.REGRESSED) if f.regression
        )
        return [f"{n} regressed between {old} and {new}." for (old, new), n in pairs.items()]

    def having(self, *statuses: FindingStatus) -> list[Finding]:
        return [finding for finding in self.findings if finding.status in statuses]

    @property
    def news(self) -> list[Finding]:
        return self.having(FindingStatus.NEW, FindingStatus.REGRESSED)

    @property
    def headline(self) -> str:
        counts = [
            f"{len(found)} {status}" for status in FindingStatus if (found := self.having(status))
        ]
        if waiting := sum(not bug.finding.status.is_news for bug in self.open):
            counts.append(f"{waiting} still open")
        if self.error:
            return ", ".join(["The campaign failed", *counts])
        if self.shortfall:
            return ", ".join(["The campaign is incomplete", *counts])
        return ", ".join(counts if self.news else ["Nothing new", *counts])

    @property
    def warnings(self) -> list[str]:
        """The reasons why the last campaign tested less than it should have, as sentences."""
        summary = self.summary
        found = [self.error, *summary.get("notes", ()), *summary.get("rejected_files", ())]
        if summary.get("interrupted") and not self.error:
            found.append(_CUT_SHORT)
        if twin := summary.get("repeats_campaign"):
            found.append(
                f"It repeats campaign {twin}: the toolchain, seed and settings are the same."
            )
        if idle := summary.get("pipelines_not_run"):
            found.append(f"These pipelines never ran: {'; '.join(idle)}.")
        found += [f"{n} tasks were lost: {why}" for why, n in summary.get("lost_tasks", {}).items()]
        return list(filter(None, found))
