"""Lowers functions and globals."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.engine.values.bits import parse_constant
from scopecheck.ir import Op, attributes
from scopecheck.ir.symbols import byval_types, is_declaration, signature, symbol_name
from scopecheck.ir.types import parse_type
from scopefuzz.passes.lowering.emitter import Emitter, Operand, Unit, literal, llvm_type
from scopefuzz.passes.rewriter import Refusal


def result_type(function: Op) -> str:
    """Return the LLVM return type of a function. Several results are returned as a struct."""
    results = [llvm_type(type) for type in signature(function)[1]]
    return "{ " + ", ".join(results) + " }" if len(results) > 1 else "".join(results) or "void"


def argument_list(function: Op, operands: Sequence[Operand]) -> str:
    byval = {at: f" byval({llvm_type(type)})" for at, type in byval_types(function).items()}
    items = [f"{o.type}{byval.get(at, '')} {o.name}".rstrip() for at, o in enumerate(operands)]
    return f'{result_type(function)} @"{symbol_name(function)}"({", ".join(items)})'


def lower_symbol(unit: Unit, op: Op) -> None:
    if op.opdef.is_function:
        _function(unit, op)
    elif op.name == "llvm.mlir.global" and op.has("value"):
        _global(unit, op, op.get("global_type"), op.get("value"))
    elif op.name == "memref.global" and not (type := parse_type(op.get("type"))).shape:
        initial = attributes.dense_literals(op.get("initial_value") or "dense<0>", 1)[0]
        _global(unit, op, type.element.text, initial)
    elif not op.opdef.is_recipe and op.name != "omp.critical.declare":
        raise Refusal(f"lowering this '{op.name}' is not yet implemented")


def _global(unit: Unit, op: Op, type: str, initial: str) -> None:
    value = literal(parse_constant(initial, parse_type(type)), parse_type(type))
    unit.parts.append(f"@{symbol_name(op)} = global {llvm_type(type)} {value}")


def _function(unit: Unit, function: Op) -> None:
    if is_declaration(function):
        unnamed = [Operand(llvm_type(type), "") for type in signature(function)[0]]
        unit.parts.append(f"declare {argument_list(function, unnamed)}")
        return
    e, body, result = Emitter(unit), function.regions[0], result_type(function)
    parameters = [Operand(llvm_type(argument.type), e.fresh()) for argument in body.entry.arguments]

    def leave(terminator: Op) -> None:
        operands = [e[operand] for operand in terminator.operands]
        whole = Operand(result, "poison")
        for index, part in enumerate(operands if operands[1:] else ()):
            whole = e.compute(result, f"insertvalue {whole}, {part}, {index}")
        e.do(f"ret {whole if operands[1:] else operands[0] if operands else 'void'}")

    e.hoisted_block = body.entry
    e.blocks(body, parameters, leave)
    e.finish(argument_list(function, parameters))
