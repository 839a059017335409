"""A fixed program that a campaign runs at its start, and two ways to break that program.

The campaign checks that its target changes the program, and that the oracles notice each break.
"""

from __future__ import annotations

from scopecheck.ir import Module, read_module
from scopecheck.ir.editing import clone_module

_CANARY = """
"func.func"() <{function_type = (i32) -> i32, sym_name = "canary"}> ({
^entry(%x: i32):
  %slot = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %a = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %b = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %sum = "arith.xori"(%x, %a) : (i32, i32) -> i32
  "memref.store"(%sum, %slot) : (i32, memref<i32>) -> ()
  %loaded = "memref.load"(%slot) : (memref<i32>) -> i32
  %product = "arith.muli"(%loaded, %b) : (i32, i32) -> i32
  "func.return"(%product) : (i32) -> ()
}) : () -> ()
"""


def program() -> Module:
    return read_module(_CANARY)


def with_other_result(module: Module) -> Module:
    """Return a copy of the module whose function returns its argument, a wrong result."""
    copy = clone_module(module)
    body = copy.body.ops[0].regions[0].entry
    body.ops[-1].operands = list(body.arguments)
    return copy


def with_late_definition(module: Module) -> Module:
    """Return a copy of the module with its ops reversed, so that uses precede definitions."""
    copy = clone_module(module)
    ops = copy.body.ops[0].regions[0].entry.ops
    ops[:-1] = ops[-2::-1]
    return copy
