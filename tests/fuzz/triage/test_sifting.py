from dataclasses import replace

import pytest

from records import cause
from scopecheck.engine.inputs.arguments import INPUT_COUNT
from scopecheck.evidence import Kind
from scopecheck.ir import print_module
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.triage.blame import find_cause
from scopefuzz.triage.confirm import confirm
from scopefuzz.triage.reproduction import Sought
from scopefuzz.triage.sifting import more_general_than, same_bugs, sift
from support import CAREFUL, CASES, ir, mlir

WRONG = Signature("canonicalize", Kind.WRONG_CODE, "a wrong value", is_specific=False)
CAST = """func.func @cast(%wide: index) -> index {{
  %narrow = arith.index_cast %wide : index to {0}
  %back = arith.index_cast %narrow : {0} to index
  %twice = arith.maxui %back, %back : index
  return %twice : index }}"""


def hit_in(module):
    step, text = Step.of("canonicalize"), print_module(module)
    return Hit(WRONG, "execution", step, text, 9, shape_of(module), {}, inputs=tuple(range(12)))


def test_a_hit_that_does_not_fail_in_sifting_is_cured_by_nothing():
    causes = {"cast": Cause(WRONG, frozenset({"arith.index_cast"}))}
    assert sift(mlir(22), [hit_in(ir(CAST.format("i64")))], causes).explained == {}


def test_a_hit_is_a_known_bug_only_if_its_failure_goes_with_the_trigger():
    merging = (CASES / "canon-block-merge-escaping-arg.mlir").read_text().replace("@main", "@other")

    def hit(text):
        return hit_in(ir(text, 17))

    known, other = hit(CAST.format("i8")), hit(merging + CAST.format("i64"))
    both = hit(merging + CAST.format("i8"))
    causes = {"cast": Cause(WRONG, frozenset({"arith.index_cast"}))}
    explained, left = sift(mlir(17), [known, other, both], causes)
    assert explained == {0: "cast"}
    assert [("index_cast" in one.text, "@pick" in one.text) for one in left.values()] == [
        (False, True)
    ] * 2


@pytest.mark.parametrize("other_work", ["", "%sum = arith.addi %a, %a : index"])
def test_a_trigger_explains_a_hit_only_if_the_pass_still_acts_without_it(other_work):
    step = "loop-invariant-code-motion"
    module = ir(
        f"""func.func @f(%a: index, %b: index) {{
          %one = arith.constant 1 : index
          scf.for %i = %a to %a step %one {{
            %rest = arith.remsi %a, %b : index
            {other_work}
          }}
          return }}"""
    )
    signature = replace(WRONG, pass_name=step, text="division by zero")
    hit = Hit(signature, "execution", Step.of(step), print_module(module), 9, shape_of(module), {})
    hit = replace(hit, inputs=(INPUT_COUNT - 1,))  # All zeros.
    causes = {"rem": Cause(signature, frozenset({"arith.remsi"}))}
    assert sift(mlir(22), [hit], causes) == (({0: "rem"}, {}) if other_work else ({}, {0: hit}))


def test_every_part_of_a_trigger_must_be_needed():
    hit = hit_in(ir(CAST.format("i8")))
    causes = {"both": Cause(WRONG, frozenset({"arith.index_cast", "arith.maxui"}))}
    assert sift(mlir(22), [hit], causes).explained == {}


@pytest.mark.parametrize(("pattern", "explained"), [("IndexCastOfIndexCast", {0: "it"}), ("P", {})])
def test_a_known_pattern_must_be_the_one_at_fault(pattern, explained):
    hit = hit_in(ir(CAST.format("i8")))
    causes = {"it": Cause(WRONG, frozenset({"arith.index_cast"}), pattern)}
    assert sift(mlir(22), [hit], causes).explained == explained


def test_no_bug_of_a_release_explains_a_program_which_that_release_passes():
    text = (CASES / "canon-block-merge-escaping-arg.mlir").read_text()
    hit = hit_in(ir(text, 17))
    causes = {"it": Cause(WRONG, frozenset({"call"}))}
    assert sift(mlir(17), [hit], causes).explained == {0: "it"}
    assert sift(mlir(17), [hit], causes, stock=mlir(22)).explained == {}


TILED = """func.func @f(%x: i32, %m: memref<5x5xi32>) {{
  %first = arith.constant {first} : index
  %end = arith.constant {end} : index
  %step = arith.constant {step} : index
  scf.parallel (%i, %j) = (%first, %first) to (%end, %end) step (%step, %step) {{
    %row = arith.subi %i, %first : index
    %column = arith.subi %j, %first : index
    memref.store %x, %m[%row, %column] : memref<5x5xi32>
  }}
  return }}"""


@pytest.mark.parametrize(("first", "step", "same"), [(0, 2, ["loops"]), (-2, 1, [])])
def test_a_bug_that_needs_only_loops_is_not_one_that_needs_an_obstacle_too(first, step, same):
    steps = parse("scf-parallel-loop-tiling{parallel-loop-tile-sizes=4 no-min-max-bounds}")
    module = ir(TILED.format(first=first, end=first + 5, step=step))
    case = confirm(mlir(22), module, steps, Sought(Kind.WRONG_CODE), CAREFUL)
    known = {"loops": Cause(case.signature, frozenset({"parallel loop", "scf.reduce"}))}
    assert same_bugs(mlir(22), case, find_cause(case), known) == same


@pytest.mark.parametrize(
    ("known", "names"),
    [
        ({"both": ["muli", "scf.for"]}, ["both"]),
        ({"both": ["muli", "scf.for"], "loop": ["scf.for"]}, []),
        ({"on a GPU": ["muli", "device code"]}, []),
        ({"in llvm": ["muli", "branch of llvm"]}, []),
    ],
)
def test_a_smaller_trigger_is_a_known_bug_that_has_no_other_smaller_form(known, names):
    causes = {name: cause(trigger) for name, trigger in known.items()}
    assert list(more_general_than(cause(["muli"]), causes)) == names
