"""Saves a campaign's progress in its folder, so that it can be resumed or repeated."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from scopecheck.evidence import Kind
from scopefuzz.campaign.statistics import Tally
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.signature import Signature
from scopefuzz.findings.store import FILE_NAME, Store, StoredCampaign
from scopefuzz.serial import Json, from_json, to_json
from scopefuzz.sources.source import Batch, Source


class State(StrEnum):
    RUNNING = "running"
    """The campaign is running, or it was killed or ended by an error."""
    INTERRUPTED = "interrupted"
    FINISHED = "finished"


@dataclass(slots=True)
class InternalErrors:
    """All internal errors of a campaign that were raised at the same source line."""

    message: str
    traceback: str
    file: str
    """The file with the first error's program and traceback, relative to the campaign's folder."""
    count: int = 0


@dataclass(slots=True)
class Progress:
    """The state of a campaign, as each checkpoint saves it."""

    state: State = State.RUNNING
    tally: Tally = field(default_factory=Tally)
    elapsed: float = 0.0
    own_seconds: float = 0.0
    """The CPU time that was spent on neither searching nor triage, mostly by the coordinator."""
    batches: int = 0
    drawn: int = 0
    under_way: set[int] = field(default_factory=set)
    """The numbers of batches that were begun and not finished."""
    signatures: set[Signature] = field(default_factory=set)
    timeline: list[Json] = field(default_factory=list)
    internal_errors: dict[str, InternalErrors] = field(default_factory=dict)
    """The internal errors, keyed by the exception's type and the line that raised it."""


@contextmanager
def held(folder: Path) -> Iterator[Store]:
    with locked(folder), closing(Store(folder)) as store:
        yield store


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock `folder` against other campaigns. The system drops the lock if the process dies."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = os.open(folder, os.O_RDONLY)
        except OSError as error:
            raise UsageError(f"cannot make the folder {folder}: {error.strerror}") from error
        stack.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UsageError(f"another campaign is running in {folder}") from error
        yield


def unfinished(folder: Path) -> StoredCampaign | None:
    """Return the last campaign in `folder` if it did not run to its end, and otherwise None."""
    if not (folder / FILE_NAME).exists():
        return None
    with closing(Store(folder)) as store:
        last = store.campaigns()[-1:]
    is_open = last and last[0].progress.get("state", State.FINISHED) != State.FINISHED
    return last[0] if is_open else None


class Journal:
    """The link between one running campaign and the store: its number, progress and batches."""

    def __init__(self, store: Store, description: Json, *, resume: bool) -> None:
        self._store, earlier = store, store.campaigns()
        self._unsaved: dict[int, Batch] = {}
        self.findings = store.findings()
        self.waiting: list[Hit] = []
        if resume:
            self.number, self.progress = (
                earlier[-1].number,
                from_json(Progress, earlier[-1].progress),
            )
            self.progress.state = State.RUNNING
            self.waiting = [from_json(Hit, record) for record in store.waiting_hits()]
            description = earlier.pop().settings
        else:
            self.number, self.progress = store.begin_campaign(description), Progress()
            # News stays news until a campaign has ended with a report of it.
            begun = [campaign.progress["state"] for campaign in earlier if campaign.progress]
            for finding in self.findings:
                finding.hits = 0
                if finding.status.is_news and begun[-1:] != [State.RUNNING]:
                    finding.status = FindingStatus.KNOWN
        self._again = sorted(self.progress.under_way)
        twins = [
            campaign
            for campaign in earlier
            if campaign.settings == description
            if not (description["inputs"] or description.get("suite"))  # Files may have changed.
            if campaign.progress.get("state") == State.FINISHED
            if store.batch(campaign.number, 0)
        ]
        self.repeated = twins[-1] if twins else None
        """The earlier campaign with the same toolchain, seed and settings, if there is one.

        This campaign then runs exactly that campaign's batches.
        """
        self._met = from_json(Progress, twins[-1].progress).signatures if twins else set()
        self._crashed = {met.pass_name for met in self._met if met.kind is Kind.CRASH}

    def has_met(self, signature: Signature) -> bool:
        """Whether this campaign repeats an earlier one that already triaged this kind of failure.

        A use after free shows in another place each time. So if a pass crashed in the earlier
        campaign, any crash or invalid IR of that pass counts as already triaged.
        """
        is_corrupt = signature.kind in (Kind.CRASH, Kind.INVALID_IR)
        return signature in self._met or (is_corrupt and signature.pass_name in self._crashed)

    def next_batch(self, source: Source, seconds: float) -> tuple[int, Batch] | None:
        """Return the next batch with its number, or None if there is none.

        Batches that a kill cut short come first. The rest are the source's, or those of the
        campaign that this one repeats.
        """
        if self._again:
            number = self._again.pop(0)
            return number, from_json(Batch, self._store.batch(self.number, number) or {})
        number = self.progress.batches
        if self.repeated:
            record = self._store.batch(self.repeated.number, number)
            batch = from_json(Batch, record) if record else None
        else:
            batch = source.next_batch(seconds)
        if batch is None:
            return None
        self.progress.batches += 1
        self.progress.under_way.add(number)
        self._unsaved[number] = batch
        return number, batch

    def checkpoint(self, summary: Json, findings: Iterable[Finding], hits: Iterable[Hit]) -> None:
        waiting = {f"{hit.seen} {hash((hit.signature, hit.text))}": hit for hit in hits}
        progress = to_json(self.progress)
        self._store.checkpoint(self.number, summary, progress, findings, self._unsaved, waiting)
        self._unsaved = {}
