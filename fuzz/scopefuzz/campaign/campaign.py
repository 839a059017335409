"""The coordinator of a campaign: the loop that gives workers tasks and stores their results."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from scopecheck.evidence import Kind
from scopefuzz import report
from scopefuzz.campaign import figures, health, journal, startup
from scopefuzz.campaign.cluster import ClusterPool
from scopefuzz.campaign.journal import InternalErrors, Journal, State
from scopefuzz.campaign.pool import Done, LocalPool, Pool
from scopefuzz.campaign.queue import Group, Queue
from scopefuzz.campaign.schedule import Schedule
from scopefuzz.campaign.search import BatchResult
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.tasks import RecheckTask, RerunTask, SearchTask, TriageTask
from scopefuzz.catalogue.passes import CANONICALIZER
from scopefuzz.catalogue.steps import spell
from scopefuzz.errors import ENVIRONMENT_ERRORS, Incident, UsageError
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import Finding, FindingStatus
from scopefuzz.findings.hit import Hit, Priority
from scopefuzz.findings.lineage import can_have_regressed
from scopefuzz.findings.sample import in_batches
from scopefuzz.findings.status import Findings, Gain, Match, Rechecked
from scopefuzz.findings.store import Store
from scopefuzz.report import summary
from scopefuzz.serial import Json, to_json
from scopefuzz.sources.source import Batch
from scopefuzz.targets import Target
from scopefuzz.triage.investigation import Triaged
from scopefuzz.triage.known import Corpus
from scopefuzz.triage.recognition import Tools
from scopefuzz.triage.regressions import Rerun

R = TypeVar("R")

_TICK_SECONDS = 0.5
"""How often the coordinator handles signals and updates the progress line: fast enough for a user.
"""
_CHECKPOINT_SECONDS = 5.0
"""The time between checkpoints, which is all that a kill can lose. Findings are saved at once."""


def _nothing(*_: object) -> None:
    pass


class Campaign:
    """One run of the fuzzer on one target, with its results in the folder of the settings."""

    def __init__(self, target: Target, baseline: Target | None, settings: Settings) -> None:
        self.target, self.baseline, self.settings = target, baseline, settings
        self.stop_requested = False
        """A flag that a signal handler sets, to drop the work under way and write the report."""
        self.on_note: Callable[[str], object] = _nothing
        self.on_finding: Callable[[Finding], object] = _nothing
        """A callback for each finding that is new or has changed its status, once it is saved."""
        self.on_progress: Callable[[str], object] = _nothing
        self._cpu_at_start = time.process_time()
        self._source = settings.source(target, baseline)
        self._rejection: tuple[str, str] | None = None
        self._resident_bytes = self._announced = 0
        self._started: float | None = None
        self._shortfalls: list[str] = []
        self._check_tools()  # From here on, a change of a tool is noticed.

    def run(self) -> Json:
        """Run the campaign and return its summary.

        Raises UsageError if the set-up kept it from testing anything, as when the tool rejects the
        programs.
        """
        corpus = Corpus.read(self.settings.corpus) if self.settings.corpus else Corpus()
        with journal.held(self.settings.out) as store:
            self._notes = startup.check_target(self.target, natively=self._source.runs_natively)
            settings = self.settings
            tools = Tools(self.target, self.baseline, settings.main, corpus, settings.stock)
            with closing(self._new_pool(tools)) as self._pool:
                self._begin(store, corpus)
                try:
                    self._recheck()
                    self._prove_regressions()
                    self._search()
                    self._check_health(final=True)
                except Exception as error:
                    is_ours = not isinstance(error, ENVIRONMENT_ERRORS)
                    with suppress(*ENVIRONMENT_ERRORS):  # The disk may be what failed.
                        self._note_incidents([Incident.of(error)] if is_ours else [])
                        self._finish(State.RUNNING, "" if is_ours else str(error))
                    raise
            return self._finish(State.INTERRUPTED if self.stop_requested else State.FINISHED)

    def _new_pool(self, tools: Tools) -> Pool:
        address = self.settings.scheduler
        return ClusterPool(tools, address) if address else LocalPool(tools, self.settings.jobs)

    def _begin(self, store: Store, corpus: Corpus) -> None:
        settings = self.settings
        self._journal = Journal(store, self._description(), resume=settings.resume)
        self._progress = progress = self._journal.progress
        self._store, self._tally, self._elapsed_before = store, progress.tally, progress.elapsed
        ran = {own for own in self._source.pipelines if progress.tally.pipelines[spell(own)]}
        self._source.resume(progress.drawn, ran)
        self._cpu_at_start -= progress.own_seconds
        stored = [self._with_command(finding) for finding in self._journal.findings]
        self._findings = Findings(self.target, stored, settings.known, self._journal.number)
        self._sample = store.sample()
        self._queue = Queue(self._match, self._count_unexamined, corpus.has_telling_symptom)
        for hit in self._journal.waiting:
            self._queue.add(hit)
        self._checkpoint()
        self._ticked = time.monotonic()
        report.clear_failed_start(settings.out)
        for note in self._notes:
            self.on_note(note)
        if twin := self._journal.repeated:
            self.on_note(
                f"This repeats campaign {twin.number}, which had the same toolchain, seed and"
                " settings. Another seed tries other programs."
            )

    @property
    def _elapsed(self) -> float:
        return self._elapsed_before + (time.monotonic() - self._started if self._started else 0)

    @property
    def _schedule(self) -> Schedule:
        return Schedule(self.settings.seconds or math.inf, self.settings.reduce, self._pool.slots)

    def _recheck(self) -> None:
        """Run stored findings again if the toolchain has changed, or if they lack a `cause`."""
        pool = self._pool
        left = [
            finding
            for finding in reversed(self._findings.all())
            if finding.checked_on != self.target.fingerprint
            or not (finding.cause or finding.note or finding.status is FindingStatus.FIXED)
        ]
        while (left or pool.busy) and not self.stop_requested:
            while left and pool.busy < pool.slots:
                finding = left.pop()
                pool.submit(RecheckTask(finding), partial(self._take_recheck, finding))
            self._wait(f"Trying {len(left) + pool.busy} old findings again")

    def _prove_regressions(self) -> None:
        """Run the programs that an earlier build passed, and triage those that fail now."""
        pool, failed, target = self._pool, list[str](), self.target
        batches = in_batches(
            [program for program in programs if can_have_regressed(program.build, target)]
            for programs in self._store.passed_elsewhere(target.fingerprint)
        )
        while not self.stop_requested:
            while pool.busy < pool.slots:
                if programs := next(batches, None):
                    pool.submit(RerunTask(programs), partial(self._take_rerun, failed))
                elif not self._start_triage(Priority.REGRESSION):
                    break
            if not pool.busy:
                # Until here a kill would lose the failures, so they stayed in the sample.
                for key in failed:
                    self._sample.remove(key)
                return
            self._wait(f"Tried {self._tally.sample.total()} programs that passed before")

    def _search(self) -> None:
        pool, self._started = self._pool, time.monotonic()
        while not self.stop_requested:
            while pool.busy < pool.slots and self._submit_next():
                pass
            if not pool.busy:
                break
            if self._elapsed > self._schedule.deadline:
                self._note(f"{pool.busy} tasks were dropped, long after the time was up.")
                break
            checks = self._tally.checks
            self._wait(f"{self._elapsed:.0f} s, {checks} checks, {self._announced} findings")
        if not self.stop_requested:
            unseen = self._queue.unseen
            self._queue.close()
            self._shortfalls = health.shortfalls(self._source, self._tally, unseen)
            for text in self._shortfalls:
                self._note(text)

    def _submit_next(self) -> bool:
        """Submit the next triage task or batch of programs, and return whether there was one."""
        return (
            self._submit_triage(has_batches=True)
            or self._submit_batch()
            or self._submit_triage(has_batches=False)
            or self._submit_look_alikes()
        )

    def _submit_look_alikes(self) -> bool:
        """Use the grace period for hits that look like known bugs, if the toolchain has changed."""
        has_time = self._schedule.reduction_seconds(self._elapsed)
        return bool(has_time and self._tally.sample) and self._start_triage(Priority.SUSPECTED)

    def _wait(self, progress: str) -> None:
        self._pool.wait(_TICK_SECONDS)
        if time.monotonic() - self._ticked >= _TICK_SECONDS:
            self._check_health(final=False)
            self.on_progress(progress)
            if time.monotonic() - self._saved > _CHECKPOINT_SECONDS:
                self._pool.refresh()
                self._checkpoint()
            self._ticked = time.monotonic()

    def _submit_batch(self) -> bool:
        seconds = self._schedule.batch_seconds(self._elapsed)
        numbered = self._journal.next_batch(self._source, seconds) if seconds > 0 else None
        if numbered:
            batch = numbered[1]
            bars = {s.name: self._sample.bar(s.name) for steps in batch.pipelines for s in steps}
            task = SearchTask(batch, self._source.programs_of(batch), bars)
            self._pool.submit(task, partial(self._take_batch, *numbered))
        return numbered is not None

    def _submit_triage(self, *, has_batches: bool) -> bool:
        worst = self._schedule.worst_priority(self._elapsed, self._tally, has_batches=has_batches)
        return worst is not None and self._start_triage(worst)

    def _start_triage(self, worst: Priority) -> bool:
        seconds = self._schedule.reduction_seconds(self._elapsed)
        # An unreduced hit often cannot be told from a known bug, and would be called new.
        is_late = self.settings.reduce and not seconds
        if (group := self._queue.start(worst, only_unseen=is_late)) is None:
            return False
        step, signature = group.under_way[0].step, group.under_way[0].signature
        # Triage may pass the blame on to the canonicalizer, or to a part of the pass.
        parts = (name for part in self.target.catalogue[step].parts for name in part)
        known = self._findings.known_in([step.name, CANONICALIZER, *parts], signature)
        task = TriageTask(group.under_way, known, seconds, self._schedule.is_ample)
        self._pool.submit(task, partial(self._take_triage, group))
        return True

    def _result_of(self, done: Done[R]) -> R | None:
        self._tally.tasks += 1
        if done.incident:
            self._note_incidents([done.incident])
        if done.lost:
            if not self._tally.lost_tasks[done.lost]:
                self.on_note(f"A task was lost: {done.lost}")
            self._tally.lost_tasks[done.lost] += 1
        return done.result

    def _take_recheck(self, finding: Finding, done: Done[Rechecked]) -> None:
        self._cpu_at_start -= done.cpu_seconds
        result = self._result_of(done)
        if result and (changed := self._findings.rechecked(finding.id, result)):
            self._announce(changed)

    def _take_rerun(self, failed: list[str], done: Done[Rerun]) -> None:
        self._cpu_at_start -= done.cpu_seconds
        if (result := self._result_of(done)) is None:
            return
        self._note_incidents(result.incidents)
        self._tally.sample.update(
            passed=len(result.passed), failed=len(result.failed), unjudged=len(result.unjudged)
        )
        self._sample.add(result.passed)
        for key in result.unjudged:
            self._sample.remove(key)
        failed += result.failed
        for hit in result.hits:
            self._queue.add(hit)

    def _take_batch(self, number: int, batch: Batch, done: Done[BatchResult]) -> None:
        self._progress.under_way.discard(number)
        if (result := self._result_of(done)) is None:
            return
        self._tally.add(result.tally)
        self._sample.add(result.passed)
        self._source.learn(batch, result.feedback)
        self._note_incidents(result.incidents)
        self._rejection = self._rejection or result.rejection
        self._resident_bytes = result.resident_bytes
        for hit in result.hits:
            is_known = hit.signature in self._progress.signatures or self._match(hit).finding
            if is_known and hit.signature.kind is not Kind.HAZARD:
                self._tally.known_seconds += done.cpu_seconds / result.tally.checks
            self._progress.signatures.add(hit.signature)
            self._queue.add(replace(hit, seen=self._elapsed))

    def _take_triage(self, group: Group, done: Done[Triaged]) -> None:
        hits, triaged = group.under_way, self._result_of(done) or Triaged(examined=0)
        self._tally.triage_seconds += done.cpu_seconds
        self._note_incidents(triaged.incidents)
        for position, id in triaged.explained.items():
            self._findings.count(id, hits[position])
        finding, gain = None, Gain.NOTHING_NEW
        if triaged.examined is not None and triaged.finding:
            self._check_tools()
            finding, gain = self._findings.settle(hits[triaged.examined], triaged.finding)
            self._with_command(finding)
        elif triaged.on_baseline:
            self._tally.count_on_baseline(triaged.on_baseline)
        elif triaged.examined not in (None, *triaged.explained):
            self._tally.unconfirmed += 1
        if gain is Gain.NOTHING_NEW:
            self._tally.known_seconds += done.cpu_seconds
        handled = {triaged.examined, *triaged.explained}
        unexamined = [hit for position, hit in enumerate(hits) if position not in handled]
        has_added, only_sifted = gain is not Gain.NOTHING_NEW, triaged.examined is None
        self._queue.finish(group, unexamined, has_added=has_added, only_sifted=only_sifted)
        if finding:
            self._queue.reconsider(finding.signature.pass_name)
        if finding and gain is Gain.FINDING:
            self._announce(finding)

    def _match(self, hit: Hit) -> Match:
        match = self._findings.match(hit)
        is_old = match.priority is not None and not hit.passed_on
        return Match(None, None) if is_old and self._journal.has_met(hit.signature) else match

    def _count_unexamined(self, hit: Hit, match: Match) -> None:
        if match.finding and match.priority is None:
            self._findings.count(match.finding.id, hit)
        else:
            self._tally.untriaged += 1

    def _with_command(self, finding: Finding) -> Finding:
        finding.command = summary.command_for(finding, self.target, self.settings.out)
        return finding

    def _announce(self, finding: Finding) -> None:
        self._store.save_finding(self._journal.number, finding)
        summary.write_reproducer(self.settings.out, finding)
        self._announced += 1
        self.on_finding(finding)

    def _note(self, text: str) -> None:
        self._notes.append(text)
        self.on_note(text)

    def _note_incidents(self, incidents: list[Incident]) -> None:
        errors = self._progress.internal_errors
        for incident in incidents:
            if incident.summary not in errors:
                name = f"{self._journal.number}-{len(errors) + 1}"
                file = summary.write_incident(self.settings.out, name, incident)
                errors[incident.summary] = InternalErrors(str(incident), incident.traceback, file)
                self.on_note(f"Internal error: {incident}. See {self.settings.out / file}")
            errors[incident.summary].count += 1

    def _check_tools(self) -> None:
        for target in filter(None, (self.target, self.baseline)):
            if target.has_changed():
                raise UsageError(f"{target.name} was replaced or removed while the campaign ran")

    def _check_health(self, *, final: bool) -> None:
        self._check_tools()
        if not self._progress.internal_errors:  # They would be the cause, and are reported anyway.
            out = self.settings.out
            health.check(self.target, self._source, out, self._tally, self._rejection, final=final)

    def _checkpoint(self, error: str = "", **more: object) -> Json:
        progress, repeated = self._progress, self._journal.repeated
        progress.elapsed, progress.drawn = self._elapsed, self._source.drawn
        progress.own_seconds = time.process_time() - self._cpu_at_start
        figures.extend_timeline(progress, self._resident_bytes)
        waiting = list(self._queue.hits())
        result = {
            **self._description(),
            **figures.totals(progress),
            **figures.of_source(self._source, self._tally),
            "campaign": self._journal.number,
            "repeats_campaign": repeated and repeated.number,
            "error": error or figures.internal_error(progress),
            "notes": self._notes,
            "incomplete": self._shortfalls,
            "fail_on": self.settings.fail_on,
            "hits_untriaged": self._tally.untriaged + len(waiting),
            **more,
        }
        self._store.save_sample(self._sample)
        self._journal.checkpoint(result, self._findings.take_unsaved(), waiting)
        self._saved = time.monotonic()
        return result

    def _finish(self, state: State, error: str = "") -> Json:
        """Write the reports, mark the campaign as ended, and return its summary.

        The reports come first, so that a kill in between leaves new findings to be announced next
        time.
        """
        bugs = bugs_of(self._findings.all(), self._store.marks())
        self._checkpoint(error, statuses=summary.statuses(bugs))
        report.write_all(self.settings.out, self._store, finished=state is State.FINISHED)
        self._progress.state = state
        return summary.whole(self._checkpoint(error, statuses=summary.statuses(bugs)), bugs)

    def _description(self) -> Json:
        return {
            "target": self.target.name,
            "version": self.target.version,
            "toolchain": self.target.fingerprint,
            "tool_arguments": list(self.target.arguments),
            "baseline": self.baseline and self.baseline.name,
            "baseline_arguments": self.baseline and list(self.baseline.arguments),
            "baseline_toolchain": self.baseline and self.baseline.fingerprint,
            **to_json(self.settings.stored()),
        }
