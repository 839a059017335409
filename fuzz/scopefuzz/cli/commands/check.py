"""The `check` command, which judges one file."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from scopecheck.evidence import Doubt, Gap, Inconclusive, Violation
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.catalogue.steps import TRANSLATE, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import QUICK, THOROUGH
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import Verdict, verdict_of
from scopefuzz.cli import common
from scopefuzz.cli.common import out
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Result
from scopefuzz.report.results import printable
from scopefuzz.sources.text import is_fortran, programs_in
from scopefuzz.targets import Target
from scopefuzz.triage.builds import result_on

_DEFAULT_STEPS = parse("mem2reg,sroa,inline,canonicalize")
_NOT_ALL_JUDGED = 3
_NATIVE_RUN = "the lowering of the output was not fully checked"


def check(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="MLIR in any syntax, bytecode, or a .f90 file; '// -----' splits it; "
            "'-' is stdin.",
        ),
    ],
    target: common.TargetOption = None,
    pipeline: common.PipelineOption = None,
    against: Annotated[
        Path | None, typer.Option(metavar="AFTER", help="Judge what some compiler made of FILE.")
    ] = None,
    baseline: common.BaselineOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 3 unless all of it was judged.")
    ] = False,
    valgrind: Annotated[bool, typer.Option(help="Ask valgrind about a crash.")] = False,
    tool_arguments: common.ToolArguments = None,
    translator: common.TranslatorOption = None,
    thorough: Annotated[
        bool,
        typer.Option(
            "--thorough",
            help=f"Repeat each step {THOROUGH.repeats} times and not {QUICK.repeats},"
            " to catch flaky failures.",
        ),
    ] = False,
) -> None:
    """Judge one file. With no pipeline: mem2reg, sroa, inline and canonicalize, each alone.

    For Fortran, the pipeline is by default translate.
    """
    if against and (pipeline is not None or baseline):
        raise UsageError("--against goes with neither --pipeline nor --baseline")
    given = parse(pipeline) if pipeline is not None else None
    texts = programs_in(file)
    chosen = common.target_named(target, tool_arguments, translator)
    texts = programs_in(file, chosen) if is_fortran(file) else texts
    for step in given or ():
        chosen.require(step)
    programs = [Subject(chosen.read(text, str(file))) for text in texts]
    chosen = chosen.admitting(program.module for program in programs)
    checker = Checker(chosen, replace(THOROUGH if thorough else QUICK, memcheck=valgrind))
    if against:
        reports = _compare(checker, programs, against)
    else:
        usual = (TRANSLATE,) if is_fortran(file) else _DEFAULT_STEPS
        plans = [given] if given else [(step,) for step in usual if chosen.offers(step)]
        reports = [report for program in programs for report in checker.check_each(program, plans)]
    for report in reports:
        if report.rejection:
            raise UsageError(f"{file}: {chosen.name} rejects it: {first_error(report.rejection)}")
        for doubt in report.inconclusive:
            if doubt.gap.doubt is Doubt.BROKEN_TOOL:
                raise UsageError(f"{chosen.name}: {doubt.reason}")
    other = common.target_named(baseline, tool_arguments) if baseline else None
    violations, doubts = _verdicts(reports, chosen, other)
    notes = [f"{_NATIVE_RUN}: {note.reason}" for report in reports for note in report.notes]
    notes = list(dict.fromkeys([*_broken_requirements(reports, chosen), *notes]))
    verdict = verdict_of(reports, violations, doubts)
    repeats = max((report.repeats for report in reports), default=0)
    if as_json:
        _print_json(verdict, violations, doubts, notes, repeats)
    else:
        _print_text(verdict, violations, doubts, notes)
        if repeats and not violations:
            more = "" if thorough else f"; --thorough makes it {THOROUGH.repeats}"
            common.say(f"Each step was repeated {repeats} times{more}.")
    if violations:
        raise typer.Exit(1)
    if strict and verdict is not Verdict.CLEAN:
        raise typer.Exit(_NOT_ALL_JUDGED)


def _broken_requirements(reports: list[Report], target: Target) -> list[str]:
    """Return a note for each failing input that does not meet its pass's preconditions."""
    return [
        f"{failure.step.name} takes on trust that {requirement.words},"
        " which this input is not seen to keep to"
        for report in reports
        for failure in report.failures
        for requirement in target.catalogue[failure.step].unmet_by(failure.input)
    ]


def _compare(checker: Checker, programs: list[Subject], against: Path) -> list[Report]:
    outputs = programs_in(against)
    if len(outputs) != len(programs):
        raise UsageError(f"{against} holds {len(outputs)} programs, and the input {len(programs)}")
    outcomes = [checker.target.read_output(text, str(against)) for text in outputs]
    target = checker.target.admitting(outcome.module for outcome in outcomes if outcome.module)
    checker = replace(checker, target=target)
    return [checker.compare(*pair) for pair in zip(programs, outcomes, strict=True)]


def _verdicts(
    reports: list[Report], target: Target, baseline: Target | None
) -> tuple[list[tuple[str, Violation]], list[Inconclusive]]:
    violations = []
    doubts = [doubt for report in reports for doubt in report.inconclusive]
    for failure in (failure for report in reports for failure in report.failures):
        for violation in failure.violations:
            result = Result.PASSES
            if baseline:
                arguments = (target, failure.input, (failure.step,), violation, THOROUGH)
                result = result_on(baseline, *arguments, varies=failure.rate < 1)
            if result is Result.PASSES:
                violations.append((failure.step.name, violation))
            else:
                too = " too" * (result is Result.FAILS)
                gap = Gap.of(Doubt.BASELINE, violation.kind, result.value + too)
                doubts.append(Inconclusive(violation.oracle, gap))
    return violations, list(dict.fromkeys(doubts))


def _print_json(
    verdict: Verdict,
    violations: list[tuple[str, Violation]],
    doubts: list[Inconclusive],
    notes: list[str],
    repeats: int,
) -> None:
    result = {
        "verdict": verdict,
        "violations": [
            {"oracle": v.oracle, "kind": v.kind, "pass": name, "message": v.message}
            for name, v in violations
        ],
        "inconclusive": [{"oracle": doubt.oracle, "reason": doubt.reason} for doubt in doubts],
        "notes": notes,
        "repeats": repeats,
    }
    print(json.dumps(result, indent=2))


def _print_text(
    verdict: Verdict,
    violations: list[tuple[str, Violation]],
    doubts: list[Inconclusive],
    notes: list[str],
) -> None:
    lines = [f"{v.kind} in {name}, by {v.oracle}: {v.message}" for name, v in violations]
    lines += [f"inconclusive for {doubt.oracle}: {doubt.reason}" for doubt in doubts]
    if verdict is Verdict.CLEAN:
        lines = ["No violation."]
    elif verdict is not Verdict.VIOLATED:
        first = lines[0] if lines else "the target has none of the passes; name one with --pipeline"
        lines[:1] = [f"{verdict}: {first}"]
    for line in lines + [f"note: {note}" for note in notes]:
        out.print(printable(line))
