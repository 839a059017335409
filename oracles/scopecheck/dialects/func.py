"""The func dialect, and conversions of its ops to those of the llvm dialect and back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from scopecheck.dialects.llvm import functions as llvm
from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.editing import clone_module
from scopecheck.ir.opdef import Dialect, FunctionForm, FunctionType, defined_ops
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.printer import print_function_type
from scopecheck.ir.symbols import is_declaration, set_signature, signature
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


def _is_like_a_function(op: Op) -> bool:
    is_unknown = op.name not in defined_ops() and not op.opdef.dialect.is_schedule
    has_form = op.has("sym_name") and op.get("function_type").startswith("(")
    return is_unknown and has_form and len(op.regions) == 1 and op.name.endswith(".func")


def with_plain_functions(module: Module) -> Module:
    """Return the module with func ops for another dialect's functions, calls and returns.

    The module itself is returned if it has none, such as `util.func`.
    """
    if not any(map(_is_like_a_function, module.op.walk())):
        return module
    copy = clone_module(module)
    functions = list(filter(_is_like_a_function, copy.op.walk()))
    dialects = {op.opdef.dialect.name for op in functions}
    for op in copy.op.walk():
        dialect, _, name = op.name.partition(".")
        if op in functions:
            _adopt(op, FUNC, ("sym_name", "sym_visibility", "function_type"))
            if is_declaration(op):
                op.set("sym_visibility", '"private"')
        elif dialect in dialects and name == "call" and op.get("callee").startswith("@"):
            _adopt(op, FORM.call_op, ("callee",))
        elif dialect in dialects and name == "return" and op.parent_op in functions:
            _adopt(op, FORM.return_op, ())
    return copy


def _adopt(op: Op, name: str, kept: Sequence[str]) -> None:
    op.properties, op.attributes = {key: op.get(key) for key in kept if op.has(key)}, {}
    op.rename(name)


DIALECT = Dialect(
    "func",
    llvm.function_ops(FUNC, FORM),
    has_ordered_regions=True,
    is_standard=True,
    attributes={"func": llvm.FUNCTION_ATTRIBUTES, "call": llvm.CALL_ATTRIBUTES},
)
