"""What a real producer emits raises no false alarm."""

import subprocess
from dataclasses import replace

import pytest

from scopecheck.evidence import Kind, Status
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from scopefuzz.targets import open_target
from support import ROOT, mlir, program_on_path

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "source", sorted((ROOT / "tests" / "flang").glob("*.f90")), ids=lambda path: path.stem
)
def test_structural_oracles_give_a_verdict_and_only_hazards(source, tmp_path):
    flang = program_on_path("flang", mlir().toolchain.opt.parent)
    subprocess.run(
        [flang, "-fopenmp", "-fopenmp-version=51", "-save-temps", "-S", source],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    (emitted,) = tmp_path.glob("*-llvmir.mlir")
    target = open_target("mlir-22")
    subject = Subject(target.read(emitted.read_text(), emitted.name), range(4))
    target = target.admitting([subject.module])
    for step in ("mem2reg", "sroa", "inline", "translate"):
        report = Checker(target, replace(THOROUGH, repeats=1, fuel=200_000)).check_alone(
            subject, parse(step)
        )
        assert [status for _, status, _ in report.steps] == [Status.OUTPUT]
        assert [
            v.message
            for failure in report.failures
            for v in failure.violations
            if v.kind is not Kind.HAZARD
        ] == []
        assert {doubt.oracle for doubt in report.inconclusive} <= {"execution", "race"}
