"""Symbols and functions in any dialect, and how to name a place in the IR."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import count

from scopecheck.ir import attributes
from scopecheck.ir.model import Block, Module, Op
from scopecheck.ir.opdef import Contract, FunctionForm, FunctionType

NESTING = "::@"
"""The separator between the name of a nested module and the name of a symbol within it."""
AS_WRITTEN = "scopecheck.as_written"
"""The name of the attribute that holds an imported op's source text, such as its LLVM IR."""
_SYMBOL = re.compile(r'@(?:"[^"]*"|[\w$.]+)')


def symbol_name(op: Op) -> str:
    return attributes.symbol(op.get("sym_name"))


def callee_name(call: Op) -> str:
    """Return the name of the function that a call names, or "" for an indirect call."""
    return attributes.symbol(call.get("callee"))


def symbols_named_by(op: Op) -> set[str]:
    """Return the names of the symbols that the op's attributes refer to."""
    texts = (text for text in (*op.properties.values(), *op.attributes.values()) if "@" in text)
    return {attributes.symbol(name) for text in texts for name in _SYMBOL.findall(text)}


def is_declaration(function: Op) -> bool:
    return not function.regions or not function.regions[0].blocks


def is_public(symbol: Op) -> bool:
    is_hidden = symbol.opdef.is_hidden
    visibility = symbol.get("sym_visibility", '"public"')
    return visibility == '"public"' and not (is_hidden and is_hidden(symbol))


def form_of(function: Op) -> FunctionForm:
    form = function.opdef.function
    assert form is not None
    return form


def signature(function: Op) -> FunctionType:
    return form_of(function).read_type(function.get("function_type"))


def set_signature(function: Op, inputs: Sequence[str], results: Sequence[str]) -> None:
    function.set("function_type", form_of(function).write_type(inputs, results))


def argument_contracts(function: Op) -> Mapping[int, Contract]:
    return form_of(function).read_contracts(function.get("arg_attrs"))


def byval_types(function: Op) -> dict[int, str]:
    """Return the type that is copied for each `byval` argument of a function, by position."""
    return {at: c.copied_type for at, c in argument_contracts(function).items() if c.copied_type}


def defined_functions(module: Module) -> list[Op]:
    """Return the module's top-level functions that have a body."""
    return [op for op in module.body.ops if op.opdef.is_function and not is_declaration(op)]


def public_scopes(module: Module, prefix: str = "") -> dict[str, Module]:
    """Return the module and the public modules nested in it, by the prefix of their symbols."""
    found, unnamed = {prefix: module}, count()
    for op in module.body.ops:
        if op.opdef.is_symbol_table and is_public(op) and not is_declaration(op):
            name = symbol_name(op) or str(next(unnamed))
            found |= public_scopes(Module(op, module.preamble), f"{prefix}{name}{NESTING}")
    return found


def enclosing_function(op: Op) -> Op | None:
    return next((outer for outer in op.ancestors() if outer.opdef.is_function), None)


def describe(place: Op | Block) -> str:
    """Return words that locate an op or a block for a person who reads the printed IR."""
    if isinstance(place, Block):
        region = place.parent
        if region is None or region.parent is None:
            return "a detached block"
        around = describe(region.parent)
        return f"^bb{region.blocks.index(place)} of {around}" if region.blocks[1:] else around
    if place.has("sym_name"):
        return f"@{symbol_name(place)}"
    if place.has(AS_WRITTEN) and (function := enclosing_function(place)):
        return f"'{place.get(AS_WRITTEN)}' in {describe(function)}"
    return f"'{place.name}'" + (f" in {describe(place.parent)}" if place.parent else "")
