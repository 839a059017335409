from dataclasses import replace

import pytest

from scopecheck.evidence import Kind
from scopecheck.ir import print_module
from scopefuzz.catalogue.steps import Step
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.triage.sifting import sift
from support import CASES, ir, mlir

WRONG = Signature("canonicalize", Kind.WRONG_CODE, "a wrong value", is_specific=False)
CAST = """func.func @cast(%wide: index) -> index {{
  %narrow = arith.index_cast %wide : index to {0}
  %back = arith.index_cast %narrow : {0} to index
  %twice = arith.maxui %back, %back : index
  return %twice : index }}"""


def test_a_hit_is_a_known_bug_only_if_its_failure_goes_with_the_trigger():
    merging = (CASES / "canon-block-merge-escaping-arg.mlir").read_text().replace("@main", "@other")

    def hit(text):
        module = ir(text, 17)
        return Hit(
            WRONG,
            "execution",
            Step.of("canonicalize"),
            print_module(module),
            9,
            shape_of(module),
            {},
        )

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
    signature = replace(WRONG, pass_name=step)
    hit = Hit(signature, "execution", Step.of(step), print_module(module), 9, shape_of(module), {})
    causes = {"rem": Cause(signature, frozenset({"arith.remsi"}))}
    assert sift(mlir(22), [hit], causes) == (({0: "rem"}, {}) if other_work else ({}, {0: hit}))
