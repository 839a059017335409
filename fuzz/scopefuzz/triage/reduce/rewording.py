"""Edits to a whole program: usual integer widths, no device attributes, one function dialect."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import filterfalse

from scopecheck.dialects import func, transform
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.operands import SEGMENTS
from scopefuzz.triage.reduce.edit import Draft, Edit, on

_SPACE = re.compile(r"(?<=ptr)<\d+>|, \d+(?=>)")


def _defined_by(op: Op) -> list[Value]:
    blocks = [block for region in op.regions for block in region.blocks]
    return [*op.results, *(argument for block in blocks for argument in block.arguments)]


def _retype(draft: Draft, top: Op, old: str, new: str) -> None:
    def swap(text: str) -> str:
        return re.sub(rf"(?<![a-wyz_]){old}\b", new, text)

    def is_cast(op: Op) -> bool:
        is_unary = op.opdef.is_pure and len(op.operands) == len(op.results) == 1
        return is_unary and op.operands[0].type != op.result.type

    casts = list(filter(is_cast, top.walk()))
    for op in top.walk():
        for value in _defined_by(op):
            value.type = swap(value.type)
        keep = ("predicate", "ordering", "rawConstantIndices", "static_position", "cases", SEGMENTS)
        op.properties = {k: v if k in keep else swap(v) for k, v in op.properties.items()}
    for op in filterfalse(is_cast, casts):
        draft.forward(op.result, op.operands[0])
        op.detach()


def _needed_attributes(module: Module) -> dict[str, str]:
    return {transform.HAS_SEQUENCES: ""} if transform.schedule_of(module) else {}


def _move_to_host(draft: Draft, top: Op) -> None:
    top.attributes = _needed_attributes(draft.module)
    for op in top.walk():
        for value in _defined_by(op):
            value.type = _SPACE.sub("", value.type)
        op.properties = {
            name: text if text.startswith("array<") else _SPACE.sub("", text)
            for name, text in op.properties.items()
        }
        if op.opdef.is_space_cast:
            draft.forward(op.result, op.operands[0])
            op.detach()


def leave_device(module: Module) -> Iterator[Edit]:
    """Propose dropping all address spaces and the module's attributes, but for a schedule's.

    Code for a device is invalid with only one of the two, so this is one edit.
    """
    types = (value.type for op in module.op.walk() for value in op.results)
    if module.op.attributes.keys() - _needed_attributes(module) or any(map(_SPACE.search, types)):
        yield on(module.op, _move_to_host)


def unify_dialects(module: Module) -> Iterator[Edit]:
    """Propose turning all `func` functions into `llvm` ones, if the module has both kinds.

    A mix makes the reader of a reproducer wonder whether the bug needs it.
    """
    functions = [op for op in module.body.ops if op.opdef.is_function]
    if len({op.name for op in functions}) > 1 and all(map(func.fits_llvm, functions)):
        yield on(module.op, lambda draft, top: func.move_to_llvm(draft.module))


def simplify_types(module: Module) -> Iterator[Edit]:
    """Propose widening each integer type of an unusual width to the next power of two."""
    types = {value.type for op in module.op.walk() for value in (*op.operands, *op.results)}
    for type in sorted(types):
        width = int(type[1:]) if re.fullmatch(r"i\d+", type) else 1
        if width & (width - 1):
            yield on(module.op, _retype, type, f"i{1 << width.bit_length()}")
