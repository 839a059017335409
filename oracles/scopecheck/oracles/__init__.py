"""The list of all oracles. Where two can see one failure, the more informative comes first."""

from __future__ import annotations

from scopecheck.evidence import (
    Doubt,
    Evidence,
    Gap,
    Inconclusive,
    Kind,
    Oracle,
    OracleResult,
    Violation,
)
from scopecheck.oracles import (
    address_space,
    alloca_scope,
    crash,
    determinism,
    dominance,
    erase_before_use,
    executable,
    execution,
    hang,
    ownership,
    race,
    symbols,
    verifier,
)

ORACLES = {
    oracle.name: oracle
    for oracle in (
        alloca_scope.ORACLE,
        address_space.ORACLE,
        race.ORACLE,
        ownership.ORACLE,
        execution.ORACLE,
        executable.ORACLE,
        symbols.ORACLE,
        erase_before_use.ORACLE,
        dominance.ORACLE,
        verifier.ORACLE,
        crash.ORACLE,
        hang.ORACLE,
        determinism.ORACLE,
    )
}


def oracle_named(name: str) -> Oracle:
    """Return the oracle that a stored record names, or one with no traits if there is none."""
    return ORACLES.get(name) or Oracle(name, lambda evidence: ())


def judge(evidence: Evidence) -> list[OracleResult]:
    results = [result for oracle in ORACLES.values() for result in oracle.judge(evidence)]
    return results if evidence.keeps_meaning else list(map(_unless_about_meaning, results))


def _unless_about_meaning(result: OracleResult) -> OracleResult:
    if isinstance(result, Violation) and result.kind is Kind.WRONG_CODE:
        return Inconclusive(result.oracle, Gap.of(Doubt.TEST_PASS, str(result.symptom)))
    return result
