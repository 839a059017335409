"""The record at the top of a corpus file, and what it means for a target today."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from scopecheck.evidence import Kind
from scopefuzz import sources
from scopefuzz.checking import THOROUGH, Report
from scopefuzz.errors import UsageError
from scopefuzz.findings import signature
from scopefuzz.findings.finding import Finding, Standing
from scopefuzz.findings.signature import Symptom
from scopefuzz.targets import Target, pipelines
from scopefuzz.triage.bisection import Result, Row, bisect, examine

FORMAT = 1
_TRACKER = "https://github.com/llvm/llvm-project/issues/"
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

    @property
    def link(self) -> str:
        return _TRACKER + self.upstream if self.upstream.isdigit() else ""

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
    return _state(record, row.result, target.release), _detail(row)


def _detail(row: Row) -> str:
    failed = row.result in (Result.FAILS, Result.DIFFERS, Result.PASSES)
    return row.message if failed else f"it {row.result.value}"


def _state(record: Record, result: Result, release: int | None) -> State:
    if result is Result.PASSES:
        return State.FIXED
    if result is Result.FAILS:
        # The newest release on record that is not newer than the target says what to expect.
        on_record = [n for n in (*record.fails_on, *record.passes_on) if release and n <= release]
        was_clean = bool(on_record) and max(on_record) in record.passes_on
        return State.REGRESSED if was_clean else State.STILL_FAILING
    if result is Result.DIFFERS and release not in record.other_on:
        return State.DIFFERENT
    return State.NOT_APPLICABLE


@dataclass(frozen=True)
class Corpus:
    """The files with their texts, so that a worker on another machine needs none of them."""

    files: tuple[tuple[Path, Record, str], ...] = ()
    _reports: dict[Path, Report | None] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Corpus:
        """Tests that scopefuzz did not write may stand among its own."""
        texts = {path: sources.read_text(path) for path in sorted(folder.rglob("*.mlir"))}
        return cls(tuple((p, Record.read(t, p), t) for p, t in texts.items() if _FIELD.search(t)))

    def recognize(self, finding: Finding, target: Target) -> None:
        """Mark it if some file fails on this target in the same way. Records are of real tools."""
        ours = finding.symptom
        alike = [
            (path, record, text)
            for path, record, text in (self.files if target.release else ())
            if (pipelines.pass_name(record.pipeline[-1]), record.kind)
            == (ours.pass_name, ours.kind)
            # Frames change between releases, but the oracles' own words do not.
            if ours.text.startswith(record.symptom) or ours.kind in (Kind.CRASH, Kind.INVALID_IR)
        ]
        for path, record, text in sorted(alike, key=lambda file: file[1].symptom != ours.text):
            if path not in self._reports:
                repeats = THOROUGH.repeats if record.kind is Kind.CRASH else 0
                self._reports[path] = examine(target, text, record.pipeline, repeats)
            if _shows(self._reports[path], finding):
                is_back = _state(record, Result.FAILS, target.release) is State.REGRESSED
                finding.status = Standing.REGRESSED if is_back else Standing.KNOWN
                finding.known_as, finding.link = str(path), record.link
                return


def _shows(report: Report | None, finding: Finding) -> bool:
    return any(
        finding.is_same_bug(
            replace(
                finding,
                oracle=violation.oracle,
                symptom=Symptom.of(failure.step, violation),
                shape=signature.shape(failure.input),
            )
        )
        for failure in (report.failures if report else ())
        for violation in failure.violations
    )
