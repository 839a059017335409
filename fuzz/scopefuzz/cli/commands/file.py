"""The `file` command, which turns a failure into a lit test and a draft report."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.catalogue.steps import spell
from scopefuzz.cli import common, subjects
from scopefuzz.cli.commands.mark import set_mark
from scopefuzz.cli.common import out
from scopefuzz.errors import UsageError
from scopefuzz.findings.corpus import OnMain, Record, has_record
from scopefuzz.findings.marks import Mark, State
from scopefuzz.sources.text import read_text
from scopefuzz.targets import toolchains
from scopefuzz.targets.opt import portable
from scopefuzz.triage import filing


def _record_of(path: Path) -> Record | None:
    text = read_text(path) if path.is_file() else ""
    return Record.read(text, path) if has_record(text) else None


def _newest_with(record: Record) -> str | None:
    """Return the name of the newest build at hand that has a recorded bug."""
    names = [found.name for found in map(toolchains.find, record.fails_on) if found]
    on_main = toolchains.MAIN if record.on_main is OnMain.FAILS and toolchains.main() else None
    return names[-1] if names else on_main


def file(
    what: subjects.Argument,
    pipeline: common.PipelineOption = None,
    target: common.TargetOption = None,
    folder: Annotated[
        Path, typer.Option("--corpus", metavar="DIR", help="Where the test goes.")
    ] = Path("corpus"),
    drafts: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the report and its test go.")
    ] = Path("reports/drafts"),
    name: Annotated[
        str,
        typer.Option(
            "--name", metavar="NAME", help="The test's name. Default: made from the symptom."
        ),
    ] = "",
    upstream: Annotated[
        str, typer.Option(metavar="N", help="The upstream issue or pull request, or 'none'.")
    ] = "",
    main: Annotated[
        str | None,
        typer.Option(
            metavar="T", help="A build of LLVM's main. Default: mlir-main, if it is here."
        ),
    ] = None,
    store: subjects.StoreOption = subjects.DEFAULT_STORE,
    assume: common.AssumeOption = None,
    tool_arguments: common.ToolArguments = None,
    flang_arguments: common.FlangArguments = None,
    translator: common.TranslatorOption = None,
    title: Annotated[
        str,
        typer.Option(
            metavar="TEXT",
            help="The bug's root cause in words, as 'bugs' lists it."
            " Tests with one title are one bug.",
        ),
    ] = "",
    about: Annotated[
        str,
        typer.Option(metavar="TEXT", help="What goes wrong and why, for the test and the report."),
    ] = "",
    fortran: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Fortran program that shows the same bug with Flang."),
    ] = None,
) -> None:
    """Write a lit test for the corpus, and draft a report with a copy for upstream.

    For a test of a corpus and no --pipeline, write only the draft again.
    """
    if upstream not in ("", "none") and not upstream.isdecimal():
        raise UsageError(f"--upstream takes a number or 'none', and not '{upstream}'")
    record = None if pipeline else _record_of(Path(what))
    if record:
        pipeline, target = spell(record.pipeline), target or _newest_with(record)
    reproducer, known = (
        subjects.resolve(what, pipeline, store, flang_arguments),
        SettingsFile.at(None).known,
    )
    kind = record.kind if record else None
    case = reproducer.confirm(target, tool_arguments, kind, translator, assume)
    arguments = portable(case.target.arguments)
    newest = common.target_named(main, tool_arguments) if main else common.main_beside(case.target)
    newest = newest or (case.target if case.target.name == toolchains.MAIN else None)
    program = fortran and subjects.resolve(str(fortran), None, store, flang_arguments)
    in_fortran = program.confirm(target, None) if program else None
    title, about = (" ".join(text.split()) for text in (title, about))
    settings = filing.Filing(folder, drafts, name, upstream, newest, title, about, in_fortran)
    if record:
        for path in filing.draft_again(case, Path(what), settings):
            out.print(f"Wrote {path}")
        return
    filed = filing.file(case, common.releases(arguments), settings)
    for path in filed.written:
        out.print(f"Wrote {path}")
    for path, fixed in filed.tests.items():
        rest = (
            f"passes on {fixed.version}" if fixed else "no build at hand has the fix and can run it"
        )
        out.print(f"{path} fails on {case.target.version}, and {rest}.")
    if not filed.tests:
        out.print("There is no lit test, since no run of the program alone showed the failure.")
    if reproducer.finding:
        mark = Mark(State.FILED, str(next(iter(filed.tests or filed.written))))
        set_mark(what, mark, store, known, replaces=False)
