"""A summary for a CI job's page or a chat message."""

from __future__ import annotations

from scopefuzz.findings.bugs import Bug
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.marks import State
from scopefuzz.findings.markup import block, span
from scopefuzz.report.results import Night, printable, title, web_link

_SHOWN_IN_FULL = 20
_LONGEST_REPRODUCER = 8000
"""With the above, this keeps it far below the 1 MiB that GitHub shows."""


def render(night: Night) -> str:
    parts = [f"# scopefuzz: {night.headline}", span(night.subject)]
    if night.summary:
        figures = "{programs:,} programs and {checks:,} checks in {wall_seconds:,.0f} s;"
        parts.append(f"{figures} {{inconclusive:,}} inconclusive.".format_map(night.summary))
    parts += [f"> {span(warning)}" for warning in night.warnings]
    for finding in night.news[:_SHOWN_IN_FULL]:
        parts += [f"## {finding.status.capitalize()}: {_name(finding)}", block(finding.message)]
        parts += [block(finding.command, "sh")]
        parts += [block(finding.reproducer[:_LONGEST_REPRODUCER], "mlir")]
    rest = [bug for bug in night.bugs if bug.finding not in night.news[:_SHOWN_IN_FULL]]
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
