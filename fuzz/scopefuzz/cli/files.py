"""`check` and `reduce`."""

from __future__ import annotations

import json
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.live import Live
from rich.text import Text

from scopecheck.evidence import Doubt, Gap, Inconclusive, Kind, Violation
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.catalogue.passes import spec_of
from scopefuzz.checking.checker import Checker, Report
from scopefuzz.checking.effort import QUICK, THOROUGH
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import Verdict, verdict_of
from scopefuzz.cli import common, subjects
from scopefuzz.cli.common import out
from scopefuzz.errors import UsageError
from scopefuzz.report.results import printable
from scopefuzz.sources.text import is_fortran, programs_in
from scopefuzz.targets import Target, pipelines
from scopefuzz.triage import case, reduction
from scopefuzz.triage.builds import Result, result_on

_DEFAULT_STEPS = ("mem2reg", "sroa", "inline", "canonicalize")
_NOT_ALL_JUDGED = 3
_NATIVE_RUN = "the lowering of the output was not fully checked"


def check(
    file: Annotated[
        Path,
        typer.Argument(
            help="MLIR in any syntax, bytecode, or a .f90 file; '// -----' splits it; '-' is stdin."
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
            " for failures that come and go.",
        ),
    ] = False,
) -> None:
    """Judge one file. With no pipeline: mem2reg, sroa, inline and canonicalize, each alone.

    For Fortran, the pipeline is by default translate.
    """
    if against and (pipeline is not None or baseline):
        raise UsageError("--against goes with neither --pipeline nor --baseline")
    given = pipelines.parse(pipeline) if pipeline is not None else None
    texts = programs_in(file)
    chosen = common.target_named(target, tool_arguments, translator)
    texts = programs_in(file, chosen) if is_fortran(file) else texts
    checker = Checker(chosen, replace(THOROUGH if thorough else QUICK, memcheck=valgrind))
    for step in given or ():
        chosen.require(step)
    programs = [Subject(chosen.read(text, str(file))) for text in texts]
    if against:
        reports = _compare(checker, programs, against)
    else:
        usual = (pipelines.TRANSLATE,) if is_fortran(file) else _DEFAULT_STEPS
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
    notes = list(dict.fromkeys([*_broken_requirements(reports), *notes]))
    verdict = verdict_of(reports, violations, doubts)
    repeats = max((report.repeats for report in reports), default=0)
    if as_json:
        _print_json(verdict, violations, doubts, notes, repeats)
    else:
        _print_text(verdict, violations, doubts, notes)
        if repeats and not violations:
            more = "" if thorough else f"; --thorough makes it {THOROUGH.repeats}"
            common.say(f"Each step was repeated {repeats} times{more}.")
    raise typer.Exit(
        1 if violations else _NOT_ALL_JUDGED * (strict and verdict is not Verdict.CLEAN)
    )


def _broken_requirements(reports: list[Report]) -> list[str]:
    """The failure may then be the input's fault."""
    failures = (
        (pipelines.pass_name(f.step), f.input) for report in reports for f in report.failures
    )
    return [
        f"{name} takes on trust that {requirement.words}, which this input is not seen to keep to"
        for name, module in failures
        for requirement in spec_of(name).unmet_by(module)
    ]


def _compare(checker: Checker, programs: list[Subject], against: Path) -> list[Report]:
    outputs = programs_in(against)
    if len(outputs) != len(programs):
        raise UsageError(f"{against} holds {len(outputs)} programs, and the input {len(programs)}")
    pairs = zip(programs, outputs, strict=True)
    return [
        checker.compare(p, checker.target.read_output(text, str(against)), "unknown")
        for p, text in pairs
    ]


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
                violations.append((pipelines.pass_name(failure.step), violation))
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


def reduce(
    what: subjects.Argument,
    pipeline: common.PipelineOption = None,
    target: common.TargetOption = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="Where to write it, as Fortran for .f90. Default: standard output.",
        ),
    ] = None,
    kind: Annotated[Kind | None, typer.Option(help="Which failure to keep, of several.")] = None,
    time: Annotated[str, typer.Option(metavar="10m", help="The longest time to spend.")] = "10m",
    store: subjects.StoreOption = subjects.DEFAULT_STORE,
    tool_arguments: common.ToolArguments = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Make a failing program as small as it will go. Ctrl-C keeps the best so far."""
    seconds = common.seconds_in(time)
    if output and not output.absolute().parent.is_dir():
        raise UsageError(f"cannot write {output}: no such folder")
    failing = subjects.resolve(what, pipeline, store).confirm(
        target, tool_arguments, kind, translator
    )
    size, best = failing.module.op_count(), failing
    with Live(console=common.err, transient=True, auto_refresh=False) as live:

        def note(smaller: case.Case) -> None:
            nonlocal best
            best = smaller
            live.update(Text(f"{smaller.module.op_count()} of {size} ops left"), refresh=True)

        try:
            best = reduction.reduce(reduction.prepared(failing), seconds=seconds, on_progress=note)
        except KeyboardInterrupt:
            common.say("Interrupted, so this is the best so far.")
    steps = ",".join(best.pipeline)
    options = ["--pipeline", steps, *(f"--tool-arg={flag}" for flag in best.target.arguments)]
    text = f"// {best.violation.kind} with {shlex.join(options)}\n{best.target.write(best.module)}"
    if output and is_fortran(output):
        text = best.in_fortran()
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        print(text, end="")
    common.say(f"From {size} ops to {best.module.op_count()}, in {steps}: {best.violation.message}")
