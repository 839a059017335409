"""The HTML report: one file, which loads nothing."""

from __future__ import annotations

import base64
import difflib
import hashlib
import math
from typing import NamedTuple

import jinja2

from scopefuzz.findings.bugs import Bug
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.generate.core.features import ALL_FEATURES
from scopefuzz.report.results import Night, printable, title, web_link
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
  for (const group of document.querySelectorAll(".pass, .findings")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
  }
  const shown = document.querySelectorAll(".finding:not([hidden])").length;
  controls.querySelector("span").textContent = `${shown} shown`;
};
"""
_CHART_WIDTH, _CHART_HEIGHT = 460, 120
_NIGHTS_SHOWN = 30
_SHADES = 4


class Cell(NamedTuple):
    tried: int
    changed: int

    @property
    def style(self) -> str:
        if not self.changed:
            return "unchanged" if self.tried else "unreached"
        return f"shade{min(int(math.log10(self.changed)), _SHADES - 1)}"


def render(night: Night) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(diff=_diff, lay_out=lay_out, title=title, web_link=web_link)
    page = environment.get_template("report.html").render(
        night=night,
        summary=night.summary,
        statuses=list(FindingStatus),
        sections=_sections(night),
        curve=_curve(night),
        nights=night.campaigns[: -_NIGHTS_SHOWN - 1 : -1],
        coverage=_coverage(night),
        script=_SCRIPT,
        script_hash=base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode(),
    )
    return printable(page)


def _sections(night: Night) -> dict[str, dict[str, list[Bug]]]:
    """By pass. The bugs come in order, so open ones are first, and passes with news."""
    sections: dict[str, dict[str, list[Bug]]] = {"open": {}, "handled": {}, "fixed": {}}
    for bug in night.bugs:
        section = sections[bug.state if bug.state in sections else "handled"]
        section.setdefault(bug.finding.signature.pass_name, []).append(bug)
    return sections


def _diff(finding: Finding) -> list[str]:
    exhibit = finding.exhibit
    before, after = exhibit.get("before") or finding.reproducer, exhibit.get("output", "")
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=1000, lineterm="")
    return list(lines)[3:] if after else []


def _curve(night: Night) -> dict[str, object]:
    """How many findings had been hit by each moment of the last campaign."""
    hit = sorted((f for f in night.findings if f.hits), key=lambda finding: finding.first_seen_s)
    seconds = max([night.summary.get("wall_seconds", 0), 1, *(f.first_seen_s for f in hit)])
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


def _coverage(night: Night) -> dict[str, object]:
    """Features with the most gaps come first."""
    counts = night.summary.get("coverage", {})
    passes = sorted({*counts, *night.summary.get("planned_passes", ())})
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
