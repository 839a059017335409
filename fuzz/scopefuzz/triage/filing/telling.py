"""Gives a failure names and data that tell a reader what went wrong.

Reduction leaves zeros. They hide which value went where, and a wrong program often gives them by
luck.
"""

from __future__ import annotations

from dataclasses import replace

from scopecheck.engine.inputs.selection import ALL_INPUTS
from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.editing import clone_module
from scopecheck.ir.symbols import callee_name, symbol_name
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import again

_OBSERVER = "observe"


def on_telling_data(case: Case) -> Case:
    """Return the case with other constants and arguments where all are zero, if it still fails."""
    if not case.violation.execution:
        return case
    if plain := _with_plain_names(case.module):
        case = again(case, plain, case.pipeline) or case
    constants = _data_constants(case.module)
    for position in range(len(constants) * all(map(_is_zero, constants))):
        module = clone_module(case.module)
        op = _data_constants(module)[position]
        op.set("value", attributes.typed_literal(2 + position, parse_type(op.result.type)))
        case = again(case, module, case.pipeline) or case
    if not (case.execution and case.execution.call.has_only_zeros):
        return case
    others = [number for number in ALL_INPUTS if number not in case.inputs]
    found = again(case, case.module, case.pipeline, others)
    return replace(found, source=case.source) if found else case


def _with_plain_names(module: Module) -> Module | None:
    """Return the module with its observers renamed, or None if it has none.

    The generator names them for their argument types, most of which reduction takes away.
    """
    old = [name for name in module.symbols() if name.startswith(f"{_OBSERVER}_")]
    new = {name: f"{_OBSERVER}{number or ''}" for number, name in enumerate(old)}
    if not new or not module.symbols().keys().isdisjoint(new.values()):
        return None
    plain = clone_module(module)
    for op in plain.op.walk():
        if op.opdef.is_function and symbol_name(op) in new:
            op.set("sym_name", f'"{new[symbol_name(op)]}"')
        elif callee_name(op) in new:
            op.set("callee", attributes.reference(new[callee_name(op)]))
    return plain


def _data_constants(module: Module) -> list[Op]:
    """Return the constant numbers, vectors and tensors, but no index or condition."""
    found = []
    for op in (op for op in module.op.walk() if op.opdef.is_constant and op.has("value")):
        type = parse_type(op.result.type)
        scalar = type.element if type.sort in (Sort.VECTOR, Sort.TENSOR) else type
        if scalar.sort in (Sort.INTEGER, Sort.FLOAT) and scalar.text not in ("index", "i1"):
            found.append(op)
    return found


def _is_zero(constant: Op) -> bool:
    return constant.get("value") == attributes.typed_literal(0, parse_type(constant.result.type))
