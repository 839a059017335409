"""The `check` command, which judges one file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from scopecheck.evidence import Doubt, Gap, Inconclusive, Kind, Violation
from scopecheck.fortran import listing
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.catalogue.steps import FLANG, TRANSLATE, Pipeline, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import QUICK, THOROUGH
from scopefuzz.checking.functions import by_function
from scopefuzz.checking.judge import Failure
from scopefuzz.checking.opinions import with_second_opinion
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import Verdict, verdict_of
from scopefuzz.cli import common
from scopefuzz.cli.verdicts import Answer, Found
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Result
from scopefuzz.sources import fortran
from scopefuzz.sources.fortran import is_fortran
from scopefuzz.sources.libraries import with_libraries, without_preloading
from scopefuzz.sources.text import programs_in
from scopefuzz.targets import Target
from scopefuzz.targets.fortran.flang import rejected
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import result_elsewhere
from scopefuzz.triage.known import Corpus
from scopefuzz.triage.recognition import Tools, filed_as

_DEFAULT_STEPS = parse("mem2reg,sroa,inline,canonicalize")
_NATIVE_RUN = "the lowering of the output was not fully checked"


def check(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="MLIR in any syntax, bytecode, or Fortran; '// -----' splits it; '-' is stdin.",
        ),
    ],
    target: common.TargetOption = None,
    pipeline: common.PipelineOption = None,
    against: Annotated[
        Path | None, typer.Option(metavar="AFTER", help="Judge what some compiler made of FILE.")
    ] = None,
    baseline: common.BaselineOption = None,
    baseline_arguments: common.BaselineArguments = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 3 unless all of it was judged.")
    ] = False,
    structural: Annotated[
        bool, typer.Option("--structural", help="Run no program, and judge only the IR.")
    ] = False,
    valgrind: Annotated[bool, typer.Option(help="Ask valgrind about a crash.")] = False,
    assume: common.AssumeOption = None,
    tool_arguments: common.ToolArguments = None,
    flang_arguments: common.FlangArguments = None,
    translator: common.TranslatorOption = None,
    thorough: Annotated[
        bool,
        typer.Option(
            "--thorough",
            help=f"Repeat each step {THOROUGH.repeats} times and not {QUICK.repeats},"
            " to catch flaky failures.",
        ),
    ] = False,
    corpus: common.CorpusOption = None,
    no_corpus: Annotated[
        bool, typer.Option("--no-corpus", help="Do not look up whether a violation is known.")
    ] = False,
) -> None:
    """Judge one file. With no pipeline: mem2reg, sroa, inline and canonicalize, each alone.

    Fortran is built with Flang and a second compiler, and run.
    """
    if against and (pipeline is not None or baseline or baseline_arguments):
        raise UsageError("--against goes with neither --pipeline nor --baseline")
    given, libraries = (None, ()) if pipeline is None else without_preloading(parse(pipeline))
    chunks = programs_in(file)
    flags = fortran.flags_in(flang_arguments)
    if flags and not is_fortran(file):
        raise UsageError(f"--flang-arg is for Fortran, which {file} is not")
    settings = SettingsFile.at(None)
    catalogue = settings.catalogue(assume)
    chosen = common.target_named(target, tool_arguments, translator, catalogue)
    other = common.baseline_for(chosen, baseline, tool_arguments, baseline_arguments)
    whole = fortran.listing_of(file, chosen, flags) if is_fortran(file) else None
    for step in given or ():
        chosen.require(step)
    if whole:
        given = given or ((TRANSLATE,) if against else (FLANG,))
        chunks = [fortran.program_for(given, whole, chosen, str(file))]
    modules = (chunk.read(chosen.read, str(file)) for chunk in chunks)
    programs = [Subject(with_libraries(module, libraries, chosen)) for module in modules]
    chosen = chosen.admitting(program.module for program in programs)
    effort = replace(THOROUGH if thorough else QUICK, memcheck=valgrind)
    checker = Checker(chosen, effort.structural if structural else effort)
    if against:
        reports = _compare(checker, programs, against)
    else:
        plans: list[Pipeline] = (
            [given] if given else [(step,) for step in _DEFAULT_STEPS if chosen.offers(step)]
        )
        reports = [report for program in programs for report in _check(checker, program, plans)]
    _require_answers(reports, chosen, file)
    if whole and not against:
        reports = with_second_opinion(checker, whole, reports)
    cases, doubts = _cases(reports, chosen, other)
    tools = Tools(chosen)
    if cases and not (no_corpus or against):
        known = common.corpus_folder(corpus or settings.corpus)
        tools = Tools(chosen, corpus=Corpus.read(known), stock=common.stock_beside(chosen))
    notes = [f"{_NATIVE_RUN}: {note.reason}" for report in reports for note in report.notes]
    if trusted := dict.fromkeys(name for report in reports for name in report.lowered_by):
        notes.append(f"some ops got their meaning from {', '.join(trusted)}")
    notes += [remark for report in reports for remark in report.remarks]
    found = [
        Found(c.violation.blamed or c.failure.step.name, c.violation, filed_as(tools, c))
        for c in cases
    ]
    # Flang's correct output for a correct program often has a hazard that is known.
    for one in [one for one in found if whole and one.known and one.violation.kind is Kind.HAZARD]:
        found.remove(one)
        notes.append(f"a known hazard in {one.pass_name}: {one.violation.message}")
    answer = Answer(
        verdict_of(reports, found, doubts),
        found,
        doubts,
        list(dict.fromkeys([*_broken_requirements(reports, chosen), *notes])),
        max((report.repeats for report in reports), default=0),
        list(dict.fromkeys(step.name for report in reports for step in report.uncompared)),
    )
    if as_json:
        answer.print_json()
    else:
        answer.print_text()
        if answer.repeats and not found:
            more = "" if thorough else f"; --thorough makes it {THOROUGH.repeats}"
            common.say(f"Each step was repeated {answer.repeats} times{more}.")
    if found:
        raise typer.Exit(1)
    if answer.verdict is Verdict.UNJUDGED or (strict and answer.verdict is Verdict.PARTIAL):
        raise typer.Exit(common.NOT_ALL_JUDGED)


def _check(checker: Checker, program: Subject, plans: list[Pipeline]) -> list[Report]:
    wholes = zip(checker.check_each(program, plans), plans, strict=True)
    return [report for pair in wholes for report in by_function(checker, *pair).values()]


def _compare(checker: Checker, programs: list[Subject], against: Path) -> list[Report]:
    outputs = programs_in(against)
    if len(outputs) != len(programs):
        raise UsageError(f"{against} holds {len(outputs)} programs, and the input {len(programs)}")
    outcomes = [chunk.read(checker.target.read_output, str(against)) for chunk in outputs]
    target = checker.target.admitting(outcome.module for outcome in outcomes if outcome.module)
    checker = replace(checker, target=target)
    return [checker.compare(*pair) for pair in zip(programs, outcomes, strict=True)]


def _require_answers(reports: list[Report], target: Target, file: Path) -> None:
    for report in reports:
        if report.rejection and listing.is_listing(report.subject.module):
            raise rejected(str(file), report.rejection)
        if report.rejection:
            raise UsageError(f"{file}: {target.name} rejects it: {first_error(report.rejection)}")
        for doubt in report.inconclusive:
            if doubt.gap.doubt is Doubt.BROKEN_TOOL:
                raise UsageError(f"{target.name}: {doubt.reason}")


def _broken_requirements(reports: list[Report], target: Target) -> list[str]:
    """Return a note for each failing input that does not meet its pass's preconditions."""
    return [
        f"{failure.step.name} takes on trust that {requirement.words},"
        " which this input is not seen to keep to"
        for report in reports
        for failure in report.failures
        for requirement in target.catalogue[failure.step].unmet_by(failure.input)
    ]


def _cases(
    reports: list[Report], target: Target, baseline: Target | None
) -> tuple[list[Case], list[Inconclusive]]:
    """Return the distinct violations that the baseline lacks, and all inconclusive results."""
    cases: dict[tuple[str, str, str], Case] = {}
    doubts = [doubt for report in reports for doubt in report.inconclusive]
    for failure in (failure for report in reports for failure in report.failures):
        for violation in failure.violations:
            case = Case(target, failure.input, (failure.step,), failure, violation)
            result = result_elsewhere(case, baseline) if baseline else Result.PASSES
            if result is Result.PASSES:
                cases.setdefault((failure.step.name, violation.oracle, violation.message), case)
            else:
                doubts.append(_on_baseline(failure, violation, result))
    return list(cases.values()), list(dict.fromkeys(doubts))


def _on_baseline(failure: Failure, violation: Violation, result: Result) -> Inconclusive:
    if not result.is_verdict:
        raise UsageError(
            f"the baseline gives no verdict on this failure, as there it {result.value}:"
            f" {violation.kind} in {failure.step.name}: {violation.message}"
        )
    said = result.value + (" too" if result is Result.FAILS else "")
    return Inconclusive(violation.oracle, Gap.of(Doubt.BASELINE, violation.kind, said))
