"""Every oracle. Of two that see one failure, the one that says more about it comes first."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from scopecheck.evidence import Evidence, OracleResult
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

ORACLES: dict[str, Callable[[Evidence], Iterable[OracleResult]]] = {
    "alloca-scope": alloca_scope.judge,
    "address-space": address_space.judge,
    "race": race.judge,
    "ownership": ownership.judge,
    "execution": execution.judge,
    "symbols": symbols.judge,
    "erase-before-use": erase_before_use.judge,
    "dominance": dominance.judge,
    "verifier": verifier.judge,
    "crash": crash.judge,
    "hang": hang.judge,
    "determinism": determinism.judge,
}


def judge(evidence: Evidence) -> list[OracleResult]:
    return [verdict for oracle in ORACLES.values() for verdict in oracle(evidence)]
