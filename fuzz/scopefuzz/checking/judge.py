"""The third stage: ask every oracle. It runs nothing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from scopecheck import oracles
from scopecheck.evidence import Evidence, Inconclusive, Kind, Violation
from scopecheck.ir import Module
from scopecheck.oracles.execution import counted


@dataclass(frozen=True, slots=True)
class Failure:
    step: str
    evidence: Evidence
    violations: tuple[Violation, ...]
    """The worst first, and of those the one that says most."""
    input: Module
    """The IR that `step` was given, or, for `translate`, that was lowered for it."""

    @property
    def rate(self) -> float:
        return self.evidence.rate

    @property
    def ends_the_check(self) -> bool:
        """After a hazard the program can still go through the next step."""
        return self.violations[0].kind is not Kind.HAZARD


@dataclass(frozen=True, slots=True)
class Judgement:
    failure: Failure | None
    inconclusive: list[Inconclusive]
    compared: bool
    """Some run of an output was set beside one of its input."""

    @property
    def is_whole(self) -> bool:
        return self.compared and not self.inconclusive


def judge_step(step: str, outputs: Iterable[Evidence], input: Module) -> Judgement:
    """Of a step's distinct outputs, the first that is worse than a hazard stands for all."""
    failure, doubts, compared = None, [], False
    for evidence in outputs:
        results = oracles.judge(evidence)
        violations = [result for result in results if isinstance(result, Violation)]
        doubts += [result for result in results if isinstance(result, Inconclusive)]
        compared |= any(execution.actual for execution in counted(evidence))
        violations.sort(key=lambda violation: list(Kind).index(violation.kind))
        found = Failure(step, evidence, tuple(violations), input) if violations else None
        if found and found.ends_the_check:
            failure = found
            break
        failure = failure or found
    return Judgement(failure, list(dict.fromkeys(doubts)), compared)
