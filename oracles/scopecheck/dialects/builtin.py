"""The builtin dialect."""

from __future__ import annotations

from scopecheck.dialects import dlti
from scopecheck.engine.closures import forward
from scopecheck.engine.machine import Machine, Step
from scopecheck.engine.stops import unsupported
from scopecheck.engine.values import elementwise
from scopecheck.ir import Op
from scopecheck.ir.opdef import Dialect, OpDef
from scopecheck.ir.types import Sort, Type, descriptor_type, parse_type

MODULE = "builtin.module"
OPAQUE_VALUE = "builtin.unrealized_conversion_cast"
"""The name of an op that, with no operand, gives a value of which no pass knows anything."""


def _structure(type: Type) -> object:
    """Return a key that is equal for two types which the interpreter represents in the same way."""
    if type.is_unranked or type.sort is Sort.OTHER:
        return type.text
    type = descriptor_type(len(type.shape)) if type.sort is Sort.MEMREF else type
    if type.sort in (Sort.VECTOR, Sort.ARRAY):
        return type.length, _structure(type.member(0))
    return type.sort, type.width, *map(_structure, type.members)


def conversion_cast(machine: Machine, op: Op) -> Step:
    if len(op.operands) != 1 or len(op.results) != 1:
        raise unsupported("conversion casts of several values")
    source, target = parse_type(op.operands[0].type), parse_type(op.result.type)
    widths = (source.scalar.width, target.scalar.width)
    is_index = "index" in (source.scalar.text, target.scalar.text) and source.shape == target.shape
    if is_index and source.scalar.sort is target.scalar.sort and len(set(widths)) > 1:
        # A conversion for a target whose index is narrower leaves these.
        return elementwise.resize(signed=True)(machine, op)
    is_descriptor = {source.sort, target.sort} == {Sort.MEMREF, Sort.STRUCT}
    is_rows = {source.sort, target.sort} == {Sort.VECTOR, Sort.ARRAY}
    if not (is_descriptor or is_rows) and (source.sort, source.scalar.width) != (
        target.sort,
        target.scalar.width,
    ):
        raise unsupported("conversion casts that change how a value is held")
    if source.sort is target.sort and (source.shape or (1,)) != (target.shape or (1,)):
        raise unsupported("conversion casts that change a shape")
    if _structure(source) != _structure(target):
        raise unsupported("conversion casts that change how a value is held")
    return forward(machine, op)


DIALECT = Dialect(
    "builtin",
    [
        OpDef(
            MODULE,
            is_module=True,
            is_symbol_table=True,
            is_isolated=True,
            is_scaffolding=True,
            data_layout=dlti.read_layout,
        ),
        OpDef("builtin.unrealized_conversion_cast", conversion_cast),
    ],
)
