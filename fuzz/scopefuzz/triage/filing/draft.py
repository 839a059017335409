"""The text of a report for upstream's tracker."""

from __future__ import annotations

import re
from collections.abc import Sequence

from scopecheck.evidence import Kind
from scopefuzz.findings.markup import block
from scopefuzz.targets.pipelines import TRANSLATE, pass_name
from scopefuzz.triage.bisection import Row
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing.regressions import Regression

_EXPECTED = {
    Kind.WRONG_CODE: "The output behaves as the input does.",
    Kind.INVALID_IR: "Valid IR, or a clean refusal.",
    Kind.CRASH: "Valid IR, or a clean refusal.",
    Kind.HANG: "The pass finishes.",
    Kind.HAZARD: "Output that keeps to the conventions that back ends rely on.",
}
_DIAGNOSTIC_LINES = 14


def write(
    case: Case, tests: Sequence[Regression], rows: Sequence[Row], on_main: Row | None, upstream: str
) -> str:
    violation, name = case.violation, pass_name(case.failure.step)
    tool = "mlir-translate" if name == TRANSLATE else f"`{name}`"
    symptom = re.sub(r"([*_<>\[\]`])", r"\\\1", violation.symptom.headline)
    fault = symptom if symptom.startswith(violation.kind) else f"{violation.kind}, {symptom}"
    said = case.failure.evidence.outcome.diagnostics.splitlines()
    # The first lines of a crash hold this machine's paths.
    said = [line for line in said if not re.match(r"PLEASE|Stack dump|\d+\.\s+Program arg", line)]
    command = tests[-1].commands[0].partition(" | FileCheck")[0].replace("%s", "input.mlir")
    main = (
        f"On main ({on_main.target.version}) it {on_main.result.value}."
        if on_main
        else "It was not checked on main."
    )
    parts = [
        f"# [mlir] {tool}: {fault}",
        f"Seen with MLIR {case.target.version}. {main} The input is fuzzer-generated"
        f" (by scopefuzz), and judged by its `{violation.oracle}` oracle."
        + (f" Related upstream number: {upstream}." if upstream.isdecimal() else ""),
        "## Command",
        block(command, "sh"),
        "## Input",
        block(tests[-1].program, "mlir"),
        "## Expected",
        _EXPECTED[violation.kind],
        *(
            [block("\n".join(tests[-1].checks))]
            if violation.kind in (Kind.WRONG_CODE, Kind.HAZARD)
            else []
        ),
        "## Actual",
        block("\n".join([violation.message, *said[:_DIAGNOSTIC_LINES]])),
        "## Releases",
        "\n".join(
            [
                "| Release | Result |",
                "|---|---|",
                *(f"| {r.target.version} | {r.result.value} |" for r in rows),
            ]
        ),
    ]
    return "\n\n".join(parts) + "\n"
