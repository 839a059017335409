"""The `vet` command, which looks for a program that a patch breaks."""

from __future__ import annotations

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from scopefuzz.campaign.baseline.vetting import broken_by_patch
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.pool import core_count
from scopefuzz.campaign.settings import Settings, SettingsFile
from scopefuzz.catalogue.steps import Pass, Step, parse
from scopefuzz.cli import common, display
from scopefuzz.errors import UsageError
from scopefuzz.report import comment
from scopefuzz.report.results import printable, title
from scopefuzz.sources.lit import Reader, files_in
from scopefuzz.sources.patch import concerns_of
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target

_DEFAULT_SECONDS = 120.0


def vet(
    target: common.TargetOption = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="T", help="The build without the patch. Default: the same tool."),
    ] = None,
    tool_arguments: common.ToolArguments = None,
    baseline_arguments: common.BaselineArguments = None,
    diff: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The patch, or - to read it. Its tests and passes are vetted."
        ),
    ] = None,
    suite: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The lit tests to start from, or for --diff to search."),
    ] = None,
    pipeline: common.PipelineOption = None,
    profile: common.ProfileOption = "all",
    time: Annotated[
        str | None, typer.Option(metavar="2m", help="How long to search. Default: 2m.")
    ] = None,
    programs: common.ProgramsOption = None,
    seed: common.SeedOption = None,
    jobs: common.JobsOption = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where comment.md and the findings are written.")
    ] = Path("reports/vet"),
    settings_path: common.SettingsOption = None,
    assume: common.AssumeOption = None,
    translator: common.TranslatorOption = None,
) -> None:
    """Look for a program that the baseline gets right and the target does not.

    Exit status: 1 if there is one, 0 if not, and 3 if the two builds never differed.
    """
    if not (baseline or baseline_arguments):
        raise UsageError("give --baseline, or --baseline-arg if only a plugin differs")
    (out / comment.FILE_NAME).unlink(missing_ok=True)
    file = SettingsFile.at(settings_path)
    seconds = common.seconds_in(time) if time else None if programs else _DEFAULT_SECONDS
    new = common.target_named(target, tool_arguments, translator, file.catalogue(assume))
    old = common.baseline_for(new, baseline, tool_arguments, baseline_arguments)
    if old is None:
        raise UsageError(f"the baseline must be another build of {new.name}")
    settings = Settings(
        out,
        profile,
        parse(pipeline) if pipeline is not None else None,
        seconds,
        programs,
        seed=secrets.randbelow(10**6) if seed is None else seed,
        jobs=jobs or core_count(),
        suite=suite,
        weights=file.weights,
        known=file.known,
        corpus=common.corpus_folder(file.corpus),
        lit_features=file.lit_features,
    )
    settings = _for_patch(settings, diff, new) if diff else settings
    old = old.skipping_unknown_passes()
    campaign = Campaign(new, old, settings)
    if new.fingerprint == old.fingerprint:
        reason = "The target and the baseline are the same build, with the same flags."
        _write_comment(out, comment.render_without_a_run(reason))
        common.out.print(f"Nothing was tested. {reason}")
        raise typer.Exit(common.NOT_ALL_JUDGED)
    common.out.print(f"Vetting {new.name} against {old.name} with seed {settings.seed}")
    summary = display.watch(campaign)
    blamed = broken_by_patch(settings, new, old)
    steps = map(Step.of, summary["passes"])
    added = [step.name for step in steps if isinstance(step, Pass) and old.lacks(step)]
    notes = [f"The baseline has no pass {name}, so all that it does is new." for name in added]
    if lost := summary["lost_passes"]:
        notes.append(f"Not tried, as one of the builds lacks them: {display.first_of(lost)}.")
    _write_comment(out, comment.render(blamed, summary, notes))
    lines = ["", comment.figures(summary), *notes, f"{comment.headline(blamed, summary)}."]
    common.out.print(printable("\n".join(lines)))
    for broken in blamed:
        finding = broken.finding
        common.out.print(printable(f"  {finding.id}  {title(finding)}{broken.remark}"))
        common.out.print(printable(f"    {finding.command}"))
    common.out.print(f"See {out / comment.FILE_NAME}")
    if summary["error"] and not blamed:
        raise UsageError(summary["error"])
    is_incomplete = summary["interrupted"] or summary["incomplete"]
    raise typer.Exit(1 if blamed else common.NOT_ALL_JUDGED if is_incomplete else 0)


def _for_patch(settings: Settings, diff: Path, target: Target) -> Settings:
    """Return the settings with the patch's tests, or else with its passes, if it has either."""
    concerns = concerns_of(read_text(diff), str(diff), settings.suite)
    reader = Reader(target, settings.pipeline, settings.lit_features)
    if tests := [path for path in files_in(concerns.tests) if any(reader.tests_in(path))]:
        common.out.print(f"Tests of the patch: {display.first_of(list(map(str, tests)))}")
        return replace(settings, tests=tuple(tests))
    for skipped in reader.skipped[:1]:
        common.out.print(printable(f"Skipped {skipped.place}: {skipped.reason}"))
    passes = [name for name in concerns.passes if not target.lacks(Pass(name))]
    if passes and not settings.pipeline:
        common.out.print(f"Passes of the patch: {display.first_of(passes)}")
        return replace(settings, suite=None, weights={parse(name): 1.0 for name in passes})
    common.out.print(
        "No usable test and no pass belongs to the patch, so the search is not narrowed."
    )
    return settings


def _write_comment(folder: Path, text: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / comment.FILE_NAME).write_text(text, encoding="utf-8")
