"""The `bisect` command, which tries a reproducer on several builds."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from scopecheck.evidence import Kind
from scopefuzz.catalogue.steps import spell
from scopefuzz.cli import common, subjects
from scopefuzz.cli.common import out
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Result
from scopefuzz.targets import Target, toolchains
from scopefuzz.targets.opt import portable
from scopefuzz.triage import builds
from scopefuzz.triage.replay import sought_in
from scopefuzz.triage.reproduction import Sought

_CANNOT_TELL = 125
"""The exit status that tells `git bisect run` to skip a commit."""


def bisect(
    what: subjects.Argument,
    pipeline: common.PipelineOption = None,
    build_names: Annotated[
        list[str] | None,
        typer.Option(
            "--build",
            "--target",
            metavar="T",
            help="A build to try. May repeat. One alone suits 'git bisect run'.",
        ),
    ] = None,
    releases: Annotated[
        bool, typer.Option("--releases", help="With one build, try the releases too.")
    ] = False,
    kind: Annotated[
        Kind | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help=f"The failure to look for: {common.one_of(Kind)}. Default: any.",
        ),
    ] = None,
    store: subjects.StoreOption = subjects.DEFAULT_STORE,
    tool_arguments: common.ToolArguments = None,
    flang_arguments: common.FlangArguments = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Say on which releases and builds a reproducer fails.

    With one build: exit status 0 if it passes, 1 if it fails, 125 if the build cannot tell.
    """
    reproducer = subjects.resolve(what, pipeline, store, flang_arguments)
    finding, names = reproducer.finding, build_names or []
    arguments = tool_arguments or (finding.tool_arguments if finding else ())
    alone = len(names) == 1 and not releases
    targets: list[Target] = [] if alone else [*common.releases(arguments)]
    if not alone and toolchains.main() and toolchains.MAIN not in names:
        targets.append(common.target_named(toolchains.MAIN, portable(arguments)))
    try:
        targets += [common.target_named(name, arguments, translator) for name in names]
    except UsageError as error:
        if not alone:
            raise
        common.say(f"scopefuzz: {error}")
        raise typer.Exit(_CANNOT_TELL) from error
    if not targets:
        raise UsageError("no MLIR found; name a --build, or: scopefuzz toolchain install 21")
    if len(reproducer.programs) > 1:
        raise UsageError(
            f"{what} holds several programs; 'scopefuzz reduce' gives the one that fails"
        )
    ((text, _),) = reproducer.programs_for(targets[0])
    if kind:
        sought: Sought | None = Sought(kind)
    elif finding:
        sought = Sought.of_finding(finding)
    else:
        sought = sought_in(text, Path(what))
    rows = builds.bisect(targets, text, reproducer.pipeline, sought)
    for row in rows:
        out.print(
            f"{row.target.name:9} {row.target.version:10} {row.result.value:17} {row.message}"
        )
    results = {row.result for row in rows}
    if Result.UNJUDGED in results and sought is None:
        common.say("If the bug is not wrong code, say what it is with --kind.")
    if alone and results.isdisjoint((Result.FAILS, Result.PASSES)):
        raise typer.Exit(_CANNOT_TELL)
    if results <= {Result.UNPARSED, Result.LACKING}:
        raise UsageError(f"no target can read {what} and run {spell(reproducer.pipeline)}")
    raise typer.Exit(int(Result.FAILS in results))
