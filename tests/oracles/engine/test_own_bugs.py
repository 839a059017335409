"""A bug in our own code comes out of the engine as an exception, and never as a verdict."""

import gc
import traceback
from dataclasses import replace
from functools import cache, partial

import pytest
from greenlet import greenlet

import scopefuzz
from scopecheck.dialects.llvm.importer import forms, import_llvm
from scopecheck.engine.custom import CustomOp, run_custom
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.inputs.selection import calls_for, entry_points
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.native import jobs
from scopecheck.engine.runs import Ending
from scopecheck.engine.threads.runtime import LIBRARY
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.ir.opdef import OPDEFS
from scopefuzz.catalogue.steps import Step
from scopefuzz.targets.target import Conditions
from support import ir, mlir

STANDARD = """
func.func private @twice(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}
func.func @main(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = index.add %c1, %c1
  %a = arith.subi %x, %x : i32
  %b = math.ctpop %a : i32
  %m = memref.alloca() : memref<2xi32>
  affine.for %i = 0 to 2 { affine.store %b, %m[%i] : memref<2xi32> }
  scf.parallel (%i) = (%c0) to (%two) step (%c1) { memref.store %x, %m[%i] : memref<2xi32> }
  linalg.fill ins(%x : i32) outs(%m : memref<2xi32>)
  %t = bufferization.to_tensor %m : memref<2xi32> to tensor<2xi32>
  %e = tensor.extract %t[%c0] : tensor<2xi32>
  %v = vector.broadcast %e : i32 to vector<2xi32>
  %s = vector.reduction <add>, %v : vector<2xi32> into i32
  gpu.launch blocks(%b0, %b1, %b2) in (%g0 = %c1, %g1 = %c1, %g2 = %c1)
      threads(%t0, %t1, %t2) in (%s0 = %two, %s1 = %c1, %s2 = %c1) {
    gpu.barrier
    gpu.terminator
  }
  %token = async.execute {
    %p = ub.poison : i32
    async.yield
  }
  async.await %token : !async.token
  %r = call @twice(%s) : (i32) -> i32
  cf.br ^end
^end:
  return %r : i32
}
"""
THREADED = """
llvm.func @main() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  omp.parallel {
    omp.barrier
    omp.critical {
      llvm.store %one, %p : i32, !llvm.ptr
      omp.terminator
    }
    omp.single {
      omp.task { omp.terminator }
      omp.terminator
    }
    omp.terminator
  }
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}
"""
IN_STANDARD = """arith.subi arith.muli index.add math.ctpop memref.alloca memref.store affine.for
affine.store scf.parallel linalg.fill bufferization.to_tensor tensor.extract vector.broadcast
vector.reduction gpu.launch gpu.barrier async.execute ub.poison func.call cf.br"""
IN_THREADED = "llvm.alloca llvm.store omp.parallel omp.barrier omp.critical omp.single omp.task"
OPS = dict.fromkeys(IN_STANDARD.split(), STANDARD) | dict.fromkeys(IN_THREADED.split(), THREADED)
TYPOS = {
    AttributeError: lambda op: op.operand,
    TypeError: lambda op: op.operands + 1,
    KeyError: lambda op: {}[op],
    NameError: lambda op: opp,  # noqa: F821
    IndexError: lambda op: op.results[9],
    ValueError: lambda op: int(op.name),
    ZeroDivisionError: lambda op: 1 // 0,
}

parsed = cache(ir)


def run(module):
    return Interpreter(module).run(calls_for(entry_points(module)["main"], [0])[0], 100_000)


def with_meaning(monkeypatch, module, name, meaning):
    for op in module.op.walk():
        if op.name == name:
            monkeypatch.setattr(op, "opdef", replace(op.opdef, run=meaning))
    return module


def planted(typo, half):
    def prepare(machine, op):
        return typo(op) if half == "preparing" else lambda env: typo(op)

    return prepare


def raised_in(error, function):
    """Whether the exception, or one that it wraps, has `function` as its innermost frame."""
    while error:
        if [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)][
            -1
        ] is function.__code__:
            return True
        error = error.__cause__ or error.__context__
    return False


def suspended_greenlets():
    return sum(isinstance(one, greenlet) and bool(one) for one in gc.get_objects())


@pytest.mark.parametrize("program", [STANDARD, THREADED], ids=["standard", "threaded"])
def test_the_programs_run_when_nothing_is_planted(program):
    assert run(parsed(program)).ending is Ending.RETURNED


@pytest.mark.parametrize("half", ["preparing", "running"])
@pytest.mark.parametrize("name", OPS)
def test_a_typo_in_a_meaning_comes_out_with_its_traceback_and_its_op(monkeypatch, name, half):
    for kind, typo in TYPOS.items():
        module = with_meaning(monkeypatch, parsed(OPS[name]), name, planted(typo, half))
        with pytest.raises(kind) as caught:
            run(module)
        (note,) = caught.value.__notes__
        assert raised_in(caught.value, typo) and f"{half} '{name}'" in note


@pytest.mark.parametrize("half", ["preparing", "running"])
def test_a_typo_does_not_let_a_miscompile_pass(monkeypatch, half):
    mlir()
    typo = TYPOS[AttributeError]
    broken = replace(OPDEFS["arith.subi"], run=planted(typo, half))
    monkeypatch.setitem(OPDEFS, "arith.subi", broken)
    text = "func.func @f(%a: i32, %b: i32) -> i32 {{ %r = arith.subi {} : i32\n return %r : i32 }}"
    with pytest.raises(Exception) as caught:
        scopefuzz.check_pair(text.format("%a, %b"), text.format("%b, %a"), target="mlir-22")
    assert raised_in(caught.value, typo)


@cache
def translated():
    (outcome,) = mlir().apply(Step.of("translate"), [parsed(THREADED)], Conditions())
    return outcome.llvm


@pytest.mark.parametrize("name", ["fork_call", "barrier", "critical", "single", "omp_task"])
def test_a_typo_in_a_call_of_the_runtime_comes_out(monkeypatch, name):
    typo = TYPOS[TypeError]
    monkeypatch.setitem(LIBRARY, f"__kmpc_{name}", lambda machine, op, given: typo(op))
    with pytest.raises(TypeError) as caught:
        run(import_llvm(translated()))
    assert raised_in(caught.value, typo) and f"@__kmpc_{name}(" in caught.value.__notes__[0]


def test_a_bug_on_one_thread_leaves_no_other_suspended(monkeypatch):
    meaning = planted(TYPOS[KeyError], "running")
    module, before = (
        with_meaning(monkeypatch, parsed(THREADED), "llvm.store", meaning),
        suspended_greenlets(),
    )
    with pytest.raises(KeyError):
        run(module)
    assert suspended_greenlets() <= before


def test_a_meaning_that_forgets_its_result_is_a_bug_and_not_a_use_before_definition(monkeypatch):
    module = with_meaning(monkeypatch, parsed(STANDARD), "arith.subi", lambda *_: lambda env: None)
    with pytest.raises(KeyError):
        run(module)


def test_a_meaning_that_recurses_for_ever_is_a_bug(monkeypatch):
    def endless(op):
        return endless(op)

    with pytest.raises(RecursionError):
        run(with_meaning(monkeypatch, parsed(STANDARD), "arith.subi", planted(endless, "running")))


def with_custom(monkeypatch, meaning):
    custom = partial(run_custom, CustomOp("arith.subi", meaning))
    return run(with_meaning(monkeypatch, parsed(STANDARD), "arith.subi", custom))


def test_a_custom_op_signals_undefined_behaviour_by_an_arithmetic_error(monkeypatch):
    assert with_custom(monkeypatch, lambda _, a, b: a // (a - b)).ending is Ending.UNDEFINED


@pytest.mark.parametrize(
    ("meaning", "kind"),
    [
        (lambda attributes, a, b: attributes["by"], KeyError),
        (lambda attributes, a: a, TypeError),
        (lambda attributes, a, b: None, TypeError),
        (lambda attributes, a, b: "1", TypeError),
        (lambda attributes, a, b: a / 2, TypeError),
    ],
)
def test_any_other_failure_of_a_custom_op_is_an_error(monkeypatch, meaning, kind):
    with pytest.raises(kind):
        with_custom(monkeypatch, meaning)


def test_a_typo_in_the_importer_comes_out(monkeypatch):
    monkeypatch.setitem(forms._READERS, "ret", lambda opcode, rest: {}[opcode])
    with pytest.raises(KeyError):
        import_llvm(LlvmModule("define i19 @f() {\n  ret i19 12345\n}\n"))


FORKING = """declare i64 @__scopefuzz_team_size()
define i32 @f() {
  %n = call i64 @__scopefuzz_team_size()
  ret i32 0
}
"""


@pytest.mark.parametrize(
    "typo",
    [
        "child.undefined_symbols = lambda code: code.symbols",
        "child._Host.run_call = lambda self, *_: self.symbols",
        "child._Host.__init__ = lambda self, _: self.symbols",
        "child.Runtime.symbols.__globals__['_Member'].team = property(lambda self: self.symbols)",
    ],
    ids=["compiling", "running", "starting", "in a callback"],
)
def test_a_typo_in_the_native_child_is_neither_a_crash_nor_a_failure_to_compile(monkeypatch, typo):
    script, real = (
        f"from scopecheck.engine.native import child\n{typo}\nchild.main()",
        jobs.process.run,
    )
    monkeypatch.setattr(
        jobs.process, "run", lambda command, *rest, **_: real([command[0], "-c", script], *rest)
    )
    with pytest.raises(jobs.ChildError, match=r"(?s)Traceback.*no attribute 'symbols'"):
        jobs.run_jobs([jobs.Job(LlvmModule(FORKING), [Call("f", 0, (), ())])], "", 5)
