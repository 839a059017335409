"""Function ops, and calls to functions that the program defines or only declares."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from scopecheck.dialects.llvm.types import nested
from scopecheck.ir import Op, Region, Value, attributes
from scopecheck.ir.opdef import OPDEFS
from scopecheck.ir.operands import SEGMENTS
from scopefuzz.generate.core.builder import Builder


def function_op(
    name: str, in_llvm: bool, inputs: Sequence[str], results: Sequence[str], body: Region
) -> Op:
    opdef = OPDEFS["llvm.func" if in_llvm else "func.func"]
    assert opdef.function is not None
    type = opdef.function.write_type(inputs, results)
    return Op(opdef.name, (), (), {"function_type": type, "sym_name": f'"{name}"'}, [body])


def call(
    g: Builder, name: str, in_llvm: bool, arguments: Sequence[Value], results: Sequence[str]
) -> list[Value]:
    properties = {"callee": f"@{name}"}
    if in_llvm:
        properties["op_bundle_sizes"] = "array<i32>"
        properties[SEGMENTS] = attributes.array([len(arguments), 0])
    return g.emit("llvm.call" if in_llvm else "func.call", arguments, results, properties).results


@cache
def _suffix(type: str) -> str:
    return "".join(filter(str.isalnum, nested(type)))


def call_external(
    g: Builder, stem: str, arguments: Sequence[Value], results: Sequence[str] = ()
) -> list[Value]:
    """Emit a call to a function that is only declared. Each signature gets its own declaration."""
    g.function.observes = True
    inputs = [argument.type for argument in arguments]
    name = "_".join([stem, *map(_suffix, inputs), *map(_suffix, results)]) + g.suffix
    if name not in g.symbols:
        declare(g, name, g.wants_llvm(*inputs, *results), inputs, results)
    return call(g, name, g.symbols[name].name == "llvm.func", arguments, results)


def call_library(
    g: Builder, name: str, arguments: Sequence[Value], results: Sequence[str]
) -> list[Value]:
    """Emit a call to the C library or the OpenMP runtime, and declare the callee if needed."""
    if name not in g.symbols:
        declare(g, name, True, [argument.type for argument in arguments], results)
    return call(g, name, True, arguments, results)


def declare(
    g: Builder, name: str, in_llvm: bool, inputs: Sequence[str], results: Sequence[str]
) -> None:
    declaration = g.symbols[name] = function_op(name, in_llvm, inputs, results, Region())
    if not in_llvm:
        declaration.set("sym_visibility", '"private"')
