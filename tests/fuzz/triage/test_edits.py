"""An edit that the search lets through leaves IR that the verifier accepts."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from benchmarks.generator import rejected
from scopecheck.ir import print_module, read_module
from scopecheck.oracles.erase_before_use import dangling_operand
from scopefuzz.triage.reduce import search
from support import ir, mlir, recipes

EDITS_TRIED = 6


def candidates(module, propose, dice):
    edits = list(propose(module))
    chosen = dice.sample(edits, min(len(edits), EDITS_TRIED))
    return list(filter(None, (search.edited(module, [edit]) for edit in chosen)))


@settings(max_examples=12, phases=[Phase.generate])
@given(recipes(), st.randoms(use_true_random=True))
def test_every_operand_keeps_a_definition_and_the_original_is_untouched(recipe, dice):
    module = recipe.build()
    text = print_module(module)
    for propose in search.PASSES:
        for candidate in candidates(module, propose, dice):
            assert not dangling_operand(read_module(print_module(candidate)).op.walk()), propose
    assert print_module(module) == text


@pytest.mark.slow
@settings(max_examples=40, phases=[Phase.generate])
@given(st.data(), st.randoms(use_true_random=True))
def test_the_verifier_accepts_each_edit(data, dice):
    module = mlir().generate(data.draw(recipes(mlir().features)))
    made = [(p.__name__, c) for p in search.PASSES for c in candidates(module, p, dice)]
    if rejected(mlir(), [candidate for _, candidate in made]):
        assert [(name, said) for name, c in made if (said := rejected(mlir(), [c]))] == []


def test_no_edit_breaks_a_rule_of_an_openmp_op_that_programs_seldom_have():
    module = ir("""
    llvm.func @copy(%to: !llvm.ptr, %from: !llvm.ptr) { llvm.return }
    llvm.func @main(%p: !llvm.ptr, %v: i32) {
      %one = llvm.mlir.constant(1 : i32) : i32
      %old = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
      omp.target_data map_entries(%map : !llvm.ptr) { omp.terminator }
      omp.single copyprivate(%old -> @copy : !llvm.ptr) { omp.terminator }
      omp.parallel {
        omp.cancel cancellation_construct_type(parallel)
        omp.atomic.capture {
          omp.atomic.read %old = %p : !llvm.ptr, !llvm.ptr, i32
          omp.atomic.write %p = %v : !llvm.ptr, i32
        }
        omp.terminator
      }
      llvm.return
    }""")
    edits = [edit for propose in search.PASSES for edit in propose(module)]
    made = list(filter(None, (search.edited(module, [edit]) for edit in edits)))
    assert len(made) > 5
    assert not rejected(mlir(), made)
