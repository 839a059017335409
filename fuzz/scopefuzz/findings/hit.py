"""Hit, a failing program from a batch that triage has not yet turned into a finding."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from scopecheck.engine.inputs.selection import ALL_INPUTS, numbers_for
from scopecheck.evidence import Kind, Violation
from scopecheck.ir import Module, print_module
from scopecheck.oracles import oracle_named
from scopefuzz.catalogue.steps import Step
from scopefuzz.checking.judge import Failure
from scopefuzz.findings.finding import Build, Finding
from scopefuzz.findings.shape import parts_of
from scopefuzz.findings.signature import Signature
from scopefuzz.serial import Json

_RUNS_ON_THREADS = 4
"""How often triage repeats a run that failed on real threads, as one run may miss a race."""


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """One failure of one step on one program. It is neither confirmed nor reduced."""

    signature: Signature
    oracle: str
    step: Step
    text: str
    """The step's input, in generic form."""
    ops: int
    shape: frozenset[str]
    """The kinds of op in the failing program, as `parts_of` returns them."""
    origin: Json
    """The seed or the file that the program came from."""
    seen: float = 0.0
    """The seconds from the start of the campaign to the arrival of this failure."""
    inputs: tuple[int, ...] = (0, 1, 2)
    """The numbers of the argument sets with which the program showed the failure."""
    passed_on: Build | None = None
    """The earlier build that passed this very program, if the folder's sample has it."""
    is_local: bool = False
    """Whether the installed release with the target's version passes the program."""
    is_masked: bool = False
    """Whether the baseline fails in another way, or gives no verdict. It may pass a smaller one."""

    @classmethod
    def of(cls, failure: Failure, violation: Violation, origin: Json) -> Hit:
        module, inputs = failure.input, tuple[int, ...]()
        if execution := violation.execution or failure.execution:
            runs = _RUNS_ON_THREADS if violation.is_native and not violation.stalls else 1
            inputs = numbers_for(execution.call, module) * runs
        return cls(
            Signature.of(failure.step, violation),
            violation.oracle,
            failure.step,
            print_module(module),
            module.op_count(),
            parts_of(module),
            origin,
            inputs=inputs,
        )

    @classmethod
    def of_finding(cls, finding: Finding) -> Hit:
        parts = finding.shape.union(finding.cause.trigger if finding.cause else ())
        step, text = finding.pipeline[-1], finding.generic
        inputs = tuple(ALL_INPUTS)
        return cls(finding.signature, finding.oracle, step, text, finding.ops, parts, {}, 0, inputs)

    @property
    def is_users(self) -> bool:
        return is_written_by_user(self.origin)

    def with_module(self, module: Module) -> Hit:
        """Return a copy of this hit that has `module` as its program."""
        return replace(
            self, text=print_module(module), ops=module.op_count(), shape=parts_of(module)
        )


def is_written_by_user(origin: Json) -> bool:
    return "file" in origin and "mutations" not in origin


def is_separate(kind: Kind, oracle: str) -> bool:
    """Whether a violation gets its own finding even when the same output has other violations."""
    return kind is Kind.HAZARD or oracle_named(oracle).locates_faults


def hits_in(failure: Failure, origin: Json) -> Iterator[tuple[Violation, Hit]]:
    """Yield a failure's worst violation, and any other with a separate cause, each with its hit."""
    first, *rest = failure.violations
    further = [v for v in rest if v.kind is Kind.HAZARD or v.oracle == first.oracle]
    for violation in (first, *(v for v in further if is_separate(v.kind, v.oracle))):
        yield violation, Hit.of(failure, violation, origin)


class Priority(IntEnum):
    """The urgency of triaging a failing program. A lower value is more urgent."""

    REGRESSION = 0
    """An earlier build passed the program."""
    USERS = 1
    """The program is the user's own, and every one of those is examined."""
    UNEXPLAINED = 2
    """No stored finding can be the failure's cause."""
    SUSPECTED = 3
    """The program has the ops that trigger a stored finding, or may improve its reproducer."""
    VARIANT = 4
    """The failure's cause is known, but no stored reproducer shows this symptom."""
