"""Runs programs that an earlier build passed on a new build, to find those that fail now."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scopecheck.evidence import Kind, Status
from scopecheck.ir import read_module
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import FOR_GENERATED, FOR_TESTS
from scopefuzz.checking.report import Report
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import Incident, UsageError
from scopefuzz.findings.finding import Build
from scopefuzz.findings.hit import Hit, hits_in
from scopefuzz.findings.sample import Passed, digest_of, own_version
from scopefuzz.targets import Target
from scopefuzz.targets.target import Conditions


@dataclass(slots=True)
class Rerun:
    """What became of some programs of the sample. One that is not named here was not run."""

    passed: list[Passed] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    """The keys of the programs that gave `hits`."""
    unjudged: list[str] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)


def rerun(target: Target, programs: Sequence[Passed]) -> Rerun:
    """Check programs that all have the same step. Only an output that has changed is judged."""
    step, result, build = programs[0].step, Rerun(), Build.of(target)
    try:
        target.require(step)
    except UsageError:
        return result
    modules = [read_module(program.text) for program in programs]
    target, outputs = target.admitting(modules), [""] * len(programs)
    if not step.gives_llvm:
        outcomes = target.apply(step, modules, Conditions())
        outputs = [digest_of(o.module) if o.status is Status.OUTPUT else "" for o in outcomes]
    changed = []
    for program, module, output in zip(programs, modules, outputs, strict=True):
        if output and output == program.output:
            result.passed.append(replace(program, build=build))
        else:
            changed.append((program, Subject(module, program.inputs), output))
    effort = FOR_TESTS if any("file" in one.origin for one in programs) else FOR_GENERATED
    reports = Checker(target, effort, keeps_going=True).check([c[1] for c in changed], (step,))
    for (program, _, output), report in zip(changed, reports, strict=True):
        result.incidents += report.incidents
        if hits := _new_hits(program, report):
            result.hits += hits
            result.failed.append(program.key)
        elif report.is_over or report.inconclusive or report.uncompared:
            result.unjudged.append(program.key)
        else:
            now = replace(program, build=build, output=output, judged_by=own_version())
            result.passed.append(now)
    return result


def _new_hits(program: Passed, report: Report) -> list[Hit]:
    passed_on = program.build if program.judged_by == own_version() else None
    return [
        replace(hit, passed_on=passed_on)
        for failure in report.failures
        for _, hit in hits_in(failure, program.origin)
        if hit.signature.kind is not Kind.HAZARD or hit.signature.text not in program.hazards
    ]
