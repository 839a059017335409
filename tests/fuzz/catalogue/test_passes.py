from scopecheck.ir import Module, Op
from scopecheck.ir.opdef import defined_ops
from scopefuzz.catalogue.lowering import LOWERING, fewest_steps, usual_steps
from scopefuzz.catalogue.passes import PASSES
from scopefuzz.catalogue.steps import Step, parse
from support import mlir


def test_each_pass_has_one_record_and_the_newest_release_has_it():
    names = [spec.name for spec in PASSES]
    assert len(set(names)) == len(names)
    named_by_ops = {
        s for op in defined_ops().values() for s in (*op.lowered_by, *op.dialect.lowered_by)
    }
    assert [name for name in (*names, *named_by_ops) if not mlir().offers(Step.of(name))] == []


def test_lowering_follows_from_the_ops():
    def module(*names):
        return Module.of(map(Op, names))

    assert usual_steps(module("llvm.add", "omp.barrier")) == ()
    assert set(LOWERING) - set(usual_steps(module("arith.addi"))) == {
        *parse("convert-vector-to-llvm")
    }
    assert usual_steps(module("vector.extract")) == LOWERING
    more = set(fewest_steps([module("arith.floordivsi")])) - set(
        fewest_steps([module("arith.addi")])
    )
    assert more == {*parse("arith-expand")}
