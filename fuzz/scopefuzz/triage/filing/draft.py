"""Writes the Markdown draft of a bug report for LLVM's issue tracker.

A draft says what its test says. Every output in it is what its own commands printed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scopecheck import process
from scopecheck.evidence import Kind
from scopecheck.fortran import listing
from scopecheck.oracles import oracle_named
from scopefuzz.catalogue.steps import TRANSLATE
from scopefuzz.findings.corpus import Record
from scopefuzz.findings.markup import block, prose
from scopefuzz.generate import driver
from scopefuzz.targets import Target
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.blame import rewrite_at_fault
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import account, fortran_test, listings, pasting
from scopefuzz.triage.filing.fortran_test import FortranTest
from scopefuzz.triage.filing.regression import LINES_SHOWN, Regression
from scopefuzz.triage.filing.repeats import trials_of_a_run

_VALID = "Valid output, or a diagnostic that refuses the input."
_EXPECTED = {
    Kind.WRONG_CODE: "The output behaves as the input does.",
    Kind.HAZARD: "Every alloca of a fixed size is in the entry block of its function.",
}
_DRIVER = (
    f"`@{driver.ENTRY}` makes one call. It prints the bits of each number as an unsigned integer,"
    " and then 0. A function that stands for external code prints its own number and its arguments."
)


@dataclass(frozen=True, slots=True)
class Draft:
    case: Case
    target: ToolTarget
    record: Record
    purpose: str
    """The test's own account of what goes wrong."""
    test: Regression | None
    """The test in MLIR, which a failure of Flang does not have."""
    fortran: Case | FortranTest | None
    """A Fortran program that shows the bug: a listing's case, or a test written from the MLIR."""
    main: Target | None

    def text(self) -> str:
        case, rewrite = self.case, rewrite_at_fault(self.case)
        is_own = listing.is_listing(case.module) or (
            not self.test and isinstance(self.fortran, Case)
        )
        parts = [
            f"# {account.title(case, self.record.title, rewrite)}",
            f"{prose(self.purpose)} {account.harm(case, self.record)}",
        ]
        if rewrite:
            parts.append(
                f"All is well until the pattern {prose(repr(rewrite.pattern))} is applied."
            )
        if self.fortran:
            parts += ["## From Fortran", *self._in_fortran(self.fortran)]
        parts += self._in_mlir(self.test) if self.test else ()
        parts += ["## Versions", account.versions(self.target, self.record, self.main)]
        parts.append(
            "Found by scopefuzz." if is_own else "The input is fuzzer-generated (by scopefuzz)."
        )
        return "\n\n".join(parts) + "\n"

    def _in_fortran(self, test: Case | FortranTest) -> Iterator[str]:
        if isinstance(test, Case):
            yield from listings.shown(test, self.target)
            return
        yield f"Save this as `{fortran_test.INPUT}`."
        yield from (block(test.program, "fortran"), block(test.command, "sh"))
        if test.prints:
            yield from ("It should print these lines, in any order:", block("\n".join(test.prints)))
        else:
            yield "It should end without an error, and print nothing."
        for _ in range(test.repeats):
            done = pasting.run(test.command, self.target, fortran_test.INPUT.name, test.program)
            if not done.ok or sorted(done.stdout.splitlines()) != list(test.prints):
                yield from ("What happens:", *(list(pasting.shown(done)) or ["It prints nothing."]))
                return

    def _in_mlir(self, test: Regression) -> Iterator[str]:
        has_driver = test.prints and "printU64" in test.program
        yield from (
            "## Input",
            f"Save this as `{pasting.INPUT}`. {_DRIVER if has_driver else ''}".strip(),
        )
        yield block(test.program, "mlir")
        yield from ("## Command", block(pasting.for_a_shell(test.shows, self.target), "sh"))
        yield from ("## Expected", *self._expected(test), "## Actual", *self._actual(test))

    def _expected(self, test: Regression) -> Iterator[str]:
        violation = self.case.violation
        if test.prints:
            yield block("\n".join(test.prints).replace("{{.*}}", "(any number)"))
            control = test.without_the_pass
            if control and test.is_met_by(pasting.run_test(test, control, self.target)):
                yield f"That is what it prints without {prose(repr(self.case.failure.step.name))}."
        elif oracle_named(violation.oracle).compares_repeats:
            yield "The same output on every run."
        else:
            yield _EXPECTED.get(violation.kind, _VALID)

    def _actual(self, test: Regression) -> Iterator[str]:
        is_translation = self.case.failure.step == TRANSLATE
        done, tries = self._failing_run(test)
        if tries > 1 or test.repeats > 1:
            yield "The failure need not show in every run. One run gave this:"
        if self.case.violation.execution and not test.prints:
            seen = account.what_happens(self.case)
            yield from () if seen in self.purpose else [prose(seen)]
        if done.stdout.startswith("; ModuleID"):
            yield from self._excerpt(done.stdout)
        else:
            is_ir = "module" in done.stdout and "diff" not in test.shows
            yield from list(pasting.shown(done, "mlir" if is_ir else "")) or ["It prints nothing."]
        if test.prints and not is_translation:
            yield f"The output of the pass, without `@{driver.ENTRY}`, is:"
            output = self.case.failure.evidence.outcome.module
            yield block(self.target.write(output or self.case.module), "mlir")

    def _failing_run(self, test: Regression) -> tuple[process.Completed, int]:
        """Return a run of the test's command that shows the failure, and its number from 1."""
        is_silent = not test.prints and self.case.violation.kind in _EXPECTED and test.repeats == 1
        most = 1 if is_silent else max(test.repeats, trials_of_a_run(self.case))
        runs = (pasting.run_test(test, test.shows, self.target) for _ in range(most))
        for tries, done in enumerate(runs, 1):
            if tries == most or not test.is_met_by(done):
                break
        return done, tries

    def _excerpt(self, llvm_ir: str) -> Iterator[str]:
        """Yield the functions of translated code that the violation names, without empty blocks."""
        message = f"{self.case.violation.message} {self.purpose}"
        functions = re.finditer(r"(?ms)^define [^@\n]*(@[^(\n]+)\(.*?^}$", llvm_ir)
        named = set(re.findall(r"@[\w.]*\w", message))
        lines = [
            line.partition(" ; preds")[0].rstrip()
            for function in functions
            if function[1] in named or not named
            for line in function[0].splitlines()
            if line
        ]
        yield "The output has:"
        yield block("\n".join(lines[:LINES_SHOWN] + ["..."] * (len(lines) > LINES_SHOWN)), "llvm")
