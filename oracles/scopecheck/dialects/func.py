"""The func dialect, and conversions of its ops to those of the llvm dialect and back."""

from __future__ import annotations

from functools import lru_cache

from scopecheck.dialects.llvm import functions as llvm
from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.opdef import Dialect, FunctionForm, FunctionType
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.printer import print_function_type
from scopecheck.ir.symbols import set_signature, signature
from scopecheck.ir.syntax import read_function_type

FUNC = "func.func"


@lru_cache(maxsize=1 << 12)
def _read_type(text: str) -> FunctionType:
    inputs, results, _ = read_function_type(text, 0)
    return tuple(inputs), tuple(results)


FORM = FunctionForm(
    "func.call",
    "func.return",
    _read_type,
    lambda inputs, results: print_function_type(list(inputs), list(results)),
    llvm.FORM.read_contracts,
    llvm.FORM.has_no_effect,
    declarations_are_private=True,
)


def _is_llvm_type(type: str) -> bool:
    return not type.startswith(("index", "memref"))


def fits_llvm(function: Op) -> bool:
    inputs, results = signature(function)
    return len(results) < 2 and all(map(_is_llvm_type, (*inputs, *results)))


def move_to_llvm(module: Module) -> None:
    """Turn the module's func ops into llvm ops, in place. Each function must pass `fits_llvm`."""
    for op in module.op.walk():
        if op.name == FUNC:
            types = signature(op)
            op.rename(llvm.FUNC)
            set_signature(op, *types)
        elif op.name == FORM.return_op:
            op.rename(llvm.FORM.return_op)
        elif op.name == FORM.call_op:
            op.rename(llvm.FORM.call_op)
            # Releases from 20 on need these two properties, and older ones ignore them.
            op.set("op_bundle_sizes", "array<i32>")
            op.set(SEGMENTS, attributes.array([len(op.operands), 0]))


def widen_for(function: Op, type: str) -> None:
    """Turn an `llvm.func` that nothing calls into a `func.func`, if `type` is no LLVM type."""
    if function.name == llvm.FUNC and not _is_llvm_type(type):
        types = signature(function)
        function.rename(FUNC)
        function.properties = {"sym_name": function.get("sym_name")}
        set_signature(function, *types)
        for op in function.walk():
            op.rename(FORM.return_op if op.opdef.is_return else op.name)


DIALECT = Dialect(
    "func",
    llvm.function_ops(FUNC, FORM),
    has_ordered_regions=True,
    is_standard=True,
    attributes={"func": llvm.FUNCTION_ATTRIBUTES, "call": llvm.CALL_ATTRIBUTES},
)
