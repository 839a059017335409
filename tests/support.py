"""What the tests share: real tools, and short ways to IR and to the command."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from scopecheck import oracles
from scopecheck.evidence import Evidence, Outcome, Status, Violation
from scopecheck.ir import Module, print_module
from scopecheck.ir.editing import clone_module
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import ALL_FEATURES, Profile, can_generate
from scopefuzz.generate.program import Recipe
from scopefuzz.strategy import modules
from scopefuzz.targets import open_target, toolchains

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
NIGHTS = ROOT / "tests" / "nights"
RELEASES = (17, 19, 20, 21, 22)
FAULTY = "--target reference+193708 --profile memory --pipeline mem2reg --seed 1 --jobs 1".split()  # noqa: SIM905
CAREFUL = Effort(fuel=2_000_000, careful=True, time_scale=10)


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI must have it")
    pytest.skip(f"needs {what}")


@cache
def _opened(name):
    return open_target(name)


def mlir(release=22):
    if toolchains.find(release) is None:
        missing(f"MLIR {release} (scopefuzz toolchain install {release})")
    return _opened(f"mlir-{release}")


def llvm_main():
    if toolchains.main() is None:
        missing("LLVM's main (scopefuzz toolchain install main)")
    return _opened(toolchains.MAIN)


def program_on_path(name, *folders):
    search = os.pathsep.join(
        [*map(str, folders), str(Path(sys.executable).parent), *os.get_exec_path()]
    )
    return shutil.which(name, path=search) or missing(name)


def ir(text, release=22):
    """Return the module for a text in custom syntax."""
    return mlir(release).read(text, "the test")


def case(name, release=22):
    return ir((CASES / f"{name}.mlir").read_text(), release)


def generated(target, profile, count, start=0):
    """Return `count` programs of the profile, or an empty list if the target lacks it."""
    count *= can_generate(Profile(profile), target.features)
    recipes = (
        Recipe.draw(Profile(profile), seed, target.features) for seed in range(start, start + count)
    )
    return [target.generate(recipe) for recipe in recipes]


@dataclass(frozen=True, repr=False)
class DrawnRecipe:
    """A program that Hypothesis drew. It builds like a Recipe, and prints as MLIR."""

    profile: Profile
    features: frozenset[str]
    module: Module

    def build(self):
        return clone_module(self.module)

    def __repr__(self):
        return f"// {self.profile}: {' '.join(sorted(self.features))}\n{print_module(self.module)}"


def recipes(features=ALL_FEATURES, profiles=tuple(Profile)):
    """Return a strategy over each profile that the features allow. A failing program shrinks."""
    possible = [profile for profile in profiles if can_generate(profile, features)]
    return modules(possible, features).map(lambda drawn: DrawnRecipe(*drawn))


def violations_of(before, after):
    """Return what the structural oracles find wrong with a pair in custom syntax."""
    evidence = Evidence(ir(before), Outcome(Status.OUTPUT, ir(after)))
    return [verdict for verdict in oracles.judge(evidence) if isinstance(verdict, Violation)]


def compare(before, after, effort=CAREFUL):
    """Return the report of all oracles, with the interpreter, on a pair in custom syntax."""
    checker = Checker(mlir(), effort)
    return checker.compare(Subject(ir(before)), Outcome(Status.OUTPUT, ir(after)))


def fired(report):
    return {violation.oracle for failure in report.failures for violation in failure.violations}


def reasons(report):
    return [doubt.reason for doubt in report.inconclusive]


def with_flang():
    program_on_path("gfortran")
    return mlir() if mlir().flang else missing("flang beside MLIR 22")


def flang_that(folder, edit):
    """Return a Flang whose front end misreads each program as the sed script `edit` says."""
    lines = f"for file in test.*; do [ -f $file ] && sed -i '{edit}' $file; done"
    return script(folder / "flang", f'#!/bin/sh\n{lines}\nexec {with_flang().flang.path} "$@"\n')


def scopefuzz(*arguments, cwd=None, **environment):
    command = [sys.executable, "-m", "scopefuzz", *map(str, arguments)]
    return subprocess.run(
        command,
        capture_output=True,
        text=True,
        cwd=cwd,
        env={**os.environ, **environment},
        timeout=400,
    )


def run(folder, *arguments, **environment):
    """Run a campaign that knows nothing of this checkout's corpus."""
    return scopefuzz("run", "--out", folder, "--no-corpus", *arguments, **environment)


def statuses_in(folder):
    return {finding["id"]: finding["status"] for finding in summary_in(folder)["findings"]}


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def wrapped_opt(folder, first_lines):
    """Return a script that runs `first_lines`, with the IR in $input, and then mlir-opt."""
    real = mlir().toolchain.opt
    return script(
        folder / "wrapped-opt",
        f'#!/bin/sh\ninput=$(cat)\n{first_lines}\nprintf "%s\\n" "$input" | {real} "$@"\n',
    )
