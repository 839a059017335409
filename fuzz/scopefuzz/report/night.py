"""The last campaign of a folder, with all its findings and the campaigns before it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.store import Store, StoredCampaign
from scopefuzz.serial import Json

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """XML has no way to write most control characters, and a tool may print any."""
    return _UNPRINTABLE.sub("\ufffd", text)


def web_link(finding: Finding) -> str:
    """Empty unless it leads to a web page."""
    return finding.link if re.fullmatch(r"https?://[^\s<>]+", finding.link) else ""


def title(finding: Finding) -> str:
    return f"{finding.signature.kind} in {finding.signature.pass_name}"


@dataclass(frozen=True, slots=True)
class Night:
    campaigns: list[StoredCampaign]
    summary: Json
    findings: list[Finding]
    first_campaigns: dict[str, int]
    failed_start: str = ""
    """Why a later campaign did not begin."""

    @classmethod
    def read(cls, store: Store) -> Night:
        campaigns = store.campaigns()
        if not campaigns:
            raise UsageError("the store holds no campaign")
        findings = sorted(store.findings(), key=Finding.rank)
        return cls(campaigns, campaigns[-1].summary, findings, store.first_campaigns())

    @property
    def last(self) -> StoredCampaign:
        return self.campaigns[-1]

    @property
    def subject(self) -> str:
        return "{target} ({version}), seed {seed}".format_map(self.last.settings)

    @property
    def error(self) -> str:
        is_empty = self.summary.get("checks") == 0 and "no check was done"
        return str(self.failed_start or self.summary.get("error") or is_empty or "")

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
        if self.error:
            return ", ".join(["The campaign failed", *counts])
        return ", ".join(counts if self.news else ["Nothing new", *counts])

    @property
    def warnings(self) -> list[str]:
        """All that makes the night worth less than it looks."""
        summary = self.summary
        found = [self.error, *summary.get("notes", ()), *summary.get("rejected_files", ())]
        if summary.get("interrupted") and not self.error:
            found.append("The campaign has not run to its end. 'scopefuzz run --resume' goes on.")
        if twin := summary.get("repeats_campaign"):
            found.append(
                f"It repeats campaign {twin}: the toolchain, seed and settings are the same."
            )
        found += [f"{n} tasks were lost: {why}" for why, n in summary.get("lost_tasks", {}).items()]
        return list(filter(None, found))
