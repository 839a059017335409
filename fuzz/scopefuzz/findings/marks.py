"""A person's decisions about findings, made with `mark` or `file`, or in the settings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scopecheck.symptoms import wording
from scopefuzz.findings.finding import Finding, FindingStatus


class State(StrEnum):
    """Where a bug stands in a team's work. Only an open one still needs attention."""

    OPEN = "open"
    REPORTED = "reported"
    FILED = "filed"
    """A corpus has a regression test for the bug."""
    IGNORED = "ignored"
    DUPLICATE = "duplicate"
    """A person has declared this finding to be the same bug as another."""
    FIXED = "fixed"


@dataclass(frozen=True, slots=True)
class Mark:
    state: State
    reference: str = ""
    """The URL of the bug report, the path of the test, or the id of the duplicated finding."""
    note: str = ""
    campaign: int = 0
    """The number of the folder's latest campaign when the mark was made."""


@dataclass(frozen=True, slots=True)
class KnownBug:
    """A `[[known]]` entry of scopefuzz.toml. It covers each finding that matches all its fields."""

    link: str = ""
    id: str = ""
    pass_name: str = ""
    kind: str = ""
    message: str = ""
    """Text that the finding's message must contain."""

    def covers(self, finding: Finding) -> bool:
        return (
            self.id in ("", *finding.ids)
            and self.pass_name in ("", finding.signature.pass_name)
            and self.kind in ("", finding.signature.kind)
            and any(self.message in text for text in _wordings(finding))
        )


def _wordings(finding: Finding) -> list[str]:
    """Return the finding's message, and its symptom's key if messages word that differently.

    So an entry that quotes a symptom goes on matching after the symptom has been reworded.
    """
    keys = (finding.signature.text, finding.signature.blame)
    return [finding.message, *(key for key in keys if wording(key) != key)]


THE_SETTINGS = "the settings"


def apply_known(known: Sequence[KnownBug], findings: Iterable[Finding]) -> None:
    for finding in findings:
        if bug := next((bug for bug in known if bug.covers(finding)), None):
            finding.known_as = finding.known_as or THE_SETTINGS
            finding.link = bug.link or finding.link
            if finding.status is FindingStatus.NEW:
                finding.status = FindingStatus.KNOWN
