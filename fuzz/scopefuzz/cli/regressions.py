"""`bisect`, `file`, `replay` and `bugs`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from scopecheck.evidence import Kind
from scopefuzz.campaign.settings import SettingsFile
from scopefuzz.cli import common, morning, subjects
from scopefuzz.cli.common import out
from scopefuzz.errors import UsageError
from scopefuzz.findings.marks import Mark, State
from scopefuzz.targets import Target, toolchains
from scopefuzz.targets.opt import portable
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage import builds, corpus, filing, listing
from scopefuzz.triage.builds import Result, Sought

_CANNOT_TELL = 125
"""What `git bisect run` takes for "skip this commit"."""


def _releases(arguments: list[str] | tuple[str, ...] | None) -> list[ToolTarget]:
    return [ToolTarget(toolchain, arguments or ()) for toolchain in toolchains.installed()]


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
        Kind | None, typer.Option(help="The failure to look for. Default: any.")
    ] = None,
    store: subjects.StoreOption = subjects.DEFAULT_STORE,
    tool_arguments: common.ToolArguments = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Say on which releases and builds a reproducer fails.

    With one build: exit status 0 if it passes, 1 if it fails, 125 if the build cannot tell.
    """
    reproducer = subjects.resolve(what, pipeline, store)
    finding, names = reproducer.finding, build_names or []
    arguments = tool_arguments or (finding.tool_arguments if finding else ())
    alone = len(names) == 1 and not releases
    targets: list[Target] = [] if alone else [*_releases(arguments)]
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
    (text,) = reproducer.programs_for(targets[0])
    if kind:
        sought: Sought | None = Sought(kind)
    elif finding:
        sought = Sought(finding.signature.kind, finding.signature.text, finding.oracle)
    else:
        sought = corpus.sought_in(text, Path(what))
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
    if results == {Result.UNPARSED}:
        raise UsageError(f"no target can read {what} and run {','.join(reproducer.pipeline)}")
    raise typer.Exit(int(Result.FAILS in results))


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
        str, typer.Option(help="The test's name. Default: made from the symptom.")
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
    tool_arguments: common.ToolArguments = None,
    translator: common.TranslatorOption = None,
    title: Annotated[
        str, typer.Option(help="Its root cause, for 'bugs'. Tests with one title are one bug.")
    ] = "",
) -> None:
    """Write a lit test for the corpus, and draft a report with a copy for upstream."""
    if upstream not in ("", "none") and not upstream.isdecimal():
        raise UsageError(f"--upstream takes a number or 'none', and not '{upstream}'")
    reproducer, known = subjects.resolve(what, pipeline, store), SettingsFile.at(None).known
    case = reproducer.confirm(target, tool_arguments, None, translator)
    arguments = portable(case.target.arguments)
    newest = common.target_named(main, tool_arguments) if main else common.main_beside(case.target)
    newest = newest or (case.target if case.target.name == toolchains.MAIN else None)
    settings = filing.Filing(folder, drafts, name, upstream, newest, " ".join(title.split()))
    filed = filing.file(case, _releases(arguments), settings)
    for path in filed.written:
        out.print(f"Wrote {path}")
    for path, fixed in filed.tests.items():
        rest = (
            f"passes on {fixed.version}" if fixed else "no build at hand has the fix and can run it"
        )
        out.print(f"{path} fails on {case.target.version}, and {rest}.")
    if reproducer.finding:
        mark = Mark(State.FILED, str(next(iter(filed.tests))))
        morning.set_mark(what, mark, store, known, replaces=False)


def replay(
    folder: Annotated[
        Path, typer.Argument(metavar="[CORPUS]", help="A folder, or one file.")
    ] = Path("corpus"),
    target: common.TargetOption = None,
    tool_arguments: common.ToolArguments = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Say of each corpus file whether it still fails, is fixed, or has regressed."""
    files = corpus.files_in(folder)
    chosen = common.target_named(target, tool_arguments, translator)
    states: Counter[corpus.State] = Counter()
    for path in files:
        state, message = corpus.replay(path, chosen)
        states[state] += 1
        out.print(
            f"{state:19} {path}"
            + (f": {message}" if state.is_news or state is corpus.State.NOT_APPLICABLE else "")
        )
    out.print(
        f"On {chosen.name}: " + ", ".join(f"{count} {state}" for state, count in states.items())
    )
    raise typer.Exit(int(any(state.is_news for state in states)))


def bugs(
    folder: Annotated[Path, typer.Argument(metavar="[CORPUS]")] = Path("corpus"),
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="OUT", help="Default: standard output."),
    ] = None,
) -> None:
    """List a corpus's root causes as Markdown, from the records of its files."""
    text = listing.page(folder, output.parent if output else Path())
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        print(text, end="")
