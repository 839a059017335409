"""The words of a report: its title, what goes wrong, the harm, and the builds that were tried.

They are written for a maintainer of LLVM who has never heard of scopefuzz.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from scopecheck.dialects import transform
from scopecheck.evidence import Kind
from scopecheck.fortran import listing, reading
from scopecheck.oracles import oracle_named
from scopecheck.oracles.diagnostics import first_error
from scopecheck.oracles.execution import LEAK
from scopefuzz.catalogue.steps import TRANSLATE, FlangRun
from scopefuzz.findings.corpus import OnMain, Record
from scopefuzz.targets import Target, toolchains
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.blame import Rewrite
from scopefuzz.triage.case import Case

_NOT_COMPILED = "The input passes the verifier, so a valid program cannot be compiled."
_HARM = {
    Kind.WRONG_CODE: "There is no diagnostic, so a program with such code silently misbehaves.",
    **dict.fromkeys((Kind.INVALID_IR, Kind.CRASH, Kind.HANG), _NOT_COMPILED),
    Kind.HAZARD: "Such an alloca takes new stack each time its block runs, LLVM's mem2reg and SROA"
    " pass it over, and GPU back ends treat it as one of dynamic size.",
}
_OF_A_LEAK = "The compiled program loses memory each time it runs this code."
_OF_A_RACE = "There is no diagnostic, and the program's result then depends on thread timing."
_OF_VARYING_OUTPUT = "Builds are not reproducible, and tests of the output are flaky."
_ON_MAIN = {OnMain.FAILS: "has the bug too", OnMain.FIXED: "does not have the bug"}


def title(case: Case, cause: str, rewrite: Rewrite | None) -> str:
    """Return the title of a report. `cause` names the bug; without it the symptom does."""
    symptom = case.violation.symptom
    what = cause[:1].lower() + cause[1:] if cause[1:2].islower() or cause[1:2] == " " else cause
    what = what or _symptom(case)
    place = _place(case)
    if case.violation.kind is Kind.CRASH:
        place += " crashes" + (f" in {symptom.frames[0]}" if symptom.frames and not cause else "")
    pattern = f" ({rewrite.pattern})" if rewrite and rewrite.pattern not in what else ""
    return " ".join(f"{place}: {what}{pattern}".split())


def _place(case: Case) -> str:
    step, ops = case.failure.step, case.module.op.walk()
    if isinstance(step, FlangRun):
        is_serial = listing.is_listing(case.module) and not reading.constructs(case.module)
        return "[flang] Flang" if is_serial else "[flang][OpenMP] Flang"
    if step == TRANSLATE:
        has_openmp = any(op.opdef.has_clauses for op in ops)
        return "[mlir][OpenMP] mlir-translate" if has_openmp else "[mlir] mlir-translate"
    acting = [op.name for op in ops if transform.is_acting(op)]
    return f"[mlir] {acting[-1] if acting and step.name == transform.INTERPRETER else step.name}"


def _symptom(case: Case) -> str:
    violation = case.violation
    if violation.kind is Kind.INVALID_IR:
        return f"invalid output: {_complaint(case)}"
    if violation.kind is Kind.WRONG_CODE and (culprit := violation.symptom.culprit):
        headline = violation.symptom.headline
        return headline if culprit in headline else f"{headline} at {culprit}"
    if listing.is_listing(case.module):
        parts: Iterable[str] = reading.constructs(case.module)
    else:
        opdefs = (op.opdef for op in transform.without_schedule(case.module).op.walk())
        parts = (one.name for one in opdefs if not (one.is_scaffolding or one.is_constant))
    program = f"a program with {_listed(names)}" if (names := sorted(set(parts))) else "a program"
    return program if violation.kind is Kind.CRASH else f"{violation.symptom.headline} in {program}"


def _complaint(case: Case) -> str:
    """Return what is invalid in the output, in the verifier's own words if it has spoken."""
    return first_error(case.failure.evidence.outcome.diagnostics) or case.violation.message


def what_happens(case: Case) -> str:
    """Return the violation as a sentence, with no word on how scopefuzz saw it."""
    violation = case.violation
    if violation.kind is Kind.CRASH:
        return f"The compiler crashes{violation.symptom.place}."
    if violation.kind is Kind.INVALID_IR:
        return f"The output is invalid: {_complaint(case).rstrip('.!')}."
    message = violation.message
    if execution := violation.execution:
        message = message.replace(f", {execution.engine}", "", 1)
        message = message.replace(", it ", ", the output ", 1)
    return f"{message[:1].upper()}{message[1:]}."


def harm(case: Case, record: Record) -> str:
    violation, oracle = case.violation, oracle_named(case.violation.oracle)
    if violation.symptom == LEAK:
        return _OF_A_LEAK
    if oracle.compares_repeats:
        return _OF_VARYING_OUTPUT
    kind = Kind.WRONG_CODE if record.effect == Kind.WRONG_CODE else violation.kind
    if isinstance(case.failure.step, FlangRun) and _HARM[kind] == _NOT_COMPILED:
        return "The program therefore cannot be compiled."
    return _OF_A_RACE if oracle.name == "race" else _HARM[kind]


def build(target: Target) -> str:
    """Return the words for a build: its version and its commit, or that the commit is unknown."""
    if target.name == toolchains.MAIN:
        return f"the LLVM {target.version}git in torch-mlir's wheel (its commit is unknown)"
    commit = target.toolchain.commit() if isinstance(target, ToolTarget) else ""
    return f"LLVM {target.version} ({f'commit {commit}' if commit else 'its commit is unknown'})"


def versions(target: ToolTarget, record: Record, main: Target | None) -> str:
    """Return the paragraph on the builds that have the bug, and on those that do not."""
    sentences = [f"The output above is from {build(target)}."]
    for releases, verdict in ((record.fails_on, "The bug is"), (record.passes_on, "It is not")):
        if releases:
            plural = "s" if releases[1:] else ""
            sentences.append(f"{verdict} in release{plural} {_listed(releases)}.")
    if record.on_main is OnMain.UNTRIED:
        sentences.append("Main was not tried.")
    elif target.name != toolchains.MAIN:
        which = f"A build of main, {build(main)}," if main else "Main, when last tried,"
        sentences.append(f"{which} {_ON_MAIN[record.on_main]}.")
    related = dict.fromkeys(
        re.findall(r"\b\d{5,}\b(?!\.\d)", f"{record.upstream} {record.upstream_note}")
    )
    if related:
        sentences.append(f"Related: {_listed(f'#{number}' for number in related)}.")
    return " ".join(sentences)


def _listed(items: Iterable[object]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last
