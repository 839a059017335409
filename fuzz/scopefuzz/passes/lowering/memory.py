"""Lowers allocas, addresses, loads and stores. Only a memref's first extent may be dynamic."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.dialects.llvm.memory import DYNAMIC_GEP_INDEX
from scopecheck.ir import Op, Value, attributes
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import DYNAMIC, Type, parse_type
from scopefuzz.passes.lowering.emitter import Emitter, Operand, Rule, llvm_type
from scopefuzz.passes.rewriter import Refusal


def _row_type(memref: Type) -> str:
    """Return the LLVM type of one element along the memref's first dimension."""
    if DYNAMIC in memref.shape[1:]:
        raise Refusal(f"lowering {memref.text} is not yet implemented")
    type = llvm_type(memref.element.text)
    for extent in reversed(memref.shape[1:]):
        type = f"[{extent} x {type}]"
    return type


def _alloca(e: Emitter, op: Op) -> None:
    result = parse_type(op.result.type)
    type = llvm_type(op.get("elem_type")) if op.name == "llvm.alloca" else _row_type(result)
    count = e[op.operands[0]] if op.operands else f"i64 {result.shape[0] if result.shape else 1}"
    space = f", addrspace({result.space})" if result.space else ""
    is_static = all(constant_integer(size) is not None for size in op.operands)
    lines = e.entry if is_static and op.parent is e.hoisted_block else e.lines
    lines.append(f"{e[op.result].name} = alloca {type}, {count}{space}")


def _address(e: Emitter, pointer: Value, subscripts: Sequence[Value]) -> Operand:
    if not subscripts:
        return e[pointer]
    operands = ", ".join(str(e[value]) for value in (pointer, *subscripts))
    row = _row_type(parse_type(pointer.type))
    return e.compute(e[pointer].type, f"getelementptr {row}, {operands}")


def _load(e: Emitter, op: Op) -> None:
    address = _address(e, op.operands[0], op.operands[1:])
    e.define(op.result, f"load {llvm_type(op.result.type)}, {address}")


def _store(e: Emitter, op: Op) -> None:
    e.do(f"store {e[op.operands[0]]}, {_address(e, op.operands[1], op.operands[2:])}")


def _element_pointer(e: Emitter, op: Op) -> None:
    base, *dynamic = (e[operand] for operand in op.operands)
    indices = [
        str(dynamic.pop(0)) if index == DYNAMIC_GEP_INDEX else f"i32 {index}"
        for index in attributes.integers(op.get("rawConstantIndices"))
    ]
    instruction = f"getelementptr {llvm_type(op.get('elem_type'))}, {base}, {', '.join(indices)}"
    e.bind(op.result, e.compute(base.type, instruction))


def _global_address(e: Emitter, op: Op) -> None:
    e.bind(op.result, Operand("ptr", op.get("global_name") or op.get("name")))


def _bulk(e: Emitter, op: Op) -> None:
    operands = [e[operand] for operand in op.operands]
    spaces = [f"p{''.join(filter(str.isdigit, o.type)) or 0}" for o in operands if "ptr" in o.type]
    name = ".".join([op.name.replace(".intr", ""), *spaces, operands[-1].type])
    e.call("void", name, *operands, Operand("i1", "false"))


def _save_stack(e: Emitter, op: Op) -> None:
    e.bind(op.result, e.cast_pointer(e.save_stack(), llvm_type(op.result.type)))


def _restore_stack(e: Emitter, op: Op) -> None:
    e.restore_stack(e.cast_pointer(e[op.operands[0]], e.unit.stack_pointer))


def _memory_space_cast(e: Emitter, op: Op) -> None:
    e.bind(op.result, e.cast_pointer(e[op.operands[0]], llvm_type(op.result.type)))


_MARKERS = ("lifetime.start", "lifetime.end", "dbg.declare", "dbg.value")

RULES: dict[str, Rule] = {
    **dict.fromkeys(("llvm.alloca", "memref.alloca"), _alloca),
    **dict.fromkeys(("llvm.load", "memref.load"), _load),
    **dict.fromkeys(("llvm.store", "memref.store"), _store),
    **dict.fromkeys(("llvm.mlir.addressof", "memref.get_global"), _global_address),
    **{f"llvm.intr.{name}": _bulk for name in ("memcpy", "memmove", "memset")},
    **{f"llvm.intr.{name}": lambda e, op: None for name in _MARKERS},
    "llvm.getelementptr": _element_pointer,
    "llvm.intr.stacksave": _save_stack,
    "llvm.intr.stackrestore": _restore_stack,
    "memref.memory_space_cast": _memory_space_cast,
}
