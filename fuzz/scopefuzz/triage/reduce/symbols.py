"""Edits to functions, their signatures, and the other symbols of a module."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sized

from scopecheck.engine.inputs.stubs import is_logged
from scopecheck.ir import Module, Op, Region, attributes
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.printer import print_dictionary
from scopecheck.ir.symbols import (
    callee_name,
    enclosing_function,
    form_of,
    is_declaration,
    set_signature,
    signature,
    symbol_name,
    symbols_named_by,
)
from scopefuzz.triage.reduce.edit import Draft, Edit, Inapplicable, on


def remove_symbol(draft: Draft, symbol: Op) -> None:
    """Remove a symbol, and each op without regions that refers to it."""
    name = symbol_name(symbol)
    symbol.detach()
    for op in draft.module.op.walk():
        if name in symbols_named_by(op) and not op.regions:
            draft.remove(op)


def remove_symbols(module: Module) -> Iterator[Edit]:
    """Propose removing each symbol, with the calls and addresses that refer to it.

    A symbol that an op with regions names, such as a privatizer, stays until that clause is gone.
    """
    held = {name for op in module.op.walk() if op.regions for name in symbols_named_by(op)}
    for name, symbol in module.symbols().items():
        if name not in held:
            yield on(symbol, remove_symbol)


def _functions(module: Module) -> list[Op]:
    return [op for op in module.body.ops if op.opdef.is_function]


def _promote(draft: Draft, function: Op) -> None:
    """Make a callee the entry point, in the place of @main."""
    if main := draft.module.symbols().get("main"):
        remove_symbol(draft, main)
    function.set("sym_visibility", None)
    function.set("linkage", None)


def promote_callees(module: Module) -> Iterator[Edit]:
    for function in _functions(module):
        if not is_declaration(function) and symbol_name(function) != "main":
            yield on(function, _promote)


def _declare(draft: Draft, function: Op) -> None:
    for region in function.regions:
        region.parent = None
    function.regions = [Region()]
    function.regions[0].parent = function
    function.set("linkage", None)
    is_private = form_of(function).declarations_are_private
    function.set("sym_visibility", '"private"' if is_private else None)


def remove_bodies(module: Module) -> Iterator[Edit]:
    yield from (on(op, _declare) for op in _functions(module) if not is_declaration(op))


def _require(position: int, *lists: Sized) -> None:
    """Raise `Inapplicable` unless every list has an item at `position`.

    The call of a variadic function, for example, may have fewer operands than its type has entries.
    """
    if any(position >= len(one) for one in lists):
        raise Inapplicable("a signature and its uses do not all have the position")


def _drop_argument(draft: Draft, function: Op, position: int) -> None:
    inputs, results = signature(function)
    calls, entry = draft.calls_to(function), next(iter(function.regions[0].blocks), None)
    _require(position, inputs, entry.arguments if entry else inputs, *(c.operands for c in calls))
    set_signature(function, [*inputs[:position], *inputs[position + 1 :]], results)
    entries = list(attributes.dictionaries(function.get("arg_attrs")))
    del entries[position : position + 1]
    function.set(
        "arg_attrs", f"[{', '.join(map(print_dictionary, entries))}]" if any(entries) else None
    )
    for call in calls:
        del call.operands[position]
        if call.has(SEGMENTS):
            call.set(SEGMENTS, attributes.array([len(call.operands), 0]))
    if entry:
        argument = entry.arguments.pop(position)
        argument.owner = None
        if constant := draft.constant(argument.type, entry, 0, 1):
            draft.forward(argument, constant)


def _drop_result(draft: Draft, function: Op, position: int) -> None:
    inputs, results = signature(function)
    calls = draft.calls_to(function)
    returns = [
        op for op in function.walk() if op.opdef.is_return and enclosing_function(op) is function
    ]
    _require(position, results, *(op.operands for op in returns), *(c.results for c in calls))
    set_signature(function, inputs, [*results[:position], *results[position + 1 :]])
    for op in returns:
        del op.operands[position]
    for call in calls:
        result = call.results.pop(position)
        result.owner = None
        if constant := draft.constant_before(call, result.type):
            draft.forward(result, constant)


def shorten_signatures(module: Module) -> Iterator[Edit]:
    """Propose dropping each argument and each result of each function.

    The edits go from the last position down, so that the earlier positions stay valid. A function
    that an OpenMP clause names is left alone, since the clause fixes its signature.
    """
    constructs = (op for op in module.op.walk() if op.opdef.has_clauses)
    fixed = {name for op in constructs for name in symbols_named_by(op)}
    for function in (one for one in _functions(module) if symbol_name(one) not in fixed):
        for types, drop in zip(signature(function), (_drop_argument, _drop_result), strict=True):
            yield from (on(function, drop, at) for at in reversed(range(len(types))))


def _observe(draft: Draft, op: Op, original: Op) -> None:
    call, value = draft.live(original), op.result
    declaration = draft.module.symbols().get(callee_name(original))
    if call is None or declaration is None or op.parent is None:
        return
    users = [user for user in draft.module.op.walk() if value in user.operands and user.results]
    for other in (*draft.calls_to(declaration), *users):
        draft.remove(other)
    set_signature(declaration, [value.type], [])
    declaration.set("arg_attrs", None)
    call.operands = [value]
    if call.has(SEGMENTS):
        call.set(SEGMENTS, attributes.array([1, 0]))
    op.parent.insert(op.parent.ops.index(op) + 1, call)


def observe_earlier(module: Module) -> Iterator[Edit]:
    """Propose moving a call of an external function up, to take a computed value as its argument.

    A wrong value then shows where it is computed, and the code that depends on it can be removed.
    """
    ops, symbols = module.op.walk(), module.symbols()
    calls = (op for op in ops if op.opdef.is_call and not op.results and callee_name(op) in symbols)
    call = next((op for op in calls if is_declaration(symbols[callee_name(op)])), None)
    for op in ops if call else ():
        is_computed = op.opdef.is_pure and op.operands and len(op.results) == 1
        if is_computed and op.result.type != "index" and is_logged(op.result.type):
            yield on(op, _observe, call)


def _drop_aliases(draft: Draft, top: Op) -> None:
    """Remove the alias definitions that no op uses, directly or through another alias."""
    text = str([(op.properties, op.attributes, op.location) for op in top.walk()])
    text += str([value.type for op in top.walk() for value in (*op.operands, *op.results)])
    kept: list[str] = []
    for line in reversed(draft.module.preamble.splitlines(keepends=True)):
        if not line.startswith(("#", "!")) or re.search(re.escape(line.split()[0]) + r"\b", text):
            kept.append(line)
            text += line
    draft.module.preamble = "".join(reversed(kept))


def remove_aliases(module: Module) -> Iterator[Edit]:
    if module.preamble:
        yield on(module.op, _drop_aliases)
