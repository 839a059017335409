"""The quick benchmarks still run, and print their figures."""

import subprocess
import sys

import pytest

from support import ROOT, mlir


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("generator mlir-22 8", "0 of 8 rejected"),
        ("execution mlir-22 100", "programs not run': 0"),
        ("quiet mlir-22 4", "cse"),
        ("blindness mlir-22 1 0", "clean: 0"),
        ("kernels mlir-22 1 0", "wrong outputs: 1 violated"),
        ("fortran_suite mlir-22 tests/fortran real-sum.f90", "1 of 1 that Flang compiles"),
        ("spellings gfortran 2 0", "2 right"),
        ("preemption mlir-22 1", "race"),
        ("patterns mlir-22 13", "fire"),
        ("translation mlir-22 agreement 3 0", "right"),
    ],
)
def test_a_benchmark_runs(command, said):
    mlir()
    name, *arguments = command.split()
    words = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0 and said in done.stdout, done.stdout + done.stderr
