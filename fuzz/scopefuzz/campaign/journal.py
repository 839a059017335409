"""A campaign's hold on its folder: what it goes on from or repeats, and its checkpoints."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from pathlib import Path

from scopefuzz.campaign.records import Batch, Hit, Tally
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.signature import Signature
from scopefuzz.findings.store import FILE_NAME, Store, StoredCampaign
from scopefuzz.serial import Json, from_json, to_json


class State(StrEnum):
    RUNNING = "running"
    """Or killed, or ended by an error."""
    INTERRUPTED = "interrupted"
    FINISHED = "finished"


@dataclass(slots=True)
class Progress:
    state: State = State.RUNNING
    tally: Tally = field(default_factory=Tally)
    elapsed: float = 0.0
    own_seconds: float = 0.0
    """CPU time outside the workers' tasks."""
    batches: int = 0
    drawn: int = 0
    under_way: set[int] = field(default_factory=set)
    """The numbers of batches that were begun and not finished."""
    signatures: set[Signature] = field(default_factory=set)
    timeline: list[Json] = field(default_factory=list)


@contextmanager
def held(folder: Path) -> Iterator[Store]:
    with locked(folder), closing(Store(folder)) as store:
        yield store


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """For one campaign at a time. The lock dies with the process."""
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
    """The folder's last campaign, if there is any of it left to do."""
    if not (folder / FILE_NAME).exists():
        return None
    with closing(Store(folder)) as store:
        last = store.campaigns()[-1:]
    is_open = last and last[0].progress.get("state", State.FINISHED) != State.FINISHED
    return last[0] if is_open else None


class Journal:
    def __init__(self, store: Store, description: Json, *, resume: bool) -> None:
        self._store, earlier = store, store.campaigns()
        self._unsaved: dict[int, Json] = {}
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
        """A campaign with the same toolchain, seed and settings, whose batches this one runs."""

    def signatures_repeated(self) -> set[Signature]:
        return from_json(Progress, self.repeated.progress).signatures if self.repeated else set()

    def recorded_batch(self) -> tuple[int, Batch] | None:
        """One that a kill cut short, or else the next of the campaign that is repeated."""
        if self._again:
            number = self._again.pop(0)
            return number, from_json(Batch, self._store.batch(self.number, number) or {})
        record = self.repeated and self._store.batch(self.repeated.number, self.progress.batches)
        return self.begin(from_json(Batch, record)) if record else None

    def begin(self, batch: Batch) -> tuple[int, Batch]:
        number = self.progress.batches
        self.progress.batches += 1
        self.progress.under_way.add(number)
        self._unsaved[number] = to_json(batch)
        return number, batch

    def checkpoint(self, summary: Json, findings: Iterable[Finding], hits: Iterable[Hit]) -> None:
        waiting = {sha256(f"{h.signature}{h.text}".encode()).hexdigest(): to_json(h) for h in hits}
        progress = to_json(self.progress)
        self._store.checkpoint(self.number, summary, progress, findings, self._unsaved, waiting)
        self._unsaved = {}
