"""A pass must finish, within limits on time and memory that are far above what it needs."""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.evidence import Evidence, Kind, Status, Verdict, Violation


def judge(evidence: Evidence) -> Iterator[Verdict]:
    if evidence.outcome.status is Status.TIMEOUT:
        message = f"does not finish: {evidence.outcome.diagnostics}"
        yield Violation("hang", Kind.HANG, message, "does not finish")
