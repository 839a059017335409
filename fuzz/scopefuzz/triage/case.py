"""Case, a failure that has been confirmed by running its program alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.engine.inputs.selection import numbers_for
from scopecheck.evidence import Execution, Kind, Violation
from scopecheck.fortran import listing
from scopecheck.ir import Module
from scopefuzz.catalogue.steps import Pipeline
from scopefuzz.checking.effort import SCREENING
from scopefuzz.checking.judge import Failure
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import Target
from scopefuzz.targets.fortran import writer
from scopefuzz.triage.reproduction import Flakiness, Likeness, Sought

DEFINED_FUEL = 30_000
"""The most interpreter steps that a reproducer may take. Generated programs take far fewer."""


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
    is_minimal: bool = False
    """Whether the reducer has found that no op of the program can be taken out."""

    @property
    def is_flaky(self) -> bool:
        return Sought.of(self.violation, self.failure.rate).flakiness is Flakiness.SEEN

    @property
    def signature(self) -> Signature:
        return Signature.of(self.failure.step, self.violation)

    @property
    def execution(self) -> Execution | None:
        """The compared runs that show the failure, or None if no run is needed to show it.

        A structural violation, such as a shared alloca, borrows the run of the race that it causes.
        """
        return self.violation.execution or self.failure.execution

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
            return DEFINED_FUEL if self.failure.evidence.linked else 0
        needed = 4 * self.execution.expected.steps
        return max(min(needed * INPUT_COUNT, SCREENING.fuel), needed, DEFINED_FUEL)

    def in_fortran(self, *, is_main: bool = True) -> str:
        """Return the case as Fortran source that makes the failing call.

        Raises Inexpressible if the program has ops that cannot be written in Fortran.
        """
        if listing.is_listing(self.module):
            return listing.source_of(self.module).text
        arguments = self.execution.call.arguments if self.execution else ()
        return writer.program(self.module, arguments, is_main=is_main)

    @property
    def sought(self) -> Sought:
        """The failure as a smaller program must show it on the same build."""
        ours, likeness = self.violation, Likeness.SYMPTOM
        others = set(ours.symptom.alternatives)
        if ours.kind is Kind.INVALID_IR:
            # Without the invalid output at hand, only the verifier's first complaint is seen.
            others.update(seen.symptom.key for seen in self.failure.violations)
            likeness = Likeness.FAILURE if self.moves else likeness
        elif ours.kind is Kind.CRASH and (
            self.is_flaky or self.moves or self.failure.evidence.needs_poisoned_heap
        ):
            likeness = Likeness.KIND  # A use after free has another stack each time.
        sought = Sought.of(ours, self.failure.rate)
        return replace(
            sought, likeness=likeness, others=frozenset(others), frames=ours.symptom.frames
        )

    def as_hit(self, inputs: Sequence[int] = ()) -> Hit:
        """Return the case as sifting takes it, to be run with its own arguments and `inputs`."""
        hit = Hit.of(self.failure, self.violation, {})
        return replace(hit, inputs=(*hit.inputs, *inputs))
