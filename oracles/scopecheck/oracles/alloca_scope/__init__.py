"""Allocas stay in the scope that they need.

1. `sharing`: none leaves a parallel region so that threads share it and one writes.
2. `cycles`: none is moved or made in a cycle with no scope or stack restore.
3. `placement`: in LLVM IR, those of constant size stand in the right function's entry block.

Allocas have no identity across a pass, so each rule compares what the output has with what the
input had of the same type. Where the input has a like alloca that is exempt, the rule stays quiet.
Across several passes the rules cannot tell what is exempt, so they judge only single ones.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.evidence import Evidence, Oracle, OracleResult, Status
from scopecheck.oracles.alloca_scope import cycles, placement, sharing


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    outcome = evidence.outcome
    if outcome.status is not Status.OUTPUT or evidence.spans_passes or evidence.via_fortran:
        return
    if outcome.llvm:
        yield from placement.violations(evidence.before, outcome.llvm)
    elif outcome.module:
        ops = outcome.ops
        if allocas := [op for op in ops if op.opdef.is_alloca]:
            yield from sharing.violations(evidence.before, outcome.module, ops)
            yield from cycles.violations(evidence.before, allocas)


ORACLE = Oracle("alloca-scope", judge, locates_faults=True)
