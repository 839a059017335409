"""The loop that keeps the workers busy and sorts what they bring back."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from typing import Any

from scopecheck import process
from scopecheck.diagnostics import first_error
from scopefuzz.campaign import pool, summary
from scopefuzz.campaign.buckets import Buckets
from scopefuzz.campaign.plan import Plan, Settings
from scopefuzz.campaign.work import Harvest, Hit, Tally, Triaged, Worker
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.store import Store
from scopefuzz.generate.features import ALL_FEATURES
from scopefuzz.targets import Target

MAX_REJECTED_SHARE = 0.1
_PROGRAMS_TO_JUDGE_BY = 200
_REDUCTION_SECONDS = 60.0
_LAST_REDUCTION_SECONDS = 3.0
"""For a new symptom that is still waiting when the time is up."""
_REDUCTIONS_PER_CAMPAIGN = 15
"""One reduction gets at most the campaign's length divided by this."""
# Past this much overtime, what still waits is confirmed and reported as it is.
_OVERTIME_SHARE = 0.15
_OVERTIME_SECONDS = 10
_TRIAGE_SHARE = 0.4
"""Of CPU time. Above it, hits wait."""
_MEMCHECK_SECONDS = 300.0
"""valgrind is slow, so it is left out when less time than this remains."""
_SPOT_CHECK_SHARE = 0.15


class Campaign:
    def __init__(self, target: Target, baseline: Target | None, settings: Settings) -> None:
        self.target, self.baseline, self.settings = target, baseline, settings
        self.plan = Plan(target, settings)
        self.tally = Tally()
        self.buckets = Buckets(())
        self.stop_requested = False
        """Set from a signal handler: drop the work under way, and write the summary."""
        self._triage_seconds = 0.0
        self._rejection: tuple[str, str] | None = None
        self._started, self._cpu_at_start = time.monotonic(), process.cpu_seconds_used()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def run(
        self, on_finding: Callable[[Finding], object], on_progress: Callable[[], object]
    ) -> dict[str, Any]:
        """Give the summary. Raises UsageError if the campaign cannot have tested what it should."""
        folder = self.settings.out
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot make the folder {folder}: {error.strerror}") from error
        with closing(Store(folder)) as store:
            self.buckets = Buckets(store.findings())
            number = store.begin_campaign(self._description())

            def keep(finding: Finding) -> None:
                store.save(number, finding)
                summary.write_reproducer(folder, finding)

            try:
                self._work(keep, on_finding, on_progress)
            except BrokenProcessPool as error:
                raise UsageError(
                    "a worker process was killed; the findings so far are kept"
                ) from error
            finally:
                for finding in self.buckets.seen():
                    keep(finding)
                result = self._summary()
                summary.write(folder, result)
        self._check_health(final=True)
        return result

    def _work(
        self,
        keep: Callable[[Finding], object],
        on_finding: Callable[[Finding], object],
        on_progress: Callable[[], object],
    ) -> None:
        batches = self.plan.batches(self.buckets, self.tally)
        running: set[Future[Any]] = set()
        triages: set[Future[Any]] = set()
        exhausted = False
        with pool.workers(
            Worker(self.target, self.baseline, self.plan.features), self.settings.jobs
        ) as workers:
            while not self.stop_requested:
                while len(running) < self.settings.jobs:
                    left = (self.settings.seconds or float("inf")) - self.elapsed
                    if hit := self._next_hit(left, exhausted, len(triages & running)):
                        seconds = self._reduction_seconds(left)
                        future = workers.submit(
                            "triage", hit, seconds * self.settings.reduce, left > _MEMCHECK_SECONDS
                        )
                        triages = (triages & running) | {future}
                        running.add(future)
                    elif left > 0 and (batch := next(batches, None)):
                        running.add(workers.submit("check", batch))
                    elif not exhausted:
                        exhausted = True
                    else:
                        break
                if not running:
                    return
                done, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
                for result in (future.result() for future in done):
                    if isinstance(result, Harvest):
                        self._take(result)
                    elif settled := self._settle(result):
                        keep(settled[0])
                        if settled[1]:
                            on_finding(settled[0])
                on_progress()

    def _reduction_seconds(self, seconds_left: float) -> float:
        length = self.settings.seconds or float("inf")
        if seconds_left < -length * _OVERTIME_SHARE - _OVERTIME_SECONDS:
            return 0
        share = length / _REDUCTIONS_PER_CAMPAIGN
        return max(min(seconds_left, share, _REDUCTION_SECONDS), _LAST_REDUCTION_SECONDS)

    def _next_hit(self, seconds_left: float, exhausted: bool, under_way: int) -> Hit | None:
        """Once the time is up, only symptoms that have no finding yet are worth the wait."""
        if exhausted or seconds_left <= 0:
            is_late = seconds_left <= 0 or not self.settings.reduce
            return self.buckets.next_hit(only_first_of_kind=is_late, spot_check=False)
        spent = self._triage_seconds + under_way * _LAST_REDUCTION_SECONDS
        share = spent / (spent + self.tally.cpu_seconds + 1)
        if share > _TRIAGE_SHARE:
            return None
        spot_check = share < _SPOT_CHECK_SHARE and self.settings.reduce
        return self.buckets.next_hit(
            only_first_of_kind=not self.settings.reduce, spot_check=spot_check
        )

    def _take(self, harvest: Harvest) -> None:
        self.tally.add(harvest.tally)
        self._rejection = self._rejection or harvest.rejection
        self._check_health(final=False)
        for hit in harvest.hits:
            self.buckets.add(hit, self.elapsed)

    def _settle(self, triaged: Triaged) -> tuple[Finding, bool] | None:
        self._triage_seconds += triaged.cpu_seconds
        self._check_health(final=False)
        return self.buckets.settle(triaged)

    def _check_health(self, *, final: bool) -> None:
        """A night must not go green by testing nothing."""
        tally = self.tally
        for target in filter(None, (self.target, self.baseline)):
            if target.has_changed():
                raise UsageError(f"{target.name} was replaced or removed while the campaign ran")
        enough = final or (tally.programs >= _PROGRAMS_TO_JUDGE_BY and not self.settings.inputs)
        if enough and self._rejection and tally.rejected > MAX_REJECTED_SHARE * tally.programs:
            sample = self.settings.out / "rejected.mlir"
            sample.write_text(self._rejection[0], encoding="utf-8")
            raise UsageError(
                f"{self.target.name} rejected {tally.rejected} of {tally.programs} programs."
                f" One is in {sample}: {first_error(self._rejection[1])}"
            )
        if final and not self.stop_requested and not tally.judged:
            reason = f": {tally.reasons.most_common(1)[0][0]}" if tally.reasons else ""
            raise UsageError(f"no check reached a verdict{reason}")

    def _description(self) -> dict[str, Any]:
        settings = self.settings
        return {
            "target": self.target.name,
            "version": self.target.version,
            "tool_arguments": self.target.arguments,
            "baseline": self.baseline and self.baseline.name,
            "seed": settings.seed,
            "profile": settings.profile,
            "pipeline": settings.pipeline and ",".join(settings.pipeline),
            "without": sorted(settings.without),
        }

    def _summary(self) -> dict[str, Any]:
        tally, generated = self.tally, not self.settings.inputs
        ours = time.process_time()
        return {
            **self._description(),
            "programs": tally.programs,
            "checks": tally.checks,
            "inconclusive": tally.inconclusive,
            "cpu_seconds": round(
                max(
                    process.cpu_seconds_used() - self._cpu_at_start,
                    ours + tally.cpu_seconds + self._triage_seconds,
                ),
                2,
            ),
            "triage_cpu_seconds": round(self._triage_seconds, 2),
            "wall_seconds": round(self.elapsed, 1),
            "interrupted": self.stop_requested,
            "inconclusive_by_reason": dict(tally.reasons.most_common()),
            "passes": {
                name: {"runs": n, "changed": tally.changes[name]}
                for name, n in tally.steps.most_common()
            },
            "native_runs": {name: tally.native[name] for name in ("wanted", "ran")},
            "device_programs_not_executed": tally.native["device"],
            "rejected": tally.rejected,
            "rejected_by_feature": dict(tally.rejected_features.most_common()),
            "refused_by_feature": dict(tally.refused_features.most_common()),
            "lost_features": sorted(ALL_FEATURES - self.plan.features) if generated else [],
            "lost_passes": self.plan.catalogue.missing(),
            "hits_also_on_baseline": tally.also_on_baseline,
            "hits_unconfirmed": self.buckets.unconfirmed.total(),
            "hits_untriaged": self.buckets.untriaged(),
            "findings": [
                summary.entry(f, self.target, self.settings.out) for f in self.buckets.seen()
            ],
        }
