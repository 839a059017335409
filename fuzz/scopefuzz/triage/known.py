"""Looks a finding up in the corpora of known bugs: the user's own, and the one that ships."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from scopecheck.evidence import Kind, Violation
from scopefuzz.findings import corpus, identity
from scopefuzz.findings.corpus import Record
from scopefuzz.findings.finding import LARGE_REPRODUCER, Finding, FindingStatus, Result
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.signature import Signature
from scopefuzz.generate.driver import without_driver
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target
from scopefuzz.triage import blame
from scopefuzz.triage.builds import may_be_flaky, readable
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import confirm_quickly
from scopefuzz.triage.replay import State, state_of

_FAMILIES = {kind: kind for kind in Kind} | {
    Kind.INVALID_IR: Kind.CRASH,
    Kind.HAZARD: Kind.WRONG_CODE,
}
"""For each kind of failure, its family. One bug can show as any kind of the same family."""


def shipped_folder() -> Path:
    """Return the folder of the shipped corpus: inside the package, or at the top of a checkout."""
    package = Path(__file__).parent.parent
    return package / "corpus" if (package / "corpus").is_dir() else package.parents[1] / "corpus"


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    record: Record
    text: str


def _entries(folder: Path, shown_as: Path) -> list[Entry]:
    """Return the corpus files under `folder`, skipping lit tests that have no scopefuzz record."""
    texts = {path: read_text(path) for path in sorted(folder.rglob("*.mlir"))}
    return [
        Entry(str(shown_as / path.relative_to(folder)), Record.read(text, path), text)
        for path, text in texts.items()
        if corpus.has_record(text)
    ]


@dataclass(frozen=True)
class Corpus:
    """The reproducers of known bugs, held in memory so that remote workers need no files."""

    entries: tuple[Entry, ...] = ()
    _shown: dict[str, tuple[Case, Cause] | None] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Corpus:
        """Return the corpus files in `folder`, followed by those that scopefuzz ships."""
        own = _entries(folder, folder)
        texts = {entry.text for entry in own}
        shipped = _entries(shipped_folder(), Path("scopefuzz", "corpus"))
        return cls((*own, *(entry for entry in shipped if entry.text not in texts)))

    def may_have(self, signature: Signature, target: Target) -> bool:
        """Whether some corpus file records a similar kind of failure in the signature's pass."""
        return bool(target.release and any(self._like(signature)))

    def recognize(self, finding: Finding, target: Target) -> Record | None:
        """Mark a finding as known if a corpus file fails on the target with the same cause.

        Return that file's record, or None. The reference target has no release, and matches no
        file.
        """
        if not (finding.cause and target.release):
            return None
        entries = sorted(
            self._like(finding.signature),
            key=lambda entry: (
                entry.record.symptom != finding.signature.text,
                sum(part not in entry.text for part in finding.shape),
            ),
        )
        for entry in entries:
            shown = self._shown_on(target, entry)
            if shown and identity.same_bug(finding.cause, [shown[1]]):
                record = entry.record
                is_back = state_of(record, Result.FAILS, target.release) is State.REGRESSED
                is_back &= not finding.signature.blame or record.symptom in finding.signature.text
                finding.status = FindingStatus.REGRESSED if is_back else FindingStatus.KNOWN
                finding.known_as, finding.link = entry.name, record.link
                finding.upstream = record.in_words
                return record
        return None

    def reproducer_for(self, signature: Signature, target: Target) -> Case | None:
        """Return a corpus file's small failing case, if the signature alone identifies its bug.

        That spares reducing another program for the same bug.
        """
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

    def _like(self, ours: Signature) -> Iterable[Entry]:
        """Yield the corpus files that have the same pass and a similar kind of failure.

        Messages are not compared, since a file's recorded message may come from another build.
        """
        return (
            entry
            for entry in self.entries
            if _is_for(entry, ours) and _FAMILIES[entry.record.kind] is _FAMILIES[ours.kind]
        )


def _is_for(entry: Entry, signature: Signature) -> bool:
    name = entry.record.pipeline[-1].name
    return identity.place_of(name) == identity.place_of(signature.pass_name)


def _case_on(target: Target, entry: Entry) -> Case | None:
    record = entry.record

    def wanted(violation: Violation) -> bool:
        return identity.is_alike(record.kind, record.symptom, violation)

    if (read := readable(target, entry.text, record.pipeline)) is None:
        return None
    module = without_driver(read)
    may_vary = may_be_flaky(record.kind, record.oracle)
    return confirm_quickly(target, module, record.pipeline, wanted, record.kind, may_vary=may_vary)
