"""What a worker process does: check a batch, or turn a hit into a finding."""

from __future__ import annotations

import gc
import random
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from scopecheck import process
from scopecheck.evidence import Kind, Status, Violation
from scopecheck.inputs import INPUT_COUNT
from scopecheck.ir import print_module, read_module
from scopefuzz.checking import NOT_EXECUTED, SCREENING, Checker, Failure, Report, Subject
from scopefuzz.errors import UsageError
from scopefuzz.findings import signature
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Symptom
from scopefuzz.generate.features import Profile, without
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import Pipeline, pass_name
from scopefuzz.triage import case
from scopefuzz.triage.bisection import Result, elsewhere

INPUTS_PER_PROGRAM = 3
_LARGE_REPRODUCER = 20
_AVOIDANCE = 0.9
"""How often a program is kept off a known bug. Never always: it may hide another."""


@dataclass(frozen=True, slots=True)
class Batch:
    pipelines: tuple[Pipeline, ...]
    profile: Profile | None = None
    seeds: range = range(0)
    files: tuple[tuple[str, str], ...] = ()
    """Names and texts, in place of generated programs."""
    avoided: tuple[frozenset[str], ...] = ()
    """Sets of features that lead to known bugs."""
    native: bool = False
    repeats: int = 0


@dataclass(frozen=True, slots=True)
class Hit:
    """A failure in a batch. It is not yet a finding."""

    symptom: Symptom
    oracle: str
    step: str
    text: str
    ops: int
    connections: frozenset[str]
    origin: dict[str, Any]
    cost: float
    """Roughly the seconds that it took from the campaign."""


@dataclass(slots=True)
class Tally:
    programs: int = 0
    checks: int = 0
    judged: int = 0
    """Checks in which the first step gave something for the oracles to look at."""
    inconclusive: int = 0
    rejected: int = 0
    also_on_baseline: int = 0
    cpu_seconds: float = 0.0
    reasons: Counter[str] = field(default_factory=Counter)
    steps: Counter[str] = field(default_factory=Counter)
    changes: Counter[str] = field(default_factory=Counter)
    step_seconds: Counter[str] = field(default_factory=Counter)
    native: Counter[str] = field(default_factory=Counter)
    features: Counter[str] = field(default_factory=Counter)
    rejected_features: Counter[str] = field(default_factory=Counter)
    refused_features: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


@dataclass(slots=True)
class Harvest:
    tally: Tally = field(default_factory=Tally)
    hits: list[Hit] = field(default_factory=list)
    rejection: tuple[str, str] | None = None
    """A program that the target did not take, and what it said."""


@dataclass(frozen=True, slots=True)
class Triaged:
    hit: Hit
    finding: Finding | None
    connections: frozenset[str]
    cpu_seconds: float
    rest: Hit | None = None
    """The program as far as it was reduced, if it is still large and more time might help."""


@dataclass(frozen=True)
class Worker:
    target: Target
    baseline: Target | None = None
    features: frozenset[str] = frozenset()

    def check(self, batch: Batch) -> Harvest:
        # IR is full of cycles and dies all at once, so the collector would only waste time.
        gc.disable()
        start = process.cpu_seconds_used()
        harvest = Harvest()
        origins = self._subjects(batch, harvest)
        for index, pipeline in enumerate(batch.pipelines):
            began = process.cpu_seconds_used()
            effort = replace(SCREENING, repeats=batch.repeats, native=batch.native and index == 0)
            checker = Checker(self.target, effort)
            reports = checker.check(list(origins), pipeline)
            for step in pipeline:
                harvest.tally.step_seconds[pass_name(step)] += (
                    process.cpu_seconds_used() - began
                ) / len(pipeline)  # type: ignore[assignment]
            if effort.native:
                self._run_stragglers(checker, reports, harvest.tally, batch)
            for report in reports:
                self._count(
                    report, {**origins[report.subject], "pipeline": pipeline}, harvest, index
                )
        for subject in origins:
            subject.release()
        del origins, reports, subject, report
        gc.collect(0)
        gc.enable()
        harvest.tally.cpu_seconds = process.cpu_seconds_used() - start
        return harvest

    def _subjects(self, batch: Batch, harvest: Harvest) -> dict[Subject, dict[str, Any]]:
        origins: dict[Subject, dict[str, Any]] = {}
        for name, text in batch.files:
            try:
                origins[Subject(self.target.read(text, name))] = {"file": name}
            except UsageError as error:
                harvest.tally.rejected += 1
                harvest.rejection = (text.lstrip("\n"), str(error))
        for seed in batch.seeds if batch.profile else ():
            recipe = self._recipe(batch, seed)
            inputs = [
                (seed * INPUTS_PER_PROGRAM + k) % INPUT_COUNT for k in range(INPUTS_PER_PROGRAM)
            ]
            origin = {"profile": recipe.profile, "seed": seed, "features": sorted(recipe.features)}
            origins[Subject(self.target.generate(recipe), inputs)] = origin
            harvest.tally.features.update(recipe.features)
        harvest.tally.programs = len(batch.files) + len(batch.seeds)
        return origins

    def _recipe(self, batch: Batch, seed: int) -> Recipe:
        assert batch.profile is not None
        recipe = Recipe.draw(batch.profile, seed, self.features)
        dice = random.Random(seed)
        for trigger in batch.avoided:
            if trigger <= recipe.features and dice.random() < _AVOIDANCE:
                fewer = without(recipe.features, dice.choice(sorted(trigger)), batch.profile)
                recipe = replace(recipe, features=fewer)
        return recipe

    def _run_stragglers(
        self, checker: Checker, reports: list[Report], tally: Tally, batch: Batch
    ) -> None:
        """Where the pipeline gave nothing that runs, the program as it was gets the native run."""
        late = {
            r: Report(r.subject, r.subject.behaviour(r.subject.module))
            for r in reports
            if not r.ran_natively
        }
        checker.run_natively(list(late.values()))
        for report, extra in late.items():
            report.failures += extra.failures
            report.ran_natively = extra.ran_natively
        if batch.profile is not Profile.DEVICE:
            tally.native["wanted"] += len(reports)
            tally.native["ran"] += sum(report.ran_natively for report in reports)

    def _count(self, report: Report, origin: dict[str, Any], harvest: Harvest, index: int) -> None:
        tally, features = harvest.tally, origin.get("features", ())
        tally.checks += 1
        tally.judged += bool(report.failures) or any(s is Status.OUTPUT for _, s, _ in report.steps)
        doubts = [
            doubt.reason
            for doubt in report.inconclusive
            if not doubt.reason.startswith(NOT_EXECUTED)
        ]
        tally.native["device"] += len(doubts) < len(report.inconclusive)
        if doubts and not report.failures:
            tally.inconclusive += 1
            tally.reasons[doubts[0]] += 1
        if report.rejection and index == 0:
            tally.rejected += 1
            tally.rejected_features.update(features)
            harvest.rejection = (print_module(report.subject.module), report.rejection)
        for step, status, changed in report.steps:
            tally.steps[pass_name(step)] += 1
            tally.changes[pass_name(step)] += changed and status is Status.OUTPUT
            if status is Status.REFUSED:
                tally.refused_features.update(features)
        for failure in report.failures:
            for violation in _distinct(failure):
                if self._is_new(failure, violation, report.subject):
                    harvest.hits.append(self._hit(failure, violation, origin))
                else:
                    tally.also_on_baseline += 1

    def _is_new(self, failure: Failure, violation: Violation, subject: Subject) -> bool:
        inputs = sorted({call.number for call in subject.calls})
        effort = SCREENING if violation.kind is Kind.WRONG_CODE else replace(SCREENING, fuel=0)
        return self.baseline is None or Result.PASSES is elsewhere(
            self.baseline, self.target, failure.input, (failure.step,), violation, effort, inputs
        )

    def _hit(self, failure: Failure, violation: Violation, origin: dict[str, Any]) -> Hit:
        module = failure.input
        return Hit(
            Symptom.of(failure.step, violation),
            violation.oracle,
            failure.step,
            print_module(module),
            module.op_count(),
            signature.connections(module),
            origin,
            _cost(violation),
        )

    def triage(self, hit: Hit, seconds: float, memcheck: bool) -> Triaged:
        """Confirm alone, and reduce for at most `seconds`."""
        start, began = process.cpu_seconds_used(), time.monotonic()
        confirmed = self._confirm(hit)
        finding, connections, rest = None, frozenset[str](), None
        if confirmed:
            reduced = self._reduce(confirmed, seconds) if seconds else confirmed
            reduction_seconds = round(time.monotonic() - began, 1)
            finding = case.as_finding(reduced, memcheck=memcheck)
            if finding is None and reduced is not confirmed:
                reduced, finding = confirmed, case.as_finding(confirmed)
            finding = finding and replace(finding, origin=hit.origin, reduction_s=reduction_seconds)
            if seconds:  # Of a program that was not reduced, no connection is known to matter.
                connections = signature.connections(reduced.module) & hit.connections
            if finding and _LARGE_REPRODUCER < finding.ops < hit.ops and len(reduced.pipeline) == 1:
                text = print_module(reduced.module)
                rest = replace(hit, step=reduced.pipeline[0], text=text, ops=finding.ops)
        return Triaged(hit, finding, connections, process.cpu_seconds_used() - start, rest)

    def _reduce(self, confirmed: case.Case, seconds: float) -> case.Case:
        """Asking the baseline at every step is slow, and needed only if the search slips."""
        for baseline in dict.fromkeys((None, self.baseline)):
            reduced = case.reduce(confirmed, seconds=seconds, baseline=baseline)
            if case.is_new(reduced, self.baseline):
                return reduced
        return confirmed

    def _confirm(self, hit: Hit) -> case.Case | None:
        symptom, module = hit.symptom, read_module(hit.text)
        comes_and_goes = (
            symptom.kind in (Kind.CRASH, Kind.INVALID_IR) or hit.oracle == "determinism"
        )
        effort = case.interim_effort(symptom.kind, comes_and_goes=comes_and_goes)

        def wanted(violation: Violation) -> bool:
            if symptom.kind is Kind.HAZARD or hit.oracle in ("address-space", "alloca-scope"):
                return violation.symptom == symptom.text
            return violation.kind is not Kind.HAZARD and violation.oracle != "address-space"

        confirmed = case.confirm(self.target, module, (hit.step,), wanted, effort)
        return confirmed if confirmed and case.is_new(confirmed, self.baseline) else None


def _distinct(failure: Failure) -> list[Violation]:
    """Several oracles may see one failure; hazards and address spaces can be several failures."""
    first = failure.violations[0]
    others = [
        v
        for v in failure.violations[1:]
        if v.kind is Kind.HAZARD or v.oracle == first.oracle == "address-space"
    ]
    return [first, *others]


def _cost(violation: Violation) -> float:
    """A hang uses up a limit, and a crash or an error restarts a process."""
    if violation.kind is Kind.HANG or "does not finish" in violation.symptom:
        return 1.0
    is_fatal = violation.kind in (Kind.CRASH, Kind.INVALID_IR) or "killed" in violation.symptom
    return 0.08 if is_fatal else 0.005
