"""A compiler must not crash on input that its verifier accepts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from scopecheck.evidence import (
    Evidence,
    Kind,
    Oracle,
    OracleResult,
    Outcome,
    Status,
    Symptom,
    Violation,
)
from scopecheck.oracles.diagnostics import generalize, read_crash
from scopecheck.process import signal_name
from scopecheck.symptoms import Key


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    if evidence.outcome.status is Status.CRASH:
        violation = describe(evidence.outcome, "crash")
        runs = [evidence.outcome, *evidence.repeats]
        crashes = sum(run.status is Status.CRASH for run in runs)
        rate = f" ({crashes} of {len(runs)} runs)" if crashes < len(runs) else ""
        yield replace(violation, message=violation.message + rate)


def describe(outcome: Outcome, oracle: str) -> Violation:
    report = read_crash(outcome.diagnostics)
    # An assertion's own text is in quotes that `generalize` would blank.
    cause = report.cause if report.is_assertion else generalize(report.cause)
    symptom = Symptom(
        cause or Key.CRASH.text(), report.frames, is_specific=bool(cause or report.frames)
    )
    message = (report.cause or signal_name(outcome.exit_status)) + symptom.place
    return Violation(oracle, Kind.CRASH, message, symptom)


ORACLE = Oracle("crash", judge)
