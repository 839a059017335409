"""`run` and `gen`."""

from __future__ import annotations

import os
import secrets
import signal
from itertools import cycle
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.live import Live
from rich.text import Text

from scopecheck.ir import print_module
from scopefuzz.campaign import plan, summary
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.cli import common
from scopefuzz.cli.common import out as console
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding, Standing
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import pipelines

_DEFAULT_SECONDS = 60.0
_REASONS_SHOWN = 8


def run(
    target: common.TargetOption = None,
    profile: common.ProfileOption = "all",
    pipeline: common.PipelineOption = None,
    time: Annotated[str | None, typer.Option(metavar="60s", help="How long to go on.")] = None,
    programs: Annotated[int | None, typer.Option(min=1, help="How many programs to try.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="By default a random one.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="By default one for each core.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where findings are kept.")] = Path(
        "reports/run"
    ),
    baseline: common.BaselineOption = None,
    inputs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Check these .mlir files, not generated ones."),
    ] = None,
    without: common.WithoutOption = None,
    reduce: Annotated[bool, typer.Option(help="Reduce each finding.")] = True,
    tool_arguments: common.ToolArguments = None,
) -> None:
    """Run a campaign."""
    unbounded = programs or inputs
    settings = plan.Settings(
        out=out,
        profile=profile,
        pipeline=pipelines.parse(pipeline) if pipeline is not None else None,
        seconds=common.seconds_in(time) if time else None if unbounded else _DEFAULT_SECONDS,
        programs=programs,
        seed=secrets.randbelow(10**6) if seed is None else seed,
        jobs=jobs or len(os.sched_getaffinity(0)),
        inputs=inputs,
        without=frozenset(without or ()),
        reduce=reduce,
    )
    tested = common.target_named(target, tool_arguments)
    other = common.target_named(baseline, tool_arguments) if baseline else None
    campaign = Campaign(tested, other, settings)
    console.print(f"Testing {tested.name} ({tested.version}) with seed {settings.seed}")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(campaign, "stop_requested", True))
    with Live(console=console, transient=True, auto_refresh=False) as live:
        result = campaign.run(
            lambda finding: _announce(finding, out),
            lambda: live.update(Text(_progress(campaign)), refresh=True),
        )
    _show(result, out)
    raise typer.Exit(int(any(entry["status"] is Standing.NEW for entry in result["findings"])))


def _announce(finding: Finding, folder: Path) -> None:
    symptom, path = finding.symptom, folder / summary.reproducer_path(finding)
    style = "bold" if finding.status is Standing.NEW else "dim"
    console.print(
        f"{finding.status} {symptom.kind} in {symptom.pass_name}: {path} ({finding.ops} ops)",
        style=style,
    )
    console.print(f"    {finding.oracle}: {finding.message}")


def _progress(campaign: Campaign) -> str:
    tally = campaign.tally
    return (
        f"{campaign.elapsed:.0f} s, {tally.programs} programs, {tally.checks} checks,"
        f" {len(campaign.buckets.seen())} findings, {campaign.buckets.untriaged()} hits waiting"
    )


def _show(result: dict[str, Any], folder: Path) -> None:
    checks, findings = result["checks"] or 1, result["findings"]
    lines = [
        "\n{programs} programs, {checks} checks, {cpu_seconds:.0f} CPU seconds".format_map(result)
    ]
    changed = [f"{name} {n['changed'] / n['runs']:.0%}" for name, n in result["passes"].items()]
    lines.append(f"Changed the program: {', '.join(changed)}")
    if native := result["native_runs"]["wanted"]:
        lines.append(f"Run natively: {result['native_runs']['ran']} of {native} chosen")
    lines.append(f"Inconclusive: {result['inconclusive'] / checks:.1%}")
    for reason, count in list(result["inconclusive_by_reason"].items())[:_REASONS_SHOWN]:
        lines.append(f"  {count / checks:6.2%}  {reason}")
    notes = {
        "Features not generated": ", ".join(result["lost_features"]),
        "Passes that the target lacks": ", ".join(result["lost_passes"]),
        "Device programs that were checked statically and not executed": result[
            "device_programs_not_executed"
        ],
        "Programs rejected": result["rejected"],
        "Hits that the baseline has too, or gives no verdict on": result["hits_also_on_baseline"],
        "Hits that did not fail alone": result["hits_unconfirmed"],
        "Hits left unreduced": result["hits_untriaged"],
    }
    lines += [f"{label}: {value}" for label, value in notes.items() if value]
    new = sum(entry["status"] is Standing.NEW for entry in findings)
    lines.append(f"Findings: {len(findings)}, {new} of them new. See {folder / 'summary.json'}")
    row = "  {id}  {status:5}  {kind:10}  {pass:26}  {oracle:16}  {hits:5} hits  {ops:3} ops"
    console.print("\n".join(lines + [row.format_map(entry) for entry in findings]))


def gen(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    count: Annotated[int, typer.Option(min=1, help="How many programs.")] = 10,
    target: common.TargetOption = None,
    profile: common.ProfileOption = "all",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same files.")] = 0,
    without: common.WithoutOption = None,
    tool_arguments: common.ToolArguments = None,
) -> None:
    """Write generated programs, in the generic form that the target understands."""
    chosen = common.target_named(target, tool_arguments)
    features = plan.allowed_features(chosen, frozenset(without or ()))
    profiles = dict.fromkeys(plan.profiles_for(chosen, profile, features))
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder")
    out.mkdir(parents=True, exist_ok=True)
    for number, kind in zip(range(count), cycle(profiles)):
        recipe = Recipe.draw(kind, seed * plan.SEEDS_PER_CAMPAIGN + number, features)
        header = f"// {kind}, seed {recipe.seed}: {' '.join(sorted(recipe.features))}\n"
        text = header + print_module(chosen.generate(recipe))
        (out / f"{kind}-{number:05}.mlir").write_text(text, encoding="utf-8")
    console.print(f"Wrote {count} programs for {chosen.name} to {out}")
