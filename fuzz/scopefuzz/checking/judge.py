"""The third stage of a check: gives the evidence to every oracle and collects the verdicts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from scopecheck import oracles
from scopecheck.engine.inputs.selection import entry_points
from scopecheck.evidence import Evidence, Execution, Inconclusive, Kind, Violation
from scopecheck.ir import Module
from scopecheck.ir.symbols import symbol_name, symbols_named_by
from scopecheck.oracles import executable
from scopecheck.oracles.execution import counted, was_compared
from scopefuzz.catalogue.steps import Step


@dataclass(frozen=True, slots=True)
class Failure:
    """All that the oracles found wrong with the output of one step on one program."""

    step: Step
    evidence: Evidence
    violations: tuple[Violation, ...]
    """The violations, with the most serious kind first."""
    input: Module
    """The IR that `step` was given. For a translation, this is the IR before it was lowered."""

    @property
    def rate(self) -> float:
        return self.evidence.rate

    @property
    def execution(self) -> Execution | None:
        """The compared runs that show one of the violations, if any needs a run to show."""
        return next(filter(None, (violation.execution for violation in self.violations)), None)

    @property
    def ends_the_check(self) -> bool:
        """Whether the pipeline must stop here, as the output is too broken for the next pass."""
        return self.violations[0].kind is not Kind.HAZARD


@dataclass(frozen=True, slots=True)
class Judgement:
    """The oracles' verdicts on one step."""

    failure: Failure | None
    inconclusive: list[Inconclusive]
    compared: bool
    """Whether at least one run of the step's output was compared with a run of its input."""
    misses_a_function: bool = False
    """Whether the step changed a function that no compared run can have entered."""
    lowered_by: Sequence[str] = ()

    @property
    def is_whole(self) -> bool:
        """Whether the output was run and compared, and every oracle gave a verdict."""
        return self.compared and not self.inconclusive


def judge_step(step: Step, outputs: Iterable[Evidence], input: Module) -> Judgement:
    """Ask the oracles about each distinct output of a step, and return their verdicts.

    The first output that is invalid or wrong gives the step's failure, and later ones are skipped.
    """
    failure, doubts, compared, misses = None, [], set[str](), False
    lowered_by: Sequence[str] = ()
    for evidence in outputs:
        results = oracles.judge(evidence)
        violations = [result for result in results if isinstance(result, Violation)]
        doubts += [result for result in results if isinstance(result, Inconclusive)]
        compared.update(one.call.function for one in counted(evidence) if was_compared(one))
        if evidence.linked and executable.was_compared(evidence.linked):
            compared.add("main")
        misses |= _misses_a_function(evidence, compared)
        lowered_by = lowered_by or evidence.lowered_by
        violations.sort(key=lambda violation: list(Kind).index(violation.kind))
        found = Failure(step, evidence, tuple(violations), input) if violations else None
        if found and found.ends_the_check:
            failure = found
            break
        failure = failure or found
    return Judgement(failure, list(dict.fromkeys(doubts)), bool(compared), misses, lowered_by)


def _misses_a_function(evidence: Evidence, compared: Set[str]) -> bool:
    if not evidence.must_run:
        return False
    holders = (holder for op in evidence.must_run for holder in op.ancestors())
    changed = {symbol_name(holder) for holder in holders if holder.opdef.is_function}
    called = {name for op in evidence.before.op.walk() for name in symbols_named_by(op)}
    entries = entry_points(evidence.before, all_of_them=True)
    return any(name in changed - called for name in entries.keys() - compared)
