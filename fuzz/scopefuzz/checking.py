"""The one place that gathers evidence, for campaigns, `check`, reduction and replay.

A pipeline is run one step at a time, each on a whole batch and each judged by every oracle. So the
first pass whose input is good and whose output is bad is known at once, with the IR just before it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scopecheck import oracles
from scopecheck.behaviour import Behaviour
from scopecheck.evidence import Evidence, Execution, Inconclusive, Kind, Outcome, Status, Violation
from scopecheck.execution import disagreement
from scopecheck.inputs import INPUT_COUNT, calls_for, entry_points
from scopecheck.ir import Module
from scopecheck.ir.editing import dismantle
from scopecheck.ir.equivalence import equivalent
from scopecheck.llvmir.layout import with_host_layout
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE, Pipeline
from scopefuzz.targets.target import HANG_PATIENCE, Conditions
from scopefuzz.trials import Trial, execute

_CLEAN_HEAP_RUNS = 10
_FAILED = (Status.INVALID, Status.CRASH, Status.TIMEOUT)


@dataclass(frozen=True, slots=True)
class Effort:
    fuel: int = 200_000
    """Ops that the interpreter may run for one function, over all its inputs. Zero: run none."""
    repeats: int = 0
    """Further runs of each step, for failures that come and go and for output that varies."""
    native: bool = False
    """Also run the pipeline's output on real threads."""
    careful: bool = False
    """Try every schedule, fetch invalid output, and find the lowering step at fault."""
    patience: float = 1
    """Multiplies the limits on time."""
    diagnose: bool = False
    """Find out whether a failure needs a poisoned heap."""
    memcheck: bool = False


SCREENING = Effort()
# A failure that shows in one run of ten is missed by 44 runs with a chance under 1%.
THOROUGH = Effort(
    fuel=6_000_000, repeats=43, native=True, careful=True, patience=HANG_PATIENCE, diagnose=True
)


class Subject:
    """A program with the calls that it is run with, and all that it has been turned into."""

    def __init__(self, module: Module, inputs: Sequence[int] = range(INPUT_COUNT)) -> None:
        self.module = module
        functions = [calls_for(function, inputs) for function in entry_points(module)]
        self.calls = [call for calls in functions for call in calls]
        self.inputs_each = max(map(len, functions), default=1) or 1
        self.not_executed = [] if functions and all(functions) else ["a function cannot be called"]
        self.ran_natively: set[Behaviour] = set()
        self.modules = [module]
        """All that was made of it."""
        self._behaviours = [Behaviour(module)]

    def release(self) -> None:
        """Free all of it at once. Nothing that refers to its IR may be used afterwards."""
        for behaviour in self._behaviours:
            behaviour.release()
        for module in self.modules:
            dismantle(module.op)

    def behaviour(self, module: Module) -> Behaviour:
        """Output that has been seen before is not run again."""
        if module is self.module:
            return self._behaviours[0]
        self.modules.append(module)
        for known in self._behaviours:
            if known.module is module or equivalent(known.module, module):
                return known
        self._behaviours.append(Behaviour(module))
        return self._behaviours[-1]


@dataclass(frozen=True, slots=True)
class Failure:
    step: str
    evidence: Evidence
    violations: tuple[Violation, ...]
    """The most telling first."""
    input: Module
    """The IR that `step` was given, or, for `translate`, that was lowered for it."""

    @property
    def rate(self) -> float:
        """The share of runs in which the compiler failed like this."""
        runs = [self.evidence.outcome, *self.evidence.repeats]
        return sum(run.status is runs[0].status for run in runs) / len(runs)


@dataclass(slots=True, eq=False)
class Report:
    """Of one program through one pipeline."""

    subject: Subject
    current: Behaviour | None
    """The program after the steps so far; None once a step has given nothing to go on with."""
    failures: list[Failure] = field(default_factory=list)
    inconclusive: list[Inconclusive] = field(default_factory=list)
    steps: list[tuple[str, Status, bool]] = field(default_factory=list)
    """Each with its status and whether it changed the program."""
    rejection: str = ""
    """The diagnostics, if the target did not take the program at all."""
    ran_natively: bool = False

    @property
    def completed(self) -> bool:
        """Whether every step that was tried gave output."""
        return bool(self.steps) and all(status is Status.OUTPUT for _, status, _ in self.steps)


@dataclass(frozen=True)
class Checker:
    target: Target
    effort: Effort = SCREENING

    def check(self, subjects: Sequence[Subject], pipeline: Pipeline) -> list[Report]:
        reports = self.start(subjects)
        for step in pipeline:
            self.advance(reports, step)
        if self.effort.native and TRANSLATE not in pipeline:
            self.run_natively(reports)
        return reports

    @staticmethod
    def start(subjects: Sequence[Subject]) -> list[Report]:
        return [Report(subject, subject.behaviour(subject.module)) for subject in subjects]

    def advance(self, reports: Sequence[Report], step: str) -> None:
        if step == TRANSLATE:
            self._translate(_alive(reports), asked=True)
        else:
            self._step(_alive(reports), step)

    def check_alone(self, subject: Subject, pipeline: Pipeline) -> Report:
        """Step by step, and then in one process, where a pass can leave traces for the next."""
        report = self.check([subject], pipeline)[0]
        passes = tuple(step for step in pipeline if step != TRANSLATE)
        if report.failures or len(passes) < 2 or not report.completed:
            return report
        whole = self.check([subject], (",".join(passes),))[0]
        # Across several passes, the rules for allocas cannot tell what is exempt.
        report.failures += [f for f in whole.failures if f.violations[0].oracle != "alloca-scope"]
        return report

    def run_natively(self, reports: Sequence[Report]) -> None:
        fresh = [r for r in _alive(reports) if r.current not in r.subject.ran_natively]
        if self.target.offers(TRANSLATE):
            self._translate(fresh, asked=False)
        else:
            _give_up(fresh, "the target has no mlir-translate")

    def compare(self, subject: Subject, after: Outcome, label: str) -> Report:
        """Judge a pair that some other compiler made."""
        report = Report(subject, subject.behaviour(subject.module))
        Checker(self.target, replace(self.effort, diagnose=False))._judge_step(
            report, label, [after]
        )
        self.run_natively([report])
        return report

    @property
    def _conditions(self) -> Conditions:
        return Conditions(self.effort.patience, explain=self.effort.careful)

    def _fuel(self, subject: Subject) -> int:
        return self.effort.fuel // subject.inputs_each

    def _apply(self, step: str, modules: Sequence[Module]) -> list[list[Outcome]]:
        """For each module the outcome of every run, a failing one first."""
        runs = [[outcome] for outcome in self.target.apply(step, modules, self._conditions)]
        for _ in range(self.effort.repeats):
            again = [index for index, seen in enumerate(runs) if _is_worth_repeating(seen)]
            conditions = replace(self._conditions, explain=False)
            repeated = self.target.apply(step, [modules[index] for index in again], conditions)
            for index, outcome in zip(again, repeated, strict=True):
                runs[index].append(outcome)
        return [sorted(seen, key=lambda outcome: outcome.status not in _FAILED) for seen in runs]

    def _step(self, reports: list[Report], step: str) -> None:
        modules = [report.current.module for report in reports if report.current]
        for report, runs in zip(reports, self._apply(step, modules), strict=True):
            self._judge_step(report, step, runs)

    def _judge_step(self, report: Report, step: str, runs: list[Outcome]) -> None:
        before, outcome, subject = report.current, runs[0], report.subject
        assert before is not None
        valid = outcome.module if outcome.status is Status.OUTPUT else None
        after = report.current = subject.behaviour(valid) if valid else None
        if outcome.status is Status.REJECTED and not report.steps:
            report.rejection = outcome.diagnostics
        report.steps.append((step, outcome.status, after is not before))
        if after is before and not runs[1:]:
            return
        evidence = self._diagnosed(step, Evidence(before.module, outcome, runs[1:]))
        if after and after is not before and self.effort.fuel:
            fuel, careful = self._fuel(subject), self.effort.careful
            executions = list(before.compare(after, subject.calls, fuel, every_schedule=careful))
            if careful and self.effort.native and any(map(disagreement, executions)):
                executions += self.native_witness(subject, after.module, before)
            evidence = replace(evidence, executions=executions, not_executed=subject.not_executed)
        _record(report, step, evidence, before.module)

    def _diagnosed(self, step: str, evidence: Evidence) -> Evidence:
        """Look for signs that a failure is a use after free."""
        if not self.effort.diagnose or evidence.outcome.status not in (
            Status.CRASH,
            Status.INVALID,
        ):
            return evidence
        module, clean = evidence.before, Conditions(HANG_PATIENCE, poison_heap=False)
        statuses = (
            self.target.apply(step, [module], clean)[0].status for _ in range(_CLEAN_HEAP_RUNS)
        )
        reliable = Failure(step, evidence, (), module).rate > 0.5
        if reliable and all(status is Status.OUTPUT for status in statuses):
            return replace(evidence, needs_poisoned_heap=True)
        if self.effort.memcheck and evidence.outcome.status is Status.CRASH:
            return replace(evidence, memcheck=self.target.memcheck(step, module))
        return evidence

    def _lowered(self, modules: Sequence[Module]) -> list[Module | None]:
        lowered = [outcome.module for outcome in self.target.lower(modules)]
        return [
            with_host_layout(m) if m and not self.target.lowering_for(m) else None for m in lowered
        ]

    def _translate(self, reports: list[Report], *, asked: bool) -> None:
        """Unless the pipeline `asked` for it, only what the translated program does is judged."""
        lowered = self._lowered([report.current.module for report in reports if report.current])
        pairs = [
            (report, module) for report, module in zip(reports, lowered, strict=True) if module
        ]
        for report, module in zip(reports, lowered, strict=True):
            if module is None and not (asked and self.effort.careful and self._blame(report)):
                _give_up([report], "the program cannot be lowered")
        applier = self if asked else Checker(self.target, replace(self.effort, repeats=0))
        outcomes = applier._apply(TRANSLATE, [module for _, module in pairs])
        trials = [
            self._trial(report.subject, report.current, module, runs[0])
            for (report, module), runs in zip(pairs, outcomes, strict=True)
            if report.current
        ]
        self._execute(trials if self.effort.fuel else ())
        for (report, module), runs, trial in zip(pairs, outcomes, trials, strict=True):
            source, outcome = trial.reference.module, runs[0]
            source = source if self.target.lowering_for(source) else module
            report.subject.modules.append(module)
            report.subject.ran_natively.add(trial.reference)
            report.ran_natively = bool(trial.executions)
            if asked:
                report.steps.append((TRANSLATE, outcome.status, True))
            elif outcome.status is not Status.OUTPUT:
                _give_up([report], "the program cannot be translated")
                continue
            wrong = any(map(disagreement, trial.executions))
            if wrong and self.effort.careful and module is not source and self._blame(report):
                continue
            outcome = outcome if asked else Outcome(Status.OUTPUT)
            evidence = Evidence(
                module, outcome, runs[1:], executions=trial.executions, not_executed=trial.doubts
            )
            _record(report, TRANSLATE, self._diagnosed(TRANSLATE, evidence), source)

    def _blame(self, report: Report) -> bool:
        """Lower one step at a time, and say whether one of the steps is at fault."""
        careful = Checker(self.target, replace(self.effort, repeats=0, native=False))
        detour = Report(report.subject, report.current)
        for step in self.target.lowering_for(report.current.module) if report.current else ():
            careful._step(_alive([detour]), step)
        report.failures += detour.failures
        return bool(detour.failures)

    def native_witness(
        self, subject: Subject, output: Module, before: Behaviour | None = None
    ) -> list[Execution]:
        """Real threads' view of an output that the interpreter has found wrong."""
        module = self._lowered([output])[0] if self.target.offers(TRANSLATE) else None
        if module is None:
            return []
        outcome = self.target.apply(TRANSLATE, [module], self._conditions)[0]
        trial = self._trial(subject, before or subject.behaviour(subject.module), module, outcome)
        self._execute([trial])
        return trial.executions

    def _trial(
        self, subject: Subject, reference: Behaviour, lowered: Module, outcome: Outcome
    ) -> Trial:
        is_run = self.effort.fuel and outcome.llvm and not outcome.llvm.is_for_device
        doubts = list(subject.not_executed) if is_run else []
        return Trial(subject.calls, self._fuel(subject), reference, lowered, outcome, doubts=doubts)

    def _execute(self, trials: Sequence[Trial]) -> None:
        effort = self.effort
        execute(
            self.target,
            trials,
            patience=effort.patience,
            careful=effort.careful,
            compile_device_code=effort.native,
        )


def _alive(reports: Sequence[Report]) -> list[Report]:
    return [report for report in reports if report.current]


def _is_worth_repeating(runs: list[Outcome]) -> bool:
    """Once a failure has shown, a few more runs tell how often it does."""
    failures = sum(run.status in _FAILED for run in runs)
    return runs[0].status in (Status.OUTPUT, Status.CRASH, Status.INVALID) and failures < 3


def _give_up(reports: Sequence[Report], reason: str) -> None:
    for report in reports:
        report.inconclusive.append(Inconclusive("execution", reason))


def _record(report: Report, step: str, evidence: Evidence, source: Module) -> None:
    verdicts = oracles.judge(evidence)
    report.inconclusive += [v for v in verdicts if isinstance(v, Inconclusive)]
    violations = [verdict for verdict in verdicts if isinstance(verdict, Violation)]
    if violations:
        ranked = sorted(violations, key=lambda violation: list(Kind).index(violation.kind))
        report.failures.append(Failure(step, evidence, tuple(ranked), source))
        if ranked[0].kind is not Kind.HAZARD:
            report.current = None
