import pytest

from benchmarks.dominance import agreement
from scopecheck import oracles
from scopecheck.evidence import Evidence, Outcome, Status
from scopecheck.ir import read_module
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.oracles.dominance import undominated_llvm_uses, undominated_uses
from support import mlir

DEFINE = '%x = "a.def"() : () -> i1\n'
USE = '"a.use"(%x) : (i1) -> ()\n'


def function(body):
    return read_module(f'"func.func"() <{{sym_name = "f"}}> ({{\n{body}}}) : () -> ()')


def jump(*labels):
    return f'"a.br"()[{", ".join(labels)}] : () -> ()\n'


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (USE + DEFINE, "does not dominate"),
        (jump("^a", "^b") + "^a:" + DEFINE + jump("^b") + "^b:" + USE, "does not dominate"),
        (f'%x = "scf.if"() ({{ {USE} }}) : () -> i1', "does not dominate"),
        (f'"scf.if"() ({{ {DEFINE} }}) : () -> ()\n{USE}', "is not visible"),
        (f'{DEFINE}"omp.target"() ({{ {USE} }}) : () -> ()', "is not visible"),
        (f'"gpu.launch"() ({{ {USE} {DEFINE} }}) : () -> ()', "does not dominate"),
        (jump("^b") + "^a:" + USE + "^b:" + DEFINE + jump("^a"), None),
        (jump("^b") + "^dead:" + USE + "^b:" + DEFINE, None),
        (f'"a.graph"() ({{ {USE} {DEFINE} }}) : () -> ()', None),
    ],
)
def test_uses(body, problem):
    found = list(undominated_uses(function(body)))
    assert [problem in story for story in found] == ([True] if problem else [])


def test_an_input_that_is_broken_already_is_not_the_passes_fault():
    good, bad = function(DEFINE + USE), function(USE + DEFINE)
    assert [v.oracle for v in oracles.judge(Evidence(good, Outcome(Status.OUTPUT, bad)))] == [
        "dominance"
    ]
    assert oracles.judge(Evidence(bad, Outcome(Status.OUTPUT, bad))) == []


@pytest.mark.parametrize(
    ("last", "count"), [("%y = add i32 %x, 1", 1), ("%y = phi i32 [ %x, %a ], [ 0, %1 ]", 0)]
)
def test_llvm_ir(last, count):
    text = f"define void @f(i1 %0) {{\n  br i1 %0, label %a, label %b\na:\n  %x = add i32 1, 1\n  br label %b\nb:\n  {last}\n  ret void\n}}\n"
    assert len(list(undominated_llvm_uses(LlvmModule(text)))) == count


def test_it_agrees_with_the_verifier_on_programs_broken_on_purpose():
    counts = agreement(mlir(), 160)
    assert counts["disagree"] == 0
    assert min(counts["valid"], counts["invalid"]) > 50
