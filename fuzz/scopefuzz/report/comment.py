"""Writes comment.md, the verdict of `vet` as a comment on a pull request."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from scopefuzz.catalogue.steps import spell
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.markup import block, span
from scopefuzz.report.results import printable, title
from scopefuzz.serial import Json

FILE_NAME = "comment.md"
_SHOWN_IN_FULL = 3
_MOST_LISTED = 20
_LONGEST_TEXT = 4000
"""The most characters shown of a reproducer or a message. A comment may have 65,536 in all."""


class Broken(NamedTuple):
    """A program that the patch breaks."""

    finding: Finding
    is_exposed: bool
    """Whether the cause is a bug of the corpus that the baseline has too, on other programs."""

    @property
    def remark(self) -> str:
        where = self.finding.link or self.finding.known_as
        return f" (the patch exposes an older bug, {where})" if self.is_exposed else ""


def headline(blamed: Sequence[Broken], summary: Json) -> str:
    """Return the verdict in one sentence."""
    exposed = sum(one.is_exposed for one in blamed)
    if own := len(blamed) - exposed:
        programs = f"{own} programs" if own > 1 else "a program"
        more = f", and exposes {_older_bugs(exposed)}" if exposed else ""
        return f"This patch breaks {programs} that the baseline gets right{more}"
    if exposed:
        return (
            f"This patch exposes {_older_bugs(exposed)}, on programs that the baseline gets right"
        )
    if not summary["differing_from_baseline"]:
        return "Nothing was tested: this patch changed no program"
    if summary["incomplete"] or summary["interrupted"] or summary["error"]:
        return "No bug found, but not all was judged"
    return "No bug found"


def _older_bugs(count: int) -> str:
    return f"{count} older bugs" if count > 1 else "an older bug"


def figures(summary: Json) -> str:
    return (
        "The patch changed the output for {differing_from_baseline:,} of"
        " {compared_with_baseline:,} programs, and {inconclusive:,} of those got no full verdict."
    ).format_map(summary)


def render(blamed: Sequence[Broken], summary: Json, notes: Sequence[str] = ()) -> str:
    parts = [f"### scopefuzz: {headline(blamed, summary)}", figures(summary)]
    for broken in blamed[:_SHOWN_IN_FULL]:
        finding = broken.finding
        language = "fortran" if finding.is_fortran else "mlir"
        parts += [
            f"**{span(title(finding) + broken.remark)}**, with {span(spell(finding.pipeline))}",
            block(finding.message[:_LONGEST_TEXT]),
            block(finding.reproducer[:_LONGEST_TEXT], language),
        ]
    rest = [f"{b.finding.id} {title(b.finding)}{b.remark}" for b in blamed[_SHOWN_IN_FULL:]]
    parts += ["\n".join(f"- {span(row)}" for row in rest[:_MOST_LISTED])] if rest else []
    parts += [
        f"> {span(note)}" for note in [*notes, *summary["incomplete"], summary["error"]] if note
    ]
    parts.append("Seed {seed}, {wall_seconds:.0f} s.".format_map(summary))
    return printable("\n\n".join(parts)) + "\n"


def render_without_a_run(reason: str) -> str:
    return printable(f"### scopefuzz: Nothing was tested\n\n> {span(reason)}\n")
