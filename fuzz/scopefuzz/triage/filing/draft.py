"""Writes the Markdown draft of a bug report for LLVM's issue tracker."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scopecheck.evidence import Kind, Status
from scopecheck.fortran import listing
from scopecheck.fortran.statements import DIRECTIVE
from scopecheck.ir import print_module
from scopecheck.oracles.diagnostics import stack_of
from scopefuzz.catalogue.steps import FLANG, TRANSLATE
from scopefuzz.findings.finding import Result
from scopefuzz.findings.markup import block, span
from scopefuzz.findings.shape import shape_of
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.blame import Rewrite
from scopefuzz.triage.builds import Row
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import directives, fortran_test, listings
from scopefuzz.triage.filing.fortran_test import FortranTest
from scopefuzz.triage.filing.regression import LINES_SHOWN, Regression, joined, stages_of

_INPUT = "input.mlir"
_EXPECTED = {
    Kind.WRONG_CODE: "the output behaves as the input does",
    Kind.HANG: "it finishes, with valid IR or a diagnostic",
    Kind.HAZARD: "the output keeps to the conventions that back ends rely on",
}
_VALID = "valid IR, or a diagnostic that refuses the input"
_SUBSTITUTIONS = {
    "%%": "%",
    "%s": _INPUT,
    "%t": "output",
    "%mlir_c_runner_utils": '"$(ls "$LIB"/libmlir_c_runner_utils.so* | head -n 1)"',
    "%libomp": '"$LIB/libomp.so"',
}


@dataclass(frozen=True, slots=True)
class Draft:
    case: Case
    target: ToolTarget
    tests: Sequence[Regression]
    rewrite: Rewrite | None
    rows: Sequence[Row]
    on_main: Row | None
    upstream: str
    fortran: FortranTest | None = None

    def text(self) -> str:
        is_listing = listing.is_listing(self.case.module)
        seen = (
            f"Seen with MLIR {self.target.version}. The input is fuzzer-generated (by scopefuzz)."
        )
        parts = [
            f"# {self._title()}",
            (f"Seen with Flang {self.target.version}, by scopefuzz." if is_listing else seen)
            + (f" Related: #{self.upstream}." if self.upstream.isdecimal() else ""),
            *(self._in_mlir(self.tests[-1]) if self.tests else ()),
            *(listings.shown(self.case) if is_listing else ()),
            *(self._in_fortran(self.fortran) if self.fortran and not is_listing else ()),
            "## Actual",
            *self._actual(),
            *self._place(),
            "## Releases",
            "\n".join(["| Release | Result |", "|---|---|", *map(_row, self.rows)]),
            self._main(),
        ]
        return "\n\n".join(parts) + "\n"

    def _in_mlir(self, test: Regression) -> list[str]:
        case, violation = self.case, self.case.violation
        program, command = test.program, test.shows
        # What a pass does wrong is plainest in its output, with no code to run it.
        is_run = bool(test.prints) and case.failure.step == TRANSLATE
        if test.prints and not is_run:
            program, command = directives.program_text(case), joined(stages_of(case, self.target))
        expected = violation.expected or _EXPECTED.get(violation.kind, _VALID)
        printed = "\n".join(test.prints).replace("{{.*}}", "(any number)")
        return [
            "## Input",
            f"Save this as `{_INPUT}`.",
            block(program, "mlir"),
            "## Command",
            block(self._for_a_shell(command), "sh"),
            "## Expected",
            block(expected),
            *(["The command prints:", block(printed)] if is_run else []),
        ]

    def _in_fortran(self, test: FortranTest) -> list[str]:
        printing = ["It should print these lines, in any order:", block("\n".join(test.prints))]
        return [
            "## From Fortran",
            f"Save this as `{fortran_test.INPUT}`.",
            block(test.program, "fortran"),
            block(test.command, "sh"),
            *(printing if test.prints else ["It should end without an error, and print nothing."]),
        ]

    def _title(self) -> str:
        case, symptom = self.case, self.case.violation.symptom
        name = case.failure.step.name
        what = symptom.headline or case.violation.kind
        if self.rewrite:
            what += f" in the pattern {self.rewrite.pattern}"
        elif symptom.culprit and not symptom.cause_names_culprit:
            what += f" at {symptom.culprit}"
        elif not (symptom.culprit or symptom.frames or symptom.blame):
            parts = sorted(part.removeprefix(DIRECTIVE) for part in shape_of(case.module))
            what += f" with {', '.join(parts) or 'an empty function'}"
        # An issue's title is plain text, so nothing in it needs escaping.
        places = {TRANSLATE.name: "[mlir] mlir-translate:", FLANG.name: "[flang][OpenMP]"}
        return " ".join(f"{places.get(name, f'[mlir] {name}:')} {what}".split())

    def _for_a_shell(self, command: str) -> str:
        pattern = "|".join(_SUBSTITUTIONS)
        plain = re.sub(pattern, lambda match: _SUBSTITUTIONS[match[0]], command)
        if "$LIB" not in plain or not (runner := self.target.toolchain.runner()):
            return plain
        libraries = f'LIB=$(dirname "$(realpath "$(command -v {runner.name})")")/../lib\n'
        return libraries + plain.replace(" mlir-runner ", f" {runner.name} ")

    def _actual(self) -> Iterator[str]:
        violation, outcome = self.case.violation, self.case.failure.evidence.outcome
        yield block(violation.message)
        if outcome.status is Status.INVALID:
            said = outcome.diagnostics.replace("/dev/stdin", _INPUT).replace("<stdin>", _INPUT)
            # The tool was given the generic form, whose lines are not those of the input.
            lines = re.sub(rf"{_INPUT}:\d+:\d+: ", "", said).splitlines()
            yield block("\n".join(lines[:LINES_SHOWN]))
        if outcome.module:
            is_valid = outcome.status is Status.OUTPUT
            yield "The output is:"
            yield block((self.target.write if is_valid else print_module)(outcome.module), "mlir")
        elif outcome.llvm and not violation.is_native:
            functions = re.findall(r"(?ms)^define .*?^}$", outcome.llvm.text)
            marked = [getattr(culprit, "text", "") for culprit in violation.culprits]
            for text in [f for f in functions if any(line in f for line in marked)][:1]:
                yield block("\n".join(text.splitlines()[:LINES_SHOWN]), "llvm")

    def _place(self) -> Iterator[str]:
        if rewrite := self.rewrite:
            yield "## The rewrite at fault"
            yield f"All is well until the pattern {span(rewrite.pattern)} is applied to:"
            yield block(self.target.write(rewrite.before), "mlir")
        if stack := stack_of(self.case.failure.evidence.outcome.diagnostics):
            yield "## Stack"
            yield block("\n".join(stack[:LINES_SHOWN]))

    def _main(self) -> str:
        if self.on_main is None:
            return "It was not checked on main."
        result, version = self.on_main.result, self.on_main.target.version
        verdicts = {Result.FAILS: "Main has it too", Result.PASSES: "Main does not have it"}
        return f"{verdicts.get(result, f'On main it {result.value}')} ({version})."


def _row(row: Row) -> str:
    return f"| {row.target.version} | {row.result.value} |"
