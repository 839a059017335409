"""Writes summary.md, a campaign's summary for a CI job's page or a chat message."""

from __future__ import annotations

from scopefuzz.findings.bugs import Bug
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.marks import State
from scopefuzz.findings.markup import block, span
from scopefuzz.report.results import Results, printable, title, web_link

_SHOWN_IN_FULL = 20
_LONGEST_REPRODUCER = 8000
"""The most characters shown of a reproducer, which keeps the page under GitHub's 1 MiB limit."""


def render(results: Results) -> str:
    parts = [f"# scopefuzz: {results.headline}", span(results.subject)]
    if results.summary:
        figures = "{programs:,} programs and {checks:,} checks in {wall_seconds:,.0f} s;"
        parts.append(f"{figures} {{inconclusive:,}} inconclusive.".format_map(results.summary))
    parts += map(span, results.regressions)
    parts += [f"> {span(warning)}" for warning in results.warnings]
    for finding in results.news[:_SHOWN_IN_FULL]:
        parts += [f"## {finding.status.capitalize()}: {_name(finding)}", block(finding.message)]
        parts += [block(finding.command, "sh")]
        parts += [
            block(
                finding.reproducer[:_LONGEST_REPRODUCER],
                "fortran" if finding.is_fortran else "mlir",
            )
        ]
    rest = [bug for bug in results.bugs if bug.finding not in results.news[:_SHOWN_IN_FULL]]
    for heading in ("More news", "Still open", "Fixed", "Known"):
        findings = (bug.finding for bug in rest if _heading(bug) == heading)
        rows = [f"- {_name(finding)}, {finding.hits} hits" for finding in findings]
        parts += [f"## {heading}", "\n".join(rows)] if rows else []
    return printable("\n\n".join(parts)) + "\n"


def render_failure(reason: str) -> str:
    return printable(f"# scopefuzz: The campaign failed\n\n> {span(reason)}\n")


def _heading(bug: Bug) -> str:
    if bug.finding.status.is_news:
        return "More news"
    return {State.OPEN: "Still open", State.FIXED: "Fixed"}.get(bug.state, "Known")


def _name(finding: Finding) -> str:
    link = web_link(finding)
    said = f": {finding.upstream}" if finding.upstream else ""
    said += f"; on main it {finding.on_main}" if finding.on_main else ""
    return span(f"{finding.id} {title(finding)}{said}") + (f" <{link}>" if link else "")
