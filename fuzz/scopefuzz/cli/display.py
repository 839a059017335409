"""The terminal output of a campaign: each finding as it comes, and the summary at the end."""

from __future__ import annotations

import signal
from pathlib import Path

from rich.live import Live
from rich.text import Text

from scopefuzz import report
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.cli.common import out
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.marks import State
from scopefuzz.report import summary
from scopefuzz.report.results import printable, title
from scopefuzz.serial import Json

_MOST_SHOWN = 8
"""The most items of a list that are printed. The report has all of them."""
_NOTES = {
    "lost_features": "Features not generated",
    "lost_passes": "Passes left out, since a build lacks them",
    "pipelines_not_run": "Pipelines that never ran",
    "baseline": "Baseline",
    "differing_from_baseline": "Checks on which the baseline's output differs",
    "device_programs_not_executed": "Device programs that the interpreter could not run",
    "rejected": "Programs rejected",
    "lost_tasks": "Tasks lost",
    "hits_also_on_baseline": "Failures that the baseline has too",
    "hits_unjudged_by_baseline": "Failures on which the baseline gives no verdict",
    "hits_unconfirmed": "Failures that did not repeat when run alone",
    "hits_untriaged": "Failures that were not examined",
}
_ROW = "  {id}  {status:9}  {kind:10}  {pass:26}  {oracle:16}  {hits:5} hits  {ops:3} ops"


def watch(campaign: Campaign) -> Json:
    """Run a campaign, printing its progress and its findings, and return its summary.

    Ctrl-C and SIGTERM make it stop and write its report.
    """

    def stop(number: int, frame: object) -> None:
        campaign.stop_requested = True

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    with Live(console=out, transient=True, auto_refresh=False) as live:
        campaign.on_note = out.print
        campaign.on_finding = lambda finding: announce(finding, campaign.settings.out)
        campaign.on_progress = lambda text: live.update(Text(text), refresh=True)
        return campaign.run()


def announce(finding: Finding, folder: Path) -> None:
    path = folder / summary.reproducer_path(finding)
    style = "bold" if finding.status.is_news else "dim"
    out.print(f"{finding.status} {title(finding)}: {path} ({finding.ops} ops)", style=style)
    if finding.regression:
        out.print(printable(f"    {finding.regression}"))
    if finding.upstream:
        out.print(printable(f"    {finding.upstream} ({finding.link or finding.known_as})"))
    if finding.on_main:
        out.print(f"    on main it {finding.on_main}")
    if finding.status.is_news:
        out.print(printable(f"    {finding.oracle}: {finding.message}"))


def first_of(names: list[str]) -> str:
    rest = len(names) - _MOST_SHOWN
    return ", ".join(names[:_MOST_SHOWN]) + (f" and {rest} more" if rest > 0 else "")


def _suite_lines(suite: Json) -> list[str]:
    lines = [f"Skipped {entry}" for entry in suite["skipped"]]
    lines.append(
        "Of {chunks} chunks, a pass changed {chunks_changed},"
        " and {chunks_with_verdict} of those got a full verdict from running".format_map(suite)
    )
    if suite["mutants"]:
        lines.append("Mutants: {mutants}, of which {seeds} were mutated further".format_map(suite))
    for name, lists in suite["patterns"].items():
        fired, idle = len(lists["fired"]), len(lists["never_fired"])
        lines.append(f"Patterns of {name}: {fired} fired, and {idle} were tried and never did")
    return lines


def summarize(result: Json, folder: Path) -> None:
    checks = result["checks"] or 1
    lines = [
        "\n{programs} programs, {checks} checks, {cpu_seconds:.0f} CPU seconds".format_map(result)
    ]
    rates = {
        name: n["own_work"] / n["sampled"] for name, n in result["passes"].items() if n["sampled"]
    }
    if rates:
        listed = first_of([f"{name} {rate:.0%}" for name, rate in rates.items()])
        lines.append(f"Programs rewritten, beyond folding: {listed}")
    if native := result["native_runs"]["wanted"]:
        lines.append(f"Run natively: {result['native_runs']['ran']} of {native} chosen")
    lines.append(f"Inconclusive: {result['inconclusive'] / checks:.1%}")
    for reason, count in list(result["inconclusive_by_reason"].items())[:_MOST_SHOWN]:
        lines.append(f"  {count / checks:6.2%}  {reason}")
    for key, label in _NOTES.items():
        if value := result[key]:
            lines.append(f"{label}: {first_of(value) if isinstance(value, list) else value}")
    lines += [f"  {reason}" for reason in result["rejected_files"]]
    lines += _suite_lines(result["suite_figures"]) if result["suite_figures"] else []
    if any(result["sample"].values()):
        lines.append(
            "Programs that passed on an earlier toolchain:"
            " {passed} pass, {failed} fail, {unjudged} get no verdict".format_map(result["sample"])
        )
    if result["interrupted"] or result["incomplete"]:
        lines.append(f"Incomplete: {' '.join(result['incomplete']) or 'It was stopped early.'}")
    counts = ", ".join(f"{result['statuses'][status]} {status}" for status in FindingStatus)
    lines.append(f"Findings: {counts}. See {folder / report.PAGE}")
    is_news = {e["id"]: FindingStatus(e["status"]).is_news for e in result["findings"]}
    lines += [_ROW.format_map(entry) for entry in result["findings"] if is_news[entry["id"]]]
    if waiting := sum(
        e["state"] == State.OPEN and not is_news[e["id"]] for e in result["findings"]
    ):
        lines.append(f"Still open from before: {waiting}. See 'scopefuzz findings --out {folder}'")
    out.print(printable("\n".join(lines)))
