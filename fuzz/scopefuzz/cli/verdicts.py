"""The output of `check`, as text and as JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import NamedTuple

from scopecheck.evidence import Inconclusive, Violation
from scopefuzz.checking.checker import UNKNOWN_PASS
from scopefuzz.checking.verdict import Verdict
from scopefuzz.cli.common import out
from scopefuzz.report.results import printable
from scopefuzz.triage.known import Entry


class Found(NamedTuple):
    pass_name: str
    violation: Violation
    known: Entry | None
    """The corpus file that shows the same bug."""


def _in_words(pass_name: str) -> str:
    return "the compiler" if pass_name == UNKNOWN_PASS.name else pass_name


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: Verdict
    found: list[Found]
    doubts: list[Inconclusive]
    notes: list[str]
    repeats: int
    uncompared: list[str]
    """The passes that changed code of which no run was compared."""

    def print_json(self) -> None:
        violations = [
            {
                "oracle": violation.oracle,
                "kind": violation.kind,
                "pass": name,
                "message": violation.message,
                "known_as": known.name if known else "",
                "link": known.record.link if known else "",
            }
            for name, violation, known in self.found
        ]
        result = {
            "verdict": self.verdict,
            "violations": violations,
            "inconclusive": [{"oracle": one.oracle, "reason": one.reason} for one in self.doubts],
            "notes": self.notes,
            "repeats": self.repeats,
        }
        print(json.dumps(result, indent=2))

    def print_text(self) -> None:
        lines = []
        for name, violation, known in self.found:
            place = _in_words(name)
            lines.append(f"{violation.kind} in {place}, by {violation.oracle}: {violation.message}")
            lines += [f"  {known.in_words}"] if known else []
        lines += [f"inconclusive for {doubt.oracle}: {doubt.reason}" for doubt in self.doubts]
        if self.verdict is Verdict.CLEAN:
            lines = ["No violation."]
        elif self.verdict is not Verdict.VIOLATED:
            if self.uncompared:
                lines.append(
                    f"{', '.join(map(_in_words, self.uncompared))} changed code of which no run"
                    " was compared; --structural judges the IR alone"
                )
            first = lines[0] if lines else "the target has none of the passes; give --pipeline"
            lines[:1] = [f"{self.verdict}: {first}"]
        for line in lines + [f"note: {note}" for note in self.notes]:
            out.print(printable(line))
