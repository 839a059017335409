"""The normal form of loops."""

import pytest

from scopecheck.ir import print_module
from scopefuzz.catalogue.steps import TRANSLATE, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import shape_of
from scopefuzz.findings.signature import Signature
from scopefuzz.targets import open_target
from scopefuzz.triage.reduce.plain import use_plain_constructs
from scopefuzz.triage.reduce.search import edited
from scopefuzz.triage.sifting import sift
from support import compare, ir, mlir

FRAME = """func.func private @see(index)
func.func @main(%x: index) -> index {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  {}
  return %r : index }}"""
LOOPS = {
    "parallel": """%r = scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %c3) step (%c1, %c1) init (%x)
      -> index {
      %p = arith.muli %i, %j : index
      scf.reduce(%p : index) { ^b(%a: index, %b: index):
        %s = arith.addi %a, %b : index
        scf.reduce.return %s : index } }""",
    "forall": """scf.forall (%i) in (3) { func.call @see(%i) : (index) -> () }
      %r = arith.addi %x, %x : index""",
}


@pytest.mark.parametrize("loop", LOOPS)
def test_a_parallel_loop_becomes_plain_loops_that_do_the_same(loop):
    text = FRAME.format(LOOPS[loop])
    module = ir(text)
    plain = edited(module, list(use_plain_constructs(module)))
    assert "scf.for" in shape_of(plain) and "parallel loop" not in shape_of(plain)
    report = compare(text, mlir().write(plain))
    assert (report.failures, report.inconclusive, report.compared) == ([], [], True)


def test_a_hit_in_another_kind_of_loop_is_known_if_it_fails_in_a_plain_one_too():
    target = open_target("reference+loop-runs-once-more")
    module = ir(FRAME.format(LOOPS["forall"]))
    (report,) = Checker(target).check([Subject(module, [0])], parse("translate"))
    signature = Signature.of(TRANSLATE, report.failures[0].violations[0])
    hit = Hit(signature, "execution", TRANSLATE, print_module(module), 9, shape_of(module), {}, 0)
    explained, left = sift(target, [hit], {"loop": Cause(signature, frozenset({"scf.for"}))})
    assert (explained, left) == ({0: "loop"}, {})
