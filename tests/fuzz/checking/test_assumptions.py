"""What a pass may take for granted, as a PassSpec, the settings or the command line state it."""

import json

import pytest

import scopefuzz as api
from scopecheck.evidence import Assumption
from scopefuzz.catalogue.catalogue import BUILT_IN
from scopefuzz.catalogue.steps import Pass
from support import mlir, scopefuzz, script

FORWARDED = """func.func @f(%a: memref<4xi32>, %b: memref<4xi32>, %x: i32, %y: i32) -> i32 {
  affine.store %x, %a[0] : memref<4xi32>
  affine.store %y, %b[0] : memref<4xi32>
  %r = affine.load %a[0] : memref<4xi32>
  return %r : i32
}"""
HOIST = "func.func(affine-loop-invariant-code-motion)"
INVARIANT = """func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %v = affine.load %a[0] : memref<4xi32>
    %w = arith.addi %v, %v : i32
    affine.store %w, %b[%i] : memref<4xi32>
  }
  return
}"""
DIFFERENCE = "func.func @f(%a: f32) -> f32 {\n%r = arith.subf %a, %a : f32\nreturn %r : f32 }"
PAIRS = {
    "distinct-arguments": (FORWARDED, FORWARDED.replace("return %r", "return %x")),
    "finite-floats": (DIFFERENCE, DIFFERENCE.replace("subf %a, %a", "constant 0.0")),
}
NEEDED = {"distinct-arguments": "arguments that overlap", "finite-floats": "floats that are not"}


@pytest.mark.parametrize("name", PAIRS)
def test_a_violation_that_needs_such_a_call_says_so_first_and_goes_when_it_is_assumed(name):
    (other,), target = PAIRS.keys() - {name}, mlir().name
    violation = api.check_pair(*PAIRS[name], target=target, assume=[other]).violations[0]
    assert violation.message.startswith(f"only with {NEEDED[name]}")
    assert api.check_pair(*PAIRS[name], target=target, assume=[name]).verdict == "clean"


def test_an_assumption_hides_no_bug_that_ordinary_calls_show():
    wrong = FORWARDED.replace("return %r", "return %y")
    violation = api.check_pair(FORWARDED, wrong, target=mlir().name, assume=PAIRS).violations[0]
    assert violation.message.startswith("for @f(")


def test_the_affine_passes_assume_distinct_arguments_and_others_do_not():
    assert api.check(INVARIANT, pipeline=HOIST, target=mlir().name).verdict == "clean"
    assert Assumption.DISTINCT_ARGUMENTS not in BUILT_IN[Pass("cse")].assumes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "options", "status"),
    [
        ("", (), 1),
        ("", ("--assume", "distinct-arguments"), 0),
        ('assume = ["distinct-arguments"]', (), 0),
        ('[passes.symbol-dce]\nrequires = ["distinct-arguments"]', (), 0),
        ('[passes.cse]\nrequires = ["distinct-arguments"]', (), 1),
        ('assume = ["distinct"]', (), 2),
    ],
)
def test_a_user_states_it_for_a_pass_or_for_all(tmp_path, settings, options, status):
    (tmp_path / "scopefuzz.toml").write_text(settings)
    (tmp_path / "f.mlir").write_text(INVARIANT)
    tool = renaming(tmp_path, "symbol-dce", HOIST)
    words = ("check", "f.mlir", "--pipeline", "symbol-dce", "--target", tool, *options)
    done = scopefuzz(*words, cwd=tmp_path)
    assert done.returncode == status, done.stdout + done.stderr


def renaming(folder, name, pipeline):
    """Return a tool that runs `pipeline` when it is asked for the pass `name`."""
    real = mlir().toolchain.opt
    return script(folder / "my-opt", f'#!/bin/bash\nexec {real} "${{@//{name}/"{pipeline}"}}"\n')


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "verdict"), [("test-my-marks", "partial"), ("test-vector-my-patterns", "violated")]
)
def test_a_test_pass_is_blamed_only_if_it_claims_to_keep_meaning(tmp_path, name, verdict):
    (tmp_path / "f.mlir").write_text(INVARIANT)
    tool = renaming(tmp_path, name, HOIST)
    done = scopefuzz("check", tmp_path / "f.mlir", "--pipeline", name, "--target", tool, "--json")
    assert json.loads(done.stdout)["verdict"] == verdict
