"""What a person has decided about a finding: by `mark`, by `file`, or in the settings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scopefuzz.findings.finding import Finding, FindingStatus


class State(StrEnum):
    """Whether a finding still needs a person."""

    OPEN = "open"
    REPORTED = "reported"
    FILED = "filed"
    """A corpus has a test for it."""
    IGNORED = "ignored"
    DUPLICATE = "duplicate"
    """Of a variant. It goes by the finding that it is a duplicate of."""
    FIXED = "fixed"


@dataclass(frozen=True, slots=True)
class Mark:
    state: State
    reference: str = ""
    """The report's address, the test's path, or the other finding's id."""
    note: str = ""
    campaign: int = 0
    """The folder's last when the mark was made."""


@dataclass(frozen=True, slots=True)
class KnownBug:
    """An entry of the settings. It stands for each finding that agrees with all that it gives."""

    link: str = ""
    id: str = ""
    pass_name: str = ""
    kind: str = ""
    message: str = ""
    """A part of the finding's."""

    def covers(self, finding: Finding) -> bool:
        return (
            self.id in ("", *finding.ids)
            and self.pass_name in ("", finding.signature.pass_name)
            and self.kind in ("", finding.signature.kind)
            and self.message in finding.message
        )


THE_SETTINGS = "the settings"


def apply_known(known: Sequence[KnownBug], findings: Iterable[Finding]) -> None:
    for finding in findings:
        if bug := next((bug for bug in known if bug.covers(finding)), None):
            finding.known_as = finding.known_as or THE_SETTINGS
            finding.link = bug.link or finding.link
            if finding.status is FindingStatus.NEW:
                finding.status = FindingStatus.KNOWN
