"""A pass must turn IR that the verifier accepts into IR that it accepts, or refuse cleanly."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scopecheck.evidence import (
    Doubt,
    Evidence,
    Gap,
    Inconclusive,
    Kind,
    Oracle,
    OracleResult,
    Outcome,
    Status,
    Symptom,
    Violation,
)
from scopecheck.ir import Module, Op
from scopecheck.ir.opdef import OPDEFS, OpDef
from scopecheck.oracles.diagnostics import first_error, generalize
from scopecheck.symptoms import Key

_NO_OUTPUT = {
    Status.REJECTED: Doubt.REJECTED,
    Status.REFUSED: Doubt.REFUSED,
    Status.ERROR: Doubt.UNLISTED_ERROR,
    Status.BROKEN: Doubt.BROKEN_TOOL,
}
_REFUSALS = re.compile(
    r"not yet implemented|not yet supported|not supported|unsupported|is not implemented"
    r"|cannot be converted to LLVM IR|failed to legalize|unconverted operation found"
    r"|cannot optimize an IR|transformation does not support|Cannot (?:transform|create)"
    r"|Cannot convert unknown control flow|unhandled clause"
    r"|compose affine map failed|error obtaining memory region|need to implement the \w+Interface"
    r"|Only structured control-flow loops|\bNYI\b",
    re.IGNORECASE,
)
_TOO_MANY_BLOCKS = re.compile(r".*(to have N or N blocks|region with N blocks)")


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    outcome = evidence.outcome
    if outcome.status is Status.INVALID and (holder := _lowered_too_late(evidence)):
        yield Inconclusive("verifier", Gap.of(Doubt.PASS_ORDER, holder))
    elif op := ill_formed_input(evidence):
        yield Inconclusive("verifier", Gap.of(Doubt.ILL_FORMED, op))
    elif outcome.status is Status.INVALID:
        yield describe(outcome, "verifier")
    elif doubt := _NO_OUTPUT.get(outcome.status):
        error = generalize(first_error(outcome.diagnostics)) or "the tool failed with no message"
        yield Inconclusive("verifier", Gap.of(doubt, error))
    elif evidence.missing_anchor:
        yield Inconclusive("verifier", Gap.of(Doubt.NO_ANCHOR, evidence.missing_anchor))


def ill_formed_input(evidence: Evidence) -> str:
    """Return the name of an ill-formed input op if only LLVM's verifier rejects the output, or "".

    LLVM's verifier asks more than MLIR's, so what it rejects may have been wrong in the input.
    """
    outcome = evidence.outcome
    if outcome.status is not Status.INVALID or "error: " in outcome.diagnostics or outcome.module:
        return ""
    return next((op.name for op in ill_formed_ops(evidence.before)), "")


def ill_formed_ops(module: Module) -> list[Op]:
    """Return the ops that verify but that no front end would write. Reduction must not add any."""
    return [op for op in module.op.walk() if (test := op.opdef.is_ill_formed) and test(op)]


def _lowered_too_late(evidence: Evidence) -> str:
    """Return the name of an op that allows only one block but got several from the pass, or "".

    That op should have been lowered first, so the pipeline is at fault and not the pass.
    """
    error = first_error(evidence.outcome.diagnostics)
    holder = re.match(r"'((\w+)\.[\w.]+)' op", error)
    if not (holder and evidence.makes_blocks_of and _TOO_MANY_BLOCKS.match(generalize(error))):
        return ""
    return "" if holder[2] in evidence.makes_blocks_of else holder[1]


def is_refusal(diagnostics: str) -> bool:
    """Whether the diagnostics say that a pass cannot handle its input, which is no bug."""
    return "error: " in diagnostics and bool(_REFUSALS.search(first_error(diagnostics)))


def describe(outcome: Outcome, oracle: str) -> Violation:
    error = first_error(outcome.diagnostics)
    # The op that the verifier trips over is seldom the one at fault if it only lacks an operand.
    vague = "dominate" in error or "null operand" in error
    cause = generalize(error.rpartition("' op ")[2] if vague else error)
    if vague:
        user = re.search(r'see current operation: [^"\n]*"([\w.]+)"', outcome.diagnostics)
        cause += kind_of_user(OPDEFS[user[1]]) if user else ""
    # One bug of a pass can show at different branch ops, so their names are left out of the key.
    cause = re.sub(r"'([\w.]+)' op", _any_branch, cause)
    cause = _TOO_MANY_BLOCKS.sub(Key.TOO_MANY_BLOCKS.text(), cause)
    from_mlir = "error: " in outcome.diagnostics
    symptom = Symptom(cause, is_specific=not vague and from_mlir)
    return Violation(oracle, Kind.INVALID_IR, error, symptom)


def _any_branch(match: re.Match[str]) -> str:
    opdef = OPDEFS[match[1]]
    return f"a branch of {opdef.dialect.name}:" if opdef.branch else match[0]


def kind_of_user(user: OpDef) -> str:
    """Return the suffix of a symptom's key for a bad operand of a call, a branch or a debug op.

    Passes set the operands of each of these in separate code, which has separate bugs.
    """
    if user.is_call:
        return " in a call"
    return " in a branch" if user.branch else " in a debug op" if user.is_debug else ""


ORACLE = Oracle("verifier", judge, vouches_for_output=True)
