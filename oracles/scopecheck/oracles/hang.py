"""A pass must finish, within limits on time and memory that are far above what it needs."""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.engine.runs import Ending
from scopecheck.evidence import Evidence, Kind, Oracle, OracleResult, Status, Symptom, Violation
from scopecheck.symptoms import Key


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    if evidence.outcome.status is Status.TIMEOUT:
        message = f"does not finish: {evidence.outcome.diagnostics}"
        yield Violation(
            "hang", Kind.HANG, message, Symptom(Key.ENDLESS.text(), ending=Ending.ENDLESS)
        )


ORACLE = Oracle("hang", judge)
