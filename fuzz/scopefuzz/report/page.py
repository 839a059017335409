"""Writes report.html, a single file that loads nothing from elsewhere."""

from __future__ import annotations

import base64
import difflib
import hashlib
import math
from typing import NamedTuple

import jinja2

from scopecheck.symptoms import wording
from scopefuzz.findings.bugs import Bug
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.generate.core.features import ALL_FEATURES
from scopefuzz.report.results import Results, printable, title, web_link
from scopefuzz.report.summary import input_paths
from scopefuzz.report.svg import lay_out

_SCRIPT = """
for (const button of document.querySelectorAll("button.copy")) {
  button.onclick = async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  };
}
const reveal = id => document.getElementById(id)?.setAttribute("open", "");
for (const link of document.querySelectorAll("#overview a")) {
  link.onclick = () => reveal(link.hash.slice(1));
}
reveal(location.hash.slice(1));
const controls = document.querySelector("#filter");
controls.hidden = false;
controls.onsubmit = event => event.preventDefault();
controls.oninput = () => {
  const [words, ...menus] = controls.elements;
  const wanted = words.value.toLowerCase().split(/\\s+/);
  for (const finding of document.querySelectorAll(".finding")) {
    const text = finding.textContent.toLowerCase();
    finding.hidden = !wanted.every(word => text.includes(word))
      || menus.some(menu => menu.value && finding.dataset[menu.name] !== menu.value);
  }
  for (const row of document.querySelectorAll("#overview tbody tr")) {
    row.hidden = document.getElementById(row.dataset.id).hidden;
  }
  for (const group of document.querySelectorAll(".pass, .findings")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
  }
  const shown = document.querySelectorAll(".finding:not([hidden])").length;
  controls.querySelector("span").textContent = `${shown} shown`;
};
"""
_CHART_WIDTH, _CHART_HEIGHT = 460, 120
_CAMPAIGNS_SHOWN = 30
_SHADES = 4


class Cell(NamedTuple):
    tried: int
    changed: int

    @property
    def style(self) -> str:
        if not self.changed:
            return "unchanged" if self.tried else "unreached"
        return f"shade{min(int(math.log10(self.changed)), _SHADES - 1)}"


def render(results: Results) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        diff=_diff,
        input_paths=input_paths,
        lay_out=lay_out,
        title=title,
        web_link=web_link,
        wording=wording,
    )
    page = environment.get_template("report.html").render(
        results=results,
        summary=results.summary,
        statuses=list(FindingStatus),
        sections=_sections(results),
        curve=_curve(results),
        campaigns=results.campaigns[: -_CAMPAIGNS_SHOWN - 1 : -1],
        coverage=_coverage(results),
        script=_SCRIPT,
        script_hash=base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode(),
    )
    return printable(page)


def _sections(results: Results) -> dict[str, dict[str, list[Bug]]]:
    """Return the bugs by section (open, handled, fixed) and then by pass, in report order."""
    sections: dict[str, dict[str, list[Bug]]] = {"open": {}, "handled": {}, "fixed": {}}
    for bug in results.bugs:
        section = sections[bug.state if bug.state in sections else "handled"]
        section.setdefault(bug.finding.signature.pass_name, []).append(bug)
    return sections


def _diff(finding: Finding) -> list[str]:
    exhibit = finding.exhibit
    before, after = exhibit.get("before") or finding.reproducer, exhibit.get("output", "")
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=1000, lineterm="")
    return list(lines)[3:] if after else []


def _curve(results: Results) -> dict[str, object]:
    """Return the data for the chart of findings over time in the last campaign."""
    hit = sorted((f for f in results.findings if f.hits), key=lambda finding: finding.first_seen_s)
    seconds = max([results.summary.get("wall_seconds", 0), 1, *(f.first_seen_s for f in hit)])
    points = [
        (
            round(f.first_seen_s / seconds * _CHART_WIDTH),
            round(_CHART_HEIGHT * (1 - n / len(hit))),
            f,
        )
        for n, f in enumerate(hit, 1)
    ]
    steps = "".join(f"H{x}V{y}" for x, y, _ in points)
    return {
        "path": f"M0 {_CHART_HEIGHT}{steps}H{_CHART_WIDTH}",
        "points": points,
        "seconds": round(seconds),
        "width": _CHART_WIDTH,
        "height": _CHART_HEIGHT,
    }


def _coverage(results: Results) -> dict[str, object]:
    """Return the table of generator features against passes, least tested features first."""
    counts = results.summary.get("coverage", {})
    passes = sorted({*counts, *results.summary.get("planned_passes", ())})
    rows = {
        feature: [Cell(*counts.get(name, {}).get(feature, (0, 0))) for name in passes]
        for feature in sorted(ALL_FEATURES if counts else ())
    }
    gaps = {feature: sum(not cell.tried for cell in cells) for feature, cells in rows.items()}
    return {
        "passes": passes,
        "rows": sorted(rows.items(), key=lambda row: -gaps[row[0]]),
        "unreached": sum(gaps.values()),
        "pairs": len(rows) * len(passes),
    }
