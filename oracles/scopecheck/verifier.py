"""A pass must turn IR that the verifier accepts into IR that it accepts, or refuse cleanly."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scopecheck.diagnostics import first_error, generalize
from scopecheck.evidence import Evidence, Inconclusive, Kind, Outcome, Status, Verdict, Violation
from scopecheck.ir.dialects import BRANCHES, CALLS

_NO_OUTPUT = (Status.REJECTED, Status.REFUSED, Status.ERROR)
# One mistake of a pass, met at different ops.
_ALIKE = (
    (r"'(cf|llvm)\.(br|cond_br|switch)' op", r"a branch of \1:"),
    (
        r".*(to have N or N blocks|region with N blocks)",
        "a region that takes one block has several",
    ),
)


def judge(evidence: Evidence) -> Iterator[Verdict]:
    outcome = evidence.outcome
    if outcome.status is Status.INVALID:
        yield describe(outcome, "verifier")
    elif outcome.status in _NO_OUTPUT:
        error = generalize(first_error(outcome.diagnostics))
        yield Inconclusive("verifier", f"{outcome.status.value}: {error}")


def describe(outcome: Outcome, oracle: str) -> Violation:
    error = first_error(outcome.diagnostics)
    # The op that the verifier trips over is seldom the one at fault if it only lacks an operand.
    vague = "dominate" in error or "null operand" in error
    symptom = generalize(error.rpartition("' op ")[2] if vague else error)
    if vague:
        user = re.search(r'see current operation: [^"\n]*"([\w.]+)"', outcome.diagnostics)
        symptom += kind_of_user(user[1] if user else "")
    for pattern, replacement in _ALIKE:
        symptom = re.sub(pattern, replacement, symptom)
    from_mlir = "error: " in outcome.diagnostics
    return Violation(oracle, Kind.INVALID_IR, error, symptom, telling=not vague and from_mlir)


def kind_of_user(name: str) -> str:
    """Operands of these are set by code of their own, with bugs of its own."""
    if name in CALLS:
        return " in a call"
    return " in a branch" if name in BRANCHES else " in a debug op" if ".dbg." in name else ""
