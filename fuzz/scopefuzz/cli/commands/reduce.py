"""The `reduce` command, which makes a failing program small."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer
from rich.live import Live
from rich.text import Text

from scopecheck.evidence import Kind
from scopecheck.fortran import listing
from scopefuzz.catalogue.steps import spell
from scopefuzz.checking.incidents import recording_incidents
from scopefuzz.cli import common, subjects
from scopefuzz.errors import Incident, InternalError, UsageError
from scopefuzz.sources.fortran import is_fortran
from scopefuzz.triage import case, reduction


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
    kind: Annotated[
        Kind | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help=f"Which of several failures to keep: {common.one_of(Kind)}.",
        ),
    ] = None,
    time: Annotated[str, typer.Option(metavar="10m", help="The longest time to spend.")] = "10m",
    store: subjects.StoreOption = subjects.DEFAULT_STORE,
    assume: common.AssumeOption = None,
    tool_arguments: common.ToolArguments = None,
    flang_arguments: common.FlangArguments = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Make a failing program as small as it will go. Ctrl-C keeps the best so far."""
    seconds = common.seconds_in(time)
    if output and not output.absolute().parent.is_dir():
        raise UsageError(f"cannot write {output}: no such folder")
    failing = subjects.resolve(what, pipeline, store, flang_arguments).confirm(
        target, tool_arguments, kind, translator, assume
    )
    size, best, incidents = failing.module.op_count(), failing, list[Incident]()
    with Live(console=common.err, transient=True, auto_refresh=False) as live:

        def note(smaller: case.Case) -> None:
            nonlocal best
            best = smaller
            live.update(Text(f"{smaller.module.op_count()} of {size} ops left"), refresh=True)

        try:
            with recording_incidents(incidents, failing.module, failing.failure.step):
                prepared = reduction.prepared(failing)
                best = reduction.reduce(prepared, seconds=seconds, on_progress=note)
        except KeyboardInterrupt:
            common.say("Interrupted, so this is the best so far.")
    steps = spell(best.pipeline)
    options = ["--pipeline", steps, *(f"--tool-arg={flag}" for flag in best.target.arguments)]
    text = f"// {best.violation.kind} with {shlex.join(options)}\n{best.target.write(best.module)}"
    is_listing = listing.is_listing(best.module)
    if is_listing or (output and is_fortran(output)):
        text = best.in_fortran()
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        print(text, end="")
    unit, left = "ops", best.module.op_count()
    if is_listing:
        unit, size, left = "lines", failing.in_fortran().count("\n"), text.count("\n")
    common.say(f"From {size} {unit} to {left}, in {steps}: {best.violation.message}")
    for incident in incidents:  # The best so far has been written.
        raise InternalError(incident)
