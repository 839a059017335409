"""The record at the top of a corpus file, and what it means for a target today."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from scopecheck.evidence import Kind
from scopefuzz import sources
from scopefuzz.errors import UsageError
from scopefuzz.targets import Target, pipelines
from scopefuzz.triage.bisection import Result, bisect

FORMAT = 1
_FIELD = re.compile(r"(?m)^[ \t]*// *scopefuzz-([\w-]+): *(.*?)[ \t]*$")


@dataclass(frozen=True, slots=True)
class Record:
    pipeline: pipelines.Pipeline
    kind: Kind
    oracle: str
    symptom: str
    fails_on: tuple[int, ...] = ()
    passes_on: tuple[int, ...] = ()
    other_on: tuple[int, ...] = ()
    """Releases that could not take the file, or failed on it for another reason."""
    upstream: str = ""

    def comment(self) -> str:
        fields = {
            "format": FORMAT,
            "pipeline": ",".join(self.pipeline),
            "kind": self.kind,
            "oracle": self.oracle,
            "symptom": self.symptom,
            "fails-on": " ".join(map(str, self.fails_on)),
            "passes-on": " ".join(map(str, self.passes_on)),
            "other-on": " ".join(map(str, self.other_on)),
            "upstream": self.upstream,
        }
        return "".join(f"// scopefuzz-{name}: {value}\n" for name, value in fields.items() if value)

    @classmethod
    def read(cls, text: str, source: Path) -> Record:
        fields = dict(_FIELD.findall(text))
        try:
            if int(fields["format"]) > FORMAT:
                raise UsageError(
                    f"{source} has format {fields['format']}, which needs a newer scopefuzz"
                )
            fails, passes, other = (
                tuple(map(int, fields.get(f"{name}-on", "").split()))
                for name in ("fails", "passes", "other")
            )
            pipeline, kind = pipelines.parse(fields["pipeline"]), Kind(fields["kind"])
            symptom, upstream = fields.get("symptom", ""), fields.get("upstream", "")
            return cls(pipeline, kind, fields["oracle"], symptom, fails, passes, other, upstream)
        except KeyError as error:
            raise UsageError(f"{source} has no '// scopefuzz-{error.args[0]}:' line") from error
        except ValueError as error:
            raise UsageError(f"{source}: {error}") from error


class State(StrEnum):
    STILL_FAILING = "still failing"
    FIXED = "fixed"
    REGRESSED = "regressed"
    DIFFERENT = "failing differently"
    NOT_APPLICABLE = "not applicable"

    @property
    def is_news(self) -> bool:
        return self in (State.REGRESSED, State.DIFFERENT)


def files_in(corpus: Path) -> list[Path]:
    files = sorted(corpus.rglob("*.mlir")) if corpus.is_dir() else [corpus]
    if not files or not files[0].exists():
        raise UsageError(f"{corpus} holds no .mlir file")
    return files


def replay(path: Path, target: Target) -> tuple[State, str]:
    """With the message of the failure, if there is one."""
    text = sources.read_text(path)
    record = Record.read(text, path)
    (row,) = bisect([target], text, record.pipeline, (record.kind, record.symptom))
    release = target.release
    if row.result is Result.PASSES:
        return State.FIXED, ""
    if row.result is Result.FAILS:
        # The newest release on record that is not newer than the target says what to expect.
        on_record = [n for n in (*record.fails_on, *record.passes_on) if release and n <= release]
        was_clean = bool(on_record) and max(on_record) in record.passes_on
        return State.REGRESSED if was_clean else State.STILL_FAILING, row.message
    if row.result is Result.DIFFERS and release not in record.other_on:
        return State.DIFFERENT, row.message
    return State.NOT_APPLICABLE, f"it {row.result.value}"
