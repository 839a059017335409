"""The third stage: ask every oracle. It runs nothing."""

from __future__ import annotations

from dataclasses import dataclass

from scopecheck import oracles
from scopecheck.evidence import Evidence, Inconclusive, Kind, Violation
from scopecheck.ir import Module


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


def judge_step(step: str, evidence: Evidence, input: Module) -> Judgement:
    verdicts = oracles.judge(evidence)
    violations = [verdict for verdict in verdicts if isinstance(verdict, Violation)]
    ranked = tuple(sorted(violations, key=lambda violation: list(Kind).index(violation.kind)))
    return Judgement(
        Failure(step, evidence, ranked, input) if ranked else None,
        [verdict for verdict in verdicts if isinstance(verdict, Inconclusive)],
    )
