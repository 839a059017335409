"""The record at the top of a corpus file, and what it means for a target today."""

from __future__ import annotations

import re
from enum import StrEnum
from pathlib import Path

import msgspec

from scopecheck.evidence import Kind
from scopefuzz.errors import UsageError
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target, pipelines
from scopefuzz.triage.builds import Result, Row, Sought, bisect

FORMAT = 1
_TRACKER = "https://github.com/llvm/llvm-project/issues/"
_FIELD = re.compile(r"(?m)^[ \t]*// *scopefuzz-([\w-]+): *(.*?)[ \t]*$")
_HEADER = re.compile(rf"// ({'|'.join(Kind)}) (?:with --pipeline |in .*, by the (\S+) oracle:)")
_RELEASE_LISTS = ("fails-on", "passes-on", "other-on")


class OnMain(StrEnum):
    UNTRIED = ""
    FAILS = "fails"
    FIXED = "fixed"


class Record(msgspec.Struct, frozen=True, rename="kebab"):
    pipeline: pipelines.Pipeline
    kind: Kind
    oracle: str
    symptom: str = ""
    fails_on: tuple[int, ...] = ()
    passes_on: tuple[int, ...] = ()
    other_on: tuple[int, ...] = ()
    """Releases that could not take the file, or failed on it for another reason."""
    upstream: str = ""
    on_main: OnMain = OnMain.UNTRIED
    """When it was last tried there."""
    title: str = ""
    """Of its root cause. Files with one title are one bug."""
    effect: str = ""
    """What it does to a user, where that is not what its kind says."""
    upstream_note: str = ""

    @property
    def in_words(self) -> str:
        number = f"llvm-project {self.upstream}" if self.upstream.isdigit() else "in the corpus"
        main = {OnMain.FAILS: ", and main had it when last tried", OnMain.FIXED: ", fixed on main"}
        return f"this is {number}{main.get(self.on_main, '')}"

    @property
    def link(self) -> str:
        return _TRACKER + self.upstream if self.upstream.isdigit() else ""

    def comment(self) -> str:
        fields = {
            "format": FORMAT,
            **msgspec.to_builtins(self),
            "pipeline": ",".join(self.pipeline),
        }
        fields |= {name: " ".join(map(str, fields[name])) for name in _RELEASE_LISTS}
        return "".join(f"// scopefuzz-{name}: {value}\n" for name, value in fields.items() if value)

    @classmethod
    def read(cls, text: str, source: Path) -> Record:
        fields = dict(_FIELD.findall(text))
        for name in ("format", "pipeline", "kind", "oracle"):
            if name not in fields:
                raise UsageError(f"{source} has no '// scopefuzz-{name}:' line")
        fields |= {name: fields.get(name, "").split() for name in _RELEASE_LISTS}
        try:
            if int(fields["format"]) > FORMAT:
                raise UsageError(
                    f"{source} has format {fields['format']}, which needs a newer scopefuzz"
                )
            fields["pipeline"] = pipelines.parse(fields["pipeline"])
            return msgspec.convert(fields, cls, strict=False)
        except (ValueError, msgspec.ValidationError) as error:
            raise UsageError(f"{source}: {error}") from error


def has_record(text: str) -> bool:
    return bool(_FIELD.search(text))


def sought_in(text: str, source: Path) -> Sought | None:
    """What a file says of its failure: in a record, or in the line that reduction puts first."""
    if has_record(text):
        record = Record.read(text, source)
        return Sought(record.kind, record.symptom, record.oracle)
    header = _HEADER.match(text)
    return Sought(Kind(header[1]), oracle=header[2] or "") if header else None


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
    text = read_text(path)
    record = Record.read(text, path)
    (row,) = bisect(
        [target], text, record.pipeline, Sought(record.kind, record.symptom, record.oracle)
    )
    return state_of(record, row.result, target.release), _detail(row)


def _detail(row: Row) -> str:
    failed = row.result in (Result.FAILS, Result.DIFFERS, Result.PASSES)
    return (
        row.message if failed else f"it {row.result.value}" + (row.message and f": {row.message}")
    )


def state_of(record: Record, result: Result, release: int | None) -> State:
    if result is Result.PASSES:
        return State.FIXED
    if result is Result.FAILS:
        # The newest release on record that is not newer than the target says what to expect.
        on_record = [n for n in (*record.fails_on, *record.passes_on) if release and n <= release]
        was_clean = bool(on_record) and max(on_record) in record.passes_on
        # A build that is newer than all of them may have a bug that came in on main.
        is_newer = (release or 0) > max((*record.fails_on, *record.passes_on), default=0)
        was_clean &= not (is_newer and record.on_main is OnMain.FAILS)
        return State.REGRESSED if was_clean else State.STILL_FAILING
    if result is Result.DIFFERS and release not in record.other_on:
        return State.DIFFERENT
    return State.NOT_APPLICABLE
