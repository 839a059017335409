"""A module with no data layout is compiled for one in which i64 has an alignment of 4.

It then runs on a host where that is 8, so sizes and offsets that were computed early can be wrong
through nobody's fault.
"""

from __future__ import annotations

from scopecheck.dialects import dlti, llvm
from scopecheck.ir import Module
from scopecheck.ir.editing import clone_module
from scopecheck.ir.layout import HOST_ALIGNMENT, data_layout, lies_alike_everywhere
from scopecheck.ir.types import parse_type


def with_host_layout(module: Module) -> Module:
    """Translation computes the size of what a task captures."""
    has_layout = module.op.has(llvm.DATA_LAYOUT) or module.op.has(dlti.SPECIFICATION)
    if has_layout or not any(op.opdef.is_task for op in module.op.walk()):
        return module
    copy = clone_module(module)
    copy.op.attributes = {**copy.op.attributes, llvm.DATA_LAYOUT: '"e-i64:64"'}
    return copy


def depends_on_layout(module: Module) -> bool:
    """Whether the module has a struct that lies differently in the interpreter and on the host."""
    if data_layout(module).i64_alignment == HOST_ALIGNMENT:
        return False
    types = {op.get("elem_type") or op.get("global_type") for op in module.op.walk()}
    return not all(lies_alike_everywhere(parse_type(type)) for type in types)
