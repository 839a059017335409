"""No op is erased while it has a use, or before it gets one.

The reference rewriter logs its erasures, so there the check is exact. A real tool only shows the
aftermath: a null or dangling operand, an assertion, a failure that needs a poisoned heap, or a read
that valgrind traces to freed memory. A use after free that does none of these goes unseen.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scopecheck.evidence import Evidence, Kind, Oracle, OracleResult, Status, Symptom, Violation
from scopecheck.ir import Op, Value
from scopecheck.ir.symbols import describe
from scopecheck.oracles import crash, verifier
from scopecheck.symptoms import Key

_ORACLE = "erase-before-use"
_SIGNS = re.compile(
    r"null operand found|<<(?:NULL|UNKNOWN SSA) VALUE>>|destroyed but still has uses"
    r"|Cannot destroy a value that still has uses|to have no uses|heap-use-after-free"
)
_FREED = re.compile(r"inside a block of size [\d,]+ free'd")


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    outcome = evidence.outcome
    early = next((erasure for erasure in outcome.erasures if erasure.users), None)
    if early:
        message = f"{early.op} is erased, but {early.users[0]} uses it"
        symptom = Symptom(
            Key.ERASED_OP.text(), variant=Key.ERASED_KIND.text(early.kind), is_specific=True
        )
        yield Violation(_ORACLE, Kind.CRASH, message, symptom)
    elif outcome.status in (Status.CRASH, Status.INVALID):
        if sign := _sign(evidence):
            base = (crash if outcome.status is Status.CRASH else verifier).describe(
                outcome, _ORACLE
            )
            yield replace(base, message=f"{base.message}; {sign}", culprits=_dangling(outcome.ops))
    elif (message := dangling_operand(outcome.ops)) and not _dangling(evidence.before.op.walk()):
        yield Violation(
            _ORACLE,
            Kind.INVALID_IR,
            message,
            Symptom(Key.DANGLING_OPERAND.text()),
            culprits=_dangling(outcome.ops),
        )


def _sign(evidence: Evidence) -> str:
    if _FREED.search(evidence.memcheck):
        return "valgrind reports a read of freed memory"
    if evidence.needs_poisoned_heap:
        return "it fails only if freed memory is overwritten"
    if _SIGNS.search(evidence.outcome.diagnostics):
        return "a value is gone while it has a use"
    return dangling_operand(evidence.outcome.ops)


def _dangling(ops: Sequence[Op]) -> tuple[Op, Value] | tuple[()]:
    for op in ops:
        for operand in op.operands:
            if operand.owner is None:
                return op, operand
    return ()


def dangling_operand(ops: Sequence[Op]) -> str:
    if found := _dangling(ops):
        user, operand = found
        return f"nothing defines operand #{user.operands.index(operand)} of {describe(user)}"
    return ""


ORACLE = Oracle("erase-before-use", judge)
