"""Gives scalable vectors a fixed size, by choosing a value for vscale."""

from __future__ import annotations

import re

from scopecheck.dialects.arith import CONSTANT
from scopecheck.ir import Module, attributes, print_module, read_module
from scopecheck.ir.editing import clone_module

_SHAPE = re.compile(r"vector<(?:(?:\d+|\[\d+\])x)+")
_SCALABLE = re.compile(r"\[(\d+)\]")
_VSCALE = ("vector.vscale", "llvm.intr.vscale")


def is_scalable(module: Module) -> bool:
    text = print_module(module)
    return any(name in text for name in _VSCALE) or "[" in "".join(_SHAPE.findall(text))


def with_vscale(module: Module, vscale: int) -> Module:
    """Return a copy of the module as a machine with this vscale runs it."""
    copy = clone_module(module)
    for op in copy.op.walk():
        if op.name in _VSCALE:
            op.rename(CONSTANT)
            op.set("value", f"{vscale} : {op.result.type}")
        elif op.name == "vector.constant_mask":
            dimensions = re.findall(r"(\[?)\d+\]?x", op.result.type) or [""]
            sizes = zip(attributes.integers(op.get("mask_dim_sizes")), dimensions, strict=True)
            scaled = (size * (vscale if bracket else 1) for size, bracket in sizes)
            op.set("mask_dim_sizes", attributes.array(scaled, 64))

    def fixed(shape: re.Match[str]) -> str:
        return _SCALABLE.sub(lambda size: str(int(size[1]) * vscale), shape[0])

    return read_module(_SHAPE.sub(fixed, print_module(copy)))
