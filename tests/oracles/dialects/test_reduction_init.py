import pytest

from scopecheck.evidence import Doubt
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from support import fired, ir, mlir

PROGRAM = """
omp.declare_reduction @last : i64 init {{
^bb0(%original: i64):
  %zero = llvm.mlir.constant(0 : i64) : i64
  omp.yield({start} : i64)
}} combiner {{
^bb0(%total: i64, %part: i64):
  omp.yield(%part : i64)
}}
llvm.func @f(%x: i64, %shared: !llvm.ptr) {{
  omp.parallel reduction(@last %shared -> %own : !llvm.ptr) {{
    llvm.store %x, %own : i64, !llvm.ptr
    omp.terminator
  }}
  llvm.return
}}"""


@pytest.mark.parametrize(("start", "races"), [("%zero", False), ("%original", True)])
def test_an_init_region_that_reads_the_original_races_in_the_input(start, races):
    subject = Subject(ir(PROGRAM.format(start=start)))
    (report,) = Checker(mlir()).check([subject], parse("translate"))
    doubts = {one.gap.doubt for one in report.inconclusive}
    assert (bool(fired(report)), Doubt.INPUT_RACES in doubts) == (False, races)


def test_a_start_that_is_not_neutral_blames_no_translation():
    text = """omp.declare_reduction @r : i64 init {
    ^bb0(%original: i64):
      %zero = llvm.mlir.constant(0 : i64) : i64
      omp.yield(%zero : i64)
    } combiner {
    ^bb0(%total: i64, %part: i64):
      %none = llvm.mlir.constant(0 : i64) : i64
      omp.yield(%none : i64) }
    llvm.func @f(%shared: !llvm.ptr) {
      omp.teams reduction(@r %shared -> %own : !llvm.ptr) { omp.terminator }
      llvm.return }"""
    (report,) = Checker(mlir()).check([Subject(ir(text))], parse("translate"))
    assert fired(report) == set()
