"""The list of all oracles. Where two can see one failure, the more informative comes first."""

from __future__ import annotations

from scopecheck.evidence import Evidence, Oracle, OracleResult
from scopecheck.oracles import (
    address_space,
    alloca_scope,
    crash,
    determinism,
    dominance,
    erase_before_use,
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
    return [result for oracle in ORACLES.values() for result in oracle.judge(evidence)]
