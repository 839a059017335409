"""Simplifies a program that fails in translation, so that it can be written as Fortran."""

from __future__ import annotations

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.engine.inputs.arguments import Argument, Buffer
from scopecheck.ir import Module, Op, Region, Value, attributes
from scopecheck.ir.editing import clone_module, replace_uses, users_of
from scopecheck.ir.symbols import (
    callee_name,
    defined_functions,
    is_declaration,
    set_signature,
    signature,
    symbol_name,
)
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.core import symbols
from scopefuzz.generate.fortran import recipes

_SHOWN = "show"


def as_in_fortran(module: Module, arguments: tuple[Argument, ...] = ()) -> Module:
    """Return a copy of the module that is closer to what Fortran can express.

    Its privatizers and reductions are the standard ones, its arguments become constants and
    variables, and its results are passed to an external function. The copy need not behave as the
    original does, so it must be checked anew.
    """
    copy = clone_module(module)
    copy.op.attributes = {name: "" for name in ("omp.is_gpu",) if copy.op.has(name)}
    for name, recipe in copy.symbols().items():
        if recipe.opdef.is_recipe:
            recipe.insert_before(_plain_recipe(name, recipe))
            recipe.detach()
    for function in defined_functions(copy):
        _without_arguments(copy, function, arguments)
        _showing_results(copy, function)
    for op in copy.op.walk():
        callee = copy.symbols().get(callee_name(op)) if op.opdef.is_call else None
        if callee and is_declaration(callee):
            op.operands = [v for v in op.operands if parse_type(v.type).sort is Sort.INTEGER]
            set_signature(callee, [v.type for v in op.operands], signature(callee)[1])
    return copy


def _plain_recipe(name: str, recipe: Op) -> Op:
    if openmp.is_privatizer(recipe):
        return recipes.privatizer(name, recipe.get("type"), first=openmp.is_firstprivate(recipe))
    if parse_type(recipe.get("type")).sort is not Sort.INTEGER:
        return Op(recipe.name, (), (), recipe.properties)
    used = (op.name for op in openmp.regions_of(recipe)["combiner"].collect([]))
    operation = next(filter(recipes.OPERATORS.__contains__, used), "llvm.add")
    return recipes.reduction(name, recipe.get("type"), operation)


def _constant(before: Op, number: int, type: str) -> Value:
    value = {"value": attributes.typed_literal(number, parse_type(type))}
    return before.insert_before(Op("llvm.mlir.constant", (), [type], value)).result


def _pointee(module: Module, pointer: Value, users: list[Op]) -> str:
    """Return the type that a pointer's users access through it, or i32 if none tells."""
    for op in users:
        if op.opdef.is_load or op.opdef.is_store:
            return (op.results or op.operands)[0].type
        for clause in ("private", "reduction") if op.opdef.has_clauses else ():
            for recipe, operand, _ in openmp.bindings(op, clause, module.symbols()):
                if operand is pointer:
                    return recipe.get("type")
    return "i32"


def _without_arguments(module: Module, function: Op, arguments: tuple[Argument, ...]) -> None:
    entry, users = function.regions[0].entry, users_of(function)
    first, values = entry.ops[0], {}
    for position, argument in enumerate(entry.arguments):
        given = arguments[position] if position < len(arguments) else 1
        if argument not in users:
            continue
        if parse_type(argument.type).sort is not Sort.POINTER:
            values[argument] = _constant(
                first, given if isinstance(given, int) else 1, argument.type
            )
            continue
        type, one = _pointee(module, argument, users[argument]), _constant(first, 1, "i64")
        alloca = first.insert_before(Op("llvm.alloca", [one], [argument.type], {"elem_type": type}))
        contents = (
            given.contents[: parse_type(type).width // 8] if isinstance(given, Buffer) else b""
        )
        if parse_type(type).sort is Sort.INTEGER:
            initial = _constant(first, int.from_bytes(contents, "little"), type)
            first.insert_before(Op("llvm.store", [initial, alloca.result]))
        values[argument] = alloca.result
    replace_uses(function, values)
    entry.arguments = []
    set_signature(function, (), signature(function)[1])


def _showing_results(module: Module, function: Op) -> None:
    types = signature(function)[1]
    if not types:
        return
    name = f"{_SHOWN}_{symbol_name(function)}"
    module.body.append(symbols.function_op(name, True, types, (), Region()))
    for op in (op for op in function.walk() if op.opdef.is_return):
        op.insert_before(Op("llvm.call", op.operands, (), {"callee": f"@{name}"}))
        op.operands = []
    set_signature(function, (), ())
