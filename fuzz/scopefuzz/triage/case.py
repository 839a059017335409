"""Case, a failure that has been confirmed by running its program alone."""

from __future__ import annotations

import re
from dataclasses import dataclass

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.engine.inputs.selection import FROM_CONSTANTS, Call, entry_points
from scopecheck.evidence import Execution, Kind, Violation
from scopecheck.ir import Module
from scopecheck.oracles import oracle_named
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.judge import Failure
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.targets.fortran import writer

DEFINED_FUEL = 30_000
"""The most interpreter steps that a reproducer may take. Generated programs take far fewer."""
_READERS = re.compile(r"::(verify|print)")


@dataclass(frozen=True)
class Case:
    """A program and a pipeline that fail when run alone, with the violation that they show."""

    target: Target
    module: Module
    pipeline: Pipeline
    failure: Failure
    violation: Violation
    source: str = ""
    """The text that `module` was parsed from, or "" once the module has been edited."""
    moves: bool = False
    """Whether two runs of this same program have failed in different ways."""

    @property
    def is_flaky(self) -> bool:
        return self.failure.rate < 1 or oracle_named(self.violation.oracle).compares_repeats

    @property
    def signature(self) -> Signature:
        return Signature.of(self.failure.step, self.violation)

    @property
    def execution(self) -> Execution | None:
        """The compared runs that show the failure, or None if no run is needed to show it.

        A structural violation, such as a shared alloca, borrows the run of the race that it causes.
        """
        return self.violation.execution or execution_of(self.failure)

    @property
    def inputs(self) -> list[int]:
        """The numbers of the argument sets with which the program shows the failure."""
        return list(numbers_for(self.execution.call, self.module)) if self.execution else []

    @property
    def fuel(self) -> int:
        """The interpreter's step limit for reduced versions of this program.

        It is kept near what the failing run needs, since many reduced versions never end.
        """
        if self.execution is None:
            return 0
        needed = 4 * self.execution.expected.steps
        return max(min(needed * INPUT_COUNT, SCREENING.fuel), needed, DEFINED_FUEL)

    def in_fortran(self, *, is_main: bool = True) -> str:
        """Return the case as Fortran source that makes the failing call.

        Raises Inexpressible if the program has ops that cannot be written in Fortran.
        """
        arguments = self.execution.call.arguments if self.execution else ()
        return writer.program(self.module, arguments, is_main=is_main)

    def resembles(self, other: Violation) -> bool:
        """Whether `other` is the same failure as this case's.

        Crashes that vary between runs, as after a use after free, match whatever their stacks are.
        """
        ours = self.violation
        loose = ours.kind is Kind.CRASH and (
            self.is_flaky or self.moves or self.failure.evidence.needs_poisoned_heap
        )
        loose |= _comes_after_the_pass(ours) and _comes_after_the_pass(other)
        loose |= _is_within(ours, other) or _is_within(other, ours)
        loose |= other.symptom.cause in ours.symptom.alternatives
        # Without the invalid output at hand, only the verifier's first complaint is seen.
        loose |= ours.kind is Kind.INVALID_IR and any(
            other.symptom == seen.symptom for seen in self.failure.violations
        )
        if self.moves and ours.kind is Kind.INVALID_IR and other.kind is Kind.CRASH:
            return True
        return other.kind is ours.kind and (loose or other.symptom == ours.symptom)

    def is_shown_by(self, other: Violation) -> bool:
        """Whether `other` is this case's failure, or a consequence of it such as a later trap."""
        return self.resembles(other) or self.violation.symptom.cause in other.symptom.alternatives


def _is_within(crash: Violation, other: Violation) -> bool:
    """Whether the stack of `crash` is that of `other` with one more call at its top.

    A wild pointer may survive one more call, depending on where memory happens to lie.
    """
    ours, theirs = crash.symptom.frames[1:], other.symptom.frames
    return bool(ours) and ours == theirs[: len(ours)]


def _comes_after_the_pass(violation: Violation) -> bool:
    """Whether the violation is a crash in the verifier or printer, which corrupt output causes."""
    return violation.kind is Kind.CRASH and any(map(_READERS.search, violation.symptom.frames))


def execution_of(failure: Failure) -> Execution | None:
    return next(filter(None, (violation.execution for violation in failure.violations)), None)


def numbers_for(call: Call, module: Module) -> tuple[int, ...]:
    """Return the numbers of the argument sets with which `module` gets the same call as `call`."""
    further = () if call.function in entry_points(module) else (FROM_CONSTANTS,)
    return min(call.number, FROM_CONSTANTS), *further
