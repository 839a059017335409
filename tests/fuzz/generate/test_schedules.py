"""Generated schedules, the payloads that they are written for, and the schedules of users."""

from collections import Counter

import pytest

import scopefuzz
from scopecheck.dialects.transform import INTERPRETER, is_acting
from scopecheck.evidence import Kind, Status
from scopecheck.ir.equivalence import equivalent
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import FOR_GENERATED
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.sources.pipelines import Candidates
from scopefuzz.targets.target import Conditions
from scopefuzz.triage.confirm import confirm, with_shorter_schedule
from scopefuzz.triage.reproduction import Sought
from support import fired, generated, ir, mlir


def test_most_schedules_apply():
    modules = generated(mlir(), "schedule", 100)
    outcomes = mlir().apply(Step.of(INTERPRETER), modules, Conditions())
    assert Counter(outcome.status for outcome in outcomes)[Status.OUTPUT] >= 80


def test_only_programs_with_a_schedule_get_a_pipeline_that_runs_one():
    running = [c for c in Candidates.of(mlir(), {}).all if c.steps[0].name == INTERPRETER]
    assert len(running) > 2
    assert {p for candidate in running for p in Profile if candidate.suits(p)} == {Profile.SCHEDULE}


def test_our_meaning_of_each_named_op_is_that_of_its_generic_form():
    subjects = [Subject(module, [0, 4]) for module in generated(mlir(), "linalg", 150)]
    reports = Checker(mlir(), FOR_GENERATED).check(subjects, parse("linalg-generalize-named-ops"))
    assert [at for at, report in enumerate(reports) if fired(report)] == []


@pytest.mark.parametrize(
    ("profile", "name"), [("tensor", "scf.forall"), ("linalg", "linalg.generic")]
)
def test_an_op_that_can_have_several_outputs_sometimes_has_them(profile, name):
    modules = (Recipe.draw(Profile(profile), seed).build() for seed in range(300))
    counts = {len(op.results) for module in modules for op in module.op.walk() if op.name == name}
    assert {1, 2} <= counts


def verdict_of(size, transform, results=0):
    tensor, handle = f"tensor<{size}x{size}xi32>", "!transform.any_op"
    types = f"({handle}) -> ({', '.join([handle] * results)})" if results else handle
    text = f"""module attributes {{transform.with_named_sequence}} {{
      func.func @f(%a: {tensor}, %c: {tensor}) -> {tensor} {{
        %r = linalg.matmul ins(%a, %a : {tensor}, {tensor}) outs(%c : {tensor}) -> {tensor}
        return %r : {tensor} }}
      transform.named_sequence @__transform_main(%root: {handle} {{transform.readonly}}) {{
        %m = transform.structured.match ops{{["linalg.matmul"]}} in %root : ({handle}) -> {handle}
        {f"%r:{results} =" * bool(results)} transform.structured.{transform} : {types}
        transform.yield }} }}"""
    return scopefuzz.check(text, pipeline=INTERPRETER, target=mlir().name).verdict


def test_a_call_whose_sizes_exceed_the_stated_vector_sizes_is_left_out():
    assert verdict_of("?", "vectorize %m vector_sizes [4, 4, 4]") == "clean"


def test_a_reduction_that_a_schedule_gives_to_a_forall_is_the_fault_of_its_author():
    assert verdict_of(4, "tile_using_forall %m tile_sizes [2, 2, 0]", 2) == "clean"
    assert verdict_of(4, "tile_using_forall %m tile_sizes [2, 0, 2]", 2) == "partial"


@pytest.mark.parametrize("profile", ["calls", "linalg", "schedule", "tosa", "complex"])
def test_a_program_that_is_only_printed_again_does_not_count_as_changed(profile):
    modules = generated(mlir(), profile, 60)
    outcomes = mlir().apply(Step.of("strip-debuginfo"), modules, Conditions())
    # The tool prints a large constant in hexadecimal, which counts as a change.
    assert sum(map(equivalent, modules, (outcome.module for outcome in outcomes))) >= 55


PADDED = """module attributes {transform.with_named_sequence} {
  func.func @f(%b: tensor<2x3xi32>) -> tensor<2x3xi32> {
    %a = arith.constant dense<-2> : tensor<2x3xi32>
    %r = linalg.add ins(%a, %b : tensor<2x3xi32>, tensor<2x3xi32>) outs(%b : tensor<2x3xi32>) -> tensor<2x3xi32>
    return %r : tensor<2x3xi32> }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %m = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %g = transform.structured.generalize %m : (!transform.any_op) -> !transform.any_op
    %p:3 = transform.structured.pad %g pad_to_multiple_of [4] {padding_dimensions = [1], padding_values = [0 : i32, 0 : i32, 0 : i32]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %i = transform.structured.interchange %p#0 iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    transform.yield } }"""


def test_a_schedule_is_cut_after_the_first_step_that_gives_invalid_ir():
    case = confirm(mlir(), ir(PADDED), parse(INTERPRETER), Sought(Kind.INVALID_IR))
    shorter = with_shorter_schedule(case)
    steps = [op.name.rpartition(".")[2] for op in shorter.module.op.walk() if is_acting(op)]
    assert steps == ["generalize", "pad"] and with_shorter_schedule(shorter) is None


@pytest.mark.parametrize(("row", "verdict"), [("%i", "clean"), ("0", "unjudged")])
def test_a_forall_that_takes_another_iterations_slice_blames_no_pass(row, verdict):
    text = f"""func.func @f(%t: tensor<2x2xi32>, %x: i32) -> tensor<2x2xi32> {{
      %r = scf.forall (%i) in (2) shared_outs(%out = %t) -> tensor<2x2xi32> {{
        %s = tensor.extract_slice %out[{row}, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<1x2xi32>
        %f = linalg.fill ins(%x : i32) outs(%s : tensor<1x2xi32>) -> tensor<1x2xi32>
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %f into %out[%i, 0] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<2x2xi32> }} }}
      return %r : tensor<2x2xi32> }}"""
    step = "one-shot-bufferize{bufferize-function-boundaries}"
    assert scopefuzz.check(text, pipeline=step, target=mlir().name).verdict == verdict
