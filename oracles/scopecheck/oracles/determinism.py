"""The same step on the same input gives the same output."""

from __future__ import annotations

import re
from collections.abc import Iterator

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
from scopecheck.ir import print_module
from scopecheck.symptoms import Key

# The names of offloaded regions hold the device and inode of the input file.
_FILE_IDENTITY = re.compile(r"__omp_offloading_[0-9a-f]+_[0-9a-f]+|^!.*|\[\d+ x i8\]", re.MULTILINE)


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    runs = [run for run in (evidence.outcome, *evidence.repeats) if run.status is Status.OUTPUT]
    outputs = {text_of(run) for run in runs} if len(runs) > 1 else set()
    if len(outputs) > 1:
        message = f"{len(runs)} runs on one input give {len(outputs)} different outputs"
        yield Violation(
            "determinism",
            Kind.HAZARD,
            message,
            Symptom(Key.NONDETERMINISM.text()),
            expected="every run gives the same output",
        )


def text_of(outcome: Outcome) -> str:
    if outcome.llvm:
        text = outcome.llvm.text
        return _FILE_IDENTITY.sub("", text) if "__omp_offloading" in text else text
    return print_module(outcome.module) if outcome.module else ""


ORACLE = Oracle("determinism", judge, compares_repeats=True)
