"""A module with no data layout is compiled for one in which i64 has an alignment of 4.

It then runs on a host where that is 8, so sizes and offsets that were computed early can be wrong
through nobody's fault.
"""

from __future__ import annotations

from scopecheck.ir import Module
from scopecheck.ir.dialects import has_host_layout
from scopecheck.ir.editing import clone_module
from scopecheck.ir.types import lies_alike_everywhere, parse_type

_SIZED_IN_TRANSLATION = ("omp.task", "omp.taskloop")


def with_host_layout(module: Module) -> Module:
    """Translation computes the size of what a task captures."""
    has_layout = module.op.has("llvm.data_layout") or module.op.has("dlti.dl_spec")
    if has_layout or not any(op.name in _SIZED_IN_TRANSLATION for op in module.op.walk()):
        return module
    copy = clone_module(module)
    copy.op.attributes = {**copy.op.attributes, "llvm.data_layout": '"e-i64:64"'}
    return copy


def depends_on_layout(module: Module) -> bool:
    """Whether the module has a struct that lies differently in the interpreter and on the host."""
    if has_host_layout(module.op):
        return False
    types = {op.get("elem_type") or op.get("global_type") for op in module.op.walk()}
    return not all(lies_alike_everywhere(parse_type(type)) for type in types)
