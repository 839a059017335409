"""Looks a failure up in the corpora of known bugs: the user's own, and the one that ships."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from scopecheck.evidence import Kind
from scopecheck.symptoms import wording
from scopefuzz.findings import corpus, identity
from scopefuzz.findings.corpus import Record
from scopefuzz.findings.finding import Finding, FindingStatus, Result
from scopefuzz.findings.identity import BY_PATTERN, WITH_TRIGGER, Cause
from scopefuzz.findings.signature import Signature
from scopefuzz.generate.driver import without_driver
from scopefuzz.sources.text import read_text
from scopefuzz.targets import Target
from scopefuzz.triage import blame
from scopefuzz.triage.builds import read_for
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import confirm, interim_effort
from scopefuzz.triage.replay import State, state_of
from scopefuzz.triage.reproduction import Sought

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

    @property
    def in_words(self) -> str:
        title = f"{self.record.title}; " if self.record.title else ""
        return f"known: {title}{self.record.in_words} ({self.record.link or self.name})"

    def is_back(self, signature: Signature, target: Target) -> bool:
        """Whether the record says that the bug was fixed before the target's release."""
        is_back = state_of(self.record, Result.FAILS, target.release) is State.REGRESSED
        return is_back and (not signature.blame or self.record.symptom in signature.text)

    def mark(self, finding: Finding, target: Target) -> None:
        """Record in a finding that it is this file's bug."""
        is_back = self.is_back(finding.signature, target)
        finding.status = FindingStatus.REGRESSED if is_back else FindingStatus.KNOWN
        finding.known_as, finding.link = self.name, self.record.link
        finding.upstream, finding.corpus_title = self.record.in_words, self.record.title


class Filed(NamedTuple):
    """A corpus file that fails on the target."""

    entry: Entry
    case: Case
    cause: Cause
    """The cause of `case`, or that of one of the file's twins."""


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
    _failures: dict[str, Filed | None] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Corpus:
        """Return the corpus files in `folder`, followed by those that scopefuzz ships."""
        own = _entries(folder, folder)
        texts = {entry.text for entry in own}
        shipped = _entries(shipped_folder(), Path("scopefuzz", "corpus"))
        return cls((*own, *(entry for entry in shipped if entry.text not in texts)))

    def with_symptom(self, signature: Signature) -> Corpus:
        """Return the files that record this symptom, which are much fewer to run."""
        entries = (
            entry
            for entry in self.entries
            if _has_symptom(entry.record, signature) or list(_twins_for(entry.record, signature))
        )
        return replace(self, entries=tuple(entries))

    def has_telling_symptom(self, signature: Signature) -> bool:
        """Whether a file records this symptom, and it says where the compiler went wrong."""
        return identity.is_distinctive(signature) and bool(self.with_symptom(signature).entries)

    def suspects(
        self, signature: Signature, target: Target, stock: Target | None
    ) -> dict[str, Filed]:
        """Return the bugs that the target has and that could give this failure, under unique names.

        Those with the same recorded symptom come first. Others count too, since a record's symptom
        may be that of another build. The reference target has no release, and has none of them.
        """
        found: dict[str, Filed] = {}
        place = identity.place_of(signature.pass_name)
        entries = sorted(self.entries, key=lambda entry: entry.record.symptom != signature.text)
        for entry in entries if target.release else ():
            record = entry.record
            is_in_place = identity.place_of(record.pipeline[-1].name) == place
            is_near = is_in_place and _FAMILIES[record.kind] is _FAMILIES[signature.kind]
            is_near |= record.symptom == signature.text and bool(signature.frames)
            is_near |= record.kind is signature.kind is Kind.HANG
            twins = list(_twins_for(record, signature))
            if (is_near or twins) and (filed := self._run(entry, target, stock)):
                causes = [filed.cause, *(_twin(filed.cause, signature, twin) for twin in twins)]
                found |= {f"{entry.name}: {one}": filed._replace(cause=one) for one in causes}
        return found

    def _run(self, entry: Entry, target: Target, stock: Target | None) -> Filed | None:
        if entry.name not in self._failures:
            case = _failure_of(entry, target)
            cause = replace(blame.find_cause(case, stock), is_reduced=True) if case else None
            self._failures[entry.name] = Filed(entry, case, cause) if case and cause else None
        return self._failures[entry.name]


def _failure_of(entry: Entry, target: Target) -> Case | None:
    """Return a corpus file's failure on the target: without the test's driver, if that will do."""
    record = entry.record
    module = read_for(target, entry.text, record.pipeline)
    if isinstance(module, Result):
        return None
    sought, effort = Sought(record.kind, record.symptom, record.oracle), interim_effort(record.kind)
    if target.release in (*record.passes_on, *record.other_on):
        sought = sought.in_one_run
    programs = dict.fromkeys((without_driver(module), module))
    cases = (confirm(target, program, record.pipeline, sought, effort) for program in programs)
    case = next(filter(None, cases), None)
    # A campaign sees the interpreter's account of a failure first.
    is_native = case and case.violation.is_native
    return replace(case, violation=case.failure.violations[0]) if case and is_native else case


def _has_symptom(record: Record, signature: Signature) -> bool:
    # A record may lack the end of a symptom, where its oracle says which variant it is.
    symptoms = map(identity.plain_form, (signature.text, signature.plainly))
    is_variant = signature.kind is not Kind.CRASH and signature.text.startswith(record.symptom)
    return identity.plain_form(record.symptom) in symptoms or is_variant


def _twins_for(record: Record, signature: Signature) -> Iterator[str]:
    """Yield what follows the symptom in each of the record's twins that a failure could be."""
    symptom, place = wording(signature.text), identity.place_of(signature.pass_name)
    is_in_place = identity.place_of(record.pipeline[-1].name) == place
    for line in record.twins:
        twin = line.removeprefix(f"{place}: ")
        if twin == line and not is_in_place:
            continue
        if twin.startswith(symptom):
            rest = twin.removeprefix(symptom)
        elif _has_symptom(record, signature) or (
            f", {twin}".startswith(BY_PATTERN) and record.kind is signature.kind
        ):
            rest = f", {twin}"
        else:
            continue
        if not rest or rest.startswith((WITH_TRIGGER, BY_PATTERN)):
            yield rest


def _twin(cause: Cause, signature: Signature, qualifier: str) -> Cause:
    """Return a corpus file's cause with another symptom, and the trigger or pattern of a twin."""
    twin = replace(cause, signature=signature, follows=())
    if qualifier.startswith(WITH_TRIGGER):
        trigger = frozenset(qualifier.removeprefix(WITH_TRIGGER).split(", "))
        return replace(twin, trigger=trigger, pattern="")
    return replace(twin, pattern=qualifier.removeprefix(BY_PATTERN) or cause.pattern)
