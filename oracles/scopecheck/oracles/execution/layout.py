"""Telling when a difference between runs may be due to data layouts and not to a bug.

A module with no data layout is compiled for one in which i64 has an alignment of 4. It then runs on
a host where that is 8, so sizes and offsets that were computed early can be wrong.
"""

from __future__ import annotations

from scopecheck.dialects import dlti
from scopecheck.ir import Module
from scopecheck.ir.editing import clone_module
from scopecheck.ir.layout import HOST, DataLayout, data_layout, lies_alike
from scopecheck.ir.symbols import byval_types
from scopecheck.ir.types import parse_type

_OF_TYPES = frozenset(
    {"elem_type", "in_type", "global_type", "type", "var_type", "var_ptr_type", "var_ptr_ptr_type"}
)
"""The names of the attributes that give the type of what some memory holds."""


def with_host_layout(module: Module) -> Module:
    """Return the module, or a copy with the host's data layout if it has tasks and no layout.

    Translation computes the size of what a task captures, so the layout must be the host's.
    """
    has_layout = module.op.has(dlti.LLVM_LAYOUT) or module.op.has(dlti.SPECIFICATION)
    if has_layout or not any(op.opdef.is_task for op in module.op.walk()):
        return module
    copy = clone_module(module)
    copy.op.attributes = {**copy.op.attributes, dlti.LLVM_LAYOUT: '"e-i64:64"'}
    return copy


def depends_on_layout(module: Module, other: DataLayout = HOST) -> bool:
    """Whether the module's own data layout and `other` differ on the memory that it uses."""
    rules = data_layout(module)
    if (
        rules.is_big_endian != other.is_big_endian
        or not rules.has_full_pointers(0)
        or dlti.is_for_other_pointers(module.op)
    ):
        return True
    ops = module.op.walk()
    types = {
        op.get(name)
        for op in ops
        for name in _OF_TYPES.intersection((*op.properties, *op.attributes))
    }
    types.update(t for op in module.body.ops if op.opdef.function for t in byval_types(op).values())
    types.update(value.type for op in ops for value in op.results)
    return not all(lies_alike(parse_type(type), rules, other) for type in types)
