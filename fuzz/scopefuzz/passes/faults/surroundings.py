"""Fixed IR that `selftest` adds to a generated program, for faults that only show beside it."""

from __future__ import annotations

from scopecheck.ir import Module, read_module

_OPAQUE_OP = """
"func.func"() <{function_type = (i1, f32) -> f32, sym_name = "main"}> ({
^entry(%c: i1, %x: f32):
  "cf.cond_br"(%c)[^opaque, ^plain] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^opaque:
  %y = "spirv.GL.Sin"(%x) : (f32) -> f32
  "func.return"(%y) : (f32) -> ()
^plain:
  "func.return"(%x) : (f32) -> ()
}) : () -> ()
"""
_ROUNDED_SUM = """
"func.func"() <{function_type = () -> f32, sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %n = "arith.constant"() <{value = 5 : index}> : () -> index
  %x = "arith.constant"() <{value = 0.1 : f32}> : () -> f32
  %sum = "scf.parallel"(%0, %n, %1, %x) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
  ^body(%i: index):
    "scf.reduce"(%x) ({
    ^combine(%a: f32, %b: f32):
      %c = "arith.addf"(%a, %b) : (f32, f32) -> f32
      "scf.reduce.return"(%c) : (f32) -> ()
    }) : (f32) -> ()
  }) : (index, index, index, f32) -> f32
  "func.return"(%sum) : (f32) -> ()
}) : () -> ()
"""
_IDLE_TASK = """
"llvm.func"() <{function_type = !llvm.func<void ()>, sym_name = "idle"}> ({
  "omp.teams"() ({
    "omp.task"() ({ "omp.terminator"() : () -> () }) : () -> ()
    "omp.terminator"() : () -> ()
  }) : () -> ()
  "llvm.return"() : () -> ()
}) : () -> ()
"""


def unchanged(module: Module) -> Module:
    return module


def in_a_nested_module(module: Module) -> Module:
    return Module.of([module.op])


def beside_an_opaque_op(module: Module) -> Module:
    """Return a module that nests `module`, and whose `@main` has an op of unknown meaning."""
    return _beside(_OPAQUE_OP, module)


def beside_a_rounded_sum(module: Module) -> Module:
    return _beside(_ROUNDED_SUM, module)


def _beside(text: str, module: Module) -> Module:
    outer = read_module(text)
    outer.body.append(module.op)
    return outer


def only_an_opaque_op(module: Module) -> Module:
    return read_module(_OPAQUE_OP)


def beside_an_idle_task(module: Module) -> Module:
    """Add an uncalled function with a task inside `omp.teams`, a form on which libomp fails."""
    module.body.append(read_module(_IDLE_TASK).body.ops[0])
    return module
