"""The loop that keeps the workers busy and sorts what they bring back."""

from __future__ import annotations

import math
import pickle
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from scopefuzz import report
from scopefuzz.campaign import budget, figures, health, journal, startup
from scopefuzz.campaign.buckets import Buckets
from scopefuzz.campaign.cluster import ClusterPool
from scopefuzz.campaign.journal import Journal, State
from scopefuzz.campaign.plan import Plan
from scopefuzz.campaign.pool import LocalPool, Lost, Pool, Task
from scopefuzz.campaign.queue import Line
from scopefuzz.campaign.records import Batch, BatchResult, Triaged
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.sorting import HitSorter
from scopefuzz.campaign.steering import Steering
from scopefuzz.campaign.triaging import Triager
from scopefuzz.campaign.work import Searcher
from scopefuzz.catalogue import own
from scopefuzz.errors import UsageError
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.store import Store
from scopefuzz.generate.core.features import ALL_FEATURES
from scopefuzz.report import summary
from scopefuzz.serial import Json, to_json
from scopefuzz.sources.suite import Suite
from scopefuzz.targets import Target
from scopefuzz.triage.known import Corpus

_CHECKPOINT_SECONDS = 5.0


def _nothing(*_: object) -> None:
    pass


class Campaign:
    def __init__(self, target: Target, baseline: Target | None, settings: Settings) -> None:
        self.target, self.baseline, self.settings = target, baseline, settings
        self.stop_requested = False
        """Set from a signal handler: drop the work under way, and write the report."""
        self.on_note: Callable[[str], object] = _nothing
        self.on_finding: Callable[[Finding], object] = _nothing
        """For one that is new to the store or has changed its status, once it is saved."""
        self.on_progress: Callable[[str], object] = _nothing
        self._cpu_at_start = time.process_time()
        own.register(settings.passes)
        self._source = settings.source(target)
        self._plan = Plan(target, self._source, settings)
        self._rejection: tuple[str, str] | None = None
        self._resident_bytes = 0

    def run(self) -> Json:
        """Give the summary. Raises UsageError if the campaign cannot have tested what it should."""
        corpus = Corpus.read(self.settings.corpus) if self.settings.corpus else Corpus()
        with journal.held(self.settings.out) as store:
            self._notes = startup.check_target(self.target)
            with closing(self._new_pool()) as pool:
                self._begin(store, corpus)
                try:
                    self._recheck(pool)
                    self._search(pool)
                    if not self.stop_requested:
                        self._sorter.close()
                    if note := health.left_out(self._source, self._plan.drawn, self._tally):
                        self._note(note)
                    self._check_health(final=True)
                except (UsageError, OSError) as error:
                    with suppress(UsageError, OSError):  # The disk may be what failed.
                        self._finish(store, State.RUNNING, str(error))
                    raise
            return self._finish(store, State.INTERRUPTED if self.stop_requested else State.FINISHED)

    def _new_pool(self) -> Pool:
        address = self.settings.scheduler
        return ClusterPool(address) if address else LocalPool(self.settings.jobs)

    def _begin(self, store: Store, corpus: Corpus) -> None:
        self._journal = Journal(store, self._description(), resume=self.settings.resume)
        self._progress = progress = self._journal.progress
        self._store, self._tally = store, progress.tally
        self._plan.go_on_from(progress.drawn, progress.tally)
        self._cpu_at_start -= progress.own_seconds
        self._started = self._saved = time.monotonic()
        self._elapsed_before, self._clock_runs = progress.elapsed, False
        self._buckets = Buckets(
            self.target, self._journal.findings, self.settings.known, self._journal.number
        )
        self._sorter = HitSorter(self._buckets, self._tally, self._journal.signatures_repeated())
        self._steering = Steering(self._buckets.all, self._tally)
        self._batch_numbers: dict[Task, int] = {}
        self._lines: dict[Task, Line] = {}
        self._searcher = pickle.dumps(Searcher(self.target, self.baseline, self.settings.passes))
        self._triager = pickle.dumps(
            Triager(self.target, self.baseline, corpus, self.settings.passes, self.settings.main)
        )
        for hit in self._journal.waiting:
            self._sorter.receive(hit)
        self._checkpoint()
        report.clear_failed_start(self.settings.out)
        for note in self._notes:
            self.on_note(note)
        if twin := self._journal.repeated:
            self.on_note(
                f"This repeats campaign {twin.number}, which had the same toolchain, seed and"
                " settings. Another seed tries other programs."
            )

    @property
    def _elapsed(self) -> float:
        return self._elapsed_before + (time.monotonic() - self._started) * self._clock_runs

    def _recheck(self, pool: Pool) -> None:
        """Try each old finding whose toolchain has changed, or whose cause was never sought.

        The clock starts afterwards.
        """
        queue = [
            finding
            for finding in self._buckets.findings()
            if finding.checked_on != self.target.fingerprint
            or not (finding.cause or finding.note or finding.status is FindingStatus.FIXED)
        ]
        while (queue or pool.running) and not self.stop_requested:
            self.on_progress(f"Trying {len(queue) + len(pool.running)} old findings again")
            slots = pool.slots
            while queue and len(pool.running) < slots:
                pool.submit(Task(self._triager, "recheck", (queue.pop(0),)))
            for task, result in pool.finished(timeout=0.5):
                if self._was_lost(result):
                    continue
                self._cpu_at_start -= result.cpu_seconds
                if changed := self._buckets.rechecked(task.arguments[0].id, result):
                    self._announce(changed)

    def _search(self, pool: Pool) -> None:
        self._started, self._clock_runs, exhausted = time.monotonic(), True, False
        while not self.stop_requested:
            slots = pool.slots
            while len(pool.running) < slots:
                task = self._triage_task(slots, exhausted) or self._search_task()
                if task:
                    pool.submit(task)
                elif exhausted:
                    break
                exhausted = exhausted or task is None
            if not pool.running or self._is_overdue(pool):
                break
            for task, result in pool.finished(timeout=0.5):
                self._take(task, result)
            if time.monotonic() - self._saved > _CHECKPOINT_SECONDS:
                self._checkpoint()
            self.on_progress(
                f"{self._elapsed:.0f} s, {self._tally.checks} checks,"
                f" {self._findings_shown} findings, {len(self._sorter.queue)} hits waiting"
            )

    def _is_overdue(self, pool: Pool) -> bool:
        """A tool that is slow or asleep must not keep the campaign from ending."""
        triages = sum(task.method == "triage" for task in pool.running.values())
        if self._elapsed < budget.deadline(self.settings, is_triaging=bool(triages)):
            return False
        searches = len(pool.running) - triages
        self._note(
            f"{searches} batches and {triages} failures were dropped, long after the time was up."
        )
        return True

    def _note(self, text: str) -> None:
        self._notes.append(text)
        self.on_note(text)

    def _search_task(self) -> Task | None:
        left = (self.settings.seconds or math.inf) - self._elapsed
        numbered = self._journal.recorded_batch() if left > 0 else None
        if numbered is None and left > 0 and not self._journal.repeated:
            new = self._plan.next_batch(self._steering, budget.batch_seconds(self._elapsed, left))
            numbered = self._journal.begin(new) if new else None
        if numbered is None:
            return None
        number, batch = numbered
        task = Task(self._searcher, "check", (batch, self._source.part(batch.request)))
        self._batch_numbers[task] = number
        return task

    def _triage_task(self, workers: int, exhausted: bool) -> Task | None:
        now = budget.Budget(self.settings, workers, self._elapsed, self._tally, exhausted)
        line = next(filter(now.allows, self._sorter.queue.due()), None)
        if line is None:
            return None
        hits = self._sorter.queue.start(line)
        causes = self._buckets.causes()
        task = Task(self._triager, "triage", (hits, causes, now.reduction_seconds, now.is_ample))
        self._lines[task] = line
        return task

    def _was_lost(self, result: object) -> bool:
        self._tally.tasks += 1
        if isinstance(result, Lost):
            if not self._tally.lost_tasks[result.reason]:
                self.on_note(f"A task was lost: {result.details or result.reason}")
            self._tally.lost_tasks[result.reason] += 1
        self._check_health(final=False)
        return isinstance(result, Lost)

    def _take(self, task: Task, result: BatchResult | Triaged | Lost) -> None:
        if line := self._lines.pop(task, None):
            self._was_lost(result)
            first, *rest = line.under_way
            triaged = result if isinstance(result, Triaged) else Triaged([], rest, first)
            if finding := self._sorter.settle(line, triaged):
                self._announce(finding)
        else:
            self._progress.under_way.discard(self._batch_numbers.pop(task))
            self._plan.finish(task.arguments[0])
            if isinstance(result, BatchResult):
                self._count_batch(task.arguments[0], result)
            self._was_lost(result)

    def _count_batch(self, batch: Batch, result: BatchResult) -> None:
        self._tally.add(result.tally)
        if isinstance(self._source, Suite):
            self._tally.seeds += self._source.keep(result.seeds)
        self._rejection = self._rejection or result.rejection
        self._resident_bytes = result.resident_bytes
        repeated = []
        for hit in result.hits:
            if hit.signature in self._progress.signatures or self._buckets.judge(hit)[0]:
                repeated.append(hit)
            self._sorter.receive(replace(hit, seen=self._elapsed))
            self._progress.signatures.add(hit.signature)
        self._tally.known_seconds += sum(hit.cost for hit in repeated)
        self._steering.learn(batch, result, repeated)

    def _announce(self, finding: Finding) -> None:
        self._checkpoint()
        summary.write_reproducer(self.settings.out, finding)
        self.on_finding(finding)

    def _check_health(self, *, final: bool) -> None:
        for target in filter(None, (self.target, self.baseline)):
            if target.has_changed():
                raise UsageError(f"{target.name} was replaced or removed while the campaign ran")
        health.check(
            self.target,
            self._source,
            self.settings.out,
            self._tally,
            self._rejection,
            final=final,
        )

    def _checkpoint(self, error: str = "") -> Json:
        progress, findings = self._progress, self._buckets.findings()
        progress.elapsed, progress.drawn = self._elapsed, self._plan.drawn
        progress.own_seconds = time.process_time() - self._cpu_at_start
        figures.extend_timeline(progress, self._resident_bytes)
        for finding in findings:
            finding.command = summary.command_for(finding, self.target, self.settings.out)
        bugs = bugs_of(findings, self._store.marks())
        self._findings_shown = len(bugs)
        result = {
            **self._description(),
            **figures.totals(progress),
            "suite_figures": figures.of_suite(self._source, self._tally),
            "campaign": self._journal.number,
            "repeats_campaign": self._journal.repeated and self._journal.repeated.number,
            "error": error,
            "notes": self._notes,
            "statuses": summary.statuses(bugs),
            "lost_features": sorted(self._source.features and ALL_FEATURES - self._source.features),
            "lost_passes": self._plan.pool.missing(),
            "planned_passes": self._plan.pool.passes(),
            "pipelines_not_run": self._plan.pipelines_not_run(self._tally),
            "hits_untriaged": self._tally.untriaged + len(self._sorter.queue),
        }
        self._journal.checkpoint(result, findings, self._sorter.queue.hits())
        self._saved = time.monotonic()
        return result

    def _finish(self, store: Store, state: State, error: str = "") -> Json:
        """The state is saved last, so that news stays news unless its report was written."""
        self._checkpoint(error)
        report.write_all(self.settings.out, store, finished=state is State.FINISHED)
        self._progress.state = state
        result = self._checkpoint(error)
        return summary.whole(result, bugs_of(self._buckets.findings(), store.marks()))

    def _description(self) -> Json:
        return {
            "target": self.target.name,
            "version": self.target.version,
            "toolchain": self.target.fingerprint,
            "tool_arguments": list(self.target.arguments),
            "baseline": self.baseline and self.baseline.name,
            "baseline_toolchain": self.baseline and self.baseline.fingerprint,
            **to_json(self.settings.stored()),
        }
