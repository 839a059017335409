"""The `run` command, which runs a campaign on each target."""

from __future__ import annotations

import re
import secrets
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from scopefuzz import report as reporting
from scopefuzz.campaign import journal
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.pool import core_count
from scopefuzz.campaign.settings import Settings, SettingsFile, StoredSettings
from scopefuzz.catalogue.catalogue import Catalogue
from scopefuzz.catalogue.steps import parse
from scopefuzz.cli import common, display
from scopefuzz.cli.common import out as console
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.store import StoredCampaign
from scopefuzz.serial import Json, from_json
from scopefuzz.sources.fortran import flags_in

_DEFAULT_SECONDS = 60.0


class _FailOn(StrEnum):
    NEW = "new"
    REGRESSED = "regressed"


class _Tools(NamedTuple):
    """The options that name the builds, under the keys with which summary.json stores them."""

    target: str | None
    baseline: str | None
    tool_arguments: list[str] | None
    baseline_arguments: list[str] | None


def run(
    target: common.TargetOption = None,
    profile: common.ProfileOption = "all",
    pipeline: common.PipelineOption = None,
    time: Annotated[
        str | None, typer.Option(metavar="60s", help="How long to run, such as 90s or 8h.")
    ] = None,
    programs: common.ProgramsOption = None,
    seed: common.SeedOption = None,
    jobs: common.JobsOption = None,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", help="Where findings are kept, from one campaign to the next."),
    ] = common.DEFAULT_FOLDER,
    baseline: common.BaselineOption = None,
    inputs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Check these MLIR and Fortran files, not generated ones."),
    ] = None,
    suite: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Check these lit tests by their RUN lines, and with --time their mutants too.",
        ),
    ] = None,
    without: common.WithoutOption = None,
    added: common.WithOption = None,
    reduce: Annotated[bool, typer.Option(help="Reduce each finding.")] = True,
    resume: Annotated[
        bool, typer.Option("--resume", help="Continue the folder's campaign if it was cut short.")
    ] = False,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = "",
    settings_path: common.SettingsOption = None,
    corpus: common.CorpusOption = None,
    no_corpus: Annotated[
        bool, typer.Option("--no-corpus", help="Ignore every corpus: report their bugs as new.")
    ] = False,
    fail_on: Annotated[
        _FailOn,
        typer.Option(
            metavar="STATUS",
            help="What gives exit status 1: new, for new and regressed findings, or regressed.",
        ),
    ] = _FailOn.NEW,
    assume: common.AssumeOption = None,
    tool_arguments: common.ToolArguments = None,
    baseline_arguments: common.BaselineArguments = None,
    flang_arguments: common.FlangArguments = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Run a campaign."""
    with _reporting_a_failed_start(out) as note_start:
        file = SettingsFile.at(settings_path)
        corpus = common.corpus_folder(corpus or file.corpus)
        if suite and inputs:
            raise UsageError("give --suite or --inputs, and not both")
        if flang_arguments and not inputs:
            raise UsageError("--flang-arg is for the Fortran files of --inputs")
        names = [target] if target or not file.targets else list(file.targets)
        seconds = None if programs or inputs or suite else _DEFAULT_SECONDS
        seconds = common.seconds_in(time) if time else seconds
        asked = Settings(
            out=out,
            profile=profile,
            pipeline=parse(pipeline) if pipeline is not None else None,
            seconds=seconds and seconds / len(names),
            programs=programs,
            seed=secrets.randbelow(10**6) if seed is None else seed,
            jobs=jobs or core_count(),
            inputs=inputs,
            suite=suite,
            without=frozenset(without or ()),
            added=frozenset(added or ()),
            reduce=reduce,
            weights=file.weights,
            known=file.known,
            corpus=None if no_corpus else corpus,
            scheduler=scheduler,
            fail_on=FindingStatus(fail_on),
            lit_features=file.lit_features,
            flang_arguments=flags_in(flang_arguments),
        )
        # With several targets, each keeps its folder even in a run where one is named.
        has_folders = len(file.targets) > 1 and (target is None or target in file.targets)
        for own in filter(None, names if has_folders else ()):
            note_start(out / _folder_name(own))
        has_failed, is_incomplete, errors = False, False, []
        for name in names:
            settings = (
                replace(asked, out=out / _folder_name(name)) if name and has_folders else asked
            )
            tools = _Tools(name, baseline, tool_arguments, baseline_arguments)
            if resume and (stored := journal.unfinished(settings.out)):
                given = {"seed": seed, "pipeline": asked.stored().pipeline}
                _require_same(
                    stored.settings, {**given, "profile": None if profile == "all" else profile}
                )
                settings = _resumed(settings, stored, more_time=bool(time))
                now = tools._asdict().items()
                tools = _Tools(*(value or stored.settings.get(key) for key, value in now))
            elif resume:
                common.say(f"No campaign in {settings.out} was cut short, so a new one starts.")
            result = _run_one(settings, tools, translator, file.catalogue(assume))
            statuses = (FindingStatus(entry["status"]) for entry in result["findings"])
            has_failed |= any(status.is_at_least(asked.fail_on) for status in statuses)
            is_incomplete |= result["interrupted"] or bool(result["incomplete"])
            if result["error"]:
                errors.append(f"in {settings.out}, {result['error']}")
            if result["interrupted"]:
                break
    if errors:
        raise UsageError("; ".join(errors))
    raise typer.Exit(1 if has_failed else common.NOT_ALL_JUDGED if is_incomplete else 0)


@contextmanager
def _reporting_a_failed_start(out: Path) -> Iterator[Callable[[Path], None]]:
    """Make a folder's old CI report say that the campaign failed, until the campaign replaces it.

    Otherwise CI would read the last campaign's green report. The yielded function adds a folder.
    """
    folders: list[Path] = []

    def note_start(folder: Path) -> None:
        if (folder / "junit.xml").exists():
            with suppress(UsageError), journal.locked(folder):  # Another campaign's is left alone.
                reporting.note_failed_start(folder, "the campaign did not run to its end")
                folders.append(folder)

    note_start(out)
    try:
        yield note_start
    except (UsageError, OSError) as error:
        for folder in filter(reporting.has_failed_start, folders):
            reporting.note_failed_start(folder, f"the campaign did not start: {error}")
        raise


def _folder_name(target: str) -> str:
    return re.sub(r"[^\w+-]+", "-", target).strip("-")


def _require_same(stored: Json, given: Json) -> None:
    for key, value in given.items():
        if value is not None and value != stored[key]:
            raise UsageError(f"the campaign to resume has the {key} {stored[key]}, and not {value}")


def _resumed(asked: Settings, stored: StoredCampaign, *, more_time: bool) -> Settings:
    settings = asked.resuming(from_json(StoredSettings, stored.settings))
    if more_time:
        return replace(settings, seconds=stored.progress["elapsed"] + asked.seconds)
    return settings


def _run_one(
    settings: Settings, tools: _Tools, translator: Path | None, catalogue: Catalogue
) -> Json:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    tested = common.target_named(tools.target, tools.tool_arguments, translator, catalogue)
    other = common.baseline_for(
        tested, tools.baseline, tools.tool_arguments, tools.baseline_arguments
    )
    main, stock = common.main_beside(tested), common.stock_beside(tested)
    campaign = Campaign(tested, other, replace(settings, main=main, stock=stock))
    verb = "Going on with" if settings.resume else "Testing"
    console.print(f"{verb} {tested.name} ({tested.version}) with seed {settings.seed}")
    result = display.watch(campaign)
    display.summarize(result, settings.out)
    return result
