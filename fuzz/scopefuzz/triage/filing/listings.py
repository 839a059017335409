"""The lit tests of a listing, and the part of its draft that shows what each compiler does."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from scopecheck.engine.runs import Ending
from scopecheck.evidence import Kind
from scopecheck.fortran import listing, printed
from scopecheck.fortran.transcripts import Transcript
from scopecheck.oracles import executable
from scopefuzz.findings.markup import block, prose
from scopefuzz.targets.fortran import compilers
from scopefuzz.targets.fortran.flang import OPENMP
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage.case import Case
from scopefuzz.triage.filing import directives, pasting
from scopefuzz.triage.filing.fortran_test import INPUT, FortranTest
from scopefuzz.triage.filing.regression import LINES_SHOWN, POISON


def _settings(case: Case, threads: int) -> str:
    has_teams = any("teams" in code for code in listing.codes_in(case.module))
    variables = compilers.on_threads(threads) | compilers.THREADS
    return " ".join(
        f"{name}={value}" for name, value in variables.items() if has_teams or "TEAMS" not in name
    )


def _flang(case: Case, level: str) -> str:
    return shlex.join(["flang", *OPENMP, *listing.source_of(case.module).flags, level])


def _level_of(run: Transcript) -> str:
    return run.compiler.split()[-1]


def _pattern(line: str) -> str:
    """Return the FileCheck pattern for a line's words and numbers, with any spacing."""
    words = [word if re.fullmatch(r"[-\w.]+", word) else "{{.}}" for word in printed.tokens(line)]
    return "{{^ *}}" + "{{ *}}".join(words) + "{{ *$}}"


def _checks(mismatch: executable.Mismatch, *, in_any_order: bool) -> Sequence[str]:
    """Return checks for all of the right output, or else against the wrong line."""
    lines = [line for line in mismatch.expected.output.splitlines() if line.strip()]
    has_reals = any(printed.is_real(token) for line in lines for token in printed.tokens(line))
    if mismatch.in_output is None:
        return []
    if has_reals or len(lines) > LINES_SHOWN:
        return [f"CHECK-NOT: {_pattern(mismatch.in_output.ours)}"]
    checks = [f"CHECK{'-DAG' * in_any_order}: {_pattern(line)}" for line in lines]
    return ["CHECK-NOT: {{[^[:space:]]}}", *checks, "CHECK-NOT: {{[^[:space:]]}}"][not checks :]


def candidates(case: Case) -> Iterator[FortranTest]:
    source, evidence = listing.source_of(case.module), case.failure.evidence
    # lit takes only files that are named .f90.
    form = " -ffixed-form" * source.is_fixed + " -cpp" * source.suffix[1].isupper()
    program = directives.defused(source.text)
    if case.violation.kind is not Kind.WRONG_CODE:
        flang = _flang(case, evidence.via_fortran) + form
        for prefix in ("timeout 60", f"{POISON} timeout 60"):
            yield FortranTest(program, "", f"{prefix} {flang} -c %s -o %t", f"{flang} -E %s")
    elif evidence.linked and (mismatch := executable.first_mismatch(case.module, evidence.linked)):
        build = f"{_flang(case, _level_of(mismatch.actual))}{form} %s -o %t"
        run = f"env FORT_FMT_RECL=9999 {_settings(case, mismatch.actual.threads)} timeout 10 %t"
        checks = _checks(mismatch, in_any_order=evidence.linked.model.prints_in_any_order)
        runs = f"{build} && {run}" + " | FileCheck %s --allow-empty" * bool(checks)
        yield FortranTest(program, "", runs, build, checks=tuple(checks))


def _session(case: Case, command: str, run: Transcript) -> Iterator[str]:
    yield block(f"{command} && {_settings(case, run.threads)} ./a.out", "sh")
    lines = run.output.splitlines()
    if lines:
        yield block("\n".join(lines[:LINES_SHOWN] + ["..."] * (len(lines) > LINES_SHOWN)))
    if run.ending is not Ending.RETURNED or run.status or not lines:
        yield prose(f"It {run.how_it_ends}.")


def shown(case: Case, target: ToolTarget) -> Iterator[str]:
    """Yield the Markdown with the program, and with the wrong and the right output."""
    source, evidence = listing.source_of(case.module), case.failure.evidence
    file = INPUT.with_suffix(source.suffix).name
    yield from (f"Save this as `{file}`.", block(source.text, "fortran"))
    mismatch = evidence.linked and executable.first_mismatch(case.module, evidence.linked)
    if not mismatch:
        command = f"{_flang(case, evidence.via_fortran)} -c {file}"
        yield block(command, "sh")
        yield from pasting.shown(pasting.run(command, target, file, source.text))
        return
    flags = [flag for flag in source.flags if flag.startswith(("-I", "-D", "-U"))]
    for words, run in (("wrong", mismatch.actual), ("right", mismatch.expected)):
        yield f"With {run.compiler}, the result is {words}:"
        second = shlex.join([run.compiler, "-fopenmp", *flags])
        compiler = _flang(case, _level_of(run)) if "Flang" in run.compiler else second
        yield from _session(case, f"{compiler} {file}", run)
