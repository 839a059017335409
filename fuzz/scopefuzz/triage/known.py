"""Whether a corpus already has a finding's bug: the user's own, or the one that scopefuzz ships."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from scopecheck.evidence import Kind, Violation
from scopefuzz.findings import identity
from scopefuzz.findings.finding import LARGE_REPRODUCER, Finding, FindingStatus
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.signature import Signature
from scopefuzz.generate.driver import without_driver
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target, pipelines
from scopefuzz.triage import blame, case, corpus
from scopefuzz.triage.builds import Result, may_come_and_go, readable
from scopefuzz.triage.case import Case
from scopefuzz.triage.corpus import Record, State

_FAMILIES = {kind: kind for kind in Kind} | {
    Kind.INVALID_IR: Kind.CRASH,
    Kind.HAZARD: Kind.WRONG_CODE,
}
"""One bug may show as either kind of a family."""


def shipped_folder() -> Path:
    """A wheel has it in the package, and a checkout at its top."""
    package = Path(__file__).parent.parent
    return package / "corpus" if (package / "corpus").is_dir() else package.parents[1] / "corpus"


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    record: Record
    text: str


def _entries(folder: Path, shown_as: Path) -> list[Entry]:
    """Tests that scopefuzz did not write may stand among its own."""
    texts = {path: read_text(path) for path in sorted(folder.rglob("*.mlir"))}
    return [
        Entry(str(shown_as / path.relative_to(folder)), Record.read(text, path), text)
        for path, text in texts.items()
        if corpus.has_record(text)
    ]


@dataclass(frozen=True)
class Corpus:
    """The files with their texts, so that a worker on another machine needs none of them."""

    entries: tuple[Entry, ...] = ()
    _shown: dict[str, tuple[Case, Cause] | None] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Corpus:
        """The user's files come first."""
        own = _entries(folder, folder)
        texts = {entry.text for entry in own}
        shipped = _entries(shipped_folder(), Path("scopefuzz", "corpus"))
        return cls((*own, *(entry for entry in shipped if entry.text not in texts)))

    def recognize(self, finding: Finding, target: Target) -> None:
        """Mark it if a file fails on this target for the same cause. Records are of real tools."""
        if not (finding.cause and target.release):
            return
        entries = sorted(
            self._like(finding), key=lambda e: e.record.symptom != finding.signature.text
        )
        for entry in entries:
            shown = self._shown_on(target, entry)
            if shown and identity.same_bug(finding.cause, [shown[1]]):
                record = entry.record
                is_back = corpus.state_of(record, Result.FAILS, target.release) is State.REGRESSED
                is_back &= not finding.signature.blame or record.symptom in finding.signature.text
                finding.status = FindingStatus.REGRESSED if is_back else FindingStatus.KNOWN
                finding.known_as, finding.link = entry.name, record.link
                finding.upstream = record.in_words
                return

    def reproducer_for(self, signature: Signature, target: Target) -> Case | None:
        """A small one, if the signature alone says that it is the same bug. None need be made."""
        for entry in self.entries if target.release else ():
            is_named = identity.share_a_name(signature, signature)
            if is_named and entry.record.symptom == signature.text and _is_for(entry, signature):
                found, _ = self._shown_on(target, entry) or (None, None)
                is_small = found and found.module.op_count() <= LARGE_REPRODUCER
                if found and is_small and found.signature == signature:
                    return found
        return None

    def _shown_on(self, target: Target, entry: Entry) -> tuple[Case, Cause] | None:
        if entry.name not in self._shown:
            found = _case_on(target, entry)
            cause = replace(blame.find_cause(found), is_reduced=True) if found else None
            self._shown[entry.name] = (found, cause) if found and cause else None
        return self._shown[entry.name]

    def _like(self, finding: Finding) -> Iterable[Entry]:
        """Running a file takes time. A symptom on record may be that of another build."""
        ours = finding.signature
        return (
            entry
            for entry in self.entries
            if _is_for(entry, ours) and _FAMILIES[entry.record.kind] is _FAMILIES[ours.kind]
        )


def _is_for(entry: Entry, signature: Signature) -> bool:
    name = pipelines.pass_name(entry.record.pipeline[-1])
    return identity.place_of(name) == identity.place_of(signature.pass_name)


def _case_on(target: Target, entry: Entry) -> Case | None:
    record = entry.record

    def wanted(violation: Violation) -> bool:
        return identity.is_alike(record.kind, record.symptom, violation)

    if (read := readable(target, entry.text, record.pipeline)) is None:
        return None
    module = without_driver(read)
    may_vary = may_come_and_go(record.kind, record.oracle)
    return case.confirm_quickly(
        target, module, record.pipeline, wanted, record.kind, may_vary=may_vary
    )
